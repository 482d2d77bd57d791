//! The text that is handed back to a student. It draws on that student's results and files alone.

use super::{
    adjustment,
    gradebook::{Gradebook, Row},
    inputs, outcome_text,
};
use crate::record::{Fate, FileAccount, HandIn, Outcome, ProblemFacts, Report, Verdict};
use grade_base::text::escape;
use itertools::Itertools;
use std::{collections::HashMap, fmt::Write};

const MAX_FILES_LISTED: usize = 20;

pub struct Feedback<'a> {
    pub book: Gradebook<'a>,
    deadline_terms: Option<String>,
    left_out: HashMap<&'a str, Vec<&'a FileAccount>>,
}

/// Whether there is more to tell than that nothing was handed in.
pub fn has_feedback(row: &Row) -> bool {
    let says_something = |outcome: &Outcome| outcome.verdict != Verdict::Missing || comment(outcome).is_some();
    row.total().is_some() || row.student.comment.is_some() || row.outcomes().any(says_something)
}

/// The end of the file name for a long failing input. It has no `_`, as Canvas takes a number between two for an id.
pub fn attachment_name(problem: &str) -> String {
    let plain: String = problem.chars().map(|letter| if letter.is_alphanumeric() { letter } else { '-' }).collect();
    format!("input-{plain}.txt")
}

fn comment(outcome: &Outcome) -> Option<&str> {
    outcome.adjustment.as_ref()?.comment.as_deref()
}

impl<'a> Feedback<'a> {
    /// Every text starts with these words.
    pub const OPENING: &'static str = "Feedback for";

    pub fn new(report: &'a Report) -> Self {
        let ungraded = report.files.iter().filter(|file| file.fate != Fate::Graded);
        let left_out = ungraded.filter_map(|file| Some((file.student.as_deref()?, file))).into_group_map();
        Self { book: Gradebook::of(report), deadline_terms: adjustment::deadline_terms(report), left_out }
    }

    /// The feedback for the student of one of `book`'s rows.
    pub fn text(&self, row: &Row) -> String {
        let mut sections = vec![self.heading(row)];
        for (problem, entry) in self.book.problems.iter().zip(&row.entries) {
            sections.push(match entry {
                Some(entry) => result(entry.outcome, problem),
                None => format!("Problem {} has not been graded yet.\n", escape(&problem.id)),
            });
        }
        sections.extend(self.left_out.get(&*row.student.key).map(|files| files_left_out(files)));
        sections.join(&format!("\n{}\n\n", "-".repeat(72)))
    }

    fn heading(&self, row: &Row) -> String {
        let id = row.id().map(|id| format!(" ({id})")).unwrap_or_default();
        let total = match row.total() {
            Some(total) if row.student.total_override.is_some() => {
                format!("{total} of {} (set by the teacher)", self.book.max_total())
            }
            Some(total) => format!("{total} of {}", self.book.max_total()),
            None if row.is_incomplete() => "none until every problem is graded".to_owned(),
            None => "none, as nothing was handed in".to_owned(),
        };
        let comment = row.student.comment.as_deref().map(|comment| format!("Comment: {}\n", escape(comment)));
        let who = escape(&format!("{}{id}", row.name()));
        let terms = self.deadline_terms.as_ref().map(|terms| format!("{terms}\n"));
        format!("{} {who}\nTotal: {total}\n{}{}", Self::OPENING, comment.unwrap_or_default(), terms.unwrap_or_default())
    }
}

fn result(outcome: &Outcome, problem: &ProblemFacts) -> String {
    let mut remarks = Vec::new();
    let has_secrets = outcome.breakdown.groups.iter().any(|group| group.hidden)
        || outcome.failure.iter().any(|failure| failure.hidden);
    if let Some(inputs) = inputs::failing(outcome, problem).filter(|_| !has_secrets) {
        remarks.push(format!("It fails when {inputs}, and is right otherwise."));
    }
    remarks.extend(adjustment::lateness(outcome).map(|lateness| format!("Deadline: {lateness}.")));
    remarks.extend(outcome.hand_in.as_ref().and_then(HandIn::counted_attempt));
    if outcome.failure.as_ref().is_some_and(|failure| failure.input_file.is_some()) {
        remarks.push(format!("The whole input comes with this text, as {}.", attachment_name(&outcome.problem)));
    }
    remarks.extend(comment(outcome).map(|comment| format!("Comment: {}", escape(comment))));
    let text = outcome_text(outcome, Some(problem));
    if remarks.is_empty() { text } else { format!("{text}\n  {}\n", remarks.join("\n  ")) }
}

/// The student's ungraded files. An ambiguous file's choices are left out, because they may name other students.
fn files_left_out(files: &[&FileAccount]) -> String {
    let mut text = "Your files that were not graded:\n".to_owned();
    for file in files.iter().take(MAX_FILES_LISTED) {
        let reason = file.reason.clone().unwrap_or_else(|| file.fate.to_string());
        _ = writeln!(text, "  - {}: {}", escape(&file.path), escape(&reason));
    }
    if files.len() > MAX_FILES_LISTED {
        _ = writeln!(text, "  and {} more", files.len() - MAX_FILES_LISTED);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Axis, FailedCases, Failure, Points, Verdict};

    fn feedback(hidden: bool) -> String {
        let axes = vec![Axis { name: "n".into(), values: vec!["41".into(), "42".into()] }];
        let problem = ProblemFacts { id: "p".into(), cases: 2, max_score: Points(10.0), axes, ..Default::default() };
        let mut outcome = Outcome {
            student: Some("own".into()),
            verdict: Verdict::Wa,
            score: Some(Points(5.0)),
            failure: Some(Failure { hidden, ..Failure::default() }),
            hand_in: Some(HandIn { late: true, ..HandIn::default() }),
            ..Outcome::not_graded("a.c", &problem, "")
        };
        outcome.cases.run = 2;
        outcome.breakdown.failed.push(FailedCases { first: 2, last: 2, verdict: Verdict::Wa });
        let file = |student: &str| FileAccount {
            path: format!("{student}.hwp"),
            fate: Fate::Ambiguous,
            student: Some(student.into()),
            problem: None,
            reason: None,
            choices: vec!["stranger".into()],
        };
        let files = vec![file("own"), file("stranger")];
        let report = Report { results: vec![outcome], problems: vec![problem], files, ..Report::default() };
        let feedback = Feedback::new(&report);
        feedback.text(&feedback.book.rows[0])
    }

    #[test]
    fn tells_a_student_of_their_own_work_alone() {
        let text = feedback(false);
        for part in ["Total: 5 of 10", "It fails when n = 42,", "marked as late", "own.hwp: ambiguous"] {
            assert!(text.contains(part), "no `{part}` in {text}");
        }
        assert!(!text.contains("stranger"), "{text}");
    }

    #[test]
    fn does_not_describe_a_hidden_case() {
        assert!(!feedback(true).contains("42"));
    }
}
