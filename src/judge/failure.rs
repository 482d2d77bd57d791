//! Turns the one failing case that is shown into a `Failure`.

use super::CaseResult;
use crate::{
    compare,
    record::{Failure, Verdict},
    suite::{Referee, Trial},
};

const MAX_INPUT_SHOWN: usize = 4096;
const MAX_LOG_LINES: usize = 16;
/// A Java stack trace has its cause at the start.
const LOG_LINES_FROM_START: usize = 4;

pub fn describe(result: &CaseResult, referee: &Referee, trial: &Trial) -> Failure {
    let Trial { input, answer, particulars } = trial;
    let mut failure = Failure {
        input: Some(String::from_utf8_lossy(&input[..input.len().min(MAX_INPUT_SHOWN)]).into_owned()),
        input_bytes: Some(input.len()).filter(|length| *length > MAX_INPUT_SHOWN),
        summary: result.reason.clone().unwrap_or_default(),
        log: matches!(result.verdict, Verdict::Re | Verdict::Mle).then(|| excerpt(&result.execution.stderr.text())),
        ..Failure::default()
    };
    failure.log = failure.log.filter(|log| !log.trim().is_empty());
    if let (Verdict::Wa | Verdict::Pe, Referee::Compare(mode)) = (result.verdict, referee) {
        let (mode, output) = (particulars.compare.unwrap_or(*mode), &result.execution.stdout);
        let mismatch = compare::explain(mode, answer, output);
        failure.line = Some(mismatch.line);
        failure.column = Some(mismatch.column);
        failure.summary = mismatch.summary;
        failure.diff = Some(mismatch.diff);
        failure.accepted_by = compare::whitespace_only(mode, answer, output).map(|mode| mode.to_string());
    }
    failure
}

/// For a hidden case. Even an exit code could be made to carry some of the input.
pub fn redact(verdict: Verdict) -> Failure {
    Failure {
        summary: format!("{} on a hidden case", verdict.meaning().to_lowercase()),
        hidden: true,
        ..Failure::default()
    }
}

fn excerpt(stderr: &str) -> String {
    let mut lines: Vec<String> = stderr.lines().map(|line| crate::text::clip(line, 400)).collect();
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
