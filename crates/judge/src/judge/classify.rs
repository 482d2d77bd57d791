//! Finds a failure in how a run ended and what it used, before its output is looked at.

use crate::case::Cause;
use anyhow::{Result, bail};
use grade_base::{diagnostic::Diagnostic, text, units::MIB};
use grade_lang::compile::{Executable, SCRATCH_BYTES, lenient::ToleratedExit};
use grade_report::record::Verdict;
use grade_sandbox::{Ending, Execution, Isolation, Kill, Limits, Program, Request, Sandbox};
use std::time::Duration;

/// What has to be known of a program to read its endings.
pub(super) struct Classifier {
    limits: Limits,
    /// What the program's runtime prints when it gives up for lack of memory.
    out_of_memory: Vec<String>,
    tolerated_exit: Option<ToleratedExit>,
    /// Set for a program that was built elsewhere, and so may need a library that this host lacks.
    prebuilt: Option<(Program, Isolation)>,
}

impl Classifier {
    pub(super) fn new(executable: &Executable, limits: Limits, isolation: Isolation) -> Self {
        let language = &executable.language;
        let is_prebuilt = language.build.command.is_none() && language.is_native();
        Self {
            limits,
            out_of_memory: language.run.out_of_memory.clone(),
            tolerated_exit: executable.tolerated_exit,
            prebuilt: is_prebuilt.then(|| (executable.program(&limits), isolation)),
        }
    }

    /// Why the run failed. None if it ended with the exit code `exit`, within its limits.
    pub(super) fn classify(&self, execution: &Execution, exit: i32) -> Result<Option<Cause>> {
        if let Some(cause) = self.limit_passed(execution)? {
            return Ok(Some(cause));
        }
        let is_tolerated = || self.tolerated_exit.is_some_and(|tolerated_exit| tolerated_exit.covers(execution));
        let cause = match execution.ending {
            Ending::Exited(0) if exit == 0 => return Ok(None),
            Ending::Exited(actual)
                if exit != 0 && (actual == 0 || !grade_lang::diagnose::shows_uncaught_error(execution)) =>
            {
                return Ok((actual != exit).then_some(Cause::ExitCode { expected: exit, actual }));
            }
            _ => self.crash(execution)?,
        };
        Ok(Some(cause).filter(|cause| cause.verdict() != Verdict::Re || !is_tolerated()))
    }

    /// The cause if a thread died of an uncaught error. The program still exits with 0, so this is asked only when its
    /// output is wrong.
    pub(super) fn failed_thread(&self, execution: &Execution) -> Option<Cause> {
        grade_lang::diagnose::shows_failed_thread(execution)
            .then(|| self.ran_out_of_memory(execution).unwrap_or(Cause::ThreadFailed))
    }

    /// The limit that the run exceeded. Memory and output come before time, because they do not depend on the host's
    /// speed.
    fn limit_passed(&self, execution: &Execution) -> Result<Option<Cause>> {
        let limits = &self.limits;
        Ok(Some(match execution.killed {
            Some(Kill::Cancelled) => bail!("the run was cancelled"),
            _ if execution.memory > limits.memory => Cause::MemoryLimit(limits.memory),
            _ if execution.printed_too_much(limits) => Cause::OutputLimit(limits.output),
            Some(Kill::Output) => Cause::OutputLimit(limits.output),
            Some(Kill::Tasks) => Cause::TaskLimit,
            Some(Kill::Scratch) => Cause::ScratchLimit(SCRATCH_BYTES),
            _ if execution.cpu > limits.cpu => Cause::CpuLimit(limits.cpu),
            Some(Kill::Wall) => Cause::WallLimit(limits.wall),
            Some(Kill::Starved) => bail!("the host was too busy to give the program its time"),
            Some(Kill::Cpu | Kill::Memory) | None => return Ok(None),
        }))
    }

