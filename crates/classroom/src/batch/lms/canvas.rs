//! Canvas: `NAME_USER_UPLOAD_FILE`, or `anon_CODE_UPLOAD_FILE` in anonymous grading. A group's one copy has the group's
//! name and one member's number.

use super::Lms;
use crate::batch::{
    grade_column::GradeColumn,
    intake::{Download, Identity, Layout, LmsFile, ProblemMention, Timing, paths},
    roster::{self, Columns, SheetDialect},
    sheet::{self, Table},
    words::{self, regex},
};
use anyhow::Result;
use grade_base::diagnostic::Diagnostic;
use grade_report::record::Student;
use regex_lite::Regex;
use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::LazyLock,
};

/// Canvas adds this to a name that the student has uploaded before, ahead of all its endings: `my-1.util.h`.
static RENAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r"-(?:[1-7]|[0-9a-f]{8}-[0-9a-f-]{27})((?:(?:\.[A-Za-z][A-Za-z0-9]*)*\.[A-Za-z0-9]*)?)$"));

/// The folded labels of the gradebook's row of maximums.
const POINTS_POSSIBLE: &[&str] = &["pointspossible", "möglichepunkte", "pointspossibles", "puntosposibles", "배점"];
const TEST_STUDENT: &str = "studenttest";

pub(super) struct Canvas {
    pub is_anonymous: bool,
}

impl Layout for Canvas {
    fn name(&self) -> &'static str {
        if self.is_anonymous { "anonymous Canvas" } else { "Canvas" }
    }

    fn file_name(&self) -> Regex {
        let named = r"(?<name>[^A-Z ]+?)(?<late>_LATE|_late)?_(?<user>\d+)";
        let owner = if self.is_anonymous { "(?<late>LATE_)?anon_(?<code>[0-9A-Za-z]+)" } else { named };
        regex(&format!(r"^{owner}_(?:(?<upload>\d+)_(?<file>.+)|text\.html|link\.html)$"))
    }

    fn place<'a>(&self, download: &mut Download<'a>, mut files: Vec<LmsFile<'a>>) -> Result<usize> {
        files.retain(|entry| !entry.part.is_folder(entry.path));
        if !are_canvas_names(download, &files) {
            return Ok(0);
        }
        let original = |entry: &LmsFile<'a>| RENAME.replace(entry.get("file"), "$1").into_owned();
        let mut uploads: HashMap<_, BTreeSet<&str>> = HashMap::new();
        let mut last_uploads = HashMap::new();
        for entry in &files {
            uploads.entry((uploader(entry), original(entry))).or_default().insert(entry.get("file"));
            let last = last_uploads.entry((entry.folder(), uploader(entry))).or_insert(0);
            *last = upload_number(entry).max(*last);
        }
        for entry in &files {
            let original = original(entry);
            let alike = &uploads[&(uploader(entry), original.clone())];
            // Without a `part.c`, `part-1.c` and `part-2.c` are the student's own names, and so is the problem
            // `part-1`.
            let is_own =
                alike.len() > 1 || download.problem_names.ends_in_a_longer_name(paths::stem(entry.get("file")));
            let file = if is_own && !alike.contains(original.as_str()) { entry.get("file") } else { &original };
            let owner = owner(entry, last_uploads[&(entry.folder(), uploader(entry))]);
            let is_late = !entry.get("late").is_empty();
            let timing = Timing { upload: upload_number(entry), late: Some(is_late), ..Timing::default() };
            download.place(entry, "", file, vec![owner], timing);
        }
        Ok(files.len())
    }
}

impl SheetDialect for Canvas {
    fn recognise_columns(&self, table: &Table, columns: &mut Columns) {
        let Some(header) = columns.header else { return };
        let has = |known: &str| table.rows[header].iter().any(|cell| roster::heading(cell) == known);
        columns.lists_accounts |= has("student") && has("id") || has("sisuserid") || has("canvasuserid");
        columns.requires_id |= has("id") && has("sisuserid");
    }

