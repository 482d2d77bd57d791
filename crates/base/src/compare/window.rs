//! Makes the `Diff` of a few lines around the first difference. The `similar` crate never sees the whole outputs.

use super::{
    Diff, Line, Mode, Row, Span,
    scan::{self, Both},
};
use itertools::Itertools;
use similar::{Algorithm, DiffOp, DiffTag};
use std::{
    hash::Hash,
    time::{Duration, Instant},
};

const ROWS_BEFORE: usize = 2;
const ROWS_FROM_DIFFERENCE: usize = 4;
/// How far ahead to look for lines that match again.
const LINES_ALIGNED: usize = 16;
const COLUMNS: usize = 60;
const COLUMNS_BEFORE: usize = 24;
const DEADLINE: Duration = Duration::from_millis(250);

/// A whole line with its newline, and the part of it that is shown.
struct Excerpt<'a> {
    bytes: &'a [u8],
    number: usize,
    column: usize,
    shown: Vec<char>,
    cut: bool,
}

pub(super) fn around(mode: Mode, outputs: Both<&[u8]>, at: Both<usize>) -> Diff {
    let columns = outputs.with(at, scan::column);
    let scrolled = columns.expected.max(columns.actual) > COLUMNS - 8;
    let skipped = columns.map(|column| if scrolled { column.saturating_sub(COLUMNS_BEFORE + 1) } else { 0 });
    let numbers = outputs.with(at, scan::line_number);
    let context = ROWS_BEFORE.min(numbers.expected - 1).min(numbers.actual - 1);
    let expected = excerpts(outputs.expected, at.expected, numbers.expected - context, context, skipped.expected);
    let actual = excerpts(outputs.actual, at.actual, numbers.actual - context, context, skipped.actual);

    let before = (0..context).map(|index| (expected.get(index), actual.get(index)));
    let pairs = before.chain(align(&expected[context..], &actual[context..]));
    Diff {
        rows: pairs.map(|(expected, actual)| row(mode, expected, actual)).collect(),
        expected_lines: scan::line_count(outputs.expected),
        actual_lines: scan::line_count(outputs.actual),
    }
}

fn excerpts(output: &[u8], at: usize, first_number: usize, context: usize, skipped: usize) -> Vec<Excerpt<'_>> {
    let mut start = (0..context).fold(scan::line_start(output, at), |start, _| scan::line_start(output, start - 1));
    let mut excerpts = Vec::new();
    while start < output.len() && excerpts.len() < context + LINES_ALIGNED {
        let end = output.len().min(start + scan::rest_of_line(output, start).len() + 1);
        let bytes = &output[start..end];
        let enough = &bytes[..bytes.len().min((skipped + COLUMNS + 1) * char::MAX.len_utf8())];
        let mut characters = scan::characters(enough).skip(skipped);
        let shown = characters.by_ref().take(COLUMNS).collect();
        let cut = characters.next().is_some();
        excerpts.push(Excerpt { bytes, number: first_number + excerpts.len(), column: skipped + 1, shown, cut });
        start = end;
    }
    excerpts
}

fn operations<T: Eq + Hash>(expected: &[T], actual: &[T]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(Algorithm::Myers, expected, actual, Some(Instant::now() + DEADLINE))
}

type Pair<'a> = (Option<&'a Excerpt<'a>>, Option<&'a Excerpt<'a>>);

/// Pairs the lines so that one missing or extra line shows as that.
fn align<'a>(expected: &'a [Excerpt], actual: &'a [Excerpt]) -> Vec<Pair<'a>> {
    let side_by_side = |expected: &'a [Excerpt], actual: &'a [Excerpt]| {
        (0..expected.len().max(actual.len())).map(move |index| (expected.get(index), actual.get(index)))
    };
    let keys = |lines: &'a [Excerpt]| lines.iter().map(|line| scan::trim_end(line.bytes)).collect::<Vec<_>>();
    let aligned: Vec<Pair> = operations(&keys(expected), &keys(actual))
        .iter()
        .flat_map(|operation| side_by_side(&expected[operation.old_range()], &actual[operation.new_range()]))
        .take(ROWS_FROM_DIFFERENCE)
        .collect();
    // Lines often repeat, as in a drawn figure, so an alignment that needs more than one gap is a coincidence.
    if aligned.iter().filter(|(expected, actual)| expected.is_none() || actual.is_none()).count() <= 1 {
        aligned
    } else {
        side_by_side(expected, actual).take(ROWS_FROM_DIFFERENCE).collect()
    }
}

