//! Learning management systems (LMS). Each has one file, with the layout of its download, the way its sheet states full
//! marks and the rules of its feedback upload. `roster` reads the students in any system's sheet.
//!
//! A function here is asked about every sheet or upload, and answers only for those of its own system.

mod blackboard;
mod brightspace;
mod canvas;
mod download;
mod gradescope;
mod moodle;

use super::grade_column::GradeColumn;
use anyhow::Result;
pub(super) use brightspace::grade_heading;
pub(super) use canvas::member_numbers;
pub(super) use download::Download;
use download::LmsFile;
use grade_base::diagnostic::Diagnostic;
pub(super) use moodle::{address, comment, is_private_upload, upload_danger};
use regex_lite::Regex;
use std::sync::LazyLock;

pub(super) static LAYOUTS: [Layout; 6] = [
    Layout { name: "Gradescope", file_name: &gradescope::NAME, place: gradescope::place },
    Layout { name: "Moodle", file_name: &moodle::NAME, place: moodle::place },
    Layout { name: "Blackboard", file_name: &blackboard::NAME, place: blackboard::place },
    Layout { name: "Brightspace", file_name: &brightspace::NAME, place: brightspace::place },
    Layout { name: "anonymous Canvas", file_name: &canvas::ANONYMOUS, place: canvas::place },
    Layout { name: "Canvas", file_name: &canvas::NAME, place: canvas::place },
];

/// How an LMS lays out its download.
pub(super) struct Layout {
    pub name: &'static str,
    /// Matches the name that the LMS gives to a file or folder of its download.
    pub file_name: &'static LazyLock<Regex>,
    /// Says whose each of these files is. Returns how many of them really are in this layout.
    pub place: for<'a> fn(&mut Download<'a>, Vec<LmsFile<'a>>) -> Result<usize>,
}

/// Whether an LMS writes a file of this name to describe the submissions.
pub(super) fn is_metadata(name: &str) -> bool {
    name == gradescope::METADATA || blackboard::is_receipt(name)
}

/// The text that gives a grade column's full marks. An error means that the column takes no points.
pub(super) fn maximum<'a>(grades: &GradeColumn<'a>) -> Result<Option<&'a str>, Diagnostic> {
    Ok(moodle::maximum(grades)?
        .or(grades.number_in_heading(blackboard::MAXIMUM_IN_HEADING))
        .or(grades.number_in_heading(brightspace::MAXIMUM_IN_HEADING))
        .or(canvas::maximum(grades)))
}
