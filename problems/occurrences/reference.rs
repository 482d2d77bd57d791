fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let (text, word) = input.trim_end().split_once('\n').unwrap();
    let joined = format!("{word}#{text}").into_bytes();

    // `borders[i]` is the length of the longest proper prefix of `joined[..=i]` that is also its suffix.
    let mut borders = vec![0; joined.len()];
    for index in 1..joined.len() {
        let mut length = borders[index - 1];
        while length > 0 && joined[index] != joined[length] {
            length = borders[length - 1];
        }
        borders[index] = length + usize::from(joined[index] == joined[length]);
    }
    println!("{}", borders.iter().filter(|length| **length == word.len()).count());
}
