//! Formulas over an input's values, which can be evaluated when only some of those are known.

use super::interval::{Interval, Operator};

pub type FieldId = usize;
pub type RepeatId = usize;

#[derive(Clone, Debug)]
pub enum Expr {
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
}

#[derive(Clone, Copy, Debug)]
pub enum Measure {
    Sum,
    Min,
    Max,
}

/// The sum of `term` over the rounds of a repeat.
#[derive(Clone, Debug)]
pub struct Total {
    pub repeat: RepeatId,
    /// Its place in `Known::totals`.
    pub slot: usize,
    pub rounds: Expr,
    pub term: Expr,
    /// What the term of a round still to come can be.
    pub any_term: Interval,
}

#[derive(Clone, Copy, Debug)]
pub enum Progress {
    Waiting,
    Running { round: usize, rounds: usize },
    Done,
}

/// What is known of one input so far. A value not yet reached has all that it could ever be.
#[derive(Clone, Debug, Default)]
pub struct Known {
    pub values: Vec<Interval>,
    /// For each table, in the order of `Measure`.
    pub measures: Vec<Option<[i128; 3]>>,
    pub progress: Vec<Progress>,
    /// Over the finished rounds.
    pub totals: Vec<i128>,
}

impl Expr {
    pub fn with(self, operator: Operator, other: impl Into<Self>) -> Self {
        match (self, other.into()) {
            (Self::Constant(a), Self::Constant(b)) => Interval::point(a).apply(operator, Interval::point(b)).low.into(),
            (a, b) => Self::Apply(operator, Box::new([a, b])),
        }
    }

    #[inline]
    pub fn evaluate(&self, known: &Known) -> Interval {
        match self {
            Self::Constant(value) => Interval::point(*value),
            Self::Value(field) => known.values[*field],
            _ => self.compute(known),
        }
    }

    fn compute(&self, known: &Known) -> Interval {
        match self {
            Self::Constant(_) | Self::Value(_) => self.evaluate(known),
            Self::Chosen(field, numbers) => {
                let Interval { low, high } = known.values[*field];
                Interval::around(numbers[low as usize..=high as usize].iter().copied())
            }
            Self::Measure { table, measure, estimate } => match known.measures[*table] {
                Some(measures) => Interval::point(measures[*measure as usize]),
                None => estimate.evaluate(known),
            },
            Self::Total(total) => total.evaluate(known),
            Self::Apply(operator, operands) => {
                operands[0].evaluate(known).apply(*operator, operands[1].evaluate(known))
            }
        }
    }

    /// Calls `visit` with this formula and each of its parts.
    pub fn each_part(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match self {
            Self::Constant(_) | Self::Value(_) | Self::Chosen(..) => {}
            Self::Measure { estimate, .. } => estimate.each_part(visit),
            Self::Total(total) => [&total.rounds, &total.term].iter().for_each(|part| part.each_part(visit)),
            Self::Apply(_, operands) => operands.iter().for_each(|part| part.each_part(visit)),
        }
    }

    /// The fields that it depends on, in input order.
    pub fn fields(&self) -> Vec<FieldId> {
        let mut fields = Vec::new();
        self.each_part(&mut |part| {
            if let Self::Value(field) | Self::Chosen(field, _) | Self::Measure { table: field, .. } = part {
                fields.push(*field);
            }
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
    fn evaluate(&self, known: &Known) -> Interval {
        let finished = Interval::point(known.totals[self.slot]);
        match known.progress[self.repeat] {
            Progress::Waiting => self.rounds.evaluate(known).apply(Operator::Multiply, self.any_term),
            Progress::Running { round, rounds } => {
                let to_come = Interval::point((rounds - round - 1) as i128).apply(Operator::Multiply, self.any_term);
                finished.apply(Operator::Add, self.term.evaluate(known)).apply(Operator::Add, to_come)
            }
            Progress::Done => finished,
        }
    }
}
