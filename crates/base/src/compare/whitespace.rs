//! One sentence on a difference in whitespace.

use super::scan::{self, Both};
use crate::text::counted;
use itertools::Itertools;

/// Describes the difference at `at` between outputs that have the same tokens.
pub(super) fn describe(outputs: Both<&[u8]>, at: Both<usize>) -> String {
    let line = scan::line_number(outputs.actual, at.actual);
    let before = &outputs.actual[scan::line_start(outputs.actual, at.actual)..at.actual];
    let rest = outputs.with(at, scan::rest_of_line);
    let ended = outputs.with(at, |output, at| at == output.len());
    let starts_blank = scan::is_blank(before);
    match (scan::is_blank(rest.expected), scan::is_blank(rest.actual)) {
        (true, true) if before.is_empty() && ended.expected => "extra blank line at the end".into(),
        (true, true) if before.is_empty() && ended.actual => "missing blank line at the end".into(),
        (true, true) if rest.expected != rest.actual => line_end(line, rest),
        (true, true) if ended.actual => "missing final newline".into(),
        (true, true) => "extra final newline".into(),
        (false, true) if starts_blank => format!("line {line} is an extra blank line"),
        (true, false) if starts_blank => format!("missing blank line before line {line}"),
        (false, true) => format!("line {line} has a line break too early"),
        (true, false) => format!("line {line} lacks a line break"),
        (false, false) => {
            let gaps = outputs.with(at, gap).map(spell);
            let place = if starts_blank { "starts with" } else { "separates two values with" };
            format!("line {line} {place} {}, expected {}", gaps.actual, gaps.expected)
        }
    }
}

fn line_end(line: usize, rest: Both<&[u8]>) -> String {
    let all_spaces = rest.expected.iter().chain(rest.actual).all(|byte| *byte == b' ');
    let spaces_only = |rest: &[u8]| rest.iter().all(|byte| *byte == b' ');
    match (rest.expected.len(), rest.actual.len()) {
        (1, 0) if all_spaces => format!("line {line} lacks a trailing space"),
        (missing, 0) if all_spaces => format!("line {line} lacks {missing} trailing spaces"),
        (0, extra) if all_spaces => format!("line {line} has trailing spaces ({extra} too many)"),
        _ if rest.actual.ends_with(b"\r") && spaces_only(rest.expected) => {
            format!("line {line} ends in a carriage return (CR), as lines do on Windows")
        }
        _ => format!("line {line} ends with {}, expected {}", spell(rest.actual), spell(rest.expected)),
    }
}

/// The whitespace on both sides of `at`, within its line.
fn gap(output: &[u8], at: usize) -> &[u8] {
    let start = scan::trim_end(&output[..at]).len().max(scan::line_start(output, at));
    &output[start..scan::token(output, at).start]
}

fn spell(gap: &[u8]) -> String {
    let kinds =
        [(b' ', "space"), (b'\t', "tab"), (b'\r', "carriage return"), (0x0b, "vertical tab"), (0x0c, "form feed")];
    let counts = kinds.into_iter().map(|(byte, name)| (memchr::memchr_iter(byte, gap).count(), name));
    let spelled = counts.filter(|(count, _)| *count > 0).map(|(count, name)| counted(count, name)).join(" and ");
    if spelled.is_empty() { "no space".into() } else { spelled }
}
