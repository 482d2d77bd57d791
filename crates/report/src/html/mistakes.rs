//! Groups the submissions to one problem that have the same explanation, or else fail on the same inputs or in the same
//! way.

use crate::{
    gradebook::IndexedOutcome,
    record::{FailedCases, Failure, Hint, Mistake, Outcome, Verdict},
};
use grade_base::compare::Line;
use itertools::Itertools;
use std::{cmp::Reverse, collections::BTreeSet};

/// Two or more results that share a mistake.
pub(super) type Group<'a> = Vec<IndexedOutcome<'a>>;

#[derive(PartialEq, Eq, Hash)]
enum GroupKey<'a> {
    Explained {
        message: Option<&'a str>,
        symptom: Option<String>,
    },
    Inputs {
        failed: &'a [FailedCases],
        symptom: Option<String>,
    },
    Hint(&'a Hint),
    Prompt,
    /// The kinds of whitespace that differ on the first wrong line, and the `--compare` mode that accepts them.
    Whitespace {
        expected: BTreeSet<char>,
        actual: BTreeSet<char>,
        accepted_by: Option<&'a str>,
    },
    Symptom {
        verdict: Verdict,
        input: Option<&'a str>,
        summary: String,
    },
}

/// Whether the result counts as a mistake. A solution that is declared to fail does not.
pub(super) fn is_failure(outcome: &Outcome) -> bool {
    outcome.verdict.is_graded() && outcome.verdict != Verdict::Ac && !outcome.passes()
}

/// The groups, the largest first, and the failures that fit in none.
pub(super) fn common<'a>(entries: &[IndexedOutcome<'a>]) -> (Vec<Group<'a>>, Vec<IndexedOutcome<'a>>) {
    let failures = entries.iter().filter(|entry| is_failure(entry.outcome));
    let mut alone: Vec<IndexedOutcome> = failures.copied().collect();
    let mut mistakes = Vec::new();
    for key_of in [by_explanation, by_inputs, by_symptom] {
        // Different explanations are different mistakes, however alike they look from outside.
        let kind = |entry: &IndexedOutcome| entry.outcome.explanation().map(|explanation| explanation.kind);
        for (key, mut group) in alone.drain(..).into_group_map_by(|entry| Some((kind(entry), key_of(*entry)?))) {
            group.sort_by_key(|entry| entry.index);
            if key.is_some() && group.len() > 1 { mistakes.push(group) } else { alone.extend(group) }
        }
    }
    mistakes.sort_by_key(|group| (Reverse(group.len()), group[0].index));
    alone.sort_by_key(|entry| entry.index);
    (mistakes, alone)
}

