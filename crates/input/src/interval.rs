//! Interval arithmetic, on `i128` or on integers of any size. A result holds every value that the operands could
//! give, and is exact when they are single values. Truth is 1 and falsehood 0, so `0..1` means "not known yet".

use num_bigint::{BigInt, Sign};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval<N = i128> {
    pub low: N,
    pub high: N,
}

pub(crate) type BigInterval = Interval<BigInt>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds down. Dividing by zero gives zero.
    Divide,
    Remainder,
    /// The exponent is never negative.
    Power,
    Min,
    Max,
    Distance,
    Gcd,
    Less,
    AtMost,
    Equal,
}

/// What the ends of an interval are made of.
pub(crate) trait Integer: Clone + Ord + From<i8> {
    fn apply(&self, operator: Operator, other: &Self) -> Self;
}

impl<N: Integer> Interval<N> {
    pub(crate) fn point(value: N) -> Self {
        Self { low: value.clone(), high: value }
    }

    /// The least interval that holds `values`, of which there must be one.
    pub(crate) fn around(values: impl IntoIterator<Item = N>) -> Self {
        values.into_iter().map(Self::point).reduce(Self::join).unwrap_or(Self::point(0.into()))
    }

    /// The least interval that holds both.
    pub(crate) fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(crate) fn contains(&self, value: &N) -> bool {
        (&self.low..=&self.high).contains(&value)
    }

    pub(crate) fn value(&self) -> Option<N> {
        (self.low == self.high).then(|| self.low.clone())
    }

    pub(crate) fn magnitude(&self) -> N {
        let absolute = |end: &N| end.apply(Operator::Distance, &0.into());
        absolute(&self.low).max(absolute(&self.high))
    }

    #[inline]
    pub(crate) fn apply(self, operator: Operator, other: Self) -> Self {
        if self.low == self.high && other.low == other.high {
            return Self::point(self.low.apply(operator, &other.low));
        }
        self.apply_to_ranges(operator, other)
    }

    fn apply_to_ranges(self, operator: Operator, other: Self) -> Self {
        use Operator::*;
        let (a, b, zero) = (&self, &other, N::from(0));
        let at = |left: &N, right: &N| left.apply(operator, right);
        let corners =
            || Self::around([at(&a.low, &b.low), at(&a.low, &b.high), at(&a.high, &b.low), at(&a.high, &b.high)]);
        let up_to = |high: N| Self { low: 0.into(), high };
        let either_side = |most: N| Self { low: zero.apply(Subtract, &most), high: most };
        match operator {
            Add | Min | Max => Self { low: at(&a.low, &b.low), high: at(&a.high, &b.high) },
            Subtract => Self { low: at(&a.low, &b.high), high: at(&a.high, &b.low) },
            Less | AtMost => Self { low: at(&a.high, &b.low), high: at(&a.low, &b.high) },
            Equal => up_to(i8::from(a.low <= b.high && b.low <= a.high).into()),
            Multiply => corners(),
            Divide if b.low > zero || b.high < zero => corners(),
            Divide => {
                let near_zero = [b.low.clone().max((-1).into()), zero.clone(), b.high.clone().min(1.into())];
                corners().join(Self::around(near_zero.iter().flat_map(|by| [at(&a.low, by), at(&a.high, by)])))
            }
            Remainder if b.low == b.high && a.low.apply(Divide, &b.low) == a.high.apply(Divide, &b.low) => corners(),
            Remainder if b.low > zero => up_to(b.high.apply(Subtract, &1.into())),
            Remainder => either_side(a.magnitude().max(b.magnitude())),
            Power if a.low > zero => corners(),
            Power => {
                let most = at(&a.magnitude(), &b.high).max(1.into());
                let is_even = b.low == b.high && b.low.apply(Remainder, &2.into()) == zero;
                if a.low == zero || is_even { up_to(most) } else { either_side(most) }
            }
            Distance => {
                let least = a.low.apply(Subtract, &b.high).max(b.low.apply(Subtract, &a.high));
                Self { low: least.max(zero.clone()), high: corners().high }
            }
            Gcd => up_to(a.magnitude().max(b.magnitude())),
        }
    }
}

