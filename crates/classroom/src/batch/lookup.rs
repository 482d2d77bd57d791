//! Finds the student whom the teacher means, by key, id, name or team.

use super::{
    roster::{Match, Roster},
    words,
};
use grade_base::{
    diagnostic::{self, Diagnostic},
    text,
};
use grade_report::record::{Alias, Student};
use itertools::Itertools;

pub(super) struct Lookup<'a> {
    students: &'a [Student],
    roster: Roster,
}

impl<'a> Lookup<'a> {
    pub(super) fn new(students: &'a [Student]) -> Self {
        Self { students, roster: Roster::of_students(students) }
    }

    /// The index of the student whom a text names, or the indices of a team's members.
    pub(super) fn by_text(&self, typed: &str) -> Result<Vec<usize>, Diagnostic> {
        let has_key = |student: &Student| student.key.to_lowercase() == typed.to_lowercase();
        if let Some(place) = self.students.iter().position(has_key) {
            return self.students_in(self.with_namesakes(place), typed);
        }
        let text = Some(typed.to_owned());
        let readings = [
            Alias { ids: vec![typed.to_owned()], ..Alias::default() },
            Alias { name: text.clone(), ..Alias::default() },
            Alias { team: text, ..Alias::default() },
        ];
        let mut matches = readings.iter().map(|alias| self.roster.find(alias));
        self.students_in(matches.find(|found| *found != Match::Nobody).unwrap_or(Match::Nobody), typed)
    }

    /// This student; or all with the same name, if that name is the key and so does not tell them apart.
    fn with_namesakes(&self, place: usize) -> Match {
        let Student { key, id, name, .. } = &self.students[place];
        let is_keyed_by_name = name.as_ref() == Some(key) && id.as_ref().is_some_and(|id| id != key);
        let has_name = |other: &Student| other.name.as_deref().map(words::fold) == Some(words::fold(key));
        let namesakes = self.students.iter().positions(|other| is_keyed_by_name && has_name(other)).collect_vec();
        if namesakes.len() > 1 { Match::Ambiguous(namesakes) } else { Match::One(place) }
    }

    /// Finds the student of a row that has both an id and a name, which must not disagree.
    pub(super) fn by_alias(&self, alias: &Alias, shown: &str) -> Result<Vec<usize>, Diagnostic> {
        self.students_in(self.roster.find(alias), shown)
    }

    fn students_in(&self, found: Match, typed: &str) -> Result<Vec<usize>, Diagnostic> {
        let shown = text::escape(typed);
        match found {
            Match::One(place) | Match::TeamMember(place) => Ok(vec![place]),
            Match::Team(places) => Ok(places),
            Match::Ambiguous(places) => {
                let choices: Vec<String> = places.iter().map(|place| self.describe(*place)).collect();
                Err(Diagnostic::new(format!("it is not sure who `{shown}` is: {}", choices.join(" or ")))
                    .fix("write the student's id, or else what the first column of grades.csv has"))
            }
            Match::Nobody => {
                let known = self.students.iter().flat_map(|student| student.name.iter().chain([&student.key]));
                let fix = match diagnostic::near(typed, known.map(String::as_str)).first() {
                    Some(meant) => format!("did you mean `{}`?", text::escape(meant)),
                    None => "--dry-run lists the students".to_owned(),
                };
                Err(Diagnostic::new(format!("there is no student `{shown}`")).fix(fix))
            }
        }
    }

    fn describe(&self, place: usize) -> String {
        let student = &self.students[place];
        let label = student.label();
        let unshown_id = student.id.as_ref().filter(|id| !label.contains(*id));
        text::escape(&unshown_id.map_or(label.clone(), |id| format!("{id} {label}")))
    }
}
