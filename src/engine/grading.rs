//! A submission whose cases are being run, by one worker or several.

use super::{Context, Job, Options, tally::Tally};
use crate::{
    compile::Executable,
    judge::{CaseResult, Judge},
    progress::lock,
    record::Verdict,
};
use anyhow::Result;
use std::{sync::Mutex, time::Duration};

pub struct Grading {
    pub index: usize,
    pub job: Job,
    pub executable: Executable,
    pub tally: Mutex<Tally>,
}

impl Grading {
    pub fn new(index: usize, job: Job, executable: Executable, options: Options) -> Self {
        let groups = job.suite.sections.iter().map(|section| section.cases.clone()).collect();
        let mut tally = Tally::new(groups, options.all || options.by_share);
        (tally.scheme, tally.to_the_end) = (job.suite.problem.scoring.clone(), options.to_the_end);
        Self { index, tally: Mutex::new(tally), job, executable }
    }

    /// Returns when no case is left to start, with its sandboxes for further use.
    pub fn run_cases(&self, context: &Context<'_>) -> Judge {
        let progress = &context.workshop.progress;
        let mut judge = Judge::new(&self.job.suite, &self.executable, context.workshop.isolation);
        let claim = || if progress.is_interrupted() { None } else { lock(&self.tally).claim() };
        while let Some(case) = claim() {
            let result = self.run_case(case, &mut judge, context);
            lock(&self.tally).record(case, result);
            progress.advance(1);
        }
        judge
    }

    fn run_case(&self, case: usize, judge: &mut Judge, context: &Context<'_>) -> Result<CaseResult> {
        let cancelled = || context.workshop.progress.is_interrupted() || !lock(&self.tally).counts(case);
        let mut attempt = || {
            anyhow::ensure!(!cancelled(), "the run was cancelled");
            judge.run(&self.job.suite.cases[case].load()?, &cancelled)
        };
        let result = context.in_company(&mut attempt)?;
        if result.verdict != Verdict::Tle {
            return Ok(result);
        }
        // Neighbours on a core or its caches can double a program's CPU time, so a time-out counts
        // only if it happens again alone. An earlier failure may yet make that needless.
        while lock(&self.tally).awaits_earlier(case) && !cancelled() {
            std::thread::sleep(Duration::from_millis(2));
        }
        context.alone(attempt)
    }
}
