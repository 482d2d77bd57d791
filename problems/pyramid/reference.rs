fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (n, start) = (numbers[0], numbers[1]);

    // No row has more than 2n digits, so each is a slice of one of these.
    let (rising, falling) = ("123456789".repeat(n + 2), "987654321".repeat(n + 2));
    let mut figure = String::new();
    for i in 1..=n {
        let width = 2 * i - 1;
        let first = (start - 1 + (i - 1) * (i - 1)) % 9;
        let last = (first + width - 1) % 9;
        figure += &" ".repeat(n - i);
        figure += if i % 2 == 0 { &rising[first..][..width] } else { &falling[8 - last..][..width] };
        figure.push('\n');
    }
    print!("{figure}");
}
