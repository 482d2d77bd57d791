//! A submission whose cases are being run, by one worker or several.

use super::{
    Context, Job, Options,
    tally::{Stop, Tally},
    warmth::{self, Pass, Turn, WarmPasses, WarmResult},
};
use crate::{
    case::Observed,
    compile::Executable,
    judge::{CaseResult, Judge, Probe},
    problem::Scoring,
    progress::lock,
    record::Verdict,
    sandbox::{Execution, Limits, Shortage},
    suite::Suite,
    warm::{Attempt, Recipe, Runner},
};
use anyhow::Result;
use std::{
    sync::{Mutex, OnceLock},
    time::Duration,
};

/// With fewer, starting a driver and the cases that run cold anyway leave nothing to gain.
const FEWEST_WARM_CASES: usize = 10;

/// Where each case earns points, a group runs on until its time-outs add up to this, within these counts.
const TIME_OUT_BUDGET: Duration = Duration::from_secs(20);
const TIME_OUTS_ALLOWED: (usize, usize) = (8, 100);

fn stop_rule(suite: &Suite, limits: Limits, options: Options) -> Stop {
    if options.to_the_end {
        Stop::Never
    } else if suite.scoring == Some(Scoring::Share) {
        let affordable = TIME_OUT_BUDGET.div_duration_f64(limits.cpu) as usize;
        Stop::AtLastAfter(affordable.clamp(TIME_OUTS_ALLOWED.0, TIME_OUTS_ALLOWED.1))
    } else if options.all {
        Stop::AfterTimeOuts
    } else {
        Stop::AtFailure
    }
}

pub struct Grading {
    pub index: usize,
    pub job: Job,
    pub executable: Executable,
    pub tally: Mutex<Tally>,
    /// Locked before `tally`, where both are needed.
    pub warm_passes: Mutex<WarmPasses>,
    recipe: OnceLock<Option<Recipe>>,
}

impl Grading {
    pub fn new(index: usize, job: Job, executable: Executable, options: Options) -> Self {
        let groups = job.suite.groups.iter().map(|group| group.cases.clone()).collect();
        let stop = stop_rule(&job.suite, job.suite.limits_for(&executable), options);
        let tally = Tally::new(groups, job.suite.scheme.clone(), stop);
        let mut warm_passes = WarmPasses::default();
        if options.cold {
            warm_passes.distrust("that was asked for");
        } else if (0..job.suite.cases.len()).filter(|case| job.suite.is_plain_run(*case)).count() < FEWEST_WARM_CASES {
            warm_passes.distrust("too few cases are plain runs from stdin to stdout");
        }
        Self {
            index,
            tally: Mutex::new(tally),
            warm_passes: Mutex::new(warm_passes),
            recipe: OnceLock::new(),
            job,
            executable,
        }
    }

    /// Returns when no case is left to start, with its sandboxes for further use.
    pub fn run_cases(&self, context: &Context<'_>) -> Judge {
        let progress = &context.host.progress;
        let probe = Probe::new(&self.job.suite, &self.executable, context.host);
        let limits = self.job.suite.limits_for(&self.executable);
        let mut worker = Worker { grading: self, context, limits, probe, runner: None };
        while !progress.is_interrupted() {
            let turn = lock(&self.warm_passes).claim(&mut lock(&self.tally));
            match turn {
                Some(Turn::First(case)) => {
                    worker.settle(case);
                    progress.advance(1);
                }
                Some(Turn::Again(case, pass)) => worker.settle_cold(case, WarmResult::Passed(pass)),
                None => break,
            }
        }
        worker.probe.judge
    }

    fn is_cancelled(&self, case: usize, context: &Context<'_>) -> bool {
        context.host.progress.is_interrupted() || !lock(&self.tally).counts(case)
    }

    /// Runs a step towards a warm result. Its failure is no fault: the submission is then graded cold.
    fn or_go_cold<T>(&self, context: &Context<'_>, step: impl FnOnce() -> Result<T>) -> Option<T> {
        context.in_company(step).map_err(|reason| lock(&self.warm_passes).distrust(reason.to_string())).ok()
    }
}

struct Worker<'a> {
    grading: &'a Grading,
    context: &'a Context<'a>,
    limits: Limits,
    probe: Probe<'a>,
    /// None until this worker has seen a case pass cold.
    runner: Option<Runner<'a>>,
}

