//! One file per output format, each a function of a `Report`.

mod csv;
mod diff;
pub mod feedback;
pub mod gradebook;
mod html;
mod inputs;
mod sheet;
mod xlsx;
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
    /// One page for a browser, which works offline
    Html,
    /// A gradebook to import
    Csv,
    /// A gradebook for a spreadsheet, with every result and file
    Xlsx,
}

/// `Human` always has colour codes: wrap the stream in `anstream`, which strips them where they do not belong.
pub fn write(format: Format, report: &Report, out: &mut dyn Write) -> anyhow::Result<()> {
    match format {
        Format::Human => out.write_all(human::render(report).as_bytes())?,
        Format::Html => out.write_all(&html::render(report)?)?,
        Format::Csv => out.write_all(&csv::render(report)?)?,
        Format::Xlsx => out.write_all(&xlsx::render(report)?)?,
        Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(report)?)?,
    }
    Ok(out.flush()?)
}
