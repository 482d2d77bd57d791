//! `grade verify [ID...]`

use super::{
    exit::Exit,
    flags::{self, HostFlags},
    output::{self, Listing},
};
use crate::bundled;
use anstyle::{AnsiColor, Style};
use anyhow::Result;
use grade_base::{
    diagnostic::Diagnostic,
    progress::Progress,
    text::{self, counted},
    units::Time,
};
use grade_judge::{
    engine,
    problem::places,
    suite::Overrides,
    verify::{self, Check, Kind, Status},
};
use grade_lang::host::Host;
use grade_report::record::ProblemFacts;
use serde::Serialize;
use std::{fmt::Write, sync::Arc, time::Duration};
use unicode_width::UnicodeWidthStr;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Problems' ids, or paths to their folders [default: all of your own]
    #[arg(value_name = "ID|PATH")]
    problems: Vec<String>,
    /// Fail on warnings, and on programs that cannot run here
    #[arg(long)]
    strict: bool,
    /// Leave out the reference's coverage and mutants
    #[arg(long)]
    quick: bool,
    /// Show the cases of hidden groups when they fail
    #[arg(long)]
    hidden: bool,
    /// CPU time for one case, such as 2s, in place of the problem's
    #[arg(long, value_name = "TIME", value_parser = flags::time_limit)]
    time_limit: Option<Time>,
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    format: Listing,
    #[command(flatten)]
    host: HostFlags,
}

#[derive(Serialize)]
struct Verified {
    id: String,
    /// Null when it could not be loaded.
    problem: Option<ProblemFacts>,
    checks: Vec<Check>,
}

pub(super) fn run(args: Args, progress: Arc<Progress>) -> Result<Exit> {
    let host = args.host.host(progress)?;
    flags::warn_if_uncontained(&host);
    let ids = if args.problems.is_empty() { own_problems(&host)? } else { args.problems.clone() };
    let time = args.time_limit.map(|time| time.0);
    let overrides = Overrides { reveal: args.hidden, shows_secret_folder: true, time, ..Overrides::default() };
    let mut all = Vec::new();
    for id in ids {
        let verified = verify_one(id, &overrides, args.quick, &host)?;
        if args.format == Listing::Human {
            output::print(section(&verified))?;
        }
        all.push(verified);
    }
    let checks = || all.iter().flat_map(|verified| &verified.checks);
    args.format.print(&serde_json::json!({ "format": 1, "problems": all }), || summary(all.len(), checks()))?;
    let exit = |check: &Check| match (check.status, check.kind) {
        (Status::Failed, Kind::Submission) => Exit::NotAccepted,
        (Status::Failed, _) => Exit::Usage,
        (Status::Warning | Status::Skipped, _) if args.strict => Exit::Usage,
        _ => Exit::Success,
    };
    Ok(checks().map(exit).max().unwrap_or(Exit::Success))
}

fn own_problems(host: &Host) -> Result<Vec<String>, Diagnostic> {
    let catalog = bundled::catalog(&host.config);
    let is_own = |id: &&str| places(&host.config.problem_folders, id).iter().any(|path| path.exists());
    let ids: Vec<String> = catalog.ids().filter(is_own).map(str::to_owned).collect();
    if ids.is_empty() {
        let fix = "name one, or start one with `grade new ID`";
        return Err(Diagnostic::new("there are no problems of your own here").fix(fix));
    }
    Ok(ids)
}

/// Verifies one problem. A problem that does not load gives a failed check, so that the others are still verified.
fn verify_one(id: String, overrides: &Overrides, is_quick: bool, host: &Host) -> Result<Verified> {
    let loaded = bundled::catalog(&host.config).load(&id);
    let suite = loaded.and_then(|problem| engine::prepare(problem, overrides, host));
    let problem = suite.as_ref().ok().map(|(suite, _)| suite.facts.clone());
    let checks = match suite.and_then(|(suite, passed)| verify::verify(&Arc::new(suite), passed, is_quick, host)) {
        Ok(checks) => checks,
        Err(error) => vec![Check::of(Kind::Problem, Status::Failed, "problem", error.downcast()?)],
    };
    Ok(Verified { id, problem, checks })
}

fn section(verified: &Verified) -> String {
    let bold = Style::new().bold();
    let mut out = format!("Problem {bold}{}{bold:#}", text::escape(&verified.id));
    if let Some(facts) = &verified.problem {
        let coverage = if facts.exhaustive { ", which is every legal input" } else { "" };
        _ = write!(out, ": {}; {}{coverage}", text::escape(&facts.title), counted(facts.cases, "case"));
        _ = write!(out, "; {} each", Time(Duration::from_millis(facts.time_ms)));
    }
    let subject = |check: &Check| text::escape(check.subject.strip_prefix("submissions/").unwrap_or(&check.subject));
    let width = verified.checks.iter().map(|check| subject(check).width()).max().unwrap_or(0);
    for check in &verified.checks {
        let (word, colour) = match check.status {
            Status::Passed => ("ok", AnsiColor::Green),
            Status::Warning => ("warning", AnsiColor::Yellow),
            Status::Skipped => ("skipped", AnsiColor::Yellow),
            Status::Failed => ("FAILED", AnsiColor::Red),
        };
        let (style, subject) = (colour.on_default().bold(), text::padded(&subject(check), width));
        _ = write!(out, "\n  {style}{word:7}{style:#}  {subject}  {}", text::escape(&check.message));
        for (label, line) in [("at", &check.place), ("fix:", &check.fix)] {
            line.iter().for_each(|line| _ = write!(out, "\n{:11}{label} {}", "", text::escape(line)));
        }
    }
    out + "\n\n"
}

fn summary<'a>(problems: usize, checks: impl Iterator<Item = &'a Check>) -> String {
    let statuses: Vec<Status> = checks.map(|check| check.status).collect();
    let count = |wanted: Status| statuses.iter().filter(|status| **status == wanted).count();
    let mut out = format!("{}: {} passed", counted(problems, "problem"), counted(count(Status::Passed), "check"));
    for (status, words) in
        [(Status::Failed, "failed"), (Status::Warning, "with a warning"), (Status::Skipped, "skipped")]
    {
        if count(status) > 0 {
            _ = write!(out, ", {} {words}", count(status));
        }
    }
    out + "\n"
}
