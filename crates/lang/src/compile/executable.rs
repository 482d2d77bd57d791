//! What building a source comes to.

use super::lenient::ToleratedExit;
use crate::{
    config::Language,
    harness::{Harnessed, Staged},
    toolchain::Template,
};
use grade_base::{store::Entry, units::MIB};
use grade_sandbox::{Limits, Program};
use std::sync::Arc;

pub const SCRATCH_BYTES: u64 = 64 * MIB;

#[allow(clippy::large_enum_variant, reason = "one is made per source and taken apart at once")]
pub enum Build {
    Ready(Executable),
    Rejected(CompileError),
}

#[derive(Clone, Debug, Default)]
pub struct Executable {
    pub language: Language,
    /// Repairs made on the way, as sentences.
    pub notes: Vec<String>,
    /// The compiler's warnings.
    pub compiler_log: String,
    /// Only with `--lenient`.
    pub tolerated_exit: Option<ToleratedExit>,
    pub harnessed: Harnessed,
    /// Only for a problem with a group that has `sanitize`.
    pub sanitized: Option<Box<Executable>>,
    /// What it was built from, so that it can be built again in another variant. None if it was not built here.
    pub(super) staged: Option<Arc<Staged>>,
    pub(super) compile_command: Vec<String>,
    pub(super) run: Template,
    pub(super) files: Option<Entry>,
}

impl Executable {
    pub fn staged(&self) -> Option<&Staged> {
        self.staged.as_deref()
    }

    /// The same program, with each text added to the end of a variable of its environment.
    pub fn with_appended(&self, variables: &[(&str, String)]) -> Self {
        let mut changed = self.clone();
        variables.iter().for_each(|(name, text)| changed.run.append_to_variable(name, "", text));
        changed
    }

    /// A runtime is told its memory limit on its command line, so the program depends on the limits.
    pub fn program(&self, limits: &Limits) -> Program {
        self.run.program(self.files.as_ref(), limits.memory, SCRATCH_BYTES)
    }

    /// False once the program's files have been changed or removed, which would make any failure ours.
    pub fn is_intact(&self) -> bool {
        self.files.as_ref().is_none_or(Entry::is_intact)
    }
}

#[derive(Clone, Debug)]
pub struct CompileError {
    pub language: Language,
    pub notes: Vec<String>,
    pub summary: String,
    pub log: String,
    /// Only where there are several.
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
}

impl CompileError {
    /// For a source that no compiler has seen.
    pub fn refusal(language: Language, summary: String) -> Self {
        Self { language, summary, notes: Vec::new(), log: String::new(), file: None, line: None, column: None }
    }
}
