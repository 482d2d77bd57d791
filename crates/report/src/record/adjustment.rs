//! What a teacher's deadline and overrides do to the scores that programs earned.

use super::Points;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A result's `score` is the override where there is one, and otherwise `raw_score` less `penalty`.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "super::is_unset")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Adjustment {
    /// What the program earned. Null for NG and MISSING.
    #[serde_with(skip_apply)]
    pub raw_score: Option<Points>,
    /// The points deducted for lateness.
    pub penalty: Option<Points>,
    /// How long after the student's deadline it was handed in.
    pub late_seconds: Option<u64>,
    /// What is missing to tell how late it is. Nothing is deducted then.
    pub unknown: Option<Unknown>,
    /// The student's own deadline.
    pub extension: Option<String>,
    /// The score that the teacher set.
    #[serde(rename = "override")]
    pub override_score: Option<Points>,
    /// What the score would be without the override, after any penalty.
    pub overridden_score: Option<Points>,
    /// The teacher's words to the student. The text is raw: escape it where it is shown.
    pub comment: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Unknown {
    /// When it was handed in.
    Time,
    /// The time zone of that time, or of the deadline.
    Zone,
    /// The deadline.
    Deadline,
}
