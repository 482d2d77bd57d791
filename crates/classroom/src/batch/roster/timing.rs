//! What a sheet says about when each student handed in, which some downloads do not tell.

use super::columns::Columns;
use crate::batch::{
    sheet::Table,
    time::{Due, Moment},
};
use grade_report::record::HandIn;
use serde::{Deserialize, Serialize};

/// One row's submission time, late mark and deadlines. Times are kept as text, which is how a record stores them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SheetTiming {
    submitted_at: Option<String>,
    pub marked_late_seconds: Option<u64>,
    /// The LMS's due date for this student, which is the assignment's or an override.
    due: Option<String>,
    pub extended_to: Option<String>,
    /// Why the cell with the time could not be read.
    pub fault: Option<String>,
}

impl SheetTiming {
    /// Reads a row's time of handing in and its due date.
    pub(super) fn read(table: &Table, columns: &Columns, row: usize) -> Self {
        let cell = |column: Option<usize>| column.map_or("", |column| table.cell(row, column));
        let has_digit = |column: Option<usize>| cell(column).contains(|letter: char| letter.is_ascii_digit());
        let (time, due) = (Moment::parse(cell(columns.time)), Due::parse(cell(columns.due)));
        // A time cannot be used where the deadline that it must be compared with is unreadable.
        let due_fault = due.clone().err().filter(|_| has_digit(columns.due));
        Self {
            submitted_at: time.as_ref().ok().filter(|_| due_fault.is_none()).map(Moment::to_string),
            fault: time.err().filter(|_| has_digit(columns.time)).or(due_fault),
            due: due.ok().map(|due| due.to_string()),
            ..Self::default()
        }
    }

    /// What a saved result has from the sheet that it was graded with.
    pub(super) fn of_saved(hand_in: &HandIn) -> Self {
        Self {
            submitted_at: Moment::of(hand_in).map(|time| time.to_string()),
            marked_late_seconds: hand_in.marked_late_seconds,
            extended_to: hand_in.extended_to.clone(),
            ..Self::default()
        }
    }

    pub(super) fn due(&self) -> Option<Moment> {
        Moment::parse(self.due.as_ref()?).ok()
    }

    /// Adds what the download itself did not tell. `is_own` tells a due date that counts in place of the class's.
    pub(super) fn complete(&self, hand_in: &mut HandIn, is_own: impl Fn(Moment) -> bool) {
        let time = self.submitted_at.as_deref().and_then(|text| Moment::parse(text).ok());
        if let (None, Some(time)) = (&hand_in.submitted_at, time) {
            hand_in.submitted_at = Some(time.clock_text());
            hand_in.utc_offset_seconds = time.offset.map(|offset| offset.seconds());
        }
        if let (None, false, Some(seconds)) = (hand_in.marked_late_seconds, hand_in.late, self.marked_late_seconds) {
            hand_in.marked_late_seconds = Some(seconds);
            hand_in.late = seconds > 0;
        }
        if let Some(own) = self.extended_to.as_ref().or(self.due.as_ref().filter(|_| self.due().is_some_and(is_own))) {
            hand_in.extended_to = Some(own.clone());
        }
    }
}

/// Tells which of a worksheet's due dates count in place of the teacher's deadline. The worksheet does not mark the
/// overrides, and they may be most of its rows.
pub(super) fn own_due_dates(dates: &[Moment], deadline: Option<Moment>) -> impl Fn(Moment) -> bool + use<> {
    let earliest = dates.iter().map(|date| date.clock).min();
    let is_listed = deadline.is_some_and(|deadline| dates.iter().any(|date| date.clock == deadline.clock));
    move |date| match deadline {
        None => true,
        // The teacher has the LMS's own deadline, so every other date is an override.
        Some(deadline) if is_listed => date.clock != deadline.clock,
        // The teacher's deadline replaces the earliest date, and shortens nobody's extension.
        Some(deadline) => Some(date.clock) != earliest && date.clock > deadline.clock,
    }
}
