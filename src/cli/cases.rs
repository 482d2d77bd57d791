//! `grade cases ID`

use super::{
    exit::{self, Exit},
    flags::{self, HostFlags},
    output::{self, Listing},
};
use crate::bundled;
use anyhow::{Result, bail};
use grade_base::{diagnostic::Diagnostic, progress::Progress, source::SourceFile, text};
use grade_judge::case::Case;
use grade_judge::suite::{CaseGroup, Filter, Overrides, with_derived_cases};
use grade_report::phrase;
use serde_json::{Map, Value, json};
use std::{fmt::Write, sync::Arc};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The problem's id, or the path to its folder
    #[arg(value_name = "ID|PATH")]
    problem: String,
    /// Include the cases of hidden groups
    #[arg(long)]
    hidden: bool,
    /// Print only the inputs that the ranges give, without running the reference
    #[arg(long, conflicts_with = "format")]
    preview: bool,
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    format: Listing,
    #[command(flatten)]
    host: HostFlags,
}

/// Prints case by case, so that memory does not grow with their number.
pub(super) fn run(args: Args, progress: Arc<Progress>) -> Result<Exit> {
    if args.preview {
        return preview(&args, progress);
    }
    let host = args.host.host(progress)?;
    let overrides = Overrides { reveal: args.hidden, shows_secret_folder: true, ..Overrides::default() };
    let suite = flags::load_suite(&args.problem, &overrides, &host)?;
    let is_json = args.format == Listing::Json;
    if is_json {
        output::print_raw(format!("{{\"problem\": {},\n\"cases\": [", serde_json::to_string(&suite.facts)?))?;
    }
    let mut open: Vec<usize> = (0..suite.cases.len()).filter(|case| !suite.is_hidden(*case)).collect();
    open.sort_by_key(|case| suite.cases[*case].number);
    for (place, index) in open.iter().copied().enumerate() {
        host.progress.check()?;
        let (number, case) = (suite.cases[index].number, suite.cases[index].load()?);
        let group = Some(suite.group_of(index).name.as_str()).filter(|name| !name.is_empty());
        output::print_raw(match is_json {
            true => format!("{}\n{}", if place == 0 { "" } else { "," }, as_json(number, group, &case)),
            false => as_text(number, group, &case),
        })?;
    }
    if is_json {
        output::print_raw("\n]}\n")?;
    }
    suite.groups.iter().filter_map(CaseGroup::shortfall).for_each(|warning| exit::warn(&warning.to_string()));
    let left_out = suite.cases.len() - open.len();
    if left_out > 0 {
        exit::warn(&format!("left out {}; --hidden shows them", text::counted(left_out, "hidden case")));
    }
    Ok(Exit::Success)
}

fn preview(args: &Args, progress: Arc<Progress>) -> Result<Exit> {
    let config = args.host.config()?;
    let mut problem = bundled::catalog(&config).load(&args.problem)?;
    // Only a filter or a validator needs a sandbox.
    let host = problem.inputs.are_filtered().then(|| args.host.host(progress.clone())).transpose()?;
    if let Some(host) = &host {
        problem = with_derived_cases(problem, host)?;
    }
    if problem.inputs.declaration.is_none() {
        bail!(Diagnostic::new(format!("problem {} declares no ranges", problem.id)).fix("leave out --preview"));
    }
    let mut filter = host.as_ref().map(|host| Filter::new(&problem, config.limits, host));
    for group in problem.groups.iter().filter(|group| args.hidden || !group.hidden) {
        let Some(declaration) = &group.declaration else { continue };
        let label = if group.name.is_empty() { String::new() } else { format!(", {}", text::escape(&group.name)) };
        let plan = declaration.plan(config.seed)?;
        let is_whole = plan.exhaustive();
        let inputs = match &mut filter {
            Some(filter) => filter.drawn(declaration, plan)?,
            None => plan.into_inputs(1),
        };
        let mut number = 0;
        for input in inputs {
            progress.check()?;
            number += 1;
            output::print_raw(format!("--- input {number}{label}\n"))?;
            // A declaration allows no character that needs escaping.
            output::print_raw(input)?;
        }
        if let Some(mut warning) = declaration.shortfall(number).filter(|_| !is_whole) {
            if problem.inputs.learns && filter.is_none() {
                warning = warning.fix("without --preview, learned cases take the others' place");
            }
            exit::warn(&warning.to_string());
        }
    }
    Ok(Exit::Success)
}

/// A case as JSON. Arguments, files and the exit code appear only where the case has them.
fn as_json(number: usize, group: Option<&str>, case: &Case) -> Value {
    let Case { invocation, expected, .. } = case;
    let (input, answer) = (String::from_utf8_lossy(&invocation.stdin), String::from_utf8_lossy(&expected.stdout));
    let mut shown = json!({ "case": number, "name": case.name, "group": group, "input": input, "answer": answer });
    if !invocation.args.is_empty() {
        shown["args"] = json!(invocation.args);
    }
    for (key, files) in [("files", &invocation.files), ("writes", &expected.files)] {
        let entry = |file: &SourceFile| (file.path.clone(), json!(String::from_utf8_lossy(&file.bytes)));
        if !files.is_empty() {
            shown[key] = files.iter().map(entry).collect::<Map<_, _>>().into();
        }
    }
    if expected.exit != 0 {
        shown["exit"] = json!(expected.exit);
    }
    if let Some(pattern) = &expected.check.matches {
        shown["matches"] = json!(pattern.as_str());
    }
    shown
}

fn as_text(number: usize, group: Option<&str>, case: &Case) -> String {
    let Case { invocation, expected, .. } = case;
    let labels = case.name.as_deref().into_iter().chain(group);
    let labels: String = labels.map(|label| format!(", {}", text::escape(label))).collect();
    let mut out = format!("--- case {number}{labels}: input\n{}", lines(&invocation.stdin));
    if !invocation.args.is_empty() {
        _ = writeln!(out, "--- arguments: {}", phrase::arguments(&invocation.args));
    }
    for file in &invocation.files {
        _ = write!(out, "--- file {}\n{}", text::escape(&file.path), lines(&file.bytes));
    }
    _ = match &expected.check.matches {
        Some(pattern) => writeln!(out, "--- answer: whatever matches {}", text::escape(pattern.as_str())),
        None => write!(out, "--- answer\n{}", lines(&expected.stdout)),
    };
    for file in &expected.files {
        _ = write!(out, "--- answer in {}\n{}", text::escape(&file.path), lines(&file.bytes));
    }
    if expected.exit != 0 {
        _ = writeln!(out, "--- exit code {}", expected.exit);
    }
    out
}

fn lines(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).split_terminator('\n').map(|line| text::escape(line) + "\n").collect()
}
