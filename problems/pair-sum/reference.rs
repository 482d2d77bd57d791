fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = input.split_ascii_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut positions = std::collections::HashMap::new();
    for (position, item) in (1..).zip(&numbers[2..]) {
        if let Some(earlier) = positions.get(&(numbers[1] - item)) {
            println!("{earlier} {position}");
            return;
        }
        positions.insert(*item, position);
    }
    println!("NONE");
}
