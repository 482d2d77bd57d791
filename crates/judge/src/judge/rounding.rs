//! Withholds the verdict where the reference prints too few digits to apply the problem's tolerance.

use crate::suite::{StoredCase, Suite};
use anyhow::{Result, bail};
use grade_base::{
    compare::{Mode, Precision},
    diagnostic::Diagnostic,
};

const SAMPLED_CASES: usize = 64;
const SAMPLED_BYTES: usize = 4096;

/// Some of a problem's cases, whose answers show how its reference rounds. Answers without a reference are exact.
pub(super) struct Rounding(Vec<StoredCase>);

impl Rounding {
    pub(super) fn of(suite: &Suite) -> Self {
        let applies = suite.problem.reference.is_some() && matches!(suite.checking.mode(), Some(Mode::Float(_)));
        let cases = if applies { &suite.cases[..] } else { &[] };
        Self(cases.iter().step_by(cases.len() / SAMPLED_CASES + 1).cloned().collect())
    }

    /// Fails if an output that `mode` rejected may be right after all, because the reference rounded its answer.
    pub(super) fn check(&self, mode: Mode, expected: &[u8], actual: &[u8]) -> Result<()> {
        let (Mode::Float(tolerance), false) = (mode, self.0.is_empty()) else { return Ok(()) };
        let mut precision = Precision::default();
        for case in &self.0 {
            let answer = case.stdout.read()?;
            precision.add(&answer[..answer.len().min(SAMPLED_BYTES)]);
        }
        if precision.may_hide_a_match(tolerance, expected, actual) {
            let message = format!(
                "the reference prints too few digits to tell whether this output is within the tolerance of {tolerance:e}"
            );
            bail!(Diagnostic::new(message).fix("make the reference print more digits, or widen `compare`"));
        }
        Ok(())
    }
}
