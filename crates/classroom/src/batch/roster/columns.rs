//! Finds the header of a list of students, and which columns say who is who.

use super::Dialects;
use crate::batch::{sheet::Table, words};
use itertools::Itertools;

/// How many rows are searched for the header, as title rows may stand above it.
pub(crate) const SEARCHED_ROWS: usize = 50;

/// The folded headings of id columns. Reports show the id of the first one that is present.
const IDS: &[&str] = &[
    "학번",
    "studentid",
    "studentnumber",
    "studentno",
    "sid",
    "sisuserid",
    "orgdefinedid",
    "idnumber",
    "matrikelnummer",
    "id",
    "userid",
    "canvasuserid",
    "username",
    "user",
    "login",
    "loginid",
    "sisloginid",
    "netid",
    "githubusername",
    "github",
    "아이디",
    "사용자id",
    "사용자아이디",
    "identifier",
    "email",
    "emailaddress",
    "이메일",
    "이메일주소",
];
/// Columns with these headings mostly number the rows, so they serve as ids only where there is no other id.
const ROW_NUMBERS: &[&str] = &["번호", "no", "number", "nr"];
const FULL_NAMES: &[&str] =
    &["fullname", "studentname", "성명", "학생명", "학생이름", "전체이름", "vollständigername", "nomcomplet"];
const NAMES: &[&str] = &["name", "student", "이름", "학생", "nom", "nombre"];
const GIVEN_NAMES: &[&str] = &["firstname", "givenname", "first", "vorname", "prénom"];
const FAMILY_NAMES: &[&str] = &["lastname", "surname", "familyname", "last", "성", "nachname"];
const TEAMS: &[&str] = &[
    "team",
    "teamname",
    "groupname",
    "group",
    "gruppe",
    "groupe",
    "grupo",
    "gruppo",
    "groep",
    "팀",
    "모둠",
    "그룹",
    "조",
];

/// The folded headings of the column with the time of handing in.
const TIMES: &[&str] = &[
    "lastmodifiedsubmission",
    "submissiontime",
    "submissiondate",
    "submittedat",
    "submitted",
    "zuletztgeändertabgabe",
    "dernièremodificationtravailremis",
    "últimamodificaciónentrega",
    "ultimamodificaconsegna",
    "últimamodificaçãoenvio",
    "제출일시",
    "제출시각",
];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Columns {
    pub header: Option<usize>,
    pub ids: Vec<usize>,
    /// The parts of the name, in order.
    pub name: Vec<usize>,
    /// The column with the LMS's own number for each student in this assignment, such as `Participant 123`.
    pub participant: Option<usize>,
    /// The column of teams. In a sheet with participants and no known heading for it, every column that may be it.
    pub teams: Vec<usize>,
    /// The ids include the user numbers that the LMS puts in its file names.
    pub lists_accounts: bool,
    /// The LMS gives every student an id, so a row without one is no student.
    pub requires_id: bool,
    /// The time of handing in.
    pub time: Option<usize>,
    /// The LMS's words on the submission, such as how late it is.
    pub status: Option<usize>,
    /// Each student's own deadline.
    pub due: Option<usize>,
}

impl Columns {
    /// Finds the columns that identify students. `header` is the row of headings, if the caller knows it.
    pub fn find(table: &Table, header: Option<usize>, dialects: &Dialects) -> Option<Self> {
        let mut columns = match header {
            Some(row) => Self::by_headings(table, row),
            None => {
                Self::best_header(table).unwrap_or_else(|| Self { header: unknown_header(table), ..Self::default() })
            }
        };
        let filled = |column: &usize| !table.values_below(columns.header, *column).is_empty();
        columns.ids = columns.ids.iter().copied().filter(filled).collect();
        columns.time = columns.headed(table, TIMES);
        dialects.iter().for_each(|dialect| dialect.recognise_columns(table, &mut columns));
        columns.complete_by_content(table);
        (columns.count() > 0).then_some(columns)
    }

    pub fn best_header(table: &Table) -> Option<Self> {
        let rows = (0..table.rows.len().min(SEARCHED_ROWS)).rev().map(|row| Self::by_headings(table, row));
        rows.filter(|columns| columns.count() > 0).max_by_key(Self::count)
    }

