//! `--pattern`: a layout that the teacher describes.

use super::{
    attempts,
    place::{Identity, Placement, Timing},
    problem_names::ProblemNames,
    scan::{FileKind, ScannedFile},
};
use crate::batch::{time::Moment, words};
use grade_base::diagnostic;
use itertools::Itertools;
use regex_lite::Regex;
use std::str::FromStr;
use unicode_normalization::UnicodeNormalization;

const FIELDS: [&str; 4] = ["id", "name", "problem", "attempt"];

#[derive(Clone, Debug)]
pub struct Pattern(Regex);

impl FromStr for Pattern {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let typed: String = typed.nfc().collect::<String>().replace('\\', "/");
        let mut rest = typed.trim_start_matches("./").trim_end_matches("/**").trim_matches('/');
        let mut body = String::new();
        while let Some(first) = rest.chars().next() {
            let (piece, length) = if rest.starts_with("**/") {
                ("(?:.*/)?".to_owned(), 3)
            } else if first == '*' {
                ("[^/]*?".to_owned(), 1)
            } else if first == '{' {
                let (field, _) = rest[1..].split_once('}').ok_or("a `{` is never closed")?;
                (group(field, &body)?, field.len() + 2)
            } else {
                (regex_lite::escape(&first.to_string()), first.len_utf8())
            };
            body.push_str(&piece);
            rest = &rest[length..];
        }
        if !body.contains("(?<id>") && !body.contains("(?<name>") {
            return Err("it needs {id} or {name}, as in '{id}_{name}/{problem}'".into());
        }
        // The pattern may start at any folder, and end at a folder, an archive or a file's ending.
        let whole = format!(r"(?i)(?:^|/){body}(?:(?:\.zip)?/|(?:\.[^/.]+)?(?:\.txt)?$)");
        Regex::new(&whole).map(Self).map_err(|error| error.to_string())
    }
}

fn group(field: &str, before: &str) -> Result<String, String> {
    if !FIELDS.contains(&field) {
        return Err(match diagnostic::near(field, FIELDS).first() {
            Some(meant) => format!("{{{field}}} is not a field; did you mean {{{meant}}}?"),
            None => format!("{{{field}}} is not a field; use {{id}}, {{name}}, {{problem}} or {{attempt}}"),
        });
    } else if before.contains(&format!("(?<{field}>")) {
        return Err(format!("{{{field}}} appears twice; write * for one of them"));
    } else if before.ends_with("+?)") {
        return Err(format!("nothing tells where {{{field}}} starts; put the character before it in the pattern"));
    }
    Ok(format!("(?<{field}>[^/]+?)"))
}

impl Pattern {
    pub fn place(&self, path: &str, problem_names: &ProblemNames) -> Option<Placement> {
        let captures = self.0.captures(path)?;
        let field = |name: &str| captures.name(name).map(|found| found.as_str());
        let student = || ["id", "name"].into_iter().filter_map(|name| captures.name(name));
        let named = student().map(|found| found.end()).max()?;
        let root = path[named..].find('/').map_or(path.len(), |slash| named + slash);
        let mention = field("problem").map(|name| problem_names.of_name(name)).unwrap_or_else(|| {
            let mut unnamed = path.to_owned();
            for found in student().chain(captures.name("attempt")) {
                unnamed.replace_range(found.range(), &"_".repeat(found.len()));
            }
            problem_names.of(&unnamed)
        });
        let own_path = path.get(root + 1..).unwrap_or_else(|| super::paths::file_name(path)).to_owned();
        let mut owner = Identity::new(field("id"), field("name"));
        owner.key = format!("{}/{}", owner.key, words::fold(field("name").unwrap_or_default()));
        let attempt = field("attempt");
        let timing = Timing { attempt: attempt.map(words::natural_order), ..Timing::at(attempt.and_then(time)) };
        Some(Placement { owners: vec![owner], root, own_path, mention, timing, proves_hand_in: root + 1 < path.len() })
    }

    /// Refuses a student's programs for a problem where it is not sure which attempt is the latest.
    pub fn refuse_unordered(&self, found: &mut [ScannedFile], places: &[Option<Placement>]) {
        let attempt_of = |index: usize| {
            let place = places[index].as_ref().filter(|_| found[index].kind.is_program())?;
            let attempt = self.0.captures(&found[index].path)?.name("attempt")?;
            Some(((&place.owners[0].key, &place.mention), (index, attempt.as_str().to_owned())))
        };
        let attempts = (0..found.len()).filter_map(attempt_of).into_group_map();
        for competing in attempts.values() {
            let texts: Vec<&str> = competing.iter().map(|(_, text)| text.as_str()).collect();
            if attempts::can_order(&texts) {
                continue;
            }
            for (index, text) in competing {
                let rule = "they must all be numbers, or all dates that start with the year";
                found[*index].kind =
                    FileKind::refused(format!("the attempt `{text}` cannot be ordered among the others: {rule}"));
            }
        }
    }
}

/// The time in an attempt such as `2026-03-01-09-00`.
fn time(attempt: &str) -> Option<Moment> {
    let parts: Vec<&str> = attempt.split(['-', '_', ' ', '.', ':', 'T']).collect();
    let [year, month, day, clock @ ..] = &parts[..] else { return None };
    let is_plain = year.len() == 4 && clock.len() > 1 && parts.iter().all(|part| words::is_number(part));
    Moment::parse(&format!("{year}-{month}-{day} {}", clock.join(":"))).ok().filter(|_| is_plain)
}
