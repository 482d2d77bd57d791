//! Runs a problem's checker or interactor, by the testlib or the ICPC protocol.

use super::{Award, Ruling};
use crate::{
    case::{Case, Cause, Runner, Setting},
    problem::{Judging, Problem},
    suite::{Checkers, Protocol},
};
use anyhow::{Result, bail};
use bytes::Bytes;
use grade_base::{compare, diagnostic::Diagnostic, source::SourceFile, text, units::MIB};
use grade_lang::compile::Executable;
use grade_report::record::Verdict;
use grade_sandbox::{Activity, Cancelled, Ending, Execution, Isolation, Limits, Request, Streams};
use std::time::Duration;

/// The size of a checker's working folder. Only what is used takes memory.
const SCRATCH_BYTES: u64 = 4096 * MIB;
const MAX_MESSAGE_BYTES: u64 = 64 << 10;
const MAX_SAID: usize = 300;
const MAX_LINES_SAID: usize = 3;
const NEXT_INPUT: &str = "feedback/nextpass.in";

pub(super) struct Checker {
    role: &'static str,
    protocol: Protocol,
    reads_trimmed: bool,
    runner: Runner,
    /// What a validator wrote in earlier passes over this case.
    feedback: Vec<(String, Bytes)>,
    /// The submission's files, for the validator's working folder.
    submitted: Vec<SourceFile>,
}

impl Checker {
    /// `candidate` holds the submission's limits. They are added to the checker's own, as an interactor has to outlast
    /// it.
    pub(super) fn new(
        role: &'static str,
        program: &Executable,
        checkers: &Checkers,
        problem: &Problem,
        candidate: Limits,
        isolation: Isolation,
    ) -> Self {
        let (role, paths) = match checkers.protocol {
            Protocol::Testlib => (role, ["input", "output", "answer"]),
            Protocol::Icpc => ("output validator", ["input", "answer", "feedback/"]),
        };
        let cpu = checkers.limits.time.unwrap_or_default().max(Duration::from_secs(30));
        let at_least = |stated: Option<u64>, usual: u64| stated.unwrap_or_default().max(usual);
        let (memory, output) =
            (at_least(checkers.limits.memory, 2048 * MIB), at_least(checkers.limits.output, 64 * MIB));
        let mut limits = Limits::new(cpu + candidate.cpu, memory, output);
        limits.wall += candidate.wall * 20;
        let mut program = program.program(&limits);
        program.scratch_bytes = SCRATCH_BYTES;
        program.command.extend(paths.map(|path| format!("{{scratch}}/{path}")));
        let runner = Runner::new(program, limits, Setting::default(), isolation);
        let reads_trimmed = matches!(problem.judging, Some(Judging::Checker { reads_trimmed: true, .. }));
        Self { role, protocol: checkers.protocol, reads_trimmed, runner, feedback: Vec::new(), submitted: Vec::new() }
    }

    pub(super) fn activity(&self) -> Result<Activity> {
        self.runner.sandbox.activity()
    }

    /// Gives the checker the submission's files, except those named like its own `input`, `answer` and `feedback`.
    pub(super) fn show(&mut self, submitted: &[SourceFile]) {
        let is_free =
            |file: &&SourceFile| !matches!(file.path.split('/').next(), Some("input" | "answer" | "feedback"));
        self.submitted = submitted.iter().filter(is_free).cloned().collect();
    }

    pub(super) fn forget_passes(&mut self) {
        self.feedback.clear();
    }

