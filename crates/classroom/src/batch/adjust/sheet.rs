//! Reads the `--adjust` sheet. Whatever in it cannot be used is an error that names its row.

use crate::batch::{
    lms,
    roster::{self, Columns, Person},
    sheet::{self, Sheet, Table},
    time::Due,
};
use grade_base::{
    diagnostic::{self, Diagnostic},
    text::escape,
};
use grade_report::record::Points;
use serde::{Deserialize, Serialize};

/// The headings of each column, as `words::fold` gives them. The first of each list is the documented one.
const PROBLEM: &[&str] = &["problem", "problemid", "task", "문제"];
const SCORE: &[&str] = &["score", "points", "grade", "mark", "override", "점수"];
const COMMENT: &[&str] = &["comment", "comments", "feedback", "코멘트"];
const DUE: &[&str] = &["due", "duedate", "deadline", "extension", "마감"];

pub(crate) struct Adjustments {
    pub(super) file: String,
    pub(super) rows: Vec<Row>,
    /// A warning for each column that is not read.
    pub(super) warnings: Vec<String>,
}

/// One row that is not blank. Its cells are parsed, and its student is not yet looked up.
pub(super) struct Row {
    /// The row's number from 1, as a spreadsheet shows it.
    pub number: usize,
    pub student: Person,
    pub problem: Option<String>,
    pub score: Option<Score>,
    pub comment: Option<String>,
    pub due: Option<String>,
}

/// An overriding score. A percentage follows the problem's weight when that changes, and points do not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, derive_more::Display)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Score {
    Points(f64),
    #[display("{_0}%")]
    Percent(f64),
}

impl Score {
    pub(crate) fn points(self, maximum: Points) -> Points {
        match self {
            Self::Points(points) => Points(points),
            Self::Percent(percent) => Points(maximum.0 * percent / 100.0),
        }
    }
}

struct Layout {
    header: usize,
    student: Columns,
    problem: Option<usize>,
    score: Option<usize>,
    comment: Option<usize>,
    due: Option<usize>,
}

/// Reads the first table that has the headings.
pub(crate) fn read(sheet: &Sheet) -> Result<Adjustments, Diagnostic> {
    let found = sheet.tables.iter().find_map(|table| Some((table, Layout::find(table)?)));
    let (table, layout) = found.ok_or_else(|| {
        Diagnostic::new(format!("{} lacks the headings of a sheet of adjustments", sheet.name))
            .fix("give it the column `student`, and any of `problem`, `score`, `comment` and `due`")
    })?;
    let unread = layout.unread_headings(table).map_err(|fault| in_row(&sheet.name, layout.header + 1, fault))?;
    let mut rows = Vec::new();
    for row in layout.header + 1..table.rows.len() {
        let is_blank = table.rows[row].iter().all(String::is_empty);
        if !is_blank && table.rows[row] != table.rows[layout.header] {
            rows.push(layout.row(table, row).map_err(|fault| in_row(&sheet.name, row + 1, fault))?);
        }
    }
    let warnings = unread.iter().map(|heading| format!("the column `{heading}` of {} is not read", sheet.name));
    Ok(Adjustments { file: sheet.name.clone(), rows, warnings: warnings.collect() })
}

pub(super) fn in_row(file: &str, number: usize, fault: Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("{file}, row {number}: {}", fault.message), ..fault }
}

impl Layout {
    fn find(table: &Table) -> Option<Self> {
        (0..table.rows.len().min(roster::SEARCHED_ROWS)).find_map(|header| {
            let headings: Vec<String> = table.rows[header].iter().map(|cell| roster::heading(cell)).collect();
            let column = |known: &[&str]| known.iter().find_map(|name| headings.iter().position(|own| own == name));
            let mut student = Columns::by_headings(table, header);
            if let Some(only) = column(&["student"]) {
                student = Columns { name: vec![only], ..Columns::default() };
            }
            let has_student = !student.ids.is_empty() || !student.name.is_empty();
            let [problem, score, comment, due] = [PROBLEM, SCORE, COMMENT, DUE].map(column);
            let layout = Self { header, student, problem, score, comment, due };
            (has_student && score.or(comment).or(due).is_some()).then_some(layout)
        })
    }

    /// The headings of columns that are not read. A repeated or misspelt one is an error, as its column would be lost.
    fn unread_headings(&self, table: &Table) -> Result<Vec<String>, Diagnostic> {
        let read = [self.problem, self.score, self.comment, self.due];
        let documented = [PROBLEM[0], SCORE[0], COMMENT[0], DUE[0]];
        let identity = Columns::by_headings(table, self.header);
        let mut unread = Vec::new();
        for (column, cell) in table.rows[self.header].iter().enumerate() {
            let folded = roster::heading(cell);
            if cell.is_empty() || read.contains(&Some(column)) || identity.identifies(column) {
                continue;
            } else if documented.contains(&folded.as_str()) {
                return Err(Diagnostic::new(format!("two columns are headed `{folded}`")).fix("keep one of them"));
            }
            let absent = documented.iter().zip(read).filter(|(_, found)| found.is_none()).map(|(name, _)| *name);
            if let Some(meant) = diagnostic::near(&folded, absent).first() {
                let unknown = Diagnostic::new(format!("the heading `{}` is unknown", escape(cell)));
                return Err(unknown.fix(format!("did you mean `{meant}`?")));
            }
            unread.push(cell.clone());
        }
        Ok(unread)
    }

    fn row(&self, table: &Table, row: usize) -> Result<Row, Diagnostic> {
        let width = table.rows[self.header].iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if let Some(extra) = table.rows[row].iter().skip(width).find(|cell| !cell.is_empty()) {
            let message = format!("`{}` stands under no heading", escape(extra));
            return Err(Diagnostic::new(message).fix("put quotes around a cell that has the separator in it"));
        }
        let student = roster::person_in(table, &self.student, row, &lms::dialects());
        if student.describe().is_empty() {
            return Err(Diagnostic::new("it names no student").fix("repeat the student in each of their rows"));
        }
        let cell = |column: Option<usize>| Some(table.cell(row, column?)).filter(|cell| !["", "-"].contains(cell));
        Ok(Row {
            number: row + 1,
            student,
            problem: cell(self.problem).map(roster::whole_number),
            score: cell(self.score).map(score).transpose()?,
            comment: cell(self.comment).map(str::to_owned),
            due: cell(self.due).map(Due::parse).transpose().map_err(Diagnostic::new)?.map(|due| due.to_string()),
        })
    }
}

fn score(cell: &str) -> Result<Score, Diagnostic> {
    let read = match cell.strip_suffix('%') {
        Some(percent) => sheet::number(percent.trim_end()).map(Score::Percent),
        None => sheet::number(cell).map(Score::Points),
    };
    read.ok_or_else(|| {
        Diagnostic::new(format!("`{}` is not a score", escape(cell)))
            .fix("write the points that count, such as 85 or 7.5, or a share such as 85%")
    })
}
