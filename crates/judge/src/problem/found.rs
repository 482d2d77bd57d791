//! Inputs that a search found, kept as plain files.

use super::Files;
use bytes::Bytes;
use grade_base::{diagnostic::Diagnostic, text};
use grade_input::Declaration;
use std::{fs, path::Path};

/// A legal input of its problem. Each group in which it is legal runs it.
#[derive(Clone, Debug)]
pub struct Found {
    /// The file's path from the problem's folder.
    pub name: String,
    pub input: Bytes,
}

impl Found {
    pub const FOLDER: &str = "found";

    /// Names the input's file by `purpose` and a digest, so that the same input always gets the same name.
    pub fn new(purpose: &str, input: Bytes) -> Self {
        let digest = blake3::hash(&input).to_hex();
        Self { name: format!("{}/{purpose}-{}.in", Self::FOLDER, &digest[..8]), input }
    }

    /// The inputs in a folder's `found/`, the shortest first.
    pub fn read_all(files: &Files, declaration: &Declaration) -> Result<Vec<Self>, Diagnostic> {
        let mut all = Vec::new();
        for file in files.list(Self::FOLDER).into_iter().filter(|file| file.ends_with(".in")) {
            let name = format!("{}/{file}", Self::FOLDER);
            let saved = files.read(&name)?;
            let input = declaration.tidy(text::decode(&saved).text.as_bytes()).map_err(|reason| {
                let message = format!("{} is not a legal input: {reason}", files.name(&name));
                Diagnostic::new(message).fix("delete it if the ranges have changed")
            })?;
            all.push(Self { name, input: input.into() });
        }
        all.sort_by_key(|found| found.input.len());
        Ok(all)
    }

    pub fn save(&self, folder: &Path) -> Result<(), Diagnostic> {
        let path = folder.join(&self.name);
        // A file cut short would stop the problem from opening.
        let unfinished = path.with_extension("part");
        let written = fs::create_dir_all(folder.join(Self::FOLDER))
            .and_then(|()| fs::write(&unfinished, &self.input))
            .and_then(|()| fs::rename(&unfinished, &path));
        written.map_err(|error| Diagnostic::new(format!("cannot write {}: {error}", path.display())))
    }
}
