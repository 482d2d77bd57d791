//! A result's unit tests, as text.

use crate::record::{UnitTest, Verdict};
use anstyle::{AnsiColor, Style};
use grade_base::text::{self, counted};
use std::fmt::Write;

const DIM: Style = Style::new().dimmed();
const MAX_LISTED: usize = 40;
const MAX_MESSAGE_LINES: usize = 8;

/// Of many tests, only those that failed are listed.
pub(crate) fn render(tests: &[UnitTest]) -> String {
    let is_listed = |test: &&UnitTest| tests.len() <= MAX_LISTED || test.verdict != Verdict::Ac;
    let listed: Vec<&UnitTest> = tests.iter().filter(is_listed).take(MAX_LISTED).collect();
    let mut out = String::new();
    let mut previous = None;
    for test in &listed {
        let style = if test.verdict == Verdict::Ac { AnsiColor::Green } else { AnsiColor::Red }.on_default();
        let points = format!("{}/{}", test.score, test.max_score);
        let (verdict, name) = (test.verdict.code(), text::escape(&test.name));
        _ = writeln!(out, "  {DIM}Test{DIM:#} {style}{verdict:<3}{style:#} {points:>11}  {name}");
        // An error in loading the submission is every test's.
        let message = test.message.as_deref().filter(|message| previous != Some(*message));
        for line in message.into_iter().flat_map(str::lines).take(MAX_MESSAGE_LINES) {
            _ = writeln!(out, "    {DIM}│{DIM:#} {}", text::escape(&text::clip(line, 160)));
        }
        previous = test.message.as_deref();
    }
    if listed.len() < tests.len() {
        _ = writeln!(out, "  {DIM}… {}{DIM:#}", counted(tests.len() - listed.len(), "more test"));
    }
    out
}
