//! Counts and points, from the cases that count.

use super::tally::{MAX_TIME_OUTS, Mark, Tally};
use crate::{
    record::{FailedCases, GroupScore, Outcome, Points, Verdict},
    suite::Suite,
    units::KIB,
};

pub fn fill_in(outcome: &mut Outcome, suite: &Suite, tally: &Tally, by_share: bool) {
    let mut total = 0.0;
    for ((group, section), counted) in suite.problem.groups.iter().zip(&suite.sections).zip(&tally.counted) {
        let marks: Vec<(usize, Mark)> = counted.clone().filter_map(|case| Some((case, tally.marks[case]?))).collect();
        let count = |verdict: Verdict| marks.iter().filter(|(_, mark)| mark.verdict == verdict).count();
        let passed = count(Verdict::Ac);
        outcome.cases.run += marks.len();
        outcome.cases.passed += passed;
        if count(Verdict::Tle) == MAX_TIME_OUTS {
            outcome.cases.skipped += section.cases.len() - marks.len();
        }
        marks.iter().for_each(|(case, mark)| note_case(outcome, case + 1, mark));

        let share = passed as f64 / section.cases.len() as f64;
        let score = Points(group.points * if by_share { share } else { share.floor() });
        total += score.0;
        if !group.name.is_empty() {
            let failed = marks.iter().map(|(_, mark)| mark.verdict).find(|verdict| *verdict != Verdict::Ac);
            let verdict = Some(failed.unwrap_or(Verdict::Ac));
            outcome.groups.push(GroupScore {
                name: group.name.clone(),
                verdict,
                score,
                max_score: Points(group.points),
                hidden: group.hidden,
            });
        }
    }
    outcome.score = Some(Points(total));
}

fn note_case(outcome: &mut Outcome, number: usize, mark: &Mark) {
    if let Some((cpu, memory)) = mark.usage {
        let milliseconds = (cpu.as_secs_f64() * 1e4).round() / 10.0;
        outcome.cpu_ms = Some(outcome.cpu_ms.unwrap_or_default().max(milliseconds));
        outcome.memory_kib = outcome.memory_kib.max(Some(memory / KIB));
    }
    match outcome.failed.last_mut() {
        _ if mark.verdict == Verdict::Ac => {}
        Some(run) if run.verdict == mark.verdict && run.last + 1 == number => run.last = number,
        _ => outcome.failed.push(FailedCases { first: number, last: number, verdict: mark.verdict }),
    }
}
