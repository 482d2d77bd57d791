//! Gradescope: `submission_NUMBER/`, beside a metadata file that says who handed each in.

use super::Lms;
use crate::batch::{
    intake::{Download, FileKind, Identity, Layout, LmsFile, MAX_METADATA_BYTES, Timing, paths},
    roster::SheetDialect,
    time::Moment,
    words::{self, regex},
};
use anyhow::Result;
use grade_base::{
    text,
    yaml::{Document, Value},
};
use regex_lite::Regex;
use std::collections::{HashMap, HashSet};

const METADATA: &str = "submission_metadata.yml";

pub(super) struct Gradescope;

impl Layout for Gradescope {
    fn name(&self) -> &'static str {
        "Gradescope"
    }

    fn file_name(&self) -> Regex {
        regex(r"^submission_\d+$")
    }

    fn place<'a>(&self, download: &mut Download<'a>, mut files: Vec<LmsFile<'a>>) -> Result<usize> {
        let folders: HashSet<&str> = files.iter().map(LmsFile::folder).collect();
        let mut records = HashMap::new();
        for (index, file) in
            download.found.iter().enumerate().filter(|(_, file)| folders.contains(paths::folder(&file.path)))
        {
            if let (FileKind::Metadata(stored), METADATA) = (&file.kind, paths::file_name(&file.path)) {
                let yaml = one_document(&stored.read()?);
                match Document::parse_up_to(METADATA, yaml.as_bytes(), MAX_METADATA_BYTES) {
                    Ok(document) => _ = records.insert(paths::folder(&file.path), document),
                    Err(fault) => download.damaged.push((index, format!("it cannot be read: {fault}"))),
                }
            }
        }
        files.retain(|entry| records.contains_key(entry.folder()));
        for entry in &files {
            let record = &records[entry.folder()].root()[entry.part.name];
            let mut owners: Vec<Identity> =
                record[":submitters"].as_array().into_iter().flatten().filter_map(submitter).collect();
            if owners.is_empty() {
                owners.push(Identity::new(None, Some(entry.part.name)));
            }
            let submitted_at = record[":created_at"].as_str().and_then(|time| Moment::parse(time).ok());
            // A later submission has a higher number.
            let timing = Timing { attempt: Some(words::natural_order(entry.part.name)), ..Timing::at(submitted_at) };
            download.place(entry, "", "", owners, timing);
        }
        Ok(files.len())
    }

    fn is_metadata(&self, name: &str) -> bool {
        name == METADATA
    }
}

impl SheetDialect for Gradescope {}

impl Lms for Gradescope {}

/// The metadata quotes an autograder's output, with control characters that YAML forbids, and may end a document after
/// any submission. Everything within a submission is indented, so a marker at the margin is never part of a string.
fn one_document(bytes: &[u8]) -> String {
    let is_marker = |line: &&str| matches!(line.trim_end(), "..." | "---");
    let is_allowed = |letter: &char| *letter == '\t' || !text::is_unprintable(*letter);
    let mut document = String::with_capacity(bytes.len());
    for line in text::decode(bytes).text.lines().filter(|line| !is_marker(line)) {
        document.extend(line.chars().filter(is_allowed));
        document.push('\n');
    }
    document
}

fn submitter(person: &Value) -> Option<Identity> {
    let field = |name: &str| match &person[name] {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let (id, email, name) = (field(":sid"), field(":email"), field(":name"));
    let mut identity = Identity::new(id.as_deref().or(email.as_deref()), name.as_deref());
    identity.key = email.clone().unwrap_or(identity.key);
    identity.alias.ids.extend(email);
    (!identity.shown.is_empty()).then_some(identity)
}
