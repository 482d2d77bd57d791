//! The patterns of runtimes' errors, from `messages.yaml` and each language's `errors.yaml`.

use crate::syntax::Syntax;
use grade_base::{mistake::Mistake, yaml::Document};
use regex_lite::Regex;
use serde::{Deserialize, Deserializer, de::Error};
use std::{collections::BTreeMap, sync::LazyLock};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Table {
    pub reports: Vec<ReportForm>,
    library_folders: Vec<Pattern>,
    pub errors: Vec<KnownError>,
    /// More patterns for the errors of `messages.yaml`, by their names.
    patterns: BTreeMap<String, Vec<Pattern>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReportForm {
    pub pattern: Pattern,
    #[serde(default)]
    pub innermost_last: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownError {
    #[serde(default)]
    name: String,
    pub kind: Mistake,
    pub say: String,
    #[serde(default)]
    pub patterns: Vec<Pattern>,
}

pub(super) struct Pattern(pub Regex);

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Regex::new(&String::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}

/// Every language's patterns apply to every program, since `grader.yaml` may give any runtime to any language.
pub(super) static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut all = Table::default();
    let mut shared = Vec::new();
    let own = Syntax::all().map(|syntax| syntax.0.errors).filter(|text| !text.is_empty());
    for text in own.chain([include_str!("messages.yaml")]) {
        let document = Document::parse("errors.yaml", text.as_bytes());
        let table: Table = document.and_then(|own| own.deserialize()).expect("a test reads the built-in tables");
        all.reports.extend(table.reports);
        all.library_folders.extend(table.library_folders);
        all.errors.extend(table.errors);
        shared.extend(table.patterns);
    }
    for (name, patterns) in shared {
        let error = all.errors.iter_mut().find(|error| error.name == name).expect("messages.yaml has each name");
        error.patterns.extend(patterns);
    }
    all
});

/// Whether a file in this folder is a library's, although it may be named like the student's.
pub(super) fn is_library_folder(folder: &str) -> bool {
    TABLE.library_folders.iter().any(|Pattern(pattern)| pattern.is_match(folder))
}
