//! The one failure that a result shows: made small, with advice, and with no secret in it.

use super::{Details, Job, Options};
use crate::{
    case::{Case, Cause},
    explain::{self, Evidence, Explained, Subject},
    judge::{self, Attempt, Probe},
    suite::saved,
};
use grade_lang::{compile::Executable, host::Host};
use grade_report::record::{Failure, Hint, Mistake, Verdict};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Instant,
};

/// The failure to show, with its hints. The default, with no failure, is for an accepted program.
#[derive(Default)]
pub(super) struct Shown {
    pub failure: Option<Failure>,
    /// A hidden case's failure in full, where the teacher asked for it.
    pub revealed: Option<Failure>,
    /// The failing case in full. None if it is hidden and not revealed.
    pub case: Option<Case>,
    pub hints: Vec<Hint>,
    pub notes: Vec<String>,
    /// See `Finished::rests_on_one_reference`.
    pub rests_on_one_reference: bool,
}

/// A submission whose verdict and score are settled.
pub(super) struct Graded<'a> {
    pub job: &'a Job,
    pub executable: &'a Executable,
    pub details: &'a Details,
    pub options: Options,
    pub host: &'a Host,
}

impl Graded<'_> {
    /// Shrinks, explains and describes `found`, the failed run of the suite's case at `index`.
    pub(super) fn failure(&self, index: usize, found: Attempt, probe: &mut Probe) -> Shown {
        let suite = &self.job.suite;
        let case = Some(suite.cases[index].number);
        let warm = (!self.options.cold).then_some(self.executable);
        if suite.is_hidden(index) {
            let redacted = Failure { case, ..judge::redact(found.result.verdict()) };
            let mut shown = Shown { failure: Some(redacted), ..Shown::default() };
            if self.options.reveal {
                let smaller = probe.shrink(&found, warm);
                shown.revealed = Some(Failure { case, ..describe(&found, smaller.as_ref(), probe) });
                shown.case = Some(smaller.unwrap_or(found).case);
            }
            return shown;
        }
        // Shrinking a hidden group's sample would show that group's other inputs.
        let shrunk = if suite.group_of(index).hidden { None } else { probe.shrink(&found, warm) };
        let hints = self.hints(shrunk.as_ref().unwrap_or(&found), probe);
        let explained = self.explain(shrunk.as_ref().unwrap_or(&found), &hints, probe);
        let smaller = explained.smaller.or(shrunk);
        let mut failure =
            Failure { case, explanation: explained.explanation, ..describe(&found, smaller.as_ref(), probe) };
        let has_overrun = failure.explanation.as_ref().is_some_and(|found| found.kind == Mistake::OutOfBounds);
        if has_overrun && matches!(found.result.ruling.cause, Some(Cause::WallLimit(_))) {
            failure.summary = "made an invalid memory access, and did not end in time".into();
        }

        let attempt = smaller.unwrap_or(found);
        let mut notes = Vec::from_iter(suite.cases[index].check.hint.clone());
        if self.passes_with_final_newline(&attempt.case, probe) {
            let note = "This test's input does not end in a newline. The program passes it when one is added.";
            notes.push(note.into());
        }
        let has_one_reference = suite.problem.inputs.other_references.as_ref().is_some_and(Vec::is_empty);
        let rests_on_one_reference =
            has_one_reference && attempt.result.verdict() == Verdict::Wa && !suite.cases[index].is_saved_file;
        if rests_on_one_reference {
            let note = "The expected answer is that of the collection's only reference, and nobody has checked it on this input.";
            notes.push(note.into());
        }
        notes.extend(hints.iter().map(grade_report::hint::sentence));
        Shown { failure: Some(failure), revealed: None, case: Some(attempt.case), hints, notes, rests_on_one_reference }
    }

    fn passes_with_final_newline(&self, case: &Case, probe: &mut Probe) -> bool {
        if !saved::lacks_final_newline(&case.invocation.stdin) {
            return false;
        }
        let mut ended = case.clone();
        ended.invocation.stdin = [&case.invocation.stdin[..], b"\n"].concat().into();
        let result = probe.judge.run(&ended, &|| self.host.progress.is_interrupted());
        result.is_ok_and(|result| result.verdict() == Verdict::Ac)
    }

    fn explain(&self, shown: &Attempt, hints: &[Hint], probe: &mut Probe) -> Explained {
        if !self.options.explain {
            return Explained::default();
        }
        let summaries = &self.details.summaries;
        let passes = summaries.iter().flatten().filter(|summary| summary.verdict == Verdict::Ac);
        let subject = Subject {
            suite: &self.job.suite,
            source: &self.job.source,
            executable: self.executable,
            host: self.host,
            verdicts: summaries.iter().map(|summary| summary.map(|summary| summary.verdict)).collect(),
            quickest_pass: passes.filter_map(|summary| Some(summary.usage?.0)).min(),
            started: Instant::now(),
        };
        // Not even a bug in explaining may cost the verdict.
        catch_unwind(AssertUnwindSafe(|| explain::explain(&subject, shown, hints, probe))).unwrap_or_default()
    }

    fn hints(&self, attempt: &Attempt, probe: &mut Probe) -> Vec<Hint> {
        let (verdict, observed) = (attempt.result.verdict(), &attempt.result.observed);
        let is_interactive = self.job.suite.problem.is_interactive();
        let mut is_right =
            || probe.judge.check(&attempt.case, observed, &|| false).is_ok_and(|ruling| ruling.cause.is_none());
        // A sanitizer's finding comes from another run than this one, which ended well.
        let ended_badly = verdict == Verdict::Re && !observed.execution.succeeded();
        let expected = &attempt.case.expected;
        let should_print = !is_interactive && (!expected.stdout.is_empty() || expected.check.matches.is_some());
        let interface = &self.job.suite.problem.interface;
        let files = attempt.case.invocation.files.iter().chain(&self.executable.harnessed.working_files);
        let given_files: Vec<&str> =
            files.map(|file| file.path.as_str()).chain(interface.streams.input.as_deref()).collect();
        let evidence = Evidence {
            verdict,
            compiler_log: &self.executable.compiler_log,
            stderr: &observed.execution.stderr.text(),
            printed_nothing: should_print && interface.streams.output.is_none() && observed.execution.stdout.is_empty(),
            output_was_right: ended_badly && !is_interactive && expected.exit == 0 && is_right(),
            exit_code: observed.execution.ending.exit_code(),
            passed_others: self.has_passed_with_output(),
            given_files: &given_files,
            reads_stdin: interface.callee.is_none()
                && interface.streams.input.is_none()
                && interface.input_file.is_none(),
        };
        explain::hints(self.executable.language.syntax, &self.job.source, &evidence)
    }

    fn has_passed_with_output(&self) -> bool {
        let cases = self.job.suite.cases.iter().zip(&self.details.summaries);
        let mut passed = cases.filter(|(_, summary)| summary.is_some_and(|summary| summary.verdict == Verdict::Ac));
        passed.any(|(case, _)| case.stdout.read().is_ok_and(|answer| !answer.trim_ascii().is_empty()))
    }
}

fn describe(found: &Attempt, smaller: Option<&Attempt>, probe: &Probe) -> Failure {
    let shrunk_from = smaller.map(|_| found.case.declared.as_ref().unwrap_or(&found.case.invocation.stdin).len());
    Failure {
        shrunk_from,
        shrinking_timed_out: probe.shrinking_timed_out,
        ..judge::describe(smaller.unwrap_or(found), &probe.judge)
    }
}
