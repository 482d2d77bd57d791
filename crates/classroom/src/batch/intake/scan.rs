//! Lists every file of a download, through folders and archives, and copies those that may be graded.

use super::{
    Options,
    code::{self, Role},
    environments,
    paths::{self, file_name},
    spool::{Spool, SpooledFile},
};
use crate::batch::journal;
use anyhow::{Context, Result};
use grade_base::{
    archive::{self, Archive},
    diagnostic::Diagnostic,
    text,
    units::{KIB, MIB, Size},
};
use grade_lang::syntax::Syntax;
use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufReader, Read, Write},
    path::Path,
};
use unicode_normalization::UnicodeNormalization;

const MAX_SOURCE_BYTES: u64 = 4 * MIB;
const MAX_DATA_BYTES: u64 = 16 * MIB;
pub(super) const NOT_A_PROGRAM: &str = "it is not a program in a known language";
const MAX_EXECUTABLE_BYTES: u64 = 128 * MIB;
pub(crate) const MAX_METADATA_BYTES: u64 = 64 * MIB;
/// How much an archive in the download may unpack to, with the archives inside it. Each deeper level gets a quarter as
/// much.
const NESTED: UnpackLimit = UnpackLimit { bytes: 1024 * MIB, files: 50_000 };
const MAX_NESTING: u32 = 3;
/// This much of a file's start tells what kind of file it is.
const HEAD_BYTES: u64 = KIB;

/// Files and folders that a system or an editor leaves, which tell nothing about who handed in.
const JUNK: &[&str] = &[
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    ".git",
    ".github",
    ".idea",
    ".vs",
    ".vscode",
    "module-info.java",
];
/// What editors make. Each language names the folders of its own tools.
const EDITOR_FOLDERS: &[&str] = &["Debug", "Release", "x64", ".history"];
/// Documents, and what editors make, which no program reads.
const NOT_DATA: &[&str] = &[
    "pdf", "doc", "docx", "hwp", "hwpx", "odt", "rtf", "ppt", "pptx", "md", "iml", "sln", "vcxproj", "filters", "user",
    "lock",
];
const OTHER_ARCHIVES: &[&str] = &["rar", "7z", "egg", "alz", "tar", "gz", "tgz", "bz2", "xz", "zst"];

#[derive(Debug)]
pub struct ScannedFile {
    /// A folder that is skipped whole ends in `/`.
    pub path: String,
    pub kind: FileKind,
    /// Where a link leads.
    pub target: Option<String>,
}

