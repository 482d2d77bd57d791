//! A bulk download, as each LMS's layout sees it.

use crate::batch::intake::{
    paths::{self, Part},
    place::{Identity, Placement, Timing},
    problem_names::ProblemNames,
    scan::{FileKind, ScannedFile},
    spool::Spool,
};
use regex_lite::{Captures, Regex};
use std::collections::{HashMap, HashSet};

/// A file whose path has a part that an LMS named.
pub(crate) struct LmsFile<'a> {
    pub index: usize,
    pub path: &'a str,
    pub part: Part<'a>,
    captures: Captures<'a>,
}

impl<'a> LmsFile<'a> {
    pub(crate) fn get(&self, name: &str) -> &'a str {
        self.captures.name(name).map_or("", |found| found.as_str())
    }

    /// The folder that holds the LMS's names. Several downloads may lie side by side, one to a folder.
    pub(crate) fn folder(&self) -> &'a str {
        &self.path[..self.part.start]
    }
}

pub(crate) struct Download<'a> {
    pub found: &'a [ScannedFile],
    pub spool: &'a Spool,
    pub problem_names: &'a ProblemNames,
    pub places: &'a mut [Option<Placement>],
    /// The metadata files that cannot be read, and why.
    pub damaged: Vec<(usize, String)>,
}

impl<'a> Download<'a> {
    pub(crate) fn unplaced(&self) -> impl Iterator<Item = (usize, &'a ScannedFile)> {
        self.found
            .iter()
            .enumerate()
            .filter(|(index, file)| self.places[*index].is_none() && !matches!(file.kind, FileKind::Junk(_)))
    }

    pub(crate) fn lms_files(&self, pattern: &Regex) -> Vec<LmsFile<'a>> {
        let lms_file = |(index, file): (usize, &'a ScannedFile)| {
            let (part, captures) =
                paths::parts(&file.path).find_map(|part| Some((part, pattern.captures(part.name)?)))?;
            Some(LmsFile { index, path: &file.path, part, captures })
        };
        self.unplaced().filter_map(lms_file).collect()
    }

    /// Records whose a file is. `assignment` and `file` are the names in the LMS's part of the path, without its
    /// numbers.
    pub(crate) fn place(
        &mut self,
        lms_file: &LmsFile,
        assignment: &str,
        file: &str,
        owners: Vec<Identity>,
        timing: Timing,
    ) {
        let own_path = format!("{file}{}", &lms_file.path[lms_file.part.end..]).trim_start_matches('/').to_owned();
        let mention = self.problem_names.of(&format!("{}{assignment}/{own_path}", lms_file.folder()));
        self.places[lms_file.index] =
            Some(Placement { owners, root: lms_file.part.end, own_path, mention, timing, proves_hand_in: true });
    }
}

/// The names that, within one download, go with more than one of the LMS's numbers.
pub(super) fn namesakes<'a>(lms_files: &[LmsFile<'a>], number: &str) -> HashSet<&'a str> {
    let mut first_numbers = HashMap::new();
    let mut shared = HashSet::new();
    for lms_file in lms_files {
        let first = *first_numbers.entry((lms_file.folder(), lms_file.get("name"))).or_insert(lms_file.get(number));
        if first != lms_file.get(number) {
            shared.insert(lms_file.get("name"));
        }
    }
    shared
}
