//! Whether any file that a problem or the settings name has changed, wherever that file lies.
//!
//! Every text in the YAML is tried as a path. Taking a title for a path costs at most a needless run, whereas a list
//! of the keys that hold paths would miss the next key to be added.

use super::changes::{Changes, resolved};
use grade_base::yaml::{Document, Value};
use grade_judge::problem::native;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Whether a problem, or a file that it names, has changed. `problem` is its folder, ZIP file or `problem.yaml`, and
/// need not exist any more.
pub(super) fn problem_changed(problem: &Path, changes: &Changes) -> bool {
    let is_inside = problem.is_file() && problem.extension().is_some_and(|ending| ending == "yaml" || ending == "xml");
    let folder = Path::new(".").join(problem.parent().filter(|_| is_inside).unwrap_or(problem));
    let file = folder.join(native::FILE_NAME);
    if tree_changed(&folder, changes) {
        return true;
    }
    let written = file.is_file().then(|| Document::read(&file).and_then(|document| document.literal()));
    written.is_some_and(|written| written.map_or(true, |value| names_a_change(&value, &folder, changes)))
}

/// Whether the settings file has changed, or a tool or library that its `languages` name.
pub(super) fn settings_changed(file: &Path, changes: &Changes) -> bool {
    let names_one = |document: Document| names_a_change(&document.root()["languages"], Path::new("."), changes);
    changes.touch(file) || Document::read(file).is_ok_and(names_one)
}

fn names_a_change(value: &Value, folder: &Path, changes: &Changes) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| names_a_change(item, folder, changes)),
        Value::Object(entries) => entries
            .iter()
            .any(|(key, item)| path_changed(key, folder, changes) || names_a_change(item, folder, changes)),
        // A command, or a list such as PYTHONPATH, has paths among its words.
        Value::String(text) => {
            let words = text.split([' ', ':', '=', '|']).filter(|word| word.contains('/'));
            words.chain([text.as_str()]).any(|word| path_changed(word, folder, changes))
        }
        _ => false,
    }
}

/// Whether `text`, taken as a path from `folder`, has changed. A glob stands for the whole folder that it searches.
fn path_changed(text: &str, folder: &Path, changes: &Changes) -> bool {
    let is_plain = |part: &&std::ffi::OsStr| !part.to_string_lossy().contains(['*', '?', '[', '{']);
    let named: PathBuf = Path::new(text).iter().take_while(is_plain).collect();
    // `/` and `//` are far more often operators in a test's input.
    if text.contains('\n') || named.parent().is_none() {
        return false;
    }
    let path = folder.join(named);
    tree_changed(&path, changes) || path.is_file() && changes.touch_companion(&path)
}

/// Follows links, since a change to a link's target shows only at the target.
fn tree_changed(path: &Path, changes: &Changes) -> bool {
    let entries = WalkDir::new(path).follow_links(true).into_iter();
    let leads_to_a_change = |entry: Result<walkdir::DirEntry, walkdir::Error>| match entry {
        Ok(entry) => entry.path_is_symlink() && changes.touch(entry.path()),
        // The target of a link has been deleted.
        Err(error) => error.path().is_some_and(|path| path.is_symlink() && !path.exists()),
    };
    changes.touch(path) || changes.cover(&resolved(path)) && { entries }.any(leads_to_a_change)
}
