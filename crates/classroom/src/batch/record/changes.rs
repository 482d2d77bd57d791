//! What a run has changed, in words.

use super::{Record, decisions::Decision, identity::StudentIndex};
use grade_base::text::{counted, escape};
use grade_report::{
    gradebook::{Gradebook, Row},
    record::{Outcome, Points, Report},
};

pub(crate) struct Changes {
    pub text: String,
    /// A score, a decision or the download is gone, so the outputs that show it are worth keeping.
    pub removes_something: bool,
}

impl Changes {
    /// Compares two records, each with the report that was made from it.
    pub(crate) fn between((earlier, old_report): (&Record, &Report), (record, report): (&Record, &Report)) -> Self {
        let index = StudentIndex::new(&report.students);
        let only_in = |one: &'_ Record, other: &Record| -> Vec<String> {
            let is_in_other = |own: &&Decision| other.decisions.iter().any(|its| own.is_like(its, &index));
            one.decisions.iter().filter(|own| !is_in_other(own)).map(Decision::describe).collect()
        };
        let (removed, added) = (only_in(earlier, record), only_in(record, earlier));
        let (scores, loses_score) = scores(old_report, report);
        let replaces_work = !scores.is_empty() && earlier.download.is_some() && earlier.download != record.download;
        let lists = [
            list("setting", "changed", &record.settings.changes_since(&earlier.settings)),
            list("adjustment", "removed", &removed),
            list("adjustment", "added", &added),
            if scores.is_empty() { "No score has changed.\n".to_owned() } else { list("score", "changed", &scores) },
        ];
        Self { text: lists.concat(), removes_something: loses_score || replaces_work || !removed.is_empty() }
    }
}

fn list(noun: &str, verb: &str, lines: &[String]) -> String {
    let items: String = lines.iter().map(|line| format!("  - {line}\n")).collect();
    if lines.is_empty() { items } else { format!("{} {verb}:\n{items}", counted(lines.len(), noun)) }
}

/// A line for each score that changed, and whether any score was lost. Results that are in another shard do not count
/// as lost.
fn scores(earlier: &Report, report: &Report) -> (Vec<String>, bool) {
    let (old_book, book) = (Gradebook::of(earlier), Gradebook::of(report));
    let (old_index, index) = (StudentIndex::new(&earlier.students), StudentIndex::new(&report.students));
    let mut pairs: Vec<(Option<&Row>, Option<&Row>)> = book.rows.iter().map(|row| (None, Some(row))).collect();
    for (place, old_row) in old_book.rows.iter().enumerate().take(earlier.students.len()) {
        match index.find(&old_index.identity(place)).filter(|new| pairs[*new].0.is_none()) {
            Some(new) => pairs[new].0 = Some(old_row),
            None => pairs.push((Some(old_row), None)),
        }
    }
    let dropped = earlier.problems.iter().filter(|facts| report.problem(&facts.id).is_none());
    let problems: Vec<&String> = report.problems.iter().chain(dropped).map(|facts| &facts.id).collect();
    let (mut lines, mut loses_score) = (Vec::new(), false);
    for (old_row, row) in pairs {
        let Some(label) = row.or(old_row).map(|row| row.student.label()) else { continue };
        for problem in &problems {
            let [old, new] = [old_row, row].map(|row| row?.outcomes().find(|outcome| outcome.problem == **problem));
            let [from, to] = [old, new].map(|outcome| outcome?.score.map(Points::rounded));
            let is_elsewhere = earlier.shard.is_some() && (old.is_none() || new.is_none());
            if from != to && !is_elsewhere {
                loses_score |= to.is_none();
                let [from, to] = [old, new].map(with_verdict);
                lines.push(escape(&format!("{label}, problem {problem}: {from} -> {to}")));
            }
        }
        let [from, to] = [old_row, row].map(|row| row?.student.total_override);
        if from != to {
            let [from, to] = [old_row, row].map(|row| shown(row.and_then(Row::total)));
            lines.push(escape(&format!("{label}, total: {from} -> {to}")));
        }
    }
    (lines, loses_score)
}

fn shown(score: Option<Points>) -> String {
    score.map_or("none".to_owned(), |points| points.to_string())
}

fn with_verdict(outcome: Option<&Outcome>) -> String {
    outcome.map_or(shown(None), |outcome| format!("{} ({})", shown(outcome.score), outcome.verdict))
}
