//! Brightspace: `USER-ASSIGNMENT - NAME - TIME/` for each attempt. The number is in none of its sheets.

use super::Lms;
use crate::batch::{
    grade_column::GradeColumn,
    intake::{Download, Identity, Layout, LmsFile, Timing, namesakes},
    roster::{self, Columns, Person, SheetDialect},
    sheet::Table,
    time::Moment,
    words::regex,
};
use anyhow::Result;
use grade_base::diagnostic::Diagnostic;
use regex_lite::Regex;

pub(super) struct Brightspace;

impl Layout for Brightspace {
    fn name(&self) -> &'static str {
        "Brightspace"
    }

    /// A team's folder has the team's name before that of the member who handed in.
    fn file_name(&self) -> Regex {
        let owner = r"(?<user>\d+)-(?<assignment>\d+) ?- (?<name>.+?)";
        let day = r"(?<day>[^-]{3,24}\d{4}|\d{4}-\d\d-\d\d)";
        let time = r"(?<hour>\d{1,2})[:_h]?(?<minute>\d\d)(?<half>[^-]{0,8}?)";
        regex(&format!(r"^{owner} ?- {day},? {time}(?: ?- (?<file>.+))?$"))
    }

    fn place<'a>(&self, download: &mut Download<'a>, files: Vec<LmsFile<'a>>) -> Result<usize> {
        let namesakes = namesakes(&files, "user");
        for entry in &files {
            let (user, whole_name) = (entry.get("user"), entry.get("name"));
            let team_and_member = whole_name.rsplit_once(" - ");
            let (shown, member) = team_and_member.unwrap_or((whole_name, whole_name));
            let mut owner = Identity::typed(member);
            owner.key = format!("Brightspace {user}");
            owner.alias.team = Some(shown.to_owned());
            owner.upload_prefix = Some(format!("{user}-{} - {}/", entry.get("assignment"), shown.replace('\\', " ")));
            if team_and_member.is_some() {
                owner.is_team = true;
                owner.shown = shown.to_owned();
                owner.name = Some(shown.to_owned());
            } else if namesakes.contains(whole_name) {
                owner.disambiguate(whole_name, user);
            }
            let time =
                format!("{} {}:{}{}", entry.get("day"), entry.get("hour"), entry.get("minute"), entry.get("half"));
            download.place(entry, "", entry.get("file"), vec![owner], Timing::at(Moment::parse(&time).ok()));
        }
        Ok(files.len())
    }
}

impl SheetDialect for Brightspace {
    /// Brightspace puts `#` before each id.
    fn read_row(&self, _table: &Table, _columns: &Columns, person: &mut Person) {
        for id in person.ids.iter_mut().filter(|id| id.starts_with('#')) {
            *id = roster::whole_number(id.trim_start_matches('#'));
        }
    }
}

impl Lms for Brightspace {
    fn grade_heading(&self, assignment: &str) -> Option<String> {
        Some(format!("{assignment} Points Grade"))
    }

    /// The maximum is in the heading: `<Numeric MaxPoints:10>`.
    fn maximum<'a>(&self, grades: &GradeColumn<'a>) -> Result<Option<&'a str>, Diagnostic> {
        Ok(grades.number_in_heading("maxpoints: *NUMBER"))
    }
}
