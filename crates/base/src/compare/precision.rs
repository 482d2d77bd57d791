//! Tells whether a reference's rounding, and not a submission's error, may be why two numbers differ.

use super::{
    mode::{first_different_token, number},
    scan::Both,
};

/// The most digits that a problem's answers show. One answer cannot tell that, since `0.5` may be exact or rounded.
#[derive(Clone, Copy, Debug, Default)]
pub struct Precision {
    decimals: i32,
    significant: i32,
    /// Some answer has a fraction other than a half, a quarter or the like, which are seldom the result of rounding.
    may_be_rounded: bool,
}

impl Precision {
    pub fn add(&mut self, answer: &[u8]) {
        for token in answer.split(u8::is_ascii_whitespace).filter(|token| token.contains(&b'.')) {
            let Some(value) = number(token) else { continue };
            let (decimals, significant) = digits(token);
            self.decimals = self.decimals.max(decimals);
            self.significant = self.significant.max(significant);
            self.may_be_rounded |= (value * 64.0).fract() != 0.0 || decimals < 0;
        }
    }

    /// Whether `actual` would be within the tolerance of some answer that is printed as `expected`.
    pub fn may_hide_a_match(self, tolerance: f64, expected: &[u8], actual: &[u8]) -> bool {
        let is_close = |expected: &[u8], actual: &[u8]| {
            number(expected).zip(number(actual)).is_some_and(|(want, got)| {
                (want - got).abs() <= tolerance * want.abs().max(1.0) + self.rounding_error(expected, want)
            })
        };
        self.may_be_rounded && first_different_token(Both { expected, actual }, is_close).is_none()
    }

    /// The largest error from rounding `token`, whether the reference prints a fixed number of decimals or of
    /// significant digits.
    fn rounding_error(self, token: &[u8], value: f64) -> f64 {
        let whole_digits = value.abs().max(f64::MIN_POSITIVE).log10().floor() as i32 + 1;
        let decimals = self.decimals.min(self.significant - whole_digits).max(digits(token).0);
        0.5 * 10f64.powi(-decimals)
    }
}

/// How many decimals and how many significant digits a number shows: -1 and 3 for `1.25e3`.
fn digits(token: &[u8]) -> (i32, i32) {
    let text = String::from_utf8_lossy(token);
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let decimals = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    let significant = mantissa.bytes().filter(u8::is_ascii_digit).skip_while(|digit| *digit == b'0').count();
    (decimals - i32::from(exponent.parse::<i16>().unwrap_or_default()), significant as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_digits_that_no_answer_shows_are_in_doubt() {
        for (answers, expected, actual, is_in_doubt) in [
            ("1.41421 31.6228", "31.6228", "31.622776601", true),
            ("1.41421 31.6228", "31.6228", "31.6229", false),
            ("1.41421 2", "2", "2.001", false),
            ("0.33 12.67", "0.33", "0.333333", true),
            ("1.23457e+06", "1.23457e+06", "1234567.8", true),
            ("0.5 0.3333333333333333", "0.5", "0.5001", false),
            ("0.5 1.25", "0.5", "0.501", false),
            ("0.33", "7 0.33", "8 0.333", false),
        ] {
            let mut precision = Precision::default();
            precision.add(answers.as_bytes());
            let found = precision.may_hide_a_match(1e-7, expected.as_bytes(), actual.as_bytes());
            assert_eq!(found, is_in_doubt, "{actual}");
        }
    }
}
