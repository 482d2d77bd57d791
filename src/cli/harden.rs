//! `grade harden ID [--for TIME]`

use super::{
    exit::{self, Exit},
    flags::{self, HostFlags},
    output::Listing,
};
use crate::bundled;
use anyhow::Result;
use grade_base::{
    diagnostic::Diagnostic,
    progress::Progress,
    text::{counted, escape},
    units::{Size, Time},
};
use grade_judge::{
    engine,
    fuzz::{self, Hardened},
    suite::{self, Overrides, Suite},
};
use serde_json::json;
use std::{fmt::Write, path::Path, sync::Arc};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The problem's id, or the path to its folder
    #[arg(value_name = "ID|PATH")]
    problem: String,
    /// How long to search
    #[arg(long = "for", value_name = "TIME", default_value = "60s", value_parser = flags::search_time)]
    time: Time,
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    format: Listing,
    #[command(flatten)]
    host: HostFlags,
}

pub(super) fn run(args: Args, progress: Arc<Progress>) -> Result<Exit> {
    let host = args.host.host(progress)?;
    flags::warn_if_uncontained(&host);
    let problem = suite::with_derived_cases(bundled::catalog(&host.config).load(&args.problem)?, &host)?;
    if problem.inputs.declaration.is_none() {
        return Err(suite::no_ranges(&problem).into());
    }
    let folder = problem.origin.folder.clone().filter(|_| problem.origin.unpacked.is_none()).ok_or_else(|| {
        let message = format!("problem {} has no folder of its own to save cases in", problem.id);
        Diagnostic::new(message).fix("copy or unpack it into your problems folder")
    })?;
    let (suite, _) = engine::prepare(problem, &Overrides { reveal: true, ..Overrides::default() }, &host)?;
    let is_whole = suite.groups.iter().all(|group| group.exhaustive);
    let hardened = if is_whole { Hardened::default() } else { fuzz::harden(&suite, args.time.0, &host)? };
    for (found, _) in &hardened.found {
        found.save(&folder)?;
    }
    hardened.complaint.iter().for_each(|complaint| exit::warn(complaint));
    let Hardened { tried, missed, found, .. } = &hardened;
    let saved: Vec<_> =
        found.iter().map(|(found, effects)| json!({ "file": found.name, "effects": effects })).collect();
    let json = json!({ "format": 1, "problem": suite.facts.id, "tried": tried, "saved": saved, "missed": missed });
    args.format.print(&json, || {
        if is_whole { "Every legal input is a case already.\n".into() } else { account(&hardened, &suite, &folder) }
    })?;
    Ok(Exit::Success)
}

fn account(hardened: &Hardened, suite: &Suite, folder: &Path) -> String {
    let mut out = format!("Problem {}: tried {}\n", escape(&suite.facts.id), counted(hardened.tried, "input"));
    for (found, effects) in &hardened.found {
        _ = writeln!(out, "  saved   {} ({})", escape(&found.name), Size(found.input.len() as u64));
        effects.iter().for_each(|effect| _ = writeln!(out, "          {}", escape(effect)));
    }
    hardened.missed.iter().for_each(|missed| _ = writeln!(out, "  still   {}", escape(missed)));
    if hardened.found.is_empty() {
        return out + "No new case was found.\n";
    }
    let place = escape(&folder.display().to_string());
    out + &format!("Saved {} in {place}, which every later run uses.\n", counted(hardened.found.len(), "case"))
}
