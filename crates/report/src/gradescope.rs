//! Gradescope's `results.json`, which grades one student.

use super::{json, outcome_text};
use crate::record::{Breakdown, CaseCounts, GroupScore, Outcome, Points, Report, ResourceUsage, UnitTest, Verdict};
use grade_base::{
    diagnostic::Diagnostic,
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
    visibility: Visibility,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Visibility {
    Visible,
    /// Gradescope also withholds the total until grades are published.
    AfterPublished,
}

pub(crate) fn render(report: &Report) -> anyhow::Result<String> {
    if report.results.windows(2).any(|pair| pair[0].student != pair[1].student) {
        let message = "the gradescope format holds one student's grade, and these results are a class's";
        return Err(Diagnostic::new(message).fix("use csv or xlsx").into());
    }
    let counted_results = best_per_problem(report);
    let tests: Vec<Test> = counted_results.iter().flat_map(|outcome| tests(report, outcome)).collect();
    let total: Option<f64> = counted_results.iter().map(|outcome| score(outcome).map(|score| score.0)).sum();
    let max_total = Points(counted_results.iter().map(|outcome| outcome.max_score.0).sum());
    let withholds = tests.iter().any(|test| test.visibility == Visibility::AfterPublished);
    let score = total.filter(|_| report.error.is_none()).map(Points);

    let mut lines = vec![match score {
        Some(_) if withholds => "The hidden tests and the score are shown once grades are published.".into(),
        Some(score) => format!("Score: {score}/{max_total}"),
        None => "Grading did not finish, so there is no score. Please tell the course staff.".into(),
    }];
    lines.extend(report.error.as_deref().map(text::escape));
    if let extra @ 1.. = report.results.len() - counted_results.len() {
        lines.push(format!("Only the best solution to each problem counts; {} did not.", counted(extra, "other")));
    }
    lines.extend(report.unmatched.iter().take(20).map(|path| format!("No problem matches {}.", text::escape(path))));
    Ok(json::render(&Results { score, output: lines.join("\n"), output_format: "text", tests })?)
}

/// The best result for each problem, so that handing in two copies does not earn the points twice.
fn best_per_problem(report: &Report) -> Vec<&Outcome> {
    // An NG ranks just below AC, since it might have beaten any other result.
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

fn score(outcome: &Outcome) -> Option<Points> {
    outcome.score.or((outcome.verdict == Verdict::Missing).then_some(Points(0.0)))
}

/// A Gradescope test for each group or each of its unit tests, or one for a problem without groups.
fn tests(report: &Report, outcome: &Outcome) -> Vec<Test> {
    let problem = text::escape(&outcome.problem);
    let facts = report.problem(&outcome.problem);
    let whole_name = format!("{problem}: {}", outcome.verdict.meaning());
    if outcome.breakdown.groups.is_empty() {
        let passed = outcome.verdict == Verdict::Ac;
        return vec![test(whole_name, passed, score(outcome), outcome.max_score, outcome_text(outcome, facts))];
    }
    // The failure is described under the first failed group that is hidden if the failure is, and public if it is not.
    let is_failure_hidden = outcome.failure.as_ref().is_some_and(|failure| failure.hidden);
    let has_failed = |group: &GroupScore| group.verdict == Some(outcome.verdict) && group.hidden == is_failure_hidden;
    let explained = outcome.breakdown.groups.iter().position(has_failed).filter(|_| outcome.failure.is_some());
    let mut tests = Vec::new();
    for (place, group) in outcome.breakdown.groups.iter().enumerate() {
        let meaning = group.verdict.map_or("Not run", Verdict::meaning);
        let name = format!("{problem}, {}: {meaning}", text::escape(&group.name));
        let output =
            if explained == Some(place) { outcome_text(&without_totals(outcome), facts) } else { String::new() };
        let visibility = if group.hidden { Visibility::AfterPublished } else { Visibility::Visible };
        let passed = group.verdict == Some(Verdict::Ac);
        let own: Vec<&UnitTest> = outcome.breakdown.tests.iter().filter(|test| test.group == group.name).collect();
        if own.is_empty() {
            tests.push(Test { visibility, ..test(name, passed, Some(group.score), group.max_score, output) });
        }
        tests.extend(own.into_iter().map(|own| Test { visibility, ..unit_test(&problem, own) }));
    }
    if explained.is_none() && outcome.failure.is_some() {
        let output = outcome_text(&without_totals(outcome), facts);
        let visibility = if is_failure_hidden { Visibility::AfterPublished } else { Visibility::Visible };
        tests.push(Test { visibility, ..test(whole_name, false, Some(Points(0.0)), Points(0.0), output) });
    }
    tests
}

fn unit_test(problem: &str, own: &UnitTest) -> Test {
    let name = format!("{problem}, {}: {}", text::escape(&own.group), text::escape(&own.name));
    let lines: Vec<String> = own.message.iter().flat_map(|message| message.lines()).map(text::escape).collect();
    test(name, own.verdict == Verdict::Ac, Some(own.score), own.max_score, lines.join("\n"))
}

/// The result without its counts, scores and peaks, which would tell of the hidden groups.
fn without_totals(outcome: &Outcome) -> Outcome {
    let usage = ResourceUsage { isolation: outcome.usage.isolation, ..ResourceUsage::default() };
    let cases = CaseCounts { run: 0, exhaustive: false, ..outcome.cases };
    Outcome { score: None, cases, usage, breakdown: Breakdown::default(), ..outcome.clone() }
}

fn test(name: String, passed: bool, score: Option<Points>, max_score: Points, output: String) -> Test {
    let status = if passed { "passed" } else { "failed" };
    Test { name, score, max_score, status, output, output_format: "text", visibility: Visibility::Visible }
}
