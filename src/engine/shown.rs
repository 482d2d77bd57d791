//! The one failure that a result shows: made small, with advice, and with no secret in it.

use super::{Job, Options};
use crate::{
    case::Invocation,
    compile::{
        Executable,
        hints::{Evidence, hints},
    },
    judge::{self, Attempt, Probe},
    record::{Failure, Verdict},
};

/// The default is that of an accepted program.
#[derive(Default)]
pub struct Shown {
    pub failure: Option<Failure>,
    /// A hidden case's failure in full, where the teacher asked for it.
    pub revealed: Option<Failure>,
    /// Whole, unless the case is hidden and not revealed.
    pub invocation: Option<Invocation>,
    pub notes: Vec<String>,
}

/// `found` is the attempt on the suite's case at `index`.
pub fn failure(
    job: &Job,
    executable: &Executable,
    index: usize,
    found: Attempt,
    probe: &mut Probe,
    options: Options,
) -> Shown {
    let suite = &job.suite;
    let case = Some(suite.cases[index].number);
    if suite.is_hidden(index) {
        let redacted = Failure { case, ..judge::redact(found.result.verdict()) };
        let mut shown = Shown { failure: Some(redacted), ..Shown::default() };
        if options.reveal {
            let (attempt, failure) = smallest(found, probe);
            shown.revealed = Some(Failure { case, ..failure });
            shown.invocation = Some(attempt.case.invocation);
        }
        return shown;
    }
    // Shrinking a hidden group's sample would show that group's other inputs.
    let (attempt, failure) = if suite.group_of(index).hidden {
        let failure = judge::describe(&found, &probe.judge);
        (found, failure)
    } else {
        smallest(found, probe)
    };
    let mut notes = Vec::from_iter(suite.cases[index].check.hint.clone());
    notes.extend(advice(job, executable, &attempt, probe));
    Shown {
        failure: Some(Failure { case, ..failure }),
        revealed: None,
        invocation: Some(attempt.case.invocation),
        notes,
    }
}

fn smallest(found: Attempt, probe: &mut Probe) -> (Attempt, Failure) {
    let smaller = probe.shrink(&found);
    let shrunk_from = smaller.as_ref().and(found.case.declared.as_ref()).map(|input| input.len());
    let attempt = smaller.unwrap_or(found);
    let failure = Failure { shrunk_from, ..judge::describe(&attempt, &probe.judge) };
    (attempt, failure)
}

fn advice(job: &Job, executable: &Executable, attempt: &Attempt, probe: &mut Probe) -> Vec<String> {
    let (verdict, observed) = (attempt.result.verdict(), &attempt.result.observed);
    let is_interactive = job.suite.problem.is_interactive();
    let mut is_right =
        || probe.judge.check(&attempt.case, observed, &|| false).is_ok_and(|ruling| ruling.cause.is_none());
    let evidence = Evidence {
        verdict,
        compiler_log: &executable.compiler_log,
        stderr: &observed.execution.stderr.text(),
        printed_nothing: observed.execution.stdout.is_empty() && !is_interactive,
        output_was_right: verdict == Verdict::Re && !is_interactive && attempt.case.expected.exit == 0 && is_right(),
        exit_code: observed.execution.ending.exit_code(),
    };
    hints(executable.language.syntax, &job.source, &evidence)
}
