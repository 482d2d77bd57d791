// Run as `check INPUT OUTPUT ANSWER`. Exit code 0 accepts and 1 rejects, with the reason on stderr.

fn judge(input: &str, output: &str, answer: &str) -> Result<(), String> {
    let numbers: Vec<&str> = input.split_ascii_whitespace().collect();
    let number = |index: usize| numbers[index].parse::<i64>().unwrap();
    let position = |word: &str| {
        let position = word.parse::<usize>().ok().filter(|position| (1..=numbers.len() - 2).contains(position));
        position.ok_or(format!("a position must be from 1 to {}", numbers[0]))
    };
    let (first, second) = match output.split_ascii_whitespace().collect::<Vec<_>>()[..] {
        ["NONE"] if answer.trim() == "NONE" => return Ok(()),
        ["NONE"] => return Err(format!("there is a pair, at {}", answer.trim())),
        [first, second] => (position(first)?, position(second)?),
        _ => return Err("expected two positions, or NONE".into()),
    };
    let sum = number(first + 1) + number(second + 1);
    if first == second {
        return Err(format!("position {first} is used twice"));
    }
    if sum != number(1) {
        return Err(format!("the items at {first} and {second} add up to {sum}"));
    }
    assert!(answer.trim() != "NONE", "the reference missed the pair at {first} and {second}");
    Ok(())
}

fn main() {
    let read = |path| String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    let files: Vec<String> = std::env::args_os().skip(1).map(read).collect();
    if let Err(reason) = judge(&files[0], &files[1], &files[2]) {
        eprintln!("{reason}");
        std::process::exit(1);
    }
}
