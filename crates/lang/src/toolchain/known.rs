//! What this process has found out about each language's toolchain.

use super::Toolchain;
use crate::config::Language;
use grade_base::{diagnostic::Diagnostic, progress::lock, store::Entry};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

/// The toolchains found so far. Each language has a lock of its own, so that testing one holds up no other.
#[derive(Default)]
pub(crate) struct Toolchains {
    languages: Slots<Known>,
    /// The precompiled files, by cache key. Each is None until it has been found in the cache, or making it has been
    /// tried.
    pub precompiled: Slots<Option<anyhow::Result<Entry>>>,
    /// By cache key. Each is held while one source is compiled, so that threads which need the same build make it once.
    pub builds: Slots<()>,
}

/// Values by name, each behind a lock of its own.
#[derive(Default)]
pub(crate) struct Slots<T>(Mutex<HashMap<String, Arc<Mutex<T>>>>);

impl<T: Default> Slots<T> {
    pub(crate) fn of(&self, name: String) -> Arc<Mutex<T>> {
        lock(&self.0).entry(name).or_default().clone()
    }
}

#[derive(Default)]
pub(crate) struct Known {
    /// The toolchain, or why there is none. None until it has been looked for.
    pub toolchain: Option<Result<Arc<Toolchain>, Diagnostic>>,
    /// The toolchain has passed its self-test in this process, not just in an earlier one.
    pub retested: bool,
}

impl Toolchains {
    pub(crate) fn of(&self, language: &Language) -> Arc<Mutex<Known>> {
        self.languages.of(format!("{} {}", language.name, language.run.command.0.join(" ")))
    }
}
