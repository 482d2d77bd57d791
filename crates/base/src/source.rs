//! A program as it was handed in: one file or a folder of them, held in memory.

use crate::{
    call::Signature,
    diagnostic::Diagnostic,
    units::{MIB, Size},
};
use bytes::Bytes;
use itertools::Itertools;
use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};
use walkdir::{DirEntry, WalkDir};

const MAX_BYTES: u64 = 256 * MIB;
const MAX_FILES: usize = 1000;

#[derive(Clone, Debug)]
pub struct Source {
    /// What reports and errors call it: usually the path as typed.
    pub name: String,
    pub files: Vec<SourceFile>,
    /// Data files for the program to read. They lie beside it and in its working folder, and are not compiled.
    pub data: Vec<SourceFile>,
    /// The path of the file to start from, where that has been chosen already.
    pub entry: Option<String>,
    /// The drivers, tests and files that its problem adds. Every build of the source includes them.
    pub additions: Option<Arc<Additions>>,
    /// What its problem adds to the compiler's command. Only a problem's own programs have any.
    pub flags: Vec<String>,
}

/// The author's part of a program. It is the same for the reference and for every submission.
#[derive(Clone, Debug, Default)]
pub struct Additions {
    /// The function that a driver is to call.
    pub call: Option<Arc<Signature>>,
    /// The author's files, which replace a submission's files of the same names. One in another language is left out.
    pub provided: Vec<SourceFile>,
    /// Unit tests, which are started in place of the submission.
    pub tests: Option<SourceFile>,
    /// The course's own build, which takes the place of the language's.
    pub project: Option<Arc<Project>>,
    /// Solutions that the author says are right, the reference first. They have no additions of their own.
    pub accepted: Vec<Source>,
}

/// A course's own build. `project` lays a solution over its starter.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub starter: Vec<SourceFile>,
    /// The files and folders that are always the starter's, with no final `/`.
    pub keep: Vec<String>,
    /// The shell command that builds the project. Like `run`, it starts in the project's top folder.
    pub build: Option<String>,
    /// The command that runs the tests, or the program.
    pub run: String,
    /// A local Maven repository.
    pub repository: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// The file's relative path, with `/` between folders.
    pub path: String,
    pub bytes: Bytes,
}

impl SourceFile {
    pub fn new(path: impl Into<String>, bytes: impl Into<Bytes>) -> Self {
        Self { path: path.into(), bytes: bytes.into() }
    }

    pub fn contains(&self, text: &str) -> bool {
        memchr::memmem::find(&self.bytes, text.as_bytes()).is_some()
    }
}

impl Source {
    pub fn new(name: impl Into<String>, files: Vec<SourceFile>) -> Self {
        Self { name: name.into(), files, data: Vec::new(), entry: None, additions: None, flags: Vec::new() }
    }

    /// One file, named by the last part of `name`.
    pub fn single(name: impl Into<String>, bytes: impl Into<Bytes>) -> Self {
        let name = name.into();
        let path = name.rsplit(std::path::is_separator).next().unwrap_or_default().to_owned();
        Self::new(name, vec![SourceFile::new(path, bytes)])
    }

    /// Reads a file, or every file beneath a folder.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::read_only(path, |_| true)
    }

    /// As `read`, with only the files and folders that are wanted.
    pub fn read_only(path: &Path, is_wanted: fn(&DirEntry) -> bool) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        let mut allowed = MAX_BYTES;
        if !path.is_dir() {
            return Ok(Self::single(name, read_file(path, &mut allowed)?));
        }
        let mut files = Vec::new();
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted) {
            let entry = entry.map_err(|error| Diagnostic::unreadable(path, &error.into()))?;
            if entry.file_type().is_dir() {
                continue;
            }
            if files.len() == MAX_FILES {
                let message = format!("{name} has more than {MAX_FILES} files, too many for one program");
                return Err(Diagnostic::new(message));
            }
            let parts = entry.path().strip_prefix(path).unwrap_or(entry.path()).iter();
            let relative = parts.map(|part| part.to_string_lossy()).join("/");
            files.push(SourceFile::new(relative, read_file(entry.path(), &mut allowed)?));
        }
        Ok(Self::new(name, files))
    }

    /// A digest of the files' names and contents and of how they are built, but not of where they were found.
    pub fn digest(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        for file in self.files.iter().chain(&self.data) {
            hasher.update(blake3::hash(file.path.as_bytes()).as_bytes());
            hasher.update(blake3::hash(&file.bytes).as_bytes());
        }
        hasher.update(self.entry.as_deref().unwrap_or_default().as_bytes());
        self.flags.iter().for_each(|flag| _ = hasher.update(blake3::hash(flag.as_bytes()).as_bytes()));
        if let Some(additions) = &self.additions {
            hasher.update(additions.digest().as_bytes());
        }
        hasher.finalize()
    }
}

impl Project {
    /// A text that changes when the project does.
    pub fn fingerprint(&self) -> String {
        let starter = Source::new("", self.starter.clone()).digest().to_string();
        serde_json::json!([starter, self.keep, self.build, self.run]).to_string()
    }
}

impl Additions {
    pub fn digest(&self) -> blake3::Hash {
        let call = self.call.as_ref().map(|signature| signature.fingerprint());
        let digest = |files: Vec<SourceFile>| Source::new("", files).digest().to_string();
        let names: Vec<&str> = self.accepted.iter().flat_map(|own| &own.files).map(|file| file.path.as_str()).collect();
        let tests = Vec::from_iter(self.tests.clone());
        let terms = serde_json::json!([call, digest(self.provided.clone()), digest(tests), names]);
        let project = self.project.as_ref().map(|project| project.fingerprint()).unwrap_or_default();
        blake3::hash(format!("{terms}{project}").as_bytes())
    }
}

/// The path without its language's suffix, or a `.txt` after that.
pub fn stem(path: &str) -> &str {
    match path.trim_end().rsplit_once('.') {
        Some((rest, suffix)) if suffix.eq_ignore_ascii_case("txt") => stem(rest),
        Some((rest, suffix)) if !suffix.contains('/') => rest,
        _ => path,
    }
}

fn read_file(path: &Path, allowed: &mut u64) -> Result<Vec<u8>, Diagnostic> {
    let unreadable = |error: std::io::Error| Diagnostic::unreadable(path, &error);
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Diagnostic::new(format!("{} is not a regular file", path.display())));
    }
    *allowed = allowed.checked_sub(metadata.len()).ok_or_else(|| {
        Diagnostic::new(format!("{} is too large: a program may have {}", path.display(), Size(MAX_BYTES)))
    })?;
    fs::read(path).map_err(unreadable)
}
