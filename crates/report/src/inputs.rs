//! Says in words which inputs a submission fails on, as in `n = 2, 4, …, 100 and m = 3`.

use crate::record::{Axis, Outcome, ProblemFacts};
use grade_base::text::escape;
use std::collections::BTreeSet;

/// No problem has more cases than this, so only a damaged report does.
const MAX_CASES: usize = 10_000_000;
const MAX_PARTS: usize = 6;

/// Describes the failing inputs. None unless every case ran, some passed, and the failing ones have a short
/// description.
pub(crate) fn failing(outcome: &Outcome, problem: &ProblemFacts) -> Option<String> {
    let combinations = problem.axes.iter().try_fold(1, |count: usize, axis| count.checked_mul(axis.values.len()))?;
    let cases = outcome.cases;
    if combinations != cases.total || cases.run != cases.total || cases.total > MAX_CASES {
        return None;
    }
    let failed =
        || outcome.breakdown.failed.iter().flat_map(|run| run.first.saturating_sub(1)..run.last.min(combinations));
    let (mut stride, mut covered, mut conditions) = (combinations, 1, Vec::new());
    for axis in &problem.axes {
        stride = stride.checked_div(axis.values.len())?;
        let places: BTreeSet<usize> = failed().map(|case| case / stride % axis.values.len()).collect();
        covered *= places.len();
        if places.len() < axis.values.len() {
            conditions.push(format!("{} = {}", axis.name, values(axis, &Vec::from_iter(places))?));
        }
    }
    // The conditions must cover exactly the failing inputs, and none that passes.
    let is_exact = covered == failed().count();
    (is_exact && !conditions.is_empty()).then(|| escape(&conditions.join(" and ")))
}

fn values(axis: &Axis, places: &[usize]) -> Option<String> {
    let mut parts = Vec::new();
    let mut rest = places;
    while let [first, others @ ..] = rest {
        let step = others.first().map_or(0, |second| second - first);
        let length = 1 + rest.windows(2).take_while(|pair| pair[1] - pair[0] == step).count();
        let value = |at: usize| &axis.values[rest[at]];
        let is_numeric = value(0).parse::<f64>().is_ok();
        let (part, used) = match length {
            3.. if is_numeric && step == 1 && is_unit_step(value(0), value(1)) => {
                (format!("{} to {}", value(0), value(length - 1)), length)
            }
            5.. if is_numeric => (format!("{}, {}, …, {}", value(0), value(1), value(length - 1)), length),
            _ => (value(0).clone(), 1),
        };
        parts.push(part);
        rest = &rest[used..];
    }
    (1..=MAX_PARTS).contains(&parts.len()).then(|| parts.join(", "))
}

fn is_unit_step(first: &str, second: &str) -> bool {
    first.parse::<i128>().ok().and_then(|first| first.checked_add(1)).is_some_and(|next| second.parse() == Ok(next))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{FailedCases, Verdict};

    fn described(fails: impl Fn(i32, i32) -> bool) -> Option<String> {
        let axis = |name: &str, values: std::ops::RangeInclusive<i32>| Axis {
            name: name.into(),
            values: values.map(|value| value.to_string()).collect(),
        };
        let problem =
            ProblemFacts { cases: 66, axes: vec![axis("n", -1..=20), axis("m", 0..=2)], ..Default::default() };
        let mut outcome = Outcome::not_graded("a.c", &problem, "");
        outcome.cases.run = 66;
        for (_, case) in
            (-1..=20).flat_map(|n| (0..=2).map(move |m| (n, m))).zip(1..).filter(|((n, m), _)| fails(*n, *m))
        {
            outcome.breakdown.failed.push(FailedCases { first: case, last: case, verdict: Verdict::Wa });
        }
        failing(&outcome, &problem)
    }

    #[test]
    fn names_ranges_and_steps() {
        assert_eq!(described(|n, _| n < 1).unwrap(), "n = -1, 0");
        assert_eq!(described(|n, m| (n == 1 || n > 9) && m == 2).unwrap(), "n = 1, 10 to 20 and m = 2");
        assert_eq!(described(|n, _| n > 0 && n % 2 == 0).unwrap(), "n = 2, 4, …, 20");
    }

    #[test]
    fn says_nothing_that_is_not_exact() {
        assert_eq!(described(|n, m| n == m), None);
        assert_eq!(described(|_, _| true), None);
        assert_eq!(described(|_, _| false), None);
    }
}
