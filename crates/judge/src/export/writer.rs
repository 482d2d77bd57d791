//! A folder or ZIP file that is written under another name, and gets its own when it is complete.

use crate::problem::is_zip;
use anyhow::{Context, Result, bail};
use grade_base::{diagnostic::Diagnostic, progress::Progress};
use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};
use tempfile::TempDir;
use zip::{ZipWriter, write::SimpleFileOptions};

pub(super) struct PackageWriter<'a> {
    path: &'a Path,
    draft: PathBuf,
    zip: Option<ZipWriter<BufWriter<File>>>,
    progress: &'a Progress,
    /// What the author is to be told about the package.
    warnings: Vec<String>,
    _draft_folder: TempDir,
}

impl<'a> PackageWriter<'a> {
    pub(super) fn create(path: &'a Path, progress: &'a Progress) -> Result<Self> {
        if path.symlink_metadata().is_ok() {
            bail!(
                Diagnostic::new(format!("{} exists already", path.display())).fix("remove it, or choose another --out")
            );
        }
        let parent = std::path::absolute(path)?.parent().map(PathBuf::from).unwrap_or_default();
        let draft_folder = fs::create_dir_all(&parent)
            .and_then(|()| tempfile::Builder::new().prefix(".grade-").tempdir_in(&parent))
            .map_err(|error| Diagnostic::new(format!("cannot write {}: {error}", path.display())))?;
        let draft = draft_folder.path().join("draft");
        let zip = if is_zip(path) { Some(ZipWriter::new(BufWriter::new(File::create(&draft)?))) } else { None };
        Ok(Self { path, draft, zip, progress, warnings: Vec::new(), _draft_folder: draft_folder })
    }

    /// Adds a file. One that starts with `#!` is made executable.
    pub(super) fn add(&mut self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        self.progress.check()?;
        self.progress.advance(1);
        self.store(name, content.as_ref()).with_context(|| format!("cannot write {name} in {}", self.path.display()))
    }

    fn store(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let is_script = bytes.starts_with(b"#!");
        if let Some(zip) = &mut self.zip {
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(if is_script { 0o755 } else { 0o644 }))?;
            return Ok(zip.write_all(bytes)?);
        }
        let path = self.draft.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.draft))?;
        fs::write(&path, bytes)?;
        if is_script {
            grade_sandbox::make_executable(&path)?;
        }
        Ok(())
    }

    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// Gives the package its name, and returns the warnings.
    pub(super) fn finish(self) -> Result<Vec<String>> {
        let unwritable = || format!("cannot write {}", self.path.display());
        if let Some(zip) = self.zip {
            zip.finish().with_context(unwritable)?.flush().with_context(unwritable)?;
        }
        fs::rename(&self.draft, self.path).with_context(unwritable).map(|()| self.warnings)
    }
}
