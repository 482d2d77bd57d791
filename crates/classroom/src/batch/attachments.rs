//! Failing inputs that are too long to show, kept whole in `--out`. Each is saved once, under its digest.

use anyhow::{Context, Result};
use grade_judge::case::Invocation;
use grade_report::{
    feedback,
    gradebook::Row,
    record::{Failure, Outcome, Report},
};
use std::{
    fs,
    path::{Path, PathBuf},
};

pub const FOLDER: &str = "inputs";
const DIGEST_LENGTH: usize = 24;

/// Saves the whole input of the failing case, if the result shows only its start.
pub fn attach(outcome: &mut Outcome, failing: &Invocation, folder: &Path) -> Result<()> {
    let shown = outcome.revealed.as_mut().or(outcome.failure.as_mut());
    if let Some(failure) = shown.filter(|failure| is_cut(failure)) {
        failure.input_file = Some(save(folder, &failing.stdin)?);
    }
    Ok(())
}

fn is_cut(failure: &Failure) -> bool {
    let Some(input) = &failure.input else { return false };
    failure.input_bytes.is_some() || !grade_report::shows_whole(input)
}

/// Saves an input under its digest, and returns the path for `Failure::input_file`.
fn save(folder: &Path, input: &[u8]) -> Result<String> {
    let name = format!("{FOLDER}/{}.txt", &blake3::hash(input).to_hex()[..DIGEST_LENGTH]);
    let path = folder.join(&name);
    if !fs::metadata(&path).is_ok_and(|saved| saved.len() == input.len() as u64) {
        let written = fs::create_dir_all(folder.join(FOLDER)).and_then(|()| fs::write(&path, input));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(name)
}

/// Whether every input that the result names is still in the folder.
pub fn are_present(folder: &Path, outcome: &Outcome) -> bool {
    let mut failures = outcome.failure.iter().chain(&outcome.revealed);
    failures.all(|failure| failure.input_file.is_none() || path_of(folder, failure).is_some())
}

/// Copies the long inputs of saved results from `sources` into `folder`. A failure whose input is gone loses its
/// `input_file`.
pub fn collect(report: &mut Report, sources: &[&Path], folder: &Path) -> Result<()> {
    let copy_inputs = |outcome: &mut Outcome| {
        outcome.failure.iter_mut().chain(&mut outcome.revealed).try_for_each(|failure| {
            let found = sources.iter().find_map(|source| path_of(source, failure));
            failure.input_file = found.map(|path| save(folder, &fs::read(path)?)).transpose()?;
            anyhow::Ok(())
        })
    };
    for outcome in &mut report.results {
        copy_inputs(outcome)?;
        super::adjust::other_results(outcome).try_for_each(copy_inputs)?;
    }
    Ok(())
}

/// The inputs that go with one student's feedback, by file name. A revealed input never does.
pub fn for_student(folder: &Path, row: &Row) -> Vec<(String, PathBuf)> {
    let attached = |outcome: &Outcome| {
        Some((feedback::attachment_name(&outcome.problem), path_of(folder, outcome.failure.as_ref()?)?))
    };
    row.outcomes().filter_map(attached).collect()
}

/// The file with a failure's whole input. Saved results are untrusted, so only a name that `save` could have made is
/// followed.
fn path_of(folder: &Path, failure: &Failure) -> Option<PathBuf> {
    let name = failure.input_file.as_deref()?;
    let digest = name.strip_prefix(FOLDER)?.strip_prefix('/')?.strip_suffix(".txt")?;
    let is_ours = digest.bytes().all(|byte| byte.is_ascii_hexdigit());
    Some(folder.join(name)).filter(|path| is_ours && path.is_file())
}
