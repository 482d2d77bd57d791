//! What the terminal says about matching files to students. No line starts with a student's text, which could pass for
//! a message of ours.

use super::intake::{Class, Member, UnknownOwners, Work};
use grade_base::text::{counted, escape, padded};
use grade_report::record::{Fate, FileAccount};
use itertools::Itertools;
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

/// The terminal lists this many unresolved files and students, and the report lists all.
const MAX_UNRESOLVED: usize = 20;

/// `Found 18 students and 35 files in the Canvas layout: 33 to grade, 2 skipped`
pub fn headline(class: &Class) -> String {
    let counts = class.files.iter().map(|file| file.fate).sorted().dedup_with_count();
    let share =
        |(count, fate)| if fate == Fate::Graded { format!("{count} to grade") } else { format!("{count} {fate}") };
    let shares = counts.map(share).join(", ");
    let (students, files) = (counted(class.members.len(), "student"), counted(class.files.len(), "file"));
    format!("Found {students} and {files} in the {} layout: {shares}\n", class.layouts.join(" and "))
}

/// For `--dry-run`: every student's submissions, and every file that would not be graded.
pub fn matching(class: &Class, problems: &[String]) -> String {
    let width = problems.iter().map(|id| id.width()).max().unwrap_or(0);
    let mut text = String::new();
    for Member { student, submissions, .. } in &class.members {
        let unlisted = if student.on_roster == Some(false) { " (not on the roster)" } else { "" };
        _ = writeln!(text, "Student {}{unlisted}", escape(&student.label()));
        for (problem, submission) in problems.iter().zip(submissions) {
            let mut line = match &submission.work {
                Work::Program(program) if program.files.len() > 1 => {
                    format!("{} and {}", submission.name, counted(program.files.len() - 1, "other file"))
                }
                Work::Program(_) => submission.name.clone(),
                Work::Ungradable(reason) => format!("NG: {reason}"),
                Work::Missing => "MISSING".to_owned(),
            };
            if submission.hand_in.late {
                line += " (late)";
            }
            if !submission.hand_in.earlier.is_empty() {
                line += &format!(" (the latest of {} attempts)", submission.hand_in.earlier.len() + 1);
            }
            _ = writeln!(text, "  problem {}  {}", padded(&escape(problem), width), escape(&line));
        }
    }
    let left_out: String = class.files.iter().filter(|file| file.fate != Fate::Graded).map(file_line).collect();
    let unknown: String = unknown_owners(class).collect();
    [text, left_out + &unknown, headline(class)].iter().filter(|part| !part.is_empty()).join("\n")
}

/// What the teacher has to settle: files that are ambiguous or refused, and students who are not on the roster.
pub fn unresolved(class: &Class) -> String {
    let mut files: Vec<_> =
        class.files.iter().filter(|file| matches!(file.fate, Fate::Ambiguous | Fate::Refused)).collect();
    // One line names all the choices.
    files.dedup_by(|a, b| a.student.is_some() && a.problem.is_some() && a.choices == b.choices);
    let files = files.into_iter().map(file_line);
    let unlisted = class.members.iter().filter(|member| member.student.on_roster == Some(false));
    let unlisted = unlisted.map(|member| format!("not on the roster: {}\n", escape(&member.student.key)));
    let mut lines = unknown_owners(class).chain(files).chain(unlisted);
    let shown: String = lines.by_ref().take(MAX_UNRESOLVED).collect();
    match lines.count() {
        0 => shown,
        more => format!("{shown}and {more} more; --dry-run lists them all\n"),
    }
}

/// A warning for names that match nobody on the roster, and may only have been decoded wrongly.
pub fn encoding_doubt(class: &Class) -> Option<String> {
    let unlisted = class.members.iter().filter(|member| member.student.on_roster == Some(false));
    let unlisted: Vec<&String> = unlisted.map(|member| &member.student.key).collect();
    let is_unmatched =
        |file: &&FileAccount| file.student.as_ref().map_or(file.is_stray(), |key| unlisted.contains(&key));
    let example = class.files.iter().filter(is_unmatched).find(|file| !file.path.is_ascii())?;
    Some(format!(
        "`{}` matches no student. If that name looks garbled, its encoding is the cause: state it with --name-encoding, such as cp850 for Western Europe, cp949 or shift_jis",
        example.path
    ))
}

fn unknown_owners(class: &Class) -> impl Iterator<Item = String> {
    class.unknown_owners.iter().map(|unknown| match unknown {
        UnknownOwners::Anonymous => {
            "anonymous grading: no file can be matched to a student, and Canvas imports no grades until they are posted\n".to_owned()
        }
        UnknownOwners::UnmatchedFolders => {
            "no Moodle folder is named after a student of the roster; for teams or blind marking, give the grading worksheet as --fill or --roster\n".to_owned()
        }
        UnknownOwners::Team { name, known_member } => format!(
            "group `{}` counts only for {}, as the teammates cannot be known; give a roster with a `group` column\n",
            escape(name),
            escape(known_member)
        ),
    })
}

fn file_line(file: &FileAccount) -> String {
    let choices = if file.choices.is_empty() { String::new() } else { format!(" ({})", file.choices.join(" or ")) };
    let reason = file.reason.as_deref().unwrap_or_default();
    format!("{} {}\n", file.fate, escape(&format!("{}: {reason}{choices}", file.path)))
}
