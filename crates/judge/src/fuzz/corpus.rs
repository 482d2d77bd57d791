//! Chooses the next input of a search: small ones first, then large ones in turn with them.

use grade_input::{Generated, Generator};
use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::Duration,
};

/// This many inputs, or this share of the time, pass before a large one is tried.
const SMALL_FIRST: u64 = 1500;
const SMALL_SHARE: f64 = 0.25;
const MAX_PARENTS: usize = 2000;
const MAX_PARENT_BYTES: usize = 4000;
/// A large input takes much memory, so only this many measures are maximised.
const MAX_MEASURES: usize = 8;

/// What the search for large inputs tries to maximise.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Measure {
    /// The CPU time of this target.
    Time(usize),
    /// How often this block of the instrumented program runs.
    Count(usize),
}

/// An input, with the index of its group among those being fuzzed.
#[derive(Clone)]
pub(super) struct Candidate {
    pub group: usize,
    pub draft: Arc<Generated>,
}

/// Which input a worker is to generate next. It does so without holding the corpus's lock.
pub(super) enum Step {
    Given(Candidate),
    Small,
    Mutate(Candidate),
    Large(usize),
    Maximise(Candidate),
}

/// What the workers of one search have learned so far.
#[derive(Default)]
pub(super) struct Corpus {
    /// Seed inputs, which are tried before any other, from last to first.
    pub given: Vec<Candidate>,
    pub steps: u64,
    seen: HashSet<blake3::Hash>,
    /// Inputs that showed new behaviour, and are mutated further.
    parents: Vec<Candidate>,
    features: HashSet<(usize, u64)>,
    pub records: BTreeMap<Measure, (u64, Candidate)>,
    large_steps: usize,
    /// The time spent on small inputs and on large ones.
    pub spent: [Duration; 2],
    /// The length of the shortest input on which the reference was too slow.
    pub too_slow_from: Option<usize>,
    shortest: Option<usize>,
}

impl Step {
    pub(super) fn is_large(&self) -> bool {
        matches!(self, Self::Large(_) | Self::Maximise(_))
    }

    pub(super) fn make(self, generators: &[Generator], stream: u64) -> Option<Candidate> {
        let group = match &self {
            Self::Given(given) => return Some(given.clone()),
            Self::Mutate(parent) | Self::Maximise(parent) => parent.group,
            Self::Small => (stream / 8) as usize % generators.len(),
            // The last group is usually the widest.
            Self::Large(nth) => generators.len() - 1 - nth % generators.len(),
        };
        let generator = &generators[group];
        let draft = match self {
            Self::Given(_) => None,
            Self::Small if stream.is_multiple_of(4) => {
                generator.on_boundary(stream).or_else(|| generator.small(stream))
            }
            Self::Small => generator.small(stream),
            Self::Large(nth) => generator.large(nth / generators.len()),
            Self::Maximise(parent) if !stream.is_multiple_of(5) => generator.redrawn(&parent.draft, stream),
            Self::Mutate(parent) | Self::Maximise(parent) => generator.mutated(&parent.draft, stream),
        };
        Some(Candidate { group, draft: Arc::new(draft?) })
    }
}

impl Corpus {
    /// Chooses the next step. `elapsed` is the share of the search's time that has passed.
    pub(super) fn step(&mut self, elapsed: f64) -> Step {
        self.steps += 1;
        let turn = self.steps as usize;
        let is_early = self.is_early(elapsed);
        let fits = |given: &mut Candidate| !is_early || given.draft.bytes.len() <= 100;
        if let Some(given) = self.given.pop_if(fits) {
            return Step::Given(given);
        }
        if !is_early && self.spent[1] < self.spent[0] && self.too_slow_from.is_none() {
            self.large_steps += 1;
            let record = self.records.values().nth(self.large_steps / 2 % self.records.len().max(1));
            return match record.filter(|_| self.large_steps > 8 && self.large_steps.is_multiple_of(2)) {
                Some((_, record)) => Step::Maximise(record.clone()),
                None => Step::Large(self.large_steps.min(8) + self.large_steps.saturating_sub(8) / 2 - 1),
            };
        }
        // The latest parents have had the fewest children.
        let choice = if turn % 4 == 1 { self.parents.len().min(8) } else { self.parents.len() };
        match self.parents.iter().rev().nth(turn / 2 % choice.max(1)).filter(|_| turn % 2 == 1) {
            Some(parent) => Step::Mutate(parent.clone()),
            None => Step::Small,
        }
    }

    fn is_early(&self, elapsed: f64) -> bool {
        self.steps < SMALL_FIRST && elapsed < SMALL_SHARE
    }

    /// Whether the input is new, and short enough for now. A slow reference must not use up the time that
    /// would have shown a failure on a shorter one.
    pub(super) fn is_worth_trying(&mut self, input: &[u8], elapsed: f64) -> bool {
        let shortest = self.shortest.map_or(input.len(), |known| known.min(input.len()));
        self.shortest = Some(shortest);
        let is_too_soon = self.is_early(elapsed) && input.len() > 2 * shortest + 4 + self.steps as usize / 8;
        let is_too_long = self.too_slow_from.is_some_and(|length| input.len() > shortest.max(length * 3 / 4));
        !is_too_soon && !is_too_long && self.seen.insert(blake3::hash(input))
    }

    /// Keeps the input as a parent if any of its features is new.
    pub(super) fn note(&mut self, candidate: &Candidate, features: impl Iterator<Item = (usize, u64)>) {
        let known = self.features.len();
        self.features.extend(features);
        let has_room = self.parents.len() < MAX_PARENTS && candidate.draft.bytes.len() <= MAX_PARENT_BYTES;
        if self.features.len() > known && has_room {
            self.parents.push(candidate.clone());
        }
    }

    pub(super) fn rank(&mut self, measure: Measure, amount: u64, candidate: &Candidate) {
        if self.records.get(&measure).is_some_and(|(best, _)| *best >= amount) {
            return;
        }
        self.records.insert(measure, (amount, candidate.clone()));
        if self.records.len() > MAX_MEASURES {
            let counts = self.records.iter().filter(|(measure, _)| matches!(measure, Measure::Count(_)));
            let least = counts.min_by_key(|(_, (amount, _))| *amount).map(|(measure, _)| *measure);
            self.records.retain(|measure, _| Some(*measure) != least);
        }
    }
}
