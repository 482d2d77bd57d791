//! The section on alike programs: its lists, and what the script needs to set a pair side by side.

use super::names::Names;
use crate::{
    record::{Cluster, Cohort, Evidence, Lines, Listing, Similarity},
    similarity as words,
};
use itertools::Itertools;
use serde::Serialize;

/// `Similar` in script/data.d.ts.
#[derive(Serialize)]
pub(super) struct Similar<'a> {
    #[serde(skip)]
    pub found: &'a Similarity,
    /// Only the pairs that have evidence.
    pub pairs: Vec<ShownPair<'a>>,
    pub cohorts: Vec<ShownCohort<'a>>,
    listings: &'a [Listing],
    caution: &'static str,
}

#[derive(Serialize)]
pub(super) struct ShownPair<'a> {
    /// The index into `Similarity::pairs`.
    #[serde(skip)]
    place: usize,
    pub names: [String; 2],
    pub score: f64,
    flagged: bool,
    cohort: usize,
    pub standing: String,
    pub reasons: Vec<String>,
    listings: [usize; 2],
    matches: &'a [[Lines; 2]],
}

#[derive(Serialize)]
pub(super) struct ShownCohort<'a> {
    #[serde(flatten)]
    pub facts: &'a Cohort,
    pub title: String,
}

impl<'a> Similar<'a> {
    pub(super) fn of(found: &'a Similarity, names: &Names) -> Self {
        let mut pairs = Vec::new();
        for (place, pair) in found.pairs.iter().enumerate() {
            let Some(Evidence { listings, matches, .. }) = &pair.evidence else { continue };
            pairs.push(ShownPair {
                place,
                names: [names.of(&pair.a), names.of(&pair.b)],
                score: pair.score,
                flagged: pair.flagged,
                cohort: pair.cohort,
                standing: words::standing(pair),
                reasons: words::reasons(pair),
                listings: *listings,
                matches,
            });
        }
        let cohorts = found.cohorts.iter().map(|facts| ShownCohort { facts, title: words::title(facts) }).collect();
        Self { found, pairs, cohorts, listings: &found.listings, caution: words::CAUTION }
    }

    /// The cluster's pairs that are within the limit on evidence, as indices into `pairs`.
    pub(super) fn shown_of(&self, cluster: &Cluster) -> Vec<usize> {
        cluster
            .pairs
            .iter()
            .filter_map(|place| self.pairs.binary_search_by_key(place, |pair| pair.place).ok())
            .collect()
    }

    /// The most alike of a cohort's pairs that are not flagged, as indices into `pairs`.
    pub(super) fn unflagged(&self, cohort: usize) -> Vec<usize> {
        self.pairs.iter().positions(|pair| pair.cohort == cohort && !pair.flagged).collect()
    }
}
