//! Other ways to build a language's programs, as data.

use super::language::Command;
use derive_more::Display;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum Variant {
    /// Ends at a leak or an invalid access. It decides the verdict of a group with `sanitize`.
    Sanitized,
    /// Reports all that it can, to explain a failure. It decides nothing.
    Diagnostic,
}

/// How a variant differs from its language's plain build.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct VariantEntry {
    /// Added to `compile`, in place of `optional_flags`. With none, the language has no such variant.
    pub flags: Command,
    pub environment: BTreeMap<String, String>,
    /// In place of the language's. It should fail where the flags have had no effect.
    pub self_test: Option<String>,
    /// What to do when the self-test fails.
    pub remedy: Option<String>,
}