fn by_explanation(entry: IndexedOutcome<'_>) -> Option<GroupKey<'_>> {
    let explanation = entry.outcome.explanation()?;
    let message = is_catch_all(explanation.kind).then_some(explanation.message.as_str());
    let symptom = symptom_if_fails_most(entry.outcome).filter(|_| explanation.kind == Mistake::InputRule);
    Some(GroupKey::Explained { message, symptom })
}

/// Whether a kind covers many mistakes, which only their messages tell apart.
pub(super) fn is_catch_all(kind: Mistake) -> bool {
    matches!(kind, Mistake::Crash | Mistake::InputRule | Mistake::BrokenRule)
}

/// Groups by the set of failed cases. That says nothing for a program that fails them all, or that times out, which
/// depends on the machine.
fn by_inputs(entry: IndexedOutcome<'_>) -> Option<GroupKey<'_>> {
    let (outcome, cases) = (entry.outcome, entry.outcome.cases);
    let identifies_cause =
        matches!(outcome.verdict, Verdict::Wa | Verdict::Re) && cases.run == cases.total && cases.passed > 0;
    let key_of = || GroupKey::Inputs { failed: &outcome.breakdown.failed, symptom: symptom_if_fails_most(outcome) };
    (identifies_cause && !outcome.breakdown.failed.is_empty()).then(key_of)
}

/// The symptom, for a program that fails most cases. Almost any bug passes only the trivial inputs, so the failed cases
/// alone do not identify it.
fn symptom_if_fails_most(outcome: &Outcome) -> Option<String> {
    let fails_most = outcome.cases.passed * 2 < outcome.cases.run;
    outcome.failure.as_ref().filter(|_| fails_most).map(symptom)
}

/// What went wrong on the input shown, with as much of the wrong output as is kept.
fn symptom(failure: &Failure) -> String {
    let output = failure.diff.as_ref().map(|diff| diff.actual_text()).unwrap_or_default();
    format!("{}\n{}\n{output}", failure.args.join(" "), cause(failure))
}

fn by_symptom(entry: IndexedOutcome<'_>) -> Option<GroupKey<'_>> {
    let (verdict, failure) = (entry.outcome.verdict, entry.outcome.failure.as_ref()?);
    let hint = entry.outcome.advice.hints.iter().find(|hint| hint.explains_exit_code());
    if let (Verdict::Re, Some(hint)) = (verdict, hint) {
        return Some(GroupKey::Hint(hint));
    }
    let (input, summary) = match verdict {
        Verdict::Tle | Verdict::Mle | Verdict::Ole => (None, String::new()),
        Verdict::Ce => (None, compiler_gist(&failure.summary)),
        Verdict::Pe if failure.diff.is_some() => return by_whitespace(failure),
        Verdict::Pe => (None, failure.summary.clone()),
        // Nothing is known of a hidden case but its number.
        _ if failure.hidden => (None, failure.case.unwrap_or_default().to_string()),
        // Every student words a prompt differently.
        _ if failure.starts_with_prompt => return Some(GroupKey::Prompt),
        _ => (failure.input.as_deref(), symptom(failure)),
    };
    Some(GroupKey::Symptom { verdict, input, summary })
}

fn by_whitespace(failure: &Failure) -> Option<GroupKey<'_>> {
    let changed = |line: &Option<Line>| -> BTreeSet<char> {
        let spans = line.iter().flat_map(|line| &line.spans).filter(|span| span.changed);
        spans.flat_map(|span| span.text.chars()).filter(|character| character.is_whitespace()).collect()
    };
    let mut rows = failure.diff.as_ref()?.rows.iter().map(|row| (changed(&row.expected), changed(&row.actual)));
    let (expected, actual) = rows.find(|(expected, actual)| !expected.is_empty() || !actual.is_empty())?;
    Some(GroupKey::Whitespace { expected, actual, accepted_by: failure.accepted_by.as_deref() })
}

/// The summary, with the exception if there was one, since every exception gives the same exit code.
pub(super) fn cause(failure: &Failure) -> String {
    let lines = failure.log.iter().flat_map(|log| log.lines()).filter(|line| !line.starts_with([' ', '\t']));
    let mut words = lines.flat_map(|line| line.split(|character: char| !character.is_alphanumeric()));
    match words.find(|word| word.ends_with("Error") || word.ends_with("Exception") && *word != "Exception") {
        Some(exception) if failure.line.is_none() => format!("{} ({exception})", failure.summary),
        _ => failure.summary.clone(),
    }
}

/// A compiler's message without what varies between students: the numbers, and the word that follows a missing `;`.
fn compiler_gist(summary: &str) -> String {
    let message = summary.split_once(" before ").map_or(summary, |(start, _)| start);
    message.replace(|character: char| character.is_ascii_digit(), "")
}

/// Whether every case ran, and all the results fail on the same ones.
pub(super) fn has_same_inputs(group: &Group) -> bool {
    let Outcome { cases, breakdown, .. } = group[0].outcome;
    let are_alike = group.iter().map(|entry| (&entry.outcome.breakdown.failed, entry.outcome.cases)).all_equal();
    cases.run == cases.total && !breakdown.failed.is_empty() && are_alike
}

#[cfg(test)]
mod tests {
    use super::{Verdict::*, *};

    #[test]
    fn groups_by_cause_and_not_by_wording() {
        let mut outcomes = [
            (Re, "exited with code 1", "Traceback\n    raise KeyError\nNameError: a"),
            (Re, "exited with code 1", "Exception in thread \"main\" java.lang.NullPointerException"),
            (Re, "exited with code 1", "NameError: b"),
            (Ce, "expected ';' before 'return'", ""),
            (Ce, "expected ';' before '}' token", ""),
            (Ce, "'n' undeclared", ""),
            (Wa, "n? ", ""),
            (Wa, "Size: ", ""),
            (Wa, "expected \"1\", got \"2\"", ""),
            (Wa, "expected \"1\", got \"3\"", ""),
            (Ng, "there is no compiler", ""),
            (Ng, "there is no compiler", ""),
            (Re, "exited with code 1", "Read standard input (stdin) instead."),
            (Re, "exited with code 1", "`void main` leaves the exit code to chance."),
            (Re, "exited with code 2", "`void main` leaves the exit code to chance."),
        ]
        .map(|(verdict, summary, log)| {
            let starts_with_prompt = summary.ends_with("? ") || summary.ends_with(": ");
            let failure =
                Failure { starts_with_prompt, summary: summary.into(), log: Some(log.into()), ..Failure::default() };
            Outcome { verdict, failure: Some(failure), ..Outcome::not_graded("", &Default::default(), "") }
        });
        outcomes[12].advice.hints.push(Hint::DataFile { name: "in.txt".into() });
        outcomes[13..].iter_mut().for_each(|outcome| outcome.advice.hints.push(Hint::VoidMainExitCode));
        let entries: Vec<_> =
            outcomes.iter().enumerate().map(|(index, outcome)| IndexedOutcome { index, outcome }).collect();
        let indexes = |mistake: &Group| mistake.iter().map(|entry| entry.index).collect::<Vec<_>>();
        assert_eq!(common(&entries).0.iter().map(indexes).collect::<Vec<_>>(), [[0, 2], [3, 4], [6, 7], [13, 14]]);
    }
}
