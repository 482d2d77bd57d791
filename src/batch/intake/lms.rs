//! The bulk downloads of Moodle, Canvas, Blackboard and Gradescope.

use super::{
    lms_names::{BLACKBOARD, CANVAS, CANVAS_RENAME, GRADESCOPE, GRADESCOPE_RECORD, MOODLE, RECEIPT},
    paths::{self, Part},
    place::{Identity, Place, Stamp},
    scan::{Found, Kind, MAX_RECORD_BYTES},
    spool::Spool,
    topics::{Topic, Topics},
};
use crate::{
    batch::words,
    text,
    yaml::{Document, Value},
};
use anyhow::Result;
use regex_lite::{Captures, Regex};
use std::collections::{BTreeSet, HashMap, HashSet};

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
        let mut systems: [System<'a>; 4] = [
            ("Gradescope", &GRADESCOPE, Self::gradescope),
            ("Moodle", &MOODLE, Self::moodle),
            ("Blackboard", &BLACKBOARD, Self::blackboard),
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

    fn moodle(&mut self, hits: Vec<Hit<'a>>) -> Result<usize> {
        // The number changes with the assignment, so it serves only to tell namesakes apart.
        let mut numbers = HashMap::new();
        let repeats = |hit: &&Hit<'a>| {
            *numbers.entry((hit.folder(), hit.get("name"))).or_insert(hit.get("number")) != hit.get("number")
        };
        let namesakes: HashSet<&str> = hits.iter().filter(repeats).map(|hit| hit.get("name")).collect();
        for hit in &hits {
            let (name, number) = (hit.get("name"), hit.get("number"));
            let mut owner = Identity::typed(name);
            owner.claim.participant = Some(number.to_owned());
            if namesakes.contains(name) {
                owner.shown = format!("{name} {number}");
                owner.key.clone_from(&owner.shown);
                owner.name = Some(owner.shown.clone());
            }
            self.place(hit, "", hit.get("file"), vec![owner], Stamp::default());
        }
        Ok(hits.len())
    }

    fn canvas(&mut self, mut hits: Vec<Hit<'a>>) -> Result<usize> {
        hits.retain(|hit| !hit.part.is_folder(hit.path));
        // People type names of this shape too, but not most of them, nor with a number of its own for each file.
        let mut names = HashMap::new();
        let mut users = HashMap::new();
        let own_numbers = hits.iter().filter(|hit| !hit.get("upload").is_empty()).all(|hit| {
            *names.entry(hit.get("upload")).or_insert(hit.part.name) == hit.part.name
                && *users.entry(hit.get("user")).or_insert(hit.get("name")) == hit.get("name")
                && !matches!(self.topics.of_name(hit.get("upload")), Topic::Named(_))
        });
        let beside: HashSet<&str> = hits.iter().map(Hit::folder).collect();
        let others =
            self.unplaced().filter(|(_, file)| file.kind.is_program() && beside.contains(paths::folder(&file.path)));
        if !own_numbers || others.count() > 2 * hits.len() {
            return Ok(0);
        }
        let original = |hit: &Hit<'a>| CANVAS_RENAME.replace(hit.get("file"), "$1").into_owned();
        let mut uploads: HashMap<_, BTreeSet<&str>> = HashMap::new();
        for hit in &hits {
            uploads.entry((hit.get("user"), original(hit))).or_default().insert(hit.get("file"));
        }
        for hit in &hits {
            let original = original(hit);
            let alike = &uploads[&(hit.get("user"), original.clone())];
            // Without a `part.c`, `part-1.c` and `part-2.c` are the student's own names, and so is the problem `part-1`.
            let is_own = alike.len() > 1 || self.topics.ends_in_a_longer_name(paths::stem(hit.get("file")));
            let file = if is_own && !alike.contains(original.as_str()) { hit.get("file") } else { &original };
            let mut owner = Identity::new(Some(hit.get("user")), Some(hit.get("name")));
            owner.shown = hit.get("name").to_owned();
            owner.claim.account = owner.claim.ids.pop();
            let stamp = Stamp {
                upload: hit.get("upload").parse().unwrap_or(0),
                late: !hit.get("late").is_empty(),
                ..Stamp::default()
            };
            self.place(hit, "", file, vec![owner], stamp);
        }
        Ok(hits.len())
    }

    fn blackboard(&mut self, hits: Vec<Hit<'a>>) -> Result<usize> {
        // Both the assignment and the user name may have `_` in them. The receipt tells where one ends.
        let mut receipts = HashMap::new();
        let mut heads: HashMap<&str, Vec<&str>> = HashMap::new();
        for hit in &hits {
            heads.entry(hit.folder()).or_default().push(hit.get("head"));
            let Kind::Record(stored) = self.found[hit.index].kind else { continue };
            if let Some(line) = RECEIPT.captures(&text::decode(&self.spool.get(stored)?).text) {
                receipts.insert(hit.get("head"), (line["user"].to_owned(), line["name"].to_owned()));
            }
        }
        let shared: HashMap<&str, usize> =
            heads.into_iter().map(|(folder, heads)| (folder, paths::shared_start(heads, '_').len())).collect();
        for hit in &hits {
            let head = hit.get("head");
            let receipt = receipts.get(head).filter(|(user, _)| head.ends_with(&format!("_{user}")));
            let (assignment, user) = head.split_at(match (receipt, shared[hit.folder()]) {
                (Some((user, _)), _) => head.len() - user.len(),
                (None, 0) => paths::shared_start([head], '_').len(),
                (None, length) => length,
            });
            let owner = Identity::new(Some(user), receipt.map(|(_, name)| name.as_str()));
            let time = format!("{} {}", hit.get("day"), hit.get("time").replace('-', ":"));
            let stamp =
                Stamp { attempt: Some(words::natural_order(&time)), submitted_at: Some(time), ..Stamp::default() };
            self.place(hit, assignment, hit.get("file"), vec![owner], stamp);
        }
        Ok(hits.len())
    }

    fn gradescope(&mut self, mut hits: Vec<Hit<'a>>) -> Result<usize> {
        let folders: HashSet<&str> = hits.iter().map(Hit::folder).collect();
        let mut records = HashMap::new();
        for (index, file) in
            self.found.iter().enumerate().filter(|(_, file)| folders.contains(paths::folder(&file.path)))
        {
            if let (Kind::Record(stored), GRADESCOPE_RECORD) = (&file.kind, paths::file_name(&file.path)) {
                match Document::parse_up_to(GRADESCOPE_RECORD, &self.spool.get(*stored)?, MAX_RECORD_BYTES) {
                    Ok(document) => _ = records.insert(paths::folder(&file.path), document),
                    Err(fault) => self.damaged.push((index, format!("it cannot be read: {fault}"))),
                }
            }
        }
        hits.retain(|hit| records.contains_key(hit.folder()));
        for hit in &hits {
            let record = &records[hit.folder()].root()[hit.part.name];
            let mut owners: Vec<Identity> =
                record[":submitters"].as_array().into_iter().flatten().filter_map(submitter).collect();
            if owners.is_empty() {
                owners.push(Identity::new(None, Some(hit.part.name)));
            }
            let time =
                record[":created_at"].as_str().and_then(|time| time.get(..19)).map(|time| time.replace('T', " "));
            // The numbers only grow, and unlike the times they have no zone.
            let stamp =
                Stamp { attempt: Some(words::natural_order(hit.part.name)), submitted_at: time, ..Stamp::default() };
            self.place(hit, "", "", owners, stamp);
        }
        Ok(hits.len())
    }
}

fn submitter(person: &Value) -> Option<Identity> {
    let field = |name: &str| match &person[name] {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let (id, email, name) = (field(":sid"), field(":email"), field(":name"));
    let mut identity = Identity::new(id.as_deref().or(email.as_deref()), name.as_deref());
    identity.key = email.clone().unwrap_or(identity.key);
    identity.claim.ids.extend(email);
    (!identity.shown.is_empty()).then_some(identity)
}
