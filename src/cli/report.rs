//! `grade report RESULTS.json...`

use super::{exit::Exit, output::OutputFlags};
use crate::{
    diagnostic::Diagnostic,
    record::{Fate, Outcome, Report, Verdict},
    report::{self, Saved},
};
use anyhow::Result;
use std::{fs, path::PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Files written as JSON: one run, every shard of one, or separate runs
    #[arg(value_name = "RESULTS.json", required = true)]
    files: Vec<PathBuf>,
    /// For a batch: exit with 1 unless every submission was accepted
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    args.output.spare(&args.files)?;
    args.output.around(|report| {
        let read = |path: &PathBuf| {
            let bytes = fs::read(path).map_err(|error| Diagnostic::unreadable(path, &error))?;
            Saved::parse(&path.display().to_string(), &bytes)
        };
        *report = report::merge(args.files.iter().map(read).collect::<Result<_, _>>()?)?;
        match report.error.take() {
            Some(error) => Err(Diagnostic::new(error).into()),
            None => Ok(exit(report, args.strict)),
        }
    })
}

/// What the run itself would have ended with.
fn exit(report: &Report, strict: bool) -> Exit {
    let of_one = |outcome: &Outcome| match outcome.verdict {
        Verdict::Ng => Exit::Usage,
        _ if outcome.passes() || outcome.student.is_some() && !strict => Exit::Success,
        _ => Exit::NotAccepted,
    };
    let has_strays = report.files.iter().any(|file| file.student.is_none() && file.fate != Fate::Skipped);
    report.results.iter().map(of_one).fold(if has_strays { Exit::Usage } else { Exit::Success }, Exit::max)
}
