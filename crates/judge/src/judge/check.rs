//! Compares what a program printed and wrote with what is expected, without a checker.

use crate::{
    case::{Cause, Expected, Observed},
    suite::saved,
};
use bytes::Bytes;
use grade_base::compare::{
    self, Mode,
    prompts::{self, AnswerLines},
};
use std::sync::Arc;

/// Finds the answer in what a program printed, by leaving out what its problem ignores.
pub(super) struct AnswerReader {
    pub known: Arc<AnswerLines>,
    pub ignores_prompts: bool,
    pub ignores_case: bool,
    /// A checker gets the output as it was printed, whatever form the answer file has.
    pub is_for_checker: bool,
}

impl AnswerReader {
    pub(super) fn stdout(&self, expected: &Expected, observed: &Observed) -> Bytes {
        let mut answer = observed.execution.stdout.clone();
        if !observed.pauses.is_empty() {
            answer = prompts::answer_of_submission(&answer, &observed.waits(), &expected.stdout, &self.known).into();
        }
        if expected.is_saved_file && !self.is_for_checker && expected.check.matches.is_none() {
            answer = saved::in_form_of(&expected.stdout, answer);
        }
        self.recased(&expected.stdout, answer)
    }

    /// The expected and the actual text: of the named file, or else of stdout.
    pub(super) fn sides(&self, expected: &Expected, observed: &Observed, file: Option<&str>) -> (Bytes, Bytes) {
        let Some(name) = file else { return (expected.stdout.clone(), self.stdout(expected, observed)) };
        let wanted = expected.files.iter().find(|wanted| wanted.path == name);
        let wanted = wanted.map(|wanted| wanted.bytes.clone()).unwrap_or_default();
        let written = self.recased(&wanted, observed.file(name).cloned().unwrap_or_default());
        (wanted, written)
    }

    fn recased(&self, expected: &[u8], actual: Bytes) -> Bytes {
        if self.ignores_case { compare::recased(expected, &actual).into() } else { actual }
    }
}

/// Compares one output, and gives the cause if it is wrong. `file` is None for stdout.
pub(super) fn output(mode: Mode, expected: &[u8], actual: &[u8], file: Option<&str>) -> Option<Cause> {
    if mode.accepts(expected, actual) {
        return None;
    }
    let only_whitespace = compare::whitespace_only(mode, expected, actual).is_some();
    Some(Cause::Differs { file: file.map(str::to_owned), only_whitespace })
}

/// Searches the output for a test's pattern. A program that is expected to exit with an error may print it on stderr.
pub(super) fn pattern(
    pattern: &regex_lite::Regex,
    expected: &Expected,
    answer: &[u8],
    observed: &Observed,
) -> Option<Cause> {
    let execution = &observed.execution;
    let is_on_stdout =
        pattern.is_match(&String::from_utf8_lossy(if expected.exit == 0 { answer } else { &execution.stdout }));
    let is_on_stderr = expected.exit != 0 && pattern.is_match(&execution.stderr.text());
    (!is_on_stdout && !is_on_stderr).then(|| Cause::NoMatch(pattern.as_str().to_owned()))
}

pub(super) fn files(mode: Mode, expected: &Expected, observed: &Observed, reader: &AnswerReader) -> Option<Cause> {
    expected.files.iter().find_map(|wanted| match observed.file(&wanted.path) {
        None => Some(Cause::MissingFile(wanted.path.clone())),
        Some(written) if is_binary(&wanted.bytes) => {
            let differs = Cause::Differs { file: Some(wanted.path.clone()), only_whitespace: false };
            (wanted.bytes != written).then_some(differs)
        }
        Some(written) => {
            output(mode, &wanted.bytes, &reader.recased(&wanted.bytes, written.clone()), Some(&wanted.path))
        }
    })
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0)
}
