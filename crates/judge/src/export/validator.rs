//! Our ways of judging, as an ICPC output validator.

use super::PackageWriter;
use crate::{
    problem::Judging,
    suite::{Checking, Suite},
};
use anyhow::Result;
use grade_base::{
    compare::{IcpcFlags, Mode},
    diagnostic::Diagnostic,
    source::Source,
    text,
};
use grade_lang::{config::Language, syntax::Syntax};
use itertools::Itertools;

const FOLDER: &str = "output_validators/validator";

/// Writes an output validator if one is needed. Returns the lines to add to `problem.yaml`.
pub(super) fn write(suite: &Suite, writer: &mut PackageWriter<'_>) -> Result<String> {
    let by_tokens = IcpcFlags { case_sensitive: true, ..IcpcFlags::default() };
    let flags = match (&suite.checking, &suite.problem.judging) {
        (_, Some(Judging::Checker { program: source, .. })) => {
            return wrap(source, writer).map(|()| "validation: custom\n".into());
        }
        (_, Some(Judging::Interactor(source))) => {
            writer
                .add(&format!("{FOLDER}/interactive"), "This file tells `run` that the program is an interactor.\n")?;
            return wrap(source, writer).map(|()| "validation: custom interactive\n".into());
        }
        (Checking::Compare(Mode::Lines | Mode::Unwrapped), _) => {
            writer.add(&format!("{FOLDER}/lines.py"), include_str!("lines.py"))?;
            return Ok("validation: custom\n".into());
        }
        (Checking::Compare(Mode::Exact), _) => IcpcFlags { space_change_sensitive: true, ..by_tokens },
        (Checking::Compare(Mode::Float(error)), _) => {
            IcpcFlags { absolute_tolerance: Some(*error), relative_tolerance: Some(*error), ..by_tokens }
        }
        _ => by_tokens,
    };
    Ok(format!("validator_flags: {}\n", flags.words().join(" ")))
}

/// Adds a `build` script that makes the program `judge`, and a `run` script that translates for it.
fn wrap(source: &Source, writer: &mut PackageWriter<'_>) -> Result<()> {
    let unsupported = || {
        let languages = Syntax::list(|syntax| syntax.export_build().is_some());
        Diagnostic::new(format!("{} cannot be exported", source.name))
            .fix(format!("an exported checker or interactor is one file of {languages}, with any headers"))
    };
    let is_header = |path: &str| Syntax::of_header(path).is_some();
    let main = source.files.iter().filter(|file| !is_header(&file.path)).exactly_one().map_err(|_| unsupported())?;
    let language = main.path.rsplit('.').next().and_then(Language::with_suffix).ok_or_else(unsupported)?;
    let (build, unusual_tool) = language.syntax.export_build().ok_or_else(unsupported)?;
    let ending = &language.extensions[0];
    if let Some(tool) = unusual_tool {
        writer.warn(format!("the judge needs {tool} to build the output validator"));
    }
    for file in &source.files {
        let name = if is_header(&file.path) { file.path.clone() } else { format!("main.{ending}") };
        // The judge's tools take UTF-8, and Python takes no byte order mark after the line that `build` adds.
        writer.add(&format!("{FOLDER}/{name}"), text::decode(&file.bytes).text)?;
    }
    writer.add(&format!("{FOLDER}/build"), format!("#!/bin/sh\nset -e\n{build}\n"))?;
    writer.add(&format!("{FOLDER}/run"), include_str!("run.sh"))
}
