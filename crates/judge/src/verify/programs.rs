//! Grades the reference and the labelled submissions as a student's program would be.

use super::{Check, Kind, Status, label, short_name};
use crate::{
    engine::{self, Details, Finished, Job, Options, Passed},
    problem::LabelledSubmission,
    suite::{Oracle, Suite},
};
use anyhow::Result;
use grade_base::{
    diagnostic::Diagnostic,
    source::Source,
    units::{KIB, Size, Time},
};
use grade_lang::{compile, host::Host};
use grade_report::{
    phrase,
    record::{Outcome, Verdict},
};
use std::sync::Arc;

/// The share of a limit that the reference may use, so that a plainer solution or a slower host still passes.
const HEADROOM: f64 = 0.5;
/// This many cases, spread over all, are answered twice and compared byte for byte.
const REPEATED: usize = 12;

pub(super) fn grade_all(suite: &Arc<Suite>, mut passed: Passed, host: &Host) -> Result<Vec<Check>> {
    let problem = &suite.problem;
    let has_label = |labelled: &&LabelledSubmission| !labelled.verdicts.is_empty() || !labelled.expectations.is_empty();
    let (labelled, unlabelled): (Vec<_>, Vec<_>) = problem.submissions.iter().partition(has_label);
    let own_reference =
        problem.reference.iter().find(|source| labelled.iter().all(|other| other.source.name != source.name));
    let sources: Vec<&Source> = labelled.iter().map(|labelled| &labelled.source).collect();

    let all = labelled.iter().any(|labelled| labelled.thorough);
    let waiting: Vec<&Source> = sources.iter().copied().filter(|source| !passed.contains_key(&source.name)).collect();
    let mut fresh = run(&waiting, Options { all, ..Options::default() }, suite, host)?.into_iter();
    let mut results: Vec<Finished> =
        sources.iter().filter_map(|source| passed.remove(&source.name).or_else(|| fresh.next())).collect();
    let is_open = |index: &usize| {
        let Finished { outcome, details, fault, .. } = &results[*index];
        fault.is_none()
            && label::first_unmet(labelled[*index], outcome, details, suite).is_some_and(|unmet| unmet.is_open)
    };
    let open: Vec<usize> = (0..labelled.len()).filter(is_open).collect();
    let again: Vec<&Source> = open.iter().map(|index| sources[*index]).collect();
    let to_the_end = Options { all: true, to_the_end: true, ..Options::default() };
    open.iter().zip(run(&again, to_the_end, suite, host)?).for_each(|(index, finished)| results[*index] = finished);

    let mut checks = Vec::new();
    // A warm runtime does not measure every case.
    let measured = run(own_reference.as_slice(), Options { cold: true, ..Options::default() }, suite, host)?;
    for (source, finished) in own_reference.into_iter().zip(measured) {
        checks.push(graded(Kind::Reference, source, finished, suite, host, |outcome, _| {
            reference(source, outcome, suite, host)
        })?);
    }
    for (labelled, finished) in labelled.into_iter().zip(results) {
        checks.push(graded(Kind::Submission, &labelled.source, finished, suite, host, |outcome, details| {
            Ok(against_label(labelled, outcome, details, suite))
        })?);
    }
    for LabelledSubmission { source, label, .. } in unlabelled {
        let message = format!("`{label}` does not say what to expect");
        checks.push(Check::new(Kind::Submission, Status::Skipped, short_name(suite, &source.name), message));
    }
    Ok(checks)
}

/// Grades the sources, and returns the results in the same order.
fn run(sources: &[&Source], options: Options, suite: &Arc<Suite>, host: &Host) -> Result<Vec<Finished>> {
    let cases = (sources.len() * suite.cases.len()) as u64;
    let _stage = host.progress.stage(format!("Verifying {}", suite.problem.id), Some(cases));
    let jobs = sources.iter().map(|source| Job { source: (*source).clone(), suite: suite.clone() });
    engine::grade_in_order(jobs, options, host)
}

