//! What a problem wants of a student's files.

use globset::GlobSet;
use grade_base::paths;
use grade_judge::problem::Problem;

#[derive(Clone, Default)]
pub struct Wanted {
    /// The problem's `submit`, where it has that key.
    submit: Option<GlobSet>,
    /// The problem calls into the submission, so no file of it has to be chosen to start from.
    pub(super) is_library: bool,
    /// The problem has a build of its own, which gets the files of every language under their own names.
    pub(super) is_project: bool,
}

impl Wanted {
    pub fn by(problem: &Problem) -> Self {
        let is_project = problem.project().is_some();
        let is_library = is_project || !problem.starts_submissions();
        Self { submit: problem.constraints.submit_globs().ok().flatten(), is_library, is_project }
    }

    /// Whether `submit` takes a file, in whatever folder its path starts. None without that key.
    pub(super) fn submits(&self, path: &str) -> Option<bool> {
        self.submit.as_ref().map(|globs| paths::tails(path).any(|tail| globs.is_match(tail)))
    }
}
