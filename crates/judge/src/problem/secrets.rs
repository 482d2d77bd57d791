//! Recognises a problem's secret files among those that a student's program, or a student, is to be given.

use super::{Problem, Stored, Test, TestInput};
use grade_base::source::{Source, SourceFile};
use grade_report::{hidden, record::Verdict};
use std::path::Path;

impl Problem {
    /// Whether `file` is, by its name and content, an input, an answer or the unit tests of a hidden group alone.
    pub(crate) fn is_hidden_test(&self, file: &SourceFile) -> bool {
        let is_in = |hidden: bool| {
            self.groups.iter().filter(|group| group.hidden == hidden).any(|group| {
                group.unit_tests.iter().any(|tests| is_same(tests, file))
                    || group.tests.iter().flat_map(Test::files_on_disk).any(|path| is_saved_at(path, file))
            })
        };
        is_in(true) && !is_in(false)
    }

    /// The reference, and the submissions that are labelled AC.
    pub(super) fn solutions(&self) -> impl Iterator<Item = &Source> {
        let accepted = self.submissions.iter().filter(|labelled| labelled.verdicts == [Verdict::Ac]);
        self.reference.iter().chain(accepted.map(|labelled| &labelled.source))
    }

    /// Whether `file`, one of `among`, belongs to the reference or an accepted solution that is there whole. A
    /// solution's other files may be support code that students are meant to have.
    pub(crate) fn is_solution(&self, file: &SourceFile, among: &[SourceFile]) -> bool {
        self.solutions().any(|solution| {
            solution.files.iter().any(|own| is_same(own, file))
                && solution.files.iter().all(|own| among.iter().any(|other| is_same(own, other)))
        })
    }

    /// Whether `file` has the bytes of a file of a secret test, under any name, and of no test that is public.
    pub(crate) fn is_copy_of_secret(&self, file: &SourceFile) -> bool {
        let is_in = |secret: bool| {
            let tests = self.groups.iter().flat_map(|group| group.tests.iter().map(move |test| (group, test)));
            tests.filter(|(group, test)| (group.hidden || self.is_in_secret_folder(test)) == secret).any(|(_, test)| {
                test.files_on_disk().any(|path| has_bytes(path, &file.bytes))
                    || test.files.iter().any(|given| given.bytes == file.bytes)
            })
        };
        !file.bytes.is_empty() && is_in(true) && !is_in(false)
    }

    /// Whether another judge's package keeps the test under `secret/`, as ICPC packages do.
    pub(crate) fn is_in_secret_folder(&self, test: &Test) -> bool {
        self.is_secret_name(test.name.as_deref())
    }

    pub(crate) fn is_secret_name(&self, name: Option<&str>) -> bool {
        !matches!(self.origin.format, super::Format::Native(_)) && name.is_some_and(hidden::is_in_secret_folder)
    }
}

impl Test {
    fn files_on_disk(&self) -> impl Iterator<Item = &Path> {
        let input = if let TestInput::Stored(input) = &self.input { Some(input) } else { None };
        input.into_iter().chain(&self.answer).filter_map(|stored| match stored {
            Stored::File(path) => Some(path.as_path()),
            Stored::Bytes(_) => None,
        })
    }
}

fn is_same(one: &SourceFile, other: &SourceFile) -> bool {
    Path::new(&one.path).file_name() == Path::new(&other.path).file_name() && one.bytes == other.bytes
}

fn is_saved_at(path: &Path, file: &SourceFile) -> bool {
    path.file_name() == Path::new(&file.path).file_name() && has_bytes(path, &file.bytes)
}

fn has_bytes(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.len() == bytes.len() as u64)
        && std::fs::read(path).is_ok_and(|saved| saved == bytes)
}
