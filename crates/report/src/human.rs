//! The report for a terminal.
//!
//! No line starts with text from outside, because a CI runner would take `::` there for a command.

use super::{diff, explanation, phrase};
use crate::record::{Explanation, Failure, Outcome, ProblemFacts, Report, Verdict};
use anstyle::{AnsiColor, Style};
use grade_base::{
    text::{self, counted},
    units::Size,
};
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
/// Among many results, failures are shown in full only when they are this few.
const MAX_DETAILED: usize = 3;
const MAX_BLOCK_LINES: usize = 20;
const MAX_BLOCK_COLUMNS: usize = 160;
const MAX_LISTED: usize = 8;
const MAX_NAME_COLUMNS: usize = 48;

pub(crate) fn render(report: &Report) -> String {
    let detailed = |outcome: &Outcome| styled_outcome(outcome, report.problem(&outcome.problem));
    let mut sections = Vec::new();
    if let [only] = &report.results[..] {
        sections.push(detailed(only));
    } else if !report.results.is_empty() {
        sections.push(table(report));
        let failing: Vec<&Outcome> =
            report.results.iter().filter(|outcome| !outcome.passes() && outcome.verdict != Verdict::Missing).collect();
        if failing.len() <= MAX_DETAILED {
            sections.extend(failing.into_iter().map(detailed));
        }
    }
    if report.results.is_empty() && report.error.is_none() {
        let what = report.shard.as_ref().map_or("that has changed".into(), |part| format!("in shard {}", part.shard));
        sections.push(format!("There is no solution {what}.\n"));
    }
    if !report.unmatched.is_empty() {
        let files = block(&report.unmatched.join("\n"));
        sections.push(format!("Not graded, because no problem matches:\n{files}"));
    }
    let common = explanation::common(&report.results);
    if !common.is_empty() {
        sections.push(format!("Common mistakes: {}.\n", common.join("; ")));
    }
    if report.results.len() > 1 {
        sections.push(format!("{BOLD}{}{BOLD:#}\n", phrase::tally(report)));
    }
    if let Some(error) = report.error.as_ref().filter(|_| !report.results.is_empty()) {
        sections.push(format!("{BOLD}The run is incomplete:{BOLD:#} {}\n", text::escape(error)));
    }
    sections.join("\n")
}

/// One result in full, as plain text.
pub fn outcome_text(outcome: &Outcome, problem: Option<&ProblemFacts>) -> String {
    anstream::adapter::strip_str(&styled_outcome(outcome, problem)).to_string()
}

fn colour(outcome: &Outcome) -> Style {
    let colour = match outcome.verdict {
        _ if outcome.passes() => AnsiColor::Green,
        Verdict::Pe => AnsiColor::Yellow,
        Verdict::Ng | Verdict::Missing => AnsiColor::Magenta,
        _ => AnsiColor::Red,
    };
    colour.on_default().bold()
}

fn table(report: &Report) -> String {
    let cells = |outcome: &Outcome| {
        [outcome.verdict.to_string(), phrase::name(outcome), text::escape(&outcome.problem), phrase::score(outcome)]
    };
    let rows: Vec<[String; 4]> = report.results.iter().map(cells).collect();
    let widths: [usize; 4] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].width()).max().unwrap_or(0).min(MAX_NAME_COLUMNS)
    });
    let mut out = String::new();
    for (outcome, row) in report.results.iter().zip(&rows) {
        let [verdict, name, problem] = [0, 1, 2].map(|column| text::padded(&row[column], widths[column]));
        let (style, score, width) = (colour(outcome), &row[3], widths[3]);
        _ = write!(out, "{style}{verdict}{style:#}  {name}  {problem}  {score:>width$}");
        _ = match phrase::reason(outcome) {
            reason if reason.is_empty() => writeln!(out),
            reason => writeln!(out, "  {DIM}{}{DIM:#}", text::clip(&reason, 100)),
        };
    }
    out
}

