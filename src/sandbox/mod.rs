//! Runs a program under limits.

mod isolation;

pub use isolation::Isolation;
