//! What one value of the input may be: a range of numbers, some words, or a text of some form.

use super::{
    evidence::{Named, Place, Sighting},
    formula::Formula,
    landmarks::Landmarks,
    trace::{Ending, Run},
};
use itertools::Itertools;
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// A pattern is not believed until this many rejections bear it out.
pub(super) const LEAST_REJECTIONS: usize = 3;
const MAX_WORDS: usize = 200;
/// A larger count in a pattern is left to its `length`, since each costs the automaton a state.
const MAX_COUNTED: i64 = 40;
/// For a text that neither the validator nor an example puts a limit on.
const DEFAULT_LENGTH: i64 = 100;
const PRINTABLE: u128 = (1 << 127) - (1 << 32);
const SPACE: u128 = 1 << b' ';
const DIGITS: u128 = 0x3ff << b'0';

/// Works out domains from sightings.
pub(super) struct Domains {
    pub landmarks: Landmarks,
    /// The validator may have been written by someone who had to guess what the statement leaves out.
    pub is_second_hand: bool,
}

#[derive(Clone)]
pub(super) struct Range {
    pub low: Formula,
    pub high: Formula,
}

pub(super) struct Domain {
    /// In the input language.
    pub spec: Value,
    /// Of a number, or of a text's length.
    pub range: Option<Range>,
    /// It may leave out something that the validator accepts.
    pub is_narrowed: bool,
}

impl Range {
    pub(super) fn text(&self) -> String {
        let (low, high) = (&self.low.text, &self.high.text);
        if low == high { low.clone() } else { format!("{low}..{high}") }
    }

    pub(super) fn is_constant(&self) -> bool {
        self.low.names.is_empty() && self.high.names.is_empty()
    }

    pub(super) fn uses(&self, name: &str) -> bool {
        self.low.names.iter().chain(&self.high.names).any(|used| used == name)
    }
}

/// The bounds that the reads were given. None unless formulas explain both.
pub(super) fn stated_range(sightings: &[Sighting], scope: &[&Named]) -> Option<Range> {
    let bound = |of: fn(&Sighting) -> i64| {
        let seen: Vec<(Place, i64)> = sightings.iter().map(|sighting| (sighting.place, of(sighting))).collect();
        Formula::fit(&seen, scope.iter().copied())
    };
    Some(Range { low: bound(|it| it.read.low)?, high: bound(|it| it.read.high)? })
}

/// All the bounds that the reads were given lie within it.
pub(super) fn widest_range(sightings: &[Sighting]) -> Option<Range> {
    let (low, high) = (sightings.iter().map(|it| it.read.low).min()?, sightings.iter().map(|it| it.read.high).max()?);
    Some(Range { low: Formula::constant(low), high: Formula::constant(high) })
}

impl Domains {
    pub(super) fn number(&self, sightings: &[Sighting], stated: Range) -> Domain {
        let range = self.narrowed(sightings, &stated);
        Domain { spec: range.text().into(), is_narrowed: range.text() != stated.text(), range: Some(range) }
    }

    /// Takes in the limits that the validator tests after reading, and leaves out those that were made up.
    fn narrowed(&self, sightings: &[Sighting], stated: &Range) -> Range {
        let limit = |bound: &Formula, sign: i64| {
            let Some(stated) = bound.as_constant().map(|bound| bound.saturating_mul(sign)) else {
                return bound.clone();
            };
            let extreme = |keeps: fn(&Sighting) -> bool| {
                sightings.iter().filter(|it| keeps(it)).map(|it| it.read.value.saturating_mul(sign)).max()
            };
            let rejected = sightings.iter().filter(|sighting| sighting.ending == Ending::Rejected);
            let tested = extreme(|it| it.passed()).and_then(|most| self.landmarks.at_or_above(most)).filter(|limit| {
                let beyond = rejected.filter(|it| it.read.value.saturating_mul(sign) > *limit);
                *limit < stated && beyond.count() >= LEAST_REJECTIONS
            });
            let limit = tested.unwrap_or(stated);
            let is_made_up =
                self.landmarks.made_up.contains(&limit) || [i32::MAX.into(), 1 << 31, i64::MAX].contains(&limit);
            match extreme(|it| it.is_example()).filter(|_| self.is_second_hand && is_made_up).or(tested) {
                Some(limit) => Formula::constant(limit * sign),
                None => bound.clone(),
            }
        };
        Range { low: limit(&stated.low, -1), high: limit(&stated.high, 1) }
    }

