//! Moodle: `NAME_NUMBER_assignsubmission_file/`. Nothing in it tells a student and a participant number from a team and
//! its id; only the worksheet does.

use super::Lms;
use crate::batch::{
    grade_column::GradeColumn,
    intake::{Download, Identity, Layout, LmsFile, Timing, namesakes},
    roster::{Columns, Match, Person, Roster, SheetDialect},
    sheet::{self, Table},
    time::Due,
    words::{self, regex},
};
use anyhow::Result;
use grade_base::diagnostic::Diagnostic;
use grade_report::record::{Alias, Student};
use regex_lite::Regex;
use std::sync::LazyLock;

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
/// The folded headings of the worksheet's status, and of the due dates that it has once somebody has an override.
const STATUSES: &[&str] = &["status", "statut", "estado", "상태"];
const DUE_DATES: &[&str] = &[
    "duedate",
    "fälligkeitsdatum",
    "abgabetermin",
    "datederemise",
    "fechadeentrega",
    "datadeentrega",
    "termineconsegne",
    "종료일시",
    "마감일시",
];
static LATE_BY: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)((?:\d+ (?:year|day|hour|min|sec)[a-z]* )+)late\b"));

pub(super) struct Moodle;

impl Layout for Moodle {
    fn name(&self) -> &'static str {
        "Moodle"
    }

    /// The default team has no number.
    fn file_name(&self) -> Regex {
        regex(r"^(?<name>.+?)(?:_(?<number>\d+))?_assignsubmission_[a-z]+_?(?<file>.*)$")
    }

    fn place<'a>(&self, download: &mut Download<'a>, files: Vec<LmsFile<'a>>) -> Result<usize> {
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
}

impl SheetDialect for Moodle {
    /// A worksheet is known by its column of `Participant 123`, in whatever language.
    fn recognise_columns(&self, table: &Table, columns: &mut Columns) {
        let identifier = columns.headed(table, &["identifier"]).unwrap_or(0);
        let cells = table.values_below(columns.header, identifier);
        let word_in = |cell| participant(cell).map(|(word, _)| word);
        let word = cells.first().copied().and_then(word_in);
        let is_numbered = word.is_some() && cells.iter().all(|cell| word_in(cell) == word);
        if is_numbered && table.rows.iter().any(|row| row.len() > 2) && !columns.name.contains(&identifier) {
            columns.participant = Some(identifier);
            columns.status = columns.headed(table, STATUSES);
            columns.due = columns.headed(table, DUE_DATES);
        }
    }

    fn read_row(&self, table: &Table, columns: &Columns, person: &mut Person) {
        let Some(column) = columns.participant else { return };
        let status = columns.status.map_or("", |status| table.cell(person.row, status));
        person.participant = participant(table.cell(person.row, column)).map(|(_, number)| number.to_owned());
        person.timing.marked_late_seconds = seconds_late(status);
        person.timing.extended_to = extension(status).map(|due| due.to_string());
    }
}

impl Lms for Moodle {
    /// The maximum is in the column after the grade, under a heading in any language.
    fn maximum<'a>(&self, grades: &GradeColumn<'a>) -> Result<Option<&'a str>, Diagnostic> {
        let is_worksheet = grades.columns.participant.is_some();
        if is_worksheet && SCALES.contains(&grades.heading(grades.column + 1).as_str()) {
            let message = "the worksheet's assignment is graded on a scale of words, and takes no points";
            return Err(Diagnostic::new(message).fix("set its grade type to points, and download the worksheet again"));
        }
        let moved =
            (0..grades.table.rows[grades.header].len()).find(|column| grades.heading(*column) == "maximumgrade");
        let next = moved.filter(|_| grades.heading(grades.column) == "grade").unwrap_or(grades.column + 1);
        let is_uniform = |first: &&str| grades.cells(next).all(|cell| sheet::number(cell) == sheet::number(first));
        let is_maximum = is_worksheet || MAXIMUMS.contains(&grades.heading(next).as_str());
        Ok(grades.cells(next).next().filter(|first| is_maximum && is_uniform(first)))
    }

    /// Moodle reads a comment as HTML.
    fn comment(&self, sheet: &Roster, feedback: &str) -> Option<String> {
        sheet.lists_participants().then(|| format!("<pre>{}</pre>", quick_xml::escape::partial_escape(feedback)))
    }

    /// Gives a team's members their own numbers from the worksheet, since the team's folder has none of them.
    fn address(&self, student: &mut Student, worksheet: &Roster) {
        if is_addressed_by_folder(student) && worksheet.lists_participants() && worksheet.people_of(student).is_empty()
        {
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

    /// Moodle would deliver a team's feedback to the student whose participant number equals the team's id. One
    /// assignment's folders are all teams' or all students'.
    fn upload_danger(&self, students: &[Student], roster: Option<&Roster>) -> Option<&'static str> {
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

    fn is_private_upload(&self, prefix: &str) -> bool {
        prefix.ends_with("_assignsubmission_file/")
    }
}

/// The word and the number of a cell such as `Participant 123`.
fn participant(cell: &str) -> Option<(&str, &str)> {
    let (word, number) = cell.split_at(cell.find(|character: char| character.is_ascii_digit())?);
    (word.chars().count() > 2 && words::is_number(number)).then_some((word, number))
}

/// Reads `Submitted for grading - 1 day 3 hours late`. None for a status in another language that has a number.
fn seconds_late(status: &str) -> Option<u64> {
    let Some(parts) = LATE_BY.captures(status) else {
        let is_understood = status.starts_with("Submitted") || !status.contains(|letter: char| letter.is_ascii_digit());
        let is_on_time = is_understood && !status.is_empty() && !status.to_lowercase().contains("late");
        return is_on_time.then_some(0);
    };
    let span = parts[1].to_lowercase();
    let words: Vec<&str> = span.split_whitespace().collect();
    let mut seconds: u64 = 0;
    for pair in words.chunks(2) {
        let unit = match &pair[1][..1] {
            "y" => 365 * 86_400,
            "d" => 86_400,
            "h" => 3600,
            "m" => 60,
            _ => 1,
        };
        seconds = seconds.checked_add(pair[0].parse::<u64>().ok()?.checked_mul(unit)?)?;
    }
    Some(seconds)
}

fn extension(status: &str) -> Option<Due> {
    let granted = status.split(" - ").find_map(|part| part.strip_prefix("Extension granted until:"))?;
    Due::parse(granted.trim_end_matches([' ', '-'])).ok()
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