#[derive(Debug)]
pub enum FileKind {
    /// A program's file, or the reason why it is refused. An unreadable file counts as source.
    Code(Role, Result<SpooledFile, String>),
    /// Any other file that a program could read.
    Data(SpooledFile),
    /// What an LMS wrote about the submissions.
    Metadata(SpooledFile),
    /// A file that was handed in and is nothing to grade, with the reason.
    Other(&'static str),
    Junk(&'static str),
}

impl FileKind {
    pub fn refused(reason: impl Into<String>) -> Self {
        Self::Code(Role::Source, Err(reason.into()))
    }

    pub fn is_junk(&self) -> bool {
        matches!(self, Self::Junk(_))
    }

    pub fn is_program(&self) -> bool {
        matches!(self, Self::Code(Role::Source | Role::Executable, _))
    }
}

#[derive(Clone, Copy)]
struct UnpackLimit {
    bytes: u64,
    files: usize,
}

/// Why a file was not taken in.
enum ScanError {
    Unreadable(io::Error),
    /// The archive that is nested this deep has used up its allowance at this entry.
    OverLimit(usize, String),
    TemporaryFile(io::Error),
}

struct Scanner<'a> {
    options: &'a Options<'a>,
    spool: Spool,
    found: Vec<ScannedFile>,
    /// The remaining allowance of each open archive, the outermost first. The download itself has no limit.
    unpack_limits: Vec<UnpackLimit>,
    /// The top folders of Python environments.
    environments: HashSet<String>,
}

pub(crate) fn scan(download: &Path, options: &Options) -> Result<Vec<ScannedFile>> {
    let spool = Spool::new()?;
    let mut scanner =
        Scanner { options, spool, found: Vec::new(), unpack_limits: Vec::new(), environments: HashSet::new() };
    let unreadable = |error| Diagnostic::unreadable(download, &error);
    let metadata = fs::metadata(download).map_err(unreadable)?;
    let scanned = if metadata.is_dir() {
        scanner.folder(&download.canonicalize().map_err(unreadable)?)
    } else if metadata.is_file() {
        scanner.archive(File::open(download).map_err(unreadable)?, "")
    } else {
        Err(ScanError::Unreadable(io::Error::other("it is neither a folder nor a file")))
    };
    let reason = match scanned {
        Ok(()) => return Ok(scanner.found),
        Err(ScanError::TemporaryFile(error)) => {
            return Err(error).context("cannot copy the submissions to a temporary file");
        }
        Err(ScanError::Unreadable(error)) => error.to_string(),
        Err(ScanError::OverLimit(_, at)) => {
            format!("it has more than {} files, the next being `{}`", archive::MAX_ENTRIES, text::escape(&at))
        }
    };
    Err(Diagnostic::new(format!("cannot read {}: {reason}", download.display()))
        .fix("give the class's folder or ZIP file")
        .into())
}

impl Scanner<'_> {
    fn folder(&mut self, root: &Path) -> Result<(), ScanError> {
        let encoding = self.options.name_encoding;
        let relative = |path: &Path| {
            let name = |part: &std::ffi::OsStr| match (part.to_str(), encoding) {
                (Some(name), _) => name.to_owned(),
                (None, Some(chosen)) => chosen.decode(part.as_encoded_bytes()),
                (None, None) => text::decode(part.as_encoded_bytes()).text,
            };
            Some(path.strip_prefix(root).ok()?.iter().map(name).collect::<Vec<_>>().join("/").nfc().collect::<String>())
        };
        let mut walk = walkdir::WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
        self.environments.extend(environments::is_environment(root).then(String::new));
        let mut count = 0;
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => match error.path().and_then(relative).filter(|path| !path.is_empty()) {
                    None => return Err(ScanError::Unreadable(error.into())),
                    Some(path) => {
                        let cause = error.io_error().map(io::Error::to_string).unwrap_or_default();
                        self.add(format!("{path}/"), FileKind::refused(format!("it cannot be read: {cause}")), None);
                        continue;
                    }
                },
            };
            let path = relative(entry.path()).unwrap_or_default();
            count += 1;
            if count > archive::MAX_ENTRIES {
                return Err(ScanError::OverLimit(0, path));
            }
            if entry.file_type().is_dir() {
                let path = format!("{path}/");
                if journal::is_in(entry.path()) || self.left_out(&path) {
                    walk.skip_current_dir();
                } else if environments::is_environment(entry.path()) {
                    self.environments.insert(path);
                }
                continue;
            } else if self.left_out(&path) {
                continue;
            }
            let real = if entry.path_is_symlink() { entry.path().canonicalize().ok() } else { Some(entry.into_path()) };
            let Some((target, real)) = real.and_then(|real| Some((relative(&real)?, real))) else {
                self.add(path, FileKind::refused(super::LINK_OUTSIDE), None);
                continue;
            };
            let target = (target != path).then_some(target);
            match fs::metadata(&real) {
                Ok(metadata) if metadata.is_file() => self.file(path, target, metadata.len(), File::open(&real))?,
                Ok(metadata) if metadata.is_dir() => {
                    self.add(path, FileKind::Other("it is a link to a folder"), target)
                }
                _ => self.add(path, FileKind::refused("it is not a regular file"), None),
            }
        }
        Ok(())
    }

    fn archive(&mut self, file: File, prefix: &str) -> Result<(), ScanError> {
        let opened = Archive::open(BufReader::new(file), self.options.name_encoding);
        let (mut archive, entries) = opened.map_err(|reason| ScanError::Unreadable(io::Error::other(reason)))?;
        let environments = entries.iter().filter_map(|entry| environments::marked_by(&entry.path));
        self.environments.extend(environments.map(|top| format!("{prefix}{top}")));
        for entry in entries {
            let path = format!("{prefix}{}", entry.path);
            self.count_against_limits(&path, 0, 1)?;
            if !entry.path.contains("../") && self.left_out(&path) {
                continue;
            }
            let target = entry.target.map(|target| format!("{prefix}{target}"));
            match entry.content {
                Ok(content) => self.file(path, target, content.size, archive.read(content))?,
                Err(reason) => self.add(path, FileKind::refused(reason), None),
            }
        }
        Ok(())
    }

    fn add(&mut self, path: String, kind: FileKind, target: Option<String>) {
        self.found.push(ScannedFile { path, kind, target });
    }

    /// Whether the path is clutter or lies in a folder that is skipped, which is then listed once.
    fn left_out(&mut self, path: &str) -> bool {
        let skipped = paths::parts(path).find_map(|part| {
            let is_folder = part.end < path.len();
            let parent = &path[..part.start];
            let kind = match part.name {
                name if JUNK.contains(&name) || name.starts_with("._") => {
                    FileKind::Junk("a system or an editor made it")
                }
                name if is_folder && (EDITOR_FOLDERS.contains(&name) || Syntax::is_build_folder(name)) => {
                    FileKind::Other("a compiler or another tool made this folder")
                }
                name if is_folder && environments::owns(parent, name, self.environments.contains(parent)) => {
                    FileKind::Other("it is part of a Python environment")
                }
                _ => return None,
            };
            Some((&path[..part.end + usize::from(is_folder)], kind))
        });
        let Some((path, kind)) = skipped else { return false };
        if self.found.last().is_none_or(|last| last.path != path) {
            self.add(path.to_owned(), kind, None);
        }
        true
    }

    fn file(
        &mut self,
        path: String,
        target: Option<String>,
        size: u64,
        reader: io::Result<impl Read>,
    ) -> Result<(), ScanError> {
        let extension = paths::extension(&path).to_lowercase();
        let taken = reader.map_err(ScanError::Unreadable).and_then(|mut reader| match extension.as_str() {
            "zip" if target.is_none() => self.nested(&path, size, &mut reader),
            other if OTHER_ARCHIVES.contains(&other) => {
                Ok(Some(FileKind::refused(format!("it is a .{other} archive, and only ZIP is read"))))
            }
            _ => self.plain(&path, size, &mut reader).map(Some),
        });
        match taken {
            Ok(None) => {}
            Ok(Some(kind)) => self.add(path, kind, target),
            Err(ScanError::Unreadable(error)) => {
                self.add(path, FileKind::refused(format!("it cannot be read: {error}")), None)
            }
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    fn plain(&mut self, path: &str, size: u64, reader: &mut dyn Read) -> Result<FileKind, ScanError> {
        let mut bytes = Vec::new();
        reader.take(HEAD_BYTES).read_to_end(&mut bytes).map_err(ScanError::Unreadable)?;
        let role = code::role(self.options.config, file_name(path), &bytes);
        let name = file_name(path);
        let syntax = self.options.config.language_of(name).map(|(language, _)| language.syntax).unwrap_or_default();
        let is_metadata = self.options.layouts.iter().any(|lms| lms.is_metadata(name)) && size <= MAX_METADATA_BYTES;
        let is_data = !name.starts_with('.')
            && !Syntax::is_product(name)
            && !NOT_DATA.contains(&paths::extension(name).to_lowercase().as_str());
        let limit = match role {
            Some(Role::Executable) => MAX_EXECUTABLE_BYTES,
            Some(_) if syntax.is_container(name) => MAX_METADATA_BYTES,
            Some(_) => MAX_SOURCE_BYTES,
            None if is_metadata => MAX_METADATA_BYTES,
            None if is_data && size <= MAX_DATA_BYTES => MAX_DATA_BYTES,
            None if is_data => return Ok(FileKind::Other("it is larger than a data file may be")),
            None => return Ok(FileKind::Other(NOT_A_PROGRAM)),
        };
        if let Some(role) = role.filter(|_| size > limit) {
            let reason = format!("it has {}, and such a file may have {}", Size(size), Size(limit));
            return Ok(FileKind::Code(role, Err(reason)));
        }
        self.count_against_limits(path, size, 0)?;
        reader.take(limit).read_to_end(&mut bytes).map_err(ScanError::Unreadable)?;
        let bytes = match syntax.extract(name, &bytes) {
            Some(Err(reason)) => return Ok(FileKind::refused(reason)),
            Some(Ok(code)) => code,
            None => bytes,
        };
        let stored = self.spool.put(&bytes).map_err(ScanError::TemporaryFile)?;
        Ok(match role {
            Some(role) => FileKind::Code(role, Ok(stored)),
            None if is_metadata => FileKind::Metadata(stored),
            None => FileKind::Data(stored),
        })
    }

    /// Scans an archive within the download. Returns the archive's own kind when its files are not listed.
    fn nested(&mut self, path: &str, size: u64, reader: &mut dyn Read) -> Result<Option<FileKind>, ScanError> {
        let depth = self.unpack_limits.len();
        let allowed = UnpackLimit { bytes: NESTED.bytes >> (2 * depth), files: NESTED.files >> (2 * depth) };
        if depth == MAX_NESTING as usize {
            return Ok(Some(FileKind::refused(format!("archives are nested more than {MAX_NESTING} deep"))));
        } else if size > allowed.bytes {
            return Ok(Some(FileKind::refused(format!("it has {}, and may have {}", Size(size), Size(allowed.bytes)))));
        }
        self.count_against_limits(path, size, 0)?;
        let (before, prefix) = (self.found.len(), format!("{path}/"));
        let copy = copy_of(reader)?;
        self.unpack_limits.push(allowed);
        let scanned = self.archive(copy, &prefix);
        self.unpack_limits.pop();
        let reason = match scanned {
            Ok(()) => return Ok((self.found.len() == before).then_some(FileKind::Other("it is an empty archive"))),
            Err(ScanError::Unreadable(error)) => error.to_string(),
            Err(ScanError::OverLimit(level, at)) if level == depth => {
                let at = at.strip_prefix(&prefix).unwrap_or(&at);
                format!("at `{at}` it unpacks to more than {} or {} files", Size(allowed.bytes), allowed.files)
            }
            Err(stop) => return Err(stop),
        };
        self.found.truncate(before);
        Ok(Some(FileKind::refused(reason)))
    }

    fn count_against_limits(&mut self, path: &str, bytes: u64, files: usize) -> Result<(), ScanError> {
        if let Some(level) = self.unpack_limits.iter().rposition(|left| left.bytes < bytes || left.files < files) {
            return Err(ScanError::OverLimit(level, path.to_owned()));
        }
        for left in &mut self.unpack_limits {
            *left = UnpackLimit { bytes: left.bytes - bytes, files: left.files - files };
        }
        Ok(())
    }
}

/// Copies to a temporary file. Unlike `io::copy`, this tells a damaged archive from a full disk.
fn copy_of(reader: &mut dyn Read) -> Result<File, ScanError> {
    let mut copy = tempfile::tempfile().map_err(ScanError::TemporaryFile)?;
    let mut buffer = vec![0; 64 * KIB as usize];
    loop {
        match reader.read(&mut buffer).map_err(ScanError::Unreadable)? {
            0 => return Ok(copy),
            count => copy.write_all(&buffer[..count]).map_err(ScanError::TemporaryFile)?,
        }
    }
}
