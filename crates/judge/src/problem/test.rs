//! A case that a problem's author gives.

use crate::case::{self, Check};
use bytes::Bytes;
use grade_base::{
    source::{Source, SourceFile},
    units::KIB,
};
use serde_json::{Value, json};
use std::{fs, path::PathBuf, sync::Arc};

const MAX_SAMPLE_BYTES: u64 = 16 * KIB;

#[derive(Clone, Debug)]
pub struct Sample {
    pub input: Bytes,
    /// Checked against the reference by `grade verify`.
    pub answer: Option<Bytes>,
}

/// A case as its author wrote it. What it leaves out comes from the problem, or from the reference.
#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: Option<String>,
    pub args: Option<Vec<String>>,
    pub input: TestInput,
    /// Files to put in the program's working folder.
    pub files: Vec<SourceFile>,
    /// Whether the input may lie outside the declared ranges.
    pub invalid: bool,
    pub answer: Option<Stored>,
    pub exit: Option<i32>,
    /// The files that the program leaves.
    pub writes: Option<Vec<String>>,
    pub check: Arc<Check>,
}

#[derive(Clone, Debug)]
pub enum TestInput {
    Stored(Stored),
    /// What a program prints when given these arguments.
    Generated {
        generator: Source,
        arguments: Vec<String>,
        /// The generator writes the input to this file instead.
        file: Option<String>,
    },
}

impl Default for TestInput {
    fn default() -> Self {
        Self::Stored(Stored::Bytes(Bytes::new()))
    }
}

#[derive(Clone, Debug)]
pub enum Stored {
    Bytes(Bytes),
    /// A file as an editor may have saved it; `suite::saved` has the rule.
    File(PathBuf),
}

impl Test {
    pub fn new(name: Option<String>, input: TestInput, answer: Option<Stored>) -> Self {
        Self { name, input, answer, ..Self::default() }
    }

    pub fn of_input(input: Bytes) -> Self {
        Self::new(None, TestInput::Stored(Stored::Bytes(input)), None)
    }

    /// A test whose input is what the generator prints.
    pub(super) fn generated(name: String, generator: &Source, arguments: Vec<String>) -> Self {
        Self::new(Some(name), TestInput::Generated { generator: generator.clone(), arguments, file: None }, None)
    }

    /// The test as a sample, if its name starts so and its input is a file that is small enough to show.
    pub(super) fn as_sample(&self, name_start: &str) -> Option<Sample> {
        let read = |stored: &Stored| match stored {
            Stored::File(path) if path.metadata().ok()?.len() <= MAX_SAMPLE_BYTES => {
                fs::read(path).ok().map(Bytes::from)
            }
            _ => None,
        };
        let (true, TestInput::Stored(input)) = (self.name.as_ref()?.starts_with(name_start), &self.input) else {
            return None;
        };
        Some(Sample { input: read(input)?, answer: self.answer.as_ref().and_then(read) })
    }

    /// Whether the test has settings of its own, and so checks more than a generated case with the same input would.
    pub fn has_own_terms(&self) -> bool {
        let is_checked_apart = self.check.matches.is_some() || self.check.hint.is_some() || self.exit.is_some();
        self.invalid || self.args.is_some() || is_checked_apart || !self.files.is_empty() || self.writes.is_some()
    }

    pub fn has_answer_file(&self) -> bool {
        matches!(self.answer, Some(Stored::File(_)))
    }

    /// Everything in the test but its input and answer, for digests.
    pub fn fingerprint(&self) -> Value {
        let Self { name, args, input: _, files, invalid, answer, exit, writes, check } = self;
        let Check { compare, matches, checker_args, hint } = &**check;
        let compare = compare.map(|mode| mode.to_string());
        let matches = matches.as_ref().map(|pattern| pattern.as_str());
        let files = case::digest_of(files);
        json!([name, args, files, invalid, answer.is_some(), exit, writes, compare, matches, checker_args, hint])
    }
}
