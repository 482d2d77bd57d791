//! Holds what the author wrote, bounds and answers, against the cases and the reference.

use super::{Check, Kind, Status};
use crate::{
    compile,
    diagnostic::Diagnostic,
    host::Host,
    judge::{Judge, Ruling},
    problem::{Stored, TestInput},
    record::Verdict,
    suite::{Case, Oracle, Suite, Trial},
    text,
};
use anyhow::Result;
use bytes::Bytes;
use std::iter::repeat;

pub fn bounds(suite: &Suite) -> Result<Vec<Check>> {
    let Some(whole) = &suite.problem.declaration else { return Ok(Vec::new()) };
    let groups = suite.problem.groups.iter().zip(&suite.sections).filter(|(group, _)| !group.name.is_empty());
    let narrowed = groups.filter_map(|(group, section)| {
        Some((format!("group {}", group.name), group.declaration.as_ref()?, &suite.cases[section.cases.clone()]))
    });

    let mut checks = Vec::new();
    for (subject, declaration, cases) in [("input".into(), whole, &suite.cases[..])].into_iter().chain(narrowed) {
        let warnings = declaration.unreached(cases.iter().map(|case: &Case| case.input.read()))?;
        checks.extend(warnings.into_iter().map(|warning| Check::of(Kind::Bound, Status::Warning, &subject, warning)));
    }
    if checks.is_empty() {
        checks.push(Check::new(Kind::Bound, Status::Passed, "input", "the cases reach every bound"));
    }
    Ok(checks)
}

/// Covers the answers that grading the reference does not.
pub fn answers(suite: &Suite, host: &Host) -> Result<Vec<Check>> {
    let problem = &suite.problem;
    let mut written: Vec<(String, &Bytes, &Bytes, bool)> = Vec::new();
    for (number, sample) in (1..).zip(&problem.samples) {
        written.extend(sample.answer.as_ref().map(|answer| (format!("sample {number}"), &sample.input, answer, false)));
    }
    // A group that runs every input does so with the reference's answers.
    let whole_groups = problem.groups.iter().zip(&suite.sections).filter(|(_, section)| section.exhaustive);
    for (group, (number, test)) in whole_groups.flat_map(|(group, _)| repeat(group).zip((1..).zip(&group.tests))) {
        if let (TestInput::Stored(Stored::Bytes(input)), Some(Stored::Bytes(answer))) = (&test.input, &test.answer) {
            let owner = if group.name.is_empty() { String::new() } else { format!(" of {}", group.name) };
            let name = test.name.clone().filter(|_| !group.hidden);
            written.push((name.unwrap_or_else(|| format!("test {number}{owner}")), input, answer, group.hidden));
        }
    }
    let Some(reference) = problem.reference.as_ref().filter(|_| !written.is_empty() && !problem.is_interactive())
    else {
        return Ok(Vec::new());
    };

    let mut oracle = Oracle::new(problem, suite.limits, host);
    let mut judge = Judge::new(suite, &compile::build_own("reference", reference, host)?, host.isolation);
    let shown = |answer: &[u8]| text::clip(&text::escape(&String::from_utf8_lossy(answer)), 60);
    let mut checks = Vec::new();
    for (subject, input, answer, hidden) in written {
        let made = oracle.answer(input)?;
        let trial = Trial::new(input.clone(), made.clone());
        let Ruling { verdict, reason, .. } =
            match judge.judge_output(&trial, answer, &|| host.progress.is_interrupted()) {
                Err(fault) if hidden && fault.is::<Diagnostic>() => Ruling::new(Verdict::Ng, None),
                ruling => ruling?,
            };
        checks.push(if verdict == Verdict::Ac {
            Check::new(Kind::Answer, Status::Passed, subject, "its written answer is right")
        } else if hidden {
            Check::new(Kind::Answer, Status::Failed, subject, format!("its written answer gets {verdict}"))
                .fix("`--hidden` shows why")
        } else {
            let reason = reason.unwrap_or_else(|| {
                format!("it is \"{}\", and the reference prints \"{}\"", shown(answer), shown(&made))
            });
            Check::new(Kind::Answer, Status::Failed, subject, format!("its written answer gets {verdict}: {reason}"))
                .fix("mend the answer or the reference")
        });
    }
    Ok(checks)
}
