//! The numbers, words and characters that programs and samples mention, as values of each field.

use crate::{layout::Field, span::Notation};
use itertools::Itertools;

const MAX_NUMBERS: usize = 48;
const MAX_WORDS: usize = 32;
const MAX_WORD_LENGTH: usize = 60;

/// What a problem's texts mention, the most useful first and nothing twice.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    numbers: Vec<f64>,
    texts: Vec<String>,
}

impl Vocabulary {
    pub fn add_number(&mut self, number: f64) {
        if number.is_finite() && self.numbers.len() < MAX_NUMBERS && !self.numbers.contains(&number) {
            self.numbers.push(number);
        }
    }

    /// Adds the text whole, and each of its words.
    pub fn add_text(&mut self, text: &str) {
        let words = text.split(|character: char| !character.is_alphanumeric());
        for piece in [text].into_iter().chain(words) {
            let is_new = !self.texts.iter().any(|known| known == piece);
            if is_new && (1..=MAX_WORD_LENGTH).contains(&piece.len()) && self.texts.len() < 8 * MAX_WORDS {
                self.texts.push(piece.to_owned());
            }
        }
    }

    /// Adds the first few numbers and words of an input.
    pub fn add_sample(&mut self, input: &[u8]) {
        for word in String::from_utf8_lossy(input).split_whitespace().take(12) {
            match word.parse() {
                Ok(number) => self.add_number(number),
                Err(_) => self.add_text(word),
            }
        }
    }

    pub fn extend(&mut self, other: &Self) {
        other.numbers.iter().for_each(|number| self.add_number(*number));
        other.texts.iter().for_each(|text| self.add_text(text));
    }

    pub(crate) fn has_text(&self, text: &[u8]) -> bool {
        self.texts.iter().any(|known| known.as_bytes() == text)
    }

    pub(super) fn terms_of(&self, field: &Field) -> Terms {
        let mut terms = Terms::default();
        match &field.notation {
            Notation::Number { places } => {
                let unit = 10u64.pow(*places) as f64;
                let scaled = self.numbers.iter().map(|number| (number * unit).round());
                terms.values = scaled.filter(|value| value.abs() < 9e18).map(|value| value as i64).collect();
            }
            Notation::Words(_) => {
                let numbers = self.numbers.iter().map(f64::to_string);
                let spellings = self.texts.iter().cloned().chain(numbers);
                terms.values = spellings.filter_map(|word| field.notation.read(&word)).collect();
            }
            Notation::Characters(alphabet) => {
                terms.words = self.words_in(alphabet);
                terms.values = terms.words.iter().sorted_by_key(|word| word.len()).flatten().copied().collect();
                terms.words.retain(|word| word.len() > 1);
                terms.words.truncate(MAX_WORDS);
            }
        }
        Terms { values: terms.values.into_iter().unique().collect(), ..terms }
    }

    fn words_in(&self, alphabet: &[char]) -> Vec<Vec<i64>> {
        let spell = |text: &str| -> Option<Vec<i64>> {
            text.chars().map(|character| Some(alphabet.binary_search(&character).ok()? as i64)).collect()
        };
        let mut texts = self.texts.clone();
        for number in &self.numbers {
            texts.push(number.to_string());
            // Programs often compare a character with its code.
            if (32.0..127.0).contains(number) {
                texts.push(char::from(*number as u8).to_string());
            }
        }
        texts.iter().filter_map(|text| spell(text)).collect()
    }
}

/// A vocabulary in one field's notation. The values may lie outside its range.
#[derive(Clone, Debug, Default)]
pub(super) struct Terms {
    /// Numbers, or the indexes of choices or characters.
    pub values: Vec<i64>,
    /// Strings of two characters or more, for a field of characters.
    pub words: Vec<Vec<i64>>,
}
