//! Runs the failing input again in a diagnostic build, which the submission's language knows how to make and read.

use super::subject::Subject;
use crate::{case::Cause, judge::Attempt};
use grade_lang::{
    compile::{self, Executable},
    diagnose::{Diagnosis, FailedRun},
};
use grade_report::record::Verdict;
use grade_sandbox::Limits;
use std::time::Duration;

/// The longest that a diagnostic run goes on. It is many times slower than the plain one.
const MAX_RUN: Duration = Duration::from_secs(2);
const MIN_RUN: Duration = Duration::from_millis(200);
const SLOWDOWN: u32 = 20;

pub(super) fn diagnose(subject: &Subject, shown: &Attempt) -> Diagnosis {
    let execution = &shown.result.observed.execution;
    let verdict = shown.result.verdict();
    // A program that exceeded a limit need only run for long enough to show where it is.
    let usual = if matches!(verdict, Verdict::Tle | Verdict::Ole) {
        subject.quickest_pass.unwrap_or_default()
    } else {
        execution.cpu
    };
    let rerun = |executable: &Executable, cpu| {
        let limits = Limits::new(cpu, compile::sanitized_memory(subject.limits().memory), subject.limits().output);
        Some(subject.observe(&mut subject.judge(executable, limits), &shown.case)?.execution)
    };
    let failed = FailedRun {
        executable: subject.executable,
        files: &subject.files(),
        host: subject.host,
        verdict,
        has_leaked: shown.result.ruling.cause == Some(Cause::Leak),
        execution,
        expected: &shown.case.expected.stdout,
        run_time: (usual * SLOWDOWN).clamp(MIN_RUN, MAX_RUN),
        rerun: &rerun,
    };
    failed.diagnose()
}
