//! Runs trials in batches. A batch is planned from the batches before it and its results come in order, so the
//! number of workers changes nothing.

use super::{
    reference::Reference,
    trial::{Context, Trial, TrialResult},
};
use anyhow::{Context as _, Result, anyhow};
use grade_base::{pool, progress::lock};
use itertools::Itertools;
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Mutex, mpsc},
};

pub(super) const MAX_BATCH: usize = 64;
const MAX_TOO_SLOW: usize = 2;

pub(super) struct Workers<'a> {
    pub context: &'a Context<'a>,
    jobs: mpsc::Sender<(u64, Trial)>,
    results: mpsc::Receiver<(u64, Result<TrialResult>)>,
    trials: u64,
    too_slow: usize,
}

impl Workers<'_> {
    /// Keeps `count` workers, each with a reference, for as long as `lead` runs.
    pub(super) fn run<'r, T>(
        context: &Context,
        count: usize,
        new_reference: &(dyn Fn() -> Box<dyn Reference + 'r> + Sync),
        lead: impl FnOnce(&mut Workers) -> T,
    ) -> T {
        let ((jobs, waiting), (report, results)) = (mpsc::channel::<(u64, Trial)>(), mpsc::channel());
        let waiting = &Mutex::new(waiting);
        let work = move || {
            let mut reference = new_reference();
            let next = || lock(waiting).recv().ok();
            while let Some((stream, trial)) = next() {
                let result = catch_unwind(AssertUnwindSafe(|| trial.run(stream, context, &mut *reference)));
                _ = report.send((stream, result.unwrap_or_else(|_| Err(anyhow!("a trial panicked")))));
            }
        };
        pool::run_beside(count.clamp(1, MAX_BATCH), work, || {
            lead(&mut Workers { context, jobs, results, trials: 0, too_slow: 0 })
        })
    }

    pub(super) fn run_all(&mut self, batch: impl IntoIterator<Item = Trial>) -> Result<Vec<TrialResult>> {
        let before = self.trials;
        for trial in batch {
            self.trials += 1;
            self.jobs.send((self.trials, trial)).ok().context("the workers that learn cases have ended")?;
        }
        let results = self.results.iter().take((self.trials - before) as usize).sorted_by_key(|(stream, _)| *stream);
        let results = results.map(|(_, result)| result).collect::<Result<Vec<_>>>()?;
        self.too_slow += results.iter().filter(|result| result.was_too_slow).count();
        lock(&self.context.known).extend(results.iter().flat_map(|result| &result.asked));
        Ok(results)
    }

    /// Whether the reference has been too slow so often that nothing more should be tried.
    pub(super) fn should_stop(&self) -> bool {
        self.too_slow >= MAX_TOO_SLOW
    }
}
