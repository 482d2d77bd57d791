//! `grade show ID`

use super::{
    exit::Exit,
    flags::{self, HostFlags},
    output::Listing,
};
use crate::bundled;
use anstyle::Style;
use anyhow::Result;
use grade_base::{
    diagnostic::Diagnostic,
    progress::Progress,
    text::{self, counted},
    units::{Size, Time},
};
use grade_judge::{
    problem::{Group, Problem},
    suite::{Oracle, Overrides, Suite},
};
use grade_lang::config::Config;
use serde::Serialize;
use serde_json::json;
use std::{fmt::Write, sync::Arc};

const BOLD: Style = Style::new().bold();

#[derive(clap::Args)]
pub(super) struct Args {
    /// The problem's id, or the path to its folder
    #[arg(value_name = "ID|PATH")]
    problem: String,
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    format: Listing,
    /// Print only a starter file in this language, for a problem that asks for a function
    #[arg(long, value_name = "LANGUAGE")]
    language: Option<String>,
    #[command(flatten)]
    host: HostFlags,
}

#[derive(Serialize)]
struct Sample {
    input: String,
    answer: String,
}

pub(super) fn run(args: Args, progress: Arc<Progress>) -> Result<Exit> {
    let host = args.host.host(progress)?;
    if let Some(name) = &args.language {
        let starter = starter(&bundled::catalog(&host.config).load(&args.problem)?, name, &host.config)?;
        args.format.print(&json!({ "language": name, "starter": starter }), || starter)?;
        return Ok(Exit::Success);
    }
    let suite = flags::load_suite(&args.problem, &Overrides::default(), &host)?;
    let mut oracle = Oracle::new(&suite.problem, suite.limits, &host);
    let mut samples = Vec::new();
    for sample in &suite.problem.samples {
        let case = oracle.sample(sample)?;
        let [input, answer] =
            [&case.invocation.stdin, &case.expected.stdout].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        samples.push(Sample { input, answer });
    }
    let input = suite.problem.inputs.declaration.as_ref().map(|declaration| declaration.describe()).unwrap_or_default();
    let call = suite.problem.interface.callee.as_ref().map(|callee| callee.signature.to_string());
    let statement = &suite.problem.statement;
    let json =
        json!({ "problem": suite.facts, "call": call, "statement": statement, "input": input, "samples": samples });
    args.format.print(&json, || page(&suite, &input, &samples))?;
    Ok(Exit::Success)
}

fn starter(problem: &Problem, name: &str, config: &Config) -> Result<String, Diagnostic> {
    let callee = problem.interface.callee.as_ref().ok_or_else(|| {
        Diagnostic::new(format!("problem {} asks for no function or class, so it has no starter", problem.id))
            .fix("leave --language out")
    })?;
    let mut names = Vec::new();
    for language in &config.languages {
        let Some(starter) = callee.starter(language) else { continue };
        if language.extensions.iter().chain([&language.name]).any(|own| own.eq_ignore_ascii_case(name)) {
            return Ok(starter);
        }
        names.push(language.name.as_str());
    }
    Err(Diagnostic::new(format!("{} cannot be written in `{name}`", callee.signature))
        .fix(format!("use one of {}", names.join(", "))))
}

fn page(suite: &Suite, input: &[String], samples: &[Sample]) -> String {
    let facts = &suite.facts;
    let mut out = format!("{BOLD}{}: {}{BOLD:#}\n", text::escape(&facts.id), text::escape(&facts.title));
    let coverage = if facts.exhaustive { ", which is every legal input" } else { "" };
    let (time, memory) = (Time(suite.limits.cpu), Size(suite.limits.memory));
    _ = writeln!(out, "{time}, {memory}; {}{coverage}", counted(facts.cases, "case"));
    let mut section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            _ = writeln!(out, "\n{BOLD}{title}{BOLD:#}");
            lines.iter().for_each(|line| _ = writeln!(out, "{}", format!("  {}", text::escape(line)).trim_end()));
        }
    };
    section("Statement", suite.problem.statement.trim().lines().map(str::to_owned).collect());
    if let Some(callee) = &suite.problem.interface.callee {
        let signature = &callee.signature;
        let mut lines = vec![signature.describe()];
        lines.extend(signature.methods.iter().map(|method| format!("  {}", method.describe())));
        lines.push(format!("`grade show {} --language LANGUAGE` prints a starter.", facts.id));
        section(if signature.methods.is_empty() { "Function" } else { "Class" }, lines);
    }
    section("Input", input.to_vec());
    let rule_line = |rule: &grade_judge::problem::SourceRule| {
        let cost = rule.points.map(|points| format!(", or it loses {points} of the points"));
        format!("The program {}{}.", rule.demand(), cost.unwrap_or_default())
    };
    section("Rules", suite.problem.constraints.rules.iter().map(rule_line).collect());
    let groups = suite.problem.groups.iter().filter(|group| !group.name.is_empty());
    section("Groups", groups.flat_map(|group| group_lines(group, input)).collect());
    for (number, sample) in (1..).zip(samples) {
        section(&format!("Sample {number}"), sample.input.lines().map(str::to_owned).collect());
        section("Its answer, with · for a space", sample.answer.lines().map(|line| line.replace(' ', "·")).collect());
    }
    out
}

/// A hidden group's ranges are left out, since they can be narrow enough to give its inputs away.
fn group_lines(group: &Group, input: &[String]) -> Vec<String> {
    let heading = format!("{}: {} points{}", group.name, group.points, if group.hidden { ", hidden" } else { "" });
    let own = group.declaration.iter().filter(|_| !group.hidden).flat_map(|declaration| declaration.describe());
    let narrowed = own.filter(|line| !input.contains(line)).map(|line| format!("  {}", line.trim_start()));
    std::iter::once(heading).chain(narrowed).collect()
}