    pub(super) fn text(&self, sightings: &[Sighting], scope: &[&Named]) -> Option<Domain> {
        let alternatives = &sightings.first()?.read.text.as_ref()?.alternatives;
        if let Some(words) = spelled_out(alternatives) {
            return Some(Domain { spec: json!(words), range: None, is_narrowed: false });
        }
        let stated = stated_range(sightings, scope).or_else(|| widest_range(sightings))?;
        let legal = sightings.iter().filter(|sighting| sighting.trace.is_accepted());
        let lengths: Vec<(Place, i64)> = legal.map(|sighting| (sighting.place, sighting.read.value)).collect();
        let exact =
            Formula::fit(&lengths, scope.iter().copied()).filter(|it| !it.names.is_empty() || lengths.len() >= 20);
        let drawn = || sightings.iter().filter(|it| !it.trace.is_example && it.ending != Ending::Cut);
        let mostly_passes = drawn().filter(|sighting| sighting.passed()).count() * 8 >= drawn().count();
        let models = models(sightings);
        let used = models.iter().flat_map(|text| text.bytes()).fold(0, |set, byte| set | 1 << byte.min(127));

        let (runs, is_plain) = (|| alternatives.iter().flatten(), alternatives.iter().flatten().count() == 1);
        let is_open = runs().any(|run| run.is_open);
        // Such a text has a form that its pattern does not state, so only texts that are known to have it will do.
        let has_hidden_form = match (is_open, is_plain) {
            _ if used & !PRINTABLE != 0 => true,
            (true, true) => exact.is_none() && mostly_passes || used & SPACE != 0 && used & DIGITS != 0,
            (true, false) => true,
            (false, true) => exact.is_none() && !mostly_passes && stated.high.most <= MAX_COUNTED,
            (false, false) => !mostly_passes && exact.as_ref().is_none_or(|length| length.names.is_empty()),
        };
        if has_hidden_form && (is_open || models.len() > 1) {
            return seen_words(sightings, !is_open);
        }
        let mut length = match exact {
            Some(length) => Range { low: length.clone(), high: length },
            None => self.narrowed(sightings, &stated),
        };
        if length.high.most >= i32::MAX.into() && length.high.names.is_empty() {
            length.high = Formula::constant(DEFAULT_LENGTH);
        }
        if length.low.as_constant() == Some(0) && length.high.most > 0 && !models.contains("") {
            length.low = Formula::constant(1);
        }
        let letters = if is_open { used } else { runs().next()?.ascii & PRINTABLE };
        let is_number = letters == DIGITS && length.low.text != length.high.text && self.is_second_hand;
        let has_no_leading_zero = is_number && models.iter().all(|text| *text == "0" || !text.starts_with('0'));
        let spec = if !is_plain {
            json!({ "pattern": regex(alternatives), "length": length.text() })
        } else if letters & SPACE != 0 {
            // Real tests seldom have a space at either end or two together, and right programs count on that.
            let word = format!("{}+", class(letters & !SPACE));
            json!({ "pattern": format!("{word}( {word})*"), "length": length.text() })
        } else if has_no_leading_zero && !models.is_empty() {
            let zero = if models.contains("0") { "|0" } else { "" };
            json!({ "pattern": format!("[1-9][0-9]*{zero}"), "length": length.text() })
        } else {
            json!({ "string": length.text(), "alphabet": alphabet(letters) })
        };
        let is_narrowed = is_open || length.text() != stated.text() || is_plain && spec["string"].is_null();
        Some(Domain { spec, range: Some(length), is_narrowed })
    }
}

/// The texts that show what is meant: the author's, or else the drawn ones that were accepted.
fn models<'a>(sightings: &[Sighting<'a>]) -> BTreeSet<&'a str> {
    let has_examples = sightings.iter().any(Sighting::is_example);
    let legal = sightings.iter().filter(|it| it.trace.is_accepted() && it.trace.is_example == has_examples);
    legal.filter_map(|sighting| Some(sighting.read.text.as_ref()?.start.as_str())).collect()
}

/// A choice among what the author wrote there, and with `also_drawn` what else the validator passed.
pub(super) fn seen_words(sightings: &[Sighting], also_drawn: bool) -> Option<Domain> {
    let has_examples = sightings.iter().any(Sighting::is_example);
    let seen = sightings.iter().filter(|it| it.is_example() || it.passed() && (also_drawn || !has_examples));
    let whole = seen.filter(|it| it.read.text.as_ref().is_none_or(|text| text.start.len() as i64 == it.read.value));
    let is_readable = |word: &String| word.split(' ').all(|part| !part.is_empty() && !part.contains(char::is_control));
    let words = whole.map(|sighting| sighting.read.spelling()).filter(is_readable).unique().take(MAX_WORDS);
    let words: Vec<String> = words.sorted_by(|one, other| (one.len(), one).cmp(&(other.len(), other))).collect();
    (!words.is_empty()).then(|| Domain { spec: json!(words), range: None, is_narrowed: true })
}

/// The words of a pattern such as `push|pop`.
fn spelled_out(alternatives: &[Vec<Run>]) -> Option<BTreeSet<String>> {
    let letters = |run: &Run| {
        let is_fixed = !run.is_open && run.ascii.count_ones() == 1 && run.fewest == run.most && run.most <= MAX_COUNTED;
        is_fixed.then(|| characters(run.ascii).collect::<String>().repeat(run.most as usize))
    };
    alternatives.iter().map(|runs| runs.iter().map(letters).collect()).collect()
}

fn regex(alternatives: &[Vec<Run>]) -> String {
    let run = |run: &Run| match (run.fewest, run.most) {
        (1, 1) => class(run.ascii),
        (fewest, most @ ..=MAX_COUNTED) => format!("{}{{{fewest},{most}}}", class(run.ascii)),
        (fewest, _) => format!("{}{{{},}}", class(run.ascii), fewest.min(MAX_COUNTED)),
    };
    alternatives.iter().map(|runs| runs.iter().map(run).collect::<String>()).join("|")
}

fn characters(set: u128) -> impl Iterator<Item = char> {
    (' '..='~').filter(move |character| set >> u32::from(*character) & 1 == 1)
}

/// The letters and digits of a set, with ranges such as `a-z`.
fn ranges(set: u128) -> String {
    let plain: Vec<char> = characters(set).filter(char::is_ascii_alphanumeric).collect();
    let spell = |run: &[char]| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().collect(),
    };
    plain.chunk_by(|one, next| u32::from(*one) + 1 == u32::from(*next)).map(spell).collect()
}

fn class(set: u128) -> String {
    let signs: String = characters(set).filter(|sign| !sign.is_ascii_alphanumeric()).collect();
    format!("[{}{}]", ranges(set), regex_syntax::escape(&signs))
}

/// With its signs first, so that a `-` among them stands for itself.
fn alphabet(set: u128) -> String {
    characters(set).filter(|sign| !sign.is_ascii_alphanumeric()).chain(ranges(set).chars()).collect()
}
