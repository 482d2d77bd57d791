//! `grade batch DIR|ZIP --problem ID... --out DIR`

mod plan;

use super::{
    download::DownloadFlags,
    exit::Exit,
    flags::{self, HostFlags, JudgeFlags},
    gradebook::{GradebookFlags, warn_all},
    output::{self, OutputFlags},
    similar::BackgroundFlags,
};
use crate::bundled;
use anyhow::Result;
use grade_base::{
    diagnostic::Diagnostic,
    progress::Progress,
    text::{counted, escape},
    units::{Size, Time},
};
use grade_classroom::batch::{self, Batch, Folder, Graded, Journal, Setting, Settings, summary};
use grade_judge::{engine, suite::Overrides};
use grade_lang::{
    config::{Config, Course},
    host::Host,
};
use grade_report::{
    record::{Fate, Report, Shard},
    similarity, suspicion,
};
use grade_sandbox::Isolation;
use plan::Plan;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(clap::Args)]
#[command(mut_group("BackgroundFlags", |group| group.requires("similar")))]
#[command(after_help = "Example:\n  grade batch submissions.zip --problem 1337 --problem 2444 --out results")]
pub(super) struct Args {
    #[command(flatten)]
    download: DownloadFlags,
    /// A problem's id, or the path to its folder; repeatable
    #[arg(long = "problem", short, value_name = "ID|PATH")]
    problems: Vec<String>,
    /// The folder for the gradebooks, the report and the feedback
    #[arg(long, short, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// Show whose each file is and for which problem, and run nothing
    #[arg(long, conflicts_with_all = ["format", "reports"])]
    dry_run: bool,
    /// Grade only this student, and keep the other results in --out; repeatable
    #[arg(long, value_name = "STUDENT", conflicts_with_all = ["shard", "dry_run", "fresh"])]
    only: Vec<String>,
    /// Make a problem worth this many points; repeatable
    #[arg(long = "weight", value_name = "ID=POINTS", value_parser = weight)]
    weights: Vec<(String, f64)>,
    /// Take the settings of this assignment from `course` in grader.yaml
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// Show hidden cases in the report and the results; never in the feedback
    #[arg(long)]
    reveal: bool,
    /// Exit with 1 unless everything is accepted
    #[arg(long)]
    strict: bool,
    /// Search this long for a failure of each accepted submission, and grade everyone on what is found
    #[arg(long, value_name = "TIME", value_parser = flags::search_time, conflicts_with_all = ["shard", "only"])]
    stress: Option<Time>,
    /// Grade share I of N, for `grade report` to merge
    #[arg(long, value_name = "I/N", conflicts_with = "fill")]
    shard: Option<Shard>,
    /// Add the programs that are unusually alike to the report
    #[arg(long, conflicts_with = "shard")]
    similar: bool,
    #[command(flatten)]
    background: BackgroundFlags,
    #[command(flatten)]
    gradebook: GradebookFlags,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Args {
    /// The files that the run reads, and so must not write.
    fn inputs(&self, course: &Course) -> Vec<PathBuf> {
        let sheets =
            [&self.download.roster, &self.gradebook.adjust, &self.gradebook.fill, &course.roster, &course.adjust];
        sheets.into_iter().flatten().chain([&self.download.path]).cloned().collect()
    }
}

fn weight(text: &str) -> Result<(String, f64), &'static str> {
    let (id, points) = text.rsplit_once('=').ok_or("write it as in 1337=60")?;
    Ok((id.to_owned(), points.parse().map_err(|_| "write the points as a number")?))
}

pub(super) fn run(args: Args, stated: Settings, progress: Arc<Progress>) -> Result<Exit> {
    let config = args.host.config();
    let course = config.as_ref().ok().and_then(|config| config.course.assignment(args.assignment.as_deref()).ok());
    args.output.refuse_to_overwrite(&args.inputs(&course.unwrap_or_default()))?;
    let mut closing = String::new();
    let work = |report: &mut Report| grade(&args, stated, config?, progress, report, &mut closing);
    let exit = if args.dry_run { work(&mut Report::default()) } else { args.output.around(work) };
    output::remark(&closing);
    exit
}

