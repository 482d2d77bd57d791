//! Gathers the files' owners into one list of students, those of the roster first.

use super::{place::Place, scan::Found};
use crate::{
    batch::{
        roster::{Claim, Match, Roster},
        words,
    },
    record::Student,
};
use std::collections::{BTreeSet, HashMap, HashSet};

#[derive(Debug)]
pub struct Member {
    pub student: Student,
    /// Everything that the roster and the download call the student.
    pub claims: BTreeSet<Claim>,
    /// Places in the list of files.
    pub files: Vec<usize>,
    /// Files that may as well be somebody else's.
    pub doubtful: Vec<usize>,
}

impl Member {
    fn new(key: &str, id: Option<&String>, name: Option<&String>, on_roster: Option<bool>) -> Self {
        let student =
            Student { key: key.to_owned(), id: id.cloned(), name: name.cloned(), on_roster, ..Student::default() };
        Self { student, claims: BTreeSet::new(), files: Vec::new(), doubtful: Vec::new() }
    }
}

pub fn gather(found: &[Found], places: &[Option<Place>], roster: Option<&Roster>) -> Vec<Member> {
    let mut members = Vec::new();
    for person in roster.iter().flat_map(|roster| &roster.people) {
        let (id, name) = (person.ids.first(), person.name.as_ref());
        let key =
            if person.participant.as_ref().is_some_and(|_| person.ids.len() < 2) { name.or(id) } else { id.or(name) };
        members.push(Member {
            claims: BTreeSet::from([person.claim()]),
            ..Member::new(key.map_or("", |key| key), id, name, Some(true))
        });
    }
    let listed = members.len();
    let mut matches = HashMap::new();
    let mut unlisted = HashMap::new();
    let mut placed: Vec<(usize, &Place)> =
        places.iter().enumerate().filter_map(|(index, place)| Some((index, place.as_ref()?))).collect();
    // A stray document makes nobody a student, but it joins one who is.
    let shows_a_student = |(index, place): &(usize, &Place)| place.certain || found[*index].kind.is_program();
    placed.sort_by_key(|file| !shows_a_student(file));
    for file @ (index, place) in &placed {
        for owner in &place.owners {
            let find = || roster.map_or(Match::Nobody, |roster| roster.find(&owner.claim));
            let member = match matches.entry(&owner.claim).or_insert_with(find) {
                Match::One(person) => *person,
                Match::Unsure(people) => {
                    people.iter().for_each(|person| members[*person].doubtful.push(*index));
                    continue;
                }
                Match::Nobody if !shows_a_student(file) && !unlisted.contains_key(&owner.key) => continue,
                Match::Nobody => *unlisted.entry(&owner.key).or_insert_with(|| {
                    members.push(Member::new(
                        &owner.shown,
                        owner.id.as_ref(),
                        owner.name.as_ref(),
                        roster.map(|_| false),
                    ));
                    members.len() - 1
                }),
            };
            members[member].claims.insert(owner.claim.clone());
            members[member].files.push(*index);
        }
    }
    members[listed..].sort_by_cached_key(|member| words::natural_order(&member.student.key));
    let mut taken = HashSet::new();
    for member in &mut members {
        let base = member.student.key.clone();
        let mut numbered = std::iter::once(base.clone()).chain((2..).map(|count| format!("{base} ({count})")));
        member.student.key = numbered.find(|key| taken.insert(key.to_lowercase())).unwrap_or_default();
    }
    members
}
