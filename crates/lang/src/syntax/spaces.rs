//! Spaces that come with code copied from a web page, and that compilers refuse.

use super::{Kind, Node, Syntax, Tag, Tree, edited};

/// Replaces each such space outside literals and comments with a plain one. Returns the text and their number, or None
/// if there are none.
pub(crate) fn plain_spaces(text: &str, syntax: Syntax) -> Option<(Vec<u8>, usize)> {
    // The grammars refuse them too, so all are replaced, and then those in literals are put back.
    let mut plain = String::with_capacity(text.len());
    let mut replaced = Vec::new();
    for character in text.chars() {
        match replacement(character) {
            Some(replacement) if !plain.ends_with('\'') || !replacement.is_empty() => {
                replaced.push((plain.len()..plain.len() + replacement.len(), character.to_string()));
                plain.push_str(replacement);
            }
            _ => plain.push(character),
        }
    }
    if replaced.is_empty() {
        return None;
    }
    let tree = Tree::parse(plain.as_bytes(), syntax)?;
    let mut is_text = vec![false; plain.len() + 1];
    for node in tree.nodes() {
        mark_text(node, &mut is_text);
    }
    let (in_text, in_code): (Vec<_>, Vec<_>) = replaced.into_iter().partition(|(place, _)| is_text[place.start]);
    (!in_code.is_empty()).then(|| (edited(plain.as_bytes(), in_text), in_code.len()))
}

fn replacement(character: char) -> Option<&'static str> {
    match character {
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => Some(" "),
        '\u{200b}' | '\u{2060}' | '\u{feff}' => Some(""),
        _ => None,
    }
}

/// Marks the offsets that lie inside the node, if it is a literal or a comment, or inside the literals of a macro.
fn mark_text(node: Node, is_text: &mut [bool]) {
    let range = node.range();
    match node.kind() {
        Kind::String | Kind::Character if !range.is_empty() => is_text[range.start + 1..range.end].fill(true),
        Kind::Comment if !range.is_empty() => {
            let ends_its_line = !node.bytes().ends_with(b"*/");
            is_text[range.start + 1..range.end + usize::from(ends_its_line)].fill(true);
        }
        _ if node.has(Tag::MacroBody) && node.bytes().iter().any(|byte| b"\"'".contains(byte)) => {
            is_text[range].fill(true);
        }
        _ => {}
    }
}
