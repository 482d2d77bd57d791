//! Adds the results of cases up to a score, by a problem's `Scheme`.

use super::summary::CaseSummary;
use crate::{
    judge::Award,
    problem::{CasePoints, CheckerScoring, Combination, Part, Rule, Scheme, VerdictMode},
};
use anyhow::Result;
use grade_base::{diagnostic::Diagnostic, source::Source, text};
use grade_report::record::Verdict;
use std::ops::Range;

/// Sums of shares such as 100 / 3 miss their total by a little.
const ROUNDING: f64 = 1e-6;
const WORST_FIRST: [Verdict; 6] = [Verdict::Re, Verdict::Mle, Verdict::Tle, Verdict::Ole, Verdict::Wa, Verdict::Pe];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub verdict: Verdict,
    pub points: f64,
}

/// Runs a grader program with these arguments and this input, and returns what it prints.
pub(super) type RunGrader<'a> = &'a mut dyn FnMut(&Source, &[String], &str) -> Result<String>;

/// The score of every scheme that counts, by name, the whole first. A case with no summary ran out of time.
pub(super) fn add_up(
    whole: &Scheme,
    summaries: &[Option<CaseSummary>],
    run: RunGrader<'_>,
) -> Result<Vec<(String, Score)>> {
    let mut adding = Scorer { summaries, run, passed: vec![false; summaries.len()], scores: Vec::new() };
    adding.scheme(whole)?;
    adding.scores.reverse();
    Ok(adding.scores)
}

struct Scorer<'a, 'b> {
    summaries: &'a [Option<CaseSummary>],
    run: RunGrader<'b>,
    /// Whether each case passed and counted. A case that the scheme skips is false, even if it ran.
    passed: Vec<bool>,
    scores: Vec<(String, Score)>,
}

impl Scorer<'_, '_> {
    fn scheme(&mut self, scheme: &Scheme) -> Result<Score> {
        if !scheme.requires.iter().flat_map(Range::clone).all(|case| self.passed[case]) {
            let score = Score { verdict: Verdict::Wa, points: 0.0 };
            self.scores.push((scheme.name.clone(), score));
            return Ok(score);
        }
        let mut parts = Vec::new();
        for part in &scheme.parts {
            let score = match part {
                Part::Case(case, worth) => self.case(*case, *worth)?,
                Part::Scheme(inner) => self.scheme(inner)?,
            };
            parts.push(score);
            if scheme.stops && score.verdict != Verdict::Ac {
                break;
            }
        }
        let mut score = match &scheme.rule {
            Rule::Combine(rule) => combine(*rule, &parts),
            Rule::Program { source, arguments } => {
                let lines = parts.iter().map(|part| format!("{} {}\n", code(part.verdict), part.points));
                read_grade(&(self.run)(source, arguments, &lines.collect::<String>())?)?
            }
        };
        score.points = match score.verdict {
            Verdict::Ac if scheme.unrounded => score.points,
            Verdict::Ac => (score.points * 1e9).round() / 1e9,
            _ => 0.0,
        };
        if let Some(max) = scheme.max_score {
            let name = if scheme.name.is_empty() { "the problem" } else { &scheme.name };
            if score.points > max + ROUNDING {
                return fault(format!("{name} gives {} points, and its maximum is {max}", score.points));
            }
        }
        if let Some(full) = scheme.full_score().filter(|full| (score.points - full).abs() <= ROUNDING) {
            score.points = full;
        }
        self.scores.push((scheme.name.clone(), score));
        Ok(score)
    }

    fn case(&mut self, case: usize, worth: CasePoints) -> Result<Score> {
        let (verdict, award) =
            self.summaries[case].map_or((Verdict::Tle, None), |summary| (summary.verdict, summary.award));
        if verdict != Verdict::Ac {
            return Ok(Score { verdict, points: worth.rejected });
        }
        self.passed[case] = true;
        let number = case + 1;
        let points = match (award.filter(|_| worth.awards != CheckerScoring::Ignored), worth.awards, worth.accepted) {
            (None, _, Some(full)) => full,
            (None, _, None) => return fault(format!("the validator gave case {number} no score")),
            (Some(_), CheckerScoring::Refused, _) => {
                return fault(format!("the problem's checker gives points to case {number}, which takes none"));
            }
            (Some(Award::Points(points)), CheckerScoring::Unbounded, _) | (Some(Award::Points(points)), _, None) => {
                points
            }
            (Some(Award::Share(_)), _, None) => {
                return fault(format!("the validator gave case {number} a share of no maximum"));
            }
            (Some(award), _, Some(full)) => {
                let points = match award {
                    Award::Share(share) => full * share,
                    Award::Points(percent) if worth.awards == CheckerScoring::Percent => full * percent / 100.0,
                    Award::Points(points) => points,
                };
                let is_possible = (0.0..=full + ROUNDING).contains(&points);
                if !is_possible {
                    return fault(format!("the checker gave case {number} {points} points, and it is worth {full}"));
                }
                points
            }
        };
        Ok(Score { verdict, points })
    }
}

