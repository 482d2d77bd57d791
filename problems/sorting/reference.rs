fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words: Vec<&str> = input.split_ascii_whitespace().skip(1).collect();
    words.sort_by_cached_key(|word| word.parse::<i64>().unwrap());
    println!("{}", words.join(" "));
}
