//! What is decided about a run.

use crate::{
    case::{Cause, Observed},
    record::Verdict,
};
use bytes::Bytes;

/// The default accepts.
#[derive(Clone, Debug, Default)]
pub struct Ruling {
    /// None for a run that is accepted.
    pub cause: Option<Cause>,
    pub award: Option<Award>,
    /// A validator's message for the problem's author.
    pub remark: Option<String>,
    /// The program is to run again, on this.
    pub(super) next_input: Option<Bytes>,
}

/// The score that a checker gives to a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    Points(f64),
    /// Of what the case is worth.
    Share(f64),
}

/// A run, and the ruling on it.
#[derive(Clone, Debug)]
pub struct CaseResult {
    pub ruling: Ruling,
    pub observed: Observed,
}

impl Ruling {
    pub fn of(cause: Option<Cause>) -> Self {
        Self { cause, ..Self::default() }
    }

    pub fn verdict(&self) -> Verdict {
        self.cause.as_ref().map_or(Verdict::Ac, Cause::verdict)
    }
}

impl CaseResult {
    pub fn verdict(&self) -> Verdict {
        self.ruling.verdict()
    }

    /// The same verdict, and for a crash the same ending.
    pub fn fails_like(&self, other: &Self) -> bool {
        let ends_alike = self.observed.execution.ending == other.observed.execution.ending;
        self.verdict() == other.verdict() && (self.verdict() != Verdict::Re || ends_alike)
    }
}
