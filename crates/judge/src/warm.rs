//! The one policy for trusting warm runs, for submissions, references and filters alike.
//!
//! A warm run skips the start of a process or runtime, so it may differ from a fresh ("cold") one. Therefore:
//!
//! 1. A worker runs a program warm only after it has seen it end cold, well within its limits.
//! 2. A warm result stands alone only after warm and cold runs of the same input have agreed on results of its kind.
//! 3. From then on, one warm result in `AUDIT_EVERY` is still compared with a cold run.
//! 4. One disagreement ends the trust for all workers, and whoever has used warm results must discard them.

use crate::case::Invocation;
use grade_base::progress::lock;
use grade_lang::{
    compile::Executable,
    host::Host,
    warm::{Driver, Recipe, WarmEnding},
};
use grade_report::record::Verdict;
use grade_sandbox::{Execution, Limits};
use std::{
    collections::HashMap,
    sync::{Mutex, OnceLock},
};

const AUDIT_EVERY: usize = 256;

/// What all workers have learned about the warm runs of one program. By default only passes may stand.
#[derive(Default)]
pub(crate) struct WarmPolicy {
    /// How many agreements on a failing verdict it takes before a warm run alone may give that verdict.
    failures_to_confirm: Option<usize>,
    /// How to start the program's warm driver; None inside where it has none.
    recipe: OnceLock<Option<Recipe>>,
    evidence: Mutex<Evidence>,
    /// The drivers of workers that have run out of cases, for those of a later stage.
    idle_drivers: Mutex<Vec<Driver>>,
}

#[derive(Default)]
struct Evidence {
    cold_because: Option<String>,
    agreements: HashMap<Verdict, usize>,
    /// How many warm results were eligible to stand alone. Every `AUDIT_EVERY`th is rerun cold.
    offered: usize,
}

impl WarmPolicy {
    pub(crate) fn with_failures_after(agreements: usize) -> Self {
        Self { failures_to_confirm: Some(agreements), ..Self::default() }
    }

    /// Whether a warm result with this verdict stands. If not, the input is to run cold, and go to `compare`.
    pub(crate) fn accepts(&self, verdict: Verdict) -> bool {
        let mut evidence = lock(&self.evidence);
        let needed = if verdict == Verdict::Ac { Some(1) } else { self.failures_to_confirm };
        let agreements = evidence.agreements.get(&verdict).copied().unwrap_or_default();
        if evidence.cold_because.is_some() || needed.is_none_or(|needed| agreements < needed) {
            return false;
        }
        evidence.offered += 1;
        !evidence.offered.is_multiple_of(AUDIT_EVERY)
    }

    /// Takes note of whether a warm result with this verdict was borne out by the cold run of the same input.
    pub(crate) fn compare(&self, verdict: Verdict, agrees: bool) {
        if agrees {
            *lock(&self.evidence).agreements.entry(verdict).or_default() += 1;
        } else {
            self.distrust("a warm and a cold run disagreed");
        }
    }

    /// The first reason is the one that `--explain-warm` gives.
    pub(crate) fn distrust(&self, reason: impl Into<String>) {
        lock(&self.evidence).cold_because.get_or_insert_with(|| reason.into());
    }

    pub(crate) fn cold_because(&self) -> Option<String> {
        lock(&self.evidence).cold_because.clone()
    }

    pub(crate) fn is_trusted(&self) -> bool {
        lock(&self.evidence).cold_because.is_none()
    }

    /// Whether warm results were accepted before trust was lost, and so must be discarded.
    pub(crate) fn has_misled(&self) -> bool {
        let evidence = lock(&self.evidence);
        evidence.cold_because.is_some() && evidence.offered > 0
    }
}

/// One worker's warm runs of one program.
pub(crate) struct WarmRunner<'a> {
    pub policy: &'a WarmPolicy,
    limits: Limits,
    host: &'a Host,
    driver: Option<Driver>,
}

impl<'a> WarmRunner<'a> {
    pub(crate) fn new(policy: &'a WarmPolicy, limits: Limits, host: &'a Host) -> Self {
        Self { policy, limits, host, driver: lock(&policy.idle_drivers).pop() }
    }

    /// Keeps the driver running for the policy's next runner, which must have the same limits.
    pub(crate) fn hand_over(self) {
        lock(&self.policy.idle_drivers).extend(self.driver);
    }

    pub(crate) fn has_started(&self) -> bool {
        self.driver.is_some()
    }

    /// Learns from a cold run what starting costs, and whether the inputs have become too heavy to run warm.
    pub(crate) fn note_cold(&mut self, executable: &Executable, cold: &Execution) {
        let Self { policy, limits, host, .. } = *self;
        if let Some(driver) = &mut self.driver {
            driver.note_cold(cold);
        } else if policy.is_trusted() && well_within_limits(cold, &limits) {
            let make = || Recipe::new(executable, &limits, host).map_err(|why| policy.distrust(why.to_string())).ok();
            self.driver = policy.recipe.get_or_init(make).as_ref().map(|_| Driver::new(limits, cold));
        }
    }

    /// A driver gives a program only stdin. Its failure is no fault: the program then runs cold.
    pub(crate) fn attempt(&mut self, invocation: &Invocation) -> WarmEnding {
        let may_run = invocation.args.is_empty() && invocation.files.is_empty() && self.policy.is_trusted();
        let (true, Some(driver), Some(Some(recipe))) = (may_run, &mut self.driver, self.policy.recipe.get()) else {
            return WarmEnding::InDoubt;
        };
        driver.attempt(recipe, &invocation.stdin, self.host).unwrap_or_else(|why| {
            self.policy.distrust(why.to_string());
            WarmEnding::InDoubt
        })
    }
}

/// Whether a cold run ended so far from the limits that a similar one would not pass them by chance.
pub(crate) fn well_within_limits(cold: &Execution, limits: &Limits) -> bool {
    cold.killed.is_none() && cold.cpu <= limits.cpu / 2 && cold.memory <= limits.memory / 4 * 3
}
