//! The tables that the CSV and xlsx files share.

use super::{
    adjustment,
    gradebook::{Gradebook, Row, is_late},
};
use crate::record::{Failure, FileAccount, Outcome, Points, Report, Verdict};
use grade_base::text::{clip, escape};

/// Texts are cut to this length, because a spreadsheet's cell holds 32,767 UTF-16 units.
const MAX_CHARACTERS: usize = 16_000;

pub(crate) struct Sheet {
    pub name: &'static str,
    pub headers: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

pub(crate) enum Cell {
    Empty,
    /// One printable line.
    Text(String),
    Number(f64),
    Verdict(Verdict),
}

impl Cell {
    fn text(text: &str) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(clip(&escape(text), MAX_CHARACTERS)) }
    }

    fn optional(text: &Option<String>) -> Self {
        Self::text(text.as_deref().unwrap_or_default())
    }

    /// A number, rounded to the hundredth as in every other format.
    fn number(number: Option<Points>) -> Self {
        number.map_or(Self::Empty, |number| Self::Number(number.rounded().0))
    }
}

/// A heading, and how to get its cell from a row.
struct Column<'a, R> {
    heading: String,
    cell: Box<dyn Fn(&R) -> Cell + 'a>,
}

fn column<'a, R>(heading: &str, cell: impl Fn(&R) -> Cell + 'a) -> Column<'a, R> {
    Column { heading: escape(heading), cell: Box::new(cell) }
}

impl Sheet {
    fn new<R>(name: &'static str, columns: Vec<Column<R>>, rows: &[R]) -> Self {
        let rows = rows.iter().map(|row| columns.iter().map(|column| (column.cell)(row)).collect()).collect();
        Self { name, rows, headers: columns.into_iter().map(|column| column.heading).collect() }
    }

    /// A row per student; none when the report is not a class's.
    pub(crate) fn grades(report: &Report) -> Option<Self> {
        let book = Gradebook::of(report);
        let mut columns = vec![
            column("student", |row: &Row| Cell::text(&row.student.key)),
            column("id", |row: &Row| Cell::optional(&row.student.id)),
            column("name", |row: &Row| Cell::optional(&row.student.name)),
        ];
        for (place, problem) in book.problems.iter().enumerate() {
            let of_result = |name: &str, cell: fn(&Outcome) -> Cell| {
                let heading = format!("{} {name}", problem.id);
                column(&heading, move |row: &Row| row.entries[place].map_or(Cell::Empty, |entry| cell(entry.outcome)))
            };
            columns.extend([of_result("verdict", verdict), of_result("score", score)]);
            if has_adjustments(report) {
                columns.extend([of_result("raw score", raw_score), of_result("penalty", penalty)]);
            }
        }
        columns.extend([
            column("total", |row: &Row| Cell::number(row.total())),
            column("max_total", |_| Cell::number(Some(book.max_total()))),
            column("notes", |row| Cell::text(&remarks(row))),
        ]);
        (!book.rows.is_empty()).then(|| Self::new("Grades", columns, &book.rows))
    }

    /// A row per result.
    pub(crate) fn results(report: &Report) -> Self {
        let mut columns: Vec<Column<Outcome>> = vec![
            column("student", |row: &Outcome| Cell::optional(&row.student)),
            column("submission", |row: &Outcome| Cell::text(&row.submission)),
            column("problem", |row: &Outcome| Cell::text(&row.problem)),
            column("language", |row: &Outcome| Cell::optional(&row.language)),
            column("verdict", verdict),
            column("score", score),
            column("max_score", |row: &Outcome| Cell::number(Some(row.max_score))),
            column("passed", |row: &Outcome| Cell::Number(row.cases.passed as f64)),
            column("cases", |row: &Outcome| Cell::Number(row.cases.total as f64)),
            column("cpu_ms", |row: &Outcome| Cell::number(row.usage.cpu_ms.map(Points))),
            column("memory_kib", |row: &Outcome| Cell::number(row.usage.memory_kib.map(|kib| Points(kib as f64)))),
            column("input", |row: &Outcome| row.failure_for_teacher().map_or(Cell::Empty, input)),
            column("failure", |row: &Outcome| Cell::text(row.failure_for_teacher().map_or("", |it| &it.summary))),
            column("notes", notes),
        ];
        if has_adjustments(report) {
            columns.extend([column("raw_score", raw_score), column("penalty", penalty)]);
        }
        Self::new("Results", columns, &report.results)
    }

    /// A row per file of the download; none when there was no download.
    pub(crate) fn files(report: &Report) -> Option<Self> {
        let columns = vec![
            column("file", |file: &FileAccount| Cell::text(&file.path)),
            column("fate", |file: &FileAccount| Cell::text(&file.fate.to_string())),
            column("student", |file: &FileAccount| Cell::optional(&file.student)),
            column("problem", |file: &FileAccount| Cell::optional(&file.problem)),
            column("reason", |file: &FileAccount| Cell::optional(&file.reason)),
            column("choices", |file: &FileAccount| Cell::text(&file.choices.join("; "))),
        ];
        (!report.files.is_empty()).then(|| Self::new("Files", columns, &report.files))
    }
}

fn verdict(outcome: &Outcome) -> Cell {
    Cell::Verdict(outcome.verdict)
}

fn score(outcome: &Outcome) -> Cell {
    Cell::number(outcome.score)
}

fn raw_score(outcome: &Outcome) -> Cell {
    Cell::number(outcome.adjustment.as_ref().map_or(outcome.score, |adjustment| adjustment.raw_score))
}

fn penalty(outcome: &Outcome) -> Cell {
    Cell::number(outcome.adjustment.as_ref().and_then(|adjustment| adjustment.penalty))
}

fn input(failure: &Failure) -> Cell {
    let input = failure.input.as_deref().unwrap_or_default().trim_end_matches('\n');
    Cell::text(&(clip(input, 200) + &super::phrase::beside_input(failure)))
}

fn notes(outcome: &Outcome) -> Cell {
    let explanation = Vec::from_iter(outcome.explanation().map(super::explanation::located));
    Cell::text(&[&explanation[..], &outcome.advice.notes].concat().join(" "))
}

/// Raw scores and penalties get columns only where there are adjustments, so that a plain gradebook stays plain.
fn has_adjustments(report: &Report) -> bool {
    report.deadline.is_some() || report.results.iter().any(|outcome| outcome.adjustment.is_some())
}

fn remarks_on(outcome: &Outcome) -> Vec<String> {
    let Some(changes) = &outcome.adjustment else {
        return Vec::from_iter(is_late(outcome).then(|| "late".to_owned()));
    };
    let by_teacher = changes.override_score.map(|_| "set by the teacher".to_owned());
    let comment = changes.comment.as_ref().map(|comment| format!("comment: {comment}"));
    [adjustment::lateness(outcome), by_teacher, comment].into_iter().flatten().collect()
}

/// What a teacher should know before importing the row.
fn remarks(row: &Row) -> String {
    let mut remarks = Vec::new();
    if row.student.on_roster == Some(false) {
        remarks.push("not on the roster".to_owned());
    }
    for outcome in row.outcomes() {
        remarks.extend(remarks_on(outcome).iter().map(|remark| format!("{} {remark}", outcome.problem)));
    }
    remarks.extend(row.student.total_override.map(|_| "total set by the teacher".to_owned()));
    remarks.extend(row.student.comment.as_ref().map(|comment| format!("comment: {comment}")));
    if row.is_incomplete() {
        remarks.push("no total until every problem is graded".to_owned());
    }
    remarks.join("; ")
}
