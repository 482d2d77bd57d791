//! Notices when a class's results point at the problem, and not at the students.

use crate::record::{Mistake, Outcome, Report, Verdict};
use itertools::Itertools;

/// Fewer students than this may well have made the same mistake.
const MIN_ALIKE: usize = 3;

/// A warning for each problem on which most of the submissions that are otherwise right fail one case in the same way.
pub fn suspicions(report: &Report) -> Vec<String> {
    report.problems.iter().filter_map(|problem| suspicion(&problem.id, report)).collect()
}

fn suspicion(problem: &str, report: &Report) -> Option<String> {
    let outcomes = || report.results.iter().filter(|outcome| outcome.problem == problem && outcome.student.is_some());
    let ways = outcomes().filter(|outcome| !has_own_mistake(outcome)).filter_map(way_of_failing);
    let (alike, (case, _)) = ways.sorted().rev().dedup_with_count().max_by_key(|(count, _)| *count)?;
    let accepted = outcomes().filter(|outcome| outcome.verdict == Verdict::Ac).count();
    let otherwise_right = alike + accepted;
    (alike >= MIN_ALIKE && alike > accepted).then(|| {
        format!(
            "{alike} of the {otherwise_right} otherwise right submissions to {problem} fail case {case} in the same way. \
             Suspect the reference or the declaration of the input before you return these grades."
        )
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
    let printed = match outcome.verdict {
        Verdict::Wa => failure.diff.as_ref().map(|diff| diff.actual_text()).unwrap_or_default(),
        // An input that the statement rules out crashes each program in its own way.
        Verdict::Re => Verdict::Re.to_string(),
        _ => return None,
    };
    Some((failure.case?, printed))
}
