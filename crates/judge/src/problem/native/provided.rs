//! The author's files that are built with a submission: `provide` and `unit_tests`.

use super::Loader;
use crate::problem::Problem;
use grade_base::{
    diagnostic::Diagnostic,
    source::{Additions, Source, SourceFile},
    text,
    yaml::{Step, Value},
};
use std::{collections::BTreeSet, sync::Arc};

/// Folders that other graders use by their names alone, with the key that would use each here.
const CONVENTIONAL: [(&str, &str); 3] = [
    (
        "include includes header headers lib libs provide provided driver drivers grader graders harness",
        "provide: [FOLDER]",
    ),
    ("data test tests testcases testdata cases inputs secret", "tests: [{ file: FOLDER/*.in }]"),
    ("checker checkers output_validator output_validators", "compare: { checker: FOLDER }"),
];

impl Loader<'_> {
    /// What is built with the reference and every submission. None where that is nothing.
    pub(super) fn additions(&self, problem: &mut Problem) -> Result<Option<Arc<Additions>>, Diagnostic> {
        let mut provided: Vec<SourceFile> = Vec::new();
        for (index, name) in self.file.provide.iter().enumerate() {
            let path = ["provide".into(), index.into()];
            for file in self.program(name.trim_end_matches('/'), &path)?.files {
                if provided.iter().any(|earlier| earlier.path == file.path) {
                    let fix = "rename one";
                    return Err(self.mistake(&path, format!("two provided files are named {}", file.path), fix));
                }
                provided.extend(Some(file).filter(|file| !file.path.split('/').any(|part| part.starts_with('.'))));
            }
        }
        self.withhold_secrets(problem, &mut provided)?;
        let has_unit_tests = problem.groups.iter().any(|group| group.unit_tests.is_some());
        if has_unit_tests && problem.reference.is_none() && problem.inputs.recording.is_none() {
            let fix = "add `reference: FILE`; it has to pass them, so that no mistake in them costs a student";
            return Err(self.mistake(&[], "there is no reference solution to check the unit tests with", fix));
        }
        let project = self.project(problem)?;
        if provided.is_empty() && project.is_none() && self.callee.is_none() && !has_unit_tests {
            return Ok(None);
        }
        let mut accepted: Vec<Source> = problem.solutions().cloned().collect();
        for names in problem.inputs.recording.iter().flat_map(|recording| &recording.solution_files) {
            let empty = names.iter().map(|path| SourceFile::new(path, ""));
            accepted.push(Source::new("a solution", empty.collect()));
        }
        let call = self.callee.as_ref().map(|callee| callee.signature.clone());
        Ok(Some(Arc::new(Additions { call, provided, tests: None, project, accepted })))
    }

    /// Removes hidden tests and solutions from the provided files and from public tests' files, and warns of it.
    fn withhold_secrets(&self, problem: &mut Problem, provided: &mut Vec<SourceFile>) -> Result<(), Diagnostic> {
        let settings = self.files.read(super::FILE_NAME)?;
        let mut withheld = BTreeSet::new();
        let mut without_secrets = |problem: &Problem, files: &[SourceFile]| -> Vec<SourceFile> {
            let (secret, open): (Vec<_>, Vec<_>) = files.iter().cloned().partition(|file| {
                file.bytes == settings || problem.is_hidden_test(file) || problem.is_solution(file, files)
            });
            withheld.extend(secret.into_iter().map(|file| file.path));
            open
        };
        *provided = without_secrets(problem, provided);
        for group in 0..problem.groups.len() {
            let public_tests = if problem.groups[group].hidden { 0 } else { problem.groups[group].tests.len() };
            for test in 0..public_tests {
                let open = without_secrets(problem, &problem.groups[group].tests[test].files);
                problem.groups[group].tests[test].files = open;
            }
        }
        if !withheld.is_empty() {
            let names = text::clip(&Vec::from_iter(withheld).join(", "), 200);
            let message = format!("submissions are not given {names}, which would reveal hidden tests or a solution");
            problem.origin.warnings.push(Diagnostic::new(message).fix("keep those out of the folders that are given"));
        }
        Ok(())
    }

    /// Reads the file that `unit_tests` names. `owner` is the YAML path of the problem or group, and `has_cases`
    /// whether that has other cases too.
    pub(super) fn unit_tests(&self, owner: &[Step], has_cases: bool) -> Result<Option<SourceFile>, Diagnostic> {
        let path = [owner, &["unit_tests".into()]].concat();
        let Some(name) = self.value(&path).as_str() else { return Ok(None) };
        if has_cases {
            let fix = "give them a group of their own";
            return Err(self.mistake(&path, "unit tests cannot share their points with other cases", fix));
        }
        if !self.value(owner)["sanitize"].is_null() {
            let fix = "put `sanitize` in a group with cases";
            return Err(self.mistake(&path, "unit tests are not run in a sanitized build", fix));
        }
        let mut files = self.program(name, &path)?.files;
        if !self.files.is_file(name) {
            let fix = "name one file of tests, and list its helpers under `provide`";
            return Err(self.mistake(&path, format!("{name} is a folder"), fix));
        }
        Ok(files.pop())
    }

    /// A warning for each folder that looks meant for use, and that the file never names.
    pub(super) fn ignored_folders(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for folder in self.files.list("") {
            let is_listed =
                |(names, _): &&(&str, &str)| names.split(' ').any(|name| name.eq_ignore_ascii_case(&folder));
            let Some((_, key)) = CONVENTIONAL.iter().find(is_listed) else { continue };
            if !self.files.list(&folder).is_empty() && !names_folder(&self.literal, &folder) {
                let message = format!("the folder {} is not used", self.files.name(&folder));
                warnings.push(
                    Diagnostic::new(message).fix(format!("add `{}`, or rename it", key.replace("FOLDER", &folder))),
                );
            }
        }
        warnings
    }
}

fn names_folder(value: &Value, folder: &str) -> bool {
    let is_inside = |path: &str| path.trim_start_matches("./").split('/').next() == Some(folder);
    let keyed = value.as_object().into_iter().flatten().filter(|(key, _)| !["name", "title"].contains(&key.as_str()));
    let mut parts = value.as_array().into_iter().flatten().chain(keyed.map(|(_, part)| part));
    value.as_str().is_some_and(is_inside) || parts.any(|part| names_folder(part, folder))
}
