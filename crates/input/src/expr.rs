//! Formulas over an input's values, which can be evaluated when only some of those are known.

mod big;

pub(crate) use big::BigExpr;

use super::{
    interval::{Interval, Operator},
    pattern::Automaton,
    prime::is_prime,
};
use num_bigint::BigInt;
use std::sync::Arc;

/// Leaves room below the limit of `i128` for the arithmetic that bounds and conditions are put through.
pub(crate) const MAX_MAGNITUDE: i128 = 10i128.pow(37);

pub(crate) type FieldId = usize;
pub(crate) type RepeatId = usize;

#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Constant(i128),
    Value(FieldId),
    /// The number that a choice stands for.
    Chosen(FieldId, Vec<i128>),
    /// `estimate` stands in until the table is known.
    Measure {
        table: FieldId,
        measure: Measure,
        estimate: Box<Expr>,
    },
    Total(Box<Total>),
    Apply(Operator, Box<[Expr; 2]>),
    /// A test, the value where it holds, and the value where it does not.
    Either(Box<[Expr; 3]>),
    Item(Box<ItemAt>),
    /// Which item of a field is being made or tested, counted from 1.
    Position(FieldId),
    /// The item before that one. It is asked for only where there is one.
    Previous(FieldId),
    /// Whether some match of a pattern has this length.
    HasLength(Arc<Automaton>, Box<Expr>),
    /// How many cells of a table have the `nth` of its counted values.
    Count {
        table: FieldId,
        nth: usize,
        cells: Box<Expr>,
    },
    IsPrime(Box<Expr>),
    /// Exact as part of another formula. By itself, it is cut off at the limits of `i128`.
    Big(Box<BigExpr>),
    /// How many digits it has, with its sign.
    DigitCount(Box<BigExpr>),
}

/// One item of a list, or one round's value in a repeat. It is 0 at a position outside of `1..=count`.
#[derive(Clone, Debug)]
pub(crate) struct ItemAt {
    pub field: FieldId,
    pub position: Expr,
    pub count: Expr,
    /// What the items stand for, if they are choices.
    pub numbers: Option<Vec<i128>>,
}

/// What is known of one field's items. It is kept only for the fields that a formula recalls.
#[derive(Clone, Debug)]
pub(crate) struct KnownItems {
    /// Bounds on every item.
    pub any: Interval,
    /// The first few.
    pub known: Vec<Interval>,
    pub position: Interval,
    /// The integer that they spell, if they are digits.
    pub big: Option<BigInt>,
    /// How often each counted value is among them. Empty until that is known.
    pub counts: Vec<Interval>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Measure {
    Sum,
    Min,
    Max,
}

/// The sum of `term` over the rounds of a repeat.
#[derive(Clone, Debug)]
pub(crate) struct Total {
    pub repeat: RepeatId,
    /// The sum's index in `KnownValues::totals`.
    pub slot: usize,
    pub rounds: Expr,
    pub term: Expr,
    /// What the term of a round still to come can be.
    pub any_term: Interval,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum RepeatProgress {
    Waiting,
    Running { round: usize, rounds: usize },
    Done,
}

/// What is known of one input so far. A value not yet reached has all that it could ever be.
#[derive(Clone, Debug, Default)]
pub(crate) struct KnownValues {
    pub values: Vec<Interval>,
    /// Each table's sum, minimum and maximum, once they are known.
    pub measures: Vec<Option<[Interval; 3]>>,
    pub items: Vec<KnownItems>,
    pub progress: Vec<RepeatProgress>,
    /// Over the finished rounds.
    pub totals: Vec<i128>,
}

impl Expr {
    pub(crate) fn with(self, operator: Operator, other: impl Into<Self>) -> Self {
        match (self, other.into()) {
            (Self::Constant(a), Self::Constant(b)) => Interval::point(a).apply(operator, Interval::point(b)).low.into(),
            (a @ Self::Big(_), b) | (a, b @ Self::Big(_)) => BigExpr::from(a).with(operator, b.into()),
            (a, b) => Self::Apply(operator, Box::new([a, b])),
        }
    }

    #[inline]
    pub(crate) fn evaluate(&self, known: &KnownValues) -> Interval {
        match self {
            Self::Constant(value) => Interval::point(*value),
            Self::Value(field) => known.values[*field],
            _ => self.compute(known),
        }
    }

