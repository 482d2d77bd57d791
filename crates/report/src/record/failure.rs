//! The one failure that a result shows.

use super::Explanation;
use grade_base::compare::Diff;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct GivenFile {
    pub name: String,
    pub text: String,
    /// Its size, present when `text` holds only its start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bytes: Option<usize>,
}

/// The first failing case, or the compile error. Its texts are raw: escape them where they are shown.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "super::is_unset")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    /// Null when no case ran, or the case is hidden.
    #[serde_with(skip_apply)]
    pub input: Option<String>,
    /// The program's command-line arguments.
    pub args: Vec<String>,
    /// The files in its working folder when it started.
    pub files: Vec<GivenFile>,
    /// With `prompts: ignore`, what a terminal would have shown: the output, with the input typed in between.
    pub dialogue: Option<String>,
    /// For CE in a submission of several files, the one that the compiler points into.
    pub file: Option<String>,
    /// Where the output first differs, or for CE where the compiler points. Counts from 1.
    #[serde_with(skip_apply)]
    pub line: Option<usize>,
    #[serde_with(skip_apply)]
    pub column: Option<usize>,
    #[serde_with(skip_apply)]
    pub summary: String,
    /// The case's place in case order, from 1.
    pub case: Option<usize>,
    /// The name of a case that was stored in a file.
    pub case_name: Option<String>,
    /// The case is hidden, so everything that could reveal it has been left out.
    pub hidden: bool,
    /// The input's size in bytes, present when `input` holds only its start.
    pub input_bytes: Option<usize>,
    /// In a batch, the file that holds all of such an input, from the folder of `results.json`.
    pub input_file: Option<String>,
    /// The size in bytes of the case that `input` was shrunk from.
    pub shrunk_from: Option<usize>,
    /// Present when shrinking ran out of time, so that a smaller input may fail too.
    pub shrinking_timed_out: bool,
    pub diff: Option<Diff>,
    /// For PE, the `--compare` mode that accepts this case's output.
    pub accepted_by: Option<String>,
    /// The output is wrong because it starts with a prompt for the input.
    pub starts_with_prompt: bool,
    /// The end of the program's stderr, or for CE the start of the compiler's messages.
    pub log: Option<String>,
    pub explanation: Option<Explanation>,
}
