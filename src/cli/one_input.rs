//! The flags that run one given input, and that save a failing input for debugging.

use super::{exit, output};
use anyhow::Result;
use bytes::Bytes;
use grade_base::{
    diagnostic::Diagnostic,
    units::{MIB, Size},
};
use grade_judge::suite::saved;
use grade_report::record::Outcome;
use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

const MAX_INPUT_BYTES: u64 = 1024 * MIB;

#[derive(clap::Args)]
pub(super) struct InputFlags {
    /// Run this one input; a final newline is added if absent
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    input: Option<String>,
    /// Run the one input in this file
    #[arg(long, value_name = "PATH", conflicts_with = "input")]
    input_file: Option<PathBuf>,
    /// Write the whole failing input to this file
    #[arg(long, value_name = "PATH")]
    save_failure: Option<PathBuf>,
}

impl InputFlags {
    /// The one input to run, if one was given.
    pub(super) fn read(&self) -> Result<Option<Bytes>> {
        if let Some(path) = &self.input_file {
            return read_file(path).map(Some);
        }
        Ok(self.input.as_ref().map(|text| format!("{}\n", text.strip_suffix('\n').unwrap_or(text)).into()))
    }

    /// Refuses to write the failing input over a submission.
    pub(super) fn refuse_to_overwrite(&self, submissions: &[PathBuf]) -> Result<(), Diagnostic> {
        output::refuse_targets_among("--save-failure", &self.save_failure, submissions)
    }

    /// Carries out `--save-failure`. `failing` is the first failing input among `results`; with none, the file is left
    /// as it is.
    pub(super) fn save(&self, failing: Option<&Bytes>, results: &[Outcome]) -> Result<()> {
        let Some(path) = &self.save_failure else { return Ok(()) };
        let Some(input) = failing else {
            let is_hidden =
                results.iter().any(|outcome| outcome.failure.as_ref().is_some_and(|failure| failure.hidden));
            let reason = if is_hidden { "the failing case is hidden" } else { "no case failed" };
            exit::warn(&format!("{} was not written: {reason}", path.display()));
            return Ok(());
        };
        output::write_bytes(input, path)
    }
}

/// Reads an input file, which may be a pipe, by the same rule as a test's file.
fn read_file(path: &Path) -> Result<Bytes> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Diagnostic::unreadable(path, &error))? as u64 > MAX_INPUT_BYTES {
        return Err(Diagnostic::new(format!("{} has more than {}", path.display(), Size(MAX_INPUT_BYTES))).into());
    }
    Ok(saved::clean(bytes.into())?)
}
