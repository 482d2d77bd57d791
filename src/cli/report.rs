//! `grade report RESULTS.json...`

use super::{exit::Exit, output::OutputFlags};
use crate::{
    batch::outputs,
    diagnostic::Diagnostic,
    record::{FileAccount, Outcome, Report, Verdict},
    report::{self, Saved},
};
use anyhow::Result;
use std::{fs, path::PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Files written as JSON: one run, every shard of one, or separate runs
    #[arg(value_name = "RESULTS.json", required = true)]
    files: Vec<PathBuf>,
    /// For a batch: write its whole folder, with the gradebooks, the report and the feedback
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// For a batch: exit with 1 unless every submission was accepted
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    args.output.spare(&args.files)?;
    if let Some(out) = &args.out {
        outputs::spare(out, &[], args.files.iter())?;
    }
    args.output.around(|report| {
        let read = |path: &PathBuf| {
            let bytes = fs::read(path).map_err(|error| Diagnostic::unreadable(path, &error))?;
            Saved::parse(&path.display().to_string(), &bytes)
        };
        *report = report::merge(args.files.iter().map(read).collect::<Result<_, _>>()?)?;
        if let Some(error) = report.error.take() {
            return Err(Diagnostic::new(error).into());
        }
        if let Some(out) = &args.out {
            if report.students.is_empty() {
                let message = "--out is for the results of `grade batch`, and these have no students";
                return Err(Diagnostic::new(message).fix("write one file, as in --report html=report.html").into());
            }
            outputs::write(out, report)?;
        }
        Ok(exit(report, args.strict))
    })
}

/// What the run itself would have ended with.
fn exit(report: &Report, strict: bool) -> Exit {
    let of_one = |outcome: &Outcome| match outcome.verdict {
        Verdict::Ng => Exit::Usage,
        _ if outcome.passes() || outcome.student.is_some() && !strict => Exit::Success,
        _ => Exit::NotAccepted,
    };
    let has_strays = report.files.iter().any(FileAccount::is_stray);
    report.results.iter().map(of_one).fold(if has_strays { Exit::Usage } else { Exit::Success }, Exit::max)
}
