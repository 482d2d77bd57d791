//! The names that learning systems give to the files of a download.

use regex_lite::Regex;
use std::sync::LazyLock;

pub const GRADESCOPE_RECORD: &str = "submission_metadata.yml";

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is fixed")
}

pub static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(?<name>.+?)_(?<number>\d+)_assignsubmission_[a-z]+_?(?<file>.*)$"));
pub static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"^(?<name>[^A-Z ]+?)(?<late>_LATE|_late)?_(?<user>\d+)_(?:(?<upload>\d+)_(?<file>.+)|text\.html|link\.html)$",
    )
});
/// Canvas adds this to a name that the student has uploaded before.
pub static CANVAS_RENAME: LazyLock<Regex> = LazyLock::new(|| regex(r"-(?:[1-7]|[0-9a-f]{8}-[0-9a-f-]{27})(\.[^.]+)$"));
pub static BLACKBOARD: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^(?<head>.+_.+)_attempt_(?<day>\d{4}-\d\d-\d\d)-(?<time>\d\d-\d\d-\d\d)(?:_(?<file>.+)|\.txt)$")
});
/// A receipt's first line, `Name: Jane Doe (jdoe)`.
pub static RECEIPT: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^[^:\n]+: *(?<name>[^\n]+?) *\((?<user>[^()\n]+)\) *\r?\n"));
pub static GRADESCOPE: LazyLock<Regex> = LazyLock::new(|| regex(r"^submission_\d+$"));

pub fn is_record(name: &str) -> bool {
    name == GRADESCOPE_RECORD
        || name.ends_with(".txt") && BLACKBOARD.captures(name).is_some_and(|parts| parts.name("file").is_none())
}
