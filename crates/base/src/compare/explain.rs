//! Says where and how a rejected output is wrong.

use super::{
    Diff, Mode, mode,
    scan::{self, Both},
    whitespace, window,
};
use crate::text::{self, counted};
use std::fmt::Write;

const QUOTED_BYTES: usize = 40;
const MAX_PROMPT_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// Where the actual output first differs. Lines and columns count from 1, and a column is a character.
    pub line: usize,
    pub column: usize,
    pub summary: String,
    pub starts_with_prompt: bool,
    pub diff: Diff,
}

/// Describes the first difference. A wrong token is reported in preference to any whitespace before it.
pub fn explain(mode: Mode, expected: &[u8], actual: &[u8]) -> Mismatch {
    let outputs = Both { expected, actual };
    let agreed = mode.by_tokens().first_difference(outputs);
    let (at, summary) = match (agreed, mode.first_difference(outputs)) {
        (Some(agreed), _) => wrong_answer(mode, outputs, agreed),
        (None, Some(at)) => (at, whitespace::describe(outputs, at)),
        (None, None) => (Both { expected: 0, actual: 0 }, "the output matches the answer".into()),
    };
    Mismatch {
        line: scan::line_number(actual, at.actual),
        column: scan::column(actual, at.actual),
        summary,
        starts_with_prompt: agreed.is_some_and(|agreed| agreed.actual == 0) && prompt(outputs).is_some(),
        diff: window::around(mode, outputs, at),
    }
}

/// The place and description of a wrong token. `agreed` is where the last matching tokens end.
fn wrong_answer(mode: Mode, outputs: Both<&[u8]>, agreed: Both<usize>) -> (Both<usize>, String) {
    let start = outputs.map(|output| scan::token(output, 0).start);
    if scan::is_blank(outputs.actual) {
        let what = if outputs.actual.is_empty() { "nothing" } else { "nothing but whitespace" };
        return (Both { actual: 0, ..start }, format!("the program prints {what}"));
    }
    if agreed.actual == 0
        && let Some(summary) = preamble(outputs)
    {
        return (start, summary);
    }
    let (at, mut summary) = wrong_token(mode, outputs, agreed);
    let heads = outputs.with(agreed, |output, end| &output[..end]);
    if let Some(earlier) = mode.first_difference(heads) {
        _ = write!(summary, "; also, {}", whitespace::describe(heads, earlier));
    }
    (at, summary)
}

fn wrong_token(mode: Mode, outputs: Both<&[u8]>, agreed: Both<usize>) -> (Both<usize>, String) {
    let ranges = outputs.with(agreed, scan::token);
    let starts = ranges.clone().map(|range| range.start);
    let tokens = outputs.with(ranges, |output, range| &output[range]);
    let line = scan::line_number(outputs.actual, agreed.actual);
    let line_is_over = outputs.with(agreed, |output, at| at > 0 && scan::is_blank(scan::rest_of_line(output, at)));
    let lines_matter = matches!(mode, Mode::Exact | Mode::Lines);
    let (want, got) = (quote(tokens.expected, 0), quote(tokens.actual, 0));

    if line_is_over.actual && !line_is_over.expected && (lines_matter || tokens.actual.is_empty()) {
        let what = if tokens.actual.is_empty() { "the output".into() } else { format!("line {line}") };
        return (agreed, format!("{what} ends early: expected {want} next"));
    }
    if line_is_over.expected && !line_is_over.actual && (lines_matter || tokens.expected.is_empty()) {
        return (Both { actual: starts.actual, ..agreed }, format!("line {line} has an extra {got}"));
    }
    if tokens.actual.is_empty() {
        let lines = scan::line_count(scan::trim_end(outputs.expected));
        let next_line = agreed.actual + scan::rest_of_line(outputs.actual, agreed.actual).len() + 1;
        let at = if next_line <= outputs.actual.len() { Both { actual: next_line, ..starts } } else { agreed };
        return (at, format!("the output ends early, after {}; expected {lines}", counted(line, "line")));
    }
    if tokens.expected.is_empty() {
        return (starts, format!("the output goes on with {got} where it should end"));
    }

    let shared = scan::character_start(tokens.actual, scan::common_prefix(tokens.expected, tokens.actual));
    let mut summary = format!("expected {}, got {}", quote(tokens.expected, shared), quote(tokens.actual, shared));
    let rests = outputs.with(starts, scan::rest_of_line);
    if let (Mode::Float(tolerance), Some(_), Some(_)) =
        (mode, mode::number(tokens.expected), mode::number(tokens.actual))
    {
        _ = write!(summary, " (the error may be at most {tolerance:e})");
    } else if visible_bytes(rests.expected).eq(visible_bytes(rests.actual)) {
        let fault = if tokens.actual.len() > tokens.expected.len() { "missing" } else { "splitting it" };
        _ = write!(summary, " (a space is {fault})");
    }
    (starts.map(|start| start + shared), summary)
}

