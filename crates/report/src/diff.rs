//! A `Diff` as text: whitespace is visible, and carets mark what differs for those who see no colour.

use anstyle::{AnsiColor, Style};
use grade_base::{
    compare::{Diff, Line, Row},
    text::{self, counted},
};
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

const DIM: Style = Style::new().dimmed();
const EXPECTED: Style = AnsiColor::Green.on_default();
const ACTUAL: Style = AnsiColor::Red.on_default();

pub(crate) fn render(diff: &Diff) -> String {
    let lines = diff.rows.iter().flat_map(|row| [&row.expected, &row.actual]).flatten();
    let digits = lines.map(|line| line.number.to_string().len()).max().unwrap_or(1);
    let mut out = String::new();
    let mut put = |label: &str, style: Style, number: &str, body: &str| {
        _ = writeln!(out, "  {style}{label:>8}{style:#} {DIM}{number:>digits$} │{DIM:#} {body}");
    };
    for row in &diff.rows {
        let sides = [("expected", EXPECTED, &row.expected), ("got", ACTUAL, &row.actual)];
        if let Some(line) = unchanged(row) {
            put("", DIM, &line.number.to_string(), &draw(line, DIM, &mut Vec::new()));
            continue;
        }
        let mut marks = Vec::new();
        for (label, style, line) in sides {
            match line {
                Some(line) => put(label, style, &line.number.to_string(), &draw(line, style, &mut marks)),
                None => put(label, style, "", &format!("{DIM}(no line){DIM:#}")),
            }
        }
        if row.expected.is_some() && row.actual.is_some() {
            let carets: String = marks.iter().map(|marked| if *marked { '^' } else { ' ' }).collect();
            put("", DIM, "", &format!("{ACTUAL}{carets}{ACTUAL:#}"));
        }
    }
    if !diff.rows.is_empty() {
        _ = writeln!(out, "  {DIM}{}{DIM:#}", legend(diff));
    }
    out
}

fn unchanged(row: &Row) -> Option<&Line> {
    let (expected, actual) = row.expected.as_ref().zip(row.actual.as_ref())?;
    expected.spans.iter().chain(&actual.spans).all(|span| !span.changed).then_some(actual)
}

/// Draws one line, and sets `marks` at the terminal columns of the changed characters.
fn draw(line: &Line, style: Style, marks: &mut Vec<bool>) -> String {
    let highlight = style.bold().invert();
    let mut drawn = String::from(if line.column > 1 { "…" } else { "" });
    let mut plain = drawn.clone();
    for span in &line.spans {
        let (offset, start) = (plain.len(), plain.width());
        for character in span.text.chars() {
            match character {
                ' ' => plain.push('·'),
                '\t' => plain.push('→'),
                '\n' => plain.push('↵'),
                // Once colours are stripped, two spans could join into a CI runner's `##[` command.
                _ if text::completes_command(&plain, character) => plain += "\\[",
                _ => plain += &text::reveal(&character.to_string()),
            }
        }
        let shown = &plain[offset..];
        if span.changed {
            let end = plain.width().max(start + 1);
            marks.resize(marks.len().max(end), false);
            marks[start..end].fill(true);
            _ = write!(drawn, "{highlight}{shown}{highlight:#}");
        } else {
            drawn += shown;
        }
    }
    drawn + if line.cut { "…" } else { "" }
}

fn legend(diff: &Diff) -> String {
    let lines = || diff.rows.iter().flat_map(|row| [&row.expected, &row.actual]).flatten();
    let has = |character: char| lines().flat_map(|line| &line.spans).any(|span| span.text.contains(character));
    let symbols = [(' ', "· space"), ('\t', "→ tab"), ('\n', "↵ newline")];
    let mut parts: Vec<String> =
        symbols.into_iter().filter(|(character, _)| has(*character)).map(|(_, name)| name.into()).collect();
    if let Some(line) = lines().next_back().filter(|line| line.column > 1) {
        parts.push(format!("shown from column {}", line.column));
    }
    if diff.expected_lines != diff.actual_lines {
        parts.push(format!("expected {}, got {}", counted(diff.expected_lines, "line"), diff.actual_lines));
    }
    parts.join("   ")
}