fn row(mode: Mode, expected: Option<&Excerpt>, actual: Option<&Excerpt>) -> Row {
    let (Some(expected), Some(actual)) = (expected, actual) else {
        let whole = |excerpt: &Excerpt| line(excerpt, |_| true);
        return Row { expected: expected.map(whole), actual: actual.map(whole) };
    };
    let differs = !mode.accepts(expected.bytes, actual.bytes);
    let changed = changed_characters(&expected.shown, &actual.shown);
    let sides = Both { expected, actual }.with(changed, |excerpt, changed| {
        let is_space = |character: &char| u8::try_from(*character).is_ok_and(scan::is_space);
        let is_ignored = |index: usize| match mode {
            Mode::Exact => false,
            Mode::Icpc(flags) if flags.space_change_sensitive => false,
            _ => !excerpt.cut && excerpt.shown[index..].iter().all(is_space),
        };
        // Bytes that are not UTF-8 all look alike, so any of them may be the difference.
        let is_unknown = |index: usize| excerpt.shown[index] == char::REPLACEMENT_CHARACTER;
        line(excerpt, |index| differs && (changed[index] && !is_ignored(index) || is_unknown(index)))
    });
    Row { expected: Some(sides.expected), actual: Some(sides.actual) }
}

fn changed_characters(expected: &[char], actual: &[char]) -> Both<Vec<bool>> {
    if expected.len() == actual.len() {
        let changed: Vec<bool> = expected.iter().zip(actual).map(|(want, got)| want != got).collect();
        return Both { expected: changed.clone(), actual: changed };
    }
    let mut changed = Both { expected, actual }.map(|characters| vec![true; characters.len()]);
    for operation in operations(expected, actual).iter().filter(|operation| operation.tag() == DiffTag::Equal) {
        changed.expected[operation.old_range()].fill(false);
        changed.actual[operation.new_range()].fill(false);
    }
    changed
}

fn line(excerpt: &Excerpt, is_changed: impl Fn(usize) -> bool) -> Line {
    let runs = excerpt.shown.iter().enumerate().chunk_by(|(index, _)| is_changed(*index));
    let spans = runs.into_iter().map(|(changed, run)| Span { text: run.map(|(_, next)| next).collect(), changed });
    Line { number: excerpt.number, column: excerpt.column, spans: spans.collect(), cut: excerpt.cut }
}

#[cfg(test)]
mod tests {
    use crate::compare::{Line, Mode, explain};

    fn rows(mode: Mode, expected: &str, actual: &str) -> Vec<String> {
        let side = |line: &Option<Line>| -> String {
            let spans = line.iter().flat_map(|line| &line.spans);
            spans.map(|span| if span.changed { format!("[{}]", span.text) } else { span.text.clone() }).collect()
        };
        let diff = explain(mode, expected.as_bytes(), actual.as_bytes()).diff;
        diff.rows
            .iter()
            .map(|row| format!("{}|{}", side(&row.expected), side(&row.actual)).replace('\n', "$"))
            .collect()
    }

    #[test]
    fn marks_only_what_differs() {
        assert_eq!(rows(Mode::Exact, "1 \n2 3 \n", "1 \n2 4\n"), ["1 $|1 $", "2 [3 ]$|2 [4]$"]);
        assert_eq!(rows(Mode::Lines, "1 \n2 3 \n", "1\n2 4\n"), ["1 $|1$", "2 [3] $|2 [4]$"]);
        assert_eq!(rows(Mode::Exact, "a\nb\nc\n", "a\nc\n"), ["a$|a$", "[b$]|", "c$|c$"]);
    }

    #[test]
    fn stays_small_whatever_the_outputs() {
        let figure = format!("{}\n", "*".repeat(200)).repeat(199);
        let mut flawed = figure.clone().into_bytes();
        flawed[100 * 201 + 150] = b'+';
        let mismatch = explain(Mode::Exact, figure.as_bytes(), &flawed);
        assert_eq!((mismatch.line, mismatch.column, mismatch.diff.rows.len()), (101, 151, 6));
        let line = mismatch.diff.rows[2].actual.as_ref().unwrap();
        assert_eq!((line.number, line.column, line.spans[1].text.as_str(), line.cut), (101, 127, "+", true));

        let junk = explain(Mode::Exact, figure.as_bytes(), &b"\xff\x1b\x00x".repeat(1 << 19));
        assert!(serde_json::to_string(&junk.diff).unwrap().len() + junk.summary.len() < 4000);
    }
}
