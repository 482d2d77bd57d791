//! Gathers the files' owners into one list of students, those of the roster first.

use super::{
    Submission,
    place::{Identity, Placement},
    scan::ScannedFile,
    written::OwnFile,
};
use crate::batch::{
    roster::{Match, Person, Roster},
    words,
};
use grade_report::record::{Alias, Student};
use std::collections::{BTreeSet, HashMap, HashSet};

/// A student, with indices into the download's list of files.
#[derive(Default)]
pub struct Member {
    pub student: Student,
    pub files: Vec<usize>,
    /// Files whose names fit this student and another.
    pub ambiguous_files: Vec<usize>,
    /// A submission for each problem.
    pub submissions: Vec<Submission>,
    /// The latest version of every source file.
    pub own_files: Vec<OwnFile>,
}

/// Work whose owners the roster does not tell, and which may therefore be that of anybody who seems to have none.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum UnknownOwners {
    Anonymous,
    /// The folders may be teams', and none matches a student, as with teams or blind marking.
    UnmatchedFolders,
    Team {
        name: String,
        known_member: String,
    },
}

impl UnknownOwners {
    /// Why a student without a file is not simply missing.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Anonymous => "the download is anonymous, so it is not known whether this student handed in",
            Self::UnmatchedFolders => {
                "no folder is named after a student, so it is not known whether this one handed in"
            }
            Self::Team { .. } => "this student may be in a team that handed in, and the roster does not list the teams",
        }
    }
}

impl Member {
    fn listed(person: &Person) -> Self {
        let (id, name) = (person.ids.first(), person.name.as_ref());
        let has_only_participant_number = person.participant.is_some() && person.ids.len() < 2;
        let key = if has_only_participant_number && person.other_ids.is_empty() { name.or(id) } else { id.or(name) };
        let student = Student {
            key: key.cloned().unwrap_or_default(),
            id: id.cloned(),
            name: name.cloned(),
            on_roster: Some(true),
            aliases: vec![person.alias()],
            ..Student::default()
        };
        Self { student, ..Self::default() }
    }

    fn unlisted(owner: &Identity, has_roster: bool) -> Self {
        let student = Student {
            key: owner.shown.clone(),
            id: owner.id.clone(),
            name: owner.name.clone(),
            on_roster: has_roster.then_some(false),
            ..Student::default()
        };
        Self { student, ..Self::default() }
    }

    fn add(&mut self, file: usize, alias: &Alias, upload_prefix: Option<&String>) {
        self.files.push(file);
        if !self.student.aliases.contains(alias) && *alias != Alias::default() {
            self.student.aliases.push(alias.clone());
        }
        let prefixes = &mut self.student.upload_prefixes;
        prefixes.extend(upload_prefix.filter(|prefix| !prefixes.contains(prefix)).cloned());
    }
}

pub(super) fn gather(
    found: &[ScannedFile],
    places: &[Option<Placement>],
    roster: Option<&Roster>,
) -> (Vec<Member>, BTreeSet<UnknownOwners>) {
    let mut members: Vec<Member> = roster.iter().flat_map(|roster| &roster.people).map(Member::listed).collect();
    let listed = members.len();
    let mut unknown = BTreeSet::new();
    let mut matches = HashMap::new();
    let mut unlisted = HashMap::new();
    let mut placed: Vec<(usize, &Placement)> =
        places.iter().enumerate().filter_map(|(index, place)| Some((index, place.as_ref()?))).collect();
    // A document that is no program creates no student, but is added to one who exists.
    let shows_a_student =
        |(index, place): &(usize, &Placement)| place.proves_hand_in || found[*index].kind.is_program();
    placed.sort_by_key(|file| !shows_a_student(file));
    for file @ (index, place) in &placed {
        for owner in &place.owners {
            let (alias, prefix) = (&owner.alias, owner.upload_prefix.as_ref());
            let find = || roster.map_or(Match::Nobody, |roster| roster.find(alias));
            match &*matches.entry(alias).or_insert_with(find) {
                Match::One(person) if !owner.is_team => members[*person].add(*index, alias, prefix),
                Match::One(person) | Match::TeamMember(person) => {
                    members[*person].add(*index, alias, prefix);
                    let known_member = members[*person].student.key.clone();
                    unknown.insert(UnknownOwners::Team { name: owner.shown.clone(), known_member });
                }
                Match::Team(team) => {
                    for person in team {
                        let handed_in = roster.is_some_and(|roster| roster.handed_in_for_team(*person, alias));
                        members[*person].add(*index, alias, prefix.filter(|_| handed_in));
                    }
                }
                Match::Ambiguous(people) => {
                    people.iter().for_each(|person| members[*person].ambiguous_files.push(*index))
                }
                Match::Nobody if !shows_a_student(file) && !unlisted.contains_key(&owner.key) => {}
                Match::Nobody => {
                    let member = *unlisted.entry(&owner.key).or_insert_with(|| {
                        members.push(Member::unlisted(owner, roster.is_some()));
                        members.len() - 1
                    });
                    // A numbered folder that matches no student may be a team's, and the team's id may equal another
                    // student's participant number.
                    let may_misdirect = roster.is_some() && alias.participant.is_some();
                    members[member].add(*index, alias, prefix.filter(|_| !may_misdirect));
                    unknown.extend(owner.is_anonymous.then_some(UnknownOwners::Anonymous));
                }
            }
        }
    }
    let mut owners = placed.iter().flat_map(|(_, place)| &place.owners).filter(|owner| owner.may_be_team).peekable();
    if roster.is_some() && owners.peek().is_some() && owners.all(|owner| matches[&owner.alias] == Match::Nobody) {
        unknown.insert(UnknownOwners::UnmatchedFolders);
    }
    members[listed..].sort_by_cached_key(|member| words::natural_order(&member.student.key));
    let mut taken = HashSet::new();
    for Member { student, .. } in &mut members {
        student.key = words::unused_name(&student.key, &mut taken);
    }
    (members, unknown)
}
