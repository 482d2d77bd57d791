//! A problem, whatever format it came from.

use super::{
    DerivedTime, Expectation, Found, Interface, Recording, Sample, Scheme, Scoring, SourceConstraints, Test, Validator,
    endings::syntax_of,
};
use crate::case::Check;
use bytes::Bytes;
use grade_base::{
    compare::Mode,
    diagnostic::Diagnostic,
    source::{Source, SourceFile},
    store::Entry,
};
use grade_input::Declaration;
use grade_report::record::Verdict;
use std::{path::PathBuf, sync::Arc, time::Duration};

/// A problem as its author wrote it, whatever the format. It has been checked, and nothing in it has run.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    pub title: String,
    pub statement: String,
    /// Inputs shown with the statement.
    pub samples: Vec<Sample>,
    pub origin: Origin,
    pub inputs: Inputs,
    /// The reference solution, which makes the answers that are not stored.
    pub reference: Option<Source>,
    /// The groups in case order. There is at least one.
    pub groups: Vec<Group>,
    pub constraints: SourceConstraints,
    pub interface: Interface,
    pub limits: LimitPolicy,
    /// How output is checked. None leaves that to the settings.
    pub judging: Option<Judging>,
    pub scoring: ScoringPolicy,
    pub submissions: Vec<LabelledSubmission>,
}

impl Problem {
    /// Whether a submission is started as a program, and not only called by a driver or by tests.
    pub fn starts_submissions(&self) -> bool {
        let is_called = self.interface.additions.as_ref().is_some_and(|additions| additions.call.is_some());
        !is_called && (self.groups.is_empty() || self.groups.iter().any(|group| group.unit_tests.is_none()))
    }

    /// The course's own build, where the problem has one.
    pub fn project(&self) -> Option<&grade_base::project::Project> {
        self.interface.additions.as_ref()?.project.as_deref()
    }

    pub fn is_interactive(&self) -> bool {
        match &self.judging {
            Some(Judging::Interactor(_) | Judging::CheckedInteractor { .. }) => true,
            Some(Judging::Validator(validator)) => validator.interactive,
            Some(Judging::Compare(_) | Judging::Checker { .. }) | None => false,
        }
    }

    pub fn validators_see_submission(&self) -> bool {
        matches!(&self.judging, Some(Judging::Validator(validator)) if validator.sees_submission)
    }

    /// How the output for a new input is checked. A package states that for each test, and the last stands for all.
    pub fn check_of_new_input(&self) -> Arc<Check> {
        let is_package = self.inputs.validator.as_ref().is_some_and(|it| it.usage == ValidatorUse::Searches);
        let last = self.groups.last().and_then(|group| group.tests.last()).filter(|_| is_package);
        last.map(|test| test.check.clone()).unwrap_or_default()
    }

    /// The program that answers an input which has no stored answer: the reference, or else an accepted submission.
    /// One in the input validator's family of languages is preferred, as it is quick and needs no other compiler.
    pub fn answering_program(&self) -> Option<&Source> {
        self.reference.as_ref().or_else(|| {
            let validator = self.inputs.validator.as_ref()?.program.files.iter().find_map(|file| syntax_of(&file.path));
            let is_related = |file: &SourceFile| {
                syntax_of(&file.path).zip(validator).is_some_and(|(own, other)| own.links_with(other))
            };
            let accepted = self.submissions.iter().filter(|labelled| labelled.label == "accepted");
            accepted.map(|labelled| &labelled.source).min_by_key(|source| !source.files.iter().any(is_related))
        })
    }

    pub fn max_score(&self) -> f64 {
        let by_scheme = self.scoring.scheme.as_ref().and_then(Scheme::full_score);
        by_scheme.unwrap_or_else(|| self.groups.iter().map(|group| group.points).sum())
    }
}

/// Where a problem was read from, and what was noticed while reading it.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// None for a bundled problem.
    pub folder: Option<PathBuf>,
    pub format: Format,
    /// Keeps the unpacked files of a ZIP file in the cache while the problem is in use.
    pub unpacked: Option<Entry>,
    /// The encoding that had to be guessed for `problem.yaml` or the reference, which the answers come from.
    pub guessed_encoding: Option<&'static str>,
    /// A note for every result, where this problem has the id of a bundled one and differs from it.
    pub replaces_bundled: Option<String>,
    /// Warnings about things that the author may not have meant.
    pub warnings: Vec<Diagnostic>,
}

/// Where the inputs come from, other than the tests that the groups list.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// The ranges that describe every legal input.
    pub declaration: Option<Declaration>,
    /// Of the inputs that the declaration allows, only those that this program keeps are legal.
    pub filter: Option<Source>,
    pub validator: Option<InputValidator>,
    /// Small legal inputs that the declaration was derived from, for a search to start with.
    pub examples: Vec<Bytes>,
    /// The problem's further reference solutions, set only if no author has reviewed the cases. A case is then left out
    /// unless all references agree on it, well within the limits and without undefined behaviour.
    pub other_references: Option<Vec<Source>>,
    /// Whether cases learned from the reference follow the drawn ones.
    pub learns: bool,
    /// How many of the cases to make.
    pub extent: Extent,
    /// The inputs that `grade harden` has saved.
    pub found: Vec<Found>,
    /// Cases that were made earlier, and stand in for all of the above.
    pub recording: Option<Recording>,
}

