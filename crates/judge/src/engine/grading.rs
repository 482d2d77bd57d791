//! A submission whose cases are being run, by one worker or several.

use super::{
    Context, Job, Options,
    summary::CaseSummary,
    tally::{Stop, Tally},
    time_outs::TimeOuts,
    units::UnitResults,
    warm_results::{WarmResult, WarmResults},
};
use crate::{problem::Scoring, suite::Suite, warm::WarmPolicy};
use grade_base::progress::lock;
use grade_lang::{compile::Executable, warm::Usage};
use grade_sandbox::Limits;
use std::{
    sync::{Arc, Mutex, atomic::AtomicBool},
    time::Duration,
};

/// Where each case earns points, a group runs on until its time-outs add up to this, within these counts.
const TIME_OUT_BUDGET: Duration = Duration::from_secs(20);
const TIME_OUTS_ALLOWED: (usize, usize) = (8, 100);
/// How often warm and cold runs must have agreed on a failing verdict before a warm run alone may give it.
const AGREED_FAILURES: usize = 2;
/// With fewer cases, starting a driver and the cases that run cold anyway leave nothing to gain.
const FEWEST_WARM_CASES: usize = 10;
/// After a time-out, a case that is run only to be listed gets this part of the time limit, and at least this long.
const LISTING_SHARE: u32 = 10;
const SHORTEST_LISTING_LIMIT: Duration = Duration::from_millis(200);

fn stop_rule(suite: &Suite, limits: Limits, options: Options) -> Stop {
    if options.to_the_end {
        Stop::Never
    } else if suite.scoring == Some(Scoring::Share) {
        let affordable = TIME_OUT_BUDGET.div_duration_f64(limits.cpu) as usize;
        Stop::AfterManyTimeOuts(affordable.clamp(TIME_OUTS_ALLOWED.0, TIME_OUTS_ALLOWED.1))
    } else if options.all {
        Stop::AfterTimeOuts
    } else {
        Stop::AtFailure
    }
}

pub(super) fn new_warm_policy() -> Arc<WarmPolicy> {
    Arc::new(WarmPolicy::with_failures_after(AGREED_FAILURES))
}

pub(super) struct Grading {
    pub index: usize,
    pub job: Job,
    pub executable: Executable,
    pub tally: Mutex<Tally>,
    /// Locked before `tally`, where both are needed.
    pub warm_results: Mutex<WarmResults>,
    pub warm_policy: Arc<WarmPolicy>,
    pub unit_results: UnitResults,
    /// Whether some case has ended in time after more than half of the time limit.
    pub has_slow_cases: AtomicBool,
    pub time_outs: TimeOuts,
}

impl Grading {
    pub(super) fn new(index: usize, job: Job, executable: Executable, context: &Context<'_>) -> Self {
        let options = context.options;
        let groups = job.suite.groups.iter().map(|group| group.cases.clone()).collect();
        let limits = job.suite.limits_for(&executable);
        let stop = stop_rule(&job.suite, limits, options);
        let mut tally = Tally::new(groups, job.suite.scheme.clone(), stop);
        let listing_limit = (limits.cpu / LISTING_SHARE).max(SHORTEST_LISTING_LIMIT);
        tally.listing_limit = (stop == Stop::AfterTimeOuts && listing_limit < limits.cpu).then_some(listing_limit);
        let warm_policy = context.warm_policy.clone().unwrap_or_else(new_warm_policy);
        let plain_runs = (0..job.suite.cases.len()).filter(|case| job.suite.is_plain_run(*case)).count();
        if options.cold {
            warm_policy.distrust("that was asked for");
        } else if plain_runs < FEWEST_WARM_CASES && !context.is_early_stage && executable.language.run.warm.is_some() {
            warm_policy.distrust("too few cases are plain runs from stdin to stdout");
        }
        Self {
            index,
            tally: Mutex::new(tally),
            warm_results: Mutex::default(),
            warm_policy,
            unit_results: UnitResults::default(),
            has_slow_cases: AtomicBool::new(false),
            time_outs: TimeOuts::default(),
            job,
            executable,
        }
    }

    pub(super) fn is_cancelled(&self, case: usize, context: &Context<'_>) -> bool {
        context.host.progress.is_interrupted() || !lock(&self.tally).counts(case)
    }

    /// Sleeps for as long as `must_wait` holds for a case that still counts.
    pub(super) fn wait_while(&self, case: usize, context: &Context<'_>, must_wait: fn(&Tally, usize) -> bool) {
        while must_wait(&lock(&self.tally), case) && !self.is_cancelled(case, context) {
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// Records a result from the first stage. One that came from a warm run can still be taken back.
    pub(super) fn carry_over(&self, case: usize, summary: CaseSummary) {
        if summary.usage.is_some() {
            return lock(&self.tally).settle(case, summary);
        }
        let usage = Usage { cpu: Duration::ZERO, memory: 0 };
        let result = WarmResult { verdict: summary.verdict, award: summary.award, usage };
        lock(&self.warm_results).record(case, result, &mut lock(&self.tally));
    }

    pub(super) fn next_turn(&self) -> Option<(usize, Option<WarmResult>)> {
        lock(&self.warm_results).next_turn(self.warm_policy.is_trusted(), &mut lock(&self.tally))
    }
}
