//! How the results of cases add up to a score: a tree whose leaves are the cases, in case order.

use grade_base::source::Source;
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub struct Scheme {
    pub name: String,
    /// Every case beneath this scheme.
    pub cases: Range<usize>,
    pub parts: Vec<Part>,
    /// The parts after a rejected one are left out.
    pub stops: bool,
    /// This scheme is left out unless these earlier cases all passed.
    pub requires: Vec<Range<usize>>,
    pub rule: Rule,
    /// The highest score allowed. A higher one is an error of the problem.
    pub max_score: Option<f64>,
    /// Whether the score keeps every digit. A package's score is rounded, as its sums of shares would miss by a little.
    pub unrounded: bool,
}

/// How a group earns its points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// Passing every case of a problem, or of one of its groups
    #[default]
    All,
    /// Each case passed
    Share,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a problem has only a few")]
pub enum Part {
    Case(usize, CasePoints),
    Scheme(Scheme),
}

/// What one case earns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CasePoints {
    /// The points of an accepted case; None when the checker has to give them.
    pub accepted: Option<f64>,
    pub rejected: f64,
    pub awards: CheckerScoring,
}

/// What becomes of a score that the checker gives to a case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CheckerScoring {
    /// A score from the checker is an error of the problem.
    #[default]
    Refused,
    Ignored,
    /// The checker's score replaces `accepted`, and may not be higher.
    Bounded,
    /// The checker's score is a percentage of `accepted`.
    Percent,
    Unbounded,
}

#[derive(Clone, Debug)]
pub enum Rule {
    Combine(Combination),
    /// A grader program, which reads a line of `VERDICT SCORE` for each part and prints one for the whole.
    Program {
        source: Source,
        arguments: Vec<String>,
    },
}

impl Default for Rule {
    fn default() -> Self {
        Self::Combine(Combination::default())
    }
}

/// How the parts' scores and verdicts combine. A scheme that is not accepted scores nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Combination {
    pub score: Total,
    pub verdict: VerdictMode,
    pub accept_if_any: bool,
    /// Only the last part counts, which leaves out the samples.
    pub last_only: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Total {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    Fixed(f64),
    /// These points times the average.
    Share(f64),
}

/// Which rejected part gives the whole its verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VerdictMode {
    #[default]
    FirstError,
    WorstError,
    /// The whole is accepted regardless.
    AlwaysAccept,
}

impl Total {
    pub fn of(self, scores: &[f64]) -> f64 {
        let values = scores.iter().copied();
        match self {
            Self::Sum => values.sum(),
            Self::Average => values.sum::<f64>() / scores.len().max(1) as f64,
            Self::Min => values.reduce(f64::min).unwrap_or(0.0),
            Self::Max => values.reduce(f64::max).unwrap_or(0.0),
            Self::Fixed(points) => points,
            Self::Share(points) => points * Self::Average.of(scores),
        }
    }
}

impl Combination {
    /// One rejected part loses everything.
    pub fn strict(score: Total) -> Self {
        Self { score, ..Self::default() }
    }

    /// Every part earns its own points, whatever the others do.
    pub fn lenient(score: Total) -> Self {
        Self { score, verdict: VerdictMode::AlwaysAccept, ..Self::default() }
    }

    pub fn counted<T>(self, parts: &[T]) -> &[T] {
        if self.last_only { &parts[parts.len().saturating_sub(1)..] } else { parts }
    }
}

impl Scheme {
    /// The scheme for independent groups, each given as its name, its cases and its points.
    pub fn of_groups(groups: Vec<(String, Range<usize>, f64)>, scoring: Scoring) -> Self {
        let has_points = groups.iter().any(|(.., points)| *points > 0.0);
        let awards = if has_points { CheckerScoring::Refused } else { CheckerScoring::Ignored };
        let worth = CasePoints { accepted: Some(1.0), rejected: 0.0, awards };
        let cases = 0..groups.last().map_or(0, |(_, cases, _)| cases.end);
        let group = |(name, cases, points): (String, Range<usize>, f64)| {
            let rule = Rule::Combine(match scoring {
                Scoring::All => Combination::strict(Total::Fixed(points)),
                Scoring::Share => Combination::lenient(Total::Share(points)),
            });
            let parts = cases.clone().map(|case| Part::Case(case, worth)).collect();
            let stops = scoring == Scoring::All;
            Part::Scheme(Self { name, cases, parts, stops, rule, unrounded: true, ..Self::default() })
        };
        let parts = groups.into_iter().map(group).collect();
        let rule = Rule::Combine(Combination::lenient(Total::Sum));
        Self { cases, parts, rule, unrounded: true, ..Self::default() }
    }

    /// The best score that can be had, if that has a bound.
    pub fn full_score(&self) -> Option<f64> {
        let best = |part: &Part| match part {
            Part::Case(_, worth) => worth.accepted.filter(|_| worth.awards != CheckerScoring::Unbounded),
            Part::Scheme(scheme) => scheme.full_score(),
        };
        let reachable = match &self.rule {
            Rule::Combine(Combination { score: Total::Fixed(points), .. }) => Some(*points),
            Rule::Combine(rule) => {
                let scores: Option<Vec<f64>> = rule.counted(&self.parts).iter().map(best).collect();
                scores.map(|scores| rule.score.of(&scores))
            }
            Rule::Program { .. } => None,
        };
        [reachable, self.max_score].into_iter().flatten().reduce(f64::min)
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.parts.iter().filter_map(|part| if let Part::Scheme(scheme) = part { Some(scheme) } else { None })
    }

    /// This scheme and every scheme beneath it.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children().flat_map(Self::all)).collect()
    }
}
