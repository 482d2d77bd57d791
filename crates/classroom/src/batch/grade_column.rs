//! What a sheet says about the grades in one column: how many points are full marks, and how numbers are written.

use super::{
    roster::Columns,
    sheet::{self, Table},
    words,
};
use regex_lite::Regex;

/// Columns that may hold `1,2` and are no grades.
const NOT_GRADES: &[&str] = &["section", "sections", "group", "groups", "class", "team", "room", "분반", "gruppe"];

pub(crate) struct GradeColumn<'a> {
    pub table: &'a Table,
    pub columns: &'a Columns,
    pub header: usize,
    pub column: usize,
    /// The students' rows.
    pub rows: Vec<usize>,
}

impl<'a> GradeColumn<'a> {
    /// The decimal mark of this column and its maximum, or else that of the sheet's other grades.
    pub(crate) fn decimal_mark(&self, maximum: Option<&'a str>, is_comma_separated: bool) -> char {
        let own = self.cells(self.column).chain(maximum).find_map(mark_of);
        let holds_grades = |column: &usize| {
            let is_other = self.columns.identifies(*column) || NOT_GRADES.contains(&self.heading(*column).as_str());
            let numbers = self.cells(*column).filter(|cell| sheet::number(cell).is_some()).count();
            !is_other && numbers * 2 >= self.cells(*column).count()
        };
        let grades = (0..self.table.rows[self.header].len()).filter(holds_grades).flat_map(|column| self.cells(column));
        // In a comma-separated file, `1,2` is likelier a list than a grade: an LMS writes two digits after a decimal
        // comma.
        let shows_decimal_mark =
            |cell: &&str| !is_comma_separated || cell.split_once(',').is_none_or(|(_, end)| end.len() == 2);
        let marks: Vec<char> = grades.filter(shows_decimal_mark).filter_map(mark_of).collect();
        own.unwrap_or(if marks.contains(&',') && !marks.contains(&'.') { ',' } else { '.' })
    }

    /// The number that stands in the heading where `pattern` has `NUMBER`.
    pub(crate) fn number_in_heading(&self, pattern: &str) -> Option<&'a str> {
        let regex = Regex::new(&format!("(?i){}", pattern.replace("NUMBER", r"(\d+(?:[.,]\d+)?)"))).ok()?;
        let parts = regex.captures(self.table.cell(self.header, self.column))?;
        parts.iter().skip(1).flatten().next().map(|number| number.as_str())
    }

    pub(crate) fn heading(&self, column: usize) -> String {
        words::fold(self.table.cell(self.header, column))
    }

    pub(crate) fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> {
        self.rows.iter().map(move |row| self.table.cell(*row, column)).filter(|cell| !cell.is_empty())
    }
}

fn mark_of(cell: &str) -> Option<char> {
    sheet::number(cell).and(cell.chars().find(|letter| matches!(letter, '.' | ',')))
}
