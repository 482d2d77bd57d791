//! The default output validator of the ICPC problem package format.

use super::{
    mode::{first_different_token, number},
    scan::{self, Both},
};

/// Tokens are compared without regard to ASCII case, unless a flag says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct IcpcFlags {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
    pub absolute_tolerance: Option<f64>,
    /// The error allowed, as a share of the expected value.
    pub relative_tolerance: Option<f64>,
}

impl IcpcFlags {
    /// Parses the validator's flags. A repeated one keeps its last value, so that a group can replace the problem's
    /// tolerance.
    pub fn parse(words: &[String]) -> Result<Self, String> {
        let mut flags = Self::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let mut tolerance = || {
                let value = words.next().and_then(|value| number(value.as_bytes())).filter(|value| *value >= 0.0);
                value.map(Some).ok_or_else(|| format!("`{word}` needs a number after it, such as 1e-6"))
            };
            match word.as_str() {
                "case_sensitive" => flags.case_sensitive = true,
                "space_change_sensitive" => flags.space_change_sensitive = true,
                "float_absolute_tolerance" => flags.absolute_tolerance = tolerance()?,
                "float_relative_tolerance" => flags.relative_tolerance = tolerance()?,
                "float_tolerance" => {
                    flags.absolute_tolerance = tolerance()?;
                    flags.relative_tolerance = flags.absolute_tolerance;
                }
                _ => return Err(format!("the default output validator has no flag `{word}`")),
            }
        }
        Ok(flags)
    }

    /// The flags as a package writes them.
    pub fn words(self) -> Vec<String> {
        let switches =
            [("case_sensitive", self.case_sensitive), ("space_change_sensitive", self.space_change_sensitive)];
        let mut words: Vec<String> = switches.into_iter().filter(|(_, on)| *on).map(|(name, _)| name.into()).collect();
        for (kind, tolerance) in [("absolute", self.absolute_tolerance), ("relative", self.relative_tolerance)] {
            words.extend(tolerance.iter().flat_map(|value| [format!("float_{kind}_tolerance"), format!("{value:e}")]));
        }
        words
    }

    pub(super) fn first_difference(self, outputs: Both<&[u8]>) -> Option<Both<usize>> {
        let wrong_token = first_different_token(outputs, |expected, actual| self.accepts(expected, actual));
        wrong_token.or_else(|| self.space_change_sensitive.then(|| first_different_space(outputs))?)
    }

    fn accepts(self, expected: &[u8], actual: &[u8]) -> bool {
        if !self.case_sensitive && expected.eq_ignore_ascii_case(actual) {
            return true;
        }
        let (Some(expected), Some(actual)) = (float(expected), float(actual)) else { return false };
        let error = (expected - actual).abs();
        self.absolute_tolerance.is_some_and(|allowed| error <= allowed)
            || self.relative_tolerance.is_some_and(|share| error <= share * expected.abs())
    }
}

/// Parses a number. One too small for a double becomes the smallest double and not zero, which matters when the
/// tolerance is zero.
fn float(token: &[u8]) -> Option<f64> {
    let value = number(token)?;
    let mut significand = token.iter().take_while(|byte| !matches!(byte, b'e' | b'E'));
    let has_vanished = value == 0.0 && significand.any(|digit| matches!(digit, b'1'..=b'9'));
    Some(if has_vanished { f64::from_bits(1).copysign(value) } else { value })
}

/// Compares the whitespace of outputs whose tokens agree.
fn first_different_space(outputs: Both<&[u8]>) -> Option<Both<usize>> {
    let mut at = Both { expected: 0, actual: 0 };
    while at != outputs.map(<[u8]>::len) {
        let tokens = outputs.with(at, scan::token);
        let spaces = outputs.with(at.with(tokens.clone(), |start, token| start..token.start), |all, gap| &all[gap]);
        if spaces.expected != spaces.actual {
            return Some(at.map(|start| start + scan::common_prefix(spaces.expected, spaces.actual)));
        }
        at = tokens.map(|token| token.end);
    }
    None
}

#[cfg(test)]
mod tests {
    use crate::compare::{IcpcFlags, Mode, explain};

    fn flags(text: &str) -> Result<IcpcFlags, String> {
        IcpcFlags::parse(&text.split_whitespace().map(String::from).collect::<Vec<_>>())
    }

    fn accepts(text: &str, expected: &str, actual: &str) -> bool {
        Mode::Icpc(flags(text).unwrap()).accepts(expected.as_bytes(), actual.as_bytes())
    }

    #[test]
    fn ignores_ascii_case_and_the_six_kinds_of_whitespace() {
        assert!(accepts("", "Yes 3\n", "\x0b\x0cyES\r\n\t 3"));
        for actual in ["Yes", "Yes 3 4", "Yes3", "Yes 3.0", "Yes\u{a0}3", "Yes 3\0", ""] {
            assert!(!accepts("", "Yes 3\n", actual), "{actual:?}");
        }
        assert!(!accepts("", "É", "é"));
        assert!(!accepts("case_sensitive", "Yes", "yes"));
    }

    #[test]
    fn whitespace_can_be_made_to_count() {
        assert!(accepts("space_change_sensitive float_tolerance 0", "a 1\n", "A 1.0\n"));
        for actual in ["a  b\n", "a b", " a b\n", "a\tb\n", "a b\r\n"] {
            assert!(!accepts("space_change_sensitive", "a b\n", actual), "{actual:?}");
        }
    }

    #[test]
    fn the_explanation_passes_over_what_the_flags_allow() {
        let said = |text, actual| explain(Mode::Icpc(flags(text).unwrap()), b"Yes 1 2\n", actual).summary;
        assert_eq!(said("float_tolerance 0.1", b"YES\n1.05 3\n"), "expected \"2\", got \"3\"");
        assert_eq!(said("space_change_sensitive", b"YES 1 2"), "missing final newline");
    }

    #[test]
    fn either_tolerance_is_enough() {
        assert!(accepts("float_tolerance 0.25", "400 0", "5e2 -.25"));
        assert!(!accepts("float_absolute_tolerance 0.25", "400", "401"));
        assert!(!accepts("float_relative_tolerance 0.25", "0", "0.01"));
        assert!(accepts("float_relative_tolerance 0.25", "400", "300."));
        assert!(!accepts("float_relative_tolerance 0.25", "300", "400"));
    }

    #[test]
    fn only_decimal_numbers_are_floats() {
        for (expected, actual) in [("16", "0x10"), ("inf", "infinity"), ("1", "nan"), ("1", "1f"), ("1e999", "2e999")] {
            assert!(!accepts("float_tolerance 1e300", expected, actual), "{actual}");
        }
        assert!(accepts("float_tolerance 0", "nan 2", "NaN +2.0"));
        assert!(accepts("float_tolerance 0", "0", "-0e9") && !accepts("float_tolerance 0", "0", "7e-999"));
    }

    #[test]
    fn flags_are_checked_and_written_back() {
        assert!(flags("ignore_case").unwrap_err().contains("`ignore_case`"));
        assert!(flags("float_tolerance").is_err() && flags("float_tolerance -1").is_err());
        let all =
            flags("float_tolerance 1e-6 case_sensitive space_change_sensitive float_relative_tolerance 2").unwrap();
        assert_eq!((all.absolute_tolerance, all.relative_tolerance), (Some(1e-6), Some(2.0)));
        assert_eq!(IcpcFlags::parse(&all.words()), Ok(all));
    }
}
