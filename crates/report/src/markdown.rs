//! Markdown, for a job summary or a comment. Text from outside only ever stands in code, where nothing is markup.

use super::{outcome_text, phrase};
use crate::record::{Outcome, Report, Verdict};
use grade_base::text::{self, counted};

/// The largest step summary that GitHub accepts.
pub(crate) const MAX_BYTES: usize = 1 << 20;
const MAX_DETAILED: usize = 20;
const MAX_CELL: usize = 120;
/// Bytes kept free for the lines that say what was left out.
const CLOSING_BYTES: usize = 200;

/// Renders the report, leaving out its end to fit in `max_bytes`. Failures therefore come first.
pub(crate) fn render(report: &Report, max_bytes: usize) -> String {
    let mut out = format!("## {}\n", phrase::tally(report));
    if let Some(error) = &report.error {
        out += &format!("\n**The run is incomplete:** {}\n", code(&text::clip(&text::escape(error), 1000)));
    }
    if !report.unmatched.is_empty() {
        let mut names: Vec<String> = report.unmatched.iter().take(MAX_DETAILED).map(|path| cell(path)).collect();
        names.extend((report.unmatched.len() > MAX_DETAILED).then(|| "…".into()));
        out += &format!("\nNo problem matches {}: {}\n", counted(report.unmatched.len(), "file"), names.join(", "));
    }
    let mut ordered: Vec<&Outcome> = report.results.iter().collect();
    ordered.sort_by_key(|outcome| outcome.passes());
    if !ordered.is_empty() {
        out += "\n| Verdict | Submission | Problem | Score | Cases | CPU | Memory | Reason |\n";
        out += "|---|---|---|--:|--:|--:|--:|---|\n";
    }
    let room = max_bytes.saturating_sub(CLOSING_BYTES);
    let mut fits = |part: &String| {
        let fits = out.len() + part.len() <= room;
        out += if fits { part } else { "" };
        fits
    };
    let rows = ordered.iter().map(|outcome| row(outcome)).take_while(&mut fits).count();
    let failing: Vec<&Outcome> =
        ordered.iter().copied().filter(|outcome| !outcome.passes() && outcome.verdict != Verdict::Missing).collect();
    let shown = failing.iter().take(MAX_DETAILED).map(|outcome| details(report, outcome)).take_while(fits).count();
    if rows < ordered.len() {
        out += &format!("\nThere is no room for {}.\n", counted(ordered.len() - rows, "more result"));
    }
    if shown < failing.len() {
        out += &format!("\nThe JSON report has the details of {}.\n", counted(failing.len() - shown, "more failure"));
    }
    out
}

fn row(outcome: &Outcome) -> String {
    let mark = match outcome.verdict {
        _ if outcome.passes() => "✅",
        Verdict::Ng | Verdict::Missing => "⚠️",
        _ => "❌",
    };
    let cells = [
        format!("{mark} {}", outcome.verdict),
        cell(&phrase::name(outcome)),
        cell(&outcome.problem),
        phrase::score(outcome),
        format!("{}/{}", outcome.cases.passed, outcome.cases.total),
        outcome.usage.cpu_ms.map(phrase::time).unwrap_or_default(),
        outcome.usage.memory_kib.map(phrase::memory).unwrap_or_default(),
        cell(&phrase::reason(outcome)),
    ];
    format!("| {} |\n", cells.join(" | "))
}

fn details(report: &Report, outcome: &Outcome) -> String {
    let body = outcome_text(outcome, report.problem(&outcome.problem));
    let fence = "`".repeat(3.max(longest_backtick_run(&body) + 1));
    format!("\n{fence}text\n{body}{fence}\n")
}

fn cell(text: &str) -> String {
    // Readers disagree on whether `\\|` ends a cell, so that pair is never written.
    code(&text::clip(&text::escape(text), MAX_CELL).replace("\\|", "\\\\x7c").replace('|', "\\|"))
}

fn code(line: &str) -> String {
    match longest_backtick_run(line) {
        _ if line.is_empty() => String::new(),
        0 => format!("`{line}`"),
        run => format!("{0} {line} {0}", "`".repeat(run + 1)),
    }
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}
