//! Names as people type them, reduced to words so that case, spacing and punctuation do not matter.

use regex_lite::Regex;
use std::{collections::HashSet, ops::Range};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Words beyond this many are never one name or title.
const LONGEST_PHRASE: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// The word in lower case; a number has no leading zeros.
    pub folded: String,
    /// Where the word stands in the text.
    pub span: Range<usize>,
}

impl Word {
    pub fn is_number(&self) -> bool {
        is_number(&self.folded)
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Splits a text into runs of letters and runs of digits.
pub fn split(text: &str) -> Vec<Word> {
    let mut spans: Vec<(Range<usize>, bool)> = Vec::new();
    for (start, character) in text.char_indices().filter(|(_, c)| c.is_alphanumeric() || is_combining_mark(*c)) {
        let (end, digit) = (start + character.len_utf8(), character.is_ascii_digit());
        match spans.last_mut() {
            Some((span, digits)) if span.end == start && *digits == digit => span.end = end,
            _ => spans.push((start..end, digit)),
        }
    }
    let word = |(span, digits): (Range<usize>, bool)| {
        let typed = &text[span.clone()];
        let zeros =
            if digits { typed.bytes().take(typed.len() - 1).take_while(|byte| *byte == b'0').count() } else { 0 };
        Word { folded: typed[zeros..].nfkc().flat_map(char::to_lowercase).collect(), span }
    };
    spans.into_iter().map(word).collect()
}

/// The words run together. Two numbers stay apart, so that `1_11` is not `11_1`.
pub fn join(words: &[Word]) -> String {
    let mut joined = String::new();
    for (index, word) in words.iter().enumerate() {
        if index > 0 && word.is_number() && words[index - 1].is_number() {
            joined.push(' ');
        }
        joined.push_str(&word.folded);
    }
    joined
}

pub fn fold(text: &str) -> String {
    join(&split(text))
}

/// The runs of words that `look_up` knows, leaving out any that lies within a longer one.
pub fn phrases<T>(words: &[Word], look_up: impl Fn(&str, Range<usize>) -> Option<T>) -> Vec<(Range<usize>, T)> {
    let mut found = Vec::new();
    let mut reached = 0;
    for start in 0..words.len() {
        let ends = start.max(reached) + 1..=words.len().min(start + LONGEST_PHRASE);
        let longest = ends.rev().find_map(|end| Some((end, look_up(&join(&words[start..end]), start..end)?)));
        if let Some((end, value)) = longest {
            found.push((start..end, value));
            reached = end;
        }
    }
    found
}

/// Sorts `s2` before `s10`.
pub fn natural_order(text: &str) -> Vec<(usize, String)> {
    let length = |word: &Word| if word.is_number() { word.folded.len() } else { usize::MAX };
    split(text).into_iter().map(|word| (length(&word), word.folded)).collect()
}

/// The first of `name`, `name (2)`, `name (3)` and so on whose lower case is not in `taken`, to which it is then added.
pub(super) fn unused_name(name: &str, taken: &mut HashSet<String>) -> String {
    let mut numbered = std::iter::once(name.to_owned()).chain((2..).map(|count| format!("{name} ({count})")));
    numbered.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

/// Compiles a pattern that is written in the source.
pub(super) fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is fixed")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_ignores_only_spelling() {
        assert_eq!(fold("별\u{2005}찍기\u{2005}－\u{2005}7"), fold("별찍기7"));
        assert_eq!(fold("SnailTriangle"), fold("snail_triangle"));
        assert_eq!(fold("Jose\u{301} 007"), fold("josé7"));
        assert_ne!(fold("1_11"), fold("11_1"));
        assert_eq!(fold("000"), "0");
    }

    #[test]
    fn the_longest_phrase_wins() {
        let known = |phrase: &str, _| ["sum", "twosum"].into_iter().find(|name| *name == phrase);
        assert_eq!(phrases(&split("my two-sum, sum"), known), [(1..3, "twosum"), (3..4, "sum")]);
    }
}
