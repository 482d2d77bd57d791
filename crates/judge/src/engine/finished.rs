//! A job's result, with what its outcome leaves out.

use super::{Details, Job};
use crate::case::Case;
use grade_base::diagnostic::Diagnostic;
use grade_report::record::{Breakdown, Outcome, Verdict};

pub struct Finished {
    /// The job's place among those given.
    pub index: usize,
    pub outcome: Outcome,
    pub details: Details,
    /// The whole case of the failure that is shown. None for a hidden case, unless it is revealed.
    pub failing: Option<Case>,
    /// Why the outcome is NG. A `Diagnostic` in it is for the user to fix.
    pub fault: Option<anyhow::Error>,
    /// Whether the outcome is WA against an answer that only a collection's one reference gives.
    pub rests_on_one_reference: bool,
}

impl Finished {
    pub(super) fn new(index: usize, outcome: Outcome) -> Self {
        Self { index, outcome, details: Details::default(), failing: None, fault: None, rests_on_one_reference: false }
    }

    pub(super) fn not_graded(index: usize, job: &Job, fault: anyhow::Error) -> Self {
        let outcome = Outcome::not_graded(&job.source.name, &job.suite.facts, format!("{fault:#}"));
        Self { fault: Some(fault), ..Self::new(index, outcome) }
    }

    /// For a result that `rests_on_one_reference`, of a submission that the problem's original judge accepted. The
    /// reference is only another such program, and nothing tells which is right, so the result is NG.
    pub fn weigh_as_accepted(&mut self) {
        let Some(failure) = self.outcome.failure.as_mut() else { return };
        failure.summary += ", but either program may be the wrong one";
        self.fault = Some(Diagnostic::new(failure.summary.clone()).into());
        (self.outcome.verdict, self.outcome.score, self.outcome.breakdown) = (Verdict::Ng, None, Breakdown::default());
        let note = "The judge accepted this program too. A second reference in the problem's folder, named like correct_2.cpp, decides between them.";
        self.outcome.advice.notes.push(note.into());
    }
}
