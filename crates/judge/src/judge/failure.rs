//! Turns the one failing case that is shown into a `Failure`.

use super::{Attempt, Judge, function};
use crate::case::{Case, Cause, Observed};
use grade_base::{compare, source::SourceFile};
use grade_report::record::{Failure, GivenFile, Verdict};

const MAX_INPUT_SHOWN: usize = 4096;
const MAX_LOG_LINES: usize = 16;
/// A Java stack trace has its cause at the start.
const LOG_LINES_FROM_START: usize = 4;

pub(crate) fn describe(attempt @ Attempt { case, result }: &Attempt, judge: &Judge) -> Failure {
    let (input, input_bytes) = start_of(&case.invocation.stdin);
    let has_log = matches!(result.verdict(), Verdict::Re | Verdict::Mle);
    let log = has_log.then(|| excerpt(&result.observed.execution.stderr.text()));
    let failure = Failure {
        input: Some(input),
        input_bytes,
        args: case.invocation.args.clone(),
        files: case.invocation.files.iter().map(given_file).collect(),
        dialogue: dialogue(case, &result.observed),
        case_name: case.name.clone(),
        summary: result.ruling.cause.as_ref().map(Cause::sentence).unwrap_or_default(),
        log: log.filter(|log| !log.trim().is_empty()),
        ..Failure::default()
    };
    let mode = judge.mode(&case.expected).unwrap_or_default();
    if let Some(called) = &judge.function {
        return function::describe(failure, attempt, called, mode);
    }
    let Some(Cause::Differs { file, .. }) = &result.ruling.cause else { return failure };
    let (expected, actual) = judge.reader.sides(&case.expected, &result.observed, file.as_deref());
    let mismatch = compare::explain(mode, &expected, &actual);
    let place = file.as_ref().map(|name| format!("in {name}, ")).unwrap_or_default();
    Failure {
        line: Some(mismatch.line),
        column: Some(mismatch.column),
        summary: place + &mismatch.summary,
        starts_with_prompt: mismatch.starts_with_prompt,
        diff: Some(mismatch.diff),
        accepted_by: compare::whitespace_only(mode, &expected, &actual).map(|mode| mode.to_string()),
        ..failure
    }
}

/// The start of the conversation, where the input was typed in.
fn dialogue(case: &Case, observed: &Observed) -> Option<String> {
    let waits: Vec<(usize, usize)> = observed.pauses.iter().map(|pause| (pause.printed, pause.typed)).collect();
    let whole = || compare::prompts::transcript(&observed.execution.stdout, &case.invocation.stdin, &waits);
    (!waits.is_empty()).then(|| start_of(&whole()).0)
}

fn given_file(file: &SourceFile) -> GivenFile {
    let (text, bytes) = start_of(&file.bytes);
    GivenFile { name: file.path.clone(), text, bytes }
}

/// The start of some bytes as text, and their full length if they were cut.
fn start_of(bytes: &[u8]) -> (String, Option<usize>) {
    let start = &bytes[..bytes.len().min(MAX_INPUT_SHOWN)];
    (String::from_utf8_lossy(start).into_owned(), (start.len() < bytes.len()).then_some(bytes.len()))
}

fn excerpt(stderr: &str) -> String {
    let mut lines: Vec<String> = stderr.lines().map(|line| grade_base::text::clip(line, 400)).collect();
    if lines.len() > MAX_LOG_LINES {
        let resumed = lines.len() - (MAX_LOG_LINES - LOG_LINES_FROM_START - 1);
        // Node has its cause in the middle, between the failing line and the stack.
        let cause = lines[LOG_LINES_FROM_START..resumed].iter().find(|line| names_an_error(line)).cloned();
        let gap = || "…".to_owned();
        let kept = cause.into_iter().flat_map(|cause| [gap(), cause]).chain([gap()]);
        lines.splice(LOG_LINES_FROM_START..resumed, kept);
    }
    lines.join("\n") + "\n"
}

fn names_an_error(line: &str) -> bool {
    line.split([':', ' ']).next().is_some_and(|name| name.ends_with("Error"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_log_keeps_both_ends_and_the_line_that_names_the_error() {
        let frames = "    at read\n".repeat(20);
        let log = super::excerpt(&format!("first\n{frames}Error: ENOENT\n{frames}last\n"));
        assert!(
            log.starts_with("first\n") && log.contains("…\nError: ENOENT\n…\n") && log.ends_with("last\n"),
            "{log}"
        );
        assert_eq!(log.lines().count(), super::MAX_LOG_LINES + 2);
    }
}
