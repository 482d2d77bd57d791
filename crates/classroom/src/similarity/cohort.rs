//! Scores the pairs of one cohort, and decides which stand out.

use super::{
    Program,
    features::{Fingerprint, combine_hashes},
    index::Index,
};
use anyhow::Result;
use grade_base::progress::Progress;
use grade_report::record::Cohort;
use itertools::Itertools;
use std::collections::{BTreeSet, HashSet};

/// Up to this many programs, every pair is scored. In a larger cohort, only each program's nearest neighbours and a
/// random sample of pairs are.
const ALL_PAIRS_UP_TO: usize = 120;
const NEAREST: usize = 8;
const SAMPLED_PAIRS: u64 = 7000;
const BANDS: usize = 20;

/// A shorter program is never flagged, and a cohort whose median is shorter is called too short.
pub(super) const MIN_TOKENS: usize = 60;
/// A flagged pair shares at least this weight of code. Less will do when all of the code is spelled the same.
const MIN_SHARED: f64 = 40.0;
const MIN_SHARED_IF_SAME: f64 = 15.0;
/// A flagged pair's score lies this far along the way from the cohort's median score to 1.
const THRESHOLD_FRACTION: f64 = 0.55;

pub(super) struct Compared<'a> {
    pub programs: Vec<&'a Program>,
    /// Each program's fingerprint, with its features moved into `index`.
    pub fingerprints: Vec<Fingerprint>,
    pub index: Index,
    pub facts: Cohort,
    /// The scored pairs, the most alike first.
    pub pairs: Vec<Scored>,
    /// The scores of all pairs or of a fair sample, ascending.
    sorted_scores: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(super) struct Scored {
    /// Indices into `Compared::programs`, ascending.
    pub members: [usize; 2],
    pub score: f64,
    pub shared: f64,
    pub flagged: bool,
}

impl<'a> Compared<'a> {
    pub(super) fn new(members: Vec<(&'a Program, Fingerprint)>, progress: &Progress) -> Result<Self> {
        let (programs, mut fingerprints): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let features = fingerprints.iter_mut().map(|fingerprint| std::mem::take(&mut fingerprint.features)).collect();
        let by_student = programs.chunk_by(|a, b| a.student == b.student).enumerate();
        let owners = by_student.flat_map(|(owner, own)| vec![owner; own.len()]).collect();
        let index = Index::new(features, owners);

        let score = |members: [usize; 2]| {
            progress.check()?;
            let (score, shared) = index.pair_score(members);
            let [a, b] = members.map(|member| fingerprints[member].spelling);
            let score = if a == b { 1.0 } else { rounded(score, 1e4) };
            Ok(Scored { members, score, shared: rounded(shared, 10.0), flagged: false })
        };
        let score_all = |pairs: BTreeSet<[usize; 2]>| pairs.into_iter().map(score).collect::<Result<Vec<_>>>();
        let sample = score_all(sample(&programs))?;
        let sorted_scores = sample.iter().map(|pair| pair.score).sorted_by(f64::total_cmp).collect();
        let facts = facts(&programs, &fingerprints, &sample);
        let is_whole = programs.len() <= ALL_PAIRS_UP_TO;
        let mut pairs = if is_whole { sample } else { score_all(nearest_pairs(&programs, &index))? };
        pairs.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.shared.total_cmp(&a.shared)));

        for pair in &mut pairs {
            let are_long_enough = pair.members.iter().all(|member| fingerprints[*member].tokens >= MIN_TOKENS);
            let [a, b] = pair.members.map(|member| fingerprints[member].spelling);
            let needed = if a == b { MIN_SHARED_IF_SAME } else { MIN_SHARED };
            pair.flagged = are_long_enough && pair.score >= facts.threshold && pair.shared >= needed;
        }
        // Students who hand in several programs make several pairs, of which the unflagged ones say nothing more.
        let mut seen = HashSet::new();
        pairs.retain(|pair| seen.insert(pair.members.map(|member| &programs[member].student)) || pair.flagged);
        Ok(Self { programs, fingerprints, index, facts, pairs, sorted_scores })
    }

    /// The percentage of pairs that score less, rounded down to a tenth.
    pub(super) fn percentile(&self, score: f64) -> f64 {
        let lower = self.sorted_scores.partition_point(|other| *other < score);
        (1000 * lower / self.sorted_scores.len().max(1)).min(999) as f64 / 10.0
    }
}

fn is_pair(programs: &[&Program], [a, b]: [usize; 2]) -> bool {
    let [a, b] = [programs[a], programs[b]];
    a.student != b.student && !(a.is_earlier && b.is_earlier)
}

fn sample(programs: &[&Program]) -> BTreeSet<[usize; 2]> {
    let count = programs.len();
    let drawn = |draw: u64| [0, 1].map(|side| (combine_hashes(&[draw, side, draw]) >> 32) as usize % count);
    let pairs: Vec<[usize; 2]> = match count {
        ..=ALL_PAIRS_UP_TO => (0..count).flat_map(|b| (0..b).map(move |a| [a, b])).collect(),
        _ => (0..SAMPLED_PAIRS).map(drawn).collect(),
    };
    pairs.into_iter().filter(|pair| is_pair(programs, *pair)).map(ascending).collect()
}

fn nearest_pairs(programs: &[&Program], index: &Index) -> BTreeSet<[usize; 2]> {
    let mut pairs = BTreeSet::new();
    for program in 0..programs.len() {
        let nearest = index.nearest(program).into_iter().map(|other| ascending([program, other]));
        pairs.extend(nearest.filter(|pair| is_pair(programs, *pair)).take(NEAREST));
    }
    pairs
}

fn ascending([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

fn rounded(value: f64, steps_per_unit: f64) -> f64 {
    (value * steps_per_unit).round() / steps_per_unit
}

fn facts(programs: &[&Program], fingerprints: &[Fingerprint], sample: &[Scored]) -> Cohort {
    let lengths = fingerprints.iter().map(|fingerprint| fingerprint.tokens).sorted().collect_vec();
    let median_tokens = lengths[lengths.len() / 2];
    let mut histogram = vec![0; BANDS];
    for Scored { score, .. } in sample {
        histogram[((score * BANDS as f64) as usize).min(BANDS - 1)] += 1;
    }
    let too_short = median_tokens < MIN_TOKENS;
    // Short answers are alike by necessity. Where they are the majority, they would set a bar that no long copy reaches.
    let has_long = |pair: &&Scored| pair.members.iter().any(|member| fingerprints[*member].tokens >= MIN_TOKENS);
    let measured = sample.iter().filter(|pair| !too_short || has_long(pair));
    let scores = measured.map(|pair| pair.score).sorted_by(f64::total_cmp).collect_vec();
    // A lone pair has no others to be measured against.
    let median_score = if scores.len() > 1 { scores[(scores.len() - 1) / 2] } else { 0.0 };
    Cohort {
        problem: programs[0].problem.clone(),
        languages: programs.iter().map(|program| program.language.clone()).sorted().dedup().collect(),
        programs: programs.len(),
        median_tokens,
        too_short,
        threshold: rounded(median_score + THRESHOLD_FRACTION * (1.0 - median_score), 100.0),
        histogram,
    }
}
