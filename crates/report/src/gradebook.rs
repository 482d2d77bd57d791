//! The results arranged as a teacher reads them: a row per student and a column per problem.

use crate::record::{Outcome, Points, ProblemFacts, Report, Student, Verdict};
use std::collections::HashMap;

pub struct Gradebook<'a> {
    pub problems: &'a [ProblemFacts],
    /// Empty when the report is not a class's.
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub student: Student,
    /// The result for each problem. None where the run was interrupted, or was one shard of several.
    pub entries: Vec<Option<IndexedOutcome<'a>>>,
}

#[derive(Clone, Copy)]
pub struct IndexedOutcome<'a> {
    /// The index into `Report::results`.
    pub index: usize,
    pub outcome: &'a Outcome,
}

impl<'a> Gradebook<'a> {
    pub fn of(report: &'a Report) -> Self {
        let is_class = !report.students.is_empty() || report.results.iter().any(|outcome| outcome.student.is_some());
        let problems = &report.problems[..];
        let columns: HashMap<&str, usize> = problems.iter().map(|problem| &*problem.id).zip(0..).collect();
        let empty_row = |student: Student| Row { student, entries: vec![None; problems.len()] };
        let mut rows: Vec<Row> = report.students.iter().cloned().map(empty_row).collect();
        let mut places: HashMap<&str, usize> = report.students.iter().map(|student| &*student.key).zip(0..).collect();
        for (index, outcome) in report.results.iter().enumerate().filter(|_| is_class) {
            let key = outcome.student.as_deref().unwrap_or(&outcome.submission);
            let place = *places.entry(key).or_insert_with(|| {
                rows.push(empty_row(Student { key: key.to_owned(), ..Student::default() }));
                rows.len() - 1
            });
            // A problem that could not be loaded has no column.
            if let Some(column) = columns.get(&*outcome.problem) {
                rows[place].entries[*column] = Some(IndexedOutcome { index, outcome });
            }
        }
        Self { problems, rows }
    }

    pub fn max_total(&self) -> Points {
        Points(self.problems.iter().map(|problem| problem.max_score.rounded().0).sum()).rounded()
    }
}

impl Row<'_> {
    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.entries.iter().flatten().map(|entry| entry.outcome)
    }

    /// Whether work of this student's may still earn points.
    pub fn is_incomplete(&self) -> bool {
        let awaits_score = |outcome: &Outcome| outcome.verdict == Verdict::Ng && outcome.score.is_none();
        let has_gap = self.entries.iter().any(|entry| entry.is_none_or(|entry| awaits_score(entry.outcome)));
        has_gap && self.student.total_override.is_none()
    }

    /// The student's total. None when nothing was handed in, or while the row is incomplete and the sum may be too low.
    pub fn total(&self) -> Option<Points> {
        self.student.total_override.or_else(|| self.sum())
    }

    /// The sum of the scores as they are shown, so that a row adds up.
    fn sum(&self) -> Option<Points> {
        let scores = self.outcomes().filter_map(|outcome| outcome.score);
        let sum = scores.map(|score| score.rounded().0).reduce(|a, b| a + b)?;
        (!self.is_incomplete()).then(|| Points(sum).rounded())
    }

    pub fn name(&self) -> &str {
        self.student.name.as_deref().unwrap_or(&self.student.key)
    }

    /// The id, unless it stands in for the name already.
    pub fn id(&self) -> Option<&str> {
        self.student.id.as_deref().filter(|id| *id != self.name())
    }
}

/// Whether work is late: by the student's own deadline where there is one, and otherwise by the LMS's mark.
pub fn is_late(outcome: &Outcome) -> bool {
    match outcome.adjustment.as_ref().and_then(|adjustment| adjustment.late_seconds) {
        Some(seconds) => seconds > 0,
        None => outcome.hand_in.as_ref().is_some_and(|hand_in| hand_in.late),
    }
}
