//! Tells the formats apart, and unpacks a problem that is a ZIP file.

use super::{Files, Judging, Problem, collection, icpc, native, package::Package, plain, polygon, unused};
use anyhow::Result;
use grade_base::{
    archive,
    diagnostic::Diagnostic,
    store::{Entry, Key, Store},
    yaml::Document,
};
use itertools::Itertools;
use std::{
    fs::File,
    path::{Path, PathBuf},
};

const NATIVE_KEYS: [&str; 7] = ["args", "format", "title", "reference", "input", "tests", "groups"];
const ARCHIVE_SUFFIXES: [&str; 2] = ["zip", "kpp"];
const ICPC_FOLDERS: [&str; 4] = ["data/secret", "data/sample", "problem_statement", "output_validators"];
const ICPC_SIGNS: [&str; 3] = ["domjudge-problem.ini", "output_validators", "output_validator"];

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ARCHIVE_SUFFIXES.iter().any(|suffix| ending.eq_ignore_ascii_case(suffix)))
}

/// The paths in `folders` that would give a problem this id: a folder, or an archive with its suffix in any mix of
/// upper and lower case.
pub fn places(folders: &[PathBuf], id: &str) -> Vec<PathBuf> {
    let spellings = |suffix: &'static str| {
        suffix.chars().map(|letter| [letter, letter.to_ascii_uppercase()]).multi_cartesian_product()
    };
    let suffixes = ARCHIVE_SUFFIXES.into_iter().flat_map(spellings).map(String::from_iter);
    let names: Vec<String> = suffixes.map(|suffix| format!("{id}.{suffix}")).chain([id.to_owned()]).collect();
    folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).collect()
}

/// The id that a folder or ZIP file has, if it looks like a problem.
pub(super) fn id_of(path: &Path) -> Option<String> {
    let name = if path.is_dir() {
        let package = Package::open(path, path).ok()?;
        let has_file = package.has(native::FILE_NAME) || package.has(polygon::FILE_NAME);
        path.file_name().filter(|_| has_file || collection::is_one(&package) || plain::has_cases(&package))
    } else {
        path.file_stem().filter(|_| is_zip(path))
    };
    Some(name?.to_string_lossy().into_owned())
}

/// Loads a folder or ZIP file in any format.
pub(super) fn load(id: &str, path: &Path) -> Result<Problem> {
    let unpacked = path.is_file().then(|| unpack(path)).transpose()?;
    let mut folder = unpacked.as_ref().map_or(path, |entry| &entry.folder).to_owned();
    // Zipping a folder puts everything inside one more.
    while unpacked.is_some()
        && let [only] = &Package::open(&folder, path)?.list("")?[..]
        && only.is_folder
    {
        folder.push(&only.path);
    }
    let package = Package::open(&folder, path)?;
    let mut problem = if package.has(polygon::FILE_NAME) {
        polygon::load(&package)?
    } else if is_icpc(&package) {
        icpc::load(&package)?
    } else if package.has(native::FILE_NAME) {
        let mut problem = native::load(id, &Files::Disk(folder))?;
        problem.origin.warnings.extend(unused::beside_samples_alone(&problem, &package));
        problem.origin.unpacked = unpacked;
        return Ok(problem);
    } else if collection::is_one(&package) {
        collection::load(&package)?
    } else {
        // A plain folder with only samples and an unused generator is an error: nothing says that its author meant it.
        let problem = plain::load(&package)?;
        unused::beside_samples_alone(&problem, &package).map_or(Ok(problem), Err)?
    };
    problem.origin.warnings.extend(unused::beside_samples_alone(&problem, &package));
    // An interactive reference prints no answer, so new inputs cannot be made from the validator.
    let is_interactive =
        problem.is_interactive() || matches!(&problem.judging, Some(Judging::Validator(own)) if own.passes > 1);
    problem.inputs.validator.take_if(|_| is_interactive);
    if problem.title.is_empty() {
        id.clone_into(&mut problem.title);
    }
    problem.origin.folder = Some(path.to_owned());
    problem.origin.unpacked = unpacked;
    Ok(Problem { id: id.to_owned(), ..problem })
}

/// Whether the package is in the ICPC format. Our own has a `problem.yaml` too, so its keys and folders decide.
fn is_icpc(package: &Package) -> bool {
    if !package.has(native::FILE_NAME) {
        return ICPC_SIGNS.iter().any(|path| package.has(path));
    }
    // A `problem.yaml` that does not parse is reported by whichever loader gets it.
    let document = Document::read(&package.root.join(native::FILE_NAME)).ok();
    let has = |key: &str| document.as_ref().is_some_and(|document| document.root().get(key).is_some());
    has("problem_format_version")
        || !NATIVE_KEYS.into_iter().any(has) && ICPC_FOLDERS.into_iter().any(|folder| package.has(folder))
}

fn unpack(zip: &Path) -> Result<Entry> {
    let mut hasher = blake3::Hasher::new();
    let read = File::open(zip).and_then(|file| hasher.update_reader(file).map(drop));
    read.map_err(|error| Diagnostic::unreadable(zip, &error))?;
    let key = Key::new("unpacked").with(hasher.finalize().as_bytes());
    Store::open().get_or_make(&key, |folder| archive::unpack(zip, folder))
}
