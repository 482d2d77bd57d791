fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<&str> = input.split_ascii_whitespace().collect();
    let length: usize = words[0].parse().unwrap();

    // A Fenwick tree: each entry holds as many items as its position's lowest bit.
    let mut tree = vec![0i64; length + 1];
    let mut answers = String::new();
    for command in words[2..].chunks(3) {
        let mut position: usize = command[1].parse().unwrap();
        let number: i64 = command[2].parse().unwrap();
        if command[0] == "add" {
            while position <= length {
                tree[position] += number;
                position += 1 << position.trailing_zeros();
            }
        } else {
            let sum = sum_up_to(&tree, number as usize) - sum_up_to(&tree, position - 1);
            answers += &sum.to_string();
            answers.push('\n');
        }
    }
    print!("{answers}");
}

fn sum_up_to(tree: &[i64], mut position: usize) -> i64 {
    let mut sum = 0;
    while position > 0 {
        sum += tree[position];
        position &= position - 1;
    }
    sum
}
