//! Which of a submission's cases to run, and which count.
//!
//! Workers finish cases in any order. Each group has a cut-off that only failures move, and only
//! the cases before it count, so the result is the one that a single worker would reach.

use super::{scheme, summary::CaseSummary};
use crate::{case::Cause, judge::CaseResult, problem::Scheme};
use grade_report::record::Verdict;
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Arc,
    time::{Duration, Instant},
};

/// How many time-outs, or runs past the limits on memory and output, end a group when
/// cases go on after a failure only to be listed.
pub(super) const MAX_TIME_OUTS: usize = 3;

/// When to skip the cases that can no longer change the score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stop {
    #[default]
    AtFailure,
    AfterTimeOuts,
    /// Every case could earn points, and still a group is given up after this many time-outs.
    AfterManyTimeOuts(usize),
    Never,
}

#[derive(Default)]
pub(super) struct Tally {
    stop: Stop,
    scheme: Arc<Scheme>,
    /// What a validator said, by case.
    pub remarks: Vec<(usize, String)>,
    /// Each group's cases that still count.
    counted: Vec<Range<usize>>,
    summaries: Vec<Option<CaseSummary>>,
    /// The cases in which a Windows program wrote CRLF.
    pub with_crlf: Vec<usize>,
    /// The cases in which a function changed an argument, with the indexes of those arguments.
    pub changed_arguments: BTreeMap<usize, Vec<usize>>,
    /// The failed cases that are not held against the submission, since the problem's references are in doubt on them.
    pub doubtful: BTreeSet<usize>,
    next: usize,
    /// The cases that are running, each with the time from which later cases must leave it the host, if there is one.
    running: BTreeMap<usize, Option<Instant>>,
    /// After a time-out that has cost a group its points, the group ends at the first case that needs more CPU time.
    pub listing_limit: Option<Duration>,
    /// The cases that failed in a fresh process.
    failed: BTreeSet<usize>,
    /// The cases that exceeded a limit while printing what could not be right.
    runaway_outputs: BTreeMap<usize, Cause>,
    pub first_failure: Option<(usize, CaseResult)>,
    faults: Vec<(usize, anyhow::Error)>,
}

impl Tally {
    pub(super) fn new(groups: Vec<Range<usize>>, scheme: Arc<Scheme>, stop: Stop) -> Self {
        let summaries = vec![None; groups.last().map_or(0, |group| group.end)];
        Self { stop, scheme, counted: groups, summaries, ..Self::default() }
    }

    pub(super) fn claim(&mut self) -> Option<usize> {
        let group = self.counted.iter().find(|group| group.end > self.next.max(group.start))?;
        let case = self.next.max(group.start);
        if self.faults.iter().any(|(faulty, _)| self.counts(*faulty) && !self.awaits_earlier(*faulty)) {
            return None;
        }
        self.next = case + 1;
        self.running.insert(case, None);
        Some(case)
    }

    /// Takes a case that has a summary, to run it again.
    pub(super) fn reopen(&mut self, case: usize) {
        self.running.insert(case, None);
    }

    /// Whether more cases will run after one with this verdict.
    pub(super) fn goes_on_after(&self, verdict: Verdict) -> bool {
        let has_unclaimed = self.counted.iter().any(|group| group.end > self.next.max(group.start));
        has_unclaimed && (verdict == Verdict::Ac || self.stop != Stop::AtFailure)
    }

    /// The cases before this one in its group.
    fn earlier_in_group(&self, case: usize) -> Range<usize> {
        self.counted.iter().find(|group| group.contains(&case)).map_or(case, |group| group.start)..case
    }

    /// Whether a fresh process has already given the case's group its verdict, so that a failure here ends nothing.
    pub(super) fn follows_failure(&self, case: usize) -> bool {
        self.stop != Stop::AtFailure && self.failed.range(self.earlier_in_group(case)).next().is_some()
    }

    /// Whether the case runs only to be listed in the report: it can change neither the verdict nor the score.
    pub(super) fn is_only_listed(&self, case: usize) -> bool {
        let first_failed = self.failed.range(self.earlier_in_group(case)).next();
        let forfeits =
            |failed: &usize| scheme::forfeited(&self.scheme, *failed).iter().any(|lost| lost.contains(&case));
        self.stop == Stop::AfterTimeOuts && first_failed.is_some_and(forfeits)
    }

    pub(super) fn note_runaway_output(&mut self, case: usize, cause: Cause) {
        if self.stop != Stop::Never {
            self.runaway_outputs.insert(case, cause);
        }
    }

