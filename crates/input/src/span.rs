//! The values that one field may take at one point of an input. Decimals, words and characters are
//! all held as integers; `Notation` spells them.

use super::interval::Interval;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub low: i64,
    pub step: u64,
    /// The index of the highest value. Unlike the count, it always fits.
    pub last: u64,
}

impl Span {
    #[inline]
    pub(crate) fn new(low: i64, high: i64, step: u64) -> Option<Self> {
        let width = high.abs_diff(low);
        (low <= high).then(|| Self { low, step, last: if step == 1 { width } else { width / step } })
    }

    pub(crate) fn single(value: i64) -> Self {
        Self { low: value, step: 1, last: 0 }
    }

    #[inline]
    pub(crate) fn at(self, index: u64) -> i64 {
        self.low.wrapping_add_unsigned(index * self.step)
    }

    pub(crate) fn high(self) -> i64 {
        self.at(self.last)
    }

    /// The index of the highest value not above `value`, or else of the lowest.
    pub(crate) fn index_near(self, value: i64) -> u64 {
        if value <= self.low { 0 } else { (value.abs_diff(self.low) / self.step).min(self.last) }
    }

    /// The highest value not above `value`, or else the lowest.
    #[inline]
    pub(crate) fn nearest(self, value: i64) -> i64 {
        if self.step == 1 { value.clamp(self.low, self.high()) } else { self.at(self.index_near(value)) }
    }

    /// `value` moved by whole steps, which may take it out of the span.
    pub(crate) fn stepped(self, value: i64, steps: i64) -> i64 {
        value.saturating_add(steps.saturating_mul(self.step as i64))
    }

    pub(crate) fn contains(self, value: i64) -> bool {
        self.nearest(value) == value
    }

    /// The index of the simplest value, which is the one next to zero.
    pub(crate) fn origin(self) -> u64 {
        self.index_near(0)
    }

    pub(crate) fn part(self, first: u64, last: u64) -> Self {
        Self { low: self.at(first), step: self.step, last: last - first }
    }

    /// The span's values from `low` to `high`, if it has any.
    pub(crate) fn between(self, low: i64, high: i64) -> Option<Self> {
        let near = self.index_near(low);
        let first = near.checked_add((self.at(near) < low).into())?;
        let last = self.index_near(high);
        (first <= last && self.at(last) <= high).then(|| self.part(first, last))
    }

    /// The simplest value and up to `others` of its neighbours.
    pub(crate) fn simplest(self, others: u64) -> Self {
        if others >= self.last {
            return self;
        }
        let last = self.origin().saturating_sub(others / 2).saturating_add(others).min(self.last);
        self.part(last - others, last)
    }
}

impl From<Span> for Interval {
    fn from(span: Span) -> Self {
        Self { low: span.low.into(), high: span.high().into() }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Notation {
    /// The value counts units of the last place.
    Number { places: u32 },
    /// The value is an index.
    Words(Vec<String>),
    /// The value is an index. They are sorted, and are written with nothing between them.
    Characters(Vec<char>),
}

impl Default for Notation {
    fn default() -> Self {
        Self::INTEGER
    }
}

impl Notation {
    pub(crate) const INTEGER: Self = Self::Number { places: 0 };

    #[inline]
    pub(crate) fn write(&self, value: i64, out: &mut Vec<u8>) {
        match self {
            Self::Number { places: 0 } => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
            Self::Number { places } => {
                let (size, unit) = (value.unsigned_abs(), 10u64.pow(*places));
                out.extend_from_slice(if value < 0 { b"-" } else { b"" });
                out.extend_from_slice(itoa::Buffer::new().format(size / unit).as_bytes());
                // The 1 that keeps the leading zeros is then overwritten by the point.
                let point = out.len();
                out.extend_from_slice(itoa::Buffer::new().format(unit + size % unit).as_bytes());
                out[point] = b'.';
            }
            Self::Words(words) => out.extend_from_slice(words[value as usize].as_bytes()),
            Self::Characters(all) => out.extend_from_slice(all[value as usize].encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }

    pub(crate) fn spell(&self, value: i64) -> String {
        let mut bytes = Vec::new();
        self.write(value, &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub(crate) fn read(&self, word: &str) -> Option<i64> {
        match self {
            Self::Number { places: 0 } => word.parse().ok(),
            Self::Number { places } => {
                let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
                let places = *places as usize;
                let fits = fraction.len() <= places && whole.ends_with(|digit: char| digit.is_ascii_digit());
                format!("{whole}{fraction:0<places$}").parse().ok().filter(|_| fits)
            }
            Self::Words(words) => words.iter().position(|known| known == word).map(|index| index as i64),
            Self::Characters(all) => all.binary_search(&word.parse().ok()?).ok().map(|index| index as i64),
        }
    }

    /// The decimal places of a number, and 0 for anything else.
    pub(crate) fn places(&self) -> u32 {
        if let Self::Number { places } = self { *places } else { 0 }
    }

    /// What each word stands for, when all are integers.
    pub(crate) fn numbers(&self) -> Option<Vec<i128>> {
        let Self::Words(words) = self else { return None };
        words.iter().map(|word| word.parse::<i64>().ok().map(i128::from)).collect()
    }

    /// What a formula takes each index for: that integer, or a character's code point.
    pub(crate) fn codes(&self) -> Option<Vec<i128>> {
        let Self::Characters(all) = self else { return self.numbers() };
        Some(all.iter().map(|character| u32::from(*character).into()).collect())
    }

    /// Whether one choice is the first words of another, as `tea` is of `tea cake`, so only the line's end tells them apart.
    pub(crate) fn is_open_ended(&self) -> bool {
        let Self::Words(words) = self else { return false };
        let is_choice = |start: &str| words.iter().any(|word| word == start);
        words.iter().any(|word| word.match_indices(' ').any(|(space, _)| is_choice(&word[..space])))
    }

    pub(crate) fn has_spaces(&self) -> bool {
        matches!(self, Self::Characters(all) if all.contains(&' '))
    }

    /// What stands between two values of a row.
    pub(crate) fn gap(&self) -> Option<u8> {
        if matches!(self, Self::Characters(_)) { None } else { Some(b' ') }
    }

    /// The most bytes that a value of `span` and its gap can take.
    pub(crate) fn width(&self, span: Span) -> u64 {
        let longest = match self {
            Self::Words(words) => words.iter().map(String::len).max().unwrap_or(0),
            _ => self.spell(span.low).len().max(self.spell(span.high()).len()),
        };
        longest as u64 + u64::from(self.gap().is_some())
    }
}
