//! `grade stress FILE --problem ID`, and `grade stress FILE --against BRUTE --input-spec YAML`

use super::{
    exit::Exit,
    flags::{self, HostFlags, JudgeFlags},
    output::OutputFlags,
};
use crate::bundled;
use anyhow::{Context, Result};
use grade_base::{
    diagnostic::Diagnostic,
    progress::Progress,
    source::Source,
    text::{self, counted},
    units::Time,
    yaml::Document,
};
use grade_input::Declaration;
use grade_judge::{
    engine::{self, Finished, Job},
    fuzz::{self, Stressed},
    problem::{Group, Inputs, Problem},
    suite::{Overrides, Suite},
};
use grade_lang::host::Host;
use grade_report::record::{CaseCounts, Outcome, ProblemFacts, Report, Verdict};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grade stress fast.cpp --problem range-sum\n  \
    grade stress fast.cpp --against brute.py --input-spec '[n: 1..1000, a: { list: n, of: 1..1e9 }]'")]
pub(super) struct Args {
    /// The program to find a failure of
    #[arg(value_name = "SUBMISSION")]
    submission: PathBuf,
    /// The problem's id, or the path to its folder
    #[arg(long, short, value_name = "ID|PATH", required_unless_present = "against", conflicts_with = "input_spec")]
    problem: Option<String>,
    /// A right program, however slow, to make the answers
    #[arg(long, value_name = "BRUTE")]
    against: Option<PathBuf>,
    /// The ranges of the input, as the value of `input:` in problem.yaml, or a file that holds that
    #[arg(
        long,
        value_name = "YAML",
        allow_hyphen_values = true,
        requires = "against",
        required_unless_present = "problem"
    )]
    input_spec: Option<String>,
    /// How long to search
    #[arg(long = "for", value_name = "TIME", default_value = "10s", value_parser = flags::search_time)]
    time: Time,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub(super) fn run(args: Args, progress: Arc<Progress>) -> Result<Exit> {
    let programs: Vec<PathBuf> = args.against.iter().chain([&args.submission]).cloned().collect();
    args.output.refuse_to_overwrite(&programs)?;
    args.output.around(|report| stress(&args, progress, report))
}

fn stress(args: &Args, progress: Arc<Progress>, report: &mut Report) -> Result<Exit> {
    let source = Source::read(&args.submission)?;
    let host = args.host.host(progress)?;
    flags::warn_if_uncontained(&host);
    let problem = problem(args, &host)?;
    let suite = Arc::new(Suite::for_search(problem.clone(), &args.judge.overrides(), &host)?);
    let grade = |suite: Arc<Suite>| -> Result<Finished> {
        let job = Job { source: source.clone(), suite };
        engine::grade_in_order([job].into_iter(), args.judge.options(), &host)?.pop().context("there is no result")
    };

    // The smallest input shows a compile error or a broken rule as an ordinary run does.
    let mut finished = grade(suite.clone())?;
    if finished.outcome.verdict == Verdict::Ac {
        let job = Job { source: source.clone(), suite: suite.clone() };
        let stressed = fuzz::stress(&job, args.judge.options(), args.time.0, &host)?;
        if let Some(input) = &stressed.input {
            let overrides = Overrides { input: Some(input.clone()), ..args.judge.overrides() };
            finished = grade(Arc::new(Suite::prepare(problem, &overrides, &host)?))?;
        }
        finished.outcome = as_result_of_search(finished.outcome, &stressed);
    }
    let outcome = finished.outcome;
    let by_verdict = if outcome.passes() { Exit::Success } else { Exit::NotAccepted };
    report.problems.push(ProblemFacts { cases: outcome.cases.total, ..suite.facts.clone() });
    report.results.push(outcome);
    Ok(finished.fault.as_ref().map_or(by_verdict, Exit::for_error))
}

fn problem(args: &Args, host: &Host) -> Result<Problem> {
    let brute = args.against.as_deref().map(Source::read).transpose()?;
    let Some(name) = &args.problem else {
        let declaration = declaration(args.input_spec.as_deref().unwrap_or_default())?;
        return Ok(Problem {
            id: "stress".into(),
            title: format!("against {}", brute.as_ref().map_or("", |brute| &brute.name)),
            reference: brute,
            groups: vec![Group { declaration: Some(declaration.clone()), ..Group::whole(Vec::new()) }],
            inputs: Inputs { declaration: Some(declaration), ..Inputs::default() },
            ..Problem::default()
        });
    };
    let problem = bundled::catalog(&host.config).load(name)?;
    Ok(Problem { reference: brute.or(problem.reference), ..problem })
}

fn declaration(spec: &str) -> Result<Declaration, Diagnostic> {
    let path = Path::new(spec);
    let lines = match path.is_file() {
        true => text::decode(&std::fs::read(path).map_err(|error| Diagnostic::unreadable(path, &error))?).text,
        false => spec.to_owned(),
    };
    let indented: String = lines.lines().map(|line| format!("  {line}\n")).collect();
    let yaml = match lines.trim_start() {
        // A spec that starts with `input:` is a whole document, and may have `require` too.
        keyed if keyed.starts_with("input:") => keyed.to_owned(),
        one_line if one_line.starts_with('{') => format!("input:\n- {}", indented.trim_start()),
        _ => format!("input:\n{indented}"),
    };
    let document = Arc::new(Document::parse("--input-spec", yaml.as_bytes())?);
    let (whole, _) = Declaration::read(&document, &document.literal()?)?;
    Ok(whole)
}

/// Turns the result on the last input into the result of the whole search.
fn as_result_of_search(mut outcome: Outcome, stressed: &Stressed) -> Outcome {
    let tried = stressed.tried.max(1);
    let passed = tried - usize::from(outcome.verdict != Verdict::Ac);
    outcome.cases = CaseCounts { total: tried, run: tried, passed, ..outcome.cases };
    for failed in &mut outcome.breakdown.failed {
        failed.first = tried;
        failed.last = tried;
    }
    if let Some(failure) = &mut outcome.failure {
        failure.case = Some(tried);
        failure.shrunk_from = stressed.shrunk_from;
    }
    if outcome.verdict == Verdict::Ac {
        // The time and memory are those of one input, and not the peak of the search.
        outcome.usage.cpu_ms = None;
        outcome.usage.memory_kib = None;
        if stressed.input.is_some() {
            outcome.advice.notes.push("It failed on one input, and passed when that was run again.".into());
        }
    }
    if let Some(length) = stressed.too_slow_from {
        let length = counted(length, "byte");
        let note = format!("The reference is too slow on an input of {length}, so the search kept to shorter ones.");
        outcome.advice.notes.push(note);
    }
    if let Some(complaint) = &stressed.complaint {
        outcome.advice.notes.push(format!("Some inputs were left out: {complaint}."));
    }
    outcome
}
