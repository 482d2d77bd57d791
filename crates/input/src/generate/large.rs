//! Profiles for inputs at full size, where slow programs and short arrays show.

use super::{
    Generated, Generator,
    adversarial::AdversarialGraph,
    graph::{Labels, Shape, Skeleton},
    profile::{
        Arrangement, FieldProfile, GenerationProfile, GraphProfile,
        ValueDistribution::{self, *},
        Window,
    },
    replay::Replay,
};
use crate::{expr::FieldId, random::Random};
use std::sync::Arc;

const HIGHEST: FieldProfile = Highest.whole();
/// What one size is set to while the others are at their highest.
const LOW_SIZES: [ValueDistribution; 3] = [SquareRoot, AboveLowest, Lowest];
const SCALARS: [ValueDistribution; 11] = [
    Highest,
    Lowest,
    NearHighest(30),
    SquareRoot,
    Highest,
    AboveLowest,
    UpperHalf,
    Middle,
    Highest,
    BelowHighest,
    Uniform,
];
const SEQUENCES: [FieldProfile; 17] = [
    Uniform.arranged(Arrangement::Shuffled),
    Few(2).whole(),
    Uniform.within(Window::Digits(50)),
    Uniform.arranged(Arrangement::Counting(1)),
    UpperHalf.whole(),
    Uniform.arranged(Arrangement::Runs(3)),
    Uniform.within(Window::Radius(3)),
    Few(3).arranged(Arrangement::Periodic(3)),
    LogUniform.whole(),
    Uniform.arranged(Arrangement::Blocks(2)),
    Uniform.arranged(Arrangement::Counting(-1)),
    NearHighest(100).whole(),
    Literal.whole(),
    FieldProfile { window: Window::Digits(75), ..Uniform.arranged(Arrangement::Ascending) },
    Uniform.arranged(Arrangement::Runs(300)),
    Uniform.arranged(Arrangement::RandomWalk),
    Uniform.whole(),
];

impl Generator {
    /// The plain shapes at full size, the most useful first.
    pub(crate) fn full_size_shapes(&self) -> Vec<GenerationProfile> {
        if !self.has_sequences() {
            return Vec::new();
        }
        let shaped = |(values, skeleton, labels): (ValueDistribution, Skeleton, Labels)| GenerationProfile {
            graph: GraphProfile::Shaped(Shape(skeleton, labels)),
            ..self.profile(HIGHEST, values.whole())
        };
        let first = [
            (Highest, Skeleton::Path, Labels::InOrder),
            (Uniform, Skeleton::Scattered, Labels::Shuffled),
            (Lowest, Skeleton::Star, Labels::InOrder),
            (Rising, Skeleton::Path, Labels::Backwards),
            (Falling, Skeleton::Binary, Labels::InOrder),
        ];
        let mut profiles = Vec::from(first.map(shaped));
        if let Some(first) = self.sizes.first() {
            // A window or a word of half the length is the worst case for whatever slides one along.
            profiles.push(self.profile(Middle.whole(), Middle.whole()).with(*first, HIGHEST));
        }
        if let [first, _, ..] = self.sizes[..] {
            // Sizes that limit each other cannot all be at their largest together.
            let ordinary = self.profile(HIGHEST, Uniform.whole());
            profiles.extend(self.sizes.iter().map(|size| ordinary.clone().with(*size, Lowest.whole())));
            profiles.push(ordinary.with(first, Highest.within(Window::Digits(55))));
        }
        if self.values.len() > 1 {
            // Makes `l: 1..n, r: l..n` as wide as it can be.
            profiles.extend([0, 1].map(|side| self.corner(HIGHEST, |nth| nth % 2 == side)));
        }
        let last = [
            (Equal, Skeleton::Path, Labels::Shuffled),
            (Extremes, Skeleton::Star, Labels::Shuffled),
            (OddOneOut, Skeleton::Broom, Labels::InOrder),
            (Peak, Skeleton::Deep, Labels::Shuffled),
            (Alternating, Skeleton::Shallow, Labels::InOrder),
            (Few(3), Skeleton::Broom, Labels::Backwards),
        ];
        profiles.extend(last.map(shaped));
        profiles
    }

