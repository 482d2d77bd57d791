//! `grade report RESULTS.json...`

use super::{
    exit::Exit,
    gradebook::{GradebookFlags, warn_all},
    output::{self, OutputFlags},
};
use anyhow::Result;
use grade_base::{diagnostic::Diagnostic, text};
use grade_classroom::batch::{Folder, Record, Setting, Settings, attachments};
use grade_report::{
    Saved, hidden,
    record::{FileAccount, Outcome, Report, Verdict},
};
use std::{
    fs,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
#[command(mut_arg("fill", |fill| fill.requires("out")))]
pub(super) struct Args {
    /// Files written as JSON: one run, every shard of one, or separate runs
    #[arg(value_name = "RESULTS.json", required = true)]
    files: Vec<PathBuf>,
    /// For a batch: write its whole folder, with the gradebooks, the report and the feedback
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// For a batch: exit with 1 unless every submission was accepted
    #[arg(long)]
    strict: bool,
    /// The encoding of a sheet that is not Unicode, such as cp949 [default: guessed for each file]
    #[arg(long, value_name = "NAME", value_parser = text::encoding_named)]
    encoding: Option<&'static encoding_rs::Encoding>,
    #[command(flatten)]
    gradebook: GradebookFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub(super) fn run(args: Args, stated: Settings) -> Result<Exit> {
    text::state_encoding(args.encoding);
    let sheets = args.gradebook.adjust.iter().chain(&args.gradebook.fill);
    let inputs: Vec<PathBuf> = args.files.iter().chain(sheets).cloned().collect();
    args.output.refuse_to_overwrite(&inputs)?;
    let mut folder = args.out.as_deref().map(|out| Folder::open(out, args.gradebook.fresh)).transpose()?;
    if let Some(folder) = &folder {
        folder.check_inputs(&inputs, args.gradebook.fill.as_deref())?;
    }
    let mut closing = String::new();
    let exit = args.output.around(|report| {
        let stated = args.gradebook.with_sheets(stated)?;
        *report = merged(&args.files)?;
        if args.output.may_reach_students() {
            hidden::hide_secret_cases(report);
        }
        if let Some(error) = report.error.take() {
            return Err(Diagnostic::new(error).into());
        }
        let mut flags = stated.clone();
        flags.forget(Setting::Encoding);
        if folder.is_none() && flags == Settings::default() && args.gradebook.forget.is_empty() {
            return Ok(exit(report, args.strict));
        } else if report.students.is_empty() {
            let flag = if args.out.is_some() { "--out" } else { "an adjustment" };
            let message = format!("{flag} is for the results of `grade batch`, and these have no students");
            return Err(Diagnostic::new(message).fix("write one file, as in --report html=report.html").into());
        }
        let mut record = folder.as_ref().map_or_else(Record::default, Folder::record);
        record.check_same_class(report, None)?;
        record.take_saved(report.clone());
        record.restate(stated, Settings::default(), &args.gradebook.forget);
        let sheets = args.gradebook.sheets(&record)?;
        warn_all(record.decide(&sheets, report, None)?);
        let Some(folder) = &mut folder else {
            let warnings;
            (*report, warnings) = record.report(&sheets)?;
            warn_all(warnings);
            return Ok(exit(report, args.strict));
        };
        let journal = folder.lock()?;
        let sources: Vec<&Path> = args.files.iter().filter_map(|file| file.parent()).collect();
        attachments::collect(&mut record.results, &sources, folder.path())?;
        let committed = folder.commit(&record, &sheets, &journal);
        warn_all(folder.warnings.drain(..));
        (*report, closing) = committed?;
        Ok(exit(report, args.strict))
    });
    output::remark(&closing);
    exit
}

fn merged(files: &[PathBuf]) -> Result<Report, Diagnostic> {
    let read = |path: &PathBuf| {
        let bytes = fs::read(path).map_err(|error| Diagnostic::unreadable(path, &error))?;
        Saved::parse(&path.display().to_string(), &bytes)
    };
    grade_report::merge(files.iter().map(read).collect::<Result<_, _>>()?)
}

/// The exit code for these results. An NG no longer counts once the teacher has given it a score.
pub(super) fn exit(report: &Report, strict: bool) -> Exit {
    let with_total = report.students.iter().filter(|student| student.total_override.is_some());
    let with_total: Vec<Option<&String>> = with_total.map(|student| Some(&student.key)).collect();
    let of_one = |outcome: &Outcome| match outcome.verdict {
        Verdict::Ng if outcome.score.is_none() && !with_total.contains(&outcome.student.as_ref()) => Exit::Usage,
        _ if outcome.passes() || outcome.student.is_some() && !strict => Exit::Success,
        _ => Exit::NotAccepted,
    };
    let has_strays = report.files.iter().any(FileAccount::is_stray);
    report.results.iter().map(of_one).fold(if has_strays { Exit::Usage } else { Exit::Success }, Exit::max)
}
