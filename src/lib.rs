//! An online-judge style grader. The `grade` command is its interface.

mod archive;
mod batch;
mod compare;
mod compile;
mod diagnostic;
mod input;
mod problem;
mod record;
mod report;
mod sandbox;
mod source;
mod text;
mod units;
mod yaml;
