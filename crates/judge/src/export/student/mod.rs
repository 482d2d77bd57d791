//! What students need to check themselves: the problem, without its reference and its hidden groups.

mod cases;
mod files;
mod package;
mod settings;

use super::PackageWriter;
use crate::{
    problem::{Format, Problem},
    suite::{CaseGroup, Suite},
};
use anyhow::{Result, bail};
use grade_base::{diagnostic::Diagnostic, text::counted};
use grade_lang::{config::Language, host::Host};
use grade_report::record::Points;
use itertools::Itertools;

/// Returns the number of cases written.
pub(super) fn write(suite: &Suite, writer: &mut PackageWriter<'_>, host: &Host) -> Result<usize> {
    let problem = &*suite.problem;
    if let Format::Icpc(root) = &problem.origin.format {
        return package::write(suite, root, writer);
    }
    if problem.groups.iter().flat_map(|group| &group.tests).any(|test| problem.is_in_secret_folder(test)) {
        let message = format!("problem {} has cases under secret/, and is no ICPC package", problem.id);
        bail!(Diagnostic::new(message).fix("add a problem.yaml beside data/, or export a folder without them"));
    }
    let public: Vec<usize> = (0..suite.groups.len()).filter(|group| !suite.groups[*group].hidden).collect();
    if public.is_empty() {
        let message = format!("every group of problem {} is hidden, so there is nothing to check with", problem.id);
        bail!(Diagnostic::new(message).fix("add a group that is not hidden"));
    }

    let written = cases::write(suite, &public, writer, host)?;
    settings::write(suite, &public, writer)?;
    if !problem.statement.is_empty() {
        writer.add("statement.md", &problem.statement)?;
    }
    write_starters(problem, writer, host)?;

    let hidden: Vec<&CaseGroup> = suite.groups.iter().filter(|group| group.hidden).collect();
    if !hidden.is_empty() {
        let points = Points(hidden.iter().map(|group| group.points).sum());
        writer.warn(format!("left out {}, worth {points} points", counted(hidden.len(), "hidden group")));
    }
    if matches!(problem.origin.format, Format::Other) {
        writer.warn("its format hides no case, so all of them are in it");
    }
    Ok(written)
}

/// Writes a starter file for each language that can express the problem's function.
fn write_starters(problem: &Problem, writer: &mut PackageWriter<'_>, host: &Host) -> Result<()> {
    let Some(callee) = &problem.interface.callee else { return Ok(()) };
    let starter = |language: &Language| Some((language.extensions.first()?.clone(), callee.starter(language)?));
    for (suffix, starter) in host.config.languages.iter().filter_map(starter).unique_by(|(suffix, _)| suffix.clone()) {
        writer.add(&format!("starters/solution.{suffix}"), starter)?;
    }
    Ok(())
}
