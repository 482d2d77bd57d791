//! The ways that two outputs can be compared.

use super::{
    IcpcFlags,
    scan::{self, Both},
};
use std::str::FromStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Exact,
    /// Ignores whitespace at line ends and at the end of the output.
    Lines,
    /// As `Lines`, and a line break is as good as one space.
    Unwrapped,
    /// Ignores how much whitespace separates the tokens.
    Tokens,
    /// As `Tokens`, with numbers equal within this absolute or relative error.
    #[display("float {_0:e}")]
    Float(f64),
    #[display("{}", [vec!["icpc".into()], _0.words()].concat().join(" "))]
    Icpc(IcpcFlags),
}

impl Mode {
    pub fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        expected == actual || *self != Self::Exact && self.first_difference(Both { expected, actual }).is_none()
    }

    /// Where the outputs first differ. When tokens are compared, that is the end of the last ones that agree.
    pub(super) fn first_difference(self, outputs: Both<&[u8]>) -> Option<Both<usize>> {
        let Both { expected, actual } = outputs;
        match self {
            Self::Exact => {
                let shared = scan::common_prefix(expected, actual);
                (expected != actual).then_some(Both { expected: shared, actual: shared })
            }
            Self::Lines => first_different_line(outputs.map(scan::trim_end)),
            Self::Unwrapped => first_different_unwrapped(outputs.map(scan::trim_end)),
            Self::Tokens => first_different_token(outputs, |_, _| false),
            Self::Float(tolerance) => first_different_token(outputs, |want, got| {
                number(want).zip(number(got)).is_some_and(|(want, got)| is_close(want, got, tolerance))
            }),
            Self::Icpc(flags) => flags.first_difference(outputs),
        }
    }

    /// The same comparison, with any whitespace between the tokens.
    pub(super) fn by_tokens(self) -> Self {
        match self {
            Self::Exact | Self::Lines | Self::Unwrapped | Self::Tokens => Self::Tokens,
            Self::Float(_) => self,
            Self::Icpc(flags) => Self::Icpc(IcpcFlags { space_change_sensitive: false, ..flags }),
        }
    }
}

/// The output without whitespace at line ends and at its own end, and so without a last line break.
pub fn trimmed(output: &[u8]) -> Vec<u8> {
    scan::trim_end(output).split(|byte| *byte == b'\n').map(scan::trim_end).collect::<Vec<_>>().join(&b'\n')
}

/// For a rejected output, the strictest mode that accepts it. `Some` means PE, `None` WA.
pub fn whitespace_only(mode: Mode, expected: &[u8], actual: &[u8]) -> Option<Mode> {
    let looser: &[Mode] = match mode {
        Mode::Exact => &[Mode::Lines, Mode::Tokens],
        Mode::Lines | Mode::Unwrapped => &[Mode::Tokens],
        Mode::Tokens | Mode::Float(_) | Mode::Icpc(_) => &[],
    };
    looser.iter().copied().find(|mode| mode.accepts(expected, actual))
}

fn first_different_line(outputs: Both<&[u8]>) -> Option<Both<usize>> {
    let mut at = Both { expected: 0, actual: 0 };
    while at != outputs.map(<[u8]>::len) {
        let lines = outputs.with(at, scan::rest_of_line);
        let Both { expected, actual } = lines.map(scan::trim_end);
        if expected != actual {
            let shared = scan::common_prefix(expected, actual);
            return Some(at.map(|start| start + shared));
        }
        at = at.with(lines, |start, line| start + line.len() + 1).with(outputs, |next, output| next.min(output.len()));
    }
    None
}

fn first_different_unwrapped(outputs: Both<&[u8]>) -> Option<Both<usize>> {
    /// The bytes that count, each with its place, and then the end.
    fn unwrapped(output: &[u8]) -> impl Iterator<Item = (usize, Option<u8>)> {
        let mut next_line = 0;
        output.split(|byte| *byte == b'\n').flat_map(move |line| {
            let (start, kept) = (next_line, scan::trim_end(line));
            next_line += line.len() + 1;
            let line_break = (next_line <= output.len()).then_some(b' ');
            (start..).zip(kept.iter().copied().map(Some).chain([line_break]))
        })
    }
    let mut pairs = unwrapped(outputs.expected).zip(unwrapped(outputs.actual));
    pairs.find(|(want, got)| want.1 != got.1).map(|(want, got)| Both { expected: want.0, actual: got.0 })
}

