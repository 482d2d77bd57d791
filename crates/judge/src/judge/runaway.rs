//! Recognises runaway output: so much text that nothing printed afterwards could make it right.

use super::Judge;
use crate::case::Case;
use grade_base::{compare::Mode, units::KIB};

/// Room for an ordinary wrong answer, prompts and debugging lines included, so that those keep their own verdict.
const PLAUSIBLE_FACTOR: u64 = 16;
const PLAUSIBLE_EXTRA: u64 = 64 * KIB;

impl Judge {
    pub(crate) fn longest_plausible_output(case: &Case) -> u64 {
        let bytes = case.expected.stdout.len() + case.invocation.stdin.len();
        bytes as u64 * PLAUSIBLE_FACTOR + PLAUSIBLE_EXTRA
    }

    /// Whether the output is too long to be right. Only its start is read, so a run that was cut short gets the same
    /// answer as a whole one.
    pub(crate) fn output_cannot_match(&self, case: &Case, output: &[u8]) -> bool {
        let Some(start) = output.get(..=Self::longest_plausible_output(case) as usize) else { return false };
        if self.reader.ignores_prompts || self.function.is_some() {
            return false;
        }
        let is_mostly_visible = || start.iter().filter(|byte| byte.is_ascii_graphic()).count() > start.len() / 4;
        match self.mode(&case.expected).filter(|_| case.expected.check.matches.is_none()) {
            Some(Mode::Exact) => true,
            Some(Mode::Lines | Mode::Unwrapped | Mode::Tokens) => is_mostly_visible(),
            // A number may have any number of digits, and a checker may accept anything.
            _ => false,
        }
    }
}
