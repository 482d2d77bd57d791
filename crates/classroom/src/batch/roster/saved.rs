//! The roster that saved results were graded with, as far as they show it.

use super::{Roster, person::Person, timing::SheetTiming};
use grade_report::record::{Alias, Report, Student};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedRoster {
    people: Vec<Person>,
    lists_accounts: bool,
}

impl SavedRoster {
    /// Rebuilds the roster from saved results. None if they were graded without one.
    pub(crate) fn of(results: &Report) -> Option<Self> {
        let listed = || results.students.iter().filter(|student| student.on_roster == Some(true));
        let people: Vec<Person> = listed().enumerate().map(|(row, student)| person(row, student, results)).collect();
        let lists_accounts = listed().flat_map(|student| &student.aliases).any(|alias| alias.account.is_some());
        (!people.is_empty()).then_some(Self { people, lists_accounts })
    }

    pub(crate) fn roster(&self) -> Roster {
        Roster::new(self.people.clone(), self.lists_accounts)
    }
}

/// Rebuilds one row of the roster. The student's first alias came from that row, and the others from the download.
fn person(row: usize, student: &Student, results: &Report) -> Person {
    let own = student.aliases.first().cloned().unwrap_or_default();
    let ids = own.ids;
    let is_teams = |alias: &&Alias| {
        let has_other_number =
            alias.participant.as_ref().zip(own.participant.as_ref()).is_some_and(|(one, other)| one != other);
        has_other_number || results.students.iter().filter(|other| other.aliases.contains(alias)).count() > 1
    };
    let (of_teams, personal): (Vec<&Alias>, Vec<&Alias>) = student.aliases.iter().partition(is_teams);
    let other_ids = personal.iter().flat_map(|alias| alias.ids.iter().chain(&alias.account));
    // A person with a participant number and no further id would get the name for a key.
    let id_as_key = student.id.iter().filter(|id| **id == student.key);
    // The name that comes with an account number may be a team's.
    let mut names = personal.iter().filter(|alias| alias.account.is_none()).filter_map(|alias| alias.name.clone());
    let mut own_results = results.results.iter().filter(|outcome| outcome.student.as_ref() == Some(&student.key));
    Person {
        row,
        other_ids: other_ids.filter(|id| !ids.contains(id)).chain(id_as_key).cloned().collect(),
        ids,
        name: student.name.clone(),
        other_name: names.find(|name| Some(name) != student.name.as_ref()),
        participant: own.participant.clone(),
        teams: of_teams.iter().filter_map(|alias| alias.team.clone()).collect(),
        timing: own_results.find_map(|outcome| outcome.hand_in.as_ref()).map(SheetTiming::of_saved).unwrap_or_default(),
    }
}
