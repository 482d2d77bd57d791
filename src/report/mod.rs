//! One file per output format, each a function of a `Report`.

mod diff;
mod human;
mod phrase;

pub use human::outcome_text;

use crate::record::Report;
use std::io::Write;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    #[default]
    Human,
    /// Everything, for scripts and for `grade report`
    Json,
}

/// `Human` always has colour codes: wrap the stream in `anstream`, which strips them where they do not belong.
pub fn write(format: Format, report: &Report, out: &mut dyn Write) -> anyhow::Result<()> {
    match format {
        Format::Human => out.write_all(human::render(report).as_bytes())?,
        Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(report)?)?,
    }
    Ok(out.flush()?)
}