/// The check for one graded program. `assess` is called only if it got a verdict, and need not fill in the subject.
fn graded(
    kind: Kind,
    source: &Source,
    Finished { outcome, details, fault, .. }: Finished,
    suite: &Suite,
    host: &Host,
    assess: impl FnOnce(&Outcome, &Details) -> Result<Check>,
) -> Result<Check> {
    let check = match fault.map(|fault| fault.downcast::<Diagnostic>()).transpose()? {
        Some(mistake) if compile::build(source, host).is_err() => {
            Check::new(kind, Status::Skipped, "", mistake.message)
        }
        Some(mistake) => Check::of(Kind::Problem, Status::Failed, "", mistake),
        None => assess(&outcome, &details)?,
    };
    Ok(Check { subject: short_name(suite, &source.name), result: Some(outcome), ..check })
}

fn told(outcome: &Outcome) -> String {
    let score = if outcome.breakdown.groups.len() > 1 { format!(" {}", phrase::score(outcome)) } else { String::new() };
    format!("{}{score} {}", outcome.verdict, phrase::reason(outcome)).trim_end().to_owned()
}

fn against_label(labelled: &LabelledSubmission, outcome: &Outcome, details: &Details, suite: &Suite) -> Check {
    let is_in_folder = labelled.source.name.rsplit(std::path::is_separator).nth(1) == Some(&labelled.label);
    let tag = if is_in_folder { String::new() } else { format!("({}) ", labelled.label) };
    let Some(unmet) = label::first_unmet(labelled, outcome, details, suite) else {
        return Check::new(Kind::Submission, Status::Passed, "", tag + &told(outcome));
    };
    let message = format!("{tag}should {}, but gets {}", unmet.wanted, told(outcome));
    Check::new(Kind::Submission, Status::Failed, "", message).fix(match outcome.verdict {
        Verdict::Ac => "add a case that it fails, or tighten the limits",
        _ => "mend it or the problem, or move it to the folder of its verdict",
    })
}

fn reference(source: &Source, outcome: &Outcome, suite: &Suite, host: &Host) -> Result<Check> {
    let check = |status, message: String| Check::new(Kind::Reference, status, "", message);
    if let Some(case) = unsteady_case(suite, host)? {
        let message = format!("is not deterministic: two runs of case {case} print different answers");
        let fix = "seed its random numbers, and rely on no clock, address or hash order";
        return Ok(check(Status::Failed, message).fix(fix));
    }
    if outcome.verdict != Verdict::Ac {
        return Ok(check(Status::Failed, format!("gets {}", told(outcome))).fix(match outcome.verdict {
            Verdict::Tle | Verdict::Mle => "raise the limit, lower the bounds, or improve it",
            _ => "it must print the same every time, agree with the stored answers and satisfy the checker",
        }));
    }

    let limits = suite.limits_for(&compile::build_own("reference", source, host)?);
    let (cpu_ms, memory_kib) = (outcome.usage.cpu_ms.unwrap_or(0.0), outcome.usage.memory_kib.unwrap_or(0));
    let time = format!("{} of {}", phrase::time(cpu_ms), Time(limits.cpu));
    let memory = outcome.usage.memory_kib.map(|kib| format!(" and {} of {}", phrase::memory(kib), Size(limits.memory)));
    let used = time + &memory.unwrap_or_default();
    let share = (cpu_ms / 1000.0 / limits.cpu.as_secs_f64()).max((memory_kib * KIB) as f64 / limits.memory as f64);
    Ok(if share > HEADROOM {
        check(Status::Warning, format!("uses over half of a limit: {used}"))
            .fix("raise the limit or lower the bounds, or right solutions will fail on a slower host")
    } else {
        check(Status::Passed, format!("AC, the same when run again, within {used}"))
    })
}

/// A case on which the reference does not repeat its output, which a lenient comparison or a checker would hide.
fn unsteady_case(suite: &Suite, host: &Host) -> Result<Option<usize>> {
    let mut oracle = Oracle::new(&suite.problem, suite.limits, host);
    for (index, case) in suite.cases.iter().enumerate().step_by(suite.cases.len().div_ceil(REPEATED)) {
        let invocation = case.load()?.invocation;
        let mut answer = || oracle.expected_with(&invocation, &[]).map(|expected| expected.stdout);
        match answer().and_then(|first| Ok(first == answer()?)) {
            Ok(true) => {}
            Ok(false) => return Ok(Some(case.number)),
            // The error would quote a hidden case, and grading the reference shows the failure too.
            Err(error) if error.is::<Diagnostic>() && suite.is_hidden(index) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}