    /// The `nth` of an endless series of further inputs at full size. The first take each of `SEQUENCES` in turn,
    /// and later ones mix them.
    pub fn large(&self, nth: usize) -> Option<Generated> {
        let mut random = self.random(u64::MAX - nth as u64);
        let mut profile = self.profile(HIGHEST, HIGHEST);
        for (place, &field) in self.values.iter().enumerate() {
            let is_in_turn = nth < SEQUENCES.len() && (place == 0 || nth.is_multiple_of(2));
            profile.fields[field] = if is_in_turn { SEQUENCES[nth] } else { random.pick(&SEQUENCES) };
        }
        // Every other input has one scalar or size low, and the rest at their highest.
        let scalars: Vec<FieldId> = self.values.iter().copied().filter(|field| self.is_scalar(*field)).collect();
        let lowerable = [&self.sizes[..], &scalars].concat();
        let (turn, has_low) = (nth / 2, nth % 2 == 1 && lowerable.len() > 1);
        for (place, &field) in scalars.iter().enumerate() {
            profile.fields[field] = match turn {
                _ if has_low => HIGHEST,
                _ if place == 0 || turn == 0 => SCALARS[turn % SCALARS.len()].whole(),
                _ => random.pick(&SCALARS).whole(),
            };
        }
        if has_low {
            profile.fields[lowerable[turn % lowerable.len()]] =
                LOW_SIZES[turn / lowerable.len() % LOW_SIZES.len()].whole();
        }
        let graph = if lowerable.len() > 1 { turn + nth % 2 * 5 } else { nth };
        profile.graph = GraphProfile::Adversarial(AdversarialGraph::ALL[graph % AdversarialGraph::ALL.len()]);
        profile.uses_words = nth % 3 == 1;
        profile.has_outliers = nth % 4 >= 2;
        self.generate(Arc::new(profile), Replay::default(), random)
    }

    /// An input at full size that is otherwise drawn as `small` was.
    pub fn grown(&self, small: &Generated, stream: u64) -> Option<Generated> {
        let profile = self.sizes.iter().fold((*small.profile).clone(), |profile, size| profile.with(*size, HIGHEST));
        self.generate(Arc::new(profile), Replay::default(), self.random(stream))
    }

    /// `small` at full size, with each of its items and rounds repeated where it stands.
    /// That often keeps what made its answer rare, or made a filter keep it.
    pub fn stretched(&self, small: &Generated, stream: u64) -> Option<Generated> {
        let mut profile = GenerationProfile { uses_words: false, ..(*small.profile).clone() };
        let mut replay = Replay::stretched(&small.trace, &self.layout);
        for &size in self.sizes.iter().filter(|size| self.is_scalar(**size)) {
            profile.fields[size] = HIGHEST;
            replay.forget(size);
        }
        self.generate(Arc::new(profile), replay, self.random(stream))
    }

    /// `parent` with one field drawn anew, from another profile.
    pub fn redrawn(&self, parent: &Generated, stream: u64) -> Option<Generated> {
        let mut random = self.random(stream);
        let varying = [&self.sizes[..], &self.values].concat();
        let field = (!varying.is_empty()).then(|| random.pick(&varying))?;
        let profile = self.with_other_field(&parent.profile, field, &mut random);
        let mut replay = Replay::new(parent.trace.clone(), usize::MAX);
        replay.forget(field);
        self.generate(Arc::new(profile), replay, random)
    }

    fn with_other_field(&self, parent: &GenerationProfile, field: FieldId, random: &mut Random) -> GenerationProfile {
        let mut profile = parent.clone();
        let window = Window::Digits(random.up_to(100));
        if self.is_scalar(field) || self.layout.fields[field].is_size {
            let listed = random.pick(&SCALARS).whole();
            return profile.with(field, random.pick(&[listed, HIGHEST, UpperHalf.within(window)]));
        }
        let (listed, varied) = (random.pick(&SEQUENCES), FieldProfile { window, ..random.pick(&FieldProfile::VARIED) });
        let arrangement = if random.one_in(2) { listed.arrangement } else { Arrangement::any(random) };
        profile.fields[field] = FieldProfile { arrangement, ..random.pick(&[listed, profile.fields[field], varied]) };
        let adversarial = GraphProfile::Adversarial(random.pick(&AdversarialGraph::ALL));
        let graph = if random.one_in(3) { GraphProfile::Any } else { adversarial };
        GenerationProfile { graph, has_outliers: random.one_in(2), ..profile }
    }
}
