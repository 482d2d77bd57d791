use std::{cmp::Reverse, collections::BinaryHeap};

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_ascii_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut roads = vec![Vec::new(); numbers[0]];
    for road in numbers[2..].chunks(3) {
        roads[road[0] - 1].push((road[1] - 1, road[2] as i64));
    }

    let mut distances = vec![-1; roads.len()];
    let mut queue = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((distance, town))) = queue.pop() {
        if distances[town] < 0 {
            distances[town] = distance;
            for &(next, length) in &roads[town] {
                queue.push(Reverse((distance + length, next)));
            }
        }
    }
    println!("{}", distances.iter().map(i64::to_string).collect::<Vec<_>>().join("\n"));
}