impl Worker<'_> {
    fn settle(&mut self, case: usize) {
        let Grading { warm_passes, tally, .. } = self.grading;
        let warm = self.run_warm(case);
        if let WarmResult::Passed(pass) = warm
            && !self.is_sample(case)
            && lock(warm_passes).admit(case, pass, &mut lock(tally))
        {
            return;
        }
        self.settle_cold(case, warm);
    }

    fn settle_cold(&mut self, case: usize, mut warm: WarmResult) {
        let result = self.run_cold(case);
        if let Ok(cold) = &result {
            if self.runner.is_none() && self.may_run_warm(case) {
                warm = self.warm_up(case, cold).unwrap_or(warm);
            }
            lock(&self.grading.warm_passes).compare(&warm, cold, &self.limits);
        }
        lock(&self.grading.tally).record(case, result);
    }

    fn is_sample(&self, case: usize) -> bool {
        let suite = &self.grading.job.suite;
        let is_shown = |input| suite.problem.samples.iter().any(|sample| sample.input == input);
        suite.cases[case].stdin.read().map_or(true, is_shown)
    }

    fn may_run_warm(&self, case: usize) -> bool {
        lock(&self.grading.warm_passes).is_trusted() && self.grading.job.suite.is_plain_run(case)
    }

    /// A driver's first case is one that has passed cold, so the two are compared from the start.
    fn warm_up(&mut self, case: usize, cold: &CaseResult) -> Option<WarmResult> {
        let (grading, host) = (self.grading, self.context.host);
        let has_more = || lock(&grading.tally).has_unclaimed();
        if cold.verdict() != Verdict::Ac
            || !warmth::is_comfortable(&cold.observed.execution, &self.limits)
            || !has_more()
        {
            return None;
        }
        let make = || grading.or_go_cold(self.context, || Recipe::new(&grading.executable, &self.limits, host));
        let recipe = grading.recipe.get_or_init(make).as_ref()?;
        self.runner = Some(Runner::new(recipe, self.limits, &cold.observed.execution, host));
        Some(self.run_warm(case))
    }

    fn run_warm(&mut self, case: usize) -> WarmResult {
        let (grading, may_run) = (self.grading, self.runner.is_some() && self.may_run_warm(case));
        let Some(runner) = self.runner.as_mut().filter(|_| may_run) else { return WarmResult::Unknown };
        let run = || {
            let loaded = grading.job.suite.cases[case].load()?;
            let (output, usage) = match runner.attempt(&loaded.invocation.stdin)? {
                Attempt::Ended { output, usage } => (output, usage),
                Attempt::Failed => return Ok(WarmResult::Failed),
                Attempt::InDoubt => return Ok(WarmResult::Unknown),
            };
            let observed = Observed::of(Execution::printing(output));
            Ok(match self.probe.judge.check(&loaded, &observed, &|| grading.is_cancelled(case, self.context)) {
                // Another reading of its files may yet pass.
                Ok(ruling) if ruling.cause.is_some() && loaded.saved.is_some() => WarmResult::Unknown,
                Ok(ruling) if ruling.cause.is_some() => WarmResult::Failed,
                Ok(ruling) if ruling.remark.is_none() => WarmResult::Passed(Pass { award: ruling.award, usage }),
                // A checker's remarks and faults are reported from cold runs.
                _ => WarmResult::Unknown,
            })
        };
        grading.or_go_cold(self.context, run).unwrap_or(WarmResult::Unknown)
    }

    fn run_cold(&mut self, case: usize) -> Result<CaseResult> {
        let (grading, context) = (self.grading, self.context);
        let cancelled = || grading.is_cancelled(case, context);
        let mut attempt = || {
            anyhow::ensure!(!cancelled(), "the run was cancelled");
            Ok(self.probe.on_case(case, &cancelled)?.result)
        };
        let result = context.in_company(&mut attempt);
        if !result.as_ref().map_or_else(|fault| fault.is::<Shortage>(), |result| result.verdict() == Verdict::Tle) {
            return result;
        }
        // Neighbours can double a program's CPU time or use up the host's memory, so that counts
        // only if it happens again alone. An earlier failure may yet make that needless.
        while lock(&grading.tally).awaits_earlier(case) && !cancelled() {
            std::thread::sleep(Duration::from_millis(2));
        }
        context.alone(attempt)
    }
}
