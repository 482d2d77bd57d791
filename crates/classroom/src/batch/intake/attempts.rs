//! Whether the texts that a pattern's `{attempt}` finds have an order.

use crate::batch::words::{self, Word};

/// Whether it is sure which attempt is the latest. A single attempt needs no order.
pub(super) fn can_order(attempts: &[&str]) -> bool {
    let Some(first) = attempts.first() else { return true };
    let first_form = form(first);
    attempts.iter().all(|other| other == first || first_form.is_some() && form(other) == first_form)
}

/// What must be equal in two attempts for their numbers to tell which is later: the words, such as the `v` of `v2`, and
/// whether it is a date. None unless it has one number, or is a date that starts with the year and has a 24-hour time.
fn form(attempt: &str) -> Option<(Vec<String>, bool)> {
    let (numbers, others): (Vec<Word>, Vec<Word>) = words::split(attempt).into_iter().partition(Word::is_number);
    let first = &attempt[numbers.first()?.span.clone()];
    let is_year = |digits: &str| digits.starts_with("19") || digits.starts_with("20");
    let is_date = is_year(first) && (first.len() == 4 && numbers.len() > 2 || first.len() >= 8 && &first[4..6] <= "12");
    let ends_in_a_year = first.len() == 8 && is_year(&first[4..]);
    let has_half_of_day = others.iter().any(|word| matches!(word.folded.as_str(), "am" | "pm"));
    let is_ordered = (is_date || numbers.len() == 1 && !ends_in_a_year) && !has_half_of_day;
    is_ordered.then(|| (others.into_iter().map(|word| word.folded).collect(), is_date))
}

#[cfg(test)]
mod tests {
    use super::can_order;

    #[test]
    fn only_numbers_and_dates_that_start_with_the_year_have_an_order() {
        for pair in
            [["9", "10"], ["v9", "v10"], ["2025-10-30", "2025-11-02 0901"], ["20251030", "20251102"], ["x", "x"]]
        {
            assert!(can_order(&pair), "{pair:?}");
        }
        for pair in [
            ["final", "first"],
            ["2", "final"],
            ["Oct 30", "Nov 2"],
            ["30.10.2025", "2.11.2025"],
            ["20102025", "02112025"],
            ["2025-10-30 1201 PM", "2025-10-30 101 PM"],
            ["3", "2025-10-30"],
        ] {
            assert!(!can_order(&pair), "{pair:?}");
        }
    }
}
