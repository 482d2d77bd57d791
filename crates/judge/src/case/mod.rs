//! One run of a program: what it is given, what it should do, and what it did.

mod cause;
mod runner;

pub use cause::Cause;
pub use runner::{Runner, Setting, Typing};

use bytes::Bytes;
use grade_base::{compare::Mode, source::SourceFile, store::Key};
use grade_sandbox::{Execution, Pause};
use std::sync::Arc;

/// Everything that a program is given. Equal invocations of one problem have equal answers.
#[derive(Clone, Debug, Default)]
pub struct Invocation {
    pub args: Vec<String>,
    pub stdin: Bytes,
    /// Files to put in the program's working folder.
    pub files: Vec<SourceFile>,
}

/// What a right program does.
#[derive(Clone, Debug, Default)]
pub struct Expected {
    pub stdout: Bytes,
    /// Files that the program must leave in its working folder.
    pub files: Vec<SourceFile>,
    pub exit: i32,
    /// Whether `stdout` comes from a file that the author saved, whose line ends and encoding `suite::saved` allows
    /// for.
    pub is_saved_file: bool,
    pub check: Arc<Check>,
}

/// One case's overrides of how its problem checks output. The default overrides nothing.
#[derive(Clone, Debug, Default)]
pub struct Check {
    /// Replaces the problem's way of comparing.
    pub compare: Option<Mode>,
    /// The output is searched for this, and not compared.
    pub matches: Option<regex_lite::Regex>,
    /// Arguments for the checker or interactor, after the usual ones.
    pub checker_args: Vec<String>,
    /// The author's advice to whoever fails the case.
    pub hint: Option<String>,
}

/// A case, whole and in memory.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub invocation: Invocation,
    pub expected: Expected,
    pub name: Option<String>,
    /// The index of the case's group among the problem's groups.
    pub group: usize,
    /// The legal input that the invocation was made from, as its declaration spells it.
    pub declared: Option<Bytes>,
}

/// What a program did: facts, never a verdict.
#[derive(Clone, Debug)]
pub struct Observed {
    /// The program's ending, its usage and what it printed.
    pub execution: Execution,
    /// The expected files that the program left in its working folder.
    pub files: Vec<SourceFile>,
    /// Each time that the program waited for input, where that is typed in line by line.
    pub pauses: Vec<Pause>,
}

impl Invocation {
    pub fn of_stdin(stdin: impl Into<Bytes>) -> Self {
        Self { stdin: stdin.into(), ..Self::default() }
    }
}

impl Expected {
    pub fn of_stdout(stdout: Bytes) -> Self {
        Self { stdout, ..Self::default() }
    }

    pub fn file_names(&self) -> Vec<String> {
        self.files.iter().map(|file| file.path.clone()).collect()
    }
}

impl Observed {
    pub fn of(execution: Execution) -> Self {
        Self { execution, files: Vec::new(), pauses: Vec::new() }
    }

    /// How many bytes the program had printed each time that it waited for input.
    pub fn waits(&self) -> Vec<usize> {
        self.pauses.iter().map(|pause| pause.printed).collect()
    }

    pub fn file(&self, name: &str) -> Option<&Bytes> {
        self.files.iter().find(|file| file.path == name).map(|file| &file.bytes)
    }
}

/// A digest of the files' names and contents.
pub fn digest_of(files: &[SourceFile]) -> String {
    files.iter().fold(Key::new("files"), |key, file| key.with(&file.path).with(&file.bytes)).hex()
}
