//! A problem's way of judging, with its programs built.

use super::Overrides;
use crate::{
    compare::Mode,
    compile::{self, Executable},
    diagnostic::Diagnostic,
    host::Host,
    problem::{Judging, Limits, Part, Problem, Rule},
    source::Source,
    store::Key,
};
use anyhow::Result;
use std::{collections::BTreeMap, slice};

#[derive(Clone)]
pub enum Referee {
    Compare(Mode),
    Panel(Box<Panel>),
}

/// The programs that judge a run. After an interactor, the checkers read what it wrote.
#[derive(Clone)]
pub struct Panel {
    pub protocol: Protocol,
    pub interactor: Option<Executable>,
    pub checkers: Vec<Executable>,
    /// How often they may have the submission run on one case.
    pub passes: usize,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug)]
pub enum Protocol {
    /// `checker input output answer`: exit 0 accepts, 1 is WA, 2 is PE and 7 gives points.
    Testlib,
    /// `validator input answer feedback/ < output`: exit 42 accepts and 43 is WA.
    Icpc,
}

impl Referee {
    pub(super) fn new(problem: &Problem, overrides: &Overrides, host: &Host, version: &mut Key) -> Result<Self> {
        let (protocol, interactor, checkers, passes) = match &problem.judging {
            Some(Judging::Checker(checker)) => (Protocol::Testlib, None, slice::from_ref(checker), 1),
            Some(Judging::Interactor(interactor)) => (Protocol::Testlib, Some(interactor), &[][..], 1),
            Some(Judging::CheckedInteractor { interactor, checker }) => {
                (Protocol::Testlib, Some(interactor), slice::from_ref(checker), 1)
            }
            Some(Judging::Validator(own)) if own.interactive => {
                (Protocol::Icpc, own.programs.first(), &[][..], own.passes)
            }
            Some(Judging::Validator(own)) => (Protocol::Icpc, None, &own.programs[..], own.passes),
            Some(Judging::Compare(mode)) => return Ok(Self::comparing(overrides.compare.unwrap_or(*mode), version)),
            None => return Ok(Self::comparing(overrides.compare.unwrap_or(host.config.compare), version)),
        };
        if overrides.compare.is_some() {
            let message =
                format!("problem {} is judged by a program of its own, so --compare cannot apply", problem.id);
            return Err(Diagnostic::new(message).fix("leave the flag out").into());
        }
        version.add(format!("{protocol:?} {passes}"));
        let mut build = |role: &str, source: &Source| {
            version.add(format!("{role} {}", source.digest()));
            compile::build_own(if matches!(protocol, Protocol::Icpc) { "output validator" } else { role }, source, host)
        };
        Ok(Self::Panel(Box::new(Panel {
            protocol,
            interactor: interactor.map(|source| build("interactor", source)).transpose()?,
            checkers: checkers.iter().map(|source| build("checker", source)).collect::<Result<_>>()?,
            passes,
            limits: problem.checker_limits,
        })))
    }

    fn comparing(mode: Mode, version: &mut Key) -> Self {
        version.add(format!("{mode:?}"));
        Self::Compare(mode)
    }
}

/// The programs that add up scores, by their sources' names.
pub(super) fn graders(problem: &Problem, host: &Host) -> Result<BTreeMap<String, Executable>> {
    let mut built = BTreeMap::new();
    for scheme in problem.scoring.iter().flat_map(|whole| whole.all()) {
        if let Rule::Program { source, .. } = &scheme.rule
            && !built.contains_key(&source.name)
        {
            built.insert(source.name.clone(), compile::build_own("grader", source, host)?);
        }
    }
    Ok(built)
}

/// Adds whatever else can change a result, without the paths that differ between machines.
pub(super) fn add_terms(problem: &Problem, version: &mut Key) {
    let admission = &problem.admission;
    version.add(format!("{:?} {:?} {:?}", problem.streams, admission.endings, admission.max_bytes));
    if let Some(rule) = problem.derived_time {
        let timed = problem.submissions.iter().filter(|labelled| !labelled.timed.is_empty());
        timed.for_each(|labelled| version.add(format!("{rule:?} {} {:?}", labelled.source.digest(), labelled.timed)));
    }
    admission.included.iter().for_each(|included| version.add(format!("{included:?}")));
    for test in problem.groups.iter().flat_map(|group| &group.tests) {
        version.add(format!("{:?}", test.particulars));
    }
    for scheme in problem.scoring.iter().flat_map(|whole| whole.all()) {
        version.add(format!("{:?} {} {:?} {:?}", scheme.cases, scheme.stops, scheme.requires, scheme.max_score));
        version.add(match &scheme.rule {
            Rule::Combine(combination) => format!("{combination:?}"),
            Rule::Program { source, arguments } => format!("{} {arguments:?}", source.digest()),
        });
        scheme
            .parts
            .iter()
            .filter(|part| matches!(part, Part::Case(..)))
            .for_each(|case| version.add(format!("{case:?}")));
    }
}
