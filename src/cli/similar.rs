//! `grade similar DIR|ZIP`, and what `grade batch --similar` shares with it.

use super::{
    download::{DownloadFlags, load_problems},
    exit::Exit,
    gradebook::warn_all,
    output,
};
use crate::bundled;
use anyhow::Result;
use grade_base::{
    diagnostic::Diagnostic,
    progress::Progress,
    text::{self, escape},
};
use grade_classroom::batch::{Class, Roster, Sheet, lms, similar::Corpus};
use grade_judge::problem::Problem;
use grade_lang::config::Config;
use grade_report::{
    record::{FORMAT, Report, Similarity},
    similarity,
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grade similar submissions.zip --starter skeleton.c --report html=similar.html")]
pub(super) struct Args {
    #[command(flatten)]
    download: DownloadFlags,
    /// Compare only the answers to this problem, with each other; repeatable [default: every program]
    #[arg(long = "problem", short, value_name = "ID|PATH")]
    problems: Vec<String>,
    #[command(flatten)]
    background: BackgroundFlags,
    /// The encoding of saved text that is not Unicode, such as cp949 [default: guessed for each file]
    #[arg(long, value_name = "NAME", value_parser = text::encoding_named)]
    encoding: Option<&'static encoding_rs::Encoding>,
    /// What goes to stdout
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    format: Format,
    /// Also write a format to a file; repeatable
    #[arg(long = "report", value_name = "FORMAT=PATH", value_parser = output::report_target::<Format>)]
    reports: Vec<(Format, PathBuf)>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// For a terminal
    Human,
    /// Every pair, for scripts
    Json,
    /// One page for a browser, with each pair side by side
    Html,
}

/// The starter code and the earlier terms that a class's programs are compared against.
#[derive(clap::Args)]
pub(super) struct BackgroundFlags {
    /// Code that students were given, which is no evidence: a file, folder or ZIP file; repeatable
    #[arg(long = "starter", value_name = "PATH")]
    starters: Vec<PathBuf>,
    /// An earlier term's download, to compare against too; repeatable
    #[arg(long, value_name = "DIR|ZIP")]
    earlier: Vec<PathBuf>,
}

impl BackgroundFlags {
    pub(super) fn gather(
        &self,
        class: &Class,
        download: &DownloadFlags,
        problems: &[Problem],
        config: &Config,
    ) -> Result<Corpus> {
        let mut corpus = Corpus::new(problems, config);
        for starter in &self.starters {
            corpus.add_starter(starter, config)?;
        }
        corpus.add_class(class, None, config)?;
        for term in &self.earlier {
            refuse_overlap(term, &download.path)?;
            let earlier = download.read(term, problems, config, None)?;
            let name = term.display().to_string();
            if corpus.add_class(&earlier, Some(name.trim_end_matches(['/', '\\'])), config)? == 0 {
                return Err(no_programs(term).into());
            }
        }
        Ok(corpus)
    }
}

/// Refuses an earlier term that overlaps the download, as everyone would match their own work.
fn refuse_overlap(term: &Path, download: &Path) -> Result<(), Diagnostic> {
    match (term.canonicalize(), download.canonicalize()) {
        (Ok(one), Ok(other)) if one.starts_with(&other) || other.starts_with(&one) => {
            let message = format!("{} and {} hold the same files", term.display(), download.display());
            Err(Diagnostic::new(message).fix("keep each term in a folder or ZIP file of its own"))
        }
        _ => Ok(()),
    }
}

fn no_programs(download: &Path) -> Diagnostic {
    Diagnostic::new(format!("there is no student's program in {}", download.display()))
        .fix("give a download with a file or a folder for each student, or describe its layout with --pattern")
}

pub(super) fn run(args: Args, progress: Arc<Progress>) -> Result<Exit> {
    let config = Config::open(None, args.encoding)?;
    let inputs = args.background.starters.iter().chain(&args.background.earlier).chain(&args.download.roster);
    let inputs = Vec::from_iter(inputs.chain([&args.download.path]).cloned());
    output::refuse_targets_among("--report", args.reports.iter().map(|(_, path)| path), &inputs)?;
    let problems = load_problems(&args.problems, &bundled::catalog(&config))?;
    let sheet = args.download.roster.as_deref().map(Sheet::read).transpose()?;
    warn_all(sheet.as_ref().and_then(Sheet::guessed_encoding));
    let roster = sheet.as_ref().map(|sheet| Roster::of(sheet, &lms::dialects())).transpose()?;

    let reading = progress.stage("Reading the submissions", None);
    let class = args.download.read(&args.download.path, &problems, &config, roster.as_ref())?;
    let corpus = args.background.gather(&class, &args.download, &problems, &config)?;
    drop(reading);
    let found = corpus.compare(config.jobs, &progress)?;
    if found.cohorts.is_empty() {
        output::remark(&similarity::left_out(&found));
        return Err(no_programs(&args.download.path).into());
    }

    for (format, path) in &args.reports {
        output::write_bytes(&render(*format, &found, &class)?, path)?;
    }
    output::print_raw(render(args.format, &found, &class)?)?;
    if args.format != Format::Human {
        output::remark(&similarity::summary(&found));
    } else if let Some((_, page)) = args.reports.iter().find(|(format, _)| *format == Format::Html) {
        output::remark(&format!("The report is {}\n", escape(&page.display().to_string())));
    }
    Ok(Exit::Success)
}

fn render(format: Format, found: &Similarity, class: &Class) -> Result<Vec<u8>> {
    #[derive(serde::Serialize)]
    struct Json<'a> {
        format: u32,
        #[serde(flatten)]
        found: &'a Similarity,
    }
    match format {
        Format::Human => Ok(similarity::text(found).into_bytes()),
        Format::Json => Ok((serde_json::to_string_pretty(&Json { format: FORMAT, found })? + "\n").into_bytes()),
        Format::Html => {
            let report = Report { students: class.students(), similarity: Some(found.clone()), ..Report::default() };
            grade_report::render(grade_report::Format::Html, &report)
        }
    }
}
