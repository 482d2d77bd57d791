use std::{env, fmt::Write, fs, process};

fn main() {
    let arguments: Vec<String> = env::args().collect();
    let [_, from, to] = &arguments[..] else {
        println!("usage: numbered FROM TO");
        process::exit(1);
    };
    let mut numbered = String::new();
    for (number, line) in (1..).zip(fs::read_to_string(from).unwrap().lines()) {
        writeln!(numbered, "{number}: {line}").unwrap();
    }
    fs::write(to, numbered).unwrap();
}