pub(super) fn first_different_token(
    outputs: Both<&[u8]>,
    tolerated: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<Both<usize>> {
    let mut at = Both { expected: 0, actual: 0 };
    loop {
        let ranges = outputs.with(at, scan::token);
        let Both { expected, actual } = outputs.with(ranges.clone(), |output, range| &output[range]);
        if expected != actual && !tolerated(expected, actual) {
            return Some(at);
        }
        if expected.is_empty() {
            return None;
        }
        at = ranges.map(|range| range.end);
    }
}

pub(super) fn number(token: &[u8]) -> Option<f64> {
    std::str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether the error is within `tolerance`, absolute or relative.
pub(crate) fn is_close(expected: f64, actual: f64, tolerance: f64) -> bool {
    if !expected.is_finite() {
        return expected == actual || expected.is_nan() && actual.is_nan();
    }
    // The epsilon keeps an error of exactly the tolerance from failing on how its digits round in binary.
    (expected - actual).abs() <= (tolerance + f64::EPSILON) * expected.abs().max(1.0)
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        [Self::Exact, Self::Lines, Self::Unwrapped, Self::Tokens]
            .into_iter()
            .find(|mode| mode.to_string().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| format!("`{text}` is not a way to compare; use exact, lines or tokens"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_strictest_mode_that_accepts() {
        let strictest = |actual: &str| whitespace_only(Mode::Exact, b" 1 2 \n3\n", actual.as_bytes());
        for actual in [" 1 2\n3\n", " 1 2 \r\n3\r\n", " 1 2 \n3", " 1 2 \n3\n \n\n"] {
            assert!(!Mode::Exact.accepts(b" 1 2 \n3\n", actual.as_bytes()));
            assert_eq!(strictest(actual), Some(Mode::Lines), "{actual:?}");
        }
        for actual in ["1 2 \n3\n", " 1 2 3\n", " 1 2 \n\n3\n", "\n 1 2 \n3\n", " 1\t2 \n3\n"] {
            assert_eq!(strictest(actual), Some(Mode::Tokens), "{actual:?}");
        }
        for actual in ["", " 12 \n3\n", " 1 2 \n", " 1 2 \n3\n4", " 1 2 \n3\0\n", " 1\u{a0}2 \n3\n"] {
            assert_eq!(strictest(actual), None, "{actual:?}");
        }
    }

    #[test]
    fn unwrapped_takes_a_line_break_for_one_space_and_no_more() {
        let accepts = |actual: &str| Mode::Unwrapped.accepts(b" 1 2\n3\n", actual.as_bytes());
        for actual in [" 1 2 3", " 1\n2 \r\n3 \n\n"] {
            assert!(accepts(actual), "{actual:?}");
        }
        for actual in ["1 2\n3\n", " 1  2\n3\n", " 1 2\n\n3\n", " 1 2\n", " 1 2 3 4", ""] {
            assert!(!accepts(actual), "{actual:?}");
        }
    }

    #[test]
    fn floats_may_be_off_by_an_absolute_or_a_relative_error() {
        let accepts = |expected: &str, actual: &str| Mode::Float(1e-6).accepts(expected.as_bytes(), actual.as_bytes());
        for (expected, actual) in [("0.1", "0.100001"), ("0", "-0.0000005"), ("x 2e9", "x\n2000001000"), ("nan", "nan")]
        {
            assert!(accepts(expected, actual), "{actual}");
        }
        for (expected, actual) in
            [("0.1", "0.100002"), ("1", "nan"), ("1e308", "inf"), ("1", "1 1"), ("0", ""), ("1", "1x")]
        {
            assert!(!accepts(expected, actual), "{actual}");
        }
    }
}