    /// The first column whose folded heading is one of these.
    pub fn headed(&self, table: &Table, known: &[&str]) -> Option<usize> {
        table.rows[self.header?].iter().position(|cell| known.contains(&words::fold(cell).as_str()))
    }

    pub fn identifies(&self, column: usize) -> bool {
        self.ids.contains(&column) || self.name.contains(&column) || self.participant == Some(column)
    }

    fn count(&self) -> usize {
        self.ids.len() + self.name.len()
    }

    pub fn by_headings(table: &Table, row: usize) -> Self {
        let headings: Vec<String> = table.rows[row].iter().map(|cell| heading(cell)).collect();
        let all = |known: &[&str]| -> Vec<usize> {
            known.iter().filter_map(|name| headings.iter().position(|heading| heading == name)).collect()
        };
        let first = |known: &[&str]| all(known).first().copied();
        let name = match (first(FULL_NAMES), first(GIVEN_NAMES), first(NAMES), first(FAMILY_NAMES)) {
            (Some(full), ..) => vec![full],
            (None, Some(given), name, family) => [Some(given), family.or(name)].into_iter().flatten().collect(),
            (None, None, name, family) => [family, name].into_iter().flatten().collect(),
        };
        let ids = Some(all(IDS)).filter(|ids| !ids.is_empty()).unwrap_or_else(|| all(ROW_NUMBERS));
        Self { header: Some(row), ids, name, teams: first(TEAMS).into_iter().collect(), ..Self::default() }
    }

    /// Recognises columns by their cells, where the headings are absent or in an unknown language.
    fn complete_by_content(&mut self, table: &Table) {
        let values = |column: usize| table.values_below(self.header, column);
        let width = table.rows.iter().map(Vec::len).max().unwrap_or(0);
        let most = |column: usize, test: fn(&str) -> bool| {
            let values = values(column);
            values.iter().filter(|value| test(value)).count() * 2 > values.len()
        };
        let distinct = |column: usize| values(column).iter().unique().count() * 4 > values(column).len() * 3;
        let unknown = self.count() == 0;
        if self.name.is_empty() && (unknown || self.participant.is_some()) {
            let wordy = |value: &str| value.chars().any(char::is_alphabetic) && !value.contains('@');
            let named = |value: &str| !value.chars().any(|character| character.is_ascii_digit()) || value.contains(' ');
            let is_free = |column: &usize| !self.identifies(*column) && !self.teams.contains(column);
            let free = (0..width).filter(|column| is_free(column) && most(*column, wordy) && distinct(*column));
            self.name.extend(free.rev().max_by_key(|column| most(*column, named)));
        }
        if unknown {
            let coded = |value: &str| value.contains('@') || value.chars().any(|character| character.is_ascii_digit());
            let counts_rows =
                |column: usize| values(column).iter().zip(1..).all(|(value, row)| *value == row.to_string());
            // Columns to the right of the first few are marks, which would match ids by chance.
            let free = (0..width.min(3))
                .filter(|column| !self.identifies(*column) && most(*column, coded) && distinct(*column));
            self.ids.extend(free.min_by_key(|column| counts_rows(*column)));
        }
        if let Some(column) = self.participant {
            self.ids.retain(|other| *other != column);
            self.ids.push(column);
            if self.teams.is_empty() {
                self.teams = (0..width).filter(|column| !self.identifies(*column)).collect();
            }
        }
    }
}

/// A heading as `words::fold` gives it, without any remark in brackets.
pub(crate) fn heading(cell: &str) -> String {
    words::fold(cell.split(['(', '[']).next().unwrap_or_default())
}

/// Guesses a header in an unknown language: the first row with several cells, if it has no digit in a column where the
/// next row has one.
fn unknown_header(table: &Table) -> Option<usize> {
    let mut wide =
        table.rows.iter().enumerate().filter(|(_, row)| row.iter().filter(|cell| !cell.is_empty()).count() > 1);
    let ((first, top), (_, next)) = (wide.next()?, wide.next()?);
    let has_digit = |cell: &String| cell.bytes().any(|byte| byte.is_ascii_digit());
    let headed = top.iter().zip(next).any(|(top, next)| !top.is_empty() && !has_digit(top) && has_digit(next));
    if headed { Some(first) } else { first.checked_sub(1) }
}
