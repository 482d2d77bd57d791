//! Holds what a program printed and wrote against what is expected, without a checker.

use crate::{
    case::{Cause, Expected, Observed},
    compare::{self, Mode},
};

/// `file` is None for stdout.
pub fn output(mode: Mode, expected: &[u8], actual: &[u8], file: Option<&str>) -> Option<Cause> {
    if mode.accepts(expected, actual) {
        return None;
    }
    let only_whitespace = compare::whitespace_only(mode, expected, actual).is_some();
    Some(Cause::Differs { file: file.map(str::to_owned), only_whitespace })
}

/// A program that refuses its input may say why on stderr.
pub fn pattern(pattern: &regex_lite::Regex, expected: &Expected, observed: &Observed) -> Option<Cause> {
    let execution = &observed.execution;
    let is_on_stdout = pattern.is_match(&String::from_utf8_lossy(&execution.stdout));
    let is_on_stderr = expected.exit != 0 && pattern.is_match(&execution.stderr.text());
    (!is_on_stdout && !is_on_stderr).then(|| Cause::NoMatch(pattern.as_str().to_owned()))
}

pub fn files(mode: Mode, expected: &Expected, observed: &Observed) -> Option<Cause> {
    expected.files.iter().find_map(|wanted| match observed.file(&wanted.path) {
        None => Some(Cause::MissingFile(wanted.path.clone())),
        Some(written) if is_binary(&wanted.bytes) => {
            let differs = Cause::Differs { file: Some(wanted.path.clone()), only_whitespace: false };
            (wanted.bytes != written).then_some(differs)
        }
        Some(written) => output(mode, &wanted.bytes, written, Some(&wanted.path)),
    })
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0)
}
