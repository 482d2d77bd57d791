//! A case's path from its first run to the result that counts. Only this file decides that a case runs again:
//!
//! | After | It runs again |
//! |---|---|
//! | a warm run that may not stand alone | cold |
//! | a run that was cut short at an output that might yet have been right | with the whole output limit |
//! | a run that was stopped to leave the host to an earlier case | when that case has ended |
//! | a time-out or a lack of memory that other runs may have caused | alone |
//! | a segmentation fault | with a larger stack, to tell a huge local array from an invalid access |

use super::{
    Context,
    tally::Tally,
    warm_results::WarmResult,
    worker::{WarmRun, Worker, Yielded},
};
use crate::{
    case::{Case, Cause},
    judge::{CaseResult, Judge, Ruling},
    warm::well_within_limits,
};
use anyhow::Result;
use grade_base::progress::lock;
use grade_report::record::Verdict;
use grade_sandbox::{Ending, Kill, Limits, Shortage, Signal};
use std::{
    sync::atomic::Ordering::Relaxed,
    time::{Duration, Instant},
};

/// Load on other cores can multiply a program's CPU time by about this factor. A case that decides the result may
/// therefore run this much longer before it counts as TLE.
const LOAD_FACTOR: u32 = 2;
/// A program that hits the wall limit with less than 1/SLEEPER_SHARE of its CPU limit used was sleeping, not slowed by
/// load.
const SLEEPER_SHARE: u32 = 10;
/// How many times the memory limit the larger stack may reach. What the program touches is still held to the limit.
const STACK_REACH: u64 = 64;

impl Context<'_> {
    /// Does `work` beside the other workers. If it gives None, or the host runs short, it is done again with all other
    /// workers paused. `work` is told whether it is alone.
    pub(super) fn retry_alone<T>(&self, mut work: impl FnMut(bool) -> Result<Option<T>>, wait: impl Fn()) -> Result<T> {
        match self.run_concurrently(|| work(false)) {
            Ok(Some(done)) => return Ok(done),
            Err(fault) if !fault.is::<Shortage>() => return Err(fault),
            Ok(None) | Err(_) => wait(),
        }
        self.run_alone(|| work(true))?.ok_or_else(|| anyhow::anyhow!("a run with no neighbours gave no result"))
    }
}

