//! What building a source comes to.

use super::{lenient::Pardon, stage::Staged};
use crate::{
    config::Language,
    harness::Function,
    sandbox::{Limits, Program},
    source::SourceFile,
    store::Entry,
    toolchain::Template,
    units::MIB,
};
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
    pub pardon: Option<Pardon>,
    /// Set where the encoding of its source had to be guessed.
    pub spelling: Option<crate::text::Spelling>,
    pub harnessed: Harnessed,
    /// Only for a problem with a group that has `sanitize`.
    pub sanitized: Option<Box<Executable>>,
    /// None for a program that was not built from source here.
    pub(super) origin: Option<Arc<Origin>>,
    pub(super) run: Template,
    pub(super) files: Option<Entry>,
}

/// What a problem's additions make of a program. The default is nothing.
#[derive(Clone, Debug, Default)]
pub struct Harnessed {
    /// Our own file or class, which is started in the program's place.
    pub driver: Option<String>,
    /// What the driver calls.
    pub function: Option<Arc<Function>>,
    /// Put in its working folder for every run.
    pub working_files: Vec<SourceFile>,
    /// Libraries among its own files, or with a full path the system's.
    pub(super) class_path: Vec<String>,
    /// It is compiled only to find its own errors first.
    pub(super) refusal: Option<Refusal>,
}

/// Why a submission that may well compile cannot be used.
#[derive(Clone, Debug)]
pub(super) struct Refusal {
    pub summary: String,
    pub line: Option<usize>,
}

impl Harnessed {
    pub(super) const PATH_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

    /// The command that runs the program, whose own start is `main`.
    pub(super) fn command(&self, run: &Template, main: &str, sources: &[String]) -> Template {
        let mut run = run.naming(self.driver.as_deref().unwrap_or(main), sources);
        if let Some(folders) = run.command.iter_mut().skip_while(|word| *word != "-cp").nth(1) {
            for library in &self.class_path {
                let folder = if library.starts_with('/') { "" } else { "{program}/" };
                // The author's libraries come first, so that a submission cannot replace their classes.
                folders.insert_str(0, &format!("{folder}{library}{}", Self::PATH_SEPARATOR));
            }
        }
        run
    }
}

/// What a program was built from, so that it can be built again in another variant.
#[derive(Debug)]
pub(super) struct Origin {
    pub staged: Staged,
    pub command: Vec<String>,
}

impl Executable {
    pub fn staged(&self) -> Option<&Staged> {
        Some(&self.origin.as_ref()?.staged)
    }

    /// The same program, with each text added to the end of a variable of its environment.
    pub fn with_appended(&self, variables: &[(&str, String)]) -> Self {
        let mut changed = self.clone();
        for (name, text) in variables {
            match changed.run.environment.iter_mut().find(|(own, _)| own == name) {
                Some((_, value)) => value.push_str(text),
                None => changed.run.environment.push((name.to_string(), text.clone())),
            }
        }
        changed
    }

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

impl CompileError {
    /// For a source that no compiler has seen.
    pub fn refusal(language: Language, summary: String) -> Self {
        Self { language, summary, notes: Vec::new(), log: String::new(), file: None, line: None, column: None }
    }
}
