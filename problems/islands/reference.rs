fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut map: Vec<Vec<u8>> = input.lines().skip(1).map(|line| line.bytes().collect()).collect();
    let (height, width) = (map.len(), map[0].len());

    let mut islands = 0;
    for start in 0..height * width {
        islands += usize::from(map[start / width][start % width] == b'#');
        let mut pending = vec![(start / width, start % width)];
        while let Some((row, column)) = pending.pop() {
            if row < height && column < width && map[row][column] == b'#' {
                map[row][column] = b'.';
                pending.extend([(row + 1, column), (row.wrapping_sub(1), column)]);
                pending.extend([(row, column + 1), (row, column.wrapping_sub(1))]);
            }
        }
    }
    println!("{islands}");
}
