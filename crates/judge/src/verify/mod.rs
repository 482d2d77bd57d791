//! Checks that a problem is sound: its reference, its written answers, its bounds and its labelled programs.

mod label;
mod programs;
mod strength;
mod written;

use crate::{engine::Passed, suite::Suite};
use anyhow::Result;
use grade_base::diagnostic::Diagnostic;
use grade_lang::host::Host;
use grade_report::record::Outcome;
use serde::Serialize;
use std::sync::Arc;

#[derive(Serialize)]
pub struct Check {
    pub kind: Kind,
    pub status: Status,
    /// The file or the part of the problem that was checked.
    pub subject: String,
    pub message: String,
    /// `file:line:column`
    pub place: Option<String>,
    pub fix: Option<String>,
    /// The result, where the check graded a program.
    pub result: Option<Outcome>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Problem,
    Reference,
    Answer,
    Bound,
    Submission,
    Strength,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Warning,
    /// This host cannot run the program that was to be checked.
    Skipped,
    Failed,
}

impl Check {
    pub fn new(kind: Kind, status: Status, subject: impl Into<String>, message: impl Into<String>) -> Self {
        Self { kind, status, subject: subject.into(), message: message.into(), place: None, fix: None, result: None }
    }

    fn fix(self, fix: &str) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }

    pub fn of(kind: Kind, status: Status, subject: impl Into<String>, diagnostic: Diagnostic) -> Self {
        let place = diagnostic.place.map(|place| format!("{}:{}:{}", place.file, place.line, place.column));
        Self { place, fix: diagnostic.fix, ..Self::new(kind, status, subject, diagnostic.message) }
    }
}

/// Runs every check. An `Err` with a `Diagnostic` means that the problem is too broken to check any further.
pub fn verify(suite: &Arc<Suite>, passed: Passed, is_quick: bool, host: &Host) -> Result<Vec<Check>> {
    let warning = |warning: &Diagnostic| Check::of(Kind::Problem, Status::Warning, "folder", warning.clone());
    let mut checks: Vec<Check> = suite.problem.origin.warnings.iter().map(warning).collect();
    checks.extend(written::bounds(suite)?);
    checks.extend(written::answers(suite, host)?);
    checks.extend(programs::grade_all(suite, passed, host)?);
    // A reference that fails its own cases cannot say how strong they are.
    if checks.iter().all(|check| check.status != Status::Failed || check.kind == Kind::Submission) {
        checks.extend(strength::checks(suite, is_quick, host)?);
    }
    Ok(checks)
}

/// The name of one of the problem's files, without the path to the problem.
fn short_name(suite: &Suite, name: &str) -> String {
    let inside =
        suite.problem.origin.folder.as_ref().and_then(|folder| std::path::Path::new(name).strip_prefix(folder).ok());
    inside.map_or_else(|| name.to_owned(), |path| path.to_string_lossy().replace('\\', "/"))
}
