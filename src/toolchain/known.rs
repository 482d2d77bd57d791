//! What this process has found out about each language's toolchain.

use super::Toolchain;
use crate::{config::Language, diagnostic::Diagnostic, progress::lock};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

/// Each language has a lock of its own, so that testing one holds up no other.
#[derive(Default)]
pub struct Toolchains(Mutex<HashMap<String, Arc<Mutex<Known>>>>);

#[derive(Default)]
pub struct Known {
    /// None until it has been looked for.
    pub toolchain: Option<Result<Arc<Toolchain>, Diagnostic>>,
    /// It has passed its self-test in this process, not just in an earlier one.
    pub retested: bool,
}

impl Toolchains {
    pub fn of(&self, language: &Language) -> Arc<Mutex<Known>> {
        let name = format!("{} {}", language.name, language.run.0.join(" "));
        lock(&self.0).entry(name).or_default().clone()
    }
}
