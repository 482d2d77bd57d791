//! What this process has found out about each language's toolchain.

use super::Toolchain;
use crate::config::Language;
use grade_base::{
    diagnostic::Diagnostic,
    progress::lock,
    store::{Entry, Key},
};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

/// The toolchains found so far. Each language has a lock of its own, so that testing one holds up no other.
#[derive(Default)]
pub struct Toolchains {
    languages: Slots<Known>,
    /// The precompiled files, by cache key. Each is None until it has been found in the cache, or making it has been
    /// tried.
    precompiled: Slots<Option<anyhow::Result<Entry>>>,
    builds: Slots<()>,
}

type Slots<T> = Mutex<HashMap<String, Arc<Mutex<T>>>>;

#[derive(Default)]
pub struct Known {
    /// The toolchain, or why there is none. None until it has been looked for.
    pub toolchain: Option<Result<Arc<Toolchain>, Diagnostic>>,
    /// The toolchain has passed its self-test in this process, not just in an earlier one.
    pub retested: bool,
}

impl Toolchains {
    pub fn of(&self, language: &Language) -> Arc<Mutex<Known>> {
        let name = format!("{} {}", language.name, language.run.command.0.join(" "));
        lock(&self.languages).entry(name).or_default().clone()
    }

    /// Held while one source is compiled, so that threads which need the same build make it once.
    pub(crate) fn building(&self, key: &Key) -> Arc<Mutex<()>> {
        lock(&self.builds).entry(key.hex()).or_default().clone()
    }

    pub fn precompiled(&self, key: &Key) -> Arc<Mutex<Option<anyhow::Result<Entry>>>> {
        lock(&self.precompiled).entry(key.hex()).or_default().clone()
    }
}
