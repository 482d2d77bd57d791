//! The failing submission that is to be explained.

use crate::{
    case::{Case, Observed},
    judge::{Attempt, Judge},
    suite::Suite,
};
use bytes::Bytes;
use grade_base::source::Source;
use grade_input::Declaration;
use grade_lang::{compile::Executable, diagnose::OwnFiles, host::Host};
use grade_report::record::Verdict;
use grade_sandbox::Limits;
use std::time::{Duration, Instant};

/// Budgets are in CPU time, so that a busy host explains the same. This limit ends a search on a very busy host.
const MAX_WALL_TIME: Duration = Duration::from_secs(30);

/// A submission whose verdict and score are settled, and whose failing case is not hidden.
pub(crate) struct Subject<'a> {
    pub suite: &'a Suite,
    pub source: &'a Source,
    pub executable: &'a Executable,
    pub host: &'a Host,
    /// For each of the suite's cases that ran, its verdict.
    pub verdicts: Vec<Option<Verdict>>,
    /// The least CPU time that a passing case took.
    pub quickest_pass: Option<Duration>,
    pub started: Instant,
}

impl<'a> Subject<'a> {
    pub(crate) fn limits(&self) -> Limits {
        self.suite.limits_for(self.executable)
    }

    pub(crate) fn files(&self) -> OwnFiles<'a> {
        let staged = self.executable.staged().map(|staged| &staged.files[..]);
        OwnFiles::new(self.source, staged.unwrap_or_default())
    }

    /// The input of `shown`, with the declaration that others may be drawn from. A hidden group's would reveal its cases.
    pub(crate) fn declared<'s>(&self, shown: &'s Attempt) -> Option<(&'a Declaration, &'s Bytes)> {
        let group = self.suite.groups.get(shown.case.group).filter(|group| !group.hidden)?;
        group.declaration.as_ref().zip(shown.case.declared.as_ref())
    }

    /// As `declared`, but only where all of the declaration's inputs are legal, so that none needs the problem's filter.
    pub(crate) fn exactly_declared<'s>(&self, shown: &'s Attempt) -> Option<(&'a Declaration, &'s Bytes)> {
        self.declared(shown).filter(|_| !self.suite.problem.inputs.are_filtered())
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.host.progress.is_interrupted() || self.started.elapsed() > MAX_WALL_TIME + self.limits().wall
    }

    /// A judge for some build of the submission, within other limits than the problem's.
    pub(crate) fn judge(&self, executable: &Executable, limits: Limits) -> Judge {
        Judge::within(limits, self.suite, executable, self.host.isolation)
    }

    /// A run that fails for any reason of ours or the host's costs only the explanation.
    pub(crate) fn observe(&self, judge: &mut Judge, case: &Case) -> Option<Observed> {
        if self.is_cancelled() {
            return None;
        }
        let (_, observed) = judge.observe(case, &|| self.is_cancelled()).ok()?;
        Some(observed)
    }

    /// A case that can be run and not checked, so that the reference is spared.
    pub(crate) fn unanswered(&self, declared: &[u8], like: &Case) -> Option<Case> {
        let declared = Bytes::copy_from_slice(declared);
        let invocation = self.suite.problem.interface.invocation(&declared).ok()?;
        Some(Case { invocation, group: like.group, declared: Some(declared), ..Case::default() })
    }
}
