//! The bulk downloads of learning systems, one file for each system.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

pub use moodle::upload_prefix as moodle_upload_prefix;

use super::{
    lms_names::{BLACKBOARD, BRIGHTSPACE, CANVAS, CANVAS_ANONYMOUS, GRADESCOPE, MOODLE},
    paths::{self, Part},
    place::{Identity, Place, Stamp},
    scan::{Found, Kind},
    spool::Spool,
    topics::Topics,
};
use anyhow::Result;
use regex_lite::{Captures, Regex};
use std::collections::{HashMap, HashSet};

/// A file whose path has a part that an LMS named.
struct Hit<'a> {
    index: usize,
    path: &'a str,
    part: Part<'a>,
    captures: Captures<'a>,
}

impl<'a> Hit<'a> {
    fn get(&self, name: &str) -> &'a str {
        self.captures.name(name).map_or("", |found| found.as_str())
    }

    /// Several downloads may lie side by side, one to a folder.
    fn folder(&self) -> &'a str {
        &self.path[..self.part.start]
    }
}

pub struct Layouts<'a> {
    pub found: &'a [Found],
    pub spool: &'a Spool,
    pub topics: &'a Topics,
    pub places: &'a mut [Option<Place>],
    /// The records that cannot be read, and why.
    pub damaged: Vec<(usize, String)>,
}

impl<'a> Layouts<'a> {
    /// Places the files that an LMS named, and returns the systems that were seen.
    pub fn recognise(&mut self) -> Result<Vec<&'static str>> {
        type System<'a> = (&'static str, &'static Regex, fn(&mut Layouts<'a>, Vec<Hit<'a>>) -> Result<usize>);
        let mut systems: [System<'a>; 6] = [
            ("Gradescope", &GRADESCOPE, Self::gradescope),
            ("Moodle", &MOODLE, Self::moodle),
            ("Blackboard", &BLACKBOARD, Self::blackboard),
            ("Brightspace", &BRIGHTSPACE, Self::brightspace),
            ("anonymous Canvas", &CANVAS_ANONYMOUS, Self::canvas),
            ("Canvas", &CANVAS, Self::canvas),
        ];
        // The outermost goes first, since names further in are a student's choice. A lone name may be a wrapper's.
        systems.sort_by_cached_key(|(_, pattern, _)| {
            let hits = self.hits(pattern);
            let is_lone = hits.iter().all(|hit| hit.part.name == hits[0].part.name);
            (is_lone, hits.iter().map(|hit| hit.folder().matches('/').count()).min())
        });
        let mut seen = Vec::new();
        for (name, pattern, place) in systems {
            let hits = self.hits(pattern);
            seen.extend((place(self, hits)? > 0).then_some(name));
        }
        Ok(seen)
    }

    fn unplaced(&self) -> impl Iterator<Item = (usize, &'a Found)> {
        self.found
            .iter()
            .enumerate()
            .filter(|(index, file)| self.places[*index].is_none() && !matches!(file.kind, Kind::Clutter(_)))
    }

    fn hits(&self, pattern: &Regex) -> Vec<Hit<'a>> {
        let hit = |(index, file): (usize, &'a Found)| {
            let (part, captures) =
                paths::parts(&file.path).find_map(|part| Some((part, pattern.captures(part.name)?)))?;
            Some(Hit { index, path: &file.path, part, captures })
        };
        self.unplaced().filter_map(hit).collect()
    }

    /// `assignment` and `file` are what the part holds besides the LMS's own numbers.
    fn place(&mut self, hit: &Hit, assignment: &str, file: &str, owners: Vec<Identity>, stamp: Stamp) {
        let own_path = format!("{file}{}", &hit.path[hit.part.end..]).trim_start_matches('/').to_owned();
        let topic = self.topics.of(&format!("{}{assignment}/{own_path}", hit.folder()));
        self.places[hit.index] = Some(Place { owners, root: hit.part.end, own_path, topic, stamp, certain: true });
    }
}

/// The names that, within one download, go with more than one of the LMS's numbers.
fn namesakes<'a>(hits: &[Hit<'a>], number: &str) -> HashSet<&'a str> {
    let mut first_numbers = HashMap::new();
    let mut shared = HashSet::new();
    for hit in hits {
        let first = *first_numbers.entry((hit.folder(), hit.get("name"))).or_insert(hit.get(number));
        if first != hit.get(number) {
            shared.insert(hit.get("name"));
        }
    }
    shared
}
