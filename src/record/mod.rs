//! What grading produces. These types are the JSON contract: add fields, never change one.

mod outcome;
mod report;
mod verdict;

pub use outcome::*;
pub use report::*;
pub use verdict::Verdict;
