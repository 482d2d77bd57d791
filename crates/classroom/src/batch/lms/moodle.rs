//! Moodle: `NAME_NUMBER_assignsubmission_file/`. Nothing in it tells a student and a participant number from a team and
//! its id; only the worksheet does.

use super::download::{Download, LmsFile, namesakes};
use crate::batch::{
    grade_column::GradeColumn,
    intake::place::{Identity, Timing},
    roster::{Match, Person, Roster},
    sheet,
    words::regex,
};
use anyhow::Result;
use grade_base::diagnostic::Diagnostic;
use grade_report::record::{Alias, Student};
use regex_lite::Regex;
use std::sync::LazyLock;

/// The default team has no number.
pub(super) static NAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(?<name>.+?)(?:_(?<number>\d+))?_assignsubmission_[a-z]+_?(?<file>.*)$"));
/// Folded headings of the column that follows the grade's.
const MAXIMUMS: &[&str] = &[
    "maximumgrade",
    "maxgrade",
    "maxpoints",
    "maximum",
    "bestwertung",
    "notemaximale",
    "calificaciónmáxima",
    "notamáxima",
    "최고성적",
    "만점",
];
/// Moodle silently skips a number where it expects one of a scale's words.
const SCALES: &[&str] = &["scale", "skala", "bewertungsskala", "barème", "escala", "scala", "schaal", "척도"];

pub(super) fn place<'a>(download: &mut Download<'a>, files: Vec<LmsFile<'a>>) -> Result<usize> {
    // The number changes with the assignment, so it serves only to tell namesakes apart.
    let namesakes = namesakes(&files, "number");
    let has_default_team = files.iter().any(|entry| entry.get("number").is_empty());
    for entry in &files {
        let (name, number) = (entry.get("name"), entry.get("number"));
        let mut owner = Identity::typed(name);
        owner.may_be_team = true;
        owner.alias.team = Some(name.to_owned());
        if !has_default_team {
            owner.alias.participant = Some(number.to_owned());
            owner.upload_prefix = Some(upload_prefix(name, number));
        }
        if namesakes.contains(name) {
            owner.disambiguate(name, number);
        }
        download.place(entry, "", entry.get("file"), vec![owner], Timing::default());
    }
    Ok(files.len())
}

/// The maximum is in the column after the grade, under a heading in any language. An error means that the column
/// takes no points.
pub(super) fn maximum<'a>(grades: &GradeColumn<'a>) -> Result<Option<&'a str>, Diagnostic> {
    let is_worksheet = grades.columns.participant.is_some();
    if is_worksheet && SCALES.contains(&grades.heading(grades.column + 1).as_str()) {
        let message = "the worksheet's assignment is graded on a scale of words, and takes no points";
        return Err(Diagnostic::new(message).fix("set its grade type to points, and download the worksheet again"));
    }
    let moved = (0..grades.table.rows[grades.header].len()).find(|column| grades.heading(*column) == "maximumgrade");
    let next = moved.filter(|_| grades.heading(grades.column) == "grade").unwrap_or(grades.column + 1);
    let is_uniform = |first: &&str| grades.cells(next).all(|cell| sheet::number(cell) == sheet::number(first));
    let is_maximum = is_worksheet || MAXIMUMS.contains(&grades.heading(next).as_str());
    Ok(grades.cells(next).next().filter(|first| is_maximum && is_uniform(first)))
}

/// The feedback as a worksheet's comment column needs it, which Moodle reads as HTML. None for any other sheet.
pub(crate) fn comment(sheet: &Roster, feedback: &str) -> Option<String> {
    sheet.lists_participants().then(|| format!("<pre>{}</pre>", quick_xml::escape::partial_escape(feedback)))
}

/// Gives a team's members their own numbers from the worksheet, since the team's folder has none of them.
pub(crate) fn address(student: &mut Student, worksheet: &Roster) {
    if is_addressed_by_folder(student) && worksheet.lists_participants() && worksheet.people_of(student).is_empty() {
        student.upload_prefixes.clear();
    }
    let is_in_team = student.aliases.iter().any(|alias| matches!(worksheet.find(alias), Match::Team(_)));
    let members = worksheet.people_of(student).into_iter().filter(|_| is_in_team);
    let prefix = |member: &Person| {
        Some(upload_prefix(member.name.as_deref().unwrap_or("Participant"), member.participant.as_ref()?))
    };
    let prefixes: Vec<String> = members.filter_map(prefix).collect();
    if !prefixes.is_empty() {
        student.upload_prefixes = prefixes;
    }
}

/// Why the upload might reach the wrong students: Moodle would deliver a team's feedback to the student whose
/// participant number equals the team's id. One assignment's folders are all teams' or all students'.
pub(crate) fn upload_danger(students: &[Student], roster: Option<&Roster>) -> Option<&'static str> {
    let is_named_after_a_student =
        |folder: &&Alias| roster.is_some_and(|roster| matches!(roster.find(folder), Match::One(_)));
    let is_folder = |alias: &&Alias| alias.team.is_some() && alias.participant.is_some();
    let folders: Vec<&Alias> = students.iter().flat_map(|student| &student.aliases).filter(is_folder).collect();
    let are_students = folders.iter().copied().filter(is_named_after_a_student).count() * 2 > folders.len();
    let is_checked = are_students || roster.is_some_and(Roster::lists_participants);
    let danger = "Moodle's folders may be teams', whose ids are other students' numbers; \
        give the grading worksheet as --fill or --roster";
    (!is_checked && !folders.is_empty()).then_some(danger)
}

/// Whether a file under this prefix reaches one student alone, even in a team.
pub(crate) fn is_private_upload(prefix: &str) -> bool {
    prefix.ends_with("_assignsubmission_file/")
}

fn is_addressed_by_folder(student: &Student) -> bool {
    let folders = student.aliases.iter().filter_map(|alias| alias.team.as_ref().zip(alias.participant.as_ref()));
    folders.map(|(name, number)| upload_prefix(name, number)).any(|own| student.upload_prefixes.contains(&own))
}

/// Moodle takes what follows the first `_` for the participant's number.
fn upload_prefix(name: &str, participant: &str) -> String {
    let plain = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { ' ' };
    let name: String = name.chars().map(plain).collect();
    format!("{}_{participant}_assignsubmission_file/", name.trim())
}
