// Run as `interactor INPUT OUTPUT ANSWER`, with stdin and stdout joined to the submission.
// Exit code 0 accepts and 1 rejects, with the reason on stderr.

use std::{
    cmp::Ordering,
    io::{self, Write},
};

const GUESSES: usize = 31;

fn play(n: i64, secret: i64) -> Result<(), String> {
    // The submission may have ended, which the next read shows.
    let say = |line: &str| writeln!(io::stdout(), "{line}").ok();
    say(&n.to_string());
    let mut lines = io::stdin().lines();
    for turn in 1..=GUESSES {
        let line = lines.next().and_then(Result::ok).ok_or(format!("guess {turn} is missing"))?;
        let guess = line.trim().parse().ok().filter(|guess| (1..=n).contains(guess));
        let order = secret.cmp(&guess.ok_or(format!("guess {turn} is not an integer from 1 to {n}"))?);
        say(match order {
            Ordering::Greater => "HIGHER",
            Ordering::Less => "LOWER",
            Ordering::Equal => "CORRECT",
        });
        if order == Ordering::Equal {
            return Ok(());
        }
    }
    Err(format!("{GUESSES} guesses did not find {secret}"))
}

fn main() {
    let input = std::fs::read_to_string(std::env::args_os().nth(1).unwrap()).unwrap();
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    if let Err(reason) = play(numbers[0], numbers[1]) {
        eprintln!("{reason}");
        std::process::exit(1);
    }
}
