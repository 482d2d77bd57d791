//! Finds the line and the kind of mistake behind a failed run: from what the runtime printed, or by running the same
//! input in a diagnostic build.

mod messages;
mod patterns;
mod place;

pub(crate) use messages::{known_error, valid_indexes};
pub use messages::{mistake_in, uncaught_error};
pub use place::{OwnFiles, Place};

use crate::{
    compile::{self, Executable},
    config::Variant,
    harness::Staged,
    host::Host,
    syntax::Syntax,
};
use grade_base::{mistake::Mistake, units::MIB, verdict::Verdict};
use grade_sandbox::Execution;
use std::time::Duration;

/// A runaway recursion fills a stack of this size quickly, and so ends in a report and not at the memory limit.
pub const SMALL_STACK: u64 = 64 * MIB;

/// Whether the run's stderr shows an uncaught error, in any language.
pub fn shows_uncaught_error(execution: &Execution) -> bool {
    has_line(execution, |syntax| syntax.0.shows_uncaught_error) || shows_failed_thread(execution)
}

/// Whether the run's stderr shows that a thread ended in an error, in any language.
pub fn shows_failed_thread(execution: &Execution) -> bool {
    has_line(execution, |syntax| syntax.0.shows_failed_thread)
}

fn has_line(execution: &Execution, test: fn(Syntax) -> fn(&str) -> bool) -> bool {
    execution.stderr.text().lines().any(|line| Syntax::all().any(|syntax| test(syntax)(line)))
}

/// A mistake, with a message for the student.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: Mistake,
    pub message: String,
    pub place: Option<Place>,
}

impl Finding {
    pub fn new(kind: Mistake, message: impl Into<String>, place: Option<&Place>) -> Self {
        Self { kind, message: message.into(), place: place.cloned() }
    }
}

/// What a diagnostic build showed.
#[derive(Default)]
pub struct Diagnosis {
    pub mistake: Option<Finding>,
    /// The loop that the program had been in for at least half of its time when it was stopped.
    pub stuck_in: Option<Place>,
    pub input_had_ended: bool,
}

/// A submission's run on one input that got another verdict than AC.
pub struct FailedRun<'a> {
    pub executable: &'a Executable,
    pub files: &'a OwnFiles<'a>,
    pub host: &'a Host,
    pub verdict: Verdict,
    pub has_leaked: bool,
    pub execution: &'a Execution,
    pub expected: &'a [u8],
    /// The CPU time that a diagnostic build needs to get as far as the failed run did.
    pub run_time: Duration,
    /// Runs another build on the same input, for at most the given CPU time.
    pub rerun: &'a dyn Fn(&Executable, Duration) -> Option<Execution>,
}

impl FailedRun<'_> {
    pub fn diagnose(&self) -> Diagnosis {
        (self.executable.language.syntax.0.diagnose)(self).unwrap_or_default()
    }

    /// The diagnostic build of these files. None where the language has none, or they do not compile.
    pub(crate) fn rebuild(&self, staged: Staged) -> Option<Executable> {
        compile::rebuild(self.executable, Variant::Diagnostic, staged, self.host).ok()
    }
}

/// Diagnoses a failure by the uncaught error of the diagnostic build, if there is one.
pub(crate) fn by_uncaught_error(failed: &FailedRun) -> Option<Diagnosis> {
    let execution = (failed.rerun)(&failed.rebuild(failed.executable.staged()?.clone())?, failed.run_time)?;
    Some(Diagnosis { mistake: uncaught_error(&execution.stderr.text(), failed.files), ..Diagnosis::default() })
}
