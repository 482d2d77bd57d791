//! From a problem and the flags to a suite.

use super::{
    CaseGroup, Checking, Filter, StoredCase, Suite, derive, filter::tidy_lines, group::CaseBuilder, judging,
    pack::Pack, plain_scheme, version,
};
use crate::{
    case::Check,
    problem::{DerivedTime, Extent, Group, Problem, Scoring, Test},
};
use anyhow::{Result, bail};
use bytes::Bytes;
use grade_base::{
    compare::{Mode, prompts::AnswerLines},
    diagnostic::Diagnostic,
    units::KIB,
};
use grade_input::Declaration;
use grade_lang::host::Host;
use grade_report::record::{Axis, Points, ProblemFacts};
use grade_sandbox::Limits;
use serde_json::json;
use std::{sync::Arc, time::Duration};

/// What flags may say instead of the problem.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub compare: Option<Mode>,
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub scoring: Option<Scoring>,
    /// Run this input alone.
    pub input: Option<Bytes>,
    /// Treat hidden groups like the others, for the problem's author.
    pub reveal: bool,
    /// Show the cases under a package's `secret/`, because the output goes only to someone who has the package.
    pub shows_secret_folder: bool,
}

impl Suite {
    /// `engine::prepare` goes on from here for the problems that need programs to be judged first.
    pub fn prepare(problem: Problem, overrides: &Overrides, host: &Host) -> Result<Self> {
        if let Some(folder) = &problem.origin.folder {
            host.check_unreadable_by_programs(folder)?;
        }
        let problem = derive::with_derived_cases(problem, host)?;
        let derives_time = problem.limits.derived_time.is_some() && overrides.time.is_none();
        let limits = limits(&problem, overrides, host);
        host.check_allowances(limits, overrides.time.is_some(), overrides.memory.is_some())?;
        let checking = Checking::new(&problem, overrides.compare, host)?;

        let to_run = groups_to_run(&problem, overrides, &mut Filter::new(&problem, limits, host))?;
        let builders = to_run.iter().enumerate().map(|(index, group)| CaseBuilder {
            problem: &problem,
            group,
            index,
            limits,
            host,
        });
        let unit_tests = builders.clone().map(|builder| builder.unit_tests()).collect::<Result<Vec<_>>>()?;
        let packs = builders.zip(&unit_tests).map(|(builder, tests)| match tests {
            Some(tests) => Ok([builder.unit_cases(tests), Pack::default(), Pack::default()]),
            None => packs_of(builder),
        });
        let mut packs = packs.collect::<Result<Vec<_>>>()?;
        number_cases(&mut packs);

        let (mut cases, mut groups, mut digests) = (Vec::new(), Vec::new(), Vec::new());
        for ((group, [drawn, learned, found]), unit_tests) in to_run.iter().zip(packs).zip(unit_tests) {
            let mut digest = vec![json!(group.name), json!(group.points), json!(group.hidden), json!(drawn.digest)];
            digest.extend(group.sanitize.then(|| json!("sanitize")));
            digest
                .extend([&learned, &found].iter().filter(|pack| !pack.cases.is_empty()).map(|pack| json!(pack.digest)));
            digests.push(json!(digest));
            let first = cases.len();
            // This is no part of the digest, so that a package has one version whoever reads the results.
            let hides_secret_folder = !overrides.shows_secret_folder
                && !overrides.reveal
                && group.tests.iter().any(|test| problem.is_in_secret_folder(test));
            for case in drawn.cases {
                let is_sample = hides_secret_folder && !problem.is_secret_name(case.name.as_deref())
                    || group.hidden && unit_tests.is_none() && is_sample(&case, &problem)?;
                let check = checked_as_asked(&case.check, overrides);
                cases.push(StoredCase { is_sample, check, ..case });
            }
            cases.extend(learned.cases);
            cases.extend(found.cases);
            groups.push(CaseGroup {
                name: group.name.clone(),
                points: group.points,
                hidden: group.hidden || hides_secret_folder,
                sanitize: group.sanitize,
                declaration: group.declaration.clone(),
                cases: first..cases.len(),
                unit_tests,
                exhaustive: drawn.exhaustive,
                complaint: learned.complaint,
            });
        }

        let (scheme, scoring) = match problem.scoring.scheme.clone().filter(|_| overrides.input.is_none()) {
            Some(own) => (own, None),
            None => {
                let scoring = overrides.scoring.unwrap_or(problem.scoring.per_group);
                (plain_scheme(&groups, scoring), Some(scoring))
            }
        };
        let version = version::of(&problem, limits, checking.mode(), &scheme, &digests);
        Ok(Self {
            facts: facts(&problem, &groups, limits, version),
            graders: judging::graders(&scheme, host)?,
            answer_lines: Arc::new(answer_lines(&problem, &cases)?),
            no_allowances: problem.limits.no_allowances,
            problem: Arc::new(problem),
            scheme: Arc::new(scheme),
            limits,
            derives_time,
            runs_given_input: overrides.input.is_some(),
            checking,
            cases,
            groups,
            scoring,
        })
    }
}

