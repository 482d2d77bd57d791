//! A problem made ready to grade: its cases with their answers, its limits and its way of judging.

mod data;
mod oracle;
mod pack;

pub use data::Data;
pub use oracle::Oracle;

use crate::{
    compare::Mode,
    compile::{Executable, Workshop},
    diagnostic::Diagnostic,
    problem::{Judging, Problem},
    record::{Axis, Points, ProblemFacts},
    sandbox::Limits,
    store::Key,
    units::KIB,
};
use anyhow::Result;
use bytes::Bytes;
use std::{ops::Range, time::Duration};

/// What flags may say instead of the problem.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub compare: Option<Mode>,
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    /// Run this input alone.
    pub input: Option<Bytes>,
}

pub struct Suite {
    pub problem: Problem,
    pub facts: ProblemFacts,
    /// Before any language's allowance.
    pub limits: Limits,
    pub referee: Referee,
    pub cases: Vec<Case>,
    /// One for each of the problem's groups.
    pub sections: Vec<Section>,
}

pub struct Case {
    pub name: Option<String>,
    pub input: Data,
    pub answer: Data,
}

pub struct Section {
    pub cases: Range<usize>,
    /// Its cases are every input of its group, in ascending order.
    pub exhaustive: bool,
}

/// `Judging` with its program built.
pub enum Referee {
    Compare(Mode),
    Checker(Executable),
    Interactor(Executable),
}

impl Suite {
    pub fn prepare(mut problem: Problem, overrides: &Overrides, workshop: &Workshop) -> Result<Self> {
        let _stage = workshop.progress.stage(format!("Making the answers of {}", problem.id), None);
        problem.folder.as_deref().map_or(Ok(()), |folder| workshop.check_out_of_sight(folder))?;
        let defaults = workshop.config.limits;
        let limits = Limits::new(
            overrides.time.or(problem.limits.time).unwrap_or(defaults.cpu),
            overrides.memory.or(problem.limits.memory).unwrap_or(defaults.memory),
            problem.limits.output.unwrap_or(defaults.output),
        );
        let mut version = Key::new("problem").with(format!("{limits:?} {}", problem.no_allowances));
        let referee = referee(&problem, overrides, workshop, &mut version)?;
        if let Some(input) = &overrides.input {
            narrow_to_input(&mut problem, input)?;
        }

        let (mut cases, mut sections) = (Vec::new(), Vec::new());
        for group in &problem.groups {
            let made = pack::cases_of(&problem, group, limits, workshop)?;
            version.add(format!("{} {} {} {}", group.name, group.points, group.hidden, made.digest));
            sections.push(Section { cases: cases.len()..cases.len() + made.cases.len(), exhaustive: made.exhaustive });
            cases.extend(made.cases);
        }
        if let Some(empty) = sections.iter().position(|section| section.cases.is_empty()) {
            let group = &problem.groups[empty].name;
            let which = if group.is_empty() { String::new() } else { format!(" in its group `{group}`") };
            return Err(Diagnostic::new(format!("problem {} has no cases{which}", problem.id)).into());
        }
        let facts = facts(&problem, &sections, limits, version.hex());
        Ok(Self { problem, facts, limits, referee, cases, sections })
    }

    pub fn group_of(&self, case: usize) -> usize {
        self.sections.partition_point(|section| section.cases.end <= case)
    }

    pub fn limits_for(&self, executable: &Executable) -> Limits {
        if self.problem.no_allowances { self.limits } else { executable.language.allow(self.limits) }
    }
}

fn referee(problem: &Problem, overrides: &Overrides, workshop: &Workshop, version: &mut Key) -> Result<Referee> {
    let mode = match (&problem.judging, overrides.compare) {
        (Some(Judging::Checker(_) | Judging::Interactor(_)), Some(_)) => {
            let message =
                format!("problem {} is judged by a program of its own, so --compare cannot apply", problem.id);
            return Err(Diagnostic::new(message).fix("leave the flag out").into());
        }
        (Some(Judging::Checker(source)), None) => {
            version.add(format!("checker {}", source.digest()));
            return workshop.build_own("checker", source).map(Referee::Checker);
        }
        (Some(Judging::Interactor(source)), None) => {
            version.add(format!("interactor {}", source.digest()));
            return workshop.build_own("interactor", source).map(Referee::Interactor);
        }
        (_, Some(mode)) | (&Some(Judging::Compare(mode)), None) => mode,
        (None, None) => workshop.config.compare,
    };
    version.add(format!("{mode:?}"));
    Ok(Referee::Compare(mode))
}

fn narrow_to_input(problem: &mut Problem, input: &Bytes) -> Result<(), Diagnostic> {
    use crate::problem::{Group, Stored, Test, TestInput};
    if let Some(Err(reason)) = problem.declaration.as_ref().map(|declaration| declaration.validate(input)) {
        let message = format!("that is not an input of problem {}: {reason}", problem.id);
        return Err(Diagnostic::new(message).fix(format!("`grade show {}` describes the input", problem.id)));
    }
    let test = Test { name: None, input: TestInput::Stored(Stored::Bytes(input.clone())), answer: None };
    let points = problem.groups.iter().map(|group| group.points).sum();
    problem.groups = vec![Group { points, tests: vec![test], ..Group::default() }];
    Ok(())
}

fn facts(problem: &Problem, sections: &[Section], limits: Limits, version: String) -> ProblemFacts {
    let whole = problem.declaration.as_ref().map(|declaration| declaration.fingerprint());
    let exhaustive = problem.groups.iter().zip(sections).any(|(group, section)| {
        section.exhaustive && group.declaration.as_ref().map(|declaration| declaration.fingerprint()) == whole
    });
    let axes = match &problem.groups[..] {
        [only] if exhaustive && !only.hidden => only.declaration.as_ref().and_then(|declaration| declaration.axes()),
        _ => None,
    };
    ProblemFacts {
        id: problem.id.clone(),
        title: problem.title.clone(),
        version,
        cases: sections.last().map_or(0, |section| section.cases.end),
        exhaustive,
        max_score: Points(problem.groups.iter().map(|group| group.points).sum()),
        time_ms: limits.cpu.as_millis() as u64,
        memory_kib: limits.memory / KIB,
        axes: axes.into_iter().flatten().map(|(name, values)| Axis { name, values }).collect(),
    }
}