/// The cases that a suite has. Those of a lesser extent come first among those of a greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// The samples, the written tests and the few smallest inputs.
    Smallest,
    /// All but the learned cases.
    Drawn,
    #[default]
    All,
}

impl Inputs {
    /// Whether learned cases are to be made.
    pub fn wants_learned(&self) -> bool {
        self.learns && self.extent == Extent::All
    }

    /// Whether a program has the last word on which of the declared inputs are legal.
    pub fn are_filtered(&self) -> bool {
        self.filter.is_some() || self.validator.is_some()
    }

    /// The validator, if the problem's cases are derived from it.
    pub fn declaring_validator(&self) -> Option<&InputValidator> {
        self.validator.as_ref().filter(|validator| validator.usage != ValidatorUse::Searches)
    }
}

/// A testlib program that accepts the legal inputs. `suite::derive` makes a declaration of it.
#[derive(Clone, Debug)]
pub struct InputValidator {
    pub program: Source,
    pub usage: ValidatorUse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValidatorUse {
    /// The validator takes the place of declared ranges.
    Declares,
    /// Like `Declares`, but someone else wrote the validator from the statement, so it may accept more than that
    /// allows.
    DeclaresSecondHand,
    /// The package has cases of its own. The validator only serves to shrink them and to search for more.
    Searches,
}

/// What a problem says about time, memory and output.
#[derive(Clone, Copy, Debug, Default)]
pub struct LimitPolicy {
    /// The limits for a submission.
    pub stated: Limits,
    /// How to derive a time limit if none is stated.
    pub derived_time: Option<DerivedTime>,
    /// The limits for the checker, interactor or validator.
    pub checker: Limits,
    /// Slow languages get no extra time or memory.
    pub no_allowances: bool,
}

/// How the results of the cases become a score.
#[derive(Clone, Debug, Default)]
pub struct ScoringPolicy {
    /// A package's own way to add up the score.
    pub scheme: Option<Scheme>,
    /// How each group earns its points, where there is no scheme.
    pub per_group: Scoring,
}

/// The format that a problem was read from, with what it takes to write part of it again.
#[derive(Clone, Debug, Default)]
pub enum Format {
    /// Our own format, with its `problem.yaml` in which every scalar is text.
    Native(serde_json::Value),
    /// An ICPC package, with its folder.
    Icpc(PathBuf),
    #[default]
    Other,
}

/// The limits that a problem states. Those that it leaves out come from `grader.yaml`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
}

/// Cases that earn their points together. A problem without groups has one, with no name.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub hidden: bool,
    /// Whether a leak or an invalid memory access fails the group.
    pub sanitize: bool,
    /// The ranges that its cases are drawn from.
    pub declaration: Option<Declaration>,
    /// Cases given one by one.
    pub tests: Vec<Test>,
    /// A file of unit tests, which take the place of any other cases.
    pub unit_tests: Option<SourceFile>,
}

impl Group {
    /// The one group of a problem that has no others.
    pub fn whole(tests: Vec<Test>) -> Self {
        Self { points: 100.0, tests, ..Self::default() }
    }

    /// A group that is named and scored by a part of a package's scheme.
    pub(super) fn of_scheme(scheme: &Scheme, tests: Vec<Test>) -> Self {
        Self { name: scheme.name.clone(), points: scheme.full_score().unwrap_or(0.0), tests, ..Self::default() }
    }
}

#[derive(Clone, Debug)]
pub enum Judging {
    Compare(Mode),
    /// `checker input output answer`: exit 0 accepts, 1 is WA, 2 is PE, and stderr says why.
    Checker {
        program: Source,
        /// It was written for a judge that trims outputs and answers before it reads them.
        reads_trimmed: bool,
    },
    /// `interactor input output answer`, joined to the submission's stdin and stdout. Exits like a checker.
    Interactor(Source),
    /// An interactor, and a checker for what it writes to its output file.
    CheckedInteractor {
        interactor: Source,
        checker: Source,
    },
    Validator(Validator),
}

/// A program whose verdict is known.
#[derive(Clone, Debug)]
pub struct LabelledSubmission {
    pub source: Source,
    pub label: String,
    /// The verdicts that satisfy the label. If it is empty, only `expectations` are checked.
    pub verdicts: Vec<Verdict>,
    pub expectations: Vec<Expectation>,
    /// The expectations are to be checked on every case, not just up to the first failure.
    pub thorough: bool,
    /// The cases on which its time counts towards a derived time limit.
    pub timed: Vec<usize>,
}

impl LabelledSubmission {
    pub fn new(source: Source, label: &str, verdicts: Vec<Verdict>) -> Self {
        let (label, expectations, timed) = (label.to_owned(), Vec::new(), Vec::new());
        Self { source, label, verdicts, expectations, thorough: false, timed }
    }
}
