//! What a language supplies so that a file of unit tests in it can be run.

use super::Staged;
use crate::syntax::Tree;
use grade_base::{diagnostic::Diagnostic, project::is_within, source::SourceFile};

/// Adds a runner to a program whose `main` is the tests.
pub(crate) type TestRunner = fn(&UnitTests, &mut Staged) -> Result<(), Diagnostic>;

pub(crate) struct UnitTests<'a> {
    pub path: &'a str,
    pub tree: Tree<'a>,
    /// The problem's other files.
    pub provided: &'a [SourceFile],
}

impl UnitTests<'_> {
    /// Whether the tests import the module or something inside it.
    pub(crate) fn imports(&self, module: &str) -> bool {
        self.tree.imports().iter().any(|import| is_within(&import.path, module))
    }

    /// Whether the staged file at `path` is the submission's.
    pub(crate) fn is_submitted(&self, path: &str) -> bool {
        path != self.path && self.provided.iter().all(|file| file.path != path)
    }
}
