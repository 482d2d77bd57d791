/// The greatest distance from `start`, and a town at that distance.
fn farthest(roads: &[Vec<(usize, u64)>], start: usize) -> (u64, usize) {
    let mut best = (0, start);
    let mut pending = vec![(start, start, 0)];
    while let Some((town, previous, distance)) = pending.pop() {
        best = best.max((distance, town));
        for &(next, length) in &roads[town] {
            if next != previous {
                pending.push((next, town, distance + length));
            }
        }
    }
    best
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_ascii_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut roads = vec![Vec::new(); numbers[0] + 1];
    for road in numbers[1..].chunks(3) {
        roads[road[0]].push((road[1], road[2] as u64));
        roads[road[1]].push((road[0], road[2] as u64));
    }
    let (_, end) = farthest(&roads, 1);
    println!("{}", farthest(&roads, end).0);
}
