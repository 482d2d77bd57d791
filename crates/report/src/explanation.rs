//! A failure's explanation in words. Everything returned is one line with no control characters.

use super::phrase;
use crate::record::{Explanation, Growth, Mistake, Outcome, Resource};
use grade_base::text;
use itertools::Itertools;
use std::cmp::Reverse;

/// The message, after its place, such as `sum.c:12`, where a line is at fault.
pub(crate) fn located(explanation: &Explanation) -> String {
    let message = text::escape(&explanation.message);
    match explanation.file.as_ref().zip(explanation.line) {
        Some((file, line)) => format!("{}:{line}: {message}", text::escape(file)),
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
    let explanations = outcomes.iter().filter(|outcome| !outcome.passes()).filter_map(Outcome::explanation);
    let counts = explanations.map(|explanation| explanation.kind).sorted().dedup_with_count();
    // `InputRule` covers unrelated conditions on the input, so it is no common mistake.
    let shared = counts.filter(|(count, kind)| *count > 1 && *kind != Mistake::InputRule);
    let commonest_first = shared.sorted_by_key(|(count, _)| Reverse(*count));
    commonest_first.map(|(count, kind)| format!("{count} {}", kind.of_many())).collect()
}
