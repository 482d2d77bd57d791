fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: usize = input.trim().parse().unwrap();

    let row = |i: usize| " ".repeat(n - i) + &"*".repeat(2 * i - 1) + "\n";
    let figure: String = (1..=n).chain((1..n).rev()).map(row).collect();
    print!("{figure}");
}
