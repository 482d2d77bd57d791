//! `grade export ID --out PATH`

use super::{
    exit::{self, Exit},
    flags::{self, HostFlags},
    output,
};
use anyhow::{Result, bail};
use grade_base::{
    diagnostic::Diagnostic,
    progress::Progress,
    text::{self, counted},
};
use grade_judge::{
    export::{self, Layout},
    suite::Overrides,
};
use std::{path::PathBuf, sync::Arc};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The problem's id, or the path to its folder
    #[arg(value_name = "ID|PATH")]
    problem: String,
    /// The folder to make, or a file whose name ends in .zip or .kpp
    #[arg(long, short, value_name = "PATH")]
    out: PathBuf,
    #[arg(long = "as", value_name = "LAYOUT", default_value = "plain")]
    layout: Layout,
    /// Include hidden groups in a plain folder; a package always has them
    #[arg(long)]
    hidden: bool,
    #[command(flatten)]
    host: HostFlags,
}

pub(super) fn run(args: Args, progress: Arc<Progress>) -> Result<Exit> {
    if args.hidden && args.layout == Layout::Student {
        bail!(Diagnostic::new("what is for students never has the hidden groups").fix("leave --hidden out"));
    }
    let host = args.host.host(progress)?;
    flags::warn_if_uncontained(&host);
    let shows_secret_folder = args.layout != Layout::Student;
    let overrides = Overrides { reveal: args.hidden, shows_secret_folder, ..Overrides::default() };
    let suite = flags::load_suite(&args.problem, &overrides, &host)?;
    let exported = export::write(&suite, args.layout, &args.out, &host)?;
    exported.warnings.iter().for_each(|warning| exit::warn(warning));
    let (id, out) = (text::escape(&suite.facts.id), text::escape(&args.out.display().to_string()));
    output::print(format!("Wrote {} of {id} to {out}\n", counted(exported.cases, "case")))?;
    Ok(Exit::Success)
}
