//! Which of a submission's cases to run, and which count.
//!
//! Workers finish cases in any order. Each group has a cut-off that only failures move, and only
//! the cases before it count, so the result is the one that a single worker would reach.

use super::scheme;
use crate::{
    judge::{Award, CaseResult},
    problem::Scheme,
    record::Verdict,
};
use std::{collections::BTreeSet, ops::Range, time::Duration};

/// After this many time-outs in a group, the rest of it is skipped even with `--all`.
pub const MAX_TIME_OUTS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub verdict: Verdict,
    pub award: Option<Award>,
    /// CPU time and peak memory, where they were measured.
    pub usage: Option<(Duration, u64)>,
}

pub struct Tally {
    runs_all: bool,
    /// Not even time-outs cut a group short.
    pub to_the_end: bool,
    /// Where there is one, a case is left out only if it cannot change the score.
    pub scheme: Option<Scheme>,
    /// What a validator said, by case.
    pub remarks: Vec<(usize, String)>,
    /// Each group's cases that still count.
    pub counted: Vec<Range<usize>>,
    pub marks: Vec<Option<Mark>>,
    /// The cases in which a Windows program wrote CRLF.
    pub with_crlf: Vec<usize>,
    next: usize,
    running: BTreeSet<usize>,
    pub first_failure: Option<(usize, CaseResult)>,
    faults: Vec<(usize, anyhow::Error)>,
}

impl Tally {
    pub fn new(groups: Vec<Range<usize>>, runs_all: bool) -> Self {
        let marks = vec![None; groups.last().map_or(0, |group| group.end)];
        Self {
            runs_all,
            to_the_end: false,
            scheme: None,
            remarks: Vec::new(),
            counted: groups,
            marks,
            with_crlf: Vec::new(),
            next: 0,
            running: BTreeSet::new(),
            first_failure: None,
            faults: Vec::new(),
        }
    }

    pub fn claim(&mut self) -> Option<usize> {
        let group = self.counted.iter().find(|group| group.end > self.next.max(group.start))?;
        let case = self.next.max(group.start);
        if self.faults.iter().any(|(faulty, _)| self.counts(*faulty) && !self.awaits_earlier(*faulty)) {
            return None;
        }
        self.next = case + 1;
        self.running.insert(case);
        Some(case)
    }

    /// Takes a case that has passed, to run it again.
    pub fn reopen(&mut self, case: usize) {
        self.running.insert(case);
    }

    pub fn has_unclaimed(&self) -> bool {
        self.counted.iter().any(|group| group.end > self.next.max(group.start))
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    pub fn counts(&self, case: usize) -> bool {
        self.counted.iter().any(|group| group.contains(&case))
    }

    pub fn awaits_earlier(&self, case: usize) -> bool {
        self.running.first().is_some_and(|earliest| *earliest < case)
    }

    pub fn settled(&self) -> usize {
        self.marks.iter().flatten().count()
    }

    pub fn record(&mut self, case: usize, result: anyhow::Result<CaseResult>) {
        self.with_crlf.extend(result.as_ref().is_ok_and(|result| result.execution.crlf).then_some(case));
        let mark = match &result {
            Ok(CaseResult { verdict, execution, award, remark, .. }) => {
                self.remarks.extend(remark.clone().map(|remark| (case, remark)));
                Mark { verdict: *verdict, award: *award, usage: Some((execution.cpu, execution.memory)) }
            }
            Err(_) => Mark { verdict: Verdict::Ng, award: None, usage: None },
        };
        self.mark(case, mark);
        match result {
            Err(fault) => self.faults.push((case, fault)),
            Ok(result)
                if result.verdict != Verdict::Ac
                    && self.first_failure.as_ref().is_none_or(|(first, _)| case < *first) =>
            {
                self.first_failure = Some((case, result));
            }
            Ok(_) => {}
        }
    }

    pub fn mark(&mut self, case: usize, mark: Mark) {
        self.running.remove(&case);
        self.marks[case] = Some(mark);
        let Some(group) = self.counted.iter().find(|group| group.contains(&case)).cloned() else { return };
        let timed_out = |case: &usize| self.marks[*case].is_some_and(|mark| mark.verdict == Verdict::Tle);
        let last = match mark.verdict {
            Verdict::Ac => None,
            Verdict::Ng => Some(case),
            _ if self.to_the_end => None,
            _ if !self.runs_all => Some(case),
            Verdict::Tle => group.clone().filter(timed_out).nth(MAX_TIME_OUTS - 1),
            _ => None,
        };
        let Some(last) = last else { return };
        let lost = match &self.scheme {
            Some(scheme) if mark.verdict != Verdict::Ng => scheme::forfeited(scheme, last),
            _ => std::iter::once(last + 1..group.end).collect(),
        };
        for lost in lost {
            for group in self.counted.iter_mut().filter(|group| lost.start < group.end && group.end <= lost.end) {
                group.end = lost.start.max(group.start);
            }
        }
    }

    /// Why a case that counts has no verdict.
    pub fn take_fault(&mut self) -> Option<(usize, anyhow::Error)> {
        let faults = std::mem::take(&mut self.faults);
        faults.into_iter().filter(|(case, _)| self.counts(*case)).min_by_key(|(case, _)| *case)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    /// Runs the cases with `workers` at once, finishing them in the order that `picks` gives.
    fn counted(verdicts: &[Verdict], runs_all: bool, workers: usize, picks: &[usize]) -> Vec<Range<usize>> {
        let mut tally = Tally::new(vec![0..12, 12..verdicts.len()], runs_all);
        let mut running = Vec::new();
        for pick in picks.iter().cycle() {
            while running.len() < workers {
                let Some(case) = tally.claim() else { break };
                running.push(case);
            }
            if running.is_empty() {
                break;
            }
            let case = running.swap_remove(pick % running.len());
            tally.mark(case, Mark { verdict: verdicts[case], award: None, usage: None });
        }
        assert!(tally.counted.iter().cloned().flatten().all(|case| tally.marks[case].is_some()));
        tally.counted
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_same_cases_count_with_any_number_of_workers(
            verdicts in prop::collection::vec(prop::sample::select(vec![Verdict::Ac, Verdict::Ac, Verdict::Ac, Verdict::Wa, Verdict::Tle]), 24),
            runs_all: bool,
            workers in 2..8usize,
            picks in prop::collection::vec(0..8usize, 1..24),
        ) {
            prop_assert_eq!(counted(&verdicts, runs_all, workers, &picks), counted(&verdicts, runs_all, 1, &[0]));
        }
    }
}
