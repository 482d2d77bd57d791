//! Profiles for inputs below full size: at the bounds of their values, small and random, and growing.

use super::{
    Generated, Generator,
    adversarial::AdversarialGraph,
    profile::{Arrangement, FieldProfile, GenerationProfile, GraphProfile, ValueDistribution::*, Window},
    replay::Replay,
};
use crate::{expr::FieldId, random::Random};
use std::sync::Arc;

/// A size at which a person can still follow the case.
const READABLE: FieldProfile = UpperHalf.within(Window::Neighbours(6));
/// Up to this many values get every combination of their bounds. More get every pair.
const MOST_COMBINED: usize = 4;
const RADII: [u64; 16] = [1, 2, 2, 3, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30, 50, 100];
/// The highest sizes of a small input to choose from, for one, two and more dimensions.
const SIZES: [&[u64]; 3] = [
    &[2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 24, 32, 48, 100, 300],
    &[1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 14, 30],
    &[1, 2, 2, 3, 3, 4, 5, 6, 9],
];
/// A size that cannot pass this suggests a solution that takes exponential time.
const EXPONENTIAL: u64 = 40;

impl Generator {
    /// A random input that costs next to nothing to run.
    pub fn small(&self, stream: u64) -> Option<Generated> {
        let mut random = self.random(stream);
        self.generate(Arc::new(self.small_profile(&mut random)), Replay::default(), random)
    }

    /// The `n`th value is at its upper bound when `is_high(n)`, and otherwise at its lower.
    pub(super) fn corner(&self, sizes: FieldProfile, is_high: impl Fn(usize) -> bool) -> GenerationProfile {
        let high = self.values.iter().enumerate().filter(|(nth, _)| is_high(*nth));
        high.fold(self.profile(sizes, Lowest.whole()), |profile, (_, field)| profile.with(*field, Highest.whole()))
    }

    /// Small inputs with values at and beside their bounds, the most useful first.
    pub(crate) fn corners(&self) -> Vec<GenerationProfile> {
        let (count, lowest) = (self.values.len(), Lowest.whole());
        let mut profiles = vec![self.corner(lowest, |_| false), self.corner(lowest, |_| true)];
        if !self.sizes.is_empty() {
            profiles.extend([self.corner(READABLE, |_| false), self.corner(READABLE, |_| true)]);
        }
        let ordinary = self.profile(READABLE, Uniform.whole());
        profiles.extend(self.sizes.iter().map(|size| ordinary.clone().with(*size, lowest)));
        if count <= MOST_COMBINED {
            profiles.extend((1..(1 << count) - 1).map(|bits: usize| self.corner(READABLE, |nth| bits >> nth & 1 == 1)));
        } else {
            // Any two values differ in some bit of their numbers.
            for bit in 0..=count.ilog2() {
                profiles.extend([0, 1].map(|side| self.corner(READABLE, |nth| nth >> bit & 1 == side)));
            }
        }
        for distribution in [Simplest, BelowHighest, AboveLowest] {
            profiles.extend(self.values.iter().map(|field| ordinary.clone().with(*field, distribution.whole())));
        }
        profiles
    }

    /// A random input on a scale from the smallest, at 0 percent, to the full size. `turn` picks the values' shape.
    pub(crate) fn scaled_profile(&self, percent: u64, turn: usize, random: &mut Random) -> GenerationProfile {
        let shared = FieldProfile::VARIED[turn % FieldProfile::VARIED.len()];
        let mut profile = self.profile(READABLE, FieldProfile { window: Window::any(random), ..shared });
        for field in &self.values {
            if !self.has_sequences() {
                let window = if random.one_in(3) { Window::any(random) } else { Window::Digits(percent) };
                profile.fields[*field] = FieldProfile { window, ..FieldProfile::any(random) };
            } else if self.values.len() > 1 && random.one_in(2) {
                profile.fields[*field] = FieldProfile::any(random);
            }
        }
        for field in &self.sizes {
            // Most mistakes show on a dozen values, and such cases cost next to nothing.
            profile.fields[*field] = UpperHalf.within(match percent {
                ..=60 => Window::Neighbours(3 + percent / 5),
                _ if self.sizes.len() > 1 && random.one_in(4) => Window::Digits(random.up_to(percent - 10)),
                _ => Window::Digits(25 + (percent - 60) * 15 / 8),
            });
        }
        profile
    }