    fn compute(&self, known: &KnownValues) -> Interval {
        match self {
            Self::Constant(_) | Self::Value(_) => self.evaluate(known),
            Self::Chosen(field, numbers) => {
                let Interval { low, high } = known.values[*field];
                Interval::around(numbers[low as usize..=high as usize].iter().copied())
            }
            Self::Measure { table, measure, estimate } => match known.measures[*table] {
                Some(measures) => measures[*measure as usize],
                None => estimate.evaluate(known),
            },
            Self::Total(total) => total.evaluate(known),
            Self::Apply(operator, operands) => {
                operands[0].evaluate(known).apply(*operator, operands[1].evaluate(known))
            }
            Self::Either(parts) => match parts[0].evaluate(known).value() {
                Some(0) => parts[2].evaluate(known),
                Some(_) => parts[1].evaluate(known),
                None => parts[1].evaluate(known).join(parts[2].evaluate(known)),
            },
            Self::Item(item) => item.evaluate(known),
            Self::Position(field) => known.items[*field].position,
            Self::Previous(field) => known.items[*field].previous(),
            Self::HasLength(automaton, length) => automaton.has_length(length.evaluate(known)),
            Self::Count { table, nth, cells } => match known.items[*table].counts.get(*nth) {
                Some(count) => *count,
                None => Interval { low: 0, high: cells.evaluate(known).high.max(0) },
            },
            Self::IsPrime(number) => match number.evaluate(known).value() {
                Some(number) => Interval::point(u64::try_from(number).is_ok_and(is_prime).into()),
                None => Interval { low: 0, high: 1 },
            },
            Self::Big(big) => big.evaluate(known).narrowed(),
            Self::DigitCount(big) => big.evaluate(known).digit_counts(),
        }
    }

    /// Calls `visit` with this formula and each of its parts.
    pub(crate) fn each_part(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match self {
            Self::Constant(_) | Self::Value(_) | Self::Chosen(..) | Self::Position(_) | Self::Previous(_) => {}
            Self::Measure { estimate, .. } => estimate.each_part(visit),
            Self::Total(total) => [&total.rounds, &total.term].iter().for_each(|part| part.each_part(visit)),
            Self::Apply(_, operands) => operands.iter().for_each(|part| part.each_part(visit)),
            Self::Either(parts) => parts.iter().for_each(|part| part.each_part(visit)),
            Self::Item(item) => [&item.position, &item.count].iter().for_each(|part| part.each_part(visit)),
            Self::HasLength(_, part) | Self::Count { cells: part, .. } | Self::IsPrime(part) => part.each_part(visit),
            Self::Big(big) | Self::DigitCount(big) => big.each_part(visit),
        }
    }

    /// The fields that it depends on, in input order.
    pub(crate) fn fields(&self) -> Vec<FieldId> {
        let mut fields = Vec::new();
        self.each_part(&mut |part| match part {
            Self::Value(field) | Self::Chosen(field, _) | Self::Measure { table: field, .. } => fields.push(*field),
            Self::Position(field) | Self::Previous(field) | Self::Count { table: field, .. } => fields.push(*field),
            Self::Item(item) => fields.push(item.field),
            _ => {}
        });
        fields.sort_unstable();
        fields.dedup();
        fields
    }
}

impl From<i128> for Expr {
    fn from(value: i128) -> Self {
        Self::Constant(value)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

impl Total {
    fn evaluate(&self, known: &KnownValues) -> Interval {
        let finished = Interval::point(known.totals[self.slot]);
        match known.progress[self.repeat] {
            RepeatProgress::Waiting => self.rounds.evaluate(known).apply(Operator::Multiply, self.any_term),
            RepeatProgress::Running { round, rounds } => {
                let to_come = Interval::point((rounds - round - 1) as i128).apply(Operator::Multiply, self.any_term);
                finished.apply(Operator::Add, self.term.evaluate(known)).apply(Operator::Add, to_come)
            }
            RepeatProgress::Done => finished,
        }
    }
}

impl ItemAt {
    fn evaluate(&self, known: &KnownValues) -> Interval {
        let items = &known.items[self.field];
        let (position, count) = (self.position.evaluate(known), self.count.evaluate(known));
        if position.high < 1 || position.low > count.high {
            return Interval::point(0);
        }
        let reached = position.value().and_then(|position| items.known.get(position as usize - 1));
        let cell = reached.copied().unwrap_or(items.any);
        let item = match &self.numbers {
            Some(numbers) => Interval::around(numbers[cell.low as usize..=cell.high as usize].iter().copied()),
            None => cell,
        };
        let is_inside = position.low >= 1 && position.high <= count.low;
        if is_inside { item } else { item.join(Interval::point(0)) }
    }
}

impl KnownItems {
    fn previous(&self) -> Interval {
        let reached = self.position.value().and_then(|position| self.known.get(usize::try_from(position - 2).ok()?));
        reached.copied().unwrap_or(self.any)
    }
}
