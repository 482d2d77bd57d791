//! What `--lenient` supplies to the compiler, and which endings it tolerates.

use grade_base::source::SourceFile;
use grade_sandbox::{Ending, Execution};

/// For a second try at a program that did not compile. A first try without it keeps valid programs as they are.
pub(crate) struct Supplies {
    /// Files to write beside the source.
    pub files: Vec<SourceFile>,
    /// Flags to add to `compile`.
    pub flags: Vec<String>,
    pub note: String,
}

/// A reason why a program may end with an error after printing the right output.
#[derive(Clone, Copy, Debug)]
pub struct ToleratedExit {
    pub(crate) note: &'static str,
    /// Whether an exit code and stderr show this reason.
    pub(crate) is_shown_by: fn(i32, &str) -> bool,
}

impl ToleratedExit {
    /// Whether a run that ended this way is judged by its output alone.
    pub fn covers(self, execution: &Execution) -> bool {
        let (None, Ending::Exited(code)) = (execution.killed, &execution.ending) else { return false };
        (self.is_shown_by)(*code, &execution.stderr.text())
    }
}
