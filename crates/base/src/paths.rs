//! Parts of a relative path that is kept as text, with `/` between folders on every system.

use std::path::{Component, Path};

/// Whether a relative path has only plain names, and so cannot lead out of its folder.
pub fn stays_inside(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

pub fn file_name(path: &str) -> &str {
    &path[folder(path).len()..]
}

/// The folder of a path, with its last `/`.
pub fn folder(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// A path and each of its shorter ends: `a/b/c`, `b/c` and `c`.
pub fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |tail| Some(tail.split_once('/')?.1))
}
