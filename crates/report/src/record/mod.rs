//! What grading produces. These types are the JSON contract: add fields, never change one.

mod adjustment;
mod class;
mod explanation;
mod failure;
mod outcome;
mod report;
mod shard;
mod similarity;
mod unit_test;

pub use adjustment::*;
pub use class::*;
pub use explanation::*;
pub use failure::*;
pub use grade_base::deadline::DeadlineSettings;
pub use grade_base::verdict::Verdict;
pub use outcome::*;
pub use report::*;
pub use shard::{Part, Shard};
pub use similarity::*;
pub use unit_test::UnitTest;

/// Whether a field is left out of the JSON. One that is marked `skip_apply` is always written.
fn is_unset<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
