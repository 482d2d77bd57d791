//! Grades the reference and the labelled submissions as a student's program would be.

use super::{Check, Kind, Status, short_name};
use crate::{
    compile::Workshop,
    diagnostic::Diagnostic,
    engine::{self, Finished, Job},
    problem::Labelled,
    record::{Outcome, Verdict},
    report::phrase,
    source::Source,
    suite::{Oracle, Suite},
    units::{KIB, Size, Time},
};
use anyhow::Result;
use std::sync::Arc;

/// The share of a limit that the reference may use, so that a plainer solution or a slower host still passes.
const HEADROOM: f64 = 0.5;
/// This many cases, spread over all, are answered twice and compared byte for byte.
const REPEATED: usize = 12;

pub fn grade_all(suite: &Arc<Suite>, workshop: &Workshop) -> Result<Vec<Check>> {
    let problem = &suite.problem;
    let sources = problem.reference.iter().chain(problem.submissions.iter().map(|labelled| &labelled.source));
    let jobs: Vec<Job> = sources.map(|source| Job { source: source.clone(), suite: suite.clone() }).collect();
    let stage =
        workshop.progress.stage(format!("Verifying {}", problem.id), Some((jobs.len() * suite.cases.len()) as u64));
    let mut results = Vec::new();
    engine::grade(jobs.into_iter(), engine::Options::default(), workshop, |finished| {
        results.push(finished);
        Ok(())
    })?;
    drop(stage);
    results.sort_by_key(|finished| finished.index);

    let mut results = results.into_iter();
    let mut checks = Vec::new();
    for (source, finished) in problem.reference.iter().zip(&mut results) {
        checks.push(graded(Kind::Reference, source, finished, suite, workshop, |outcome| {
            reference(source, outcome, suite, workshop)
        })?);
    }
    for (labelled, finished) in problem.submissions.iter().zip(results) {
        checks.push(graded(Kind::Submission, &labelled.source, finished, suite, workshop, |outcome| {
            Ok(against_label(labelled, outcome))
        })?);
    }
    Ok(checks)
}

/// `assess` is asked only about a program that got a verdict, and need not name it.
fn graded(
    kind: Kind,
    source: &Source,
    Finished { outcome, fault, .. }: Finished,
    suite: &Suite,
    workshop: &Workshop,
    assess: impl FnOnce(&Outcome) -> Result<Check>,
) -> Result<Check> {
    let check = match fault.map(|fault| fault.downcast::<Diagnostic>()).transpose()? {
        Some(mistake) if workshop.build(source).is_err() => Check::of(kind, Status::Skipped, "", mistake),
        Some(mistake) => Check::of(Kind::Problem, Status::Failed, "", mistake),
        None => assess(&outcome)?,
    };
    Ok(Check { subject: short_name(suite, &source.name), result: Some(outcome), ..check })
}

fn told(outcome: &Outcome) -> String {
    let score = if outcome.groups.len() > 1 { format!(" {}", phrase::score(outcome)) } else { String::new() };
    format!("{}{score} {}", outcome.verdict, phrase::reason(outcome)).trim_end().to_owned()
}

fn against_label(labelled: &Labelled, outcome: &Outcome) -> Check {
    if labelled.verdicts.is_empty() || labelled.verdicts.contains(&outcome.verdict) {
        return Check::new(Kind::Submission, Status::Passed, "", told(outcome));
    }
    let expected: Vec<&str> = labelled.verdicts.iter().map(|verdict| verdict.code()).collect();
    let message = format!("should get {}, but gets {}", expected.join(" or "), told(outcome));
    Check::new(Kind::Submission, Status::Failed, "", message).fix(match outcome.verdict {
        Verdict::Ac => "add a case that it fails, or tighten the limits",
        _ => "mend it or the problem, or move it to the folder of its verdict",
    })
}

fn reference(source: &Source, outcome: &Outcome, suite: &Suite, workshop: &Workshop) -> Result<Check> {
    let check = |status, message: String| Check::new(Kind::Reference, status, "", message);
    if let Some(case) = unsteady_case(suite, workshop)? {
        return Ok(check(
            Status::Failed,
            format!("is not deterministic: two runs of case {case} print different answers"),
        )
        .fix("seed its random numbers, and rely on no clock, address or hash order"));
    }
    if outcome.verdict != Verdict::Ac {
        return Ok(check(Status::Failed, format!("gets {}", told(outcome))).fix(match outcome.verdict {
            Verdict::Tle | Verdict::Mle => "raise the limit, lower the bounds, or improve it",
            _ => "it must print the same every time, agree with the stored answers and satisfy the checker",
        }));
    }

    let limits = suite.limits_for(&workshop.build_own("reference", source)?);
    let (cpu_ms, memory_kib) = (outcome.cpu_ms.unwrap_or(0.0), outcome.memory_kib.unwrap_or(0));
    let time = format!("{} of {}", phrase::time(cpu_ms), Time(limits.cpu));
    let memory = outcome.memory_kib.map(|kib| format!(" and {} of {}", phrase::memory(kib), Size(limits.memory)));
    let used = time + &memory.unwrap_or_default();
    let share = (cpu_ms / 1000.0 / limits.cpu.as_secs_f64()).max((memory_kib * KIB) as f64 / limits.memory as f64);
    Ok(if share > HEADROOM {
        check(Status::Warning, format!("uses over half of a limit: {used}"))
            .fix("raise the limit or lower the bounds, or right solutions will fail on a slower host")
    } else {
        check(Status::Passed, format!("AC, the same when run again, within {used}"))
    })
}

/// A lenient comparison or a checker would let the graded run differ unnoticed.
fn unsteady_case(suite: &Suite, workshop: &Workshop) -> Result<Option<usize>> {
    let mut oracle = Oracle::new(&suite.problem, suite.limits, workshop);
    let visible =
        suite.cases.iter().enumerate().filter(|(index, _)| !suite.problem.groups[suite.group_of(*index)].hidden);
    for (index, case) in visible.step_by(suite.cases.len().div_ceil(REPEATED)) {
        let input = case.input.read()?;
        if oracle.answer(&input)? != oracle.answer(&input)? {
            return Ok(Some(index + 1));
        }
    }
    Ok(None)
}
