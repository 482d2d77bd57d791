fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: usize = input.trim().parse().unwrap();

    let mut row: Vec<u64> = Vec::new();
    for _ in 0..n {
        for column in (1..row.len()).rev() {
            row[column] += row[column - 1];
        }
        row.push(1);
        println!("{}", row.iter().map(u64::to_string).collect::<Vec<_>>().join(" "));
    }
}
