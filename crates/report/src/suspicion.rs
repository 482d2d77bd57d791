//! Notices when a class's results point at the problem, and not at the students.

use crate::record::{Mistake, Outcome, Report, Verdict};
use std::collections::BTreeMap;

/// Fewer students than this may well have made the same mistake.
const MIN_ALIKE: usize = 3;

/// Most of the submissions that are otherwise right fail one case in the same way.
#[derive(Debug, PartialEq)]
pub struct Suspicion<'a> {
    pub problem: &'a str,
    pub case: usize,
    pub alike: usize,
    /// The submissions that fail alike, plus the accepted ones.
    pub otherwise_right: usize,
}

impl std::fmt::Display for Suspicion<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { problem, case, alike, otherwise_right } = self;
        write!(
            out,
            "{alike} of the {otherwise_right} otherwise right submissions to {problem} fail case {case} in the same way. \
             Suspect the reference or the declaration of the input before you return these grades."
        )
    }
}

/// The problems whose results look suspect, each at most once.
pub fn suspicions(report: &Report) -> Vec<Suspicion<'_>> {
    report.problems.iter().filter_map(|problem| suspicion(&problem.id, report)).collect()
}

fn suspicion<'a>(problem: &'a str, report: &Report) -> Option<Suspicion<'a>> {
    let outcomes = || report.results.iter().filter(|outcome| outcome.problem == problem && outcome.student.is_some());
    let mut counts: BTreeMap<(usize, String), usize> = BTreeMap::new();
    for way in outcomes().filter(|outcome| !has_own_mistake(outcome)).filter_map(way_of_failing) {
        *counts.entry(way).or_default() += 1;
    }
    let ((case, _), alike) = counts.into_iter().rev().max_by_key(|(_, count)| *count)?;
    let accepted = outcomes().filter(|outcome| outcome.verdict == Verdict::Ac).count();
    (alike >= MIN_ALIKE && alike > accepted).then_some(Suspicion {
        problem,
        case,
        alike,
        otherwise_right: alike + accepted,
    })
}

/// Whether an explanation blames one of the student's lines. A line that cannot read the input may be right, and the
/// input wrong.
fn has_own_mistake(outcome: &Outcome) -> bool {
    let found = outcome.explanation().filter(|found| found.line.is_some());
    found.is_some_and(|found| !matches!(found.kind, Mistake::MisreadInput | Mistake::PastEndOfInput))
}

/// The first case that it fails and what it prints there, for a submission that passes most cases.
fn way_of_failing(outcome: &Outcome) -> Option<(usize, String)> {
    let failure = outcome.failure.as_ref().filter(|_| outcome.cases.passed * 2 >= outcome.cases.total)?;
    let rows = failure.diff.iter().flat_map(|diff| &diff.rows);
    let spans = rows.flat_map(|row| &row.actual).flat_map(|line| &line.spans);
    let printed = match outcome.verdict {
        Verdict::Wa => spans.map(|span| span.text.as_str()).collect(),
        // An input that the statement rules out crashes each program in its own way.
        Verdict::Re => Verdict::Re.to_string(),
        _ => return None,
    };
    Some((failure.case?, printed))
}
