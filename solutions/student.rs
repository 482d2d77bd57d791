// A right solution to 1337, the snail triangle.
use std::io::{self, Write};

fn main() {
    let n: usize = io::read_to_string(io::stdin()).unwrap().trim().parse().unwrap();
    let mut rows: Vec<Vec<u8>> = (1..=n).map(|length| vec![0; length]).collect();
    let (mut row, mut column, mut digit) = (-1isize, -1isize, 0);
    for side in 0..n {
        let (down, right) = [(1, 1), (0, -1), (-1, 0)][side % 3];
        for _ in side..n {
            (row, column) = (row + down, column + right);
            rows[row as usize][column as usize] = digit;
            digit = (digit + 1) % 10;
        }
    }
    let mut text = Vec::new();
    for row in rows {
        text.extend(row.iter().flat_map(|digit| [b'0' + digit, b' ']));
        text.push(b'\n');
    }
    io::stdout().write_all(&text).unwrap();
}
