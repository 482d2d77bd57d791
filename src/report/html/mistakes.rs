//! Groups the submissions to one problem that fail on the same inputs, or else in the same way.

use crate::{
    record::{FailedCases, Failure, Hint, Outcome, Verdict},
    report::gradebook::Entry,
};
use std::{cmp::Reverse, collections::HashMap};

pub struct Mistake<'a> {
    /// Two or more.
    pub entries: Vec<Entry<'a>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    Inputs(&'a [FailedCases]),
    Habit(&'a Hint),
    Way { verdict: Verdict, input: Option<&'a str>, summary: String },
}

/// A solution that is declared to fail is nobody's mistake.
pub fn is_failure(outcome: &Outcome) -> bool {
    outcome.verdict.is_graded() && outcome.verdict != Verdict::Ac && !outcome.passes()
}

/// The commonest first.
pub fn common<'a>(entries: &[Entry<'a>]) -> Vec<Mistake<'a>> {
    let failures = entries.iter().filter(|entry| is_failure(entry.outcome));
    let mut alone: Vec<Entry> = failures.copied().collect();
    let mut mistakes = Vec::new();
    for likeness in [by_inputs, by_way] {
        let mut groups: HashMap<Likeness, Vec<Entry>> = HashMap::new();
        for entry in std::mem::take(&mut alone) {
            match likeness(entry) {
                Some(likeness) => groups.entry(likeness).or_default().push(entry),
                None => alone.push(entry),
            }
        }
        for mut entries in groups.into_values() {
            entries.sort_by_key(|entry| entry.index);
            if entries.len() > 1 { mistakes.push(Mistake { entries }) } else { alone.extend(entries) }
        }
    }
    mistakes.sort_by_key(|mistake| (Reverse(mistake.entries.len()), mistake.entries[0].index));
    mistakes
}

/// Failing everything says nothing about the cause, and where a slow program gives up depends on the machine.
fn by_inputs(entry: Entry<'_>) -> Option<Likeness<'_>> {
    let (outcome, cases) = (entry.outcome, entry.outcome.cases);
    let is_telling =
        matches!(outcome.verdict, Verdict::Wa | Verdict::Re) && cases.run == cases.total && cases.passed > 0;
    (is_telling && !outcome.failed.is_empty()).then_some(Likeness::Inputs(&outcome.failed))
}

fn by_way(entry: Entry<'_>) -> Option<Likeness<'_>> {
    let (verdict, failure) = (entry.outcome.verdict, entry.outcome.failure.as_ref()?);
    let habit = entry.outcome.hints.iter().find(|hint| hint.explains_exit_code());
    if let (Verdict::Re, Some(habit)) = (verdict, habit) {
        return Some(Likeness::Habit(habit));
    }
    let (input, summary) = match verdict {
        Verdict::Tle | Verdict::Mle | Verdict::Ole => (None, String::new()),
        Verdict::Ce | Verdict::Pe => (None, gist(&failure.summary)),
        // Nothing is known of a hidden case but its number.
        _ if failure.hidden => (None, format!("{:?}", failure.case)),
        // Every student words a prompt differently.
        _ if failure.summary.contains("the prompt \"") => (None, "prompt".to_owned()),
        _ => (failure.input.as_deref(), cause(failure)),
    };
    Some(Likeness::Way { verdict, input, summary })
}

/// The summary, with the exception if there was one, since every exception gives the same exit code.
pub fn cause(failure: &Failure) -> String {
    let lines = failure.log.iter().flat_map(|log| log.lines()).filter(|line| !line.starts_with([' ', '\t']));
    let mut words = lines.flat_map(|line| line.split(|character: char| !character.is_alphanumeric()));
    match words.find(|word| word.ends_with("Error") || word.ends_with("Exception") && *word != "Exception") {
        Some(exception) if failure.line.is_none() => format!("{} ({exception})", failure.summary),
        _ => failure.summary.clone(),
    }
}

/// A message without what varies between students: the place, the counts, and the word that follows a missing `;`.
fn gist(summary: &str) -> String {
    let message = summary.split_once(" before ").map_or(summary, |(start, _)| start);
    message.replace(|character: char| character.is_ascii_digit(), "")
}

impl Mistake<'_> {
    pub fn has_same_inputs(&self) -> bool {
        let first = self.entries[0].outcome;
        let is_like_first = |entry: &Entry| entry.outcome.failed == first.failed && entry.outcome.cases == first.cases;
        first.cases.run == first.cases.total && !first.failed.is_empty() && self.entries.iter().all(is_like_first)
    }

    /// The hints that every one of them got.
    pub fn shared_notes(&self) -> Vec<&str> {
        let is_shared = |note: &&String| self.entries.iter().all(|entry| entry.outcome.notes.contains(note));
        self.entries[0].outcome.notes.iter().filter(is_shared).map(String::as_str).collect()
    }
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
            (Wa, "the output starts with the prompt \"n? \"", ""),
            (Wa, "the output starts with the prompt \"Size: \"", ""),
            (Wa, "expected \"1\", got \"2\"", ""),
            (Wa, "expected \"1\", got \"3\"", ""),
            (Ng, "there is no compiler", ""),
            (Ng, "there is no compiler", ""),
            (Re, "exited with code 1", "Read standard input (stdin) instead."),
            (Re, "exited with code 1", "`void main` leaves the exit code to chance."),
            (Re, "exited with code 2", "`void main` leaves the exit code to chance."),
        ]
        .map(|(verdict, summary, log)| {
            let failure = Failure { summary: summary.into(), log: Some(log.into()), ..Failure::default() };
            Outcome {
                verdict,
                failure: Some(failure),
                notes: vec![log.into()],
                ..Outcome::not_graded("", &Default::default(), "")
            }
        });
        outcomes[12].hints.push(Hint::DataFile { name: "in.txt".into() });
        outcomes[13..].iter_mut().for_each(|outcome| outcome.hints.push(Hint::VoidMainExitCode));
        let entries: Vec<_> = outcomes.iter().enumerate().map(|(index, outcome)| Entry { index, outcome }).collect();
        let indexes = |mistake: &Mistake| mistake.entries.iter().map(|entry| entry.index).collect::<Vec<_>>();
        assert_eq!(common(&entries).iter().map(indexes).collect::<Vec<_>>(), [[0, 2], [3, 4], [6, 7], [13, 14]]);
    }
}
