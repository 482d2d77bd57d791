fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: usize = input.trim().parse().unwrap();

    let mut rows: Vec<Vec<u8>> = (1..=n).map(|length| vec![0; length]).collect();
    let (mut row, mut column) = (-1_isize, -1_isize);
    let mut digit = 0;
    let directions = [(1, 1), (0, -1), (-1, 0)];
    for (length, (down, right)) in (1..=n).rev().zip(directions.iter().cycle()) {
        for _ in 0..length {
            row += down;
            column += right;
            rows[row as usize][column as usize] = digit;
            digit = (digit + 1) % 10;
        }
    }

    let mut figure = String::new();
    for digits in rows {
        for digit in digits {
            figure.push(char::from(b'0' + digit));
            figure.push(' ');
        }
        figure.push('\n');
    }
    print!("{figure}");
}