/// Grades the class into `report`. `closing` collects the text to print on stderr after the results.
fn grade(
    args: &Args,
    stated: Settings,
    mut config: Config,
    progress: Arc<Progress>,
    report: &mut Report,
    closing: &mut String,
) -> Result<Exit> {
    // A dry run without --out has a folder that holds nothing.
    let is_fresh = args.gradebook.fresh || args.out.is_none();
    let mut folder = Folder::open(args.out.as_deref().unwrap_or(Path::new(".")), is_fresh)?;
    warn_all(folder.warnings.drain(..));
    let Plan { mut record, problems, judging, is_judged_apart } = Plan::new(args, stated, &config, &folder)?;
    config.seed = judging.parsed(Setting::Seed)?.unwrap_or(config.seed);
    let sheets = args.gradebook.sheets(&record)?;
    let download = args.download.as_in(&record.settings)?;

    let reading = progress.stage("Reading the submissions", None);
    let class = download.read(&download.path, &problems, &config, sheets.roster().as_ref())?;
    let corpus = args.similar.then(|| args.background.gather(&class, &download, &problems, &config)).transpose()?;
    drop(reading);
    let ungraded = class.ungraded(&problems);
    let only = record.choose(&args.only, &ungraded)?;
    warn_all(summary::encoding_doubt(&class));
    warn_all(record.decide(&sheets, &ungraded, only.as_ref())?);
    let has_work = class.files.iter().any(|file| file.fate == Fate::Graded);
    if args.dry_run {
        let ids: Vec<String> = problems.iter().map(|problem| problem.id.clone()).collect();
        output::print(summary::matching(&class, &ids))?;
        return Ok(if has_work && class.is_fully_matched() { Exit::Success } else { Exit::Usage });
    }
    *closing = summary::unresolved(&class);
    output::remark(&summary::headline(&class));
    if !has_work {
        let message = format!("there is nothing to grade in {}", download.path.display());
        return Err(Diagnostic::new(message).fix("--dry-run shows what becomes of each file").into());
    }
    let source = folder.relative(&download.path);
    if only.is_none() {
        record.check_same_class(&ungraded, Some(&source))?;
    }

    let host = open_host(config, progress, &[&download.path, folder.path()])?;
    let mut journal = folder.lock()?;
    warn_all(folder.warnings.drain(..));
    let batch = Batch {
        class: &class,
        problems: &problems,
        overrides: overrides(args, &judging)?,
        options: engine::Options {
            // Every case runs, so that the report can map the failing inputs.
            all: true,
            reveal: args.reveal,
            lenient: judging.has(Setting::Lenient),
            ..args.judge.options()
        },
        attempts: judging.attempt_policy(),
        shard: args.shard,
        only: only.as_ref(),
        host: &host,
    };
    let graded = grade_and_stress(&batch, args.stress, folder.path(), &mut journal, closing);
    if graded.as_ref().is_err_and(|error| Exit::for_error(error) == Exit::Interrupted) {
        *closing = "The finished results are saved, and the same command goes on from them.\n".into();
    }
    let Graded { report: results, faults, ran, resumed, .. } = graded?;
    warn_all(match &only {
        Some(keys) => record.take_appeal(results, keys, &source, is_judged_apart),
        None => record.take_class(results, &source),
    });
    if let Some(corpus) = corpus {
        let found = corpus.compare_graded(&record.results.results, host.config.jobs, &host.progress)?;
        *closing += &similarity::summary(&found);
        record.results.similarity = Some(found);
    }
    let committed = folder.commit(&record, &sheets, &journal);
    warn_all(folder.warnings.drain(..));
    let written;
    (*report, written) = committed?;
    *closing += &written;
    for suspicion in suspicion::suspicions(report) {
        *closing += &format!("{}\n", escape(&suspicion));
    }
    let earlier = if resumed > 0 { format!(" and kept {}", counted(resumed, "earlier result")) } else { String::new() };
    let page = escape(&folder.path().join(batch::PAGE).display().to_string());
    *closing += &format!("Ran {}{earlier}. The report is {page}\n", counted(ran, "program"));
    let is_unmatched_in_other_shard = args.shard.is_some() && !class.is_fully_matched();
    let exit = if is_unmatched_in_other_shard { Exit::Usage } else { super::report::exit(report, args.strict) };
    Ok(faults.iter().map(Exit::for_error).fold(exit, Exit::max))
}

fn overrides(args: &Args, judging: &Settings) -> Result<Overrides, Diagnostic> {
    Ok(Overrides {
        compare: judging.parsed(Setting::Compare)?,
        time: judging.parsed(Setting::TimeLimit)?.map(|Time(time)| time),
        memory: judging.parsed(Setting::MemoryLimit)?.map(|Size(bytes)| bytes),
        scoring: judging.choice(Setting::Scoring),
        ..args.judge.overrides()
    })
}

/// Grades the class. With `--stress`, everyone is graded again on whatever the search finds.
fn grade_and_stress(
    batch: &Batch,
    stress: Option<Time>,
    out: &Path,
    journal: &mut Journal,
    closing: &mut String,
) -> Result<Graded> {
    let graded = batch.grade(out, journal)?;
    let Some(Time(time)) = stress else { return Ok(graded) };
    let found = batch.stress(&graded, time, out)?;
    if found == 0 {
        *closing += "The search broke no accepted submission.\n";
        return Ok(graded);
    }
    let (inputs, folder) = (counted(found, "input"), escape(&out.join(batch::stress::FOLDER).display().to_string()));
    *closing += &format!("The search found {inputs}, on which everyone was graded again: see {folder}\n");
    batch.grade(out, journal)
}

fn open_host(config: Config, progress: Arc<Progress>, private: &[&Path]) -> Result<Host> {
    let asked_for = config.isolation.exactly();
    let host = Host::open(config, bundled::PROGRAMS, progress)?;
    if host.isolation == Isolation::Limits && asked_for.is_none() {
        let message = "only the isolation level `limits` is available here, at which a student's program can read and change your files and the class's";
        return Err(Diagnostic::new(message)
            .fix("grade on Linux (see `grade doctor`), or accept that with --isolation limits")
            .into());
    }
    flags::warn_if_uncontained(&host);
    private.iter().try_for_each(|path| host.check_unreadable_by_programs(path))?;
    Ok(host)
}
