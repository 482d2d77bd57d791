//! `grader.yaml` as it is written.

use super::{SolutionRule, language_entry::LanguageEntry};
use grade_base::{
    compare::Mode,
    diagnostic::Diagnostic,
    units::{Size, Time, deserialize_parsed},
    yaml::Document,
};
use grade_sandbox::{Isolation, Limits};
use schemars::JsonSchema;
use serde::Deserialize;
use std::{collections::BTreeMap, num::NonZeroUsize};

/// Settings for `grade`. A flag wins over a problem's own setting, and that over this file.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConfigFile {
    /// The version of this file's format. 1 when absent.
    #[serde(rename = "format")]
    _format: Option<u32>,
    /// Folders of problems, relative to this file.
    pub problems: Option<Vec<String>>,
    /// exact, lines or tokens.
    #[schemars(with = "Option<String>")]
    pub compare: Option<CompareName>,
    /// For one case of a problem that states none.
    #[serde(default)]
    pub limits: LimitsEntry,
    /// For one run of a compiler.
    #[serde(default)]
    pub compile: LimitsEntry,
    /// How many programs run at once.
    pub jobs: Option<NonZeroUsize>,
    /// For problems whose inputs are too many to run them all.
    pub seed: Option<u64>,
    pub isolation: Option<IsolationChoice>,
    /// Of saved text that is not Unicode, such as cp949 or windows-1252. Guessed for each file when absent.
    #[serde(rename = "encoding")]
    _encoding: Option<String>,
    /// Changes to the built-in languages, key by key, and new languages.
    #[serde(default)]
    pub languages: BTreeMap<String, LanguageEntry>,
    /// For `grade FOLDER`: the problem of a solution whose path does not tell, and the verdict that it must get.
    pub solutions: Option<Vec<SolutionRule>>,
    #[serde(default)]
    pub course: super::Course,
}

#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct CompareName(#[serde(deserialize_with = "deserialize_parsed")] pub Mode);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum IsolationChoice {
    /// The best that this host allows
    #[default]
    Auto,
    /// Its own view of files, processes and network
    Full,
    /// No network, no foreign files, no signals to other processes
    Restricted,
    /// Time, memory and output limits only
    Limits,
}

impl IsolationChoice {
    pub fn exactly(self) -> Option<Isolation> {
        match self {
            Self::Auto => None,
            Self::Full => Some(Isolation::Full),
            Self::Restricted => Some(Isolation::Restricted),
            Self::Limits => Some(Isolation::Limits),
        }
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LimitsEntry {
    /// CPU time.
    time: Option<Time>,
    /// Resident memory.
    memory: Option<Size>,
    /// What may be printed.
    output: Option<Size>,
}

impl LimitsEntry {
    /// The limits under `key`, with the `default` for each that is not written.
    pub fn over(&self, default: Limits, document: &Document, key: &str) -> Result<Limits, Diagnostic> {
        let size = |written: Option<Size>, default: u64| written.map_or(default, |size| size.0);
        let time = self.time.map_or(default.cpu, |time| time.0);
        let limits = Limits::new(time, size(self.memory, default.memory), size(self.output, default.output));
        if limits.cpu.is_zero() || limits.memory == 0 || limits.output == 0 {
            let zero = Diagnostic::new("no program can keep to a limit of zero").fix("raise it, or leave it out");
            return Err(document.locate(&[key.into()], zero));
        }
        Ok(limits)
    }
}
