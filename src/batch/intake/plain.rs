//! Folders that people laid out themselves: the first name on a file's path that tells students apart is its owner.

use super::{
    paths::{self, Part},
    place::{Identity, Place, Stamp},
    scan::{Found, Kind},
    topics::{self, Topics},
};
use crate::batch::{
    roster::{Claim, Match, Roster},
    words,
};
use std::collections::{HashMap, HashSet};

/// A part of a path that may name a student.
struct Label<'a> {
    part: Part<'a>,
    text: String,
}

struct File<'a> {
    index: usize,
    path: &'a str,
    /// A program that can be read. Only those shape the layout.
    counts: bool,
    labels: Vec<Label<'a>>,
}

impl File<'_> {
    fn up_to(&self, label: &Label) -> &str {
        &self.path[..label.part.end]
    }

    /// The place of the first label that is a student of the roster, and who that is.
    fn first_on_roster(&self, matches: &HashMap<&str, Match>) -> Option<(usize, usize)> {
        self.labels.iter().enumerate().find_map(|(depth, label)| match matches[label.text.as_str()] {
            // `1.c` and `2.c` are more likely one student's files than two students.
            Match::One(person) if depth == 0 || label.text.len() > 2 => Some((depth, person)),
            _ => None,
        })
    }
}

/// Places the files that have no place yet. Those whose path names nobody go to `download`, if they are all there is.
pub fn place(found: &[Found], places: &mut [Option<Place>], topics: &Topics, roster: Option<&Roster>, download: &str) {
    // What lies around an LMS's files is no student's folder.
    let placed = found.iter().zip(&*places).filter_map(|(file, place)| Some(&file.path[..place.as_ref()?.root]));
    let mut wrappers: HashSet<&str> =
        placed.flat_map(|root| paths::parts(paths::folder(root)).map(|part| &root[..part.end])).collect();
    let alone = places.iter().all(Option::is_none);
    let unplaced = found
        .iter()
        .enumerate()
        .filter(|(index, file)| places[*index].is_none() && !matches!(file.kind, Kind::Clutter(_)));
    let files: Vec<File> = unplaced
        .map(|(index, file)| {
            let counts = file.kind.is_program() && matches!(file.kind, Kind::Code(_, Ok(_)));
            File { index, path: &file.path, counts, labels: labels(&file.path, topics) }
        })
        .collect();
    let mut matches = HashMap::new();
    for label in files.iter().flat_map(|file| &file.labels) {
        let claim = || Claim { label: Some(label.text.clone()), ..Claim::default() };
        matches
            .entry(label.text.as_str())
            .or_insert_with(|| roster.map_or(Match::Nobody, |roster| roster.find(&claim())));
    }
    wrappers.extend(shared_folders(&files, &matches, alone));
    wrappers.extend(sections(&files, &matches));

    let owners: Vec<Option<&Label>> =
        files.iter().map(|file| file.labels.iter().find(|label| !wrappers.contains(file.up_to(label)))).collect();
    let counted = || files.iter().zip(&owners).filter(|(file, _)| file.counts);
    let assignment = assignment_prefix(counted().filter_map(|(file, owner)| Some((file, (*owner)?))));
    let tenants = tenants(counted().filter_map(|(file, owner)| Some((file, (*owner)?))), &matches);
    let one_student = alone && counted().all(|(_, owner)| owner.is_none());
    for (file, owner) in files.iter().zip(&owners) {
        let (text, root, own_path) = match owner {
            _ if one_student && !file.counts && owner.is_some() => continue,
            Some(Label { part, text }) => {
                let own = if part.end < file.path.len() { part.end + 1 } else { part.start };
                (text.as_str(), part.end, &file.path[own..])
            }
            None if one_student => (download, 0, file.path),
            None => continue,
        };
        let mut identity = Identity::typed(text.strip_prefix(assignment).unwrap_or(text));
        let label = tenants.get(&file.path[..root]).copied().flatten().map_or(text, |(_, label)| label);
        identity.claim = Claim { label: Some(label.to_owned()), ..Claim::default() };
        // With no roster to tell, `20251234_name.hwp` is still a student's.
        let numbered = roster.is_none() && identity.id.as_ref().is_some_and(|id| text.starts_with(id));
        places[file.index] = Some(Place {
            owners: vec![identity],
            root,
            own_path: own_path.to_owned(),
            topic: topics.of(file.path),
            stamp: Stamp::default(),
            certain: numbered || root > 0 && root + 1 < file.path.len(),
        });
    }
}

