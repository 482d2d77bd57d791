//! `grade cases ID`

use super::{
    exit::{self, Exit},
    flags::{self, HostFlags},
    output::{self, Listing},
};
use crate::{progress::Progress, suite::Overrides, text};
use anyhow::Result;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Args {
    /// The problem's id, or the path to its folder
    #[arg(value_name = "ID|PATH")]
    problem: String,
    /// Include the cases of hidden groups
    #[arg(long)]
    hidden: bool,
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    format: Listing,
    #[command(flatten)]
    host: HostFlags,
}

/// Prints case by case, so that memory does not grow with their number.
pub fn run(args: Args, progress: Arc<Progress>) -> Result<Exit> {
    let workshop = args.host.workshop(progress)?;
    let suite = flags::load_suite(&args.problem, &Overrides::default(), &workshop)?;
    let is_json = args.format == Listing::Json;
    if is_json {
        output::print_raw(format!("{{\"problem\": {},\n\"cases\": [", serde_json::to_string(&suite.facts)?))?;
    }
    let mut shown = 0;
    for (index, case) in suite.cases.iter().enumerate() {
        workshop.progress.check()?;
        let group = &suite.problem.groups[suite.group_of(index)];
        if group.hidden && !args.hidden {
            continue;
        }
        let (number, input, answer) = (index + 1, case.input.read()?, case.answer.read()?);
        let (input, answer) = (String::from_utf8_lossy(&input), String::from_utf8_lossy(&answer));
        let group = Some(&group.name).filter(|name| !name.is_empty());
        if is_json {
            let case = serde_json::json!({ "case": number, "name": case.name, "group": group, "input": input, "answer": answer });
            output::print_raw(format!("{}\n{case}", if shown == 0 { "" } else { "," }))?;
        } else {
            let labels: String =
                case.name.iter().chain(group).map(|label| format!(", {}", text::escape(label))).collect();
            let safe =
                |lines: &str| lines.split_terminator('\n').map(|line| text::escape(line) + "\n").collect::<String>();
            output::print_raw(format!(
                "--- case {number}{labels}: input\n{}--- answer\n{}",
                safe(&input),
                safe(&answer)
            ))?;
        }
        shown += 1;
    }
    if is_json {
        output::print_raw("\n]}\n")?;
    }
    if shown < suite.cases.len() {
        exit::warn(&format!(
            "left out {}; --hidden shows them",
            text::counted(suite.cases.len() - shown, "hidden case")
        ));
    }
    Ok(Exit::Success)
}
