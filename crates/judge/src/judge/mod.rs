//! One program on one case.

mod check;
mod checker;
mod classify;
mod failure;
mod function;
mod interactive;
mod memory;
mod probe;
mod rounding;
mod ruling;
mod run;
mod runaway;
mod shrink;
mod unit;

pub(crate) use failure::describe;
pub(crate) use grade_report::hidden::redact;
pub(crate) use probe::{Attempt, Probe};
pub(crate) use ruling::{Award, CaseResult, Ruling};
pub(crate) use run::Judge;
pub(crate) use unit::run_unit_tests;
