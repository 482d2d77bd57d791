//! What `grade batch` and `grade report` both do with a class: the flags that its folder remembers, and the writing.

use super::exit;
use anyhow::Result;
use clap::{ArgMatches, ValueEnum, parser::ValueSource};
use grade_base::{diagnostic::Diagnostic, text};
use grade_classroom::batch::{Record, Setting, Settings, Sheets};
use grade_report::record::AttemptPolicy;
use std::path::PathBuf;

// The values are read through `stated`; these fields declare and check them.
#[derive(clap::Args)]
#[command(next_help_heading = "Grades")]
pub(super) struct GradebookFlags {
    /// The deadline, such as '2026-03-01 23:59'
    #[arg(long, value_name = "DATE")]
    due: Option<String>,
    /// The share of a late score to deduct: 10%/day, 5%/hour, or 20% for any lateness
    #[arg(long, value_name = "RATE")]
    late: Option<String>,
    /// Deduct nothing for this long after the deadline, such as 15min
    #[arg(long, value_name = "TIME")]
    grace: Option<String>,
    /// Deduct at most this share, such as 50%
    #[arg(long, value_name = "SHARE")]
    late_cap: Option<String>,
    /// The zone of the times that state none, such as Asia/Seoul or +09:00
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    timezone: Option<String>,
    /// Which of several attempts counts [default: best with a deadline, otherwise last]
    #[arg(long, value_name = "WHICH")]
    attempt: Option<AttemptPolicy>,
    /// A sheet with `student`, and any of `problem`, `score`, `comment` and `due`
    #[arg(long, value_name = "FILE")]
    pub adjust: Option<PathBuf>,
    /// Write a copy of this export from the LMS, with the totals in one column
    #[arg(long, value_name = "SHEET")]
    pub fill: Option<PathBuf>,
    /// The heading of the column to fill, or its start
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Also put each student's feedback in this column
    #[arg(long, value_name = "NAME")]
    comment_column: Option<String>,
    /// Scale the filled totals so that full marks are N [default: the maximum that the sheet states]
    #[arg(long, value_name = "N", value_parser = full_marks)]
    out_of: Option<f64>,
    /// Drop a flag that --out remembers, such as due or roster; repeatable
    #[arg(long, value_name = "FLAG", hide_possible_values = true)]
    pub forget: Vec<Setting>,
    /// Start a new record in --out, and move the old one aside
    #[arg(long, requires = "out")]
    pub fresh: bool,
}

fn full_marks(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|marks: &f64| marks.is_finite() && *marks > 0.0).ok_or("write a number above 0")
}

impl GradebookFlags {
    /// Adds the content of the sheets that these flags name.
    pub(super) fn with_sheets(&self, mut settings: Settings) -> Result<Settings, Diagnostic> {
        settings.set_sheet(Setting::Adjust, self.adjust.as_deref())?;
        settings.set_sheet(Setting::Fill, self.fill.as_deref())?;
        Ok(settings)
    }

    /// Reads the record's sheets, in the encoding that it remembers.
    pub(super) fn sheets(&self, record: &Record) -> Result<Sheets, Diagnostic> {
        let is_about_a_sheet = self.column.is_some() || self.comment_column.is_some() || self.out_of.is_some();
        if is_about_a_sheet && !record.settings.has(Setting::Fill) {
            return Err(Diagnostic::new("there is no sheet to fill").fix("add --fill SHEET"));
        }
        if let Some(name) = record.settings.text(Setting::Encoding) {
            text::state_encoding(Some(text::encoding_named(name).map_err(Diagnostic::new)?));
        }
        let mut sheets = record.sheets()?;
        warn_all(sheets.warnings.drain(..).chain(record.settings.edited_sheets()));
        Ok(sheets)
    }
}

pub(super) fn warn_all(warnings: impl IntoIterator<Item = String>) {
    warnings.into_iter().for_each(|warning| exit::warn(&warning));
}

/// The text of each flag of the subcommand that was typed and is a `Setting`.
pub(super) fn stated(matches: &ArgMatches) -> Settings {
    let mut settings = Settings::default();
    let Some((_, matches)) = matches.subcommand() else { return settings };
    for id in matches.ids().map(clap::Id::as_str) {
        let Ok(setting) = Setting::from_str(&id.replace('_', "-"), false) else { continue };
        let text = matches.get_raw(id).and_then(|mut values| values.next()?.to_str());
        let is_typed = matches.value_source(id) == Some(ValueSource::CommandLine);
        settings.set(setting, text.filter(|_| is_typed).map(str::to_owned));
    }
    settings
}
