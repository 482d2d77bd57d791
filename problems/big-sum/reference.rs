fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers: Vec<Vec<u8>> = input.split_ascii_whitespace().map(Vec::from).collect();

    let mut digits = Vec::new();
    let mut carry = 0;
    while carry > 0 || numbers.iter().any(|number| !number.is_empty()) {
        let column: u8 = numbers.iter_mut().filter_map(Vec::pop).map(|digit| digit - b'0').sum();
        digits.push(char::from(b'0' + (column + carry) % 10));
        carry = (column + carry) / 10;
    }
    println!("{}", digits.iter().rev().collect::<String>());
}
