//! Text from outside: decoding files that people saved, and making any text safe to print.

mod decode;

pub use decode::{Decoded, decode, encoding_name, encoding_named, state_encoding, stated_encoding};
use itertools::Itertools;
use std::fmt::Write;

/// Whether a file is data and not text, by a zero byte near its start.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(4096)].contains(&0)
}

/// Whether a file is text in an encoding from before Unicode, which has to be stated or guessed.
pub fn is_legacy_text(bytes: &[u8]) -> bool {
    !is_binary(bytes) && str::from_utf8(bytes).is_err()
}

/// Whether printing the character could move the cursor, start a command or reorder the line.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether `character` would complete a CI command. Runners obey `##[`, `##vso[` and `##teamcity[` anywhere in a line.
pub fn completes_command(before: &str, character: char) -> bool {
    character == '[' && ["##", "##vso", "##teamcity"].iter().any(|start| before.ends_with(start))
}

/// One line with every control character spelled out, as in `\n` or `\x1b`.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => escaped.push_str("\\n"),
            '\r' => escaped.push_str("\\r"),
            '\t' => escaped.push_str("\\t"),
            _ if completes_command(&escaped, character) => escaped.push_str("\\["),
            _ if !is_unprintable(character) => escaped.push(character),
            _ if character.is_ascii() => _ = write!(escaped, "\\x{:02x}", u32::from(character)),
            _ => _ = write!(escaped, "\\u{{{:x}}}", u32::from(character)),
        }
    }
    escaped
}

/// As `escape`, and also spells out the characters that pass for a space or for nothing.
pub fn reveal(text: &str) -> String {
    let is_invisible = |character: char| {
        character.is_whitespace() && character != ' ' || unicode_width::UnicodeWidthChar::width(character) == Some(0)
    };
    let spell = |character: char| match is_invisible(character) {
        true => character.escape_unicode().to_string(),
        false => character.to_string(),
    };
    escape(text).chars().map(spell).collect()
}

/// At most `limit` characters, ending in `…` when some were cut.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        None => text.to_owned(),
        Some(_) => text.chars().take(limit.saturating_sub(1)).chain(['…']).collect(),
    }
}

/// The text with spaces after it, up to `width` columns of a terminal.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(unicode_width::UnicodeWidthStr::width(text))))
}

/// A count with its noun: `1 case`, `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number with commas between thousands: `20,000`.
pub fn grouped(number: i128) -> String {
    let digits = number.unsigned_abs().to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("{}{}", if number < 0 { "-" } else { "" }, groups.format(","))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_terminal_commands() {
        assert_eq!(escape("a\x1b[2J\r\n\u{9b}\u{202e}한"), "a\\x1b[2J\\r\\n\\u{9b}\\u{202e}한");
    }

    #[test]
    fn clips_by_characters() {
        assert_eq!(clip("가나다", 3), "가나다");
        assert_eq!(clip("가나다라", 3), "가나…");
    }
}
