fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: usize = input.trim().parse().unwrap();

    let number_at = |row: usize, column: usize| {
        let ring = row.min(column).min(n - 1 - row).min(n - 1 - column);
        let side = n - 2 * ring;
        let from_corner = row + column - 2 * ring;
        let along = if row <= column { from_corner } else { 4 * (side - 1) - from_corner };
        n * n - side * side + along + 1
    };
    for row in 0..n {
        let words: Vec<String> = (0..n).map(|column| number_at(row, column).to_string()).collect();
        println!("{}", words.join(" "));
    }
}
