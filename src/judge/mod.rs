//! One program on one case.

mod check;
mod checker;
mod classify;
mod failure;
mod function;
mod hopeless;
mod interactive;
mod memory;
mod probe;
mod respelled;
mod ruling;
mod run;
mod stack;
mod unit;

pub use failure::{describe, redact};
pub use probe::{Attempt, Probe};
pub use ruling::{Award, CaseResult, Ruling};
pub use run::Judge;
pub use unit::run_unit_tests;
