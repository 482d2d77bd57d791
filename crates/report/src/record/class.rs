//! What a batch adds to its results: who is in the class, what each handed in, and what became of every file.

use super::{Outcome, Points};
use derive_more::Display;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Student {
    /// Unique in the class, and what the student's results have as `student`.
    pub key: String,
    pub id: Option<String>,
    pub name: Option<String>,
    /// Null when no roster was given.
    pub on_roster: Option<bool>,
    /// The total that the teacher set, in place of the sum of the scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total_override: Option<Points>,
    /// The teacher's words on the whole assignment. The text is raw: escape it where it is shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// Everything that the roster and the download call the student, by which a row of a sheet is found.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<Alias>,
    /// What the LMS wants before a file's name in a ZIP file of feedback, for each assignment in the download.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub upload_prefixes: Vec<String>,
}

impl Student {
    /// The key, and the name where the key does not hold it.
    pub fn label(&self) -> String {
        match self.name.as_ref().filter(|name| !self.key.contains(*name)) {
            Some(name) => format!("{} {name}", self.key),
            None => self.key.clone(),
        }
    }
}

/// What one source, such as a file's name or a roster's row, calls a student. Its parts may contradict each other.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "super::is_unset")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Alias {
    pub ids: Vec<String>,
    pub name: Option<String>,
    /// Another student of the download has the same name.
    pub has_namesake: bool,
    /// Moodle's number, which is never a student number.
    pub participant: Option<String>,
    /// Canvas's number, which its own gradebook lists and which contradicts no student number.
    pub account: Option<String>,
    /// What stands where the LMS puts a team's name, if the work is a team's.
    pub team: Option<String>,
    /// A freely typed name of a file or folder, with an id or a name somewhere in it.
    pub label: Option<String>,
}

/// What one student handed in for one problem. Its texts are raw: escape them where they are shown.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "super::is_unset")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HandIn {
    /// The source files that were graded; a binary has none.
    pub sources: Vec<SourceText>,
    /// The download or the sheet marks it as late.
    pub late: bool,
    /// `YYYY-MM-DD HH:MM:SS`, where the download or the sheet tells.
    pub submitted_at: Option<String>,
    /// How far that time's zone is ahead of UTC, where it is stated.
    pub utc_offset_seconds: Option<i32>,
    /// How late the LMS says that it is, by its own deadline; 0 when it says that it is on time.
    pub marked_late_seconds: Option<u64>,
    /// A deadline that the LMS has for this student alone.
    pub extended_to: Option<String>,
    /// The attempts before the one that counts, the oldest first.
    pub earlier: Vec<Attempt>,
    /// The attempts after the one that counts, the oldest first. They score no better after penalties.
    pub later: Vec<Attempt>,
}

impl HandIn {
    /// Which attempt counts and why, as a sentence. None when there is only one attempt.
    pub fn counted_attempt(&self) -> Option<String> {
        let (number, count) = (self.earlier.len() + 1, self.earlier.len() + 1 + self.later.len());
        let were_compared = self.earlier.iter().chain(&self.later).any(|attempt| attempt.result.is_some());
        (count > 1).then(|| match were_compared {
            true => format!("Attempt {number} of {count} counts, as the best after penalties."),
            false => format!("It is the latest of {count} attempts, and the only one graded."),
        })
    }
}

/// Which of a student's attempts at a problem counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum AttemptPolicy {
    /// The one with the highest score after penalties
    Best,
    /// The latest one
    Last,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SourceText {
    pub path: String,
    pub text: String,
    /// `text` holds only the file's start.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
}

/// An attempt that does not count.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "super::is_unset")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Attempt {
    #[serde_with(skip_apply)]
    pub submission: String,
    pub late: bool,
    pub submitted_at: Option<String>,
    /// Present when it was graded for comparison. Its `score` is after its own penalty.
    pub result: Option<Box<Outcome>>,
    /// With `result`, the paths in the download that make its program.
    pub files: Vec<String>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, Display)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum Fate {
    Graded,
    /// Not a submission, or replaced by a better one.
    Skipped,
    /// Grading it would take a guess.
    Ambiguous,
    /// Unsafe, unreadable or past a limit.
    Refused,
}
