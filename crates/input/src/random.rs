//! Random numbers that depend on nothing but the seed: ChaCha's stream is fixed by its specification,
//! and everything drawn from it here is integer arithmetic.

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

pub(crate) struct Random(ChaCha8Rng);

impl Random {
    /// Each `stream` of a key is independent of the others.
    pub(crate) fn new(key: [u8; 32], stream: u64) -> Self {
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(stream);
        Self(generator)
    }

    #[inline]
    pub(crate) fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// From 0 to `last`.
    #[inline]
    pub(crate) fn up_to(&mut self, last: u64) -> u64 {
        scaled(self.bits(), last)
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.up_to(count as u64 - 1) as usize
    }

    pub(crate) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Any of `items`, the early ones more often.
    pub(crate) fn pick_early<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len()).min(self.below(items.len()))]
    }

    /// From 0 to `last`, and often one of those two ends.
    pub(crate) fn place_in(&mut self, last: usize) -> usize {
        let anywhere = self.below(last + 1);
        self.pick(&[0, last, anywhere, anywhere])
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.below(index + 1));
        }
    }

    pub(crate) fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        self.shuffle(&mut items);
        items
    }
}

/// Maps 64 bits evenly onto `0..=last`.
#[inline]
pub(crate) fn scaled(bits: u64, last: u64) -> u64 {
    ((u128::from(bits) * (u128::from(last) + 1)) >> 64) as u64
}

/// A hash that is the same on every platform, unlike the standard library's.
pub(crate) fn hash_of(numbers: impl IntoIterator<Item = i64>) -> u64 {
    numbers.into_iter().fold(1, |hash, number| scattered(hash ^ number as u64).wrapping_add(1))
}

/// Scatters consecutive numbers over 64 bits.
pub(crate) fn scattered(number: u64) -> u64 {
    let mixed = (number ^ number >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
