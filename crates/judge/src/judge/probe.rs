//! Asks whether one program fails on an input, and how. Grading, shrinking, searching and explaining all ask here.

use super::{CaseResult, Judge};
use crate::{
    case::Case,
    suite::{Oracle, Suite, search_declaration},
};
use anyhow::Result;
use bytes::Bytes;
use grade_lang::{compile::Executable, host::Host};
use grade_report::record::Verdict;
use grade_sandbox::Cancelled;
use std::time::{Duration, Instant};

const SHRINK_BUDGET: Duration = Duration::from_secs(5);

/// One program, and the reference to compare it with. Each worker has its own.
pub(crate) struct Probe<'a> {
    pub suite: &'a Suite,
    pub judge: Judge,
    pub oracle: Oracle<'a>,
    /// The last `shrink` was ended by its time, so a smaller input may exist.
    pub shrinking_timed_out: bool,
    host: &'a Host,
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

    /// A smaller legal input that fails in the same way. Exceeding a limit takes a large input, so only wrong answers
    /// and crashes are shrunk.
    pub(crate) fn shrink(&mut self, found: &Attempt) -> Option<Attempt> {
        self.shrinking_timed_out = false;
        let group = &self.suite.groups[found.case.group];
        let is_worthwhile = matches!(found.result.verdict(), Verdict::Wa | Verdict::Pe | Verdict::Re);
        if !is_worthwhile || group.exhaustive {
            return None;
        }
        let (declaration, original) = match &group.declaration {
            Some(declaration) => (declaration.clone(), found.case.declared.as_ref()?),
            // The input that the user asked for is shown as it is.
            None if self.suite.runs_given_input => return None,
            None => (search_declaration(&self.suite.problem, self.host)?, &found.case.invocation.stdin),
        };

        let (progress, deadline) = (&self.host.progress, Instant::now() + SHRINK_BUDGET);
        let cancelled = || progress.is_interrupted() || Instant::now() > deadline;
        let mut fails_alike = |input: &[u8]| {
            let attempt = if cancelled() { None } else { self.on_input(input, found.case.group, &cancelled).ok() }?;
            let is_alike = attempt.result.fails_like(&found.result);
            (is_alike && self.oracle.vouches_for(&attempt.case).ok()?).then_some(attempt)
        };
        let mut latest = None;
        let mut still_fails = |input: &[u8]| fails_alike(input).map(|attempt| latest = Some(attempt)).is_some();
        let smallest = declaration.shrink(original, deadline, &mut still_fails);
        let timed_out = Instant::now() >= deadline;
        let latest = latest.filter(|attempt| attempt.case.declared.as_deref() == Some(&smallest[..]));
        let smaller = if smallest == *original { None } else { latest.or_else(|| fails_alike(&smallest)) };
        self.shrinking_timed_out = timed_out;
        // The name stays, because it tells `grade report` that the input was shrunk from a secret case.
        smaller.map(|Attempt { case, result }| Attempt { case: Case { name: found.case.name.clone(), ..case }, result })
    }
}
