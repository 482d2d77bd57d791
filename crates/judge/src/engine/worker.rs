//! One worker's sandboxes for one submission, and the two ways to run a case once: warm and cold.

use super::{Context, grading::Grading, warm_results::WarmResult};
use crate::{
    case::{Case, Observed},
    judge::{CaseResult, Judge},
    suite::Oracle,
    warm::WarmRunner,
};
use anyhow::{Result, ensure};
use grade_base::progress::lock;
use grade_lang::warm::WarmEnding;
use grade_report::record::Verdict;
use grade_sandbox::{Execution, Limits};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The error of a run that was stopped to leave the host to an earlier case.
#[derive(Debug, derive_more::Display, derive_more::Error)]
#[display("the run gave way to an earlier case")]
pub(super) struct Yielded;

pub(super) struct Worker<'a> {
    pub grading: &'a Grading,
    pub context: &'a Context<'a>,
    /// The problem's, with the allowance for the submission's language.
    pub limits: Limits,
    pub judge: Judge,
    pub warm: WarmRunner<'a>,
    /// Says whether a failed case may be held against the submission.
    pub oracle: Oracle<'a>,
}

/// How a warm run of a case went.
#[derive(Clone, Copy)]
pub(super) enum WarmRun {
    Judged(WarmResult),
    /// The case failed in a way that only a fresh process can name.
    Failed,
    /// The case did not run warm, or the run tells nothing.
    Unknown,
}

impl<'a> Worker<'a> {
    pub(super) fn new(grading: &'a Grading, context: &'a Context<'a>) -> Self {
        let suite = &grading.job.suite;
        let mut judge = Judge::new(suite, &grading.executable, context.host.isolation);
        if suite.problem.validators_see_submission() {
            judge.show_validators(&grading.job.source.files);
        }
        let limits = suite.limits_for(&grading.executable);
        let warm = WarmRunner::new(&grading.warm_policy, limits, context.host);
        Self { grading, context, limits, judge, warm, oracle: Oracle::new(&suite.problem, suite.limits, context.host) }
    }

    /// Runs the case in a fresh process, which is stopped at `run_limits` and judged by the problem's limits.
    pub(super) fn run_cold(&mut self, index: usize, case: &Case, run_limits: Limits) -> Result<CaseResult> {
        let has_yielded = AtomicBool::new(false);
        let cancelled = || {
            has_yielded.fetch_or(lock(&self.grading.tally).must_yield(index), Relaxed);
            has_yielded.load(Relaxed) || self.grading.is_cancelled(index, self.context)
        };
        ensure!(!self.grading.is_cancelled(index, self.context), "the run was cancelled");
        self.judge.set_run_limits(run_limits);
        let result = self.judge.run(case, &cancelled);
        self.judge.set_run_limits(self.limits);
        if has_yielded.into_inner() { Err(Yielded.into()) } else { result }
    }

    pub(super) fn run_warm(&mut self, index: usize, case: &Case) -> WarmRun {
        if !self.grading.job.suite.is_plain_run(index) {
            return WarmRun::Unknown;
        }
        let (output, usage) = match self.warm.attempt(&case.invocation) {
            WarmEnding::Ended { exit_code: 0, output, usage } => (output, usage),
            WarmEnding::InDoubt => return WarmRun::Unknown,
            // Only a fresh process shows whether `--lenient` tolerates this exit.
            _ if self.grading.executable.tolerated_exit.is_some() => return WarmRun::Unknown,
            WarmEnding::Ended { usage, .. } => {
                return WarmRun::Judged(WarmResult { verdict: Verdict::Re, award: None, usage });
            }
            WarmEnding::Failed => return WarmRun::Failed,
        };
        if self.judge.output_cannot_match(case, &output) {
            return WarmRun::Failed;
        }
        let cancelled = || self.grading.is_cancelled(index, self.context);
        // A checker's faults and remarks are reported from cold runs.
        match self.judge.check(case, &Observed::of(Execution::printing(output)), &cancelled) {
            Ok(ruling) if ruling.remark.is_none() => {
                WarmRun::Judged(WarmResult { verdict: ruling.verdict(), award: ruling.award, usage })
            }
            Ok(ruling) if ruling.cause.is_some() => WarmRun::Failed,
            _ => WarmRun::Unknown,
        }
    }
}
