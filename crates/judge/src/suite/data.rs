//! Cases at rest. An input or an answer is read only for as long as its case runs.

use super::saved;
use crate::{
    case::{Case, Check, Expected, Invocation},
    problem::Stored,
};
use anyhow::{Context, Result};
use bytes::Bytes;
use grade_base::{diagnostic::Diagnostic, source::SourceFile};
use grade_sandbox::read_range;
use std::{
    fs::File,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(Clone, Debug, Default)]
pub enum Data {
    #[default]
    Empty,
    Stored(Stored),
    /// Byte for byte.
    File(PathBuf),
    /// Part of a file in the cache. It stays readable even if the cache is deleted.
    Packed(Arc<File>, Range<u64>),
}

impl Data {
    /// The length in bytes, where that is known without reading it.
    pub fn packed_length(&self) -> Option<u64> {
        match self {
            Self::Empty | Self::Stored(_) | Self::File(_) => None,
            Self::Packed(_, range) => Some(range.end - range.start),
        }
    }

    pub fn read(&self) -> Result<Bytes> {
        match self {
            Self::Empty => Ok(Bytes::new()),
            Self::Stored(stored) => read_stored(stored),
            Self::File(path) => Ok(read_file(path)?),
            Self::Packed(file, range) => {
                let length = (range.end - range.start) as usize;
                read_range(file, range.start, length).context("cannot read the cached cases")
            }
        }
    }
}

/// A `Case` with its bytes left where they are, and its place in the suite.
#[derive(Clone, Debug, Default)]
pub struct StoredCase {
    /// What reports call the case, from 1.
    pub number: usize,
    pub name: Option<String>,
    pub group: usize,
    /// Whether the case is shown with the statement, so no group can hide it.
    pub is_sample: bool,
    pub declared: Option<Data>,
    pub args: Vec<String>,
    pub stdin: Data,
    pub given_files: Vec<(String, Data)>,
    pub stdout: Data,
    pub written_files: Vec<(String, Data)>,
    pub exit: i32,
    pub check: Arc<Check>,
    /// Whether `stdout` is a file that the author saved.
    pub is_saved_file: bool,
}

impl StoredCase {
    pub fn load(&self) -> Result<Case> {
        let invocation =
            Invocation { args: self.args.clone(), stdin: self.stdin.read()?, files: read_files(&self.given_files)? };
        let expected = Expected {
            stdout: self.stdout.read()?,
            files: read_files(&self.written_files)?,
            exit: self.exit,
            is_saved_file: self.is_saved_file,
            check: self.check.clone(),
        };
        let declared = match (&self.declared, &self.stdin) {
            (Some(Data::Packed(_, declared)), Data::Packed(_, stdin)) if declared == stdin => {
                Some(invocation.stdin.clone())
            }
            (declared, _) => declared.as_ref().map(Data::read).transpose()?,
        };
        Ok(Case { invocation, expected, name: self.name.clone(), group: self.group, declared })
    }
}

fn read_files(files: &[(String, Data)]) -> Result<Vec<SourceFile>> {
    files.iter().map(|(path, data)| Ok(SourceFile { path: path.clone(), bytes: data.read()? })).collect()
}

pub fn read_stored(stored: &Stored) -> Result<Bytes> {
    match stored {
        Stored::Bytes(bytes) => Ok(bytes.clone()),
        Stored::File(path) => saved::clean(read_file(path)?).context("cannot write to the temporary folder"),
    }
}

fn read_file(path: &Path) -> Result<Bytes, Diagnostic> {
    let bytes = File::open(path).and_then(|file| read_range(&file, 0, file.metadata()?.len() as usize));
    bytes.map_err(|error| Diagnostic::unreadable(path, &error))
}
