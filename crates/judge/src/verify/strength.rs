//! How strong a problem's derived cases are.

use super::{Check, Kind, Status};
use crate::{
    fuzz::{Coverage, Mutation},
    suite::{Suite, whole_answer},
};
use anyhow::Result;
use grade_base::text::{self, counted};
use grade_lang::host::Host;
use itertools::Itertools;
use std::{collections::HashMap, time::Duration};

/// An answer that this share of the cases have gets a warning.
const DOMINANT_PERCENT: usize = 95;
const MIN_CASES: usize = 20;
const MUTANTS: usize = 16;
const COVERAGE_TIME: Duration = Duration::from_secs(15);

/// Checks the strength of the generated cases, unless every input is run. `is_quick` leaves out coverage and mutants.
pub(super) fn checks(suite: &Suite, is_quick: bool, host: &Host) -> Result<Vec<Check>> {
    let is_drawn = suite.groups.iter().any(|group| group.declaration.is_some() && !group.exhaustive);
    if !is_drawn || suite.problem.is_interactive() {
        return Ok(Vec::new());
    }
    let mut checks = Vec::from_iter(complaint(suite));
    checks.push(answers(suite)?);
    if !is_quick {
        let coverage = Coverage::measure(suite, COVERAGE_TIME, false, host)?;
        checks.extend(coverage.map(|coverage| lines(&coverage, suite)));
        checks.extend(mutants(&Mutation::measure(suite, MUTANTS, None, host)?, suite));
    }
    Ok(checks)
}

fn complaint(suite: &Suite) -> Option<Check> {
    let group = suite.groups.iter().find(|group| group.complaint.is_some())?;
    let message = match &group.complaint {
        Some(complaint) if !group.hidden => format!("a legal input was left out, because {complaint}"),
        _ => format!("the reference fails on a legal input of the group `{}`, which --hidden shows", group.name),
    };
    let check = Check::new(Kind::Strength, Status::Warning, "learned cases", message);
    Some(check.fix("mend the reference, or narrow the ranges if that input cannot occur"))
}

fn answers(suite: &Suite) -> Result<Check> {
    let mut cases_by_answer: HashMap<blake3::Hash, Vec<usize>> = HashMap::new();
    for (index, case) in suite.cases.iter().enumerate() {
        let answer = whole_answer(&case.load()?.expected);
        cases_by_answer.entry(blake3::hash(&answer)).or_default().push(index);
    }
    let commonest = cases_by_answer.values().max_by_key(|cases| (cases.len(), cases[0])).cloned().unwrap_or_default();
    let name = match commonest.iter().find(|case| !suite.is_hidden(**case)) {
        Some(case) => {
            let answer = whole_answer(&suite.cases[*case].load()?.expected);
            let start = String::from_utf8_lossy(&answer[..answer.len().min(200)]).into_owned();
            format!(", `{}`,", text::clip(&start.split_whitespace().join(" "), 30))
        }
        None => String::new(),
    };
    let total = suite.cases.len();
    let different = counted(cases_by_answer.len(), "different answer");
    let message =
        format!("{different}; the commonest{name} is that of {} of {}", commonest.len(), counted(total, "case"));
    if total < MIN_CASES || commonest.len() * 100 < total * DOMINANT_PERCENT {
        return Ok(Check::new(Kind::Strength, Status::Passed, "answers", message));
    }
    let fix = if suite.problem.inputs.learns {
        "add a sample or a test for each other kind of answer, from which more are learned"
    } else {
        "remove `learn: false`, or add tests with other answers"
    };
    Ok(Check::new(Kind::Strength, Status::Warning, "answers", message).fix(fix))
}

fn lines(coverage: &Coverage, suite: &Suite) -> Check {
    let check = |message: String| Check::new(Kind::Strength, Status::Passed, "coverage", message);
    let lines = coverage.unreached_lines();
    if lines.is_empty() {
        return check(format!("the cases reach every block of the reference ({})", coverage.blocks()));
    }
    let cases = match coverage.cases {
        followed if followed < suite.cases.len() => format!("none of the {} followed", counted(followed, "case")),
        _ => "no case".to_owned(),
    };
    let noun = if lines.len() == 1 { "line" } else { "lines" };
    check(format!("{cases} reaches {noun} {} of the reference", lines.iter().join(", "))).fix(&harden_fix(suite))
}

/// Reports the mutants. One that survives is no warning, since many are equivalent to the reference.
fn mutants(mutation: &Mutation, suite: &Suite) -> Option<Check> {
    let total = mutation.caught + mutation.survivors.len();
    let message = format!("{} of {} caught", mutation.caught, counted(total, "mutant"));
    let check = |message: String| Check::new(Kind::Strength, Status::Passed, "mutants", message);
    if mutation.survivors.is_empty() {
        return (total > 0).then(|| check(message));
    }
    let survivors = mutation.survivors.iter().sorted_by_key(|mutant| mutant.line).join(", ");
    Some(check(format!("{message}; not {survivors}")).fix(&harden_fix(suite)))
}

fn harden_fix(suite: &Suite) -> String {
    format!("if any input could tell, `grade harden {}` searches for it", suite.problem.id)
}
