use std::io::{self, Write};

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut digits = (b'1'..=b'9').cycle().skip(numbers[1] - 1);
    let mut text = Vec::new();
    for i in 1..=numbers[0] {
        let mut row: Vec<u8> = digits.by_ref().take(2 * i - 1).collect();
        if i % 2 == 1 {
            row.reverse();
        }
        text.resize(text.len() + numbers[0] - i, b' ');
        text.extend(row);
        text.push(b'\n');
    }
    io::stdout().write_all(&text).unwrap();
}
