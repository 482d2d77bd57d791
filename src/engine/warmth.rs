//! Which of a submission's cases may count as passed on the strength of a warm run.

use super::{mark::Mark, tally::Tally};
use crate::{
    judge::{Award, CaseResult},
    record::Verdict,
    sandbox::{Execution, Limits},
    warm::Usage,
};
use std::collections::BTreeMap;

/// A case that passed warm.
#[derive(Clone, Copy)]
pub struct Pass {
    pub award: Option<Award>,
    pub usage: Usage,
}

pub enum WarmResult {
    Passed(Pass),
    Failed,
    Unknown,
}

pub enum Turn {
    First(usize),
    /// It has passed warm, and is now to run cold.
    Again(usize, Pass),
}

#[derive(Default)]
pub struct WarmPasses {
    /// Once there is a reason, no warm pass stands.
    cold_because: Option<String>,
    standing: BTreeMap<usize, Pass>,
    owed: BTreeMap<usize, Pass>,
    has_owed_heaviest: bool,
}

impl WarmPasses {
    pub fn is_trusted(&self) -> bool {
        self.cold_because.is_none()
    }

    pub fn distrust(&mut self, reason: impl Into<String>) {
        self.cold_because.get_or_insert_with(|| reason.into());
        self.owed.append(&mut self.standing);
    }

    /// Returns whether the pass counts.
    pub fn admit(&mut self, case: usize, pass: Pass, tally: &mut Tally) -> bool {
        if self.is_trusted() {
            self.standing.insert(case, pass);
            tally.mark(case, Mark { verdict: Verdict::Ac, award: pass.award, usage: None });
        }
        self.is_trusted()
    }

    /// Holds a warm result against the cold one of the same case.
    pub fn compare(&mut self, warm: &WarmResult, cold: &CaseResult, limits: &Limits) {
        let agree = match warm {
            WarmResult::Passed(pass) => cold.verdict() == Verdict::Ac && cold.ruling.award == pass.award,
            WarmResult::Failed => cold.verdict() != Verdict::Ac,
            WarmResult::Unknown => true,
        };
        if !agree {
            self.distrust("a warm and a cold run disagreed");
        } else if matches!(warm, WarmResult::Passed(_)) && !is_comfortable(&cold.observed.execution, limits) {
            self.distrust("a case that was light when warm came near a limit when cold");
        }
    }

    /// The worker that finds everything else done takes the heaviest passes.
    pub fn claim(&mut self, tally: &mut Tally) -> Option<Turn> {
        while let Some((case, pass)) = self.owed.pop_first() {
            if tally.counts(case) {
                tally.reopen(case);
                return Some(Turn::Again(case, pass));
            }
        }
        if let Some(case) = tally.claim() {
            return Some(Turn::First(case));
        }
        if self.has_owed_heaviest || !tally.is_idle() {
            return None;
        }
        self.has_owed_heaviest = true;
        self.standing.retain(|case, _| tally.counts(*case));
        let slowest = self.standing.iter().max_by_key(|(_, pass)| pass.usage.cpu);
        let largest = self.standing.iter().max_by_key(|(_, pass)| pass.usage.memory);
        self.owed.extend(slowest.into_iter().chain(largest));
        self.standing.retain(|case, _| !self.owed.contains_key(case));
        self.claim(tally)
    }

    pub fn explanation(&self) -> String {
        match &self.cold_because {
            Some(reason) => format!("Every case ran cold: {reason}."),
            None => format!("Cases that ran only warm: {}.", self.standing.len()),
        }
    }
}

/// Far enough from the limits that a similar case would not pass them by chance.
pub fn is_comfortable(cold: &Execution, limits: &Limits) -> bool {
    cold.cpu <= limits.cpu / 2 && cold.memory <= limits.memory / 4 * 3
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::tally::Stop;
    use std::time::Duration;

    fn pass(microseconds: u64, memory: u64) -> Pass {
        Pass { award: None, usage: Usage { cpu: Duration::from_micros(microseconds), memory } }
    }

    fn after(passes: &[Pass]) -> (WarmPasses, Tally) {
        let mut tally = Tally::of_groups(std::iter::once(0..passes.len()).collect(), Stop::AtFailure);
        let mut warm_passes = WarmPasses::default();
        for pass in passes {
            let Some(Turn::First(case)) = warm_passes.claim(&mut tally) else { panic!("a case is missing") };
            assert!(warm_passes.admit(case, *pass, &mut tally));
        }
        (warm_passes, tally)
    }

    fn run_again(warm_passes: &mut WarmPasses, tally: &mut Tally) -> Vec<usize> {
        let mut cases = Vec::new();
        while let Some(Turn::Again(case, _)) = warm_passes.claim(tally) {
            tally.mark(case, Mark { verdict: Verdict::Ac, award: None, usage: None });
            cases.push(case);
        }
        cases
    }

    #[test]
    fn the_slowest_and_the_largest_pass_run_again() {
        let (mut warm_passes, mut tally) = after(&[pass(1, 1), pass(9, 1), pass(2, 2), pass(1, 9)]);
        assert_eq!(run_again(&mut warm_passes, &mut tally), [1, 3]);
    }

    #[test]
    fn distrust_takes_back_every_pass_and_admits_no_more() {
        let (mut warm_passes, mut tally) = after(&[pass(1, 1); 4]);
        warm_passes.distrust("test");
        assert!(!warm_passes.admit(3, pass(1, 1), &mut tally));
        assert_eq!(run_again(&mut warm_passes, &mut tally), [0, 1, 2, 3]);
    }
}
