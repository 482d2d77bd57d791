//! A problem's files, on disk or inside the binary.

use bytes::Bytes;
use grade_base::{
    diagnostic::Diagnostic,
    source::{Source, SourceFile},
};
use itertools::Itertools;
use std::{
    fs,
    path::{Path, PathBuf},
};

/// A problem that is built into the binary: each file's path in its folder, and its content.
pub type BundledFiles = &'static [(&'static str, &'static [u8])];

/// A problem's files. Every path is relative to the problem's folder, with `/` between folders.
#[derive(Clone, Debug)]
pub enum Files {
    Disk(PathBuf),
    Bundled(BundledFiles),
}

impl Files {
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Disk(folder) => Some(folder),
            Self::Bundled(_) => None,
        }
    }

    /// What messages call the file.
    pub fn name(&self, path: &str) -> String {
        self.folder().map_or_else(|| path.to_owned(), |folder| folder.join(path).display().to_string())
    }

    pub fn is_file(&self, path: &str) -> bool {
        match self {
            Self::Disk(folder) => folder.join(path).is_file(),
            Self::Bundled(files) => files.iter().any(|(name, _)| *name == path),
        }
    }

    pub fn read(&self, path: &str) -> Result<Bytes, Diagnostic> {
        let read = match self {
            Self::Disk(folder) => fs::read(folder.join(path)).map(Bytes::from),
            Self::Bundled(files) => {
                let found = files.iter().find(|(name, _)| *name == path);
                found.map(|(_, bytes)| Bytes::from_static(bytes)).ok_or(std::io::ErrorKind::NotFound.into())
            }
        };
        read.map_err(|error| Diagnostic::unreadable(self.name(path).as_ref(), &error))
    }

    /// The sorted names of the files and folders directly in `folder`, without the hidden ones. `""` is the top.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let names: Vec<String> = match self {
            Self::Disk(root) => {
                let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
                entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
            }
            Self::Bundled(files) => {
                beneath(files, folder).filter_map(|(path, _)| path.split('/').next()).map(str::to_owned).collect()
            }
        };
        names.into_iter().filter(|name| !name.starts_with('.')).sorted().dedup().collect()
    }

    /// The program in a file or a folder.
    pub fn source(&self, path: &str) -> Result<Source, Diagnostic> {
        match self {
            Self::Disk(folder) => Source::read(&folder.join(path)),
            Self::Bundled(files) => {
                let files = beneath(files, path).map(|(path, bytes)| SourceFile::new(path, bytes)).collect_vec();
                if files.is_empty() {
                    return Ok(Source::single(path, self.read(path)?));
                }
                Ok(Source::new(path, files))
            }
        }
    }
}

fn beneath(files: BundledFiles, folder: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    files.iter().filter_map(move |(path, bytes)| Some((path.strip_prefix(&prefix)?, *bytes)))
}
