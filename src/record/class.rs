//! What a batch adds to its results: who is in the class, what each handed in, and what became of every file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Student {
    /// Unique in the class, and what the student's results have as `student`.
    pub key: String,
    pub id: Option<String>,
    pub name: Option<String>,
    /// Null when no roster was given.
    pub on_roster: Option<bool>,
}

/// What one student handed in for one problem. Its texts are raw: escape them where they are shown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct HandIn {
    /// The source files that were graded; a binary has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceText>,
    /// The download marks it as late. That does not change the score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// `YYYY-MM-DD HH:MM:SS`, where the download tells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submitted_at: Option<String>,
    /// The attempts that this one replaced, the oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Attempt>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SourceText {
    pub path: String,
    pub text: String,
    /// `text` holds only the file's start.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Attempt {
    pub submission: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submitted_at: Option<String>,
}

/// What became of one file of the download.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FileAccount {
    /// From the top of the download, through any archives. A folder that was skipped whole ends in `/`.
    pub path: String,
    pub fate: Fate,
    /// A student's key; null when the file is nobody's, or it is not known whose.
    pub student: Option<String>,
    pub problem: Option<String>,
    /// Why it was not graded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// For an ambiguous file, what there is to choose from. These may name other students.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
}

impl FileAccount {
    /// It may be a submission, and is no student's.
    pub fn is_stray(&self) -> bool {
        self.student.is_none() && self.fate != Fate::Skipped
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Graded,
    /// Not a submission, or replaced by a better one.
    Skipped,
    /// Grading it would take a guess.
    Ambiguous,
    /// Unsafe, unreadable or past a limit.
    Refused,
}

impl std::fmt::Display for Fate {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(match self {
            Self::Graded => "graded",
            Self::Skipped => "skipped",
            Self::Ambiguous => "ambiguous",
            Self::Refused => "refused",
        })
    }
}
