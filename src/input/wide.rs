//! Formulas whose values pass 128 bits, and the digits of big integers.

use super::{
    expr::{Expr, FieldId, Known},
    interval::{Interval, Operator},
    layout::Layout,
};
use num_bigint::{BigInt, Sign};
use std::sync::OnceLock;

pub const MAX_DIGITS: u64 = 1_000_001;
/// A product of two of the largest integers fits.
pub const MAX_BITS: u64 = 7 * MAX_DIGITS;

#[derive(Clone, Debug)]
pub enum Wide {
    Constant(BigInt),
    Narrow(Expr),
    /// A big integer of the input, which lies within `extent`.
    Value {
        digits: FieldId,
        count: FieldId,
        extent: Bounds,
    },
    Apply(Operator, Box<[Wide; 2]>),
}

/// An `Interval` of any size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: BigInt,
    pub high: BigInt,
}

/// A big integer is a table of digits, after a field that counts them. The count has the integer's sign, so zero
/// has no digits, and a higher count means a higher integer.
#[derive(Debug)]
pub struct Digits {
    pub count: FieldId,
    /// The lower and the upper bound, and how they were written.
    pub ends: [Wide; 2],
    pub written: [String; 2],
    /// The digits of those that are constant.
    pub spelled: [OnceLock<Vec<u8>>; 2],
}

impl Wide {
    pub fn evaluate(&self, known: &Known) -> Bounds {
        match self {
            Self::Constant(value) => Bounds::point(value.clone()),
            Self::Narrow(expr) => expr.evaluate(known).into(),
            Self::Value { digits, count, extent } => match &known.items[*digits].big {
                Some(value) => Bounds::point(value.clone()),
                None => extent.with_digits(known.values[*count]),
            },
            Self::Apply(operator, operands) => {
                operands[0].evaluate(known).apply(*operator, operands[1].evaluate(known))
            }
        }
    }

    pub fn each_part(&self, visit: &mut impl FnMut(&Expr)) {
        match self {
            Self::Constant(_) => {}
            Self::Narrow(expr) => expr.each_part(visit),
            Self::Value { digits, count, .. } => [count, digits].into_iter().for_each(|id| visit(&Expr::Value(*id))),
            Self::Apply(_, operands) => {
                visit(&Expr::Constant(0));
                operands.iter().for_each(|operand| operand.each_part(visit));
            }
        }
    }

    /// A constant that is small enough becomes an ordinary one.
    pub fn with(self, operator: Operator, other: Self) -> Expr {
        let (Self::Constant(a), Self::Constant(b)) = (&self, &other) else {
            return Expr::Wide(Box::new(Self::Apply(operator, Box::new([self, other]))));
        };
        exact(a, operator, b).into()
    }
}

impl From<Expr> for Wide {
    fn from(expr: Expr) -> Self {
        match expr {
            Expr::Wide(wide) => *wide,
            Expr::Constant(value) => Self::Constant(value.into()),
            narrow => Self::Narrow(narrow),
        }
    }
}

impl From<BigInt> for Expr {
    fn from(value: BigInt) -> Self {
        match i128::try_from(&value) {
            Ok(narrow) if narrow.unsigned_abs() <= super::expr::MAX_MAGNITUDE as u128 => Self::Constant(narrow),
            _ => Self::Wide(Box::new(Wide::Constant(value))),
        }
    }
}

impl From<Interval> for Bounds {
    fn from(interval: Interval) -> Self {
        Self { low: interval.low.into(), high: interval.high.into() }
    }
}

impl Bounds {
    fn point(value: BigInt) -> Self {
        Self { low: value.clone(), high: value }
    }

    fn around(mut values: Vec<BigInt>) -> Self {
        values.sort();
        Self { low: values[0].clone(), high: values.pop().unwrap_or_default() }
    }

    /// Ends that do not fit are cut off.
    pub fn narrowed(&self) -> Interval {
        let cut = |end: &BigInt| i128::try_from(end).unwrap_or(if is_negative(end) { -i128::MAX } else { i128::MAX });
        Interval { low: cut(&self.low), high: cut(&self.high) }
    }

    pub fn bits(&self) -> u64 {
        self.low.bits().max(self.high.bits())
    }

    pub fn digit_counts(&self) -> Interval {
        Interval { low: digit_count(&self.low), high: digit_count(&self.high) }
    }

    fn magnitude(&self) -> BigInt {
        self.low.magnitude().max(self.high.magnitude()).clone().into()
    }

    /// The part whose counts of digits lie in `counts`.
    fn with_digits(&self, counts: Interval) -> Self {
        let lowest = |count: i128| match count {
            1.. => power_of_ten(count - 1),
            _ => 1 - power_of_ten(-count),
        };
        Self { low: lowest(counts.low).max(self.low.clone()), high: (-lowest(-counts.high)).min(self.high.clone()) }
    }

