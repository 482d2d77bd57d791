//! The cases of one submission that count on a warm run alone, kept so that they can still be rerun cold.

use super::{summary::CaseSummary, tally::Tally};
use crate::judge::Award;
use grade_lang::warm::Usage;
use grade_report::record::Verdict;
use std::collections::BTreeMap;

/// What a warm run says of a case.
#[derive(Clone, Copy)]
pub(super) struct WarmResult {
    pub verdict: Verdict,
    pub award: Option<Award>,
    pub usage: Usage,
}

#[derive(Default)]
pub(super) struct WarmResults {
    standing: BTreeMap<usize, WarmResult>,
    /// Those that have been taken back, to run cold.
    rerun: BTreeMap<usize, WarmResult>,
}

impl WarmResults {
    pub(super) fn len(&self) -> usize {
        self.standing.len()
    }

    pub(super) fn record(&mut self, case: usize, result: WarmResult, tally: &mut Tally) {
        self.standing.insert(case, result);
        tally.settle(case, CaseSummary { verdict: result.verdict, award: result.award, usage: None });
    }

    /// The case to run next, with its warm result if it has had one.
    ///
    /// Once warm runs have lost their trust, every warm result is rerun cold. Otherwise only the heaviest are, when no
    /// new case is left, which gives the time and memory that are reported.
    pub(super) fn next_turn(&mut self, is_trusted: bool, tally: &mut Tally) -> Option<(usize, Option<WarmResult>)> {
        let lost_trust = if is_trusted { None } else { self.standing.keys().copied().find(|case| tally.counts(*case)) };
        if lost_trust.is_none() {
            if let Some(case) = tally.claim() {
                return Some((case, None));
            }
            self.standing.retain(|case, _| tally.counts(*case));
        }
        let (case, result) = self.standing.remove_entry(&lost_trust.or_else(|| self.heaviest_standing(tally))?)?;
        self.rerun.insert(case, result);
        tally.reopen(case);
        Some((case, Some(result)))
    }

    /// The slowest or the largest, of the passes or of the failures, unless each of those has been rerun.
    fn heaviest_standing(&self, tally: &Tally) -> Option<usize> {
        let heaviest = [true, false].into_iter().flat_map(|has_passed| {
            let counted = self.standing.iter().chain(&self.rerun).filter(|(case, _)| tally.counts(**case));
            let alike = counted.filter(|(_, result)| (result.verdict == Verdict::Ac) == has_passed);
            let slowest = alike.clone().max_by_key(|(_, result)| result.usage.cpu);
            slowest.into_iter().chain(alike.max_by_key(|(_, result)| result.usage.memory))
        });
        heaviest.map(|(case, _)| *case).find(|case| self.standing.contains_key(case))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::tally::Stop;
    use std::time::Duration;

    #[test]
    fn the_slowest_and_the_largest_pass_are_rerun_and_without_trust_all_are() {
        for (is_trusted, expected) in [(true, &[1, 3][..]), (false, &[0, 1, 2, 3])] {
            let mut tally = Tally::of_groups(std::iter::once(0..4).collect(), Stop::AtFailure);
            let mut results = WarmResults::default();
            for (microseconds, memory) in [(1, 1), (9, 1), (2, 2), (1, 9)] {
                let usage = Usage { cpu: Duration::from_micros(microseconds), memory };
                let case = tally.claim().unwrap();
                results.record(case, WarmResult { verdict: Verdict::Ac, award: None, usage }, &mut tally);
            }
            let mut rerun = Vec::new();
            while let Some((case, Some(_))) = results.next_turn(is_trusted, &mut tally) {
                tally.settle(case, CaseSummary { verdict: Verdict::Ac, award: None, usage: None });
                rerun.push(case);
            }
            assert_eq!(rerun, expected);
        }
    }
}
