//! `grade batch DIR|ZIP --problem ID... --out DIR`

use super::{
    exit::{self, Exit},
    flags::{self, HostFlags, JudgeFlags},
    output::{self, OutputFlags},
};
use crate::{
    batch::{self, Batch, Class, Fill, Pattern, Roster, Sheet, Topics, outputs, summary},
    config::Config,
    diagnostic::Diagnostic,
    engine,
    host::Host,
    problem::{Catalog, Problem},
    progress::Progress,
    record::{Fate, Points, Report, Shard},
    report::gradebook::Gradebook,
    sandbox::Isolation,
    text::{counted, escape},
};
use anyhow::Result;
use encoding_rs::Encoding;
use std::{
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grade batch submissions.zip --problem 1337 --problem 2444 --out results")]
pub struct Args {
    /// The class's folder or ZIP file, as the LMS gave it
    #[arg(value_name = "DIR|ZIP")]
    download: PathBuf,
    /// A problem's id, or the path to its folder; repeatable
    #[arg(long = "problem", short, value_name = "ID|PATH", required = true)]
    problems: Vec<String>,
    /// The folder for the gradebooks, the report and the feedback
    #[arg(long, short, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// Show whose each file is and for which problem, and run nothing
    #[arg(long, conflicts_with_all = ["format", "reports"])]
    dry_run: bool,
    /// The list of students (CSV, TSV or xlsx), which adds names and marks MISSING
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The layout, where it is not recognised, such as '{id}_{name}/{problem}'
    #[arg(long, value_name = "PATTERN")]
    pattern: Option<Pattern>,
    /// The encoding of file names that are not marked as UTF-8, such as cp949
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    name_encoding: Option<&'static Encoding>,
    /// Write a copy of this export from the LMS, with the totals in one column
    #[arg(long, value_name = "SHEET", requires = "column", conflicts_with = "shard")]
    fill: Option<PathBuf>,
    /// The heading of the column to fill, or its start
    #[arg(long, value_name = "NAME", requires = "fill")]
    column: Option<String>,
    /// Scale the filled totals so that full marks are N
    #[arg(long, value_name = "N", requires = "fill", value_parser = full_marks)]
    out_of: Option<f64>,
    /// Exit with 1 unless everything is accepted
    #[arg(long)]
    strict: bool,
    /// Grade share I of N, for `grade report` to merge
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Args {
    fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.roster.iter().chain(&self.fill).chain([&self.download])
    }
}

fn encoding(name: &str) -> Result<&'static Encoding, String> {
    let label = match name.to_lowercase().as_str() {
        "cp949" | "ms949" | "uhc" => "euc-kr",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp950" => "big5",
        _ => name,
    };
    let known = Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible());
    known.ok_or_else(|| "use a name such as cp949, shift_jis, gbk, cp866 or windows-1252".to_owned())
}

fn full_marks(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|marks: &f64| marks.is_finite() && *marks > 0.0).ok_or("write a number above 0")
}

pub fn run(args: Args, progress: Arc<Progress>) -> Result<Exit> {
    args.output.spare(&args.inputs().cloned().collect::<Vec<_>>())?;
    let mut closing = String::new();
    let work = |report: &mut Report| grade(&args, progress, report, &mut closing);
    let exit = if args.dry_run { work(&mut Report::default()) } else { args.output.around(work) };
    anstream::stderr().write_all(closing.as_bytes()).ok();
    exit
}

