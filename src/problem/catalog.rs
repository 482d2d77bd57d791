//! Finds a problem by its id or its path: in the user's folders first, then among the bundled ones.

use super::{Files, Problem, native};
use crate::diagnostic::{self, Diagnostic};
use anyhow::Result;
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

type BundledFiles = &'static [(&'static str, &'static [u8])];

static BUNDLED: &[(&str, BundledFiles)] = include!(concat!(env!("OUT_DIR"), "/problems.rs"));

pub struct Catalog {
    known: BTreeMap<String, Files>,
}

impl Catalog {
    pub fn new(folders: &[PathBuf]) -> Self {
        let mut known: BTreeMap<String, Files> =
            BUNDLED.iter().map(|(id, files)| ((*id).to_owned(), Files::Bundled(files))).collect();
        for entry in folders.iter().rev().flat_map(fs::read_dir).flatten().flatten() {
            if is_problem(&entry.path()) {
                known.insert(entry.file_name().to_string_lossy().into_owned(), Files::Disk(entry.path()));
            }
        }
        Self { known }
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.known.keys().map(String::as_str)
    }

    /// An id wins over a folder of the same name, which `./name` still reaches.
    pub fn load(&self, id_or_path: &str) -> Result<Problem> {
        if let Some(files) = self.known.get(id_or_path) {
            return Ok(native::load(id_or_path, files)?);
        }
        let path = Path::new(id_or_path);
        if !path.exists() {
            return Err(self.unknown(id_or_path).into());
        }
        let folder = if path.ends_with(native::FILE_NAME) { path.parent().unwrap_or(path) } else { path };
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        if !is_problem(folder) {
            let message = format!("{} is not a problem: it has no {}", folder.display(), native::FILE_NAME);
            return Err(Diagnostic::new(message).fix("`grade list` shows the problems that exist").into());
        }
        let id = folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(native::load(&id, &Files::Disk(folder.to_owned()))?)
    }

    fn unknown(&self, id: &str) -> Diagnostic {
        let fix = match &diagnostic::near(id, self.ids())[..] {
            [] => "`grade list` shows the problems that exist".to_owned(),
            near => format!("did you mean {}?", near.join(" or ")),
        };
        Diagnostic::new(format!("there is no problem `{id}`")).fix(fix)
    }
}

fn is_problem(folder: &Path) -> bool {
    folder.join(native::FILE_NAME).is_file()
}
