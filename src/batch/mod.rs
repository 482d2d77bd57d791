//! A class's files in, students and their submissions out; rosters and gradebooks.

mod fill;
mod grading;
mod intake;
mod journal;
pub mod outputs;
mod roster;
mod sheet;
pub mod summary;
pub mod words;

pub use fill::Fill;
pub use grading::Batch;
pub use intake::{Class, Options, Pattern, Topics};
pub use roster::Roster;
pub use sheet::Sheet;
