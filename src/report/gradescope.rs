//! Gradescope's `results.json`, which grades one student.

use super::{json, outcome_text};
use crate::{
    diagnostic::Diagnostic,
    record::{Outcome, Points, Report, Verdict},
    text::{self, counted},
};
use serde::Serialize;

#[derive(Serialize)]
struct Results {
    /// Absent when grading failed: a zero would pass for the student's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Points>,
    output: String,
    output_format: &'static str,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Points>,
    max_score: Points,
    status: &'static str,
    output: String,
    output_format: &'static str,
    visibility: &'static str,
}

pub fn render(report: &Report) -> anyhow::Result<String> {
    if report.results.windows(2).any(|pair| pair[0].student != pair[1].student) {
        let message = "the gradescope format holds one student's grade, and these results are a class's";
        return Err(Diagnostic::new(message).fix("use csv or xlsx").into());
    }
    let counted_results = best_per_problem(report);
    let tests: Vec<Test> = counted_results.iter().map(|outcome| test(report, outcome)).collect();
    let total: Option<f64> = tests.iter().map(|test| test.score.map(|score| score.0)).sum();
    let score = total.filter(|_| report.error.is_none()).map(Points);

    let mut lines = vec![match score {
        Some(score) => format!("Score: {score}/{}", Points(tests.iter().map(|test| test.max_score.0).sum())),
        None => "Grading did not finish, so there is no score. Please tell the course staff.".into(),
    }];
    lines.extend(report.error.as_deref().map(text::escape));
    if let extra @ 1.. = report.results.len() - tests.len() {
        lines.push(format!("Only the best solution to each problem counts; {} did not.", counted(extra, "other")));
    }
    lines.extend(report.unmatched.iter().take(20).map(|path| format!("No problem matches {}.", text::escape(path))));
    Ok(json::render(&Results { score, output: lines.join("\n"), output_format: "text", tests })?)
}

/// Handing in two copies must not earn the points twice.
fn best_per_problem(report: &Report) -> Vec<&Outcome> {
    // One that was not graded might have beaten any but an accepted one.
    let rank = |outcome: &Outcome| (outcome.verdict == Verdict::Ac, outcome.verdict == Verdict::Ng, outcome.score);
    let mut best: Vec<&Outcome> = Vec::new();
    for outcome in &report.results {
        match best.iter_mut().find(|kept| kept.problem == outcome.problem) {
            Some(kept) if rank(outcome) > rank(kept) => *kept = outcome,
            Some(_) => {}
            None => best.push(outcome),
        }
    }
    best
}

fn test(report: &Report, outcome: &Outcome) -> Test {
    Test {
        name: format!("{}: {}", text::escape(&outcome.problem), outcome.verdict.meaning()),
        score: if outcome.verdict == Verdict::Missing { Some(Points(0.0)) } else { outcome.score },
        max_score: outcome.max_score,
        status: if outcome.verdict == Verdict::Ac { "passed" } else { "failed" },
        output: outcome_text(outcome, report.problem(&outcome.problem)),
        output_format: "text",
        // A result already leaves out whatever could reveal a hidden case.
        visibility: "visible",
    }
}
