//! Finds a student of one run among those of another, where a roster or a namesake may have changed the keys.

use crate::batch::{roster::names, words};
use grade_report::record::{Alias, Student};
use itertools::Itertools;
use std::collections::HashMap;

/// The students of one run, indexed by what identifies them.
pub(super) struct StudentIndex<'a> {
    students: &'a [Student],
    by_key: HashMap<&'a str, usize>,
    by_id: HashMap<&'a str, Vec<usize>>,
    by_alias: HashMap<Alias, Vec<usize>>,
}

impl<'a> StudentIndex<'a> {
    pub(super) fn new(students: &'a [Student]) -> Self {
        let indexed = || students.iter().enumerate();
        let by_key = indexed().map(|(place, student)| (&*student.key, place)).collect();
        let by_id = indexed().filter_map(|(place, student)| Some((student.id.as_deref()?, place))).into_group_map();
        let aliases =
            indexed().flat_map(|(place, student)| student.aliases.iter().map(move |it| (comparable(it), place)));
        Self { students, by_key, by_id, by_alias: aliases.into_group_map() }
    }

    /// What to find this student by in a later run: a team's alias is left out, as it is the other members' too.
    pub(super) fn identity(&self, place: usize) -> Student {
        let Student { key, id, name, aliases, .. } = self.students[place].clone();
        let aliases = aliases.into_iter().filter(|alias| self.bearer(alias).is_some()).collect();
        Student { key, id, name, aliases, ..Student::default() }
    }

    /// The index of the student with this `identity`.
    pub(super) fn find(&self, identity: &Student) -> Option<usize> {
        let by_alias: Vec<usize> = identity.aliases.iter().filter_map(|alias| self.bearer(alias)).collect();
        let by_id = identity.id.as_deref().and_then(|id| only(self.by_id.get(id)?));
        let by_key = self.by_key.get(identity.key.as_str()).copied();
        let is_same = |place: &usize| by_alias.contains(place) || !contradict(identity, &self.students[*place]);
        by_id.filter(is_same).or(by_key.filter(is_same)).or(only(&by_alias))
    }

    /// Whether any student here is this one, or was in a team with them. Files that are named `1.c` and `2.c` show
    /// nothing where two rosters give those numbers to different names.
    pub(super) fn knows(&self, student: &Student) -> bool {
        let by_alias = student.aliases.iter().filter_map(|alias| self.by_alias.get(&comparable(alias))).flatten();
        let is_same = |other: &Student| {
            let are_listed = student.on_roster == Some(true) && other.on_roster == Some(true);
            !are_listed
                || student.name.as_ref().zip(other.name.as_ref()).is_none_or(|(one, other)| names_agree(one, other))
        };
        by_alias.copied().chain(self.find(student)).any(|index| is_same(&self.students[index]))
    }

    fn bearer(&self, alias: &Alias) -> Option<usize> {
        only(self.by_alias.get(&comparable(alias))?)
    }
}

fn only(places: &[usize]) -> Option<usize> {
    places.iter().copied().all_equal_value().ok()
}

/// The alias without `has_namesake`, which changes when a namesake joins the class.
fn comparable(alias: &Alias) -> Alias {
    Alias { has_namesake: false, ..alias.clone() }
}

fn names_agree(one: &str, other: &str) -> bool {
    words::fold(one) == words::fold(other) || names::agree(one, other) || names::agree(other, one)
}

/// Whether two students' ids, names or participant numbers show them to be different people. Equal keys prove nothing:
/// a key may pass to a namesake, and two rosters may both number their rows from 1.
fn contradict(one: &Student, other: &Student) -> bool {
    let differ = |one: &Option<String>, other: &Option<String>, agree: fn(&str, &str) -> bool| {
        one.as_ref().zip(other.as_ref()).is_some_and(|(one, other)| !agree(one, other))
    };
    let are_both_listed = one.id.is_some() && other.id.is_some();
    let participants = |student: &Student| student.aliases.iter().filter_map(|it| it.participant.clone()).collect_vec();
    let (own, others) = (participants(one), participants(other));
    let are_other_participants = !own.is_empty() && !others.is_empty() && !own.iter().any(|it| others.contains(it));
    differ(&one.id, &other.id, |one, other| one == other)
        || are_both_listed && differ(&one.name, &other.name, names_agree)
        || !are_both_listed && are_other_participants
}
