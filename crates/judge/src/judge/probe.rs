//! Asks whether one program fails on an input, and how. Grading, shrinking, searching and explaining all ask here.

use super::{CaseResult, Judge};
use crate::{
    case::Case,
    suite::{Oracle, Suite},
};
use anyhow::Result;
use bytes::Bytes;
use grade_lang::{compile::Executable, host::Host};
use grade_sandbox::Cancelled;

/// One program, and the reference to compare it with. Each worker has its own.
pub(crate) struct Probe<'a> {
    pub suite: &'a Suite,
    pub judge: Judge,
    pub oracle: Oracle<'a>,
    /// The last `shrink` was ended by its time, so a smaller input may exist.
    pub shrinking_timed_out: bool,
    pub(super) host: &'a Host,
}

/// A case, and the result of running the program on it.
#[derive(Clone)]
pub(crate) struct Attempt {
    pub case: Case,
    pub result: CaseResult,
}

impl<'a> Probe<'a> {
    pub(crate) fn new(suite: &'a Suite, executable: &Executable, host: &'a Host) -> Self {
        Self::with_judge(suite, Judge::new(suite, executable, host.isolation), host)
    }

    /// A probe that reuses the sandboxes of `judge`.
    pub(crate) fn with_judge(suite: &'a Suite, judge: Judge, host: &'a Host) -> Self {
        Self { suite, judge, oracle: Oracle::new(&suite.problem, suite.limits, host), shrinking_timed_out: false, host }
    }

    /// Runs the program on one of the suite's cases.
    pub(crate) fn on_case(&mut self, case: usize, cancelled: Cancelled<'_>) -> Result<Attempt> {
        self.attempt(self.suite.cases[case].load()?, cancelled)
    }

    /// Runs the program on any legal input of a group, spelled as its declaration has it.
    pub(crate) fn on_input(&mut self, declared: &[u8], group: usize, cancelled: Cancelled<'_>) -> Result<Attempt> {
        let case = self.oracle.case(Bytes::copy_from_slice(declared), group)?;
        self.attempt(case, cancelled)
    }

    fn attempt(&mut self, case: Case, cancelled: Cancelled<'_>) -> Result<Attempt> {
        let result = self.judge.run(&case, cancelled)?;
        Ok(Attempt { case, result })
    }
}
