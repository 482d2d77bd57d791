use std::io::{self, Write};

fn ask(question: &str) -> i64 {
    print!("{question}");
    io::stdout().flush().unwrap();
    let mut line = String::new();
    io::stdin().read_line(&mut line).unwrap();
    line.trim().parse().unwrap()
}

fn main() {
    let mut count = 0;
    while count < 1 {
        count = ask("How many marks? ");
    }
    let total: i64 = (0..count).map(|_| ask("Mark: ")).sum();
    let tenths = total * 10 / count;
    println!("Average: {}.{}", tenths / 10, tenths % 10);
}
