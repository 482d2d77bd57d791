fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = input.split_ascii_whitespace().map(|word| word.parse().unwrap()).collect();
    let (mut best, mut ending_here) = (i64::MIN, 0);
    for item in &numbers[1..] {
        ending_here = ending_here.max(0) + item;
        best = best.max(ending_here);
    }
    println!("{best}");
}
