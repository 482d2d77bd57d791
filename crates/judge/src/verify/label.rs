//! Checks that a graded submission got what its label expects.

use crate::{
    engine::Details,
    problem::{Expectation, LabelledSubmission},
    suite::Suite,
};
use grade_report::record::{Outcome, Points, Verdict};
use itertools::Itertools;

/// The tolerance for scores, which packages write with few digits.
const SCORE_TOLERANCE: f64 = 1e-6;

pub(super) struct UnmetExpectation {
    /// What was expected, worded to follow "should".
    pub wanted: String,
    /// A case that did not run might yet meet the expectation.
    pub is_open: bool,
}

pub(super) fn first_unmet(
    labelled: &LabelledSubmission,
    outcome: &Outcome,
    details: &Details,
    suite: &Suite,
) -> Option<UnmetExpectation> {
    let by_scheme = details.scores.first().filter(|_| suite.scoring.is_none()).map(|(_, score)| score.verdict);
    let overall = by_scheme.unwrap_or(outcome.verdict);
    if !labelled.verdicts.is_empty() && !labelled.verdicts.contains(&overall) {
        let verb = match labelled.verdicts[..] {
            _ if by_scheme.is_none() => "get",
            [Verdict::Ac] => return settled("pass at least one group".into()),
            _ => "pass no group, and get",
        };
        return settled(format!("{verb} {}", either(&labelled.verdicts)));
    }
    if outcome.verdict == Verdict::Ce {
        return settled("compile".into()).filter(|_| labelled.verdicts.is_empty());
    }
    let unmet = labelled.expectations.iter().filter_map(|expectation| check(expectation, details, suite));
    unmet.min_by_key(|unmet| unmet.is_open)
}

fn check(expectation: &Expectation, details: &Details, suite: &Suite) -> Option<UnmetExpectation> {
    let Expectation { scope, cases, permitted, required, message, score } = expectation;
    let ran = || cases.iter().filter_map(|case| Some((*case, details.summaries[*case]?.verdict)));
    let is_open = ran().count() < cases.len();
    let within = if scope.is_empty() { String::new() } else { format!(" in {scope}") };

    if let Some((case, verdict)) = ran().find(|(_, verdict)| !permitted.is_empty() && !permitted.contains(verdict)) {
        let name = suite.cases[case].name.clone().unwrap_or_else(|| format!("case {}", suite.cases[case].number));
        return settled(format!("get only {}{within}, not {verdict} on {name}", either(permitted)));
    }
    if !required.is_empty() && !ran().any(|(_, verdict)| required.contains(&verdict)) {
        return Some(UnmetExpectation { wanted: format!("get {}{within}", either(required)), is_open });
    }
    if let Some(message) = message
        && !details.remarks.iter().any(|(case, said)| cases.contains(case) && said.contains(message))
    {
        return Some(UnmetExpectation { wanted: format!("make the validator say `{message}`{within}"), is_open });
    }
    let (names, range) = score.as_ref()?;
    let earned =
        |name: &String| details.scores.iter().find(|(own, _)| own == name).map_or(0.0, |(_, score)| score.points);
    let (low, high) = (*range.start(), *range.end());
    let wrong =
        names.iter().map(earned).find(|points| !(low - SCORE_TOLERANCE..=high + SCORE_TOLERANCE).contains(points))?;
    let instead = if scope.is_empty() { String::new() } else { format!(", not {}", Points(wrong)) };
    let wanted = match (Points(low), Points(high)) {
        (_, high) if low.is_infinite() => format!("less than {high}"),
        (low, high) if low == high => low.to_string(),
        (low, high) => format!("{low} to {high}"),
    };
    settled(format!("score {wanted}{within}{instead}"))
}

/// An expectation that no further case could meet.
fn settled(wanted: String) -> Option<UnmetExpectation> {
    Some(UnmetExpectation { wanted, is_open: false })
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().sorted().dedup().map(|verdict| verdict.code()).join(" or ")
}
