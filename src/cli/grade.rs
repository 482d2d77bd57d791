//! `grade SUBMISSION... --problem ID`, and `grade FOLDER` for a repository of solutions.

use super::{
    exit::{self, Exit},
    flags::{self, HostFlags, JudgeFlags},
    one_input::InputFlags,
    output::OutputFlags,
    watch::SaveWatcher,
};
use crate::bundled;
use crate::repository::{Found, Repository, Solution, programs};
use anyhow::Result;
use bytes::Bytes;
use grade_base::{
    diagnostic::{self, Diagnostic},
    progress::{Interrupted, Progress},
    source::Source,
};
use grade_judge::{
    engine::{self, Finished, Job},
    suite::{Overrides, Suite},
};
use grade_lang::host::Host;
use grade_report::record::{Outcome, ProblemFacts, Report, Shard};
use std::{
    collections::{BTreeMap, HashMap},
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(clap::Args)]
#[group(id = "grading")]
pub(super) struct Args {
    /// Executables, source files or the folder of a program; or, without --problem, folders of solutions
    #[arg(value_name = "SUBMISSION", required = true)]
    submissions: Vec<PathBuf>,
    /// The problem's id, or the path to its folder [default: from each solution's path or grader.yaml]
    #[arg(long, short, value_name = "ID|PATH")]
    problem: Option<String>,
    #[command(flatten)]
    input: InputFlags,
    /// Grade again on each save, trying the last failing input first
    #[arg(long, conflicts_with_all = ["shard", "changed_since"])]
    watch: bool,
    /// Grade only the solutions that git says changed since REF, or whose problem did
    #[arg(long, value_name = "REF")]
    changed_since: Option<String>,
    /// Grade only share I of N, counted from 1; `grade report` merges the shares
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub(super) fn run(args: Args, commands: fn() -> clap::Command, progress: Arc<Progress>) -> Result<Exit> {
    args.output.refuse_to_overwrite(&args.submissions)?;
    args.input.refuse_to_overwrite(&args.submissions)?;
    let mut last_failing = None;
    let mut saves = args.watch.then(|| SaveWatcher::of(&args.submissions));
    let exit = grade_once(&args, commands, &progress, &mut last_failing)?;
    let Some(saves) = &mut saves else { return Ok(exit) };
    loop {
        writeln!(anstream::stderr(), "\nWaiting for the next save. Ctrl-C stops.\n").ok();
        saves.wait(&progress)?;
        if let Err(error) = grade_once(&args, commands, &progress, &mut last_failing) {
            progress.check()?;
            exit::explain(&error);
        }
    }
}

/// `last_failing` is tried first, and replaced by the input that fails now.
fn grade_once(
    args: &Args,
    commands: fn() -> clap::Command,
    progress: &Arc<Progress>,
    last_failing: &mut Option<Bytes>,
) -> Result<Exit> {
    args.output.around(|report| {
        if args.problem.is_none() {
            refuse_command(&args.submissions[0], commands)?;
        }
        let given = args.input.read()?;
        let config = args.host.config()?;
        let catalog = bundled::catalog(&config);
        let solutions = choose(args, &Repository::new(&config, &catalog), report)?;
        let mut entries = match &args.problem {
            Some(problem) => programs::read(solutions, problem, &catalog, &config)?,
            None => programs::each_alone(solutions)?,
        };
        if let Some(shard) = args.shard {
            let (share, part) = shard.select(entries, |(solution, source)| {
                let expected = solution.expected.map_or("", |verdict| verdict.code());
                (solution.problem.clone(), format!("{} {} {expected}", solution.key, source.digest()))
            });
            (entries, report.shard) = (share, Some(part));
        }
        if entries.is_empty() {
            return Ok(Exit::Success);
        }
        let host = Host::open(config, bundled::PROGRAMS, progress.clone())?;
        flags::warn_if_uncontained(&host);
        let retried = last_failing.clone().filter(|_| given.is_none() && entries.len() == 1);
        let graded = match retried.and_then(|input| still_failing(args, &entries, input, &host)) {
            Some((graded, short)) => {
                *report = short;
                graded
            }
            None => grade(args, &entries, given, &host, report)?,
        };
        args.input.save(graded.failing.as_ref(), &report.results)?;
        // A compile error leaves the question open.
        if graded.failing.is_some() || graded.exit == Exit::Success {
            *last_failing = graded.failing;
        }
        Ok(graded.exit)
    })
}

struct Graded {
    exit: Exit,
    /// The input of the first result that shows one, whole.
    failing: Option<Bytes>,
}

impl Graded {
    fn of(mut finished: Finished, solution: &Solution) -> (Outcome, Self) {
        if finished.rests_on_one_reference && solution.expected.is_none() && solution.was_accepted() {
            finished.weigh_as_accepted();
        }
        let outcome = Outcome { expected: solution.expected, ..finished.outcome };
        let by_verdict = if outcome.passes() { Exit::Success } else { Exit::NotAccepted };
        let exit = finished.fault.as_ref().map_or(by_verdict, Exit::for_error);
        (outcome, Self { exit, failing: finished.failing.map(|case| case.declared.unwrap_or(case.invocation.stdin)) })
    }
}

/// Grades on that one input. None if it passes, or cannot be run alone.
fn still_failing(args: &Args, entries: &[(Solution, Source)], input: Bytes, host: &Host) -> Option<(Graded, Report)> {
    let mut report = Report::default();
    let graded = grade(args, entries, Some(input), host, &mut report).ok()?;
    let outcome = report.results.first_mut().filter(|_| graded.failing.is_some())?;
    outcome.advice.notes.push("The last failing input still fails, so no other was run.".into());
    Some((graded, report))
}

/// A command that is misspelt, or that follows a flag, arrives here as a submission.
fn refuse_command(first: &Path, commands: fn() -> clap::Command) -> Result<(), Diagnostic> {
    let Err(error) = first.metadata() else { return Ok(()) };
    let missing = Diagnostic::unreadable(first, &error);
    Err(match diagnostic::near(&first.to_string_lossy(), commands().get_subcommands().map(clap::Command::get_name))[..]
    {
        [] => missing,
        [command, ..] => missing.fix(format!("if you mean `grade {command}`, write that before any flag")),
    })
}

fn choose(args: &Args, repository: &Repository, report: &mut Report) -> Result<Vec<Solution>, Diagnostic> {
    let mut found = if let Some(problem) = &args.problem {
        let solutions = args.submissions.iter().map(|path| repository.assign(path, problem)).collect();
        Found { solutions, ..Found::default() }
    } else {
        repository.search(&args.submissions)?
    };
    found.warnings.iter().for_each(|warning| exit::warn(warning));
    if found.solutions.is_empty() {
        report.unmatched = found.unmatched;
        let folders: Vec<String> = args.submissions.iter().map(|path| path.display().to_string()).collect();
        return Err(Diagnostic::new(format!("there is nothing to grade in the folder {}", folders.join(", ")))
            .fix("put a problem's id in each solution's path, or map them under `solutions:` in grader.yaml"));
    }
    if let Some(reference) = &args.changed_since {
        repository.keep_changed(&mut found, &args.submissions[0], reference)?;
    }
    report.unmatched = found.unmatched;
    Ok(found.solutions)
}

/// Adds the results to the report in the entries' order, even if the run is cut short.
fn grade(
    args: &Args,
    entries: &[(Solution, Source)],
    input: Option<Bytes>,
    host: &Host,
    report: &mut Report,
) -> Result<Graded> {
    let overrides =
        Overrides { input, shows_secret_folder: !args.output.may_reach_students(), ..args.judge.overrides() };
    if let ([(solution, source)], Some(problem), None) = (entries, &args.problem, args.shard) {
        let problem = flags::load_problem(problem, host)?;
        let (facts, finished) = engine::grade_one(source, problem, &overrides, args.judge.options(), host)?;
        let (outcome, graded) = Graded::of(finished, solution);
        report.problems.push(facts);
        report.results.push(outcome);
        return Ok(graded);
    }
    let mut exit = Exit::Success;
    let mut suites: HashMap<String, Result<Arc<Suite>, String>> = HashMap::new();
    for (Solution { problem, .. }, _) in entries {
        if suites.contains_key(problem) {
            continue;
        }
        let suite = match flags::load_suite(problem, &overrides, host) {
            Err(error) if args.problem.is_some() || error.is::<Interrupted>() => return Err(error),
            // One broken problem does not keep the others' solutions from being graded.
            Err(error) => {
                exit = exit.max(exit::explain(&error));
                Err(format!("{error:#}"))
            }
            Ok(suite) => Ok(suite),
        };
        report.problems.extend(suite.iter().map(|suite| suite.facts.clone()));
        suites.insert(problem.clone(), suite);
    }

    let (mut outcomes, mut jobs, mut places) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (place, (Solution { problem, expected, .. }, source)) in entries.iter().enumerate() {
        let expected = *expected;
        match &suites[problem] {
            Ok(suite) => {
                jobs.push(Job { source: source.clone(), suite: suite.clone() });
                places.push(place);
            }
            Err(reason) => {
                let facts = ProblemFacts { id: problem.clone(), ..ProblemFacts::default() };
                outcomes.insert(place, Outcome { expected, ..Outcome::not_graded(&source.name, &facts, reason) });
            }
        }
    }
    let mut failing = BTreeMap::new();
    let cases = jobs.iter().map(|job| job.suite.cases.len() as u64).sum();
    let _stage = host.progress.stage("Grading", Some(cases));
    let graded = engine::grade(jobs.into_iter(), args.judge.options(), host, |finished| {
        let place = places[finished.index];
        let (outcome, graded) = Graded::of(finished, &entries[place].0);
        exit = exit.max(graded.exit);
        outcomes.insert(place, outcome);
        failing.extend(graded.failing.map(|input| (place, input)));
        Ok(())
    });
    report.results.extend(outcomes.into_values());
    graded.map(|()| Graded { exit, failing: failing.into_values().next() })
}
