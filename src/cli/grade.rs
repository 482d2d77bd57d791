//! `grade SUBMISSION... --problem ID`

use super::{
    exit::Exit,
    flags::{self, HostFlags, JudgeFlags},
    output::OutputFlags,
};
use crate::{
    compile::Workshop,
    diagnostic::Diagnostic,
    engine::{self, Job},
    progress::Progress,
    record::Report,
    source::Source,
    suite::Overrides,
};
use anyhow::Result;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(clap::Args)]
#[group(id = "grading")]
pub struct Args {
    /// Executables or source files
    #[arg(value_name = "SUBMISSION", required = true)]
    submissions: Vec<PathBuf>,
    /// The problem's id, or the path to its folder
    #[arg(long, short, value_name = "ID|PATH")]
    problem: Option<String>,
    /// Run this one input; a final newline is added if absent
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    input: Option<String>,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    output: OutputFlags,
}

/// Reports are written however the run ends.
pub fn run(args: Args, progress: Arc<Progress>) -> Result<Exit> {
    let mut report = Report::default();
    let exit = grade(&args, progress, &mut report);
    report.error = exit.as_ref().err().map(|error| format!("{error:#}"));
    let emitted = args.output.emit(&report);
    exit.and_then(|exit| emitted.map(|()| exit))
}

fn grade(args: &Args, progress: Arc<Progress>, report: &mut Report) -> Result<Exit> {
    let sources = args.submissions.iter().map(|path| read_submission(path)).collect::<Result<Vec<_>, _>>()?;
    let problem = args
        .problem
        .as_deref()
        .ok_or_else(|| Diagnostic::new("no problem is named").fix("add --problem ID; `grade list` shows them"))?;
    let workshop = args.host.workshop(progress)?;
    flags::warn_if_uncontained(&workshop);
    let input = args.input.as_ref().map(|text| format!("{}\n", text.strip_suffix('\n').unwrap_or(text)).into());
    let suite = flags::load_suite(problem, &Overrides { input, ..args.judge.overrides() }, &workshop)?;
    report.problems.push(suite.facts.clone());
    let jobs = sources.into_iter().map(|source| Job { source, suite: suite.clone() }).collect();
    run_jobs(jobs, args.judge.options(), &workshop, report)
}

fn read_submission(path: &Path) -> Result<Source, Diagnostic> {
    if path.is_dir() {
        return Err(Diagnostic::new(format!("{} is a folder", path.display()))
            .fix("name the files in it, or grade a class with `grade batch`"));
    }
    Source::read(path)
}

/// Adds the results to the report in the jobs' order, even if the run is cut short.
fn run_jobs(jobs: Vec<Job>, options: engine::Options, workshop: &Workshop, report: &mut Report) -> Result<Exit> {
    let cases = jobs.iter().map(|job| job.suite.cases.len() as u64).sum();
    let _stage = workshop.progress.stage("Grading", Some(cases));
    let (mut exit, mut outcomes) = (Exit::Success, BTreeMap::new());
    let graded = engine::grade(jobs.into_iter(), options, workshop, |finished| {
        let by_verdict = if finished.outcome.passes() { Exit::Success } else { Exit::NotAccepted };
        exit = exit.max(finished.fault.as_ref().map_or(by_verdict, Exit::for_error));
        outcomes.insert(finished.index, finished.outcome);
        Ok(())
    });
    report.results.extend(outcomes.into_values());
    graded.map(|()| exit)
}