    /// Starts the checker on a case. `Streams::Captured` holds the submission's output, and pipes make it an
    /// interactor.
    pub(super) fn start(&mut self, case: &Case, streams: Streams<'_>) -> Result<()> {
        let trimmed = self.reads_trimmed.then(|| compare::trimmed(&case.expected.stdout));
        let answer = trimmed.as_deref().unwrap_or(&case.expected.stdout);
        let mut files: Vec<(&str, &[u8])> = vec![("input", &case.invocation.stdin), ("answer", answer)];
        let streams = match (self.protocol, streams) {
            (Protocol::Testlib, Streams::Captured(output)) => {
                files.push(("output", output));
                Streams::Captured(b"")
            }
            (Protocol::Testlib, piped) => {
                files.push(("output", b""));
                piped
            }
            (Protocol::Icpc, streams) => {
                files.extend(self.submitted.iter().map(|file| (file.path.as_str(), &file.bytes[..])));
                // This empty file only creates the folder `feedback`.
                files.push(("feedback/.folder", b""));
                files.extend(self.feedback.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])));
                streams
            }
        };
        // A testlib interactor takes no extra arguments.
        let takes_arguments = self.protocol == Protocol::Icpc || matches!(streams, Streams::Captured(_));
        let arguments = if takes_arguments { &case.expected.check.checker_args[..] } else { &[] };
        self.runner.sandbox.start(Request { arguments, files: &files, streams, limits: self.runner.limits })
    }

    pub(super) fn check(&mut self, case: &Case, output: &[u8], cancelled: Cancelled<'_>) -> Result<Ruling> {
        let trimmed = self.reads_trimmed.then(|| compare::trimmed(output));
        self.start(case, Streams::Captured(trimmed.as_deref().unwrap_or(output)))?;
        self.finish(cancelled)
    }

    /// Waits for the checker's ruling. An exit that its protocol does not define is an error of the problem.
    pub(super) fn finish(&mut self, cancelled: Cancelled<'_>) -> Result<Ruling> {
        let execution = self.runner.sandbox.wait(cancelled)?;
        if execution.overrun(&self.runner.limits, &format!("the {}", self.role))?.is_some() {
            bail!(self.fault("passed its limits"));
        }
        match self.protocol {
            Protocol::Testlib => self.read_testlib(&execution),
            Protocol::Icpc => self.read_icpc(&execution),
        }
    }

    fn cause(&self, verdict: Verdict, said: &str) -> Option<Cause> {
        let said = Some(one_line(said)).filter(|said| !said.is_empty());
        (verdict != Verdict::Ac).then_some(Cause::Rejected { verdict, role: self.role, said })
    }

    /// What a testlib interactor wrote to its output file.
    pub(super) fn transcript(&self) -> Result<Bytes> {
        Ok(self.runner.sandbox.written_file("output", SCRATCH_BYTES)?.unwrap_or_default())
    }

    pub(super) fn fault(&self, what: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(format!("the problem's {} {what}", self.role))
    }

    fn failed(&self, execution: &Execution, said: &str) -> Diagnostic {
        let said = one_line(said);
        self.fault(format!("{}{}{said}", execution.ending, if said.is_empty() { "" } else { ": " }))
    }

    fn read_testlib(&self, execution: &Execution) -> Result<Ruling> {
        let said = execution.stderr.text();
        let last_after = |start: &str| said.lines().rev().find_map(|line| line.strip_prefix(start));
        // With `_pc` the exit code is the score, and 0 would pass for an acceptance.
        if last_after("partially correct (").is_some() {
            bail!(self.fault("gives a score with `_pc`, which grade does not support").fix("use `quitp`"));
        }
        let points = last_after("points ").and_then(|rest| number(rest.split_whitespace().next()?));
        let (verdict, award) = match (&execution.ending, points) {
            (Ending::Exited(0), _) => (Verdict::Ac, None),
            _ if grade_lang::diagnose::shows_uncaught_error(execution) => bail!(self.failed(execution, &said)),
            (Ending::Exited(1), _) => (Verdict::Wa, None),
            (Ending::Exited(2), _) => (Verdict::Pe, None),
            (Ending::Exited(8), _) if last_after("unexpected eof").is_some() => (Verdict::Wa, None),
            (Ending::Exited(7), Some(points)) => (Verdict::Ac, Some(Award::Points(points))),
            _ => bail!(self.failed(execution, &said)),
        };
        Ok(Ruling { award, ..Ruling::of(self.cause(verdict, &said)) })
    }

    fn read_icpc(&mut self, execution: &Execution) -> Result<Ruling> {
        let written = |name: &str| -> Result<Option<String>> {
            let bytes = self.runner.sandbox.written_file(&format!("feedback/{name}.txt"), MAX_MESSAGE_BYTES)?;
            Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
        };
        let (remark, stderr) = (written("judgemessage")?, execution.stderr.text());
        let verdict = match execution.ending {
            Ending::Exited(42) => Verdict::Ac,
            Ending::Exited(43) => Verdict::Wa,
            _ => {
                let said = [written("judgeerror")?, remark, Some(stderr)].map(Option::unwrap_or_default).join(" ");
                bail!(self.failed(execution, &said).fix("it must exit with 42 to accept or 43 to reject"))
            }
        };
        let score = |text: String| {
            number(text.trim()).ok_or_else(|| self.fault(format!("wrote `{}` as a score", text::clip(text.trim(), 40))))
        };
        let award = match (written("score")?, written("score_multiplier")?) {
            _ if verdict != Verdict::Ac => None,
            (None, None) => None,
            (Some(points), None) => Some(Award::Points(score(points)?)),
            (None, Some(share)) => Some(Award::Share(score(share)?)),
            (Some(_), Some(_)) => bail!(self.fault("wrote both score.txt and score_multiplier.txt")),
        };
        let mut reasons = [written("teammessage")?, remark.clone(), Some(stderr)].into_iter().flatten();
        let reason = reasons.find(|reason| !reason.trim().is_empty());
        let next_input = self.runner.sandbox.written_file(NEXT_INPUT, SCRATCH_BYTES)?;
        if next_input.is_some() {
            if verdict != Verdict::Ac {
                bail!(self.fault("rejected the output and also asked for another pass"));
            }
            self.keep_feedback()?;
        }
        Ok(Ruling { cause: self.cause(verdict, &reason.unwrap_or_default()), award, remark, next_input })
    }

    fn keep_feedback(&mut self) -> Result<()> {
        self.feedback.clear();
        for name in self.runner.sandbox.written_names("feedback")?.into_iter().filter(|name| name != NEXT_INPUT) {
            self.feedback.extend(self.runner.sandbox.written_file(&name, SCRATCH_BYTES)?.map(|bytes| (name, bytes)));
        }
        Ok(())
    }
}

/// Keeps the last lines of a long message, as a validator that logs as it goes gives its reason last.
fn one_line(said: &str) -> String {
    let mut lines = said.lines().map(str::trim).filter(|line| !line.is_empty()).rev();
    let mut kept = text::clip(lines.next().unwrap_or_default(), MAX_SAID);
    for (index, line) in lines.enumerate() {
        if index + 1 == MAX_LINES_SAID || kept.len() + line.len() > MAX_SAID {
            return format!("… {kept}");
        }
        kept = format!("{line} / {kept}");
    }
    kept
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
