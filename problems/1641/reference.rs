fn spaced(numbers: impl Iterator<Item = i32>) -> String {
    numbers.map(|number| format!("{number} ")).collect::<Vec<_>>().concat()
}

/// Rows count from 0.
fn row(n: i32, kind: i32, index: i32) -> String {
    match kind {
        1 => {
            let first = index * (index + 1) / 2 + 1;
            let numbers = first..=first + index;
            if index % 2 == 0 { spaced(numbers) } else { spaced(numbers.rev()) }
        }
        2 => "  ".repeat(index as usize) + &format!("{index} ").repeat((2 * (n - index) - 1) as usize),
        _ => spaced(1..=(index + 1).min(n - index)),
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (n, kind) = (numbers[0], numbers[1]);

    if !(1..=99).contains(&n) || n % 2 == 0 || !(1..=3).contains(&kind) {
        println!("INPUT ERROR!");
        return;
    }
    let rows: Vec<String> = (0..n).map(|index| row(n, kind, index)).collect();
    println!("{}", rows.join("\n"));
}
