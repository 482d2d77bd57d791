//! A whole run: what every output format is a function of.

use super::{FileAccount, Outcome, Points, Student};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 1;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "super::is_unset")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    #[serde_with(skip_apply)]
    pub format: FormatNumber,
    #[serde_with(skip_apply)]
    pub results: Vec<Outcome>,
    /// The problems that the results name.
    #[serde(default)]
    #[serde_with(skip_apply)]
    pub problems: Vec<ProblemFacts>,
    /// In a batch, the whole class in gradebook order. Every shard lists all of it.
    pub students: Vec<Student>,
    /// In a batch, what became of every file. Every shard lists all of them.
    pub files: Vec<FileAccount>,
    /// In a batch, the deadline that the scores follow.
    pub deadline: Option<super::DeadlineSettings>,
    /// In a batch, what `--attempt` said. Without it the best attempt counts under a deadline, and otherwise the last.
    pub attempt: Option<super::AttemptPolicy>,
    /// In a repository of solutions, the programs that match no problem.
    pub unmatched: Vec<String>,
    /// Present when this is one part of a run split with `--shard`.
    pub shard: Option<super::Part>,
    /// With `--similar`, the programs that are unusually alike. It is for the teacher alone.
    pub similarity: Option<super::Similarity>,
    /// Why the run ended before it was complete.
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct FormatNumber(u32);

impl Default for FormatNumber {
    fn default() -> Self {
        Self(FORMAT)
    }
}

impl Report {
    pub fn problem(&self, id: &str) -> Option<&ProblemFacts> {
        self.problems.iter().find(|problem| problem.id == id)
    }

    /// The result of a student, by key, on a problem.
    pub fn result(&self, student: &Option<String>, problem: &str) -> Option<&Outcome> {
        self.results.iter().find(|outcome| outcome.student == *student && outcome.problem == problem)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProblemFacts {
    pub id: String,
    pub title: String,
    /// A digest of the cases, answers, limits and way of judging. It is the same on every machine.
    pub version: String,
    pub cases: usize,
    pub exhaustive: bool,
    pub max_score: Points,
    /// Before any language's allowance.
    pub time_ms: u64,
    pub memory_kib: u64,
    /// Present when the cases are exactly these values' combinations, the first changing slowest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub axes: Vec<Axis>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Axis {
    pub name: String,
    pub values: Vec<String>,
}
