//! Puts checks into a copy of a C or C++ program, for what no sanitizer sees: a variable that has no value, a missing
//! `return`, a `scanf` that reads too little, and a loop that does not end. Every line keeps its number.
//!
//! A variable that is declared with no value is filled with one byte, and each use looks for that byte.

use super::sites::{Role, Site, sites};
use crate::{
    diagnose::{OwnFiles, Place},
    harness::Staged,
    syntax::{Syntax, Tree, wrapped},
};
use grade_base::source::SourceFile;

const HEADER: (&str, &str) = ("grade_checks.h", include_str!("../drivers/grade_checks.h"));
const RUNTIME: (&str, &str) = ("grade_checks.c", include_str!("../drivers/grade_checks.c"));
/// Finding the sites of a larger file would take too long.
const MAX_FILE_BYTES: usize = 128 << 10;
/// The byte that `grade_checks.c` looks for.
pub(super) const UNSET_BYTE: u8 = 0xfe;

/// A site, and the staged file that it is in. The checks report it by its place in the list.
pub(super) struct Check {
    pub file: String,
    pub site: Site,
}

impl Check {
    pub(super) fn covers(&self, place: &Place) -> bool {
        self.file == place.staged && self.site.lines.contains(&place.line)
    }
}

/// The program with only the run-time half, which can stop it and limit its stack.
pub(super) fn without_checks(staged: &Staged) -> Staged {
    let mut copy = staged.clone();
    let added = [HEADER, RUNTIME].map(|(path, text)| SourceFile::new(path, text));
    copy.files.extend(added);
    copy.sources.push(RUNTIME.0.into());
    copy
}

pub(super) fn with_checks(staged: &Staged, syntax: Syntax, files: &OwnFiles) -> (Staged, Vec<Check>) {
    let mut copy = without_checks(staged);
    let mut checks = Vec::new();
    for file in copy.files.iter_mut().filter(|file| file.bytes.len() <= MAX_FILE_BYTES) {
        let Some(tree) = Tree::parse(&file.bytes, syntax) else { continue };
        let sites = sites(&tree);
        let is_the_students = |site: &Site| files.place(&file.path, *site.lines.start()).is_some();
        if !sites.first().is_some_and(is_the_students) {
            continue;
        }
        let checked = insert(&tree, &sites, checks.len());
        checks.extend(sites.into_iter().map(|site| Check { file: file.path.clone(), site }));
        file.bytes = checked.into();
    }
    (copy, checks)
}

fn insert(tree: &Tree, sites: &[Site], first_number: usize) -> Vec<u8> {
    let mut wraps = Vec::new();
    for (number, site) in (first_number..).zip(sites) {
        let (before, after) = wrapping(&site.role, number);
        wraps.push((site.bytes.clone(), before, after));
    }
    // As late as can be, because a precompiled header has to come first.
    let first_site = sites.iter().map(|site| site.bytes.start).min().unwrap_or(usize::MAX);
    if let Some(definition) = tree.root().children().find(|node| node.range().contains(&first_site)) {
        let directive = format!("\n#include \"{}\"\n#line {}\n", HEADER.0, definition.line());
        wraps.insert(0, (definition.range(), directive, String::new()));
    }
    wrapped(tree.source, &wraps)
}

fn wrapping(role: &Role, number: usize) -> (String, String) {
    let enclosed = |before: String| (before, ")".to_owned());
    match role {
        Role::Declaration(name) => (String::new(), format!(" GRADE_FILL({name});")),
        Role::Counter(name) => (String::new(), format!(" = (GRADE_FILL({name}), {name})")),
        Role::Read(_) => enclosed(format!(" GRADE_READ({number}, ")),
        Role::Index(container) => enclosed(format!("grade_index({number}, grade_size({container}, ' '), ")),
        Role::FunctionEnd(_) => (format!(" grade_note({number}, 0, 0); "), String::new()),
        Role::Formatted => enclosed(format!("(grade_note({number}, 0, 0), ")),
        Role::Scan(targets) => enclosed(format!("grade_scanned({number}, {}, ", targets.len())),
        Role::Loop => (format!("if (grade_enter({number})) {{}} else "), String::new()),
    }
}
