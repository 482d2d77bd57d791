//! Turns a graded submission into its `Outcome`: the failure to show, made small, and hints.

use super::{Context, Details, Job, score, tally::Tally};
use crate::{
    compile::{
        CompileError, Executable,
        hints::{Evidence, hints},
    },
    diagnostic::Diagnostic,
    judge::{self, CaseResult, Judge},
    record::{Failure, Outcome, Points, Verdict},
    sandbox::Ending,
    suite::{Oracle, Trial},
};
use anyhow::{Result, bail, ensure};
use bytes::Bytes;
use std::time::{Duration, Instant};

const SHRINK_BUDGET: Duration = Duration::from_secs(5);

fn blank(job: &Job, verdict: Verdict, context: &Context<'_>) -> Outcome {
    let isolation = Some(context.host.isolation);
    Outcome { verdict, isolation, failure: None, ..Outcome::not_graded(&job.source.name, &job.suite.facts, "") }
}

pub fn compile_error(job: &Job, error: CompileError, context: &Context<'_>) -> Outcome {
    let evidence = Evidence {
        verdict: Verdict::Ce,
        compiler_log: &error.log,
        stderr: "",
        printed_nothing: false,
        output_was_right: false,
        exit_code: None,
    };
    let notes = [error.notes, hints(error.language.syntax, &job.source, &evidence)].concat();
    let log = Some(error.log).filter(|log| !log.is_empty());
    Outcome {
        language: Some(error.language.name),
        score: Some(Points(0.0)),
        failure: Some(Failure {
            line: error.line,
            column: error.column,
            summary: error.summary,
            log,
            ..Failure::default()
        }),
        notes,
        ..blank(job, Verdict::Ce, context)
    }
}

pub fn outcome(
    job: &Job,
    executable: &Executable,
    mut tally: Tally,
    judge: &mut Judge,
    context: &Context<'_>,
) -> Result<(Outcome, Details)> {
    let suite = &job.suite;
    context.host.progress.check()?;
    let is_hidden = |case: usize| suite.problem.groups[suite.group_of(case)].hidden;
    match tally.take_fault() {
        // A checker's complaint may quote the case.
        Some((case, fault)) if is_hidden(case) && fault.is::<Diagnostic>() => {
            bail!(Diagnostic::new(format!("case {}, which is hidden, could not be judged", case + 1)))
        }
        Some((_, fault)) => return Err(fault),
        None => {}
    }
    let mut outcome = Outcome { notes: executable.notes.clone(), ..blank(job, Verdict::Ac, context) };
    if tally.with_crlf.iter().any(|case| tally.counts(*case)) {
        outcome.notes.push("This Windows program ends its lines with CRLF, which counts as LF.".into());
    }
    let details = score::fill_in(&mut outcome, suite, &tally, context)?;
    let Some((case, result)) = tally.first_failure else { return Ok((outcome, details)) };

    outcome.verdict = result.verdict;
    if result.verdict == Verdict::Tle && suite.problem.derived_time.is_some() {
        let note = "The problem states no time limit, so this one comes from how long its own solutions take here.";
        outcome.notes.push(note.into());
    }
    let mut failure = if is_hidden(case) {
        judge::redact(result.verdict)
    } else {
        let data = &suite.cases[case];
        let found = Shown { trial: data.load()?, result };
        let (original_bytes, smaller) = (found.trial.input.len(), shrink(job, case, &found, judge, context));
        let (name, shrunk_from) =
            if smaller.is_some() { (None, Some(original_bytes)) } else { (data.name.clone(), None) };
        let shown = smaller.unwrap_or(found);
        outcome.notes.extend(advice(job, executable, &shown, judge));
        Failure { case_name: name, shrunk_from, ..judge::describe(&shown.result, &suite.referee, &shown.trial) }
    };
    failure.case = Some(case + 1);
    outcome.failure = Some(failure);
    ensure!(executable.is_intact(), "the program's files in the cache were changed or removed while it ran");
    Ok((outcome, details))
}

struct Shown {
    trial: Trial,
    result: CaseResult,
}

/// A smaller legal input that fails in the same way. Passing a limit takes a large input, so only
/// wrong answers and crashes are tried.
fn shrink(job: &Job, case: usize, found: &Shown, judge: &mut Judge, context: &Context<'_>) -> Option<Shown> {
    let (suite, verdict) = (&job.suite, found.result.verdict);
    let group = suite.group_of(case);
    let is_worthwhile = !suite.sections[group].exhaustive && matches!(verdict, Verdict::Wa | Verdict::Pe | Verdict::Re);
    let declaration = suite.problem.groups[group].declaration.as_ref().filter(|_| is_worthwhile)?;

    let deadline = Instant::now() + SHRINK_BUDGET;
    let cancelled = || context.host.progress.is_interrupted() || Instant::now() > deadline;
    let mut oracle = Oracle::new(&suite.problem, suite.limits, context.host);
    let mut attempt = |input: &[u8]| {
        let answer = if cancelled() { None } else { oracle.answer(input).ok() }?;
        let trial = Trial::new(Bytes::copy_from_slice(input), answer);
        let result = judge.run(&trial, &cancelled).ok()?;
        let fails_alike = result.verdict == verdict
            && (verdict != Verdict::Re || result.execution.ending == found.result.execution.ending);
        fails_alike.then(|| Shown { trial, result })
    };
    let mut latest = None;
    let smallest = declaration
        .shrink(&found.trial.input, deadline, &mut |input| attempt(input).map(|shown| latest = Some(shown)).is_some());
    latest
        .filter(|shown| shown.trial.input == smallest)
        .or_else(|| attempt(&smallest))
        .filter(|shown| shown.trial.input != found.trial.input)
}

fn advice(job: &Job, executable: &Executable, shown: &Shown, judge: &mut Judge) -> Vec<String> {
    let CaseResult { verdict, execution, .. } = &shown.result;
    let mut is_right = || {
        judge.judge_output(&shown.trial, &execution.stdout, &|| false).is_ok_and(|ruling| ruling.verdict == Verdict::Ac)
    };
    let evidence = Evidence {
        verdict: *verdict,
        compiler_log: &executable.compiler_log,
        stderr: &execution.stderr.text(),
        printed_nothing: execution.stdout.is_empty() && !job.suite.problem.is_interactive(),
        output_was_right: *verdict == Verdict::Re && !job.suite.problem.is_interactive() && is_right(),
        exit_code: match execution.ending {
            Ending::Exited(code) => Some(code),
            Ending::Crashed(_) => None,
        },
    };
    hints(executable.language.syntax, &job.source, &evidence)
}
