//! `--adjust`: the teacher's overrides, comments and extensions, and the scores that follow from them and the deadline.

mod attempts;
mod scores;
mod sheet;

use super::{lms::SYSTEMS, lookup::Lookup, roster, words};
pub(super) use attempts::other_results;
use grade_base::{diagnostic::Diagnostic, text::escape};
use grade_report::{
    gradebook::Gradebook,
    record::{Adjustment, Outcome, ProblemFacts, Report, Student},
};
use itertools::Itertools;
pub(super) use scores::{compute_scores, weigh};
use serde::{Deserialize, Serialize};
use sheet::Row;
pub(super) use sheet::{Adjustments, Score, read};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Whom an adjustment is for: an index into the report's students, and one into its problems or None for the whole
/// assignment.
type Target = (usize, Option<usize>);

/// The teacher's score, comment and extension for one `Target`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ruling {
    pub score: Option<Score>,
    pub comment: Option<String>,
    pub due: Option<String>,
    /// The comment may be for one member of a team, so it stays out of an upload that the whole team would see.
    pub may_be_private: bool,
}

impl Adjustments {
    /// Finds the student and the problem of each row in a class, which needs no results. Also returns warnings.
    pub(super) fn resolve(&self, report: &Report) -> Result<(BTreeMap<Target, Ruling>, Vec<String>), Diagnostic> {
        let mut warnings = self.warnings.clone();
        let lookup = Lookup::new(&report.students);
        let max_total = Gradebook::of(report).max_total();
        let mut rulings: BTreeMap<Target, Ruling> = BTreeMap::new();
        // The last row that gave each target a score or a deadline, and the comments that it has.
        let (mut score_rows, mut due_rows, mut comments) = (HashMap::new(), HashMap::new(), HashSet::new());
        for row in &self.rows {
            let in_row = |fault| sheet::in_row(&self.file, row.number, fault);
            let students = students(row, &lookup).map_err(in_row)?;
            let problem =
                row.problem.as_deref().map(|name| problem(name, &report.problems)).transpose().map_err(in_row)?;
            // With one problem, its score is the total.
            let scored = problem.or((report.problems.len() == 1).then_some(0));
            let maximum = scored.map_or(max_total, |problem| report.problems[problem].max_score);
            let points = row.score.map(|score| score.points(maximum));
            if let Some(points) = points.filter(|points| *points > maximum) {
                warnings.push(format!("{}, row {}: {points} is more than the full {maximum}", self.file, row.number));
            }
            let conflict = |other: &Row, what: &str| {
                let message = format!("row {} gives this student another {what}", other.number);
                in_row(Diagnostic::new(message).fix("keep one of them"))
            };
            for student in students {
                if row.score.is_some() {
                    match score_rows.insert((student, scored), row) {
                        Some(other) if other.score != row.score => return Err(conflict(other, "score")),
                        _ => rulings.entry((student, scored)).or_default().score = row.score,
                    }
                }
                if row.due.is_some() {
                    match due_rows.insert((student, problem), row) {
                        Some(other) if other.due != row.due => return Err(conflict(other, "deadline")),
                        _ => rulings.entry((student, problem)).or_default().due.clone_from(&row.due),
                    }
                }
                let Some(comment) = &row.comment else { continue };
                let ruling = rulings.entry((student, problem)).or_default();
                ruling.may_be_private |= may_name_one_member(row, &report.students[student]);
                if comments.insert((student, problem, comment)) {
                    ruling.comment = Some(ruling.comment.take().iter().chain([comment]).join(" "));
                }
            }
        }
        Ok((rulings, warnings))
    }
}

/// The result's adjustment. Where it has none yet, one is made with the present score as the raw score.
pub(crate) fn adjustment_of(outcome: &mut Outcome) -> &mut Adjustment {
    let raw_score = outcome.score;
    outcome.adjustment.get_or_insert_with(|| Adjustment { raw_score, ..Adjustment::default() })
}

/// Whether the row names the student by a number that may be that of one member of a team.
fn may_name_one_member(row: &Row, student: &Student) -> bool {
    let mut cells = row.student.ids.iter().chain(&row.student.name);
    cells.any(|cell| SYSTEMS.iter().any(|lms| lms.member_numbers(student).contains(&&roster::whole_number(cell))))
}

fn students(row: &Row, lookup: &Lookup) -> Result<Vec<usize>, Diagnostic> {
    match (&row.student.ids[..], &row.student.name) {
        ([], Some(only)) | ([only], None) => lookup.by_text(&roster::whole_number(only)),
        _ => lookup.by_alias(&row.student.alias(), &row.student.describe()),
    }
}

fn problem(name: &str, problems: &[ProblemFacts]) -> Result<usize, Diagnostic> {
    let folded = words::fold(name);
    let is_alike = |facts: &ProblemFacts| [&facts.id, &facts.title].iter().any(|own| words::fold(own) == folded);
    let only_alike = problems.iter().positions(is_alike).exactly_one().ok().filter(|_| !folded.is_empty());
    problems.iter().position(|facts| facts.id == name).or(only_alike).ok_or_else(|| {
        let ids = problems.iter().map(|facts| &facts.id).join(", ");
        Diagnostic::new(format!("the problem `{}` is not being graded", escape(name)))
            .fix(format!("use one of: {}", escape(&ids)))
    })
}
