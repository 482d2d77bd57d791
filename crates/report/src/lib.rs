//! The results of grading (`record`), and a file for each output format that writes a `Report`.

pub mod adjustment;
mod checks;
mod csv;
mod diff;
mod explanation;
pub mod feedback;
mod github;
pub mod gradebook;
mod gradescope;
pub mod hidden;
pub mod hint;
mod html;
mod human;
mod inputs;
mod json;
mod junit;
mod markdown;
mod merge;
pub mod phrase;
pub mod record;
mod sheet;
pub mod similarity;
pub mod suspicion;
mod tap;
mod unit_tests;
mod xlsx;

pub use github::append_step_summary;
pub use human::{outcome_text, shows_whole};
pub use merge::{Saved, merge};

use crate::record::Report;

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
    /// JUnit XML, for GitLab, Jenkins and others
    Junit,
    /// Annotations and a step summary for GitHub Actions
    Github,
    /// A table and the failures, for a comment or a summary
    Markdown,
    /// The Test Anything Protocol
    Tap,
    /// Gradescope's results.json
    Gradescope,
}

/// The report in a format. `Human` always has colour codes: wrap the stream in `anstream`, which strips them
/// where they do not belong.
pub fn render(format: Format, report: &Report) -> anyhow::Result<Vec<u8>> {
    Ok(match format {
        Format::Human => human::render(report).into_bytes(),
        Format::Json => json::render(report)?.into_bytes(),
        Format::Html => html::render(report)?,
        Format::Csv => csv::render(report)?,
        Format::Xlsx => xlsx::render(report)?,
        Format::Junit => junit::render(report)?.into_bytes(),
        Format::Github => github::annotations(report).into_bytes(),
        Format::Markdown => markdown::render(report, markdown::MAX_BYTES).into_bytes(),
        Format::Tap => tap::render(report).into_bytes(),
        Format::Gradescope => gradescope::render(report)?.into_bytes(),
    })
}