fn labels<'a>(path: &'a str, topics: &Topics) -> Vec<Label<'a>> {
    let end = topics::judge_folder(path).map_or(path.len(), |(start, _)| start);
    let label = |part: Part<'a>| {
        let text = topics.remainder(without_copy_mark(part.stem(path)), part.end == path.len());
        (!text.is_empty()).then_some(Label { part, text })
    };
    paths::parts(path).take_while(|part| part.start < end && part.name != "..").filter_map(label).collect()
}

/// A browser saves a second `alice.c` as `alice (1).c`.
fn without_copy_mark(name: &str) -> &str {
    let mark = name.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    mark.filter(|(_, number)| words::is_number(number) && number.len() == 1).map_or(name, |(name, _)| name.trim_end())
}

/// The folders that every program lies in, short of the last name that they have.
fn shared_folders<'a>(files: &[File<'a>], matches: &HashMap<&str, Match>, alone: bool) -> Vec<&'a str> {
    let programs = || files.iter().filter(|file| file.counts && !file.labels.is_empty());
    let Some(first) = programs().next().filter(|_| alone) else { return Vec::new() };
    let is_shared = |depth: &usize| {
        let text = &first.labels[*depth].text;
        programs().all(|file| file.labels[*depth].text == *text && file.labels.len() > depth + 1)
            && !matches!(matches[text.as_str()], Match::One(_))
    };
    let depth = (0..first.labels.len()).take_while(is_shared).count();
    programs().flat_map(|file| file.labels[..depth].iter().map(|label| &file.path[..label.part.end])).collect()
}

/// The folders that hold several students of the roster.
fn sections<'a>(files: &[File<'a>], matches: &HashMap<&str, Match>) -> Vec<&'a str> {
    let mut within: HashMap<&str, HashSet<usize>> = HashMap::new();
    for file in files {
        let Some((depth, person)) = file.first_on_roster(matches) else { continue };
        for label in &file.labels[..depth] {
            within.entry(&file.path[..label.part.end]).or_default().insert(person);
        }
    }
    within.into_iter().filter(|(_, people)| people.len() > 1).map(|(folder, _)| folder).collect()
}

/// For a folder such as `late/` that names nobody, the one student of the roster whom all its programs name.
fn tenants<'a>(
    owners: impl Iterator<Item = (&'a File<'a>, &'a Label<'a>)>,
    matches: &HashMap<&str, Match>,
) -> HashMap<&'a str, Option<(usize, &'a str)>> {
    let mut tenants = HashMap::new();
    let is_nobody = |text: &str| matches[text] == Match::Nobody && Identity::typed(text).id.is_none();
    for (file, folder) in owners.filter(|(_, owner)| is_nobody(&owner.text)) {
        let named = file.first_on_roster(matches).map(|(depth, person)| (person, file.labels[depth].text.as_str()));
        let tenant = tenants.entry(file.up_to(folder)).or_insert(named);
        *tenant = tenant.filter(|(person, _)| named.is_some_and(|(other, _)| other == *person));
    }
    tenants
}

/// The `hw1-` of one repository per student: `hw1-alice/`, `hw1-bob/`.
fn assignment_prefix<'a>(owners: impl Iterator<Item = (&'a File<'a>, &'a Label<'a>)>) -> &'a str {
    let names: HashSet<&str> =
        owners.map(|(file, label)| if label.part.is_folder(file.path) { label.text.as_str() } else { "" }).collect();
    let prefix = paths::shared_start(names.iter().copied(), '-');
    let worded = |text: &str| text.chars().any(char::is_alphabetic);
    if names.len() > 1 && worded(prefix) && names.iter().all(|name| worded(&name[prefix.len()..])) {
        prefix
    } else {
        ""
    }
}
