//! An ICPC package, cut down to its samples and what judges them.

use crate::{export::PackageWriter, problem::Judging, suite::Suite};
use anyhow::{Result, bail};
use grade_base::{diagnostic::Diagnostic, paths, source::Source};
use std::path::Path;

const PUBLIC: [&str; 12] = [
    "problem.yaml",
    "domjudge-problem.ini",
    "statement",
    "problem_statement",
    "attachments",
    "include",
    "output_validator",
    "output_validators",
    "graders",
    "data/testdata.yaml",
    "data/test_group.yaml",
    "data/sample",
];

pub(super) fn write(suite: &Suite, root: &Path, writer: &mut PackageWriter<'_>) -> Result<usize> {
    let names = suite.cases.iter().filter_map(|case| case.name.as_deref());
    let samples = names.filter(|name| name.starts_with("sample/")).count();
    if samples == 0 {
        let message = format!("problem {} has only secret cases, so there is nothing to check with", suite.problem.id);
        bail!(Diagnostic::new(message).fix("add one to data/sample"));
    }
    for part in PUBLIC.into_iter().filter(|part| root.join(part).exists()) {
        let path = root.join(part);
        let prefix = if path.is_dir() { format!("{part}/") } else { paths::folder(part).into() };
        let files = Source::read(&path)?.files;
        // A sample is public even where a secret case repeats it.
        if part == "data/sample" {
            files.iter().try_for_each(|file| writer.add(&format!("{prefix}{}", file.path), &file.bytes))?;
        } else {
            super::files::add(&prefix, &files, &suite.problem, writer)?;
        }
    }
    // The time limit is written out, because the solutions that it may be derived from are not exported.
    writer.add(".timelimit", format!("{}\n", suite.limits.cpu.as_secs_f64()))?;

    writer.warn("of a package, only the samples are public");
    if matches!(suite.problem.judging, Some(Judging::Validator(_))) {
        writer.warn("it holds the output validator, as checking needs it");
    }
    Ok(samples)
}