fn visible_bytes(bytes: &[u8]) -> impl Iterator<Item = &u8> {
    bytes.iter().filter(|byte| !scan::is_space(**byte))
}

/// Names a prompt, or a byte order mark, at the start of the output.
fn preamble(outputs: Both<&[u8]>) -> Option<String> {
    const BOM: &[u8] = "\u{feff}".as_bytes();
    if outputs.actual.starts_with(BOM) && !outputs.expected.starts_with(BOM) {
        return Some("the output starts with a byte order mark (BOM)".into());
    }
    Some(format!("the output starts with the prompt {}; print only the answer", quote(prompt(outputs)?, 0)))
}

fn prompt(outputs: Both<&[u8]>) -> Option<&[u8]> {
    let prompt = before_right_output(outputs).or_else(|| question(outputs))?;
    let words = String::from_utf8_lossy(prompt);
    let asks = words.trim_end().ends_with([':', '?', '>', '=']);
    let is_phrase = words.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count() > 1;
    // Where the answer itself is made of words, more words are more likely a wrong answer.
    let answer_has_words = scan::characters(scan::rest_of_line(outputs.expected, 0)).any(char::is_alphabetic);
    (asks || is_phrase && !answer_has_words).then_some(prompt)
}

fn before_right_output(outputs: Both<&[u8]>) -> Option<&[u8]> {
    let head = &outputs.actual[..outputs.actual.len().min(MAX_PROMPT_BYTES)];
    let extra = visible_bytes(outputs.actual).count().checked_sub(visible_bytes(outputs.expected).count())?;
    let (last, _) = head.iter().enumerate().filter(|(_, byte)| !scan::is_space(**byte)).nth(extra.checked_sub(1)?)?;
    Mode::Tokens.accepts(outputs.expected, &outputs.actual[last + 1..]).then(|| through_space(head, last))
}

/// A first line that asks for something, whatever follows it.
fn question(outputs: Both<&[u8]>) -> Option<&[u8]> {
    let lines = outputs.map(|output| scan::rest_of_line(&output[..output.len().min(MAX_PROMPT_BYTES)], 0));
    let mark = lines.actual.iter().position(|byte| matches!(byte, b':' | b'?'))?;
    let has_words = |bytes: &[u8]| scan::characters(bytes).any(char::is_alphabetic);
    let is_text = scan::characters(&lines.actual[..mark]).all(|character| !character.is_control());
    // More words after the mark make it a message, as in `Error: too small`.
    (is_text && has_words(&lines.actual[..mark]) && !has_words(&lines.actual[mark..]) && !has_words(lines.expected))
        .then(|| through_space(lines.actual, mark))
}

/// Up to and including `last`, and the space after it if there is one.
fn through_space(bytes: &[u8], last: usize) -> &[u8] {
    &bytes[..=last + usize::from(bytes.get(last + 1) == Some(&b' '))]
}

