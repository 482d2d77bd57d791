//! The warm runtimes that the key `warm` can name. Each language brings its own.

use super::Recipe;
use crate::{compile::Executable, host::Host, syntax::Syntax};
use anyhow::Result;
use grade_sandbox::Limits;
use itertools::Itertools;
use serde::{Deserialize, Deserializer};

type MakeRecipe = fn(&Executable, &Limits, &Host) -> Result<Recipe>;

/// What runs a language's cases without a fresh start for each.
#[derive(Clone, Copy, Debug)]
pub struct Runtime {
    name: &'static str,
    /// The error says why the submission has to run cold.
    pub(super) recipe: MakeRecipe,
}

impl Runtime {
    pub(crate) const fn new(name: &'static str, recipe: MakeRecipe) -> Self {
        Self { name, recipe }
    }
}

/// The value of the key `warm`.
#[derive(Debug)]
pub(crate) struct RuntimeChoice(pub Option<Runtime>);

impl<'de> Deserialize<'de> for RuntimeChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        grade_base::units::deserialize_by(deserializer, |name| {
            let all = || Syntax::all().filter_map(|syntax| syntax.0.warm);
            let found = all().find(|runtime| runtime.name == name);
            if found.is_none() && !matches!(name, "none" | "native") {
                let names = all().map(|runtime| runtime.name).join(", ");
                return Err(format!("`{name}` is no warm runtime; use {names} or none"));
            }
            Ok(Self(found))
        })
    }
}
