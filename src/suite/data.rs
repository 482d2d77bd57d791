//! Where an input or an answer is. It is read only for as long as its case runs.

use crate::{diagnostic::Diagnostic, problem::Stored, sandbox::read_range};
use anyhow::{Context, Result};
use bytes::Bytes;
use std::{fs::File, ops::Range, path::Path, sync::Arc};

#[derive(Clone, Debug)]
pub enum Data {
    Stored(Stored),
    /// Part of a file in the cache. It stays readable even if the cache is deleted.
    Packed(Arc<File>, Range<u64>),
}

impl Data {
    pub fn read(&self) -> Result<Bytes> {
        match self {
            Self::Stored(stored) => read_stored(stored),
            Self::Packed(file, range) => read_range(file, range.start, (range.end - range.start) as usize)
                .context("cannot read the cached cases"),
        }
    }
}

pub fn read_stored(stored: &Stored) -> Result<Bytes> {
    let read = |path: &Path| {
        let bytes = File::open(path).and_then(|file| read_range(&file, 0, file.metadata()?.len() as usize));
        bytes.map_err(|error| Diagnostic::unreadable(path, &error))
    };
    match stored {
        Stored::Bytes(bytes) => Ok(bytes.clone()),
        Stored::File(path) => Ok(read(path)?),
        Stored::Saved(path) => super::saved::clean(read(path)?).context("cannot write to the temporary folder"),
    }
}
