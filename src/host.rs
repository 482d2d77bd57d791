//! The machine that programs are built and run on.

use crate::{
    config::Config,
    diagnostic::Diagnostic,
    progress::Progress,
    sandbox::{self, Isolation},
    store::Store,
    toolchain::Toolchains,
};
use anyhow::Result;
use std::{path::Path, sync::Arc};

/// What one command's workers share. Its isolation level has been seen to work, and no program can read its cache.
pub struct Host {
    pub config: Config,
    pub store: Store,
    pub isolation: Isolation,
    pub progress: Arc<Progress>,
    pub toolchains: Toolchains,
}

impl Host {
    pub fn open(config: Config, progress: Arc<Progress>) -> Result<Self> {
        let isolation = sandbox::choose(config.isolation.exactly())?;
        let host = Self { config, store: Store::open(), isolation, progress, toolchains: Toolchains::default() };
        if let Some(cache) = host.store.root() {
            host.check_out_of_sight(cache)?;
        }
        Ok(host)
    }

    /// Refuses a private folder that lies among the system's, where every program could read it.
    pub fn check_out_of_sight(&self, private: &Path) -> Result<(), Diagnostic> {
        let existing = private.ancestors().find_map(|folder| folder.canonicalize().ok()).unwrap_or_default();
        match sandbox::shared_folders().iter().find(|shared| existing.starts_with(shared)) {
            Some(shared) if self.isolation != Isolation::Limits => {
                let message =
                    format!("submissions could read {}, as they can all of {}", private.display(), shared.display());
                Err(Diagnostic::new(message).fix("move it to another folder"))
            }
            _ => Ok(()),
        }
    }
}
