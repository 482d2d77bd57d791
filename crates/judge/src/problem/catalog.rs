//! Finds a problem by its id or its path: in the user's folders first, then among the bundled ones, and then in the
//! collections.

use super::{BundledFiles, Collection, Files, Problem, Sources, format, native, package::Package, polygon};
use anyhow::Result;
use grade_base::diagnostic::{self, Diagnostic};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

/// The collection that has Baekjoon's problems, under `boj/`. It is never fetched unless the user asks.
const BAEKJOON_COLLECTION: &str = "https://github.com/testcase-ac/testcase-ac";

pub struct Catalog {
    known: BTreeMap<String, Files>,
    bundled: BTreeMap<String, BundledFiles>,
    /// The user's collections. They hold thousands of problems, so each is looked up only when it is named.
    pub collections: Vec<Collection>,
}

impl Catalog {
    pub fn new(folders: &[PathBuf], bundled: &[(&str, BundledFiles)]) -> Self {
        let bundled: BTreeMap<_, _> = bundled.iter().map(|(id, files)| ((*id).to_owned(), *files)).collect();
        let mut known: BTreeMap<_, _> = bundled.iter().map(|(id, files)| (id.clone(), Files::Bundled(files))).collect();
        for entry in folders.iter().rev().flat_map(fs::read_dir).flatten().flatten() {
            known.extend(format::id_of(&entry.path()).map(|id| (id, Files::Disk(entry.path()))));
        }
        Self { known, bundled, collections: Sources::open().all() }
    }

    /// The folder of a collection's problem. Of two collections that have the id, the first by name decides.
    pub fn in_collection(&self, id: &str) -> Option<PathBuf> {
        self.collections.iter().find_map(|collection| collection.find(id))
    }

    /// The command that adds Baekjoon's problems, unless they have been added.
    pub fn way_to_add_baekjoon(&self) -> Option<String> {
        let is_added = self.collections.iter().any(|collection| collection.has_folder("boj"));
        (!is_added).then(|| format!("grade sources add boj {BAEKJOON_COLLECTION}"))
    }

    /// The ids of the user's own and the bundled problems, without those of the collections.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.known.keys().map(String::as_str)
    }

    /// Loads a problem by id or path. An id wins over a folder of the same name, which `./name` still reaches.
    pub fn load(&self, id_or_path: &str) -> Result<Problem> {
        if let Some(files) = self.known.get(id_or_path) {
            let Some(path) = files.folder() else { return Ok(native::load(id_or_path, files)?) };
            let mut problem = format::load(id_or_path, path)?;
            if self.bundled.get(id_or_path).is_some_and(|bundled| !is_copy(path, bundled)) {
                let note = format!("{} is used in place of the bundled problem {id_or_path}", path.display());
                problem.origin.replaces_bundled = Some(format!("{note}."));
                problem.origin.warnings.push(Diagnostic::new(note));
            }
            return Ok(problem);
        }
        if let Some(folder) = self.in_collection(id_or_path) {
            return format::load(id_or_path, &folder);
        }
        let path = Path::new(id_or_path);
        if !path.exists() {
            return Err(self.unknown(id_or_path).into());
        }
        let is_inside = path.ends_with(native::FILE_NAME) || path.ends_with(polygon::FILE_NAME);
        let path = path.parent().filter(|_| is_inside).unwrap_or(path);
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        let id = format::id_of(&path.canonicalize()?).or_else(|| path.is_dir().then(String::new)).ok_or_else(|| {
            Diagnostic::new(format!("{} is not a problem", path.display())).fix("name a problem's folder or ZIP file")
        })?;
        format::load(&id, path)
    }

    fn unknown(&self, id: &str) -> Diagnostic {
        let lost = self.collections.iter().find(|collection| !collection.folder.exists() && id.contains('/'));
        let way_to_add = self.way_to_add_baekjoon().filter(|_| id.starts_with("boj/"));
        let fix = match (lost, way_to_add, &diagnostic::near(id, self.ids())[..]) {
            (Some(Collection { name, folder, .. }), ..) => {
                format!("the folder of the source `{name}`, {}, is gone; remove it and add it again", folder.display())
            }
            (_, Some(command), _) => format!("add Baekjoon's problems with: {command}"),
            _ if id.contains('/') && !self.collections.is_empty() => {
                "`grade list TEXT` searches the collections".into()
            }
            (.., []) => "`grade list` shows the problems that exist".to_owned(),
            (.., near) => format!("did you mean {}?", near.join(" or ")),
        };
        Diagnostic::new(format!("there is no problem `{id}`")).fix(fix)
    }
}

/// Whether the folder holds just the files of a bundled problem.
fn is_copy(folder: &Path, bundled: BundledFiles) -> bool {
    let files = Package::open(folder, folder).and_then(|package| package.walk(""));
    files.is_ok_and(|files| files.len() == bundled.len())
        && bundled.iter().all(|(path, bytes)| fs::read(folder.join(path)).is_ok_and(|saved| saved == *bytes))
}
