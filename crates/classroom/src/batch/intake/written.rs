//! What each student wrote, for reading rather than grading.

use super::{
    code::Role,
    place::Placement,
    programs,
    scan::{FileKind, ScannedFile},
    spool::{SpooledFile, read_all},
};
use anyhow::Result;
use grade_base::source::Source;
use grade_lang::config::Config;

/// The latest version of one of a student's source files, whatever problem it is for.
pub struct OwnFile {
    /// The path from the top of the download.
    path: String,
    own_path: String,
    stored: SpooledFile,
}

pub(super) fn latest<'a>(files: impl Iterator<Item = (&'a ScannedFile, &'a Placement)>) -> Vec<OwnFile> {
    let mut files: Vec<(&ScannedFile, &Placement)> = files.collect();
    files.sort_by_key(|(_, place)| (&place.own_path, &place.timing.attempt, place.timing.upload));
    let is_replaced = |own: &Placement, next: &Placement| {
        let is_dated_alike = own.timing.attempt == next.timing.attempt && own.timing.upload == next.timing.upload;
        own.own_path == next.own_path && own.mention == next.mention && !is_dated_alike
    };
    let mut latest = Vec::new();
    for (index, (found, place)) in files.iter().enumerate() {
        let FileKind::Code(Role::Source | Role::Header, Ok(stored)) = &found.kind else { continue };
        if !files.get(index + 1).is_some_and(|(_, next)| is_replaced(place, next)) {
            latest.push(OwnFile { path: found.path.clone(), own_path: place.own_path.clone(), stored: stored.clone() });
        }
    }
    latest
}

/// Every program among a student's files, whatever it is for. Each is named by its main file's path in the download,
/// and has that file first.
pub(crate) fn programs_in(own: &[OwnFile], config: &Config) -> Result<Vec<Source>> {
    let files = read_all(&own.iter().map(|file| (file.own_path.clone(), file.stored.clone())).collect::<Vec<_>>())?;
    let contents: Vec<(&str, &[u8])> = files.iter().map(|file| (&*file.path, &*file.bytes)).collect();
    let groups = if own.len() == 1 { vec![vec![0]] } else { programs::group(&contents, config) };
    let source =
        |parts: Vec<usize>| Source::new(&own[parts[0]].path, parts.iter().map(|part| files[*part].clone()).collect());
    Ok(groups.into_iter().map(source).collect())
}
