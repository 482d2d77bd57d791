//! Blackboard: `ASSIGNMENT_USER_attempt_TIME_FILE`, with a receipt for each attempt.

use super::Lms;
use crate::batch::{
    grade_column::GradeColumn,
    intake::{Download, FileKind, Identity, Layout, LmsFile, Timing, paths},
    roster::SheetDialect,
    time::Moment,
    words::regex,
};
use anyhow::Result;
use grade_base::{diagnostic::Diagnostic, text};
use regex_lite::Regex;
use std::{collections::HashMap, sync::LazyLock};

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^(?<head>.+_.+)_attempt_(?<day>\d{4}-\d\d-\d\d)-(?<time>\d\d-\d\d-\d\d)(?:_(?<file>.+)|\.txt)$")
});
/// A receipt's first line, `Name: Jane Doe (jdoe)`.
static RECEIPT: LazyLock<Regex> = LazyLock::new(|| regex(r"^[^:\n]+: *(?<name>[^\n]+?) *\((?<user>[^()\n]+)\) *\r?\n"));

pub(super) struct Blackboard;

impl Layout for Blackboard {
    fn name(&self) -> &'static str {
        "Blackboard"
    }

    fn file_name(&self) -> Regex {
        NAME.clone()
    }

    fn place<'a>(&self, download: &mut Download<'a>, files: Vec<LmsFile<'a>>) -> Result<usize> {
        // Both the assignment and the user name may have `_` in them. The receipt tells where one ends.
        let mut receipts = HashMap::new();
        let mut heads: HashMap<&str, Vec<&str>> = HashMap::new();
        for entry in &files {
            heads.entry(entry.folder()).or_default().push(entry.get("head"));
            let FileKind::Metadata(stored) = &download.found[entry.index].kind else { continue };
            if let Some(line) = RECEIPT.captures(&text::decode(&stored.read()?).text) {
                receipts.insert(entry.get("head"), (line["user"].to_owned(), line["name"].to_owned()));
            }
        }
        let shared: HashMap<&str, usize> =
            heads.into_iter().map(|(folder, heads)| (folder, paths::shared_start(heads, '_').len())).collect();
        for entry in &files {
            let head = entry.get("head");
            let receipt = receipts.get(head).filter(|(user, _)| head.ends_with(&format!("_{user}")));
            let (assignment, user) = head.split_at(match (receipt, shared[entry.folder()]) {
                (Some((user, _)), _) => head.len() - user.len(),
                (None, 0) => paths::shared_start([head], '_').len(),
                (None, length) => length,
            });
            let owner = Identity::new(Some(user), receipt.map(|(_, name)| name.as_str()));
            let time = format!("{} {}", entry.get("day"), entry.get("time").replace('-', ":"));
            let timing = Timing::at(Moment::parse(&time).ok());
            download.place(entry, assignment, entry.get("file"), vec![owner], timing);
        }
        Ok(files.len())
    }

    fn is_metadata(&self, name: &str) -> bool {
        name.ends_with(".txt") && NAME.captures(name).is_some_and(|parts| parts.name("file").is_none())
    }
}

impl SheetDialect for Blackboard {}

impl Lms for Blackboard {
    /// The maximum is in the heading: `[Total Pts: 100 Score]`.
    fn maximum<'a>(&self, grades: &GradeColumn<'a>) -> Result<Option<&'a str>, Diagnostic> {
        Ok(grades.number_in_heading("total pts:(?: up to)? *NUMBER"))
    }
}
