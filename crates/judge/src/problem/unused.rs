//! Notices generators, validators and references that the problem's format left unused, so that its cases may be far
//! too few.

use super::{Problem, package::Package};
use grade_base::diagnostic::Diagnostic;
use grade_lang::config::Language;

/// How the names of references, generators and validators start.
const ROLES: [&str; 8] = ["reference", "correct", "model", "jury", "generator", "gen", "singlegen", "validator"];

fn is_authors_program(name: &str) -> bool {
    let name = name.to_lowercase();
    let Some((stem, suffix)) = name.rsplit_once('.') else { return false };
    let word = stem.split(|next: char| !next.is_alphabetic()).next().unwrap_or_default();
    ROLES.contains(&word) && (suffix == "sh" || Language::with_suffix(suffix).is_some())
}

/// A complaint, if the problem has no cases but its samples while its folder has the means to make more.
pub(super) fn beside_samples_alone(problem: &Problem, package: &Package) -> Option<Diagnostic> {
    let tests = || problem.groups.iter().flat_map(|group| &group.tests);
    let is_sample = |name: &String| ["sample", "example", "예제"].iter().any(|word| name.to_lowercase().contains(word));
    let only_samples =
        tests().count() <= problem.samples.len() || tests().all(|test| test.name.as_ref().is_some_and(is_sample));
    let inputs = &problem.inputs;
    let makes_cases =
        inputs.declaration.is_some() || inputs.recording.is_some() || inputs.declaring_validator().is_some();
    if !only_samples || makes_cases || problem.groups.iter().any(|group| group.unit_tests.is_some()) {
        return None;
    }
    let paths = package.walk("").ok()?;
    let is_unused = |path: &&String| {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let is_reference = problem.reference.as_ref().is_some_and(|reference| reference.name.ends_with(name));
        let by_folder = ["generators", "input_validators", "input_format_validators", "submissions/accepted"];
        !is_reference && (is_authors_program(name) || by_folder.iter().any(|own| folder.starts_with(own)))
    };
    let complaint = "this program is not used, and the samples are the only cases";
    let fix = "add the other cases, or a problem.yaml with `reference:` and `input:`";
    paths.iter().find(is_unused).map(|path| package.complain(path, complaint).fix(fix))
}
