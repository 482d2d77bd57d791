//! The sheets among a record's settings, parsed and checked.

use super::settings::{Setting, Settings};
use crate::batch::{adjust, deadline::Deadline, fill::Fill, lms, roster::Roster};
use grade_base::diagnostic::Diagnostic;

pub struct Sheets {
    pub(crate) roster: Option<Roster>,
    pub(crate) fill: Option<Fill>,
    pub(crate) adjustments: Option<adjust::Adjustments>,
    pub warnings: Vec<String>,
}

impl Sheets {
    /// Finds every mistake in the settings that can be found without the class.
    pub(super) fn read(settings: &Settings) -> Result<Self, Diagnostic> {
        settings.deadline().as_ref().map(Deadline::new).transpose()?;
        let [fill, roster, adjust] =
            [Setting::Fill, Setting::Roster, Setting::Adjust].map(|sheet| settings.sheet(sheet));
        let (fill, roster, adjust) = (fill?, roster?, adjust?);
        let sheets = fill.iter().chain(&roster).chain(&adjust);
        let warnings = sheets.filter_map(|sheet| sheet.guessed_encoding()).collect();
        let read_fill = |sheet| {
            let no_column = || Diagnostic::new("--fill needs the column to fill").fix("add --column NAME");
            let column = settings.text(Setting::Column).ok_or_else(no_column)?;
            Fill::new(sheet, column, settings.text(Setting::CommentColumn))
        };
        Ok(Self {
            fill: fill.map(read_fill).transpose()?,
            roster: roster.as_ref().map(|sheet| Roster::of(sheet, &lms::dialects())).transpose()?,
            adjustments: adjust.as_ref().map(adjust::read).transpose()?,
            warnings,
        })
    }

    /// The roster to match students against: `--roster` completed from the `--fill` sheet, or whichever of the two is
    /// given.
    pub fn roster(&self) -> Option<Roster> {
        match (&self.roster, self.fill.as_ref().map(|fill| &fill.roster)) {
            (Some(roster), Some(sheet)) => Some(roster.joined_with(sheet)),
            (roster, sheet) => roster.as_ref().or(sheet).cloned(),
        }
    }

    /// Both lists of students. The sheet to fill comes first, since the LMS's times count before the teacher's.
    pub(crate) fn lists(&self) -> impl Iterator<Item = &Roster> {
        self.fill.iter().map(|fill| &fill.roster).chain(&self.roster)
    }
}