/// The part of `bytes` around `focus`, in quotes, with whatever cannot be seen spelled out.
fn quote(bytes: &[u8], focus: usize) -> String {
    let from = if bytes.len().max(focus) <= QUOTED_BYTES { 0 } else { focus.saturating_sub(QUOTED_BYTES / 4) };
    let [from, to] = [from, bytes.len().min(from + QUOTED_BYTES)].map(|offset| scan::character_start(bytes, offset));
    let mut quoted = String::from(if from > 0 { "\"…" } else { "\"" });
    for chunk in bytes[from..to].utf8_chunks() {
        quoted.push_str(&text::reveal(chunk.valid()));
        chunk.invalid().iter().for_each(|byte| _ = write!(quoted, "\\x{byte:02x}"));
    }
    quoted + if to < bytes.len() { "…\"" } else { "\"" }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn said(mode: Mode, expected: &str, actual: impl AsRef<[u8]>) -> String {
        let Mismatch { line, column, summary, .. } = explain(mode, expected.as_bytes(), actual.as_ref());
        format!("{line}:{column} {summary}")
    }

    #[test]
    fn names_each_slip_in_whitespace() {
        for (actual, sentence) in [
            (" 1 \n2 3\n", "2:4 line 2 lacks a trailing space"),
            (" 1 \n2 3 ", "2:5 missing final newline"),
            (" 1 \n2 3 \n  \n", "3:1 extra blank line at the end"),
            (" 1 \n\n2 3 \n", "2:1 line 2 is an extra blank line"),
            (" 1   \n2 3 \n", "1:4 line 1 has trailing spaces (2 too many)"),
            (" 1 \r\n2 3 \r\n", "1:4 line 1 ends in a carriage return (CR), as lines do on Windows"),
            ("1 \n2 3 \n", "1:1 line 1 starts with no space, expected 1 space"),
            (" 1 \n2\t3 \n", "2:2 line 2 separates two values with 1 tab, expected 1 space"),
            (" 1 2 3 \n", "1:4 line 1 lacks a line break"),
            (" 1 \n2 \n3 \n", "2:3 line 2 has a line break too early"),
        ] {
            assert_eq!(said(Mode::Exact, " 1 \n2 3 \n", actual), sentence);
        }
        assert_eq!(said(Mode::Lines, "1 \n 2\n", "1\r\n2\r\n"), "2:1 line 2 starts with no space, expected 1 space");
    }

    #[test]
    fn names_each_kind_of_wrong_answer() {
        for (actual, sentence) in [
            ("", "1:1 the program prints nothing"),
            ("1 \n2 4 \n5 \n", r#"2:3 expected "3", got "4""#),
            ("1\n2 4\n5\n", r#"2:3 expected "3", got "4"; also, line 1 lacks a trailing space"#),
            ("1 \n2 \n5 \n", r#"2:2 line 2 ends early: expected "3" next"#),
            ("1 \n2 3 4 \n5 \n", r#"2:5 line 2 has an extra "4""#),
            ("1 \n2 3 \n", "3:1 the output ends early, after 2 lines; expected 3"),
            ("1 \n2 3 \n5 \nbye\n", r#"4:1 the output goes on with "bye" where it should end"#),
            ("1 \n23 \n5 \n", r#"2:2 expected "2", got "23" (a space is missing)"#),
            ("1 \n2\u{a0}3 \n5 \n", r#"2:2 expected "2", got "2\u{a0}3""#),
            ("\u{feff}1 \n2 3 \n5 \n", "1:1 the output starts with a byte order mark (BOM)"),
        ] {
            assert_eq!(said(Mode::Exact, "1 \n2 3 \n5 \n", actual), sentence);
        }
        assert_eq!(said(Mode::Exact, "가나\n", "가다\n"), r#"1:2 expected "가나", got "가다""#);
        assert_eq!(said(Mode::Exact, "a\n", b"\xff\x1b\n"), r#"1:1 expected "a", got "\xff\x1b""#);
        assert_eq!(
            said(Mode::Float(1e-6), "1 0.5\n", "1.0 0.6\n"),
            r#"1:7 expected "0.5", got "0.6" (the error may be at most 1e-6)"#
        );
    }

    #[test]
    fn tells_a_prompt_from_a_wrong_answer() {
        for (actual, prompt) in [
            ("Enter n: 1\n", "Enter n: "),
            ("n=1", "n="),
            ("정수를 입력하세요\n1\n", "정수를 입력하세요"),
            ("n? 7\n", "n? "),
        ] {
            let sentence = format!("1:1 the output starts with the prompt \"{prompt}\"; print only the answer");
            assert_eq!(said(Mode::Exact, "1\n", actual), sentence);
            assert!(explain(Mode::Exact, b"1\n", actual.as_bytes()).starts_with_prompt);
        }
        for (expected, actual) in
            [("1\n", "21\n"), ("1\n", "Error: too small\n"), ("YES\n", "NO NO YES\n"), ("Case 1: 2\n", "Case 1: 3\n")]
        {
            assert!(!said(Mode::Exact, expected, actual).contains("prompt"), "{actual}");
        }
    }

    #[test]
    fn a_long_token_is_quoted_around_the_difference() {
        let stars = "*".repeat(199);
        assert_eq!(
            said(Mode::Exact, &format!("{stars}\n"), format!("{stars}*\n")),
            r#"1:200 expected "…**********", got "…***********""#
        );
    }

    fn output() -> impl Strategy<Value = Vec<u8>> {
        prop::collection::vec(prop::sample::select(&b"  \n\n\r\t11a:\xea\xb0\x80"[..]), 0..12)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn agrees_with_the_plain_definitions(head in output(), one in output(), other in output()) {
            let (expected, actual) = ([&head[..], &one].concat(), [&head[..], &other].concat());
            let lines = |bytes: &[u8]| -> Vec<Vec<u8>> {
                bytes.trim_ascii_end().split(|byte| *byte == b'\n').map(|line| line.trim_ascii_end().into()).collect()
            };
            let tokens = |bytes: &[u8]| -> Vec<Vec<u8>> {
                bytes.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).map(Vec::from).collect()
            };
            for (mode, same) in [
                (Mode::Exact, expected == actual),
                (Mode::Lines, lines(&expected) == lines(&actual)),
                (Mode::Tokens, tokens(&expected) == tokens(&actual)),
            ] {
                prop_assert_eq!(mode.accepts(&expected, &actual), same);
                let diff = explain(mode, &expected, &actual).diff;
                let sides = diff.rows.iter().flat_map(|row| [&row.expected, &row.actual]).flatten();
                prop_assert!(same || sides.flat_map(|line| &line.spans).any(|span| span.changed), "{mode} {diff:?}");
            }
        }
    }
}
