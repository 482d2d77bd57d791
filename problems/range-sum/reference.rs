fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = input.split_ascii_whitespace().map(|word| word.parse().unwrap()).collect();
    let (items, questions) = numbers[2..].split_at(numbers[0] as usize);

    let mut sums = vec![0];
    for (index, item) in items.iter().enumerate() {
        sums.push(sums[index] + item);
    }
    let mut answers = String::new();
    for range in questions.chunks(2) {
        answers += &(sums[range[1] as usize] - sums[range[0] as usize - 1]).to_string();
        answers.push('\n');
    }
    print!("{answers}");
}
