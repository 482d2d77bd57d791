//! A bulk download, as each LMS's layout sees it.

use super::{
    paths::{self, Part},
    place::{Identity, Placement, Timing},
    problem_names::ProblemNames,
    scan::ScannedFile,
};
use anyhow::Result;
use itertools::Itertools;
use regex_lite::{Captures, Regex};
use std::collections::HashSet;

/// How one LMS lays out its download.
pub trait Layout {
    fn name(&self) -> &'static str;

    /// Matches the name that the LMS gives to a file or folder of its download.
    fn file_name(&self) -> Regex;

    /// Says whose each of these files is. Returns how many of them really are in this system's layout.
    fn place<'a>(&self, download: &mut Download<'a>, files: Vec<LmsFile<'a>>) -> Result<usize>;

    /// Whether the LMS writes a file of this name to describe the submissions.
    fn is_metadata(&self, _name: &str) -> bool {
        false
    }
}

/// A file whose path has a part that an LMS named.
pub struct LmsFile<'a> {
    pub(crate) index: usize,
    pub(crate) path: &'a str,
    pub(crate) part: Part<'a>,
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

pub struct Download<'a> {
    pub(crate) found: &'a [ScannedFile],
    pub(crate) problem_names: &'a ProblemNames,
    pub(crate) places: Vec<Option<Placement>>,
    /// The metadata files that cannot be read, and why.
    pub(crate) damaged: Vec<(usize, String)>,
}

impl<'a> Download<'a> {
    /// The files, with their indices, that have no owner yet and may get one.
    pub(crate) fn unplaced(&self) -> impl Iterator<Item = (usize, &'a ScannedFile)> {
        self.found.iter().enumerate().filter(|(index, file)| self.places[*index].is_none() && !file.kind.is_junk())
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
pub(crate) fn namesakes<'a>(lms_files: &[LmsFile<'a>], number: &str) -> HashSet<&'a str> {
    let numbered = lms_files.iter().map(|file| (file.folder(), file.get("name"), file.get(number))).unique();
    numbered.map(|(folder, name, _)| (folder, name)).duplicates().map(|(_, name)| name).collect()
}
