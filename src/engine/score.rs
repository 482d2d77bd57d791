//! Counts and points, from the cases that count.

use super::{
    Context,
    scheme::{self, Score},
    tally::{MAX_TIME_OUTS, Mark, Tally},
};
use crate::{
    diagnostic::Diagnostic,
    record::{FailedCases, GroupScore, Outcome, Points, Verdict},
    sandbox::{Kill, Limits, Request, Sandbox},
    source::Source,
    suite::Suite,
    text,
    units::{KIB, MIB},
};
use anyhow::{Result, bail};
use std::time::Duration;

/// What an outcome leaves out, for the problem's author.
#[derive(Default)]
pub struct Details {
    /// By case; none for a case that did not run or does not count.
    pub marks: Vec<Option<Mark>>,
    pub remarks: Vec<(usize, String)>,
    /// Each part of the problem's scheme, the whole first.
    pub scores: Vec<(String, Score)>,
}

pub fn fill_in(outcome: &mut Outcome, suite: &Suite, tally: &Tally, context: &Context<'_>) -> Result<Details> {
    count_groups(outcome, suite, tally, context.options.by_share);
    let marks = tally.marks.iter().enumerate().map(|(case, mark)| mark.filter(|_| tally.counts(case))).collect();
    let mut details = Details { marks, remarks: tally.remarks.clone(), scores: Vec::new() };
    let Some(scheme) = &suite.problem.scoring else {
        if details.marks.iter().flatten().any(|mark| mark.award.is_some()) && suite.problem.max_score() > 0.0 {
            bail!(Diagnostic::new("the problem's checker gives points to a case, and the problem's cases have none"));
        }
        return Ok(details);
    };
    let mut run =
        |source: &Source, arguments: &[String], input: &str| run_grader(suite, source, arguments, input, context);
    details.scores = scheme::add_up(scheme, &details.marks, &mut run)?;
    let total = details.scores[0].1.points;
    outcome.score = Some(Points(total));
    for group in &mut outcome.groups {
        let earned = details.scores.iter().find(|(name, _)| *name == group.name);
        group.score = Points(earned.map_or(0.0, |(_, score)| score.points.min(group.max_score.0)));
    }
    if tally.first_failure.is_none() && total < suite.facts.max_score.0 {
        outcome
            .notes
            .push("Every case is accepted, but the problem's checker gives some less than full points.".into());
    }
    Ok(details)
}

fn run_grader(
    suite: &Suite,
    source: &Source,
    arguments: &[String],
    input: &str,
    context: &Context<'_>,
) -> Result<String> {
    let limits = Limits::new(Duration::from_secs(30), 2048 * MIB, MIB);
    let mut sandbox = Sandbox::new(context.host.isolation, suite.graders[&source.name].program(&limits));
    let request = Request { arguments, ..Request::new(input.as_bytes(), limits) };
    let execution = sandbox.run(request, &|| context.host.progress.is_interrupted())?;
    if matches!(execution.killed, Some(Kill::Starved | Kill::Cancelled)) {
        bail!("the host was too busy to run the grader");
    } else if !execution.succeeded() {
        let said = text::clip(execution.stderr.text().trim(), 300);
        bail!(Diagnostic::new(format!("the problem's grader {}: {said}", execution.ending)));
    }
    Ok(String::from_utf8_lossy(&execution.stdout).into_owned())
}

fn count_groups(outcome: &mut Outcome, suite: &Suite, tally: &Tally, by_share: bool) {
    let mut total = 0.0;
    for ((group, section), counted) in suite.problem.groups.iter().zip(&suite.sections).zip(&tally.counted) {
        let marks: Vec<(usize, Mark)> = counted.clone().filter_map(|case| Some((case, tally.marks[case]?))).collect();
        let count = |verdict: Verdict| marks.iter().filter(|(_, mark)| mark.verdict == verdict).count();
        let passed = count(Verdict::Ac);
        outcome.cases.run += marks.len();
        outcome.cases.passed += passed;
        if count(Verdict::Tle) >= MAX_TIME_OUTS {
            outcome.cases.skipped += section.cases.len() - marks.len();
        }
        marks.iter().for_each(|(case, mark)| note_case(outcome, case + 1, mark));

        let share = passed as f64 / section.cases.len() as f64;
        let score = Points(group.points * if by_share { share } else { share.floor() });
        total += score.0;
        if !group.name.is_empty() {
            let failed = marks.iter().map(|(_, mark)| mark.verdict).find(|verdict| *verdict != Verdict::Ac);
            let verdict = failed.or(marks.first().map(|_| Verdict::Ac));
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