/// A group's written and drawn cases, its learned ones and its found ones.
fn packs_of(builder: CaseBuilder) -> Result<[Pack; 3]> {
    let CaseBuilder { problem, group, host, .. } = builder;
    let stage = || host.progress.stage(format!("Making the answers of {}", problem.id), None);
    let drawing = stage();
    let drawn = builder.cases_before_learning()?;
    let is_whole = problem.inputs.extent != Extent::Smallest;
    if drawn.cases.is_empty() && is_whole {
        let which = if group.name.is_empty() { String::new() } else { format!(" in its group `{}`", group.name) };
        bail!(Diagnostic::new(format!("problem {} has no cases{which}", problem.id)));
    }
    let lost_some = is_whole && drawn.cases.len() < group.tests.len() && !drawn.exhaustive;
    if problem.inputs.other_references.is_some() && lost_some && drawn.cases.len() <= problem.samples.len() {
        let message = format!("problem {} is left with no cases but its samples", problem.id);
        bail!(
            Diagnostic::new(message)
                .fix("mend its generators, its validator or its references, which reject all others")
        );
    }
    drop(drawing);
    let learned = builder.learned(&drawn)?;
    let _stage = stage();
    let found = builder.found(&drawn)?;
    Ok([drawn, learned, found])
}

/// Every group's drawn cases come before any learned one, so that learning changes no case's number.
fn number_cases(groups: &mut [[Pack; 3]]) {
    let mut number = 0;
    for kind in 0..3 {
        for case in groups.iter_mut().flat_map(|packs| &mut packs[kind].cases) {
            number += 1;
            case.number = number;
        }
    }
}

fn limits(problem: &Problem, overrides: &Overrides, host: &Host) -> Limits {
    let defaults = host.config.limits;
    let measuring = problem.limits.derived_time.map(|_| DerivedTime::MEASURING_LIMIT);
    Limits::new(
        overrides.time.or(problem.limits.stated.time).or(measuring).unwrap_or(defaults.cpu),
        overrides.memory.or(problem.limits.stated.memory).unwrap_or(defaults.memory),
        problem.limits.stated.output.unwrap_or(defaults.output),
    )
}