impl Worker<'_> {
    /// Runs cases until none is left to start. Returns the judge, so that shrinking can reuse its sandboxes.
    pub(super) fn run_cases(mut self) -> Judge {
        let (grading, progress) = (self.grading, &self.context.host.progress);
        while let Some((index, earlier)) = grading.next_turn().filter(|_| !progress.is_interrupted()) {
            if let Some(result) = self.grade_case(index, earlier).transpose() {
                lock(&grading.tally).record(index, result);
            }
            progress.advance(usize::from(earlier.is_none()));
        }
        if self.context.is_early_stage {
            self.warm.hand_over();
        }
        self.judge
    }

    /// Grades one case. Returns None if a warm or earlier result was recorded instead. `earlier` is a warm result to
    /// check against a cold run.
    fn grade_case(&mut self, index: usize, earlier: Option<WarmResult>) -> Result<Option<CaseResult>> {
        let Self { grading, context, .. } = *self;
        let suite = &grading.job.suite;
        if let Some(tests) = &suite.group_of(index).unit_tests {
            return grading.unit_results.of_case(index, tests, &grading.job, context).map(Some);
        }
        if let Some(&summary) = context.passed_earlier.get(&index).filter(|_| earlier.is_none()) {
            grading.carry_over(index, summary);
            return Ok(None);
        }
        let case = suite.cases[index].load()?;
        grading.wait_while(index, context, Tally::must_yield);
        let mut warm = match earlier {
            Some(result) => WarmRun::Judged(result),
            None => context.run_concurrently(|| Ok(self.run_warm(index, &case)))?,
        };
        if let (None, WarmRun::Judged(result)) = (earlier, warm)
            && self.warm_result_stands(index, &case, result)
        {
            lock(&grading.warm_results).record(index, result, &mut lock(&grading.tally));
            return Ok(None);
        }

        let cold = self.cold_result(index, &case)?;
        if cold.verdict() != Verdict::Ac && !context.run_concurrently(|| self.oracle.vouches_for(&case))? {
            lock(&grading.tally).leave_out_doubtful(index);
            return Ok(None);
        }
        let goes_on = !cold.verdict().is_overrun() && lock(&grading.tally).goes_on_after(cold.verdict());
        let was_warm = self.warm.has_started();
        if was_warm || goes_on && suite.is_plain_run(index) {
            context.run_concurrently(|| {
                self.warm.note_cold(&grading.executable, &cold.observed.execution);
                // The warm driver starts with the case that has just run cold, so that the two results can be compared.
                if !was_warm && earlier.is_none() {
                    warm = self.run_warm(index, &case);
                }
                Ok(())
            })?;
        }
        self.compare(warm, &cold);
        Ok(Some(cold))
    }

    /// The samples always run cold, and so does the failure that gives a group its verdict.
    fn warm_result_stands(&self, index: usize, case: &Case, result: WarmResult) -> bool {
        let is_sample = self.grading.job.suite.problem.samples.iter().any(|shown| shown.input == case.invocation.stdin);
        let may_be_doubtful = self.grading.job.suite.problem.inputs.other_references.is_some();
        let decides_nothing =
            result.verdict == Verdict::Ac || !may_be_doubtful && lock(&self.grading.tally).follows_failure(index);
        !is_sample && decides_nothing && self.warm.policy.accepts(result.verdict)
    }

    fn compare(&self, warm: WarmRun, cold: &CaseResult) {
        let policy = self.warm.policy;
        match warm {
            WarmRun::Judged(warm) => {
                policy.compare(warm.verdict, cold.verdict() == warm.verdict && cold.ruling.award == warm.award);
                if !well_within_limits(&cold.observed.execution, &self.limits) {
                    policy.distrust("a case that was light when warm came near a limit when cold");
                }
            }
            WarmRun::Failed if cold.verdict() == Verdict::Ac => policy.compare(Verdict::Re, false),
            WarmRun::Failed | WarmRun::Unknown => {}
        }
    }

    fn cold_result(&mut self, index: usize, case: &Case) -> Result<CaseResult> {
        let Self { grading, context, limits, .. } = *self;
        let is_plain = grading.job.suite.is_plain_run(index);
        // An earlier case's failure may cancel this one, and spare everyone the pause.
        let await_earlier = || grading.wait_while(index, context, Tally::awaits_earlier);
        let mut run = |is_alone| {
            let result =
                if is_alone { Some(self.run_cold(index, case, limits)?) } else { self.run_under_load(index, case)? };
            result.map(|result| self.detect_stack_overflow(index, case, result)).transpose()
        };
        let mut result = loop {
            if let Some(known) = grading.time_outs.find(case).filter(|_| is_plain) {
                break known;
            }
            match context.retry_alone(&mut run, await_earlier) {
                Err(fault) if fault.is::<Yielded>() => grading.wait_while(index, context, Tally::must_yield),
                result => break result?,
            }
        };
        let is_slow = result.observed.execution.cpu > limits.cpu / 2 && result.verdict() != Verdict::Tle;
        grading.has_slow_cases.fetch_or(is_slow, Relaxed);
        // A case that runs only to be listed is not rerun alone, so load may have caused its time-out.
        if is_plain && !lock(&grading.tally).is_only_listed(index) {
            grading.time_outs.note(case, &result, limits);
        }

        // An output that cannot match, after an earlier case's runaway output, gets that case's verdict. So it makes no
        // difference whether this run was cut short, or another worker had not yet reported the runaway.
        if self.judge.output_cannot_match(case, &result.observed.execution.stdout) {
            await_earlier();
            let mut tally = lock(&grading.tally);
            match (tally.runaway_output_before(index).cloned(), &result.ruling.cause) {
                (Some(cause), _) => result.ruling = Ruling::of(Some(cause)),
                (None, Some(cause)) if cause.verdict().is_overrun() => tally.note_runaway_output(index, cause.clone()),
                (None, _) => {}
            }
        }
        Ok(result)
    }

    /// Runs the case while other workers run too. Returns None for a time-out that their load could explain.
    fn run_under_load(&mut self, index: usize, case: &Case) -> Result<Option<CaseResult>> {
        let limits = self.limits;
        // Waiting for an interactor is no sleep, and the interactor has only its own time to give.
        let is_interactive = self.grading.job.suite.problem.is_interactive();
        let matters = !lock(&self.grading.tally).is_only_listed(index);
        let listing_limit = lock(&self.grading.tally).listing_limit_of(index).filter(|_| !matters);
        let cpu =
            if matters && !is_interactive { self.cpu_beyond_doubt(index) } else { listing_limit.unwrap_or(limits.cpu) };
        let mut result = self.run_with_output_cap(index, case, Limits { cpu, ..limits })?;

        let execution = &result.observed.execution;
        let is_over_time = execution.cpu > limits.cpu;
        if is_over_time && self.judge.output_cannot_match(case, &execution.stdout) {
            // The case fails on any host, and time is the limit that it passed first.
            result.ruling = Ruling::of(Some(Cause::CpuLimit(limits.cpu)));
            return Ok(Some(result));
        }
        let timed_out = result.verdict() == Verdict::Tle;
        let is_asleep = execution.killed == Some(Kill::Wall) && execution.cpu < limits.cpu / SLEEPER_SHARE;
        let is_certain = timed_out && !is_interactive && (is_asleep || execution.cpu > cpu);
        let is_in_doubt = matters && (timed_out || is_over_time) && !is_certain;
        Ok(Some(result).filter(|_| !is_in_doubt))
    }

    /// The CPU time at which a case is TLE whatever the other workers did meanwhile.
    ///
    /// If all workers are on this one submission, they are paused once half the time limit has passed, which lowers
    /// that time. Pausing is skipped for a program whose cases are slow but finish.
    fn cpu_beyond_doubt(&self, index: usize) -> Duration {
        let (limit, mut tally) = (self.limits.cpu, lock(&self.grading.tally));
        let is_worthwhile = tally.is_decided_by_a_time_out() && !self.grading.has_slow_cases.load(Relaxed);
        if !(self.context.host.config.jobs == 1 || is_worthwhile && self.context.is_on_last_submission()) {
            return limit * LOAD_FACTOR;
        }
        let shared = limit / 2;
        tally.reserve_host(index, Instant::now() + shared);
        limit + shared - shared / LOAD_FACTOR
    }

    /// After an earlier case's runaway output, a run is stopped as soon as its output is implausibly long.
    fn run_with_output_cap(&mut self, index: usize, case: &Case, limits: Limits) -> Result<CaseResult> {
        let output = Judge::longest_plausible_output(case);
        if output < limits.output && lock(&self.grading.tally).runaway_output_before(index).is_some() {
            let result = self.run_cold(index, case, Limits { output, ..limits })?;
            let printed = &result.observed.execution.stdout;
            if printed.len() as u64 <= output || self.judge.output_cannot_match(case, printed) {
                return Ok(result);
            }
        }
        self.run_cold(index, case, limits)
    }

    /// A local array that is larger than the memory limit crashes just as an invalid access does, but is MLE.
    fn detect_stack_overflow(&mut self, index: usize, case: &Case, mut first: CaseResult) -> Result<CaseResult> {
        let crash = Some(Cause::Ended(Ending::Signalled(Signal::Segv)));
        if !cfg!(target_os = "linux") || first.ruling.cause != crash {
            return Ok(first);
        }
        let usual = self.limits;
        let roomy = Limits { extra_stack: usual.memory.saturating_mul(STACK_REACH), ..usual };
        let mut run = |limits| self.run_cold(index, case, limits);
        let second = run(roomy)?;
        if second.verdict() == Verdict::Mle {
            return Ok(second);
        }
        // The crash counts as a stack overflow only if it comes and goes with the stack's size a second time.
        let ends_well = |result: &CaseResult| result.observed.execution.succeeded();
        if ends_well(&second) && run(usual)?.ruling.cause == crash && ends_well(&run(roomy)?) {
            first.ruling.cause = Some(Cause::StackLimit(usual.memory));
        }
        Ok(first)
    }
}
