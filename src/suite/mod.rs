//! A problem made ready to grade: its cases with their answers, its limits and its way of judging.

mod data;
mod judging;
mod oracle;
mod pack;
mod saved;

pub use data::Data;
pub use judging::{Panel, Protocol, Referee};
pub use oracle::Oracle;

use crate::{
    compare::Mode,
    compile::Executable,
    diagnostic::Diagnostic,
    host::Host,
    input::Declaration,
    problem::{DerivedTime, Group, Particulars, Problem},
    record::{Axis, Points, ProblemFacts},
    sandbox::Limits,
    store::Key,
    units::KIB,
};
use anyhow::Result;
use bytes::Bytes;
use std::{collections::BTreeMap, ops::Range, sync::Arc, time::Duration};

/// What flags may say instead of the problem.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub compare: Option<Mode>,
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    /// Run this input alone.
    pub input: Option<Bytes>,
    /// Treat hidden groups like the others, for the problem's author.
    pub reveal: bool,
}

#[derive(Clone)]
pub struct Suite {
    pub problem: Problem,
    pub facts: ProblemFacts,
    /// Before any language's allowance.
    pub limits: Limits,
    pub referee: Referee,
    /// The programs that add up scores, by their sources' names.
    pub graders: BTreeMap<String, Executable>,
    pub cases: Vec<Case>,
    /// One for each of the problem's groups.
    pub sections: Vec<Section>,
}

#[derive(Clone)]
pub struct Case {
    pub name: Option<String>,
    pub input: Data,
    pub answer: Data,
    pub particulars: Arc<Particulars>,
}

impl Case {
    pub fn load(&self) -> Result<Trial> {
        Ok(Trial { input: self.input.read()?, answer: self.answer.read()?, particulars: self.particulars.clone() })
    }
}

/// A case that is being run.
#[derive(Clone)]
pub struct Trial {
    pub input: Bytes,
    pub answer: Bytes,
    pub particulars: Arc<Particulars>,
}

impl Trial {
    pub fn new(input: Bytes, answer: Bytes) -> Self {
        Self { input, answer, particulars: Arc::default() }
    }
}

#[derive(Clone)]
pub struct Section {
    pub cases: Range<usize>,
    /// Its cases are every input of its group, in ascending order.
    pub exhaustive: bool,
}

impl Suite {
    /// `engine::prepare` finishes the work for the problems that need programs to be judged first.
    pub fn prepare(mut problem: Problem, overrides: &Overrides, host: &Host) -> Result<Self> {
        let _stage = host.progress.stage(format!("Making the answers of {}", problem.id), None);
        problem.folder.as_deref().map_or(Ok(()), |folder| host.check_out_of_sight(folder))?;
        let defaults = host.config.limits;
        problem.derived_time = problem.derived_time.filter(|_| overrides.time.is_none());
        let measuring = problem.derived_time.map(|_| DerivedTime::MEASURING_LIMIT);
        let limits = Limits::new(
            overrides.time.or(problem.limits.time).or(measuring).unwrap_or(defaults.cpu),
            overrides.memory.or(problem.limits.memory).unwrap_or(defaults.memory),
            problem.limits.output.unwrap_or(defaults.output),
        );
        let mut version = Key::new("problem").with(format!("{limits:?} {}", problem.no_allowances));
        let referee = Referee::new(&problem, overrides, host, &mut version)?;
        if overrides.compare.is_some() {
            let tests = problem.groups.iter_mut().flat_map(|group| &mut group.tests);
            tests.for_each(|test| Arc::make_mut(&mut test.particulars).compare = None);
        }
        problem.groups.iter_mut().for_each(|group| group.hidden &= !overrides.reveal);
        judging::add_terms(&problem, &mut version);
        if let Some(input) = &overrides.input {
            narrow_to_input(&mut problem, input)?;
        }

        let (mut cases, mut sections) = (Vec::new(), Vec::new());
        for group in &problem.groups {
            let made = pack::cases_of(&problem, group, limits, host)?;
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
        let graders = judging::graders(&problem, host)?;
        Ok(Self { problem, facts, limits, referee, graders, cases, sections })
    }

    /// Only these cases. Unless they are all, they make one group with no points.
    pub fn narrowed(&self, cases: &[usize]) -> Self {
        let is_kept = |(index, _): &(usize, &Case)| cases.contains(index);
        let cases: Vec<Case> = self.cases.iter().enumerate().filter(is_kept).map(|(_, case)| case.clone()).collect();
        if cases.len() == self.cases.len() {
            return self.clone();
        }
        let mut narrowed =
            Self { sections: vec![Section { cases: 0..cases.len(), exhaustive: false }], cases, ..self.clone() };
        (narrowed.problem.groups, narrowed.problem.scoring) = (vec![Group::default()], None);
        narrowed
    }

    /// Whether the case is one run from stdin to stdout, with no arguments or files.
    pub fn is_plain_run(&self, case: usize) -> bool {
        let (problem, particulars) = (&self.problem, &self.cases[case].particulars);
        let is_single =
            !matches!(&self.referee, Referee::Panel(panel) if panel.passes > 1 || panel.interactor.is_some());
        let has_files =
            problem.streams.room() > 0 || !problem.admission.included.is_empty() || !particulars.files.is_empty();
        is_single && !has_files && particulars.arguments.is_empty()
    }

    pub fn group_of(&self, case: usize) -> usize {
        self.sections.partition_point(|section| section.cases.end <= case)
    }

    pub fn limits_for(&self, executable: &Executable) -> Limits {
        if self.problem.no_allowances { self.limits } else { executable.language.allow(self.limits) }
    }
}

fn narrow_to_input(problem: &mut Problem, input: &Bytes) -> Result<(), Diagnostic> {
    use crate::problem::{Stored, Test, TestInput};
    // A command line is one line, so `\n` may stand for a line break.
    let unescaped = String::from_utf8_lossy(input).replace("\\n", "\n");
    let tidy = |declaration: &Declaration| declaration.tidy(input).or_else(|_| declaration.tidy(unescaped.as_bytes()));
    let tidy = problem.declaration.as_ref().map(tidy).transpose().map_err(|reason| {
        let message = format!("that is not an input of problem {}: {reason}", problem.id);
        Diagnostic::new(message).fix(format!("`grade show {}` describes the input", problem.id))
    })?;
    let test = Test::new(None, TestInput::Stored(Stored::Bytes(tidy.map_or(input.clone(), Bytes::from))), None);
    let points = problem.max_score();
    problem.scoring = None;
    problem.groups = vec![Group { points, tests: vec![test], ..Group::default() }];
    Ok(())
}

fn facts(problem: &Problem, sections: &[Section], limits: Limits, version: String) -> ProblemFacts {
    let exhaustive = problem.groups.iter().zip(sections).any(|(group, section)| {
        section.exhaustive && group.declaration.as_ref().is_some_and(|declaration| !declaration.is_narrowed())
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
        max_score: Points(problem.max_score()),
        time_ms: limits.cpu.as_millis() as u64,
        memory_kib: limits.memory / KIB,
        axes: axes.into_iter().flatten().map(|(name, values)| Axis { name, values }).collect(),
    }
}
