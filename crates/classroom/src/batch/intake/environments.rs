//! Folders of installed packages, such as Python's virtual environments, which students hand in with their code.

use super::paths;
use grade_lang::syntax::Syntax;
use std::path::Path;

fn marker_files() -> impl Iterator<Item = &'static str> {
    Syntax::environments().flat_map(|environment| environment.marker_files).copied()
}

pub(super) fn is_environment(folder: &Path) -> bool {
    marker_files().any(|marker| folder.join(marker).exists())
}

/// The top folder, with its last `/`, of the environment that this marker file belongs to.
pub(super) fn marked_by(path: &str) -> Option<&str> {
    let candidates = [path, paths::folder(path).trim_end_matches('/')];
    let mut tops =
        candidates.into_iter().flat_map(|path| marker_files().filter_map(|marker| path.strip_suffix(marker)));
    tops.find(|top| top.is_empty() || top.ends_with('/'))
}

/// Whether a folder called `name` in `parent` belongs to an environment. `parent` ends in `/`.
pub(super) fn owns(parent: &str, name: &str, is_environment: bool) -> bool {
    Syntax::environments().any(|environment| {
        let has_usual_name = environment.usual_names.contains(&paths::file_name(parent.trim_end_matches('/')));
        (is_environment || has_usual_name) && environment.own_folders.contains(&name.to_lowercase().as_str())
    })
}
