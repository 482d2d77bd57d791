//! A class's files in, students and their submissions out; rosters, deadlines and what goes back to the LMS.

mod adjust;
pub mod attachments;
mod deadline;
mod fill;
mod folder;
mod grade_column;
mod grading;
mod intake;
mod journal;
pub mod lms;
mod lookup;
mod record;
mod roster;
mod sheet;
pub mod similar;
pub mod stress;
pub mod summary;
mod time;
mod upload;
pub mod words;

pub use folder::{Folder, PAGE};
pub use grading::{Batch, Graded};
pub use intake::{Class, Options, Pattern, ProblemNames, Wanted, programs, shared_start};
pub use journal::Journal;
pub use record::{Record, Setting, Settings, Sheets};
pub use roster::Roster;
pub use sheet::Sheet;
