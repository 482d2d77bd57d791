//! `grade completions`, `grade man` and `grade schema`: what `grade` says about itself to other programs.

use super::{exit::Exit, output};
use anyhow::Result;
use clap::Command;
use grade_base::diagnostic::Diagnostic;
use grade_judge::problem::native::ProblemFile;
use grade_lang::config::ConfigFile;
use grade_report::record::Report;
use schemars::schema_for;
use std::{fs, path::PathBuf};

pub(super) fn completions(shell: clap_complete::Shell, mut command: Command) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "grade", &mut script);
    output::print_raw(script).map(|()| Exit::Success)
}

pub(super) fn man(out: Option<PathBuf>, command: Command) -> Result<Exit> {
    if let Some(folder) = out {
        fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(command, &folder))
            .map_err(|error| Diagnostic::new(format!("cannot write in {}: {error}", folder.display())))?;
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(command).render(&mut page)?;
        output::print_raw(page)?;
    }
    Ok(Exit::Success)
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Described {
    /// What `--format json` writes
    Results,
    /// problem.yaml
    Problem,
    /// grader.yaml
    Grader,
}

pub(super) fn schema(file: Described) -> Result<Exit> {
    let schema = match file {
        Described::Results => schema_for!(Report),
        Described::Problem => schema_for!(ProblemFile),
        Described::Grader => schema_for!(ConfigFile),
    };
    output::print_json(&schema).map(|()| Exit::Success)
}
