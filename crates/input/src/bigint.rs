//! Intervals of big integers, and their counts of digits.

use crate::interval::{BigInterval, Interval};
use num_bigint::BigInt;
use std::{cell::RefCell, collections::HashMap};

const RECENT_POWERS: usize = 32;
pub(crate) const MAX_DIGITS: u64 = 1_000_001;
/// A product of two of the largest integers fits.
pub(crate) const MAX_BITS: u64 = 7 * MAX_DIGITS;

impl From<Interval> for BigInterval {
    fn from(interval: Interval) -> Self {
        Self { low: interval.low.into(), high: interval.high.into() }
    }
}

impl BigInterval {
    /// Ends that do not fit are cut off.
    pub(crate) fn narrowed(&self) -> Interval {
        let cut =
            |end: &BigInt| i128::try_from(end).unwrap_or(if *end < BigInt::ZERO { -i128::MAX } else { i128::MAX });
        Interval { low: cut(&self.low), high: cut(&self.high) }
    }

    pub(crate) fn bits(&self) -> u64 {
        self.low.bits().max(self.high.bits())
    }

    pub(crate) fn digit_counts(&self) -> Interval {
        Interval { low: digit_count(&self.low), high: digit_count(&self.high) }
    }

    /// The part whose counts of digits lie in `counts`.
    pub(crate) fn with_digits(&self, counts: Interval) -> Self {
        let lowest = |count: i128| match count {
            1.. => power_of_ten(count - 1),
            _ => 1 - power_of_ten(-count),
        };
        Self { low: lowest(counts.low).max(self.low.clone()), high: (-lowest(-counts.high)).min(self.high.clone()) }
    }
}

pub(crate) fn power_of_ten(exponent: i128) -> BigInt {
    thread_local! {
        /// Powers are cached: an input asks for the same few often, and a million digits take a twentieth of a second.
        static RECENT: RefCell<HashMap<i128, BigInt>> = RefCell::default();
    }
    RECENT.with_borrow_mut(|recent| {
        if recent.len() > RECENT_POWERS {
            recent.clear();
        }
        recent.entry(exponent).or_insert_with(|| BigInt::from(10).pow(exponent as u32)).clone()
    })
}

/// The number of digits of `value`, with its sign.
fn digit_count(value: &BigInt) -> i128 {
    // Just under the logarithm of 2, so this is never too many.
    let mut count = i128::from(value.bits()) * 301_029_995 / 1_000_000_000;
    let mut limit = power_of_ten(count);
    while limit.magnitude() <= value.magnitude() {
        limit *= 10;
        count += 1;
    }
    if *value < BigInt::ZERO { -count } else { count }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_counted_at_every_power_of_ten() {
        for count in 0..200 {
            assert_eq!(digit_count(&(power_of_ten(count) - 1)), count);
            assert_eq!(digit_count(&-power_of_ten(count)), -count - 1);
        }
    }
}
