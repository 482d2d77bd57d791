//! A problem, whatever format it came from.

use crate::{compare::Mode, input::Declaration, record::Verdict, source::Source};
use bytes::Bytes;
use std::{path::PathBuf, time::Duration};

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    pub title: String,
    pub statement: String,
    /// Where its files are; none for a bundled problem.
    pub folder: Option<PathBuf>,
    pub limits: Limits,
    /// The limits are the same for every language.
    pub no_allowances: bool,
    /// Makes the answers that are not stored.
    pub reference: Option<Source>,
    /// Every legal input.
    pub declaration: Option<Declaration>,
    /// Inputs shown with the statement.
    pub samples: Vec<Sample>,
    /// At least one, in case order.
    pub groups: Vec<Group>,
    /// None leaves it to the settings.
    pub judging: Option<Judging>,
    pub submissions: Vec<Labelled>,
}

/// What a problem leaves out comes from the settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Sample {
    pub input: Bytes,
    /// Checked against the reference by `grade verify`.
    pub answer: Option<Bytes>,
}

/// Cases that earn their points together. A problem without groups has one, with no name.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub hidden: bool,
    /// The ranges that its cases are drawn from.
    pub declaration: Option<Declaration>,
    /// Cases given one by one.
    pub tests: Vec<Test>,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub name: Option<String>,
    pub input: TestInput,
    /// None has the reference make it.
    pub answer: Option<Stored>,
}

#[derive(Clone, Debug)]
pub enum TestInput {
    Stored(Stored),
    /// What a program prints when given these arguments.
    Generated {
        generator: Source,
        arguments: Vec<String>,
    },
}

#[derive(Clone, Debug)]
pub enum Stored {
    Bytes(Bytes),
    File(PathBuf),
}

#[derive(Clone, Debug)]
pub enum Judging {
    Compare(Mode),
    /// `checker input output answer`: exit 0 accepts, 1 is WA, 2 is PE, and stderr says why.
    Checker(Source),
    /// `interactor input output answer`, joined to the submission's stdin and stdout. Exits like a checker.
    Interactor(Source),
}

/// A program whose verdict is known.
#[derive(Clone, Debug)]
pub struct Labelled {
    pub source: Source,
    pub label: String,
    /// Any one of these satisfies the label.
    pub verdicts: Vec<Verdict>,
}
