//! Wording that the formats share. Everything returned is one line with no control characters.

use crate::record::{Failure, Outcome, Report, Verdict};
use grade_base::{
    text::{self, counted},
    units::{KIB, Size, Time},
};
use itertools::Itertools;
use std::time::Duration;

/// Whose result it is.
pub fn name(outcome: &Outcome) -> String {
    text::escape(outcome.student.as_ref().unwrap_or(&outcome.submission))
}

/// The score out of its maximum, with the raw score beside it where a penalty or an override changed that.
pub fn score(outcome: &Outcome) -> String {
    let score = outcome.score.map_or("-".into(), |score| format!("{score}/{}", outcome.max_score));
    match super::adjustment::beside_score(outcome) {
        Some(change) => format!("{score} ({change})"),
        None => score,
    }
}

pub fn time(milliseconds: f64) -> String {
    Time(Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()).to_string()
}

pub fn memory(kib: u64) -> String {
    Size(kib.saturating_mul(KIB)).to_string()
}

/// How many cases passed, and whether they are every legal input. None when no case ran.
pub fn cases(outcome: &Outcome) -> Option<String> {
    let counts = outcome.cases;
    let mut phrase = match counts.run {
        0 => return None,
        _ if counts.total == 1 => format!("the one case {}", if counts.passed == 1 { "passed" } else { "failed" }),
        _ if counts.passed == counts.total => format!("all {} cases passed", counts.total),
        _ => format!("{} of {} passed", counts.passed, counted(counts.total, "case")),
    };
    let not_run = counts.total.saturating_sub(counts.run);
    if counts.skipped > 0 {
        phrase += &format!(", {} skipped after passing a limit", counts.skipped);
    } else if not_run > 0 {
        phrase += &format!(", {not_run} not run");
    }
    Some(match (counts.exhaustive, counts.passed == counts.total) {
        (true, true) => phrase + ": every legal input",
        (true, false) => phrase + " (the cases are every legal input)",
        (false, _) => phrase,
    })
}

/// The label for a failing input. It says "smallest" only when every smaller legal input has passed.
pub fn input_label(outcome: &Outcome, failure: &Failure) -> String {
    if let Some(bytes) = failure.shrunk_from {
        let until = if failure.shrinking_timed_out { " until the time ran out" } else { "" };
        format!("Failing input, shrunk from {}{until}", Size(bytes as u64))
    } else if failure.shrinking_timed_out && failure.case_name.is_none() {
        "Failing input, not shrunk before the time ran out".into()
    } else if let Some(name) = &failure.case_name {
        format!("Failing input ({})", text::escape(name))
    } else if outcome.cases.exhaustive && outcome.breakdown.groups.is_empty() && outcome.verdict.is_graded() {
        "Smallest failing input".into()
    } else {
        "Failing input".into()
    }
}

/// A failure's summary, after its file, line and column if it has them.
pub fn located_summary(failure: &Failure) -> String {
    let summary = text::escape(&failure.summary);
    let Some(line) = failure.line else { return summary };
    let start = failure.file.as_deref().map_or("Line".to_owned(), |file| format!("{}, line", text::escape(file)));
    match failure.column {
        Some(column) => format!("{start} {line}, column {column}: {summary}"),
        None => format!("{start} {line}: {summary}"),
    }
}

/// A program's arguments, as they would be typed at a shell.
pub fn arguments(args: &[String]) -> String {
    text::escape(&args.iter().map(|word| shlex::try_quote(word).unwrap_or(word.into())).join(" "))
}

/// What a program was given besides its input, in brackets. Empty for nothing.
pub fn beside_input(failure: &Failure) -> String {
    let args =
        (!failure.args.is_empty()).then(|| format!("[arguments {}]", text::clip(&arguments(&failure.args), 200)));
    let files = failure.files.iter().map(|file| format!("[file {}]", text::escape(&file.name)));
    args.into_iter().chain(files).collect()
}

/// Why a submission failed, in one line. Empty for a plain AC.
pub fn reason(outcome: &Outcome) -> String {
    let Some(failure) = &outcome.failure else { return expectation(outcome).unwrap_or_default() };
    let input = failure.input.as_deref().map(|input| text::clip(&text::escape(input.trim_end()), 24));
    let mut given = Vec::from_iter(input.filter(|input| !input.is_empty()).map(|input| format!("input {input}")));
    if !failure.args.is_empty() {
        given.push(format!("arguments {}", text::clip(&arguments(&failure.args), 40)));
    }
    given
        .extend(failure.files.iter().take(2).map(|file| format!("file {}", text::clip(&text::escape(&file.name), 24))));
    let on = if given.is_empty() { String::new() } else { format!("on {}: ", given.join(", ")) };
    let declared = expectation(outcome).map(|phrase| format!("{phrase}; ")).unwrap_or_default();
    format!("{declared}{on}{}", text::escape(&failure.summary))
}

/// Whether the verdict is the one that `grader.yaml` declares for the solution, in words.
pub fn expectation(outcome: &Outcome) -> Option<String> {
    let expected = outcome.expected?;
    Some(if outcome.passes() { "as declared".into() } else { format!("declared to get {expected}") })
}

/// `7 results: 5 AC, 2 WA`
pub fn tally(report: &Report) -> String {
    let count = |wanted: &dyn Fn(&Outcome) -> bool| report.results.iter().filter(|outcome| wanted(outcome)).count();
    let counts = Verdict::ALL.map(|verdict| (count(&|outcome| outcome.verdict == verdict), verdict));
    let parts =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, verdict)| format!("{count} {verdict}")).join(", ");
    if parts.is_empty() {
        return "No results".into();
    }
    let declared = match (count(&|outcome| outcome.expected.is_some()), count(&|outcome| !outcome.passes())) {
        _ if report.error.is_some() => String::new(),
        (0, _) => String::new(),
        (_, 0) => "; all as expected".into(),
        (_, failing) => format!("; {failing} not as expected"),
    };
    format!("{}: {parts}{declared}", counted(report.results.len(), "result"))
}
