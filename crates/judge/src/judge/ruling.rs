//! What is decided about a run.

use crate::case::{Cause, Observed};
use bytes::Bytes;
use grade_report::record::Verdict;

/// The decision on one run. The default accepts it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ruling {
    /// None for a run that is accepted.
    pub cause: Option<Cause>,
    pub award: Option<Award>,
    /// A validator's message for the problem's author.
    pub remark: Option<String>,
    /// The input of the next pass, if a validator asks for one.
    pub(super) next_input: Option<Bytes>,
}

/// The score that a checker gives to a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    Points(f64),
    /// A share of what the case is worth.
    Share(f64),
}

/// A run, and the ruling on it.
#[derive(Clone, Debug)]
pub(crate) struct CaseResult {
    pub ruling: Ruling,
    pub observed: Observed,
}

impl Ruling {
    pub(crate) fn of(cause: Option<Cause>) -> Self {
        Self { cause, ..Self::default() }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.cause.as_ref().map_or(Verdict::Ac, Cause::verdict)
    }
}

impl CaseResult {
    pub(crate) fn verdict(&self) -> Verdict {
        self.ruling.verdict()
    }

    /// Whether both have the same verdict, and for a crash the same ending.
    pub(crate) fn fails_like(&self, other: &Self) -> bool {
        let ends_alike = self.observed.execution.ending == other.observed.execution.ending;
        self.verdict() == other.verdict() && (self.verdict() != Verdict::Re || ends_alike)
    }
}
