//! Whether two spellings may be one person's name.

use crate::batch::words;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// A word with fewer letters than this may occur in any name by chance.
const DISTINCT_LETTERS: usize = 3;

/// The words in lower case and without accents, which file names often lose.
pub(super) fn parts(name: &str) -> Vec<String> {
    let plain = |word: words::Word| word.folded.nfd().filter(|letter| !is_combining_mark(*letter)).nfc().collect();
    words::split(name).into_iter().map(plain).collect()
}

/// Whether one name is the other with more in it, such as a middle name, in any order and with or without spaces.
pub(crate) fn agree(given: &str, listed: &str) -> bool {
    let (given, listed) = (parts(given), parts(listed));
    let lies_within = |parts: &[String], other: &[String]| {
        let joined = other.concat();
        parts.iter().all(|part| joined.contains(part))
    };
    // A single word of a listed name is too little: a team may be called that.
    given == listed
        || is_distinct(&listed.concat()) && lies_within(&listed, &given)
        || given.len() > 1 && lies_within(&given, &listed)
}

/// The words of either name that the other has too.
pub(super) fn shared_parts(one: &str, other: &str) -> Vec<String> {
    let (one, other) = (parts(one), parts(other));
    let (one_joined, other_joined) = (one.concat(), other.concat());
    let in_both = |part: &String| is_distinct(part) && one_joined.contains(part) && other_joined.contains(part);
    one.into_iter().chain(other).filter(in_both).collect()
}

/// Whether only one of the names has Latin letters, so that they cannot be compared.
pub(super) fn differ_in_script(one: &str, other: &str) -> bool {
    let has_latin = |name: &str| parts(name).concat().contains(|letter: char| letter.is_ascii_alphabetic());
    has_latin(one) != has_latin(other)
}

fn is_distinct(word: &str) -> bool {
    word.chars().count() >= DISTINCT_LETTERS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_agrees_with_its_own_spellings_alone() {
        for given in ["Jose Sample", "samplejosemiddle", "Red-José Sample", "J Sample"] {
            assert!(agree(given, "Sample, José"), "{given}");
        }
        for given in ["Sample", "Other Sample", "Red", ""] {
            assert!(!agree(given, "Sample, José"), "{given}");
        }
    }
}