fn groups_to_run(problem: &Problem, overrides: &Overrides, filter: &mut Filter) -> Result<Vec<Group>> {
    let Some(input) = &overrides.input else {
        let revealed = |group: &Group| Group { hidden: group.hidden && !overrides.reveal, ..group.clone() };
        return Ok(problem.groups.iter().map(revealed).collect());
    };
    if problem.groups.iter().all(|group| group.unit_tests.is_some()) {
        bail!(Diagnostic::new(format!("problem {} has only unit tests, and takes no input", problem.id)));
    }
    let call = problem.interface.callee.as_ref().filter(|callee| callee.declaration.is_none() || input.contains(&b'('));
    let written = call.map(|callee| callee.written(input, problem.inputs.declaration.as_ref())).transpose().map_err(
        |reason| {
            let message = format!("that is not a call for problem {}: {reason}", problem.id);
            Diagnostic::new(message).fix(format!("`grade show {}` describes the arguments", problem.id))
        },
    )?;
    let input = written.as_ref().unwrap_or(input);
    if problem.inputs.recording.is_some() {
        let message = format!("problem {} has recorded cases, and no reference to answer another input", problem.id);
        bail!(Diagnostic::new(message).fix("leave the input out"));
    }
    let test = match &problem.inputs.declaration {
        Some(_) if problem.inputs.validator.is_some() => {
            let typed = tidy_lines(input);
            let input = if filter.keeps(&typed)? { typed } else { tidy_lines(unescaped(input).as_bytes()) };
            filter.admit(&input, "that input")?;
            Test::of_input(input.into())
        }
        Some(declaration) => {
            let input = legal_input(problem, declaration, input)?;
            filter.admit(&input, "that input")?;
            problem.interface.test(&input)?
        }
        None => Test::of_input(input.clone()),
    };
    let test = Test { check: problem.check_of_new_input(), ..test };
    let sanitize = problem.groups.iter().any(|group| group.sanitize);
    Ok(vec![Group { points: problem.max_score(), sanitize, tests: vec![test], ..Group::default() }])
}

/// A command line is one line, so `\n` may stand for a line break.
fn unescaped(input: &[u8]) -> String {
    String::from_utf8_lossy(input).replace("\\n", "\n")
}

fn legal_input(problem: &Problem, declaration: &Declaration, input: &[u8]) -> Result<Bytes, Diagnostic> {
    let tidy = declaration.tidy(input).or_else(|_| declaration.tidy(unescaped(input).as_bytes()));
    tidy.map(Bytes::from).map_err(|reason| {
        let message = format!("that is not an input of problem {}: {reason}", problem.id);
        Diagnostic::new(message).fix(format!("`grade show {}` describes the input", problem.id))
    })
}

fn answer_lines(problem: &Problem, cases: &[StoredCase]) -> Result<AnswerLines> {
    let mut lines = AnswerLines::default();
    for case in cases.iter().filter(|_| problem.interface.ignores_prompts) {
        lines.add(&case.stdout.read()?);
    }
    Ok(lines)
}

fn is_sample(case: &StoredCase, problem: &Problem) -> Result<bool> {
    if problem.samples.is_empty() || case.declared.is_none() && !(case.args.is_empty() && case.given_files.is_empty()) {
        return Ok(false);
    }
    let input = case.declared.as_ref().unwrap_or(&case.stdin).read()?;
    Ok(problem.samples.iter().any(|sample| sample.input == input))
}

/// `--compare` also replaces a case's own way of comparing.
fn checked_as_asked(check: &Arc<Check>, overrides: &Overrides) -> Arc<Check> {
    match (check.compare, overrides.compare) {
        (Some(_), Some(_)) => Arc::new(Check { compare: None, ..Check::clone(check) }),
        _ => check.clone(),
    }
}

fn facts(problem: &Problem, groups: &[CaseGroup], limits: Limits, version: String) -> ProblemFacts {
    let is_whole = |group: &CaseGroup| group.declaration.as_ref().is_some_and(|ranges| !ranges.is_narrowed());
    let exhaustive = groups.iter().any(|group| group.exhaustive && is_whole(group));
    let cases = groups.last().map_or(0, |group| group.cases.end);
    let axes = match groups {
        [only] if exhaustive && !only.hidden => only.declaration.as_ref().and_then(Declaration::axes),
        _ => None,
    };
    let axes = axes.filter(|axes| axes.iter().map(|(_, values)| values.len()).product::<usize>() == cases);
    ProblemFacts {
        id: problem.id.clone(),
        title: problem.title.clone(),
        version,
        cases,
        exhaustive,
        max_score: Points(problem.max_score()),
        time_ms: limits.cpu.as_millis() as u64,
        memory_kib: limits.memory / KIB,
        axes: axes.into_iter().flatten().map(|(name, values)| Axis { name, values }).collect(),
    }
}
