//! Cases that were made earlier and written out whole, so that a problem can be graded without its reference.

use grade_base::{diagnostic::Diagnostic, paths::stays_inside};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{
    fs,
    path::{Path, PathBuf},
};

/// `index.json` in the folder that `recorded` names. Beside it, each case has `STEM.in` and `STEM.ans`, and its
/// other files are in `STEM.files/` and `STEM.writes/`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recording {
    #[serde(skip)]
    pub folder: PathBuf,
    /// The names of the files of each solution that the author accepts, which unit tests import by.
    pub solution_files: Vec<Vec<String>>,
    /// The samples, each as an input and its answer.
    pub samples: Vec<(String, String)>,
    /// One for each of the problem's groups.
    pub groups: Vec<RecordedGroup>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RecordedGroup {
    pub exhaustive: bool,
    /// What the run of the reference showed about the group's unit tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit_tests: Option<Value>,
    pub cases: Vec<RecordedCase>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RecordedCase {
    pub stem: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checker_args: Vec<String>,
    /// The case is graded on `STEM.saved.in` and `STEM.saved.ans`, by the rule for files that an author saved.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub saved: bool,
}

impl Recording {
    pub const INDEX: &str = "index.json";

    pub fn read(folder: &Path) -> Result<Self, Diagnostic> {
        let path = folder.join(Self::INDEX);
        let damaged = |reason: String| {
            Diagnostic::new(format!("{} is damaged: {reason}", path.display())).fix("get a fresh copy of the problem")
        };
        let bytes = fs::read(&path).map_err(|error| Diagnostic::unreadable(&path, &error))?;
        let recording: Self = serde_json::from_slice(&bytes).map_err(|error| damaged(error.to_string()))?;
        let cases = recording.groups.iter().flat_map(|group| &group.cases);
        let names = cases.flat_map(|case| case.files.iter().chain(&case.writes).chain([&case.stem]));
        if let Some(name) = names.into_iter().find(|name| !stays_inside(name)) {
            return Err(damaged(format!("`{name}` leads out of its folder")));
        }
        Ok(Self { folder: folder.to_owned(), ..recording })
    }
}
