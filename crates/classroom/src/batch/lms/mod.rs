//! Learning management systems (LMS). Each is one type in one file, with the layout of its download, the peculiarities
//! of its grade sheet and the rules of its feedback upload. A new one is added to `SYSTEMS`.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

use super::{
    grade_column::GradeColumn,
    intake::Layout,
    roster::{Roster, SheetDialect},
};
use grade_base::diagnostic::Diagnostic;
use grade_report::record::Student;

pub(super) const SYSTEMS: [&dyn Lms; 6] = [
    &gradescope::Gradescope,
    &moodle::Moodle,
    &blackboard::Blackboard,
    &brightspace::Brightspace,
    &canvas::Canvas { is_anonymous: true },
    &canvas::Canvas { is_anonymous: false },
];

/// Every system, for reading a download.
pub fn layouts() -> [&'static dyn Layout; SYSTEMS.len()] {
    SYSTEMS.map(|lms| lms as &dyn Layout)
}

/// Every system, for reading a list of students.
pub fn dialects() -> [&'static dyn SheetDialect; SYSTEMS.len()] {
    SYSTEMS.map(|lms| lms as &dyn SheetDialect)
}

/// Every system is asked about every sheet and upload, and answers only for those that are its own. `intake` and
/// `roster` lie below this module, so each declares the part that it needs, and is given the systems by its caller.
pub(super) trait Lms: Layout + SheetDialect {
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
