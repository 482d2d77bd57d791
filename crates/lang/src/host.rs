//! The machine that programs are built and run on.

use crate::{config::Config, embedded::Embedded, toolchain::Toolchains, trust::FoundSettings};
use anyhow::Result;
use grade_base::{
    diagnostic::Diagnostic,
    progress::Progress,
    source::{Source, SourceFile},
    store::{Key, Store},
};
use grade_sandbox::{Execution, Isolation, Limits, Program, Request, Sandbox};
use std::{path::Path, sync::Arc};

/// What one command's workers share. Its isolation level has been seen to work, and no program can read its cache.
pub struct Host {
    pub config: Config,
    pub store: Store,
    pub isolation: Isolation,
    pub progress: Arc<Progress>,
    pub(crate) toolchains: Toolchains,
    pub(crate) embedded: &'static [Embedded],
    found_settings: FoundSettings,
}

impl Host {
    pub fn open(config: Config, embedded: &'static [Embedded], progress: Arc<Progress>) -> Result<Self> {
        let found_settings = FoundSettings::check(&config)?;
        let store = Store::open();
        // Probing the isolation level takes a third of a short run, so a success is kept in the cache.
        let wanted = config.isolation.exactly();
        let facts = grade_sandbox::host_fingerprint().filter(|_| matches!(wanted, None | Some(Isolation::Full)));
        let proof = facts.map(|facts| Key::new("full works").with(facts));
        let is_proven = proof.as_ref().is_some_and(|key| store.get(key).is_some());
        let isolation = if is_proven { Isolation::Full } else { grade_sandbox::choose(wanted)? };

        let host =
            Self { config, store, isolation, progress, toolchains: Toolchains::default(), embedded, found_settings };
        if let Some(cache) = host.store.root() {
            host.check_unreadable_by_programs(cache)?;
        }
        if let Some(key) = proof.filter(|_| !is_proven && isolation == Isolation::Full) {
            host.store.get_or_make(&key, |_| Ok(())).ok();
        }
        Ok(host)
    }

    /// Runs a compiler or a trial program among `files`, with no input. Its sandbox holds what the run has left.
    pub(crate) fn run(&self, program: Program, files: &[SourceFile], limits: Limits) -> Result<(Execution, Sandbox)> {
        let files: Vec<(&str, &[u8])> = files.iter().map(|file| (&file.path[..], &file.bytes[..])).collect();
        let mut sandbox = Sandbox::new(self.isolation, program);
        let request = Request { files: &files, ..Request::new(b"", limits) };
        let execution = sandbox.run(request, &|| self.progress.is_interrupted())?;
        self.progress.check()?;
        Ok((execution, sandbox))
    }

    /// Whether the program is compiled into `grade`, and so needs no toolchain.
    pub fn is_embedded(&self, program: &Source) -> bool {
        let language = program.files.first().and_then(|file| self.config.language_of(&file.path));
        let embedded = language.and_then(|(language, _)| crate::embedded::find(self.embedded, program, language));
        embedded.is_some() && program.additions.is_none()
    }

    /// Refuses a found `grader.yaml` that raises a language's allowance on a limit which a flag has set.
    pub fn check_allowances(&self, limits: Limits, time_is_flag: bool, memory_is_flag: bool) -> Result<(), Diagnostic> {
        let check = |flag, amount| self.found_settings.check_allowances(&self.config.languages, limits, flag, amount);
        if time_is_flag {
            check("--time-limit", |limits| limits.cpu.as_millis())?;
        }
        if memory_is_flag {
            check("--memory-limit", |limits| limits.memory.into())?;
        }
        Ok(())
    }

    /// Refuses a private folder that programs could read: among the system's, or exposed by a found `grader.yaml`.
    pub fn check_unreadable_by_programs(&self, private: &Path) -> Result<(), Diagnostic> {
        if self.isolation == Isolation::Limits {
            return Ok(());
        }
        let existing = private.ancestors().find_map(|folder| folder.canonicalize().ok()).unwrap_or_default();
        // A folder that does not exist yet is checked by its own path, and not by that of its nearest existing parent.
        let unmade =
            private.ancestors().find(|folder| folder.exists()).and_then(|made| private.strip_prefix(made).ok());
        let whole = unmade.map_or_else(|| std::path::absolute(private).unwrap_or_default(), |rest| existing.join(rest));
        self.found_settings.check_unreadable_by_programs(&whole)?;
        if let Some(shared) = grade_sandbox::shared_folders().iter().find(|shared| existing.starts_with(shared)) {
            let message =
                format!("submissions could read {}, as they can all of {}", private.display(), shared.display());
            return Err(Diagnostic::new(message).fix("move it to another folder"));
        }
        Ok(())
    }
}