/// `closing` gets what is said on stderr after the results.
fn grade(args: &Args, progress: Arc<Progress>, report: &mut Report, closing: &mut String) -> Result<Exit> {
    let config = args.host.config()?;
    let catalog = Catalog::new(&config.problem_folders);
    let problems = load_problems(&args.problems, &catalog)?;
    let fill = args.fill.as_deref().zip(args.column.as_deref());
    let fill = fill.map(|(path, column)| Fill::new(Sheet::read(path)?, column)).transpose()?;
    let roster = args.roster.as_deref().map(|path| Roster::of(&Sheet::read(path)?)).transpose()?;
    let roster = roster.as_ref().or(fill.as_ref().map(|fill| &fill.roster));
    let filled = args.out.as_deref().zip(args.fill.as_deref()).map(|(out, sheet)| outputs::filled_path(out, sheet));
    if let Some(out) = &args.out {
        outputs::spare(out, filled.as_slice(), args.inputs())?;
        outputs::keep_apart(out, &args.download)?;
    }

    let reading = progress.stage("Reading the submissions", None);
    let class = take_in(args, &problems, &catalog, &config, roster)?;
    drop(reading);
    let has_work = class.files.iter().any(|file| file.fate == Fate::Graded);
    let Some(out) = args.out.as_deref().filter(|_| !args.dry_run) else {
        output::print(summary::matching(
            &class,
            &problems.iter().map(|problem| problem.id.clone()).collect::<Vec<_>>(),
        ))?;
        return Ok(if has_work && class.is_settled() { Exit::Success } else { Exit::Usage });
    };
    *closing = summary::concerns(&class);
    anstream::stderr().write_all(summary::headline(&class).as_bytes()).ok();
    if !has_work {
        let message = format!("there is nothing to grade in {}", args.download.display());
        return Err(Diagnostic::new(message).fix("--dry-run shows what becomes of each file").into());
    }

    let host = open_host(config, progress, &[&args.download, out])?;
    let prepare = |name: &String| flags::load_suite(name, &args.judge.overrides(), &host);
    let suites = args.problems.iter().map(prepare).collect::<Result<Vec<_>>>()?;
    // Every case runs, so that the report can map the failing inputs.
    let options = engine::Options { all: true, ..args.judge.options() };
    let batch = Batch { class: &class, suites: &suites, options, shard: args.shard, host: &host };
    let graded = batch.grade(out).inspect_err(|error| {
        if Exit::for_error(error) == Exit::Interrupted {
            *closing = "The finished results are saved, and the same command goes on from them.\n".into();
        }
    })?;
    *report = graded.report;
    outputs::write(out, report)?;
    if let Some((fill, path)) = fill.as_ref().zip(filled) {
        *closing += &write_filled(fill, &path, &class, report, args.out_of)?;
    }
    let earlier = if graded.resumed > 0 {
        format!(" and kept {}", counted(graded.resumed, "earlier result"))
    } else {
        String::new()
    };
    let page = escape(&out.join(outputs::PAGE).display().to_string());
    *closing += &format!("Ran {}{earlier}. The report is {page}\n", counted(graded.ran, "program"));
    let exit = if !class.is_settled() {
        Exit::Usage
    } else if args.strict && !report.results.iter().all(|outcome| outcome.passes()) {
        Exit::NotAccepted
    } else {
        Exit::Success
    };
    Ok(graded.faults.iter().map(Exit::for_error).fold(exit, Exit::max))
}

fn load_problems(names: &[String], catalog: &Catalog) -> Result<Vec<Problem>> {
    let mut problems: Vec<Problem> = Vec::new();
    for name in names {
        let problem = catalog.load(name)?;
        if problems.iter().any(|other| other.id == problem.id) {
            return Err(Diagnostic::new(format!("problem {} is given twice", problem.id)).fix("name it once").into());
        }
        problems.push(problem);
    }
    Ok(problems)
}

fn take_in(
    args: &Args,
    problems: &[Problem],
    catalog: &Catalog,
    config: &Config,
    roster: Option<&Roster>,
) -> Result<Class> {
    // A student's number or name may happen to be some problem's too, as `pascal` is.
    let is_students = roster.map(Roster::word_test);
    let known = catalog.ids().filter(|id| is_students.as_ref().is_none_or(|is_students| !is_students(id)));
    let options = batch::Options {
        topics: Topics::new(problems, known),
        config,
        pattern: args.pattern.as_ref(),
        name_encoding: args.name_encoding,
        roster,
    };
    Class::take_in(&args.download, &options)
}

fn open_host(config: Config, progress: Arc<Progress>, private: &[&Path]) -> Result<Host> {
    let asked_for = config.isolation.exactly();
    let host = Host::open(config, progress)?;
    if host.isolation == Isolation::Limits && asked_for.is_none() {
        let message = "only the isolation level `limits` is available here, at which a student's program can read and change your files and the class's";
        return Err(Diagnostic::new(message)
            .fix("grade on Linux (see `grade doctor`), or accept that with --isolation limits")
            .into());
    }
    flags::warn_if_uncontained(&host);
    private.iter().try_for_each(|path| host.check_out_of_sight(path))?;
    Ok(host)
}

/// Returns what to tell the user.
fn write_filled(fill: &Fill, path: &Path, class: &Class, report: &Report, out_of: Option<f64>) -> Result<String> {
    let book = Gradebook::of(report);
    let scale = out_of.filter(|_| book.max_total().0 > 0.0).map_or(1.0, |marks| marks / book.max_total().0);
    let totals = book.rows.iter().map(|row| row.total().map(|total| Points(total.0 * scale)));
    let filled = fill.with_totals(class.members.iter().zip(totals))?;
    outputs::replace(path, |out| Ok(out.write_all(&filled.bytes)?))?;
    if !filled.unplaced.is_empty() {
        exit::warn(&format!("the sheet has no row that is surely theirs for: {}", filled.unplaced.join(", ")));
    }
    let (rows, full) = (counted(fill.roster.people.len(), "row"), Points(book.max_total().0 * scale));
    Ok(format!("Filled {} of {rows}, out of {full} points, in {}\n", filled.cells, escape(&path.display().to_string())))
}
