//! Reads what a runtime printed about an error.

use super::{
    Finding,
    patterns::{KnownError, Pattern, TABLE, is_library_folder},
    place::{OwnFiles, Place, most_repeated},
};
use grade_base::{
    mistake::Mistake,
    text::{self, counted},
};
use regex_lite::{Captures, Regex};

const MAX_QUOTED: usize = 160;

/// An uncaught error, at the innermost frame in the student's code.
pub fn uncaught_error(stderr: &str, files: &OwnFiles) -> Option<Finding> {
    let stderr = stderr.replace("\r\n", "\n");
    TABLE.reports.iter().find_map(|form| {
        let report = form.pattern.0.captures(&stderr)?;
        let (error, trace) = (report.name("error")?.as_str(), report.name("frames")?.as_str());
        let mut frames = files.named_in(trace);
        if form.innermost_last {
            frames.reverse();
        }
        let innermost = frames.first()?;
        let known = known_error(&message_of(&report), &frames);
        let unknown = || format!("This line stops the program with {}", text::clip(error.trim(), MAX_QUOTED));
        Some(known.unwrap_or_else(|| Finding::new(Mistake::Crash, unknown(), Some(innermost))))
    })
}

fn look_up(message: &str) -> Option<(&'static KnownError, &'static Regex, Captures<'_>)> {
    let mut patterns =
        TABLE.errors.iter().flat_map(|error| error.patterns.iter().map(move |Pattern(own)| (error, own)));
    patterns.find_map(|(error, own)| Some((error, own, own.captures(message)?)))
}

/// The kind of an uncaught error, wherever it happened.
pub fn mistake_in(stderr: &str) -> Option<Mistake> {
    let stderr = stderr.replace("\r\n", "\n");
    let report = TABLE.reports.iter().find_map(|form| form.pattern.0.captures(&stderr))?;
    look_up(&message_of(&report)).map(|(error, ..)| error.kind)
}

/// The error's text with the first frames in libraries, which name the class that gave up, such as a `Scanner`.
fn message_of(report: &Captures) -> String {
    let is_in_library = |line: &&str| line.split_whitespace().nth(1).is_some_and(is_library_folder);
    let in_library =
        report["frames"].lines().filter(|line| line.trim_start().starts_with("at ")).filter(is_in_library).take(3);
    in_library.fold(report["error"].to_owned(), |message, frame| message + "\n" + frame)
}

/// The finding for an error message that the tables know. `frames` are in the student's code, the innermost first.
pub(crate) fn known_error(message: &str, frames: &[Place]) -> Option<Finding> {
    let (error, pattern, found) = look_up(message)?;
    let place = if error.kind == Mistake::EndlessRecursion { most_repeated(frames) } else { frames.first() };
    Some(Finding::new(error.kind, sentence(&error.say, pattern, &found, message), Some(place?)))
}

fn sentence(template: &str, pattern: &Regex, found: &Captures, message: &str) -> String {
    let group = |name: &str| found.name(name).map(|group| group.as_str());
    let value = |name: &str| match name {
        "valid" => Some(valid_indexes(group("size")?.parse().ok()?)),
        "error" => message.lines().next().map(str::to_owned),
        // An unsigned index that wrapped below zero is shown as negative.
        "index" => {
            group(name).map(|index| index.parse::<u64>().map_or(index.into(), |index| (index as i64).to_string()))
        }
        _ => group(name).map(str::to_owned),
    };
    let names = pattern.capture_names().flatten().chain(["valid", "error"]);
    names.fold(template.to_owned(), |sentence, name| match value(name) {
        Some(value) => sentence.replace(&format!("{{{name}}}"), &text::clip(&value, MAX_QUOTED)),
        None => sentence,
    })
}

/// Completes "This line uses index 5, but ...".
pub(crate) fn valid_indexes(size: usize) -> String {
    match size {
        0 => "there are no elements".into(),
        _ => format!("with {} the valid indexes are 0 to {}", counted(size, "element"), size - 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sentence_can_be_filled_from_each_of_its_patterns() {
        let placeholder = Regex::new(r"\{(\w+)\}").unwrap();
        for error in &TABLE.errors {
            for name in placeholder.captures_iter(&error.say).map(|found| found[1].replace("valid", "size")) {
                let has_it = |Pattern(own): &Pattern| own.capture_names().flatten().any(|group| group == name);
                assert!(name == "error" || error.patterns.iter().all(has_it), "{name} in {}", error.say);
            }
        }
    }

    #[test]
    fn an_index_below_zero_is_not_shown_as_a_huge_one() {
        let place = Place { within: None, staged: "a".into(), file: "a".into(), line: 1, code: String::new() };
        let found = known_error("the len is 3 but the index is 18446744073709551615", &[place]).unwrap();
        assert_eq!(found.message, "This line uses index -1, but with 3 elements the valid indexes are 0 to 2.");
    }
}
