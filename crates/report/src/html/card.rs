//! How a common mistake is worded. Every text is ready to be shown.

use super::mistakes::{self, Group, has_same_inputs};
use crate::{
    inputs, phrase,
    record::{Failure, Mistake, ProblemFacts, Verdict},
};
use grade_base::text::{clip, counted, escape};
use std::collections::BTreeSet;

pub(super) struct MistakeCard<'a> {
    /// The verdict of the group's first result.
    pub verdict: Verdict,
    /// Every verdict in the group. One mistake can crash one program, and give another a wrong answer.
    pub verdicts: BTreeSet<Verdict>,
    pub title: String,
    /// Whether the title quotes no program output, so that its backticks mark code.
    pub is_prose: bool,
    /// The first result's smallest failing input, and what went wrong there.
    pub input: Option<String>,
    pub example: Option<String>,
    pub notes: Vec<String>,
    pub has_map: bool,
    pub members: Group<'a>,
}

impl<'a> MistakeCard<'a> {
    pub(super) fn of(group: Group<'a>, problem: &ProblemFacts) -> Self {
        let outcomes = || group.iter().map(|entry| entry.outcome);
        let first = group[0].outcome;
        let is_shared = |note: &&String| outcomes().all(|outcome| outcome.advice.notes.contains(note));
        let failure = first.failure.clone().unwrap_or_default();
        let summary = escape(&clip(&mistakes::cause(&failure), 160));
        let title = explained_title(&group).or_else(|| observed_title(&group, problem));
        Self {
            verdict: first.verdict,
            verdicts: outcomes().map(|outcome| outcome.verdict).collect(),
            is_prose: title.is_some() || failure.diff.is_none(),
            input: given(&failure),
            example: title.is_some().then(|| summary.clone()),
            title: title.unwrap_or(summary),
            notes: first.advice.notes.iter().filter(is_shared).map(|note| escape_lines(note, "\n")).collect(),
            has_map: has_same_inputs(&group),
            members: group,
        }
    }
}

fn explained_title(group: &Group) -> Option<String> {
    let explanation = group[0].outcome.explanation()?;
    if !mistakes::is_catch_all(explanation.kind) {
        return Some(format!("{} {}", group.len(), explanation.kind.of_many()));
    }
    // The failing inputs make a shorter title than the explanation, which is worded for the student.
    if explanation.kind == Mistake::InputRule && has_same_inputs(group) {
        return None;
    }
    let mut messages = group.iter().filter_map(|entry| Some(&entry.outcome.explanation()?.message));
    let is_shared = messages.all(|message| *message == explanation.message);
    is_shared.then(|| escape(&clip(&explanation.message, 160)))
}

fn observed_title(group: &Group, problem: &ProblemFacts) -> Option<String> {
    let first = group[0].outcome;
    let failed = first.cases.run.saturating_sub(first.cases.passed);
    match first.verdict {
        Verdict::Wa | Verdict::Re if has_same_inputs(group) && first.cases.passed > 0 => {
            Some(match inputs::failing(first, problem) {
                Some(inputs) => format!("Fails when {inputs}"),
                None => format!("Fails on the same {failed} of {}", counted(first.cases.total, "input")),
            })
        }
        Verdict::Tle | Verdict::Mle | Verdict::Ole => Some(first.verdict.meaning().to_owned()),
        _ => None,
    }
}

/// The start of the arguments and the input, if there were any.
fn given(failure: &Failure) -> Option<String> {
    let input = escape_lines(failure.input.as_deref().unwrap_or_default(), "↵");
    let words = format!("{} {input}", phrase::arguments(&failure.args));
    Some(clip(words.trim(), 40)).filter(|words| !words.is_empty())
}

fn escape_lines(text: &str, line_end: &str) -> String {
    text.lines().map(escape).collect::<Vec<_>>().join(line_end)
}
