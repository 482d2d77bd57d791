//! The figures and sentences that the page shows.

use super::{card::MistakeCard, mistakes};
use crate::{
    gradebook::{Gradebook, IndexedOutcome},
    record::{Outcome, Points, ProblemFacts, Report, Verdict},
};
use grade_base::text::counted;
use itertools::Itertools;

const SCORE_BANDS: usize = 10;

/// A rounded percentage, which is 0 only for none and 100 only for all.
pub(super) fn percent(part: usize, whole: usize) -> usize {
    match part {
        0 => 0,
        _ if part >= whole => 100,
        _ => ((200 * part + whole) / (2 * whole)).clamp(1, 99),
    }
}

pub(super) struct VerdictCounts {
    /// Only the verdicts that occur.
    pub counts: Vec<(Verdict, usize)>,
    pub accepted: usize,
    pub graded: usize,
}

impl VerdictCounts {
    fn of<'a>(outcomes: impl Iterator<Item = &'a Outcome> + Clone) -> Self {
        let count = |verdict: Verdict| outcomes.clone().filter(|outcome| outcome.verdict == verdict).count();
        let counts = Verdict::ALL.into_iter().map(|verdict| (verdict, count(verdict))).filter(|(_, count)| *count > 0);
        let graded = outcomes.clone().filter(|outcome| outcome.verdict.is_graded()).count();
        Self { counts: counts.collect(), accepted: count(Verdict::Ac), graded }
    }

    pub(super) fn rate(&self) -> String {
        if self.graded == 0 { "–".into() } else { format!("{}%", percent(self.accepted, self.graded)) }
    }
}

pub(super) struct Statistics {
    pub tally: VerdictCounts,
    pub cases_run: usize,
    /// The MISSING and NG results for which the teacher has set no score.
    pub missing: usize,
    pub not_graded: usize,
    /// The mean and the median are over the students who have a total.
    pub mean: Option<Points>,
    pub median: Option<Points>,
    pub bands: Vec<HistogramBin>,
}

/// A column of the chart of totals.
pub(super) struct HistogramBin {
    pub label: String,
    pub students: usize,
    /// The column's height, in percent of the tallest.
    pub height: usize,
}

impl Statistics {
    pub(super) fn of(report: &Report, book: &Gradebook) -> Self {
        let totals = book.rows.iter().filter_map(|row| Some(row.total()?.0)).sorted_by(f64::total_cmp).collect_vec();
        let (count, best) = (totals.len(), book.max_total().0);
        let mut students = [0; SCORE_BANDS];
        for total in &totals {
            students[((total * SCORE_BANDS as f64 / best) as usize).min(SCORE_BANDS - 1)] += 1;
        }
        let tallest = students.into_iter().max().unwrap_or_default();
        let edge = |band: usize| Points(best * band as f64 / SCORE_BANDS as f64);
        let band = |at: usize| HistogramBin {
            label: format!("{} to {}{}", edge(at), if at + 1 < SCORE_BANDS { "under " } else { "" }, edge(at + 1)),
            students: students[at],
            height: percent(students[at], tallest),
        };
        let unscored = |verdict| report.results.iter().filter(|it| it.score.is_none() && it.verdict == verdict).count();
        Self {
            tally: VerdictCounts::of(report.results.iter()),
            missing: unscored(Verdict::Missing),
            not_graded: unscored(Verdict::Ng),
            cases_run: report.results.iter().map(|outcome| outcome.cases.run).fold(0, usize::saturating_add),
            mean: (count > 0).then(|| Points(totals.iter().sum::<f64>() / count as f64)),
            median: (count > 0).then(|| Points(totals[(count - 1) / 2].midpoint(totals[count / 2]))),
            bands: (0..SCORE_BANDS).map(band).collect(),
        }
    }
}

pub(super) struct ProblemSummary<'a> {
    pub facts: &'a ProblemFacts,
    pub tally: VerdictCounts,
    pub failing: usize,
    pub has_map: bool,
    pub mistakes: Vec<MistakeCard<'a>>,
    /// The results that fail in a way that no other does.
    pub alone: Vec<IndexedOutcome<'a>>,
}

impl<'a> ProblemSummary<'a> {
    pub(super) fn all(report: &'a Report) -> Vec<Self> {
        let indexed = report.results.iter().enumerate().map(|(index, outcome)| IndexedOutcome { index, outcome });
        let mut entries = indexed.into_group_map_by(|entry| &*entry.outcome.problem);
        let problem = |facts: &'a ProblemFacts| {
            let entries = entries.remove(&*facts.id).unwrap_or_default();
            let (groups, alone) = mistakes::common(&entries);
            Self {
                facts,
                failing: entries.iter().filter(|entry| mistakes::is_failure(entry.outcome)).count(),
                tally: VerdictCounts::of(entries.iter().map(|entry| entry.outcome)),
                has_map: entries.iter().any(|entry| !entry.outcome.breakdown.failed.is_empty()),
                mistakes: groups.into_iter().map(|group| MistakeCard::of(group, facts)).collect(),
                alone,
            }
        };
        report.problems.iter().map(problem).collect()
    }

    pub(super) fn coverage(&self) -> String {
        match self.facts.exhaustive {
            true => format!("every legal input ({})", self.facts.cases),
            false => counted(self.facts.cases, "case"),
        }
    }
}
