//! Learning management systems (LMS). Each is one type in one file, with the layout of its download, the peculiarities
//! of its grade sheet and the rules of its feedback upload. A new one is added to `SYSTEMS`.

mod blackboard;
mod brightspace;
mod canvas;
mod download;
mod gradescope;
mod moodle;

use super::{
    fill::GradeColumn,
    roster::{Columns, Person, Roster},
    sheet::Table,
};
use anyhow::Result;
pub(super) use download::Download;
use download::LmsFile;
use grade_base::diagnostic::Diagnostic;
use grade_report::record::Student;
use regex_lite::Regex;

pub(super) const SYSTEMS: [&dyn Lms; 6] = [
    &gradescope::Gradescope,
    &moodle::Moodle,
    &blackboard::Blackboard,
    &brightspace::Brightspace,
    &canvas::Canvas { is_anonymous: true },
    &canvas::Canvas { is_anonymous: false },
];

/// Every system is asked about every sheet and upload, and answers only for those that are its own.
pub(super) trait Lms {
    fn name(&self) -> &'static str;

    /// Matches the name that the LMS gives to a file or folder of its download.
    fn file_name(&self) -> &'static Regex;

    /// Says whose each of these files is. Returns how many of them really are in this system's layout.
    fn place<'a>(&self, download: &mut Download<'a>, files: Vec<LmsFile<'a>>) -> Result<usize>;

    /// Whether the LMS writes a file of this name to describe the submissions.
    fn is_metadata(&self, _name: &str) -> bool {
        false
    }

    /// Notes the columns that only this system's sheets have. Ids and names with a known heading are found already.
    fn recognise_columns(&self, _table: &Table, _columns: &mut Columns) {}

    /// Completes a person with what this system writes in their row.
    fn read_row(&self, _table: &Table, _columns: &Columns, _person: &mut Person) {}

    /// The folded labels of the rows that this system adds to a sheet, and that are no students.
    fn labels_of_other_rows(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// The heading of an assignment's grade column, where this system adds words to the assignment's name.
    fn grade_heading(&self, _assignment: &str) -> Option<String> {
        None
    }

    /// The text that gives a grade column's full marks. An error means that the column takes no points.
    fn maximum<'a>(&self, _grades: &GradeColumn<'a>) -> Result<Option<&'a str>, Diagnostic> {
        Ok(None)
    }

    /// The feedback as the sheet's comment column needs it, where plain text will not do.
    fn comment(&self, _sheet: &Roster, _feedback: &str) -> Option<String> {
        None
    }

    /// Corrects where a student's feedback goes in the upload, by what a sheet tells.
    fn address(&self, _student: &mut Student, _sheet: &Roster) {}

    /// Why the upload might reach the wrong students.
    fn upload_danger(&self, _class: &[Student], _roster: Option<&Roster>) -> Option<&'static str> {
        None
    }

    /// The numbers under which this student may really be a team, each of which is then one member's.
    fn member_numbers<'a>(&self, _student: &'a Student) -> Vec<&'a String> {
        Vec::new()
    }

    /// Whether a file under this prefix reaches one student alone, even in a team.
    fn is_private_upload(&self, _prefix: &str) -> bool {
        false
    }
}
