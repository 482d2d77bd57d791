//! The folder of a package that a stranger may have made: nothing is read from outside it.

use super::Stored;
use grade_base::{
    diagnostic::Diagnostic,
    paths,
    source::Source,
    text,
    units::{MIB, Size},
    yaml::Document,
};
use grade_lang::syntax::Syntax;
use std::{
    fs,
    path::{Path, PathBuf},
};

const MAX_DEPTH: usize = 16;
const MAX_TEXT_BYTES: u64 = 16 * MIB;

pub(super) struct Package {
    pub root: PathBuf,
    /// The path as it was typed, which for a ZIP file is not where its files are.
    shown: String,
}

pub(super) struct Entry {
    /// Within the package, with `/` between folders.
    pub path: String,
    pub is_folder: bool,
}

impl Entry {
    pub(super) fn name(&self) -> &str {
        paths::file_name(&self.path)
    }
}

impl Package {
    pub(super) fn open(folder: &Path, shown: &Path) -> Result<Self, Diagnostic> {
        let root = folder.canonicalize().map_err(|error| Diagnostic::unreadable(shown, &error))?;
        Ok(Self { root, shown: shown.display().to_string().trim_end_matches(std::path::is_separator).to_owned() })
    }

    /// What messages call one of its files.
    pub(super) fn show(&self, path: &str) -> String {
        if path.is_empty() { self.shown.clone() } else { format!("{}/{path}", self.shown) }
    }

    pub(super) fn complain(&self, path: &str, complaint: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(format!("{}: {complaint}", self.show(path)))
    }

    pub(super) fn unsupported(&self, path: &str, feature: &str) -> Diagnostic {
        self.complain(path, format!("grade does not support {feature}"))
    }

    /// Whether the path exists. A broken link counts, so that it is reported and not skipped.
    pub(super) fn has(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    /// Where a file or folder really is.
    pub(super) fn locate(&self, path: &str) -> Result<PathBuf, Diagnostic> {
        let real = self.root.join(path).canonicalize().map_err(|error| self.unreadable(path, &error))?;
        if !real.starts_with(&self.root) {
            let fix = "put a copy of the file there, as `cp -rL` does";
            return Err(self.complain(path, "it leads out of the package").fix(fix));
        }
        Ok(real)
    }

    pub(super) fn file(&self, path: &str) -> Result<PathBuf, Diagnostic> {
        let real = self.locate(path)?;
        if real.is_file() { Ok(real) } else { Err(self.complain(path, "it is not a regular file")) }
    }

    pub(super) fn stored(&self, path: &str) -> Result<Stored, Diagnostic> {
        self.file(path).map(Stored::File)
    }

    /// A YAML file. An absent one is empty.
    pub(super) fn document(&self, path: &str) -> Result<Document, Diagnostic> {
        Document::parse(&self.show(path), self.text_or_empty(path)?.as_bytes())
    }

    pub(super) fn text_or_empty(&self, path: &str) -> Result<String, Diagnostic> {
        if self.has(path) { self.text(path) } else { Ok(String::new()) }
    }

    pub(super) fn text(&self, path: &str) -> Result<String, Diagnostic> {
        let file = self.file(path)?;
        let unreadable = |error| self.unreadable(path, &error);
        if file.metadata().map_err(unreadable)?.len() > MAX_TEXT_BYTES {
            return Err(self.complain(path, format!("it is larger than {}", Size(MAX_TEXT_BYTES))));
        }
        Ok(text::decode(&fs::read(file).map_err(unreadable)?).text.replace("\r\n", "\n"))
    }

    /// A folder's entries in byte order, without the hidden ones. An absent folder has none.
    pub(super) fn list(&self, folder: &str) -> Result<Vec<Entry>, Diagnostic> {
        if !self.has(folder) {
            return Ok(Vec::new());
        } else if folder.split('/').count() > MAX_DEPTH {
            return Err(self.complain(folder, format!("folders are nested more than {MAX_DEPTH} deep")));
        }
        let unreadable = |error| self.unreadable(folder, &error);
        let real = self.locate(folder)?;
        let is_same = |outer: &Path| self.root.join(outer).canonicalize().is_ok_and(|outer| outer == real);
        if Path::new(folder).ancestors().skip(1).any(is_same) {
            return Err(self.complain(folder, "it is a link that leads in a circle"));
        }
        let mut entries = Vec::new();
        for entry in fs::read_dir(&real).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if !name.starts_with('.') && !Syntax::is_cache_folder(&name) {
                let path = if folder.is_empty() { name } else { format!("{folder}/{name}") };
                entries.push(Entry { path, is_folder: entry.path().is_dir() });
            }
        }
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(entries)
    }

    /// The path of every file beneath a folder.
    pub(super) fn walk(&self, folder: &str) -> Result<Vec<String>, Diagnostic> {
        let mut files = Vec::new();
        for entry in self.list(folder)? {
            if entry.is_folder { files.extend(self.walk(&entry.path)?) } else { files.push(entry.path) }
        }
        Ok(files)
    }

    /// A program that is one file or a folder.
    pub(super) fn program(&self, path: &str) -> Result<Source, Diagnostic> {
        let visible = self.locate(path)?.is_dir().then(|| self.walk(path)).transpose()?;
        visible.iter().flatten().try_for_each(|file| self.file(file).map(drop))?;
        let mut source = Source::read(&self.root.join(path))?;
        if let Some(visible) = visible {
            source.files.retain(|file| visible.contains(&format!("{path}/{}", file.path)));
        }
        Ok(Source { name: self.show(path), ..source })
    }

    fn unreadable(&self, path: &str, error: &std::io::Error) -> Diagnostic {
        Diagnostic::unreadable(Path::new(&self.show(path)), error)
    }
}
