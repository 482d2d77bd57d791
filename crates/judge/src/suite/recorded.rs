//! A group's cases, from a recording.

use super::{
    data::{Data, StoredCase},
    pack::{self, Pack},
};
use crate::{
    case::Check,
    problem::{RecordedCase, Recording, Stored},
};
use anyhow::Result;
use grade_base::{diagnostic::Diagnostic, store::Key};
use regex_lite::Regex;
use std::sync::Arc;

pub(super) fn cases(recording: &Recording, group: usize) -> Result<Pack> {
    let recorded = &recording.groups[group];
    let mut digest = Key::new("cases");
    let mut cases = Vec::new();
    for case in &recorded.cases {
        let stored = stored(case, recording, group)?;
        digest.add(pack::digest_of(&stored.load()?));
        digest.add_json((&case.matches, &case.hint, &case.checker_args));
        cases.push(stored);
    }
    Ok(Pack { cases, exhaustive: recorded.exhaustive, digest: digest.hex(), ..Pack::default() })
}

fn stored(case: &RecordedCase, recording: &Recording, group: usize) -> Result<StoredCase, Diagnostic> {
    let path = |suffix: &str| recording.folder.join(format!("{}.{suffix}", case.stem));
    let data = |suffix: &str| match case.saved {
        true => Data::Stored(Stored::File(path(&format!("saved.{suffix}")))),
        false => Data::File(path(suffix)),
    };
    let files = |names: &[String], folder: &str| {
        names.iter().map(|name| (name.clone(), Data::File(path(folder).join(name)))).collect()
    };
    let matches = case.matches.as_deref().map(Regex::new).transpose();
    let matches = matches.map_err(|error| Diagnostic::new(format!("case {} has a bad pattern: {error}", case.stem)))?;
    let (hint, checker_args) = (case.hint.clone(), case.checker_args.clone());
    Ok(StoredCase {
        name: case.name.clone(),
        group,
        args: case.args.clone(),
        stdin: data("in"),
        given_files: files(&case.files, "files"),
        stdout: data("ans"),
        written_files: files(&case.writes, "writes"),
        exit: case.exit.unwrap_or_default(),
        check: Arc::new(Check { matches, hint, checker_args, compare: None }),
        is_saved_file: case.saved,
        ..StoredCase::default()
    })
}
