//! What each student wrote, for reading rather than grading.

use super::{
    Class, Work,
    code::Role,
    place::Placement,
    programs,
    scan::{FileKind, ScannedFile},
    spool::SpooledFile,
};
use anyhow::Result;
use grade_base::source::Source;
use grade_lang::config::Config;

/// The latest version of one of a student's source files, whatever problem it is for.
pub(super) struct OwnFile {
    /// The path from the top of the download.
    path: String,
    own_path: String,
    stored: SpooledFile,
}

/// One program. Its source is named by the main file's path in the download, and has that file first.
pub struct StudentProgram {
    /// An index into `Class::members`.
    pub member: usize,
    /// An index into the problems. None if no problem was named.
    pub problem: Option<usize>,
    pub source: Source,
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
        let FileKind::Code(Role::Source | Role::Header, Ok(stored)) = found.kind else { continue };
        if !files.get(index + 1).is_some_and(|(_, next)| is_replaced(place, next)) {
            latest.push(OwnFile { path: found.path.clone(), own_path: place.own_path.clone(), stored });
        }
    }
    latest
}

impl Class {
    /// The programs that would be graded, member by member.
    pub fn answers(&self) -> Result<Vec<StudentProgram>> {
        let mut written = Vec::new();
        for (member, submissions) in self.submissions.iter().enumerate() {
            for (problem, submission) in submissions.iter().enumerate() {
                let Work::Program(program) = &submission.work else { continue };
                let source = Source::new(&submission.name, self.read(program.files.clone())?);
                written.push(StudentProgram { member, problem: Some(problem), source });
            }
        }
        Ok(written)
    }

    /// Every program in the download, member by member.
    pub fn every_program(&self, config: &Config) -> Result<Vec<StudentProgram>> {
        let mut written = Vec::new();
        for (member, own) in self.own_files.iter().enumerate() {
            let files = self.read(own.iter().map(|file| (file.own_path.clone(), file.stored)).collect())?;
            let contents: Vec<(&str, &[u8])> = files.iter().map(|file| (&*file.path, &*file.bytes)).collect();
            let groups = if own.len() == 1 { vec![vec![0]] } else { programs::group(&contents, config) };
            for parts in groups {
                let own_parts = parts.iter().map(|part| files[*part].clone()).collect();
                written.push(StudentProgram {
                    member,
                    problem: None,
                    source: Source::new(&own[parts[0]].path, own_parts),
                });
            }
        }
        Ok(written)
    }
}
