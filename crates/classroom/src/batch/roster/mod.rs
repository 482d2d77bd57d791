//! The list of a class's students, and which of them a file's name means.

mod columns;
mod matching;
pub(super) mod names;
mod person;
mod saved;
#[cfg(test)]
mod tests;
mod timing;

use super::{
    sheet::{Sheet, Table},
    time::Due,
    words,
};
pub(super) use columns::{Columns, SEARCHED_ROWS, heading};
use grade_base::{diagnostic::Diagnostic, text};
use grade_report::record::{Report, Student};
pub(super) use matching::Match;
pub(super) use person::{Person, person_in, whole_number};
pub(super) use saved::SavedRoster;
use std::collections::{BTreeSet, HashMap};

/// Only this many rotations of a name's words are indexed.
const MAX_NAME_WORDS: usize = 12;

/// An index from folded text to positions in `Roster::people`.
type Index = HashMap<String, BTreeSet<usize>>;

/// What is peculiar to the lists of students that one LMS writes. Each dialect is asked about every sheet.
pub trait SheetDialect {
    /// Notes the columns that only this system's sheets have. Ids and names with a known heading are found already.
    fn recognise_columns(&self, _table: &Table, _columns: &mut Columns) {}

    /// Completes a person with what this system writes in their row.
    fn read_row(&self, _table: &Table, _columns: &Columns, _person: &mut Person) {}

    /// The folded labels of the rows that this system adds to a sheet, and that are no students.
    fn labels_of_other_rows(&self) -> Vec<&'static str> {
        Vec::new()
    }
}

type Dialects = [&'static dyn SheetDialect];

/// Students in the order of their list, with everything that they may be called indexed.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    pub people: Vec<Person>,
    /// The list's ids include the user numbers that the LMS puts in its file names.
    lists_accounts: bool,
    by_id: Index,
    by_name: Index,
    by_name_part: Index,
    by_participant: Index,
    by_team: Index,
}

impl Roster {
    /// Reads the first table with a known header, or else the first with any students.
    pub fn of(sheet: &Sheet, dialects: &Dialects) -> Result<Self, Diagnostic> {
        let headed = sheet.tables.iter().filter(|table| Columns::best_header(table).is_some());
        let found = headed.chain(&sheet.tables).find_map(|table| Some((table, Columns::find(table, None, dialects)?)));
        let (table, columns) = found.ok_or_else(|| person::no_students(&sheet.name))?;
        let mut people = person::people(&sheet.name, table, &columns, dialects)?;
        let mut rows = HashMap::new();
        for person in &people {
            let Some(id) = person.ids.first() else { continue };
            let first = *rows.entry(id).or_insert(person);
            if first.name != person.name {
                let (id, one, other) = (text::escape(id), first.row + 1, person.row + 1);
                let message = format!("{}: rows {one} and {other} give the id `{id}` to different names", sheet.name);
                return Err(Diagnostic::new(message).fix("correct one of them"));
            }
        }
        let mut seen = BTreeSet::new();
        people.retain(|person| person.ids.first().is_none_or(|id| seen.insert(id.clone())));
        Ok(Self::new(people, columns.lists_accounts))
    }

    /// A roster with a person for each student's row, even a repeated one.
    pub fn of_rows(file: &str, table: &Table, columns: &Columns, dialects: &Dialects) -> Result<Self, Diagnostic> {
        Ok(Self::new(person::people(file, table, columns, dialects)?, columns.lists_accounts))
    }

    /// A roster of a class's students, by which to look one of them up.
    pub fn of_students(students: &[Student]) -> Self {
        let people = students.iter().enumerate().map(|(place, student)| Person::of(place, student));
        Self::new(people.collect(), false)
    }

    /// The same people, also known by the numbers, names and teams that the LMS's sheet has for them.
    pub fn joined_with(&self, sheet: &Self) -> Self {
        let mut people = self.people.clone();
        for person in &mut people {
            let Match::One(found) = sheet.find(&person.alias()) else { continue };
            let listed = &sheet.people[found];
            person.other_ids.clone_from(&listed.ids);
            person.other_name.clone_from(&listed.name);
            person.participant = listed.participant.clone().or(person.participant.take());
            if !listed.teams.is_empty() {
                person.teams.clone_from(&listed.teams);
            }
        }
        Self::new(people, self.lists_accounts || sheet.lists_accounts)
    }

    fn new(people: Vec<Person>, lists_accounts: bool) -> Self {
        let mut roster = Self { lists_accounts, ..Self::default() };
        for (index, person) in people.iter().enumerate() {
            let add = |to: &mut Index, key: String| {
                if !key.is_empty() {
                    to.entry(key).or_default().insert(index);
                }
            };
            let mailboxes = person.all_ids().filter_map(|id| Some(id.split_once('@')?.0));
            for id in person.all_ids().chain(mailboxes) {
                add(&mut roster.by_id, words::fold(id));
            }
            for name in person.names() {
                // Any part may come first: `Doe, Jane` is `Jane Doe`.
                let mut parts = words::split(name);
                for _ in 0..parts.len().min(MAX_NAME_WORDS) {
                    add(&mut roster.by_name, words::join(&parts));
                    parts.rotate_left(1);
                }
                for part in names::parts(name) {
                    add(&mut roster.by_name_part, part);
                }
            }
            if let Some(number) = &person.participant {
                add(&mut roster.by_participant, words::fold(number));
            }
            for team in &person.teams {
                add(&mut roster.by_team, words::fold(team));
            }
        }
        Self { people, ..roster }
    }

    /// Whether the list has participant numbers, as a grading worksheet does.
    pub fn lists_participants(&self) -> bool {
        !self.by_participant.is_empty()
    }

    /// Adds the times and late marks of this list to the results, where the download gave none.
    pub fn add_times(&self, report: &mut Report) {
        let with_person = |student| Some((student, *self.people_of(student).first()?));
        let people: HashMap<&str, &Person> =
            report.students.iter().filter_map(with_person).map(|(student, person)| (&*student.key, person)).collect();
        let deadline = report.deadline.as_ref().and_then(|settings| Due::parse(settings.due.as_ref()?).ok());
        let dates: Vec<_> = self.people.iter().filter_map(|person| person.timing.due()).collect();
        let is_own = timing::own_due_dates(&dates, deadline.map(|due| due.moment));
        for outcome in &mut report.results {
            let person = outcome.student.as_deref().and_then(|key| people.get(key));
            let (Some(person), Some(hand_in)) = (person, &mut outcome.hand_in) else { continue };
            person.timing.complete(hand_in, &is_own);
            let others = hand_in.earlier.iter_mut().chain(&mut hand_in.later);
            let others = others.filter_map(|attempt| attempt.result.as_mut()?.hand_in.as_mut());
            others.for_each(|other| person.timing.complete(other, &is_own));
        }
    }

    /// A warning on the times of handing in that cannot be read.
    pub fn unreadable_times(&self) -> Option<String> {
        let mut faults = self.people.iter().filter_map(|person| Some((person.row + 1, person.timing.fault.as_ref()?)));
        let (row, fault) = faults.next()?;
        let count = text::counted(1 + faults.count(), "time");
        Some(format!("the sheet has {count} that cannot be used for lateness, the first in row {row}: {fault}"))
    }

    /// Whether a word is a student's id, or one word of a name.
    pub fn has_word(&self, word: &str) -> bool {
        let word = words::fold(word);
        self.by_name_part.contains_key(&word) || self.by_id.contains_key(&word)
    }
}