    pub(super) fn runaway_output_before(&self, case: usize) -> Option<&Cause> {
        self.runaway_outputs.range(self.earlier_in_group(case)).next().map(|(_, cause)| cause)
    }

    pub(super) fn counts(&self, case: usize) -> bool {
        self.counted.iter().any(|group| group.contains(&case))
    }

    pub(super) fn awaits_earlier(&self, case: usize) -> bool {
        self.running.range(..case).next().is_some()
    }

    pub(super) fn reserve_host(&mut self, case: usize, from: Instant) {
        self.running.insert(case, Some(from));
    }

    /// Whether an earlier case has reserved the host by now.
    pub(super) fn must_yield(&self, case: usize) -> bool {
        self.running.range(..case).any(|(_, from)| from.is_some_and(|from| from <= Instant::now()))
    }

    /// Whether one time-out is likely to end the run, so that the other cases may as well wait for it.
    pub(super) fn is_decided_by_a_time_out(&self) -> bool {
        matches!(self.stop, Stop::AtFailure | Stop::AfterTimeOuts)
    }

    /// The first time-out of the case's group, if that came earlier and has forfeited the case's points.
    fn time_out_before(&self, case: usize) -> Option<usize> {
        let timed_out = |case: &usize| self.summaries[*case].is_some_and(|summary| summary.verdict == Verdict::Tle);
        let first = self.failed.range(self.earlier_in_group(case)).copied().find(timed_out)?;
        scheme::forfeited(&self.scheme, first).iter().any(|lost| lost.contains(&case)).then_some(first)
    }

    /// The `listing_limit`, if it applies to this case.
    pub(super) fn listing_limit_of(&self, case: usize) -> Option<Duration> {
        self.listing_limit.filter(|_| self.time_out_before(case).is_some())
    }

    /// Whether a group with these verdicts has had cases left out because the program exceeded a limit.
    pub(super) fn gives_up_after(&self, verdicts: &[Verdict]) -> bool {
        verdicts.iter().filter(|verdict| verdict.is_overrun()).count() >= self.max_time_outs()
            || self.listing_limit.is_some() && verdicts.contains(&Verdict::Tle)
    }

    pub(super) fn max_time_outs(&self) -> usize {
        if let Stop::AfterManyTimeOuts(count) = self.stop { count } else { MAX_TIME_OUTS }
    }

    /// Each case's summary, or None for a case that did not run or does not count.
    pub(super) fn counted_summaries(&self) -> Vec<Option<CaseSummary>> {
        self.summaries.iter().enumerate().map(|(case, summary)| summary.filter(|_| self.counts(case))).collect()
    }

    pub(super) fn settled(&self) -> usize {
        self.summaries.iter().flatten().count()
    }

    pub(super) fn record(&mut self, case: usize, result: anyhow::Result<CaseResult>) {
        self.with_crlf.extend(result.as_ref().is_ok_and(|result| result.observed.execution.crlf).then_some(case));
        let summary = match &result {
            Ok(CaseResult { ruling, observed }) => {
                let changed = grade_base::call::changed_arguments(&observed.execution.stdout);
                self.changed_arguments.extend((!changed.is_empty()).then_some((case, changed)));
                self.remarks.extend(ruling.remark.clone().map(|remark| (case, remark)));
                let usage = Some((observed.execution.cpu, observed.execution.memory));
                CaseSummary { verdict: ruling.verdict(), award: ruling.award, usage }
            }
            Err(_) => CaseSummary { verdict: Verdict::Ng, award: None, usage: None },
        };
        self.failed.extend((summary.verdict != Verdict::Ac).then_some(case));
        self.settle(case, summary);
        match result {
            Err(fault) => self.faults.push((case, fault)),
            Ok(result)
                if result.verdict() != Verdict::Ac
                    && self.first_failure.as_ref().is_none_or(|(first, _)| case < *first) =>
            {
                self.first_failure = Some((case, result));
            }
            Ok(_) => {}
        }
    }

    /// The case costs no points, and is left out of the counts.
    pub(super) fn leave_out_doubtful(&mut self, case: usize) {
        self.doubtful.insert(case);
        self.runaway_outputs.remove(&case);
        self.settle(case, CaseSummary { verdict: Verdict::Ac, award: None, usage: None });
    }