fn fault<T>(message: String) -> Result<T> {
    Err(Diagnostic::new(message).into())
}

fn combine(rule: Combination, parts: &[Score]) -> Score {
    let parts = rule.counted(parts);
    let mut verdicts = parts.iter().map(|part| part.verdict);
    let blamed = match rule.verdict {
        _ if rule.accept_if_any && verdicts.clone().any(|verdict| verdict == Verdict::Ac) => None,
        VerdictMode::AlwaysAccept => None,
        VerdictMode::FirstError => verdicts.find(|verdict| *verdict != Verdict::Ac),
        VerdictMode::WorstError => {
            WORST_FIRST.into_iter().find(|worst| verdicts.clone().any(|verdict| verdict == *worst))
        }
    };
    let points = rule.score.of(&parts.iter().map(|part| part.points).collect::<Vec<_>>());
    Score { verdict: blamed.unwrap_or(Verdict::Ac), points }
}

/// The verdict as an ICPC grader program spells it: AC, WA, TLE or RTE.
fn code(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac | Verdict::Tle => verdict.code(),
        Verdict::Re | Verdict::Mle => "RTE",
        _ => "WA",
    }
}

fn read_grade(output: &str) -> Result<Score> {
    if let [verdict, points] = output.split_whitespace().collect::<Vec<_>>()[..]
        && let Some(verdict) =
            [Verdict::Ac, Verdict::Wa, Verdict::Tle, Verdict::Re].into_iter().find(|known| code(*known) == verdict)
        && let Some(points) = points.parse().ok().filter(|points: &f64| points.is_finite())
    {
        return Ok(Score { verdict, points });
    }
    fault(format!("the grader printed `{}` instead of a verdict and a score", text::clip(output.trim(), 80)))
}

/// The later cases that can no longer change the score once this one has failed.
pub(super) fn forfeited(whole: &Scheme, failed: usize) -> Vec<Range<usize>> {
    let mut lost = Vec::new();
    reject(whole, failed, &mut lost);
    for scheme in whole.all() {
        let overlaps = |one: &Range<usize>, other: &Range<usize>| one.start.max(other.start) < one.end.min(other.end);
        let is_unmet =
            |needed: &Range<usize>| needed.contains(&failed) || lost.iter().any(|lost| overlaps(lost, needed));
        if scheme.requires.iter().any(is_unmet) {
            lost.push(scheme.cases.clone());
        }
    }
    lost
}

