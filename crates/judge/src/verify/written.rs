//! Checks the bounds and answers that the author wrote against the cases and the reference.

use super::{Check, Kind, Status};
use crate::{
    case::{Cause, Observed},
    judge::Judge,
    problem::TestInput,
    suite::{CaseGroup, Data, Oracle, Suite, read_stored, saved},
};
use anyhow::Result;
use bytes::Bytes;
use grade_base::{diagnostic::Diagnostic, text};
use grade_lang::{compile, host::Host};
use grade_report::record::Verdict;
use grade_sandbox::Execution;

pub(super) fn bounds(suite: &Suite) -> Result<Vec<Check>> {
    let Some(whole) = &suite.problem.inputs.declaration else { return Ok(Vec::new()) };
    let named = suite.groups.iter().filter(|group| !group.name.is_empty());
    let narrowed = named.filter_map(|group| {
        Some((format!("group {}", group.name), group.declaration.as_ref()?, &suite.cases[group.cases.clone()]))
    });

    let mut checks = Vec::new();
    for (subject, declaration, cases) in [("input".into(), whole, &suite.cases[..])].into_iter().chain(narrowed) {
        let warnings = declaration.unreached(cases.iter().filter_map(|case| case.declared.as_ref()).map(Data::read))?;
        checks.extend(warnings.into_iter().map(|warning| Check::of(Kind::Bound, Status::Warning, &subject, warning)));
    }
    let shortfalls = suite.groups.iter().filter_map(CaseGroup::shortfall);
    checks.extend(shortfalls.map(|warning| Check::of(Kind::Bound, Status::Warning, "input", warning)));
    if checks.is_empty() {
        checks.push(Check::new(Kind::Bound, Status::Passed, "input", "the cases reach every bound"));
    }
    Ok(checks)
}

/// Checks the written answers that grading the reference does not reach.
pub(super) fn answers(suite: &Suite, host: &Host) -> Result<Vec<Check>> {
    let problem = &suite.problem;
    let mut written: Vec<(String, Bytes, Bytes, bool)> = Vec::new();
    for (number, sample) in (1..).zip(&problem.samples) {
        let Some(answer) = sample.answer.clone() else { continue };
        written.push((format!("sample {number}"), sample.input.clone(), answer, false));
    }
    // A group that runs every input does so with the reference's answers.
    for (source, group) in problem.groups.iter().zip(&suite.groups).filter(|(_, group)| group.exhaustive) {
        for (number, test) in (1..).zip(&source.tests).filter(|(_, test)| !test.has_own_terms()) {
            let (TestInput::Stored(input), Some(answer)) = (&test.input, &test.answer) else { continue };
            let owner = if group.name.is_empty() { String::new() } else { format!(" of {}", group.name) };
            let name = test.name.clone().filter(|_| !group.hidden);
            let name = name.unwrap_or_else(|| format!("test {number}{owner}"));
            let mut answer = read_stored(answer)?;
            if test.has_answer_file() && saved::lacks_final_newline(&answer) {
                answer = [&answer[..], b"\n"].concat().into();
            }
            written.push((name, read_stored(input)?, answer, group.hidden));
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
        let case = oracle.case(input, 0)?;
        let answer = oracle.without_prompts(answer, &case.invocation)?;
        let execution = Execution::printing(problem.interface.output_for(answer.clone()));
        let observed = Observed { files: case.expected.files.clone(), ..Observed::of(execution) };
        let (verdict, cause) = match judge.check(&case, &observed, &|| host.progress.is_interrupted()) {
            Ok(ruling) => (ruling.verdict(), ruling.cause),
            Err(fault) if hidden && fault.is::<Diagnostic>() => (Verdict::Ng, None),
            Err(fault) => return Err(fault),
        };
        if verdict == Verdict::Ac {
            checks.push(Check::new(Kind::Answer, Status::Passed, subject, "its written answer is right"));
            continue;
        }
        let mend = "mend the answer or the reference";
        let (reason, fix) = match cause {
            _ if hidden => (String::new(), "`--hidden` shows why"),
            Some(cause @ Cause::Rejected { .. }) => (format!(": {}", cause.sentence()), mend),
            _ => {
                let (written, printed) = (shown(&answer), shown(&case.expected.stdout));
                (format!(": it is \"{written}\", and the reference prints \"{printed}\""), mend)
            }
        };
        let message = format!("its written answer gets {verdict}{reason}");
        checks.push(Check::new(Kind::Answer, Status::Failed, subject, message).fix(fix));
    }
    Ok(checks)
}
