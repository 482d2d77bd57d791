//! Writes a problem out for other judges, with its cases made and its answers in place.

mod icpc;
mod plain;
mod statement;
mod student;
mod validator;
mod writer;

use crate::{
    problem::{Format, Judging},
    suite::{StoredCase, Suite},
};
use anyhow::{Result, bail};
use grade_base::{compare::Mode, diagnostic::Diagnostic};
use grade_lang::host::Host;
use std::path::Path;
use writer::PackageWriter;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Layout {
    /// Pairs of .in and .ans files
    Plain,
    /// A problem package for DOMjudge, Kattis and problemtools
    Icpc,
    /// What students need to check themselves with grade: no reference, and nothing hidden
    Student,
}

pub struct Exported {
    pub cases: usize,
    /// Warnings about what the exported layout could not keep.
    pub warnings: Vec<String>,
}

/// Exports the suite to `path`, which appears whole or not at all. It is a ZIP file if its name says so, and otherwise
/// a folder.
pub fn write(suite: &Suite, layout: Layout, path: &Path, host: &Host) -> Result<Exported> {
    if let Some(feature) = foreign_feature(suite, layout) {
        let (verb, fix) = match (layout, foreign_feature(suite, Layout::Student)) {
            (Layout::Student, _) => ("handed out", "hand on its statement and samples"),
            (_, None) => ("exported", "hand on its own folder or package, or give students `--as student`"),
            (_, Some(_)) => ("exported", "hand on its own folder or package"),
        };
        bail!(Diagnostic::new(format!("problem {} cannot be {verb}, as it has {feature}", suite.problem.id)).fix(fix));
    }
    let _stage = host.progress.stage(format!("Exporting {}", suite.problem.id), None);
    let suite = &suite.vetted(host)?;
    let mut writer = PackageWriter::create(path, &host.progress)?;
    let cases = match layout {
        Layout::Plain => plain::write(suite, &mut writer)?,
        Layout::Student => student::write(suite, &mut writer, host)?,
        Layout::Icpc => icpc::write(suite, &mut writer, host)?,
    };
    Ok(Exported { cases, warnings: writer.finish()? })
}

/// Something that the problem has and the layout cannot express.
fn foreign_feature(suite: &Suite, layout: Layout) -> Option<&'static str> {
    let (problem, interface) = (&suite.problem, &suite.problem.interface);
    let has = |is_special: fn(&StoredCase) -> bool| suite.cases.iter().any(is_special);
    Some(match &problem.judging {
        // Students get the package's own files.
        _ if layout == Layout::Student && matches!(problem.origin.format, Format::Icpc(_)) => return None,
        Some(Judging::Validator(_)) => "an ICPC output validator",
        Some(Judging::Compare(Mode::Icpc(_))) => "the comparison of an ICPC output validator, with its flags",
        Some(Judging::CheckedInteractor { .. }) => "both an interactor and a checker",
        Some(Judging::Checker { reads_trimmed: true, .. }) => "a checker that expects trimmed outputs",
        _ if problem.scoring.scheme.is_some() => "another judge's rules of scoring",
        _ if interface.streams.room() > 0 => "named input and output files",
        _ if !problem.constraints.included.is_empty() => "files that are compiled with a submission",
        // A hand-out is in our own format, which has all that follows.
        _ if layout == Layout::Student => return None,
        _ if !problem.constraints.rules.is_empty() => "rules on source code",
        _ if interface.callee.is_some() => "a function in place of a program",
        _ if interface.additions.is_some() => "unit tests or provided files",
        _ if interface.ignores_prompts => "prompts that are ignored",
        _ if interface.ignores_case => "outputs whose case is ignored",
        _ if has(|case| !case.args.is_empty()) => "cases with arguments",
        _ if has(|case| !case.given_files.is_empty() || !case.written_files.is_empty()) => "cases with files",
        _ if has(|case| case.exit != 0) => "cases with an exit code other than 0",
        _ if has(|case| case.check.matches.is_some()) => "cases that `matches` checks",
        _ => return None,
    })
}

/// A number padded with zeros, so that file names sort in order. `number` counts from 0, and the result from 1.
fn numbered(number: usize, count: usize) -> String {
    format!("{:0width$}", number + 1, width = count.to_string().len())
}

/// The name with only the characters that every judge takes in a file's name.
fn plain_name(name: &str) -> String {
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || "_.-".contains(character);
    name.replace(|character| !is_allowed(character), "_").trim_matches(['.', '-']).to_owned()
}

/// Writes a group's cases into `folder`, or into a folder of its own there if the group has a name. Returns that folder.
fn write_group(suite: &Suite, index: usize, folder: &str, writer: &mut PackageWriter<'_>) -> Result<String> {
    let group = &suite.groups[index];
    let folder = match group.name.as_str() {
        "" => folder.to_owned(),
        name => format!("{folder}{}-{}/", numbered(index, suite.groups.len()), plain_name(name)),
    };
    for case in &suite.cases[group.cases.clone()] {
        let name = numbered(case.number - 1, suite.cases.len());
        writer.add(&format!("{folder}{name}.in"), case.stdin.read()?)?;
        writer.add(&format!("{folder}{name}.ans"), case.stdout.read()?)?;
    }
    Ok(folder)
}
