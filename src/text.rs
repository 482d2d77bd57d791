//! Text from outside: decoding files that people saved, and making any text safe to print.

use encoding_rs::{EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::fmt::Write;

pub struct Decoded {
    pub text: String,
    pub encoding: &'static Encoding,
    pub had_bom: bool,
}

/// Reads a saved file in the encoding that it most likely has. Never use it on judged output.
pub fn decode(bytes: &[u8]) -> Decoded {
    let (encoding, bom_length) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    let text = encoding.decode_without_bom_handling(&bytes[bom_length..]).0.into_owned();
    Decoded { text, encoding, had_bom: bom_length > 0 }
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let head = &bytes[..bytes.len().min(512)];
    let zeros_at = |parity: usize| head.iter().skip(parity).step_by(2).filter(|byte| **byte == 0).count();
    let (even, odd) = (zeros_at(0), zeros_at(1));
    if odd > head.len() / 8 && odd > even * 4 {
        UTF_16LE
    } else if even > head.len() / 8 && even > odd * 4 {
        UTF_16BE
    } else if std::str::from_utf8(bytes).is_ok() {
        UTF_8
    } else if EUC_KR.decode_without_bom_handling_and_without_replacement(bytes).is_some() {
        EUC_KR
    } else {
        WINDOWS_1252
    }
}

/// Whether printing the character could move the cursor, start a command or reorder the line.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// CI runners obey `##[`, `##vso[` and `##teamcity[` anywhere in a line.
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

/// `1 case`, `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `20,000`.
pub fn grouped(number: i128) -> String {
    let digits = number.unsigned_abs().to_string();
    let mut out = String::from(if number < 0 { "-" } else { "" });
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        let text = "title: 삼각형\n";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let with_bom = [b"\xef\xbb\xbf", text.as_bytes()].concat();
        for bytes in [&with_bom, &[b"\xff\xfe", &utf16[..]].concat(), &utf16, &EUC_KR.encode(text).0.into_owned()] {
            assert_eq!(decode(bytes).text, text);
        }
        assert_eq!(decode(b"caf\xe9 ").text, "café ");
    }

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
