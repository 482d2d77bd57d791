//! A problem's way of judging, with its programs built.

use crate::problem::{Judging, Limits, Problem, Rule, Scheme};
use anyhow::{Result, bail};
use grade_base::{compare::Mode, diagnostic::Diagnostic, source::Source};
use grade_lang::{
    compile::{self, Executable},
    host::Host,
};
use std::{collections::BTreeMap, slice};

#[derive(Clone)]
pub enum Checking {
    Compare(Mode),
    Programs(Box<Checkers>),
}

/// The programs that judge a run. After an interactor, the checkers read what it wrote.
#[derive(Clone)]
pub struct Checkers {
    pub protocol: Protocol,
    pub interactor: Option<Executable>,
    pub checkers: Vec<Executable>,
    /// How often they may have the submission run on one case.
    pub passes: usize,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// `checker input output answer`: exit 0 accepts, 1 is WA, 2 is PE and 7 gives points.
    Testlib,
    /// `validator input answer feedback/ < output`: exit 42 accepts and 43 is WA.
    Icpc,
}

impl Checking {
    /// `asked_for` is the way of comparing that a flag names.
    pub(super) fn new(problem: &Problem, asked_for: Option<Mode>, host: &Host) -> Result<Self> {
        let (protocol, interactor, checkers, passes) = match &problem.judging {
            Some(Judging::Checker { program, .. }) => (Protocol::Testlib, None, slice::from_ref(program), 1),
            Some(Judging::Interactor(interactor)) => (Protocol::Testlib, Some(interactor), &[][..], 1),
            Some(Judging::CheckedInteractor { interactor, checker }) => {
                (Protocol::Testlib, Some(interactor), slice::from_ref(checker), 1)
            }
            Some(Judging::Validator(own)) if own.interactive => {
                (Protocol::Icpc, own.programs.first(), &[][..], own.passes)
            }
            Some(Judging::Validator(own)) => (Protocol::Icpc, None, &own.programs[..], own.passes),
            Some(Judging::Compare(mode)) => return Ok(Self::Compare(asked_for.unwrap_or(*mode))),
            None => return Ok(Self::Compare(asked_for.unwrap_or(host.config.compare))),
        };
        if asked_for.is_some() {
            let message =
                format!("problem {} is judged by a program of its own, so --compare cannot apply", problem.id);
            bail!(Diagnostic::new(message).fix("leave the flag out"));
        }
        let build = |role: &str, source: &Source| {
            let role = if protocol == Protocol::Icpc { "output validator" } else { role };
            compile::build_own(role, source, host)
        };
        Ok(Self::Programs(Box::new(Checkers {
            protocol,
            interactor: interactor.map(|source| build("interactor", source)).transpose()?,
            checkers: checkers.iter().map(|source| build("checker", source)).collect::<Result<_>>()?,
            passes,
            limits: problem.limits.checker,
        })))
    }

    /// None where programs judge.
    pub fn mode(&self) -> Option<Mode> {
        match self {
            Self::Compare(mode) => Some(*mode),
            Self::Programs(_) => None,
        }
    }
}

/// The programs that add up scores, by their sources' names.
pub(super) fn graders(whole: &Scheme, host: &Host) -> Result<BTreeMap<String, Executable>> {
    let mut built = BTreeMap::new();
    for scheme in whole.all() {
        if let Rule::Program { source, .. } = &scheme.rule
            && !built.contains_key(&source.name)
        {
            built.insert(source.name.clone(), compile::build_own("grader", source, host)?);
        }
    }
    Ok(built)
}