/// Whether the failure is sure to get the scheme rejected.
fn reject(scheme: &Scheme, failed: usize, lost: &mut Vec<Range<usize>>) -> bool {
    let end = match scheme.children().find(|inner| inner.cases.contains(&failed)) {
        Some(inner) if reject(inner, failed, lost) => inner.cases.end,
        Some(_) => return false,
        None => failed + 1,
    };
    if scheme.stops {
        lost.push(end..scheme.cases.end);
    }
    matches!(scheme.rule, Rule::Combine(rule) if rule.verdict != VerdictMode::AlwaysAccept && !rule.accept_if_any && !rule.last_only)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Total;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn leaf(cases: Range<usize>, each: f64, rule: Combination) -> Scheme {
        let worth = CasePoints { accepted: Some(each), rejected: 0.0, awards: CheckerScoring::Bounded };
        let parts = cases.clone().map(|case| Part::Case(case, worth)).collect();
        Scheme {
            stops: rule.verdict != VerdictMode::AlwaysAccept,
            cases,
            parts,
            rule: Rule::Combine(rule),
            ..Scheme::default()
        }
    }

    fn over(inner: Vec<Scheme>, rule: Combination) -> Scheme {
        let cases = inner[0].cases.start..inner[inner.len() - 1].cases.end;
        Scheme {
            cases,
            parts: inner.into_iter().map(Part::Scheme).collect(),
            rule: Rule::Combine(rule),
            ..Scheme::default()
        }
    }

    /// Two cases each: 10 for both; 20 for both, after the first; 15 for each, after the second; 20 for each.
    fn subtasks() -> Scheme {
        let (all, each) = (Combination::strict(Total::Min), Combination::lenient(Total::Sum));
        let after = |cases, scheme| Scheme { requires: vec![cases], ..scheme };
        let chain = [leaf(0..2, 10.0, all), after(0..2, leaf(2..4, 20.0, all)), after(2..4, leaf(4..6, 15.0, each))];
        over([chain.to_vec(), vec![leaf(6..8, 20.0, each)]].concat(), each)
    }

    fn summaries(text: &str) -> Vec<Option<CaseSummary>> {
        let summary = |word: &str| match word.parse() {
            Ok(points) => Some(CaseSummary { verdict: Verdict::Ac, award: Some(Award::Points(points)), usage: None }),
            Err(_) => Some(CaseSummary { verdict: word.parse().ok()?, award: None, usage: None }),
        };
        text.split(' ').map(summary).collect()
    }

    fn total(scheme: &Scheme, summaries: &[Option<CaseSummary>]) -> Result<(Verdict, f64)> {
        let scores = add_up(scheme, summaries, &mut |_, _, _| fault("there is no grader".into()))?;
        Ok((scores[0].1.verdict, scores[0].1.points))
    }

    #[test]
    fn a_failure_loses_its_group_and_those_that_depend_on_it() {
        let points = |text| total(&subtasks(), &summaries(text)).unwrap().1;
        assert_eq!(subtasks().full_score(), Some(100.0));
        assert_eq!(points("ac ac ac ac ac ac ac ac"), 100.0);
        assert_eq!(points("ac wa ac ac ac ac ac ac"), 40.0);
        assert_eq!(points("ac ac ac ac re ac ac -"), 65.0);
        assert_eq!(points("4 7 ac ac ac 1.5 ac ac"), 80.5);
        assert_eq!(forfeited(&subtasks(), 0), [1..2, 2..4, 4..6]);
        assert!(forfeited(&subtasks(), 4).is_empty());
    }

    #[test]
    fn the_rule_chooses_the_verdict_and_a_rejection_scores_nothing() {
        let with = |verdict, accept_if_any, last_only| {
            let rule = Combination { score: Total::Average, verdict, accept_if_any, last_only };
            total(&Scheme { stops: false, ..leaf(0..4, 8.0, rule) }, &summaries("wa tle re ac")).unwrap()
        };
        assert_eq!(with(VerdictMode::FirstError, false, false), (Verdict::Wa, 0.0));
        assert_eq!(with(VerdictMode::WorstError, false, false), (Verdict::Re, 0.0));
        assert_eq!(with(VerdictMode::WorstError, true, false), (Verdict::Ac, 2.0));
        assert_eq!(with(VerdictMode::AlwaysAccept, false, false), (Verdict::Ac, 2.0));
        assert_eq!(with(VerdictMode::FirstError, false, true), (Verdict::Ac, 8.0));
    }

    #[test]
    fn equal_shares_add_up_to_exactly_the_maximum() {
        let scheme = Scheme { max_score: Some(100.0), ..leaf(0..7, 100.0 / 7.0, Combination::lenient(Total::Sum)) };
        assert_eq!(total(&scheme, &summaries("ac ac ac ac ac ac ac")).unwrap().1, 100.0);
    }

    #[test]
    fn an_impossible_score_is_an_error() {
        for text in ["11 ac ac ac ac ac ac ac", "-1 ac ac ac ac ac ac ac"] {
            assert!(total(&subtasks(), &summaries(text)).unwrap_err().to_string().contains("worth 10"));
        }
        for printed in ["", "AC", "JE 0", "AC nan", "AC 1 2"] {
            assert!(read_grade(printed).is_err(), "{printed}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn leaving_out_forfeited_cases_never_changes_the_score(passes: [bool; 8], switches: [[bool; 4]; 3]) {
            let vary = |inner, [stops, lenient, accept_if_any, last_only]: [bool; 4]| {
                let verdict = if lenient { VerdictMode::AlwaysAccept } else { VerdictMode::WorstError };
                Scheme { stops, ..over(inner, Combination { score: Total::Sum, verdict, accept_if_any, last_only }) }
            };
            let leaves: Vec<Scheme> = subtasks().children().cloned().collect();
            let halves = leaves.chunks(2).zip(switches).map(|(half, switches)| vary(half.to_vec(), switches));
            let scheme = vary(halves.collect(), switches[2]);
            let all = summaries(&passes.map(|passes| if passes { "ac" } else { "wa" }).join(" "));
            let mut needed = all.clone();
            for case in (0..8).filter(|case| !passes[*case]) {
                if needed[case].is_some() {
                    forfeited(&scheme, case).into_iter().flatten().for_each(|lost| needed[lost] = None);
                }
            }
            prop_assert_eq!(total(&scheme, &needed).unwrap(), total(&scheme, &all).unwrap());
        }
    }
}
