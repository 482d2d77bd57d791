//! The rows of a list that are students.

use super::{Dialects, columns::Columns, timing::SheetTiming};
use crate::batch::{sheet::Table, words};
use grade_base::diagnostic::Diagnostic;
use grade_report::record::{Alias, Student};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// Folded labels of a spreadsheet's last lines. Some people have such a name too.
const TOTALS: &[&str] = &["total", "totals", "sum", "average", "합계", "총계", "평균"];

/// One student as a list has them. At least one of `ids` and `name` is present.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    pub row: usize,
    /// The student number, user name, mail address and the like. The first id is shown.
    pub ids: Vec<String>,
    pub name: Option<String>,
    /// The ids that a second list has for the student. They are matched, and never shown.
    pub other_ids: Vec<String>,
    pub other_name: Option<String>,
    pub participant: Option<String>,
    /// The student's team; or, where the team's column has an unknown heading, every cell that may be it.
    pub teams: Vec<String>,
    pub timing: SheetTiming,
}

impl Person {
    /// The person for a student of a graded class. `row` is the student's index in it.
    pub fn of(row: usize, student: &Student) -> Self {
        let aliases = || student.aliases.iter();
        let other_ids = aliases().flat_map(|alias| &alias.ids).chain([&student.key]);
        Self {
            row,
            ids: student.id.iter().cloned().collect(),
            name: student.name.clone(),
            other_ids: other_ids.cloned().collect(),
            other_name: aliases().filter(|alias| alias.has_namesake).find_map(|alias| alias.name.clone()),
            teams: aliases().filter_map(|alias| alias.team.clone()).collect(),
            ..Self::default()
        }
    }

    pub fn describe(&self) -> String {
        self.ids.first().into_iter().chain(&self.name).join(" ")
    }

    pub fn alias(&self) -> Alias {
        let Self { ids, name, participant, .. } = self.clone();
        Alias { ids, name, participant, ..Alias::default() }
    }

    pub fn all_ids(&self) -> impl Iterator<Item = &str> {
        self.ids.iter().chain(&self.other_ids).map(String::as_str)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.name.iter().chain(&self.other_name).map(String::as_str)
    }
}

/// A person for each row that has one.
pub(super) fn people(
    file: &str,
    table: &Table,
    columns: &Columns,
    dialects: &Dialects,
) -> Result<Vec<Person>, Diagnostic> {
    let heading = columns.header.map(|row| person_in(table, columns, row, dialects).describe());
    let is_listed = |person: &Person| {
        let shown = person.describe();
        // A remark below the list stands alone in the id column.
        let is_remark =
            person.name.is_none() && !columns.name.is_empty() && person.participant.is_none() && shown.contains(' ');
        let is_added_by_lms = dialects.iter().any(|dialect| has_label(table, person, &dialect.labels_of_other_rows()))
            || columns.requires_id && person.ids.is_empty();
        !words::fold(&shown).is_empty() && Some(&shown) != heading.as_ref() && !is_added_by_lms && !is_remark
    };
    let rows = columns.header.map_or(0, |row| row + 1)..table.rows.len();
    let listed: Vec<Person> = rows.map(|row| person_in(table, columns, row, dialects)).filter(is_listed).collect();
    let ordinary: Vec<&Person> = listed.iter().filter(|person| !has_label(table, person, TOTALS)).collect();
    let is_student = |person: &&Person| !has_label(table, person, TOTALS) || resembles_a_student(person, &ordinary);
    let people: Vec<Person> = listed.iter().filter(is_student).cloned().collect();
    for person in &people {
        if let Some(id) = person.ids.iter().find(|id| is_rounded(id)) {
            let message = format!("{file}: row {} has the id `{id}`, which a spreadsheet has rounded", person.row + 1);
            return Err(Diagnostic::new(message).fix("format that column as text and enter the ids again"));
        }
    }
    if people.is_empty() { Err(no_students(file)) } else { Ok(people) }
}

pub(crate) fn person_in(table: &Table, columns: &Columns, row: usize, dialects: &Dialects) -> Person {
    let cells = |columns: &[usize]| -> Vec<&str> {
        columns.iter().map(|column| table.cell(row, *column)).filter(|cell| !cell.is_empty()).collect()
    };
    let ids = cells(&columns.ids).into_iter().filter(|id| !is_placeholder(id));
    let mut person = Person {
        row,
        ids: ids.map(whole_number).collect(),
        name: Some(cells(&columns.name).join(" ")).filter(|name| !name.is_empty()),
        teams: cells(&columns.teams).into_iter().map(str::to_owned).collect(),
        timing: SheetTiming::read(table, columns, row),
        ..Person::default()
    };
    dialects.iter().for_each(|dialect| dialect.read_row(table, columns, &mut person));
    person
}

fn has_label(table: &Table, person: &Person, labels: &[&str]) -> bool {
    let mut cells = person.name.iter().chain(person.ids.first()).chain(table.rows[person.row].first());
    cells.any(|cell| labels.contains(&words::fold(cell).as_str()))
}

/// For a row with a word for totals in it: whether it also has a name, or an id like the others', as no total has.
fn resembles_a_student(person: &Person, ordinary: &[&Person]) -> bool {
    let is_total = |text: &str| TOTALS.contains(&words::fold(text).as_str());
    let is_name = |name: &String| name.starts_with(char::is_alphabetic) && !is_total(name);
    let other_ids = || ordinary.iter().flat_map(|other| &other.ids);
    let is_own_id = |id: &String| {
        let is_like_others = other_ids().any(|other| words::is_number(other) && other.len() == id.len());
        let is_a_count = *id == ordinary.len().to_string() || other_ids().any(|other| other == id);
        match words::is_number(id) {
            true => (is_like_others || id.len() > 3) && !is_a_count,
            false => id.contains(char::is_alphabetic) && !is_total(id),
        }
    };
    let is_amid_bare_names = ordinary.iter().all(|other| other.ids.is_empty() || other.name.is_none())
        && ordinary.last().is_some_and(|last| last.row > person.row);
    person.name.iter().any(is_name) || person.name.is_some() && person.ids.iter().any(is_own_id) || is_amid_bare_names
}

/// Restores an id that a spreadsheet or a script wrote as a number, such as `20251234.0` or `20,251,234`.
pub(crate) fn whole_number(id: &str) -> String {
    let id: &str = &id.nfkc().collect::<String>();
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| id.strip_suffix(zeros)).unwrap_or(id);
    let groups: Vec<&str> = whole.split([',', '.', ' ', '\'']).collect();
    let grouped = groups.len() == 1 || groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    if grouped && words::is_number(&groups.concat()) { groups.concat() } else { id.to_owned() }
}

fn is_placeholder(id: &str) -> bool {
    matches!(id, "-" | "#" | "n/a" | "N/A" | "NaN" | "#N/A") || id.starts_with('#') && id.ends_with(['!', '?'])
}

fn is_rounded(id: &str) -> bool {
    id.contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}

pub(super) fn no_students(file: &str) -> Diagnostic {
    Diagnostic::new(format!("{file} lists no students"))
        .fix("give it a row for each, under the headings `id` and `name`")
}
