//! What building a source comes to.

use super::lenient::Pardon;
use crate::{
    config::Language,
    sandbox::{Limits, Program},
    store::Entry,
    toolchain::Template,
    units::MIB,
};

pub const SCRATCH_BYTES: u64 = 64 * MIB;

pub enum Build {
    Ready(Executable),
    Rejected(CompileError),
}

#[derive(Clone, Debug)]
pub struct Executable {
    pub language: Language,
    /// Repairs made on the way, as sentences.
    pub notes: Vec<String>,
    /// The compiler's warnings.
    pub compiler_log: String,
    /// Only with `--lenient`.
    pub pardon: Option<Pardon>,
    pub(super) run: Template,
    pub(super) files: Option<Entry>,
}

impl Executable {
    /// A runtime is told its memory limit on its command line, so the program depends on the limits.
    pub fn program(&self, limits: &Limits) -> Program {
        self.run.program(self.files.as_ref(), limits.memory, SCRATCH_BYTES)
    }

    /// False once its files have been changed or removed, which would make any failure ours.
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
