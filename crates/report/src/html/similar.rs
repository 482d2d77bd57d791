//! The section on alike programs: its lists, and what the script needs to set a pair side by side.

use super::names::Names;
use crate::{
    record::{Cohort, Evidence, Lines, Listing, Similarity},
    similarity as words,
};
use grade_base::text::counted;
use serde::Serialize;

/// `Similar` in script/data.d.ts.
#[derive(Serialize)]
pub(super) struct Similar<'a> {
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
    #[serde(skip)]
    pub finding: String,
    #[serde(skip)]
    pub size: String,
    #[serde(skip)]
    pub clusters: Vec<ShownCluster>,
    /// The most alike of the pairs that are not flagged, as indices into `Similar::pairs`.
    #[serde(skip)]
    pub next: Vec<usize>,
}

pub(super) struct ShownCluster {
    pub names: Vec<String>,
    /// Indices into `Similar::pairs`.
    pub pairs: Vec<usize>,
    /// How many pairs there are, with those past the limit on evidence.
    pub all_pairs: usize,
}

impl<'a> Similar<'a> {
    pub(super) fn of(similarity: &'a Similarity, names: &Names) -> Self {
        let mut pairs = Vec::new();
        for (place, pair) in similarity.pairs.iter().enumerate() {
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
        let cohorts = (0..similarity.cohorts.len()).map(|cohort| shown_cohort(similarity, cohort, &pairs, names));
        Self { cohorts: cohorts.collect(), pairs, listings: &similarity.listings, caution: words::CAUTION }
    }
}

fn shown_cohort<'a>(similarity: &'a Similarity, cohort: usize, pairs: &[ShownPair], names: &Names) -> ShownCohort<'a> {
    let mut clusters = Vec::new();
    for cluster in similarity.clusters.iter().filter(|cluster| cluster.cohort == cohort) {
        let shown_at = |place: &usize| pairs.binary_search_by_key(place, |pair| pair.place).ok();
        let shown: Vec<usize> = cluster.pairs.iter().filter_map(shown_at).collect();
        let names = cluster.students.iter().map(|key| names.of(key)).collect();
        clusters.push(ShownCluster { names, all_pairs: cluster.pairs.len(), pairs: shown });
    }
    let facts = &similarity.cohorts[cohort];
    let next = (0..pairs.len()).filter(|place| pairs[*place].cohort == cohort && !pairs[*place].flagged).collect();
    let (title, finding) = (words::title(facts), words::finding(similarity, cohort));
    ShownCohort { facts, title, finding, size: counted(facts.programs, "program"), clusters, next }
}