    pub(super) fn settle(&mut self, case: usize, summary: CaseSummary) {
        self.running.remove(&case);
        self.summaries[case] = Some(summary);
        let Some(group) = self.counted.iter().find(|group| group.contains(&case)).cloned() else { return };
        self.end_at_slow_case(&group, summary);
        // Where every case can earn points, only time is worth giving them up for.
        let is_counted = |verdict: Verdict| match self.stop {
            Stop::AfterManyTimeOuts(_) => verdict == Verdict::Tle,
            _ => verdict.is_overrun(),
        };
        let has_overrun = |case: &usize| self.summaries[*case].is_some_and(|summary| is_counted(summary.verdict));
        let last = match summary.verdict {
            Verdict::Ac => None,
            Verdict::Ng => Some(case),
            _ if self.stop == Stop::Never => None,
            _ if self.stop == Stop::AtFailure => Some(case),
            verdict if is_counted(verdict) => group.clone().filter(has_overrun).nth(self.max_time_outs() - 1),
            _ => None,
        };
        let Some(last) = last else { return };
        let gives_up = summary.verdict == Verdict::Ng || matches!(self.stop, Stop::AfterManyTimeOuts(_));
        let rest = last + 1..group.end;
        let lost = if gives_up { vec![rest] } else { scheme::forfeited(&self.scheme, last) };
        self.leave_out(lost);
    }

    /// Ends the group before its first case that exceeds the `listing_limit`.
    fn end_at_slow_case(&mut self, group: &Range<usize>, settled: CaseSummary) {
        let Some(limit) = self.listing_limit else { return };
        let is_slow =
            |case: CaseSummary| case.verdict == Verdict::Tle || case.usage.is_some_and(|(cpu, _)| cpu > limit);
        if !is_slow(settled) {
            return;
        }
        let mut slow = group.clone().filter(|case| self.summaries[*case].is_some_and(is_slow));
        if let Some((case, time_out)) = slow.find_map(|case| Some((case, self.time_out_before(case)?))) {
            let lost = scheme::forfeited(&self.scheme, time_out);
            self.leave_out(lost.into_iter().map(|lost| lost.start.max(case)..lost.end).collect());
        }
    }

    fn leave_out(&mut self, cases: Vec<Range<usize>>) {
        for lost in cases {
            for group in self.counted.iter_mut().filter(|group| lost.start < group.end && group.end <= lost.end) {
                group.end = lost.start.max(group.start);
            }
        }
    }

    /// Takes the error of the first counted case that could not be graded.
    pub(super) fn take_fault(&mut self) -> Option<(usize, anyhow::Error)> {
        let faults = std::mem::take(&mut self.faults);
        faults.into_iter().filter(|(case, _)| self.counts(*case)).min_by_key(|(case, _)| *case)
    }
}

#[cfg(test)]
impl Tally {
    pub(super) fn of_groups(groups: Vec<Range<usize>>, stop: Stop) -> Self {
        let unnamed = groups.iter().map(|cases| (String::new(), cases.clone(), 1.0)).collect();
        Self::new(groups, Arc::new(Scheme::of_groups(unnamed, Default::default())), stop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    /// Runs the cases with `workers` at once, finishing them in the order that `picks` gives.
    fn counted(
        verdicts: &[Verdict],
        runs_all: bool,
        lists_quickly: bool,
        workers: usize,
        picks: &[usize],
    ) -> Vec<Range<usize>> {
        let stop = if runs_all { Stop::AfterTimeOuts } else { Stop::AtFailure };
        let mut tally = Tally::of_groups(vec![0..12, 12..verdicts.len()], stop);
        tally.listing_limit = (runs_all && lists_quickly).then_some(Duration::ZERO);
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
            tally.failed.extend((verdicts[case] != Verdict::Ac).then_some(case));
            tally.settle(case, CaseSummary { verdict: verdicts[case], award: None, usage: None });
        }
        assert!(tally.counted.iter().cloned().flatten().all(|case| tally.summaries[case].is_some()));
        tally.counted
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_same_cases_count_with_any_number_of_workers(
            verdicts in prop::collection::vec(prop::sample::select(vec![Verdict::Ac, Verdict::Ac, Verdict::Ac, Verdict::Wa, Verdict::Tle, Verdict::Ole]), 24),
            runs_all: bool,
            lists_quickly: bool,
            workers in 2..8usize,
            picks in prop::collection::vec(0..8usize, 1..24),
        ) {
            prop_assert_eq!(counted(&verdicts, runs_all, lists_quickly, workers, &picks), counted(&verdicts, runs_all, lists_quickly, 1, &[0]));
        }
    }
}
