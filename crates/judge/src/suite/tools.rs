//! The part of a cache's key that covers how the author's programs are built and run on this host.

use super::{Checking, Suite};
use crate::problem::{Judging, Rule};
use grade_base::source::Source;
use grade_lang::{compile, host::Host};

/// Changes with the program's compiler or interpreter, the libraries that it may read and the stated encoding.
pub(super) fn fingerprint(program: &Source, host: &Host) -> String {
    if host.is_embedded(program) { String::new() } else { compile::fingerprint(program, host) }
}

impl Suite {
    /// The digests and fingerprints of the author's programs that run while a submission is graded.
    pub(crate) fn tool_fingerprints(&self, host: &Host) -> Vec<String> {
        let problem = &self.problem;
        let mut programs: Vec<&Source> = problem.reference.iter().chain(&problem.inputs.filter).collect();
        programs.extend(problem.inputs.other_references.iter().flatten());
        match problem.judging.as_ref().filter(|_| matches!(self.checking, Checking::Programs(_))) {
            Some(Judging::Checker { program, .. } | Judging::Interactor(program)) => programs.push(program),
            Some(Judging::CheckedInteractor { interactor, checker }) => programs.extend([interactor, checker]),
            Some(Judging::Validator(validator)) => programs.extend(&validator.programs),
            Some(Judging::Compare(_)) | None => {}
        }
        for scheme in self.scheme.all() {
            if let Rule::Program { source, .. } = &scheme.rule {
                programs.push(source);
            }
        }
        let unit_tests = problem.groups.iter().flat_map(|group| &group.unit_tests);
        let unit_tests: Vec<Source> = unit_tests.map(|file| Source::single(&file.path, file.bytes.clone())).collect();
        programs
            .into_iter()
            .chain(&unit_tests)
            .map(|program| format!("{} {}", program.digest(), fingerprint(program, host)))
            .collect()
    }
}