    fn labels_of_other_rows(&self) -> Vec<&'static str> {
        [POINTS_POSSIBLE, &[TEST_STUDENT]].concat()
    }
}

impl Lms for Canvas {
    /// A team's files have the team's name and one member's number. Only a roster's names tell them from a student's.
    fn member_numbers<'a>(&self, student: &'a Student) -> Vec<&'a String> {
        let is_unverified = student.on_roster != Some(true) || student.name.is_none();
        student.aliases.iter().filter_map(|alias| alias.account.as_ref()).filter(|_| is_unverified).collect()
    }

    /// The maximum is in the `Points Possible` row. In any language, that is a row of numbers above the students.
    fn maximum<'a>(&self, grades: &GradeColumn<'a>) -> Result<Option<&'a str>, Diagnostic> {
        let GradeColumn { table, column, .. } = *grades;
        let is_label = |cell: &String| POINTS_POSSIBLE.contains(&words::fold(cell).as_str());
        let is_row_of_maximums = |row: &usize| {
            let precedes_students = grades.columns.requires_id && Some(row) < grades.rows.first();
            table.rows[*row].iter().any(is_label)
                || precedes_students && sheet::number(table.cell(*row, column)).is_some()
        };
        Ok((grades.header + 1..table.rows.len()).find(is_row_of_maximums).map(|row| table.cell(row, column)))
    }
}

/// Whether Canvas made these names. People type such names too, but not for most files, nor with unique numbers.
fn are_canvas_names<'a>(download: &Download<'a>, files: &[LmsFile<'a>]) -> bool {
    let mut names = HashMap::new();
    let mut users = HashMap::new();
    let own_numbers = files.iter().filter(|entry| !entry.get("upload").is_empty()).all(|entry| {
        *names.entry(entry.get("upload")).or_insert(entry.part.name) == entry.part.name
            && *users.entry(uploader(entry)).or_insert(entry.get("name")) == entry.get("name")
            && !matches!(download.problem_names.of_name(entry.get("upload")), ProblemMention::Named(_))
    });
    let beside: HashSet<&str> = files.iter().map(LmsFile::folder).collect();
    let others =
        download.unplaced().filter(|(_, file)| file.kind.is_program() && beside.contains(paths::folder(&file.path)));
    own_numbers && others.count() <= 2 * files.len()
}

fn uploader<'a>(entry: &LmsFile<'a>) -> &'a str {
    if entry.get("code").is_empty() { entry.get("user") } else { entry.get("code") }
}

/// Canvas's number for the file; 0 for a text entry or a link.
fn upload_number(entry: &LmsFile) -> u64 {
    entry.get("upload").parse().unwrap_or(0)
}

/// The owner of a file. Feedback has to be uploaded under the number of a file in the current submission, so
/// `last_upload` is used.
fn owner(entry: &LmsFile, last_upload: u64) -> Identity {
    let (name, user, code) = (entry.get("name"), entry.get("user"), entry.get("code"));
    let mut owner;
    let start;
    if code.is_empty() {
        owner = Identity::new(Some(user), Some(name));
        owner.shown = name.to_owned();
        owner.alias.account = owner.alias.ids.pop();
        owner.alias.team = Some(name.to_owned());
        // Canvas takes the first two numbers in a name for the user's and the upload's.
        let has_letter = name.contains(char::is_alphabetic);
        start = format!("{}_{user}", if has_letter { name.replace('_', "") } else { "group".to_owned() });
    } else {
        start = format!("anon_{code}");
        // A code may be all digits, and must match no id. Its case counts.
        owner = Identity { key: start.clone(), shown: start.clone(), is_anonymous: true, ..Identity::default() };
    }
    owner.upload_prefix = (last_upload > 0).then(|| format!("{start}_{last_upload}_"));
    owner
}
