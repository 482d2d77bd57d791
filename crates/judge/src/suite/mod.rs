//! A problem made ready to grade: its cases with their answers, its limits and its way of judging.

mod author_program;
mod coverage;
mod data;
mod derive;
mod filter;
mod found;
mod group;
mod judging;
mod learned;
mod oracle;
mod pack;
mod prepare;
mod recorded;
pub mod saved;
mod tools;
mod units;
mod version;
mod vetting;

pub use author_program::TooSlow;
pub use data::{Data, StoredCase, read_stored};
pub(crate) use derive::search_declaration;
pub use derive::with_derived_cases;
pub use filter::{Dropped, Filter};
pub use found::no_ranges;
pub use judging::{Checkers, Checking, Protocol};
pub use learned::{SourceHints, whole_answer};
pub use oracle::Oracle;
pub(crate) use oracle::WarmPolicies;
pub use prepare::Overrides;

use crate::{
    case::{Runner, Setting},
    problem::{Problem, Scheme, Scoring},
    unit_tests::UnitTests,
};
use anyhow::Result;
use grade_base::{compare::prompts::AnswerLines, diagnostic::Diagnostic, pool};
use grade_input::Declaration;
use grade_lang::{compile::Executable, host::Host};
use grade_report::record::ProblemFacts;
use grade_sandbox::{Isolation, Limits};
use std::{collections::BTreeMap, ops::Range, sync::Arc, time::Duration};

/// A problem's cases, limits and checking, with the command line's overrides applied. `problem` stays as its author
/// wrote it.
#[derive(Clone)]
pub struct Suite {
    pub problem: Arc<Problem>,
    pub facts: ProblemFacts,
    /// The limits before a language's extra time and memory are added.
    pub limits: Limits,
    /// The limits are the same for every language.
    pub no_allowances: bool,
    /// Whether the time limit is derived by timing the problem's own solutions.
    pub derives_time: bool,
    /// Whether the suite's only case is an input that the user gave.
    pub runs_given_input: bool,
    pub checking: Checking,
    /// In the order that they run: group by group.
    pub cases: Vec<StoredCase>,
    /// At least one, and none is empty.
    pub groups: Vec<CaseGroup>,
    /// The lines that occur in answers, which tell an answer from a prompt where prompts are ignored.
    pub answer_lines: Arc<AnswerLines>,
    /// How the cases' results add up to the score.
    pub scheme: Arc<Scheme>,
    /// The rule that the scheme was made by. None for a package's own scheme.
    pub scoring: Option<Scoring>,
    /// The programs that add up scores, by their sources' names.
    pub graders: BTreeMap<String, Executable>,
}

/// Neighbouring cases that earn their points together. A problem without groups has one, with no name.
#[derive(Clone, Default)]
pub struct CaseGroup {
    pub name: String,
    pub points: f64,
    pub hidden: bool,
    /// A case passes only if its sanitized run finds nothing.
    pub sanitize: bool,
    pub declaration: Option<Declaration>,
    pub cases: Range<usize>,
    /// Its cases are these tests, which each earn a share of its points.
    pub unit_tests: Option<Arc<UnitTests>>,
    /// Its cases include every input of its declaration, in ascending order.
    pub exhaustive: bool,
    /// The error message for a legal input on which the reference failed while cases were learned. `grade verify` shows
    /// it.
    pub complaint: Option<String>,
}

impl CaseGroup {
    /// A warning, if it has far fewer cases than its declaration asks for.
    pub fn shortfall(&self) -> Option<Diagnostic> {
        self.declaration.as_ref().filter(|_| !self.exhaustive)?.shortfall(self.cases.len())
    }
}