impl Interval {
    pub(crate) fn may_be_true(self) -> bool {
        self.high > 0
    }
}

/// Saturates where it would overflow.
impl Integer for i128 {
    #[inline]
    fn apply(&self, operator: Operator, other: &Self) -> Self {
        let (a, b) = (*self, *other);
        match operator {
            Operator::Add => a.saturating_add(b),
            Operator::Subtract => a.saturating_sub(b),
            Operator::Multiply => a.saturating_mul(b),
            Operator::Divide if b == 0 => 0,
            Operator::Divide => a.saturating_mul(b.signum()).div_euclid(b.saturating_abs()),
            Operator::Remainder => a.saturating_sub(b.saturating_mul(a.apply(Operator::Divide, &b))),
            Operator::Power => a.saturating_pow(b.min(200 + b % 2) as u32),
            Operator::Distance => a.saturating_sub(b).saturating_abs(),
            _ => apply_by_comparing(self, operator, other),
        }
    }
}

impl Integer for BigInt {
    fn apply(&self, operator: Operator, b: &Self) -> Self {
        match operator {
            Operator::Add => self + b,
            Operator::Subtract => self - b,
            Operator::Multiply => self * b,
            Operator::Divide if *b == Self::ZERO => Self::ZERO,
            Operator::Divide => self / b - u8::from(self.sign() * b.sign() == Sign::Minus && self % b != Self::ZERO),
            Operator::Remainder => self - b * self.apply(Operator::Divide, b),
            Operator::Power => self.pow(u32::try_from(b).unwrap_or(u32::MAX - 1 + u32::from(b.bit(0)))),
            Operator::Distance => (self - b).into_parts().1.into(),
            _ => apply_by_comparing(self, operator, b),
        }
    }
}

/// The operators that are the same for every kind of integer.
#[inline]
fn apply_by_comparing<N: Integer>(a: &N, operator: Operator, b: &N) -> N {
    match operator {
        Operator::Min => a.min(b).clone(),
        Operator::Max => a.max(b).clone(),
        Operator::Gcd => {
            let mut pair = [a.clone(), b.clone()];
            while pair[1] != 0.into() {
                pair[0] = pair[0].apply(Operator::Remainder, &pair[1]);
                pair.reverse();
            }
            pair[0].apply(Operator::Distance, &pair[1])
        }
        Operator::Less => i8::from(a < b).into(),
        Operator::AtMost => i8::from(a <= b).into(),
        _ => i8::from(a == b).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::{Operator::*, *};

    #[test]
    fn single_values_are_exact() {
        let cases = [(Divide, -7, 2, -4), (Divide, 7, -2, -4), (Remainder, -7, 3, 2), (Remainder, 7, 0, 7)];
        for (operator, a, b, result) in cases.into_iter().chain([(Power, -2, 3, -8), (Gcd, -12, 18, 6)]) {
            assert_eq!(Interval::<i128>::point(a).apply(operator, Interval::point(b)), Interval::point(result));
        }
    }

    #[test]
    fn a_result_holds_every_possible_value() {
        let intervals = || (-4i128..=4).flat_map(|low| (low..=4).map(move |high| Interval { low, high }));
        let all = [Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max, Distance, Gcd, Less, AtMost, Equal];
        for (a, b) in intervals().flat_map(|a| intervals().map(move |b| (a, b))) {
            for operator in all.into_iter().filter(|operator| *operator != Power || b.low >= 0) {
                let result = a.apply(operator, b);
                for (x, y) in (a.low..=a.high).flat_map(|x| (b.low..=b.high).map(move |y| (x, y))) {
                    let exact = x.apply(operator, &y);
                    assert_eq!(BigInt::from(x).apply(operator, &y.into()), exact.into());
                    assert!((result.low..=result.high).contains(&exact), "{a:?} {operator:?} {b:?} at {x}, {y}");
                }
            }
        }
    }
}
