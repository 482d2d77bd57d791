//! A failure's explanation in words. Everything returned is one line with no control characters.

use super::phrase;
use crate::record::{Explanation, Growth, Mistake, Outcome, Resource};
use grade_base::text;
use std::{cmp::Reverse, collections::BTreeMap};

/// `sum.c:12`, where a line is at fault.
pub(crate) fn place(explanation: &Explanation) -> Option<String> {
    let file = text::escape(explanation.file.as_ref()?);
    Some(format!("{file}:{}", explanation.line?))
}

/// The message, after its place if it has one.
pub(crate) fn located(explanation: &Explanation) -> String {
    let message = text::escape(&explanation.message);
    match place(explanation) {
        Some(place) => format!("{place}: {message}"),
        None => message,
    }
}

/// The table of growth: its headings, and then a row for each input size.
pub(crate) fn table(growth: &Growth) -> Vec<[String; 3]> {
    let amount = |used: f64| match growth.resource {
        Resource::CpuMs => phrase::time(used),
        Resource::MemoryKib => phrase::memory(used as u64),
    };
    let mut rows = vec![[text::escape(&growth.name), "this program".into(), "the reference".into()]];
    for row in &growth.rows {
        let program = row.program.map_or("over the limit".into(), amount);
        let reference = row.reference.map_or("-".into(), amount);
        rows.push([text::grouped(row.size.into()), program, reference]);
    }
    rows
}

/// The mistakes that several results share, the commonest first, as in `14 overflow an integer`.
pub(crate) fn common(outcomes: &[Outcome]) -> Vec<String> {
    let mut counts: BTreeMap<Mistake, usize> = BTreeMap::new();
    for explanation in outcomes.iter().filter(|outcome| !outcome.passes()).filter_map(Outcome::explanation) {
        *counts.entry(explanation.kind).or_default() += 1;
    }
    // `InputRule` covers unrelated conditions on the input, so it is no common mistake.
    counts.remove(&Mistake::InputRule);
    let mut shared: Vec<(Mistake, usize)> = counts.into_iter().filter(|(_, count)| *count > 1).collect();
    shared.sort_by_key(|(_, count)| Reverse(*count));
    shared.iter().map(|(kind, count)| format!("{count} {}", kind.of_many())).collect()
}
