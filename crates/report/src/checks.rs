//! A report as a list of tests, for the JUnit, TAP and GitHub formats.

use super::{outcome_text, phrase};
use crate::record::{Outcome, Report, Verdict};
use grade_base::text;
use std::collections::HashMap;

const MAX_NAME: usize = 250;
const MAX_MESSAGE: usize = 250;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Passed,
    /// The submission failed.
    Failed,
    /// Grading failed, through no fault of the student's.
    Error,
    Skipped,
}

/// One test of the list. Its texts have no control characters, except the newlines in `details`.
pub(crate) struct TestEntry<'a> {
    /// The problem's id, or `grade` for what concerns the whole run.
    pub suite: String,
    /// The test's name, which is unique within its suite.
    pub name: String,
    pub status: Status,
    pub message: String,
    pub details: String,
    pub outcome: Option<&'a Outcome>,
}

pub(crate) fn of(report: &Report) -> Vec<TestEntry<'_>> {
    let about_run = |name: &str, status, message: &str| TestEntry {
        suite: "grade".into(),
        name: text::clip(&text::escape(name), MAX_NAME),
        status,
        message: text::clip(&text::escape(message), MAX_MESSAGE),
        details: String::new(),
        outcome: None,
    };
    let mut checks: Vec<TestEntry> = report.results.iter().map(|outcome| of_outcome(report, outcome)).collect();
    checks.extend(report.unmatched.iter().map(|path| about_run(path, Status::Skipped, "no problem matches")));
    checks.extend(report.error.iter().map(|error| about_run("the run", Status::Error, error)));

    let mut seen: HashMap<(String, String), usize> = HashMap::new();
    for check in &mut checks {
        let count = seen.entry((check.suite.clone(), check.name.clone())).or_default();
        *count += 1;
        if *count > 1 {
            check.name += &format!(" ({count})");
        }
    }
    checks
}

fn of_outcome<'a>(report: &Report, outcome: &'a Outcome) -> TestEntry<'a> {
    let status = match outcome.verdict {
        _ if outcome.passes() => Status::Passed,
        Verdict::Ng => Status::Error,
        Verdict::Missing => Status::Skipped,
        _ => Status::Failed,
    };
    let details = match status {
        Status::Failed | Status::Error => outcome_text(outcome, report.problem(&outcome.problem)),
        Status::Passed | Status::Skipped => String::new(),
    };
    let message = match phrase::reason(outcome) {
        reason if reason.is_empty() => outcome.verdict.meaning().to_owned(),
        reason => format!("{}: {reason}", outcome.verdict),
    };
    TestEntry {
        suite: text::escape(&outcome.problem),
        name: text::clip(&phrase::name(outcome), MAX_NAME),
        status,
        message: text::clip(&message, MAX_MESSAGE),
        details,
        outcome: Some(outcome),
    }
}
