//! Turns a graded submission into its `Outcome`.

mod rules;

use super::{Context, Details, Finished, Job, shown::Graded, tally::Tally, units};
use crate::{
    explain::{self, Evidence},
    judge::{Attempt, Probe},
    problem::Scoring,
    suite::Suite,
};
use anyhow::{Result, bail, ensure};
use grade_base::{
    diagnostic::Diagnostic,
    text::{self, counted},
};
use grade_lang::compile::{CompileError, Executable};
use grade_report::record::{Advice, Breakdown, CaseCounts, Failure, Outcome, Points, ResourceUsage, Verdict};

pub(super) fn compile_error(index: usize, job: &Job, error: CompileError, context: &Context<'_>) -> Finished {
    let hints = explain::hints(error.language.syntax, &job.source, &Evidence::of_compile_error(&error.log));
    let mut notes = error.notes;
    notes.extend(job.suite.problem.origin.replaces_bundled.clone());
    notes.extend(hints.iter().map(grade_report::hint::sentence));
    let log = Some(error.log).filter(|log| !log.is_empty());
    let failure = Failure {
        file: error.file,
        line: error.line,
        column: error.column,
        summary: error.summary,
        log,
        ..Failure::default()
    };
    let outcome = Outcome {
        language: Some(error.language.name),
        score: Some(Points(0.0)),
        usage: ResourceUsage { isolation: Some(context.host.isolation), ..ResourceUsage::default() },
        failure: Some(failure),
        advice: Advice { notes, hints },
        ..Outcome::new(&job.source.name, &job.suite.facts, Verdict::Ce)
    };
    Finished::new(index, outcome)
}

pub(super) fn graded(
    index: usize,
    job: &Job,
    executable: &Executable,
    mut tally: Tally,
    probe: &mut Probe,
    context: &Context<'_>,
) -> Result<Finished> {
    let (suite, host) = (&job.suite, context.host);
    host.progress.check()?;
    match tally.take_fault() {
        // A checker's complaint may quote the case.
        Some((case, fault)) if suite.is_hidden(case) && fault.is::<Diagnostic>() => {
            let number = suite.cases[case].number;
            bail!(Diagnostic::new(format!("case {number}, which is hidden, could not be judged")))
        }
        // With the case's name, `grade report` can hide the complaint where it has to.
        Some((case, fault)) => {
            let mut finished = Finished::not_graded(index, job, fault);
            let failures = finished.outcome.failure.iter_mut();
            failures.for_each(|failure| failure.case_name.clone_from(&suite.cases[case].name));
            return Ok(finished);
        }
        None => {}
    }
    let breaches = rules::check(job, executable, host)?;
    let doubtful = tally.doubtful.iter().copied().filter(|case| tally.counts(*case)).collect();
    let details = Details { doubtful, ..Details::new(tally.counted_summaries(), tally.remarks.clone(), suite, host)? };
    let cases = details.counts(suite, &tally);
    if tally.first_failure.is_none() && details.doubtful.len() > cases.passed {
        let message =
            "most cases were failed, and are in doubt: the problem's own solutions or its checker fail there too";
        bail!(Diagnostic::new(message).fix("mend the problem's references, its checker or its validator"));
    }
    let verdict = tally.first_failure.as_ref().map_or(Verdict::Ac, |(_, result)| result.verdict());
    let mut notes = executable.notes.clone();
    notes.extend(note_on_changed_argument(&tally, probe));
    notes.extend(notes_on_the_run(suite, &tally, &details, verdict, cases));

    let shown = match tally.first_failure {
        None => None,
        Some((case, result)) => {
            let found = Attempt { case: suite.cases[case].load()?, result };
            let graded = Graded { job, executable, details: &details, options: context.options, host };
            let shown = match suite.group_of(case).unit_tests {
                Some(_) => units::shown(case, found, suite, context.options.reveal),
                None => graded.failure(case, found, probe),
            };
            ensure!(executable.is_intact(), "the program's files in the cache were changed or removed while it ran");
            Some(shown)
        }
    };
    let shown = shown.unwrap_or_default();
    notes.extend(shown.notes);
    let outcome = Outcome {
        language: Some(executable.language.name.clone()),
        score: Some(details.total()),
        usage: ResourceUsage {
            cpu_ms: details.peak_cpu_ms(),
            memory_kib: details.peak_memory_kib(),
            isolation: Some(host.isolation),
        },
        failure: shown.failure,
        revealed: shown.revealed,
        advice: Advice { notes, hints: shown.hints },
        breakdown: Breakdown {
            failed: details.failed(suite),
            not_run: details.not_run(suite),
            groups: details.groups(suite),
            tests: Vec::new(),
        },
        cases,
        ..Outcome::new(&job.source.name, &suite.facts, verdict)
    };
    let outcome = rules::enforce(breaches, outcome);
    let rests_on_one_reference = shown.rests_on_one_reference;
    Ok(Finished { details, failing: shown.case, rests_on_one_reference, ..Finished::new(index, outcome) })
}

