//! The files, other than tools on PATH, that a language's settings name.

use super::{Tool, tool};
use crate::config::Language;
use grade_base::stamp;
use std::path::{Path, PathBuf};

/// What programs may read because of the language's `readable`, and of the tools that it names by a path.
pub(crate) fn paths_named_by(language: &Language) -> Vec<PathBuf> {
    let programs = language.programs().chain(&language.tools.needs);
    let by_path = programs.flat_map(|choices| choices.split('|')).filter(|name| name.contains(std::path::is_separator));
    let tools = by_path.filter_map(Tool::find).flat_map(|tool| tool.needs_to_read());
    tools.chain(readable(language)).collect()
}

pub(super) fn readable(language: &Language) -> impl Iterator<Item = PathBuf> {
    language.tools.readable.iter().flat_map(|pattern| tool::matching_paths(pattern))
}

/// A fingerprint of the language's libraries: those under `readable`, and those in a system folder that a command or a
/// variable names.
pub(super) fn fingerprint(language: &Language) -> String {
    let arguments = language.commands().flat_map(|words| words.iter().skip(1));
    let parts = arguments.chain(language.tools.environment.values()).flat_map(|word| word.split([':', '=', ',', ' ']));
    let paths =
        parts.map(|part| Path::new(part.trim_start_matches("-I").trim_start_matches("-L").trim_end_matches('*')));
    let in_system = paths.filter(|path| tool::is_shared(path)).map(Path::to_owned);
    paths_named_by(language).into_iter().chain(in_system).map(|path| stamp::of_tree(&path)).collect()
}
