//! Input ranges: count, enumerate, sample, validate and shrink.

/// Every legal input of a problem.
#[derive(Clone, Debug)]
pub struct Declaration;