    fn apply(self, operator: Operator, other: Self) -> Self {
        let (a, b) = (&self, &other);
        if a.low == a.high && b.low == b.high {
            return Self::point(exact(&a.low, operator, &b.low));
        }
        let corners = || {
            let pairs = [(&a.low, &b.low), (&a.low, &b.high), (&a.high, &b.low), (&a.high, &b.high)];
            Self::around(pairs.map(|(left, right)| exact(left, operator, right)).into())
        };
        let up_to = |high: BigInt| Self { low: BigInt::ZERO, high };
        let either_side = |most: BigInt| Self { low: -&most, high: most };
        match operator {
            Operator::Divide if b.low > BigInt::ZERO || is_negative(&b.high) => corners(),
            Operator::Divide => either_side(a.magnitude()),
            Operator::Remainder if b.low > BigInt::ZERO => up_to(&b.high - 1),
            Operator::Remainder => either_side(a.magnitude().max(b.magnitude())),
            Operator::Power if a.low > BigInt::ZERO => corners(),
            Operator::Power => either_side(exact(&a.magnitude(), operator, &b.high).max(1.into())),
            Operator::Distance => up_to(self.clone().apply(Operator::Subtract, other.clone()).magnitude()),
            Operator::Gcd => up_to(a.magnitude().max(b.magnitude())),
            Operator::Equal => up_to(u8::from(a.low <= b.high && b.low <= a.high).into()),
            _ => corners(),
        }
    }
}

/// As `Interval::apply` on single values.
fn exact(a: &BigInt, operator: Operator, b: &BigInt) -> BigInt {
    match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide if *b == BigInt::ZERO => BigInt::ZERO,
        Operator::Divide => {
            let rounds_up = is_negative(a) != is_negative(b) && a % b != BigInt::ZERO;
            a / b - u8::from(rounds_up)
        }
        Operator::Remainder => a - b * exact(a, Operator::Divide, b),
        Operator::Power => a.pow(u32::try_from(b).unwrap_or(u32::MAX - 1 + u32::from(b.bit(0)))),
        Operator::Min => a.min(b).clone(),
        Operator::Max => a.max(b).clone(),
        Operator::Distance => (a - b).into_parts().1.into(),
        Operator::Gcd => {
            let mut pair = [a.magnitude().clone(), b.magnitude().clone()];
            while pair[1].bits() > 0 {
                pair[0] = &pair[0] % &pair[1];
                pair.reverse();
            }
            pair[0].clone().into()
        }
        Operator::Less => u8::from(a < b).into(),
        Operator::AtMost => u8::from(a <= b).into(),
        Operator::Equal => u8::from(a == b).into(),
    }
}

fn is_negative(value: &BigInt) -> bool {
    value.sign() == Sign::Minus
}

pub fn power_of_ten(exponent: i128) -> BigInt {
    BigInt::from(10).pow(exponent as u32)
}

/// With the sign of `value`.
fn digit_count(value: &BigInt) -> i128 {
    // Just under the logarithm of 2, so this is never too many.
    let mut count = i128::from(value.bits()) * 301_029_995 / 1_000_000_000;
    let mut limit = power_of_ten(count);
    while limit.magnitude() <= value.magnitude() {
        limit *= 10;
        count += 1;
    }
    if is_negative(value) { -count } else { count }
}

pub fn from_digits(is_negative: bool, cells: &[i64]) -> BigInt {
    let digits: Vec<u8> = cells.iter().map(|cell| *cell as u8).collect();
    BigInt::from_radix_be(if is_negative { Sign::Minus } else { Sign::Plus }, &digits, 10).unwrap_or_default()
}

impl Digits {
    pub fn is_negative(&self, known: &Known) -> bool {
        known.values[self.count].low < 0
    }

    /// The least and the most that the digits may spell, where a bound has as many digits as the integer.
    pub fn limits(&self, layout: &Layout, known: &Known) -> [Option<Vec<u8>>; 2] {
        let counts = &layout.fields[self.count].range;
        let counts = [counts.low.evaluate(known).low, counts.high.evaluate(known).high];
        let mut limits =
            [0, 1].map(|end| (counts[end] == known.values[self.count].low).then(|| self.spell(end, known)));
        if self.is_negative(known) {
            limits.reverse();
        }
        limits
    }

    fn spell(&self, end: usize, known: &Known) -> Vec<u8> {
        let digits = || {
            let Bounds { low, high } = self.ends[end].evaluate(known);
            [low, high][end].to_radix_be(10).1
        };
        if matches!(self.ends[end], Wide::Constant(_)) {
            self.spelled[end].get_or_init(digits).clone()
        } else {
            digits()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Operator::*, *};

    #[test]
    fn a_result_holds_every_value_that_narrow_arithmetic_gives() {
        let intervals = || (-3..=3).flat_map(|low| (low..=3).map(move |high| Interval { low, high }));
        let all = [Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max, Distance, Gcd, Less, AtMost, Equal];
        for (a, b) in intervals().flat_map(|a| intervals().map(move |b| (a, b))) {
            for operator in all.into_iter().filter(|operator| *operator != Power || b.low >= 0) {
                let result = Bounds::from(a).apply(operator, b.into()).narrowed();
                for (x, y) in (a.low..=a.high).flat_map(|x| (b.low..=b.high).map(move |y| (x, y))) {
                    let narrow = Interval::point(x).apply(operator, Interval::point(y)).low;
                    assert!((result.low..=result.high).contains(&narrow), "{a:?} {operator:?} {b:?} at {x}, {y}");
                }
            }
        }
    }

    #[test]
    fn digits_are_counted_at_every_power_of_ten() {
        for count in 0..200 {
            assert_eq!(digit_count(&(power_of_ten(count) - 1)), count);
            assert_eq!(digit_count(&-power_of_ten(count)), -count - 1);
        }
    }
}
