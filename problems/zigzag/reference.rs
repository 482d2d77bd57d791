fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: usize = input.trim().parse().unwrap();

    let mut rows = vec![vec![0; n]; n];
    let mut next = 0;
    for diagonal in 0..2 * n - 1 {
        for downward in diagonal.saturating_sub(n - 1)..=diagonal.min(n - 1) {
            let row = if diagonal % 2 == 1 { downward } else { diagonal - downward };
            next += 1;
            rows[row][diagonal - row] = next;
        }
    }
    for row in rows {
        let words: Vec<String> = row.iter().map(|number| number.to_string()).collect();
        println!("{}", words.join(" "));
    }
}
