fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut initials = String::new();
    for character in input.trim_end().chars().filter(|character| !character.is_ascii_lowercase()) {
        initials.push(character);
        if character.is_ascii_uppercase() {
            initials.push('.');
        }
    }
    println!("{initials}");
}