    pub(super) fn small_profile(&self, random: &mut Random) -> GenerationProfile {
        let near_zero = |radii: &[u64], random: &mut Random| Uniform.within(Window::Radius(random.pick(radii)));
        let (near, literal, related) = (near_zero(&RADII, random), Literal.whole(), Related.whole());
        let longest = random.pick(SIZES[self.dimensions.clamp(1, SIZES.len()) - 1]);
        let only_wide = random.below(self.values.len().max(1));
        let kind = random.below(20);
        let mut profile = self.profile(near, near);
        for (nth, &field) in self.values.iter().enumerate() {
            profile.fields[field] = match kind {
                _ if !self.is_number(field) => {
                    let few = Few(2 + random.below(4));
                    random.pick(&[Uniform, Uniform, few, few, few, Literal]).whole()
                }
                0..4 => near,
                // One amount can hide another's effect, so about half of them are left out.
                5..8 if self.may_be_zero(field) && self.values.len() > 2 && random.one_in(2) => Simplest.whole(),
                4..8 => near_zero(&RADII, random),
                8..11 if nth == only_wide => self.wide_values(field, random),
                8..11 => near_zero(&RADII[..8], random),
                11..14 => random.pick(&[literal, literal, literal, related, near]),
                14..17 => random.pick(&[related, related, near, near, literal]),
                17 if !self.is_scalar(field) => Few(2 + random.below(3)).whole(),
                17 => near,
                _ => self.wide_values(field, random),
            };
            if random.one_in(3) {
                profile.fields[field].arrangement = Arrangement::any(random);
            }
        }
        for &field in &self.sizes {
            profile.fields[field] = self.small_size(field, longest, random);
        }
        if random.one_in(3) {
            profile.graph = GraphProfile::Adversarial(random.pick(&AdversarialGraph::ALL));
        }
        GenerationProfile { uses_words: random.one_in(2), has_outliers: random.one_in(2), ..profile }
    }

    fn small_size(&self, field: FieldId, mut longest: u64, random: &mut Random) -> FieldProfile {
        let width = self.width(field);
        if (12..=EXPONENTIAL).contains(&width) && !random.one_in(24) {
            longest = longest.min(width * 3 / 5);
        }
        if self.sizes.len() > 1 && self.sizes[0] != field && random.one_in(3) {
            longest *= 2;
        }
        if random.one_in(4) || !self.is_scalar(field) { Uniform } else { UpperHalf }.within(Window::Neighbours(longest))
    }

    /// Values from anywhere in the field's range.
    fn wide_values(&self, field: FieldId, random: &mut Random) -> FieldProfile {
        // A scalar may be the number of steps that a program takes, so it is seldom at its highest.
        if self.is_scalar(field) && self.width(field) > 1000 && !random.one_in(4) {
            return random.pick(&[LogUniform, LogUniform, Powers]).whole();
        }
        let radius = random.pick(&RADII);
        match random.below(7) {
            0 | 1 => FieldProfile::any(random),
            _ => random.pick(&[Uniform, Uniform, NearHighest(radius), Cluster(radius), Few(3)]).whole(),
        }
    }

    fn may_be_zero(&self, field: FieldId) -> bool {
        self.is_scalar(field) && self.layout.start.values[field].contains(&0)
    }

    /// How far the field's highest value can be from its lowest.
    fn width(&self, field: FieldId) -> u64 {
        let range = self.layout.start.values[field];
        range.high.abs_diff(range.low).try_into().unwrap_or(u64::MAX)
    }
}