    fn crash(&self, execution: &Execution) -> Result<Cause> {
        grade_sandbox::check_inherited_limits(execution, &self.limits)?;
        if let Some(cause) = missing_library(execution).filter(|_| self.may_lack_a_library()) {
            let message = format!("the program needs a library that this host lacks: {}", text::clip(&cause, 200));
            bail!(Diagnostic::new(message).fix("hand in its source instead, or link it statically"));
        }
        Ok(self.ran_out_of_memory(execution).unwrap_or(Cause::Ended(execution.ending.clone())))
    }

    /// Any program can print the loader's complaint, so `ldd` is asked, which runs none of the program's code.
    fn may_lack_a_library(&self) -> bool {
        let Some((program, isolation)) = &self.prebuilt else { return false };
        if program.wine.is_some() {
            return true;
        }
        let command = [&["/usr/bin/ldd".to_owned()], &program.command[..1]].concat();
        let limits = Limits::new(Duration::from_secs(5), 256 * MIB, MIB);
        let mut ldd = Sandbox::new(*isolation, Program { command, ..program.clone() });
        let Ok(listed) = ldd.run(Request::new(b"", limits), &|| false) else { return true };
        let said = String::from_utf8_lossy(&listed.stdout).into_owned() + &listed.stderr.text();
        let has_answered = listed.succeeded() || said.contains("not a dynamic executable");
        !has_answered || said.contains("not found")
    }

    fn ran_out_of_memory(&self, execution: &Execution) -> Option<Cause> {
        let stderr = execution.stderr.text();
        // Python quotes the failing line of source, indented, and that may mention anything.
        let reported = || stderr.lines().filter(|line| !line.starts_with("    "));
        let sign = self.out_of_memory.iter().find(|sign| reported().any(|line| line.contains(sign.as_str())))?;
        Some(Cause::OutOfMemory { limit: self.limits.memory, sign: sign.clone() })
    }
}

/// The dynamic loader's message about a missing library, if stderr starts with one.
fn missing_library(execution: &Execution) -> Option<String> {
    let stderr = execution.stderr.text();
    let (program, complaint) = stderr.lines().next()?.split_once(": ")?;
    let is_the_loaders = complaint.starts_with("error while loading shared libraries: ")
        || complaint.contains(": version `") && complaint.contains("' not found (required by");
    let never_started = execution.stdout.is_empty() && matches!(execution.ending, Ending::Exited(1 | 127));
    (program.starts_with('/') && is_the_loaders && never_started).then(|| complaint.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(change: impl Fn(&mut Execution)) -> Result<Option<Verdict>> {
        let limits = Limits::new(Duration::from_secs(1), 100, 3);
        let mut execution = Execution { cpu: limits.cpu, memory: limits.memory, ..Execution::printing("abc".into()) };
        change(&mut execution);
        let classifier =
            Classifier { limits, out_of_memory: vec!["MemoryError".into()], tolerated_exit: None, prebuilt: None };
        Ok(classifier.classify(&execution, 0)?.map(|cause| cause.verdict()))
    }

    #[test]
    fn a_limit_may_be_reached_but_not_passed() {
        assert_eq!(verdict(|_| {}).unwrap(), None);
        assert_eq!(verdict(|run| run.memory += 1).unwrap(), Some(Verdict::Mle));
        assert_eq!(verdict(|run| run.cpu += Duration::from_micros(1)).unwrap(), Some(Verdict::Tle));
        assert_eq!(verdict(|run| run.stdout = "abcd".into()).unwrap(), Some(Verdict::Ole));
    }

    #[test]
    fn a_sign_of_no_memory_counts_only_in_a_failed_run() {
        let saying = |text: &'static str, code: i32| {
            verdict(move |run| {
                run.stderr.push(text.as_bytes());
                run.ending = Ending::Exited(code);
            })
        };
        assert_eq!(saying("MemoryError\n", 0).unwrap(), None);
        assert_eq!(saying("MemoryError\n", 1).unwrap(), Some(Verdict::Mle));
        assert_eq!(saying("    f() # MemoryError\nValueError\n", 1).unwrap(), Some(Verdict::Re));
    }

    #[test]
    fn a_starved_run_has_no_verdict() {
        assert!(verdict(|run| run.killed = Some(Kill::Starved)).is_err());
    }
}
