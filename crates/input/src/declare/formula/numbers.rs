//! Numbers and characters as a formula spells them.

use super::{Formula, Parsed, Parser, overflow};
use crate::{
    bigint::{MAX_DIGITS, power_of_ten},
    interval::Operator,
};
use itertools::Itertools;
use num_bigint::BigInt;

impl<'a> Parser<'a, '_> {
    pub(super) fn number(&mut self) -> Parsed {
        let digits_of =
            |text: &'a str| text.split(|next: char| !next.is_ascii_digit() && next != '_').next().unwrap_or_default();
        let whole = digits_of(self.rest);
        let fraction = self.rest[whole.len()..].strip_prefix('.').map_or("", digits_of);
        let mut length = whole.len() + fraction.len() + usize::from(!fraction.is_empty());
        let mut exponent = -(fraction.replace('_', "").len() as i64);
        if let Some(after) = self.rest[length..].strip_prefix(['e', 'E']) {
            let sign = usize::from(after.starts_with(['-', '+']));
            let written = &after[..sign + digits_of(&after[sign..]).len()];
            if let Ok(power) = written.parse::<i32>() {
                (exponent, length) = (exponent + i64::from(power), length + 1 + written.len());
            }
        }
        self.advance(length);
        let written = format!("{whole}{fraction}").replace('_', "");
        let significant = written.trim_end_matches('0');
        let Ok(units) = significant.parse::<BigInt>() else { return Ok(Formula::constant(0, 0)) };
        exponent += (written.len() - significant.len()) as i64;
        if exponent > 2 * MAX_DIGITS as i64 {
            return overflow();
        }
        let places = (-exponent).clamp(0, 99) as u32;
        let expr = (units * power_of_ten(exponent.max(0).into())).into();
        self.apply(Formula { expr, ..Formula::constant(0, places) }, Operator::Multiply, Formula::constant(1, 0))
    }

    /// `'a'` stands for its code point, as an item of a string does.
    pub(super) fn character(&mut self) -> Option<Formula> {
        let is_quoted = |(open, _, close): &(char, char, char)| matches!(open, '\'' | '"') && close == open;
        let (_, character, _) = self.rest.chars().next_tuple().filter(is_quoted)?;
        self.advance(character.len_utf8() + 2);
        Some(Formula::constant(u32::from(character).into(), 0))
    }
}