fn fails_on_legacy_text(suite: &Suite, tally: &Tally) -> bool {
    let failing = tally.first_failure.as_ref().and_then(|(case, _)| suite.cases[*case].load().ok());
    failing
        .is_some_and(|case| text::is_legacy_text(&case.invocation.stdin) || text::is_legacy_text(&case.expected.stdout))
}

/// Goes by the first case in which the function changed an argument that `mutates` does not name.
fn note_on_changed_argument(tally: &Tally, probe: &mut Probe) -> Option<String> {
    let suite = probe.suite;
    let signature = &suite.problem.interface.callee.as_ref()?.signature;
    let is_free = |index: &usize| !signature.effects.mutates.contains(index);
    let mut cases = tally.changed_arguments.iter().filter(|(case, _)| tally.counts(**case) && !suite.is_hidden(**case));
    let (case, changed) = cases.find(|(_, changed)| changed.iter().any(is_free))?;
    let reference = probe.oracle.observe(&suite.cases[*case].load().ok()?.invocation).ok()?;
    let allowed = grade_base::call::changed_arguments(&reference.execution.stdout);
    let index = changed.iter().find(|index| is_free(index) && !allowed.contains(index))?;
    let name = &signature.parameters.get(*index)?.name;
    Some(format!("The function changes its argument `{name}`, which the reference leaves as it was."))
}

fn notes_on_the_run(
    suite: &Suite,
    tally: &Tally,
    details: &Details,
    verdict: Verdict,
    cases: CaseCounts,
) -> Vec<String> {
    let mut notes = Vec::from_iter(suite.problem.origin.replaces_bundled.clone());
    if tally.with_crlf.iter().any(|case| tally.counts(*case)) {
        notes.push("This Windows program ends its lines with CRLF, which counts as LF.".into());
    }
    if verdict == Verdict::Ac && suite.scoring.is_none() && details.total() < suite.facts.max_score {
        notes.push("Every case is accepted, but the problem's checker gives some less than full points.".into());
    }
    if let Some(name) = suite.problem.origin.guessed_encoding.filter(|_| verdict != Verdict::Ac) {
        notes
            .push(format!("A file of the problem is not Unicode, and was read as {name}. `--encoding` names another."));
    } else if matches!(verdict, Verdict::Wa | Verdict::Pe | Verdict::Re)
        && text::stated_encoding().is_none()
        && fails_on_legacy_text(suite, tally)
    {
        notes.push("The failing test is not UTF-8. If it is text, `--encoding` names what it is.".into());
    }
    if !details.doubtful.is_empty() {
        notes.push(format!(
            "It failed {} that the statement may not allow, so that does not count: the problem's own solutions disagree there, or show undefined behaviour.",
            counted(details.doubtful.len(), "input")
        ));
    }
    if verdict == Verdict::Tle && suite.derives_time {
        let note = "The problem states no time limit, so this one comes from how long its own solutions take here.";
        notes.push(note.into());
    }
    if suite.scoring == Some(Scoring::Share) && cases.skipped > 0 {
        let (skipped, time_outs) = (counted(cases.skipped, "case"), tally.max_time_outs());
        notes.push(format!("The score is a lower bound: after {time_outs} time-outs, {skipped} did not run."));
    }
    let wrong = details
        .summaries
        .iter()
        .flatten()
        .filter(|summary| !matches!(summary.verdict, Verdict::Ac | Verdict::Pe))
        .count();
    if verdict == Verdict::Pe && wrong > 0 {
        notes.push(format!(
            "Mending the whitespace is not enough: it is also really wrong on {}.",
            counted(wrong, "case")
        ));
    }
    notes
}
