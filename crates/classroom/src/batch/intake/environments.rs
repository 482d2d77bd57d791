//! Python environments, which students hand in with their code under any name.

use super::paths;
use std::path::Path;

/// Files that only a Python environment has, by their paths from its top.
const MARKER_FILES: &[&str] = &["pyvenv.cfg", "conda-meta", "bin/activate", "Scripts/activate", "Scripts/activate.bat"];
const USUAL_NAMES: &[&str] = &["venv", ".venv"];
/// Only these folders of an environment are skipped, because people also keep their own files in an environment's top
/// folder.
const OWN_FOLDERS: &[&str] =
    &["bin", "scripts", "lib", "lib64", "libs", "include", "share", "etc", "dlls", "library", "tools", "conda-meta"];

pub(super) fn is_environment(folder: &Path) -> bool {
    MARKER_FILES.iter().any(|sign| folder.join(sign).exists())
}

/// The top folder, with its last `/`, of the environment that this marker file belongs to.
pub(super) fn marked_by(path: &str) -> Option<&str> {
    let candidates = [path, paths::folder(path).trim_end_matches('/')];
    let mut tops =
        candidates.into_iter().flat_map(|path| MARKER_FILES.iter().filter_map(|sign| path.strip_suffix(sign)));
    tops.find(|top| top.is_empty() || top.ends_with('/'))
}

/// Whether a folder called `name` in `parent` belongs to an environment. `parent` ends in `/`.
pub(super) fn owns(parent: &str, name: &str, is_environment: bool) -> bool {
    let has_usual_name = USUAL_NAMES.contains(&paths::file_name(parent.trim_end_matches('/')));
    (is_environment || has_usual_name) && OWN_FOLDERS.contains(&name.to_lowercase().as_str())
}
