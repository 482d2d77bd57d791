fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<f64> = input.split_ascii_whitespace().map(|word| word.parse().unwrap()).collect();
    let (count, readings) = (numbers[0], &numbers[1..]);
    let mean = readings.iter().sum::<f64>() / count;
    let variance = readings.iter().map(|reading| (reading - mean) * (reading - mean)).sum::<f64>() / count;
    println!("{mean:.9} {:.9}", variance.sqrt());
}
