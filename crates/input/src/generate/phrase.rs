//! Strings made of known words: whole, nearly, overlapping and among other characters.

use crate::random::{Random, hash_of};
use strum::VariantArray;

/// Of an earlier string, no more than this is taken.
const MAX_ECHO: usize = 200;

/// Characters are indexes into the field's alphabet.
pub(super) struct Phrase {
    pub cells: Vec<i64>,
    /// Equal for phrases that use the same word of the vocabulary in the same way.
    pub label: Option<u64>,
}

/// A phrase around a word or a part of an earlier string. None when there is neither.
pub(super) fn compose(
    words: &[Vec<i64>],
    earlier: &[&[i64]],
    alphabet: &[char],
    random: &mut Random,
) -> Option<Phrase> {
    let is_echo = !earlier.is_empty() && (words.is_empty() || random.one_in(4));
    if words.is_empty() && !is_echo {
        return None;
    }
    let word = if is_echo { part_of(random.pick(earlier), random) } else { random.pick_early(words).clone() };
    let change = if random.one_in(2) { Change::None } else { Change::any(random) };
    let mut core = change.apply(&word, alphabet, random);
    if change != Change::None && random.one_in(3) {
        core = Change::any(random).apply(&core, alphabet, random);
    }

    let surroundings = random.below(6);
    let mut cells = Vec::new();
    if matches!(surroundings, 0 | 1) {
        cells = padding(&word, words, alphabet, random);
        cells.extend(gap(alphabet, random));
    }
    cells.extend(core);
    if matches!(surroundings, 1 | 2) {
        cells.extend(gap(alphabet, random));
        cells.extend(padding(&word, words, alphabet, random));
    }
    let label = (!is_echo).then(|| hash_of(word.into_iter().chain([change as i64, surroundings.min(3) as i64])));
    Some(Phrase { cells, label })
}

/// Writes as much of the phrase as fits over the start, the end or any other part of `cells`.
pub(super) fn plant(phrase: &[i64], cells: &mut [i64], random: &mut Random) {
    let length = phrase.len().min(cells.len());
    let start = random.place_in(cells.len() - length);
    cells[start..start + length].copy_from_slice(&phrase[..length]);
}

#[derive(Clone, Copy, PartialEq, Eq, VariantArray)]
enum Change {
    None,
    Deletion,
    Insertion,
    Substitution,
    Swap,
    Case,
    Prefix,
    Suffix,
    Reversal,
    Doubling,
    /// A beginning that breaks off, and then the word.
    FalseStart,
    /// The word again, from where its end could be its beginning.
    Overlap,
}

impl Change {
    /// Any but `None`.
    fn any(random: &mut Random) -> Self {
        random.pick(&Self::VARIANTS[1..])
    }

    fn apply(self, word: &[i64], alphabet: &[char], random: &mut Random) -> Vec<i64> {
        let mut cells = word.to_vec();
        if word.is_empty() {
            return cells;
        }
        let place = random.below(word.len());
        match self {
            Self::None => {}
            Self::Deletion => drop(cells.remove(place)),
            Self::Insertion => cells.insert(place, character(word, alphabet, random)),
            Self::Substitution => cells[place] = character(word, alphabet, random),
            Self::Swap => cells.swap(place, place.saturating_sub(1)),
            Self::Case => {
                let changed = random.pick(&[(0, 1), (0, word.len()), (place, place + 1)]);
                cells[changed.0..changed.1].iter_mut().for_each(|cell| *cell = other_case(*cell, alphabet));
            }
            Self::Prefix => cells.truncate(place.max(word.len() / 2)),
            Self::Suffix => drop(cells.drain(..place.min(word.len() / 2).max(1))),
            Self::Reversal => cells.reverse(),
            Self::Doubling => cells.extend(word),
            Self::FalseStart => cells = [&word[..place.max(1)], word].concat(),
            Self::Overlap => {
                let border = (1..word.len()).rev().find(|length| word.ends_with(&word[..*length]));
                cells.extend(&word[border.unwrap_or(1)..]);
            }
        }
        cells
    }
}

fn other_case(cell: i64, alphabet: &[char]) -> i64 {
    let Some(letter) = alphabet.get(cell as usize) else { return cell };
    let other = if letter.is_uppercase() { letter.to_ascii_lowercase() } else { letter.to_ascii_uppercase() };
    alphabet.binary_search(&other).map_or(cell, |index| index as i64)
}

fn part_of(string: &[i64], random: &mut Random) -> Vec<i64> {
    if string.len() <= MAX_ECHO && random.one_in(2) {
        return string.to_vec();
    }
    let length = random.below(string.len().min(MAX_ECHO) + 1);
    let start = random.place_in(string.len() - length);
    string[start..start + length].to_vec()
}

/// A character of the word, or of the whole alphabet.
fn character(word: &[i64], alphabet: &[char], random: &mut Random) -> i64 {
    if word.is_empty() || random.one_in(2) { random.below(alphabet.len()) as i64 } else { random.pick(word) }
}

fn padding(word: &[i64], words: &[Vec<i64>], alphabet: &[char], random: &mut Random) -> Vec<i64> {
    if !words.is_empty() && random.one_in(2) {
        let mut cells = random.pick_early(words).clone();
        while random.one_in(3) {
            cells.extend(gap(alphabet, random));
            cells.extend(random.pick_early(words));
        }
        return cells;
    }
    (0..=random.below(5)).map(|_| character(word, alphabet, random)).collect()
}

/// Mostly a space, where the alphabet has one.
fn gap(alphabet: &[char], random: &mut Random) -> Option<i64> {
    let space = alphabet.binary_search(&' ').ok()?;
    (!random.one_in(3)).then_some(space as i64)
}
