//! Who has each feature, what it weighs, and the score of two programs.

use super::features::{Feature, FeatureKind};
use std::ops::Range;

/// How much the smaller program's weight counts in a score's denominator. 0.5 gives a cosine, which padding dilutes.
const SMALLER_PROGRAM_EXPONENT: f64 = 0.8;
/// A search for a program's nearest stops after this many holders of its features, the rarest features first.
const SEARCH_BUDGET: usize = 20_000;

type WeightByKind = [f64; FeatureKind::ALL.len()];

impl FeatureKind {
    /// The score that a perfect match in this kind of feature gives by itself.
    fn strength(self) -> f64 {
        match self {
            Self::Structure => 1.0,
            Self::Vocabulary => 0.8,
            Self::Spelling => 0.7,
            Self::Comments | Self::WrongOutput => 0.5,
        }
    }

    /// The weight that a perfect match needs for half of that score, so that a few shared trifles count for little.
    fn half_weight(self) -> f64 {
        match self {
            Self::Structure => 20.0,
            Self::Spelling | Self::Comments => 10.0,
            Self::Vocabulary => 5.0,
            Self::WrongOutput => 1.0,
        }
    }
}

/// A feature that more than one student has.
struct SharedFeature {
    kind: FeatureKind,
    /// 1 when just two students have the feature, and near 0 when all do.
    weight: f64,
    /// The feature's range in `Index::postings`.
    holders: Range<usize>,
}

pub(super) struct Index {
    /// For each program, its student's number. These never decrease.
    owners: Vec<usize>,
    /// Each feature with each program that has it, sorted.
    postings: Vec<(Feature, u32)>,
    /// The features that several students have, the rarest first.
    shared: Vec<SharedFeature>,
    /// For each program, the indices of its features in `shared`, ascending.
    shared_by: Vec<Vec<u32>>,
    /// For each program, the weight of all its features.
    totals: Vec<WeightByKind>,
}

impl Index {
    /// `features` and `owners` have an item for each program.
    pub(super) fn new(features: Vec<Vec<Feature>>, owners: Vec<usize>) -> Self {
        let mut postings = Vec::with_capacity(features.iter().map(Vec::len).sum());
        for (features, program) in features.into_iter().zip(0..) {
            postings.extend(features.into_iter().map(|feature| (feature, program)));
        }
        postings.sort_unstable();

        let students = owners.last().map_or(0, |last| last + 1).max(2);
        let rarity = |holders: usize| ((students + 1) as f64 / holders as f64).ln().powi(2);
        let mut totals = vec![WeightByKind::default(); owners.len()];
        let mut shared = Vec::new();
        let mut start = 0;
        for holders in postings.chunk_by(|a, b| a.0 == b.0) {
            let kind = holders[0].0.kind();
            let students = count_students(holders, &owners);
            let weight = rarity(students) / rarity(2);
            for (_, program) in holders {
                totals[*program as usize][kind as usize] += weight;
            }
            if students > 1 {
                shared.push(SharedFeature { kind, weight, holders: start..start + holders.len() });
            }
            start += holders.len();
        }
        shared.sort_by_key(|feature| feature.holders.len());

        let mut shared_by = vec![Vec::new(); owners.len()];
        for (feature, place) in shared.iter().zip(0..) {
            for (_, program) in &postings[feature.holders.clone()] {
                shared_by[*program as usize].push(place);
            }
        }
        Self { owners, postings, shared, shared_by, totals }
    }

    pub(super) fn students(&self) -> usize {
        self.owners.last().map_or(0, |last| last + 1)
    }

    pub(super) fn students_with(&self, feature: Feature) -> usize {
        let start = self.postings.partition_point(|(other, _)| *other < feature);
        let end = self.postings.partition_point(|(other, _)| *other <= feature);
        count_students(&self.postings[start..end], &self.owners)
    }

    /// The score of two programs, and the weight of the structure and spelling that they share. The kinds of feature
    /// combine as a noisy OR, so disguising one kind does not weaken the others.
    pub(super) fn pair_score(&self, [a, b]: [usize; 2]) -> (f64, f64) {
        let in_common = self.weight_in_common(a, b);
        let mut doubt = 1.0;
        for kind in FeatureKind::ALL {
            let totals = [a, b].map(|program| self.totals[program][kind as usize]);
            let lighter = totals[0].min(totals[1]);
            let heavier = totals[0].max(totals[1]);
            let whole = lighter.powf(SMALLER_PROGRAM_EXPONENT) * heavier.powf(1.0 - SMALLER_PROGRAM_EXPONENT);
            let share = in_common[kind as usize] / (whole + kind.half_weight());
            doubt *= 1.0 - kind.strength() * share;
        }
        let shared = in_common[FeatureKind::Structure as usize] + in_common[FeatureKind::Spelling as usize];
        (1.0 - doubt, shared)
    }

    fn weight_in_common(&self, a: usize, b: usize) -> WeightByKind {
        let mut weights = WeightByKind::default();
        let mut others = self.shared_by[b].iter().peekable();
        for place in &self.shared_by[a] {
            while others.next_if(|other| *other < place).is_some() {}
            if others.peek() == Some(&place) {
                let feature = &self.shared[*place as usize];
                weights[feature.kind as usize] += feature.weight;
            }
        }
        weights
    }

    /// The programs that have any of this one's rarest features, those with the most weight of them first.
    pub(super) fn nearest(&self, program: usize) -> Vec<usize> {
        let mut weights = vec![0.0; self.owners.len()];
        let mut visited = 0;
        for place in &self.shared_by[program] {
            let feature = &self.shared[*place as usize];
            for (_, holder) in &self.postings[feature.holders.clone()] {
                weights[*holder as usize] += feature.weight;
            }
            visited += feature.holders.len();
            if visited > SEARCH_BUDGET {
                break;
            }
        }
        let mut found: Vec<usize> = (0..weights.len()).filter(|other| weights[*other] > 0.0).collect();
        found.sort_by(|a, b| weights[*b].total_cmp(&weights[*a]));
        found
    }
}

fn count_students(holders: &[(Feature, u32)], owners: &[usize]) -> usize {
    holders.chunk_by(|a, b| owners[a.1 as usize] == owners[b.1 as usize]).count()
}
