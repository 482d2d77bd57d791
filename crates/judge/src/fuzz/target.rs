//! A program that the fuzzer tries to make fail.

use crate::{
    case::Case,
    engine::{self, Job, Options},
    judge::{Attempt, Judge},
    suite::Suite,
    warm::{WarmPolicy, WarmRunner},
};
use anyhow::Result;
use grade_base::{diagnostic::Diagnostic, source::Source};
use grade_lang::{
    compile::{Build, Executable},
    host::Host,
    warm,
};
use grade_report::record::Verdict;
use grade_sandbox::Cancelled;
use std::{sync::Arc, time::Duration};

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
}

pub(super) enum TestResult {
    /// Holds the CPU time of a cold run, or zero for a warm one.
    Passes(Duration),
    Fails(Box<Attempt>),
}

/// Builds a source as a submission to the suite. None for a program that does not build here.
pub(super) fn build(source: &Source, suite: &Suite, host: &Host) -> Result<Option<Executable>> {
    build_with(source, suite, Options::default(), host)
}

pub(super) fn build_with(source: &Source, suite: &Suite, options: Options, host: &Host) -> Result<Option<Executable>> {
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
        Tester { judge: Judge::new(suite, executable, host.isolation), warm, suite, executable }
    }

    /// Whether any of the suite's cases catches this program. The short cases go first.
    pub(super) fn is_caught(&self, suite: &Suite, host: &Host) -> Result<bool> {
        let mut tester = self.tester(suite, host);
        let mut cases: Vec<_> = suite.cases.iter().collect();
        cases.sort_by_key(|case| case.stdin.packed_length().is_some_and(|length| length > 10_000));
        for case in cases {
            let result = tester.test(&case.load()?, false, &|| host.progress.is_interrupted());
            host.progress.check()?;
            if matches!(result?, TestResult::Fails(_)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Tester<'_> {
    /// Runs the target on a case. A failure always comes from a cold run, and so does a pass if `is_timed`.
    pub(super) fn test(&mut self, case: &Case, is_timed: bool, cancelled: Cancelled<'_>) -> Result<TestResult> {
        let expected = &case.expected;
        let is_plain = self.suite.has_plain_runs(&self.suite.groups[case.group]) && expected.files.is_empty();
        let is_right = |attempt| matches!(attempt, warm::WarmEnding::Ended { exit_code: 0, output, .. } if output == expected.stdout);
        let passes_warm = is_plain && !is_timed && expected.exit == 0 && is_right(self.warm.attempt(&case.invocation));
        if passes_warm && self.warm.policy.accepts(Verdict::Ac) {
            return Ok(TestResult::Passes(Duration::ZERO));
        }
        let result = self.judge.run(case, cancelled)?;
        if passes_warm {
            self.warm.policy.compare(Verdict::Ac, result.verdict() == Verdict::Ac);
        }
        if result.verdict() != Verdict::Ac {
            return Ok(TestResult::Fails(Box::new(Attempt { case: case.clone(), result })));
        }
        let execution = &result.observed.execution;
        if is_plain {
            self.warm.note_cold(self.executable, execution);
        }
        Ok(TestResult::Passes(execution.cpu))
    }
}