fn styled_outcome(outcome: &Outcome, problem: Option<&ProblemFacts>) -> String {
    let mut sections = vec![heading(outcome, problem)];
    if let Some(failure) = &outcome.failure {
        sections.extend([cause(outcome, failure), failure.diff.as_ref().map(diff::render).unwrap_or_default()]);
        if let Some(log) = failure.log.as_ref().filter(|log| !log.trim().is_empty()) {
            let is_start = outcome.verdict == Verdict::Ce;
            let title = if is_start { "The compiler says" } else { "The end of stderr" };
            sections.push(format!("  {title}:\n{}", if is_start { block(log) } else { block(last_lines(log)) }));
        }
        sections.extend(failure.explanation.as_ref().map(why));
    }
    sections.extend([super::unit_tests::render(&outcome.breakdown.tests), groups(outcome), advice(outcome)]);
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn heading(outcome: &Outcome, problem: Option<&ProblemFacts>) -> String {
    let (style, verdict) = (colour(outcome), outcome.verdict);
    let mut out = format!("{style}{verdict}  {}{style:#}", verdict.meaning());
    if let Some(expectation) = phrase::expectation(outcome) {
        _ = write!(out, " ({expectation})");
    }
    let who = [outcome.student.as_deref(), Some(outcome.submission.as_str()).filter(|name| !name.is_empty())];
    _ = writeln!(out, "  {}", text::escape(&who.into_iter().flatten().collect::<Vec<_>>().join(", ")));

    let mut fact = |label: &str, value: Option<String>| {
        if let Some(value) = value {
            _ = writeln!(out, "  {DIM}{label:<9}{DIM:#} {value}");
        }
    };
    let title = problem.map(|problem| problem.title.as_str()).filter(|title| !title.is_empty());
    let title = title.map(|title| format!(": {title}")).unwrap_or_default();
    fact("Problem", Some(text::escape(&format!("{}{title}", outcome.problem))));
    fact("Cases", phrase::cases(outcome));
    fact("Failed", failed_cases(outcome));
    let is_partial = outcome.score.is_some_and(|score| score.0 > 0.0 && score < outcome.max_score);
    let shows_score = outcome.student.is_some() || !outcome.breakdown.groups.is_empty() || is_partial;
    fact("Score", (shows_score && outcome.score.is_some()).then(|| phrase::score(outcome)));
    let used = [
        outcome.usage.cpu_ms.map(|ms| phrase::time(ms) + " CPU"),
        outcome.usage.memory_kib.map(|kib| phrase::memory(kib) + " memory"),
    ];
    let used: Vec<String> = used.into_iter().flatten().collect();
    fact("Peak", (!used.is_empty()).then(|| used.join(", ")));
    let language = outcome.language.as_deref().map_or(String::new(), |language| text::escape(language) + ", ");
    fact("Ran as", outcome.usage.isolation.map(|isolation| format!("{language}isolation {isolation}")));
    out
}

/// The list of failed cases, when more than the first is known.
fn failed_cases(outcome: &Outcome) -> Option<String> {
    let failed = &outcome.breakdown.failed;
    if failed.len() <= 1 && failed.iter().all(|run| run.first == run.last) {
        return None;
    }
    let runs = failed.iter().take(MAX_LISTED).map(|run| match run.first == run.last {
        true => format!("{} {}", run.first, run.verdict),
        false => format!("{}-{} {}", run.first, run.last, run.verdict),
    });
    let rest: usize = failed.iter().skip(MAX_LISTED).map(|run| run.last.saturating_sub(run.first) + 1).sum();
    let more = (rest > 0).then(|| format!("and {rest} more"));
    Some(format!("cases {}", runs.chain(more).collect::<Vec<_>>().join(", ")))
}

fn cause(outcome: &Outcome, failure: &Failure) -> String {
    let mut out = String::new();
    let label = phrase::input_label(outcome, failure);
    match failure.input.as_deref().map(|input| input.strip_suffix('\n').unwrap_or(input)) {
        None if failure.hidden => out += "  The failing case is hidden.\n",
        None => {}
        Some("") => _ = writeln!(out, "  {label}: (empty)"),
        Some(input) if input.len() <= 60 && !input.contains('\n') => {
            _ = writeln!(out, "  {label}: {BOLD}{}{BOLD:#}", text::escape(input));
        }
        Some(input) => {
            let start = failure.input_bytes.map(|bytes| format!(" (the start of {})", Size(bytes as u64)));
            _ = write!(out, "  {label}{}:\n{}", start.unwrap_or_default(), block(input));
        }
    }
    if !failure.args.is_empty() {
        _ = writeln!(out, "  Arguments: {BOLD}{}{BOLD:#}", text::clip(&phrase::arguments(&failure.args), 1000));
    }
    for file in failure.files.iter().take(MAX_LISTED) {
        let start = file.bytes.map(|bytes| format!(" (the start of {})", Size(bytes as u64))).unwrap_or_default();
        _ = write!(out, "  The file {}{start}:\n{}", text::escape(&file.name), block(&file.text));
    }
    if let Some(dialogue) = &failure.dialogue {
        _ = write!(out, "  In a terminal:\n{}", block(dialogue));
    }
    let lead = if failure.line.is_some() { "" } else { "Reason: " };
    _ = writeln!(out, "  {BOLD}{lead}{}{BOLD:#}", phrase::located_summary(failure));
    out
}

fn why(found: &Explanation) -> String {
    let mut out = format!("  {BOLD}Why:{BOLD:#} {}\n", explanation::located(found));
    if let (Some(line), Some(code)) = (found.line, &found.code) {
        _ = writeln!(out, "    {DIM}{line} │{DIM:#} {}", text::escape(code));
    }
    let rows = found.growth.as_ref().map(explanation::table).unwrap_or_default();
    for [size, program, reference] in rows {
        _ = writeln!(out, "    {DIM}│{DIM:#} {size:>13}  {program:>14}  {reference:>13}");
    }
    out
}

fn groups(outcome: &Outcome) -> String {
    let names: Vec<String> = outcome.breakdown.groups.iter().map(|group| text::escape(&group.name)).collect();
    let width = names.iter().map(|name| name.width()).max().unwrap_or(0);
    let mut out = String::new();
    for (group, name) in outcome.breakdown.groups.iter().zip(&names) {
        let verdict = group.verdict.map_or("not run", Verdict::code);
        let (name, hidden) = (text::padded(name, width), if group.hidden { "  hidden" } else { "" });
        _ = writeln!(out, "  {DIM}Group{DIM:#} {name}  {verdict:<7} {}/{}{hidden}", group.score, group.max_score);
    }
    out
}

fn advice(outcome: &Outcome) -> String {
    let mode = outcome.failure.as_ref().and_then(|failure| failure.accepted_by.as_ref());
    let looser = mode.map(|mode| format!("Only whitespace differs: `--compare {mode}` accepts this output."));
    let notes = looser.iter().chain(&outcome.advice.notes);
    notes.map(|note| format!("  {DIM}Note:{DIM:#} {}\n", text::escape(note))).collect()
}

fn last_lines(log: &str) -> &str {
    log.trim_end().rmatch_indices('\n').nth(MAX_BLOCK_LINES - 1).map_or(log, |(newline, _)| &log[newline + 1..])
}

/// Whether a result's text has room for all of an input.
pub fn shows_whole(input: &str) -> bool {
    input.lines().count() <= MAX_BLOCK_LINES && input.lines().all(|line| line.len() <= MAX_BLOCK_COLUMNS)
}

/// A program's or a user's text, escaped and clipped, with a bar before each line.
fn block(text: &str) -> String {
    let mut lines = text.trim_end_matches(['\r', '\n']).lines();
    let mut out = String::new();
    for line in lines.by_ref().take(MAX_BLOCK_LINES) {
        let line = text::escape(&text::clip(line, MAX_BLOCK_COLUMNS).replace('\t', "    "));
        _ = writeln!(out, "    {DIM}│{DIM:#} {line}");
    }
    if let left @ 1.. = lines.count() {
        _ = writeln!(out, "    {DIM}… {}{DIM:#}", counted(left, "more line"));
    }
    out
}
