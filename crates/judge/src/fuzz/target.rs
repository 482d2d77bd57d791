//! A program that the fuzzer tries to make fail.

use crate::{
    case::Case,
    engine::{self, Job, Options},
    judge::{CaseResult, Judge},
    suite::{StoredCase, Suite},
    warm::{WarmPolicy, WarmRunner},
};
use anyhow::Result;
use grade_base::{diagnostic::Diagnostic, progress::Progress, source::Source};
use grade_lang::{
    compile::{Build, Executable},
    host::Host,
    warm,
};
use grade_report::record::Verdict;
use itertools::Itertools;
use std::sync::Arc;

pub(super) struct Target {
    pub executable: Executable,
    pub warm_policy: WarmPolicy,
    /// Whether large inputs are chosen to maximise its CPU time.
    pub may_be_slow: bool,
}

/// One worker's runs of a target.
pub(super) struct Tester<'a> {
    judge: Judge,
    warm: WarmRunner<'a>,
    suite: &'a Suite,
    executable: &'a Executable,
    progress: &'a Progress,
}

/// Builds a source as a submission to the suite. None for a program that does not build here.
pub(super) fn build(source: &Source, suite: &Suite, options: Options, host: &Host) -> Result<Option<Executable>> {
    let job = Job { source: source.clone(), suite: Arc::new(suite.clone()) };
    match engine::build(&job, options, host) {
        Ok(Build::Ready(executable)) => Ok(Some(executable)),
        Ok(Build::Rejected(_)) => Ok(None),
        Err(error) if error.is::<Diagnostic>() => Ok(None),
        Err(error) => Err(error),
    }
}

impl Target {
    pub(super) fn new(executable: Executable, may_be_slow: bool) -> Self {
        Self { executable, warm_policy: WarmPolicy::default(), may_be_slow }
    }

    pub(super) fn tester<'a>(&'a self, suite: &'a Suite, host: &'a Host) -> Tester<'a> {
        let executable = &self.executable;
        let warm = WarmRunner::new(&self.warm_policy, suite.limits_for(executable), host);
        let judge = Judge::new(suite, executable, host.isolation);
        Tester { judge, warm, suite, executable, progress: &host.progress }
    }

    /// Whether any of the suite's cases catches this program. The short cases go first.
    pub(super) fn is_caught(&self, suite: &Suite, host: &Host) -> Result<bool> {
        let mut tester = self.tester(suite, host);
        let is_long = |case: &&StoredCase| case.stdin.packed_length().is_some_and(|length| length > 10_000);
        for case in suite.cases.iter().sorted_by_key(is_long) {
            if tester.test(&case.load()?, false)?.is_some_and(|cold| cold.verdict() != Verdict::Ac) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Tester<'_> {
    /// Runs the target on a case. None is a warm pass: a failure always runs cold, and so does a pass if `is_timed`.
    pub(super) fn test(&mut self, case: &Case, is_timed: bool) -> Result<Option<CaseResult>> {
        let expected = &case.expected;
        let is_plain = self.suite.has_plain_runs(&self.suite.groups[case.group]) && expected.files.is_empty();
        let is_right = |attempt| matches!(attempt, warm::WarmEnding::Ended { exit_code: 0, output, .. } if output == expected.stdout);
        let passes_warm = is_plain && !is_timed && expected.exit == 0 && is_right(self.warm.attempt(&case.invocation));
        if passes_warm && self.warm.policy.accepts(Verdict::Ac) {
            self.progress.check()?;
            return Ok(None);
        }
        let result = self.judge.run(case, &|| self.progress.is_interrupted());
        self.progress.check()?;
        let result = result?;
        if passes_warm {
            self.warm.policy.compare(Verdict::Ac, result.verdict() == Verdict::Ac);
        }
        if is_plain && result.verdict() == Verdict::Ac {
            self.warm.note_cold(self.executable, &result.observed.execution);
        }
        Ok(Some(result))
    }
}
