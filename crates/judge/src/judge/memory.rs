//! The second run that a group with `sanitize` gives each case that has passed.
//!
//! Only the ordinary build is judged by the problem's limits and answers. The sanitized run only looks for memory
//! errors.

use crate::case::Cause;
use anyhow::{Result, bail};
use grade_base::diagnostic::Diagnostic;
use grade_lang::compile;
use grade_sandbox::{Ending, Execution, Kill, Limits, Program};
use std::time::Duration;

/// The exit code of a sanitizer that found an error, as set by `exitcode` in C's `language.yaml`.
const FOUND: i32 = 213;
const SLOWDOWN: u32 = 10;
const START_UP: Duration = Duration::from_secs(2);
/// Messages which show that the sanitizer itself failed, or that its larger frames filled the stack. The exit code is
/// `FOUND` then too.
const OWN_TROUBLE: [&str; 5] =
    ["has encountered a fatal error", "failed to allocate", "CHECK failed", "out-of-memory", "stack-overflow"];
/// With this option, LeakSanitizer prints `LEAK_CHECK_LOG` as it starts its check.
const LOG_OPTION: &str = "log_threads=1";
const LEAK_CHECK_LOG: &str = "==Processing thread ";

pub(super) fn logs_leak_check(program: &Program) -> bool {
    program.environment.iter().any(|(_, value)| value.contains(LOG_OPTION))
}

pub(super) fn limits(plain: Limits) -> Limits {
    Limits::new(plain.cpu * SLOWDOWN + START_UP, compile::sanitized_memory(plain.memory), plain.output)
}

/// The memory error that a sanitized run found, if any. `Err` means that the check could not be made.
pub(super) fn fault(execution: &Execution, logs_leak_check: bool) -> Result<Option<Cause>> {
    let stderr = execution.stderr.text();
    // The program's own words come before the sanitizer's report.
    let report = &stderr[stderr.rfind("==ERROR: ").max(stderr.rfind(": runtime error: ")).unwrap_or(0)..];
    let has_found = execution.ending == Ending::Exited(FOUND);
    let trouble = match execution.killed {
        Some(Kill::Cancelled | Kill::Starved) => bail!("the sanitized run was cut short"),
        Some(_) => Some("it passed the wider limits of a sanitized run"),
        None => OWN_TROUBLE.into_iter().find(|sign| has_found && report.contains(sign)),
    };
    if let Some(trouble) = trouble {
        let message = format!("the program could not be checked for leaks and invalid accesses: {trouble}");
        bail!(Diagnostic::new(message).fix("give the group smaller inputs; `grade doctor` tests the sanitizers"));
    }
    if !has_found && logs_leak_check && !stderr.contains(LEAK_CHECK_LOG) {
        return Ok(Some(Cause::NoLeakCheck));
    }
    let cause = if report.contains("byte(s) leaked in") { Cause::Leak } else { Cause::InvalidAccess };
    Ok(has_found.then_some(cause))
}
