//! Brightspace: `USER-ASSIGNMENT - NAME - TIME/` for each attempt. The number is in none of its sheets.

use super::download::{Download, LmsFile, namesakes};
use crate::batch::{
    intake::place::{Identity, Timing},
    time::Moment,
    words::regex,
};
use anyhow::Result;
use regex_lite::Regex;
use std::sync::LazyLock;

/// A team's folder has the team's name before that of the member who handed in.
pub(super) static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let owner = r"(?<user>\d+)-(?<assignment>\d+) ?- (?<name>.+?)";
    let time = r"(?<day>[^-]{3,24}\d{4}|\d{4}-\d\d-\d\d),? (?<hour>\d{1,2})[:_h]?(?<minute>\d\d)(?<half>[^-]{0,8}?)";
    regex(&format!(r"^{owner} ?- {time}(?: ?- (?<file>.+))?$"))
});
/// Full marks in a grade column's heading: `<Numeric MaxPoints:10>`.
pub(super) const MAXIMUM_IN_HEADING: &str = "maxpoints: *NUMBER";

pub(super) fn place<'a>(download: &mut Download<'a>, files: Vec<LmsFile<'a>>) -> Result<usize> {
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
        let time = format!("{} {}:{}{}", entry.get("day"), entry.get("hour"), entry.get("minute"), entry.get("half"));
        download.place(entry, "", entry.get("file"), vec![owner], Timing::at(Moment::parse(&time).ok()));
    }
    Ok(files.len())
}

/// The heading of an assignment's grade column, to whose name Brightspace adds words.
pub(crate) fn grade_heading(assignment: &str) -> String {
    format!("{assignment} Points Grade")
}