impl Suite {
    /// A suite of only the `kept` cases. Unless all are kept, they form one group with no points.
    pub fn narrowed(&self, kept: &[usize]) -> Self {
        let is_kept = |(index, _): &(usize, &StoredCase)| kept.contains(index);
        let cases = self.cases.iter().enumerate().filter(is_kept);
        let cases: Vec<StoredCase> = cases.map(|(_, case)| StoredCase { group: 0, ..case.clone() }).collect();
        if cases.len() == self.cases.len() {
            return self.clone();
        }
        let groups = vec![CaseGroup { cases: 0..cases.len(), ..CaseGroup::default() }];
        let scheme = Arc::new(plain_scheme(&groups, Scoring::All));
        Self { cases, groups, scheme, scoring: Some(Scoring::All), ..self.clone() }
    }

    /// A suite of the cases that may be held against any program, for use where `grade` does not judge.
    pub(crate) fn vetted(&self, host: &Host) -> Result<Self> {
        if self.problem.inputs.other_references.is_none() {
            return Ok(self.clone());
        }
        let kept = pool::map_with(self.cases.iter().enumerate(), host.config.jobs, || {
            let mut oracle = Oracle::new(&self.problem, self.limits, host);
            move |(index, case): (usize, &StoredCase)| Ok(oracle.vouches_for(&case.load()?)?.then_some(index))
        })?;
        Ok(self.narrowed(&Vec::from_iter(kept.into_iter().flatten())))
    }

    pub fn with_time_limit(self, cpu: Duration) -> Self {
        let limits = Limits::new(cpu, self.limits.memory, self.limits.output);
        let facts = ProblemFacts { time_ms: cpu.as_millis() as u64, ..self.facts };
        Self { limits, facts, ..self }
    }

    /// Whether the case is one run from stdin to stdout, with no arguments or files.
    pub fn is_plain_run(&self, case: usize) -> bool {
        let (group, case) = (self.group_of(case), &self.cases[case]);
        let has_extras = !case.given_files.is_empty() || !case.written_files.is_empty() || !case.args.is_empty();
        self.has_plain_runs(group) && !has_extras && case.exit == 0
    }

    /// Whether a case of this group that has no arguments or files of its own is one run from stdin to stdout.
    pub(crate) fn has_plain_runs(&self, group: &CaseGroup) -> bool {
        let is_dialogue =
            matches!(&self.checking, Checking::Programs(own) if own.passes > 1 || own.interactor.is_some());
        let is_streamed = self.problem.interface.is_streamed() && self.problem.constraints.included.is_empty();
        is_streamed && !is_dialogue && !group.sanitize && group.unit_tests.is_none()
    }

    /// A sandbox for some build of a submission, with the files and streams that the problem gives it.
    pub(crate) fn runner(&self, executable: &Executable, limits: Limits, isolation: Isolation) -> Runner {
        let included = self.problem.constraints.included_for(&executable.language.extensions);
        let files = [included, &executable.harnessed.working_files].concat();
        let setting = Setting { files, ..self.problem.interface.setting(&executable.language) };
        Runner::new(executable.program(&limits), limits, setting, isolation)
    }

    pub fn group_of(&self, case: usize) -> &CaseGroup {
        &self.groups[self.cases[case].group]
    }

    /// Whether nothing of the case may be shown.
    pub fn is_hidden(&self, case: usize) -> bool {
        self.group_of(case).hidden && !self.cases[case].is_sample
    }

    pub fn limits_for(&self, executable: &Executable) -> Limits {
        if self.no_allowances { self.limits } else { executable.language.allow(self.limits) }
    }
}

fn plain_scheme(groups: &[CaseGroup], scoring: Scoring) -> Scheme {
    let terms: Vec<_> = groups.iter().map(|group| (group.name.clone(), group.cases.clone(), group.points)).collect();
    let mut scheme = Scheme::of_groups(terms.clone(), scoring);
    let shared = Scheme::of_groups(terms, Scoring::Share).parts;
    for ((part, shared), group) in scheme.parts.iter_mut().zip(shared).zip(groups) {
        if group.unit_tests.is_some() {
            *part = shared;
        }
    }
    scheme
}
