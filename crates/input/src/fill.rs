//! Replaces the drawn cases that came twice, broke a condition or were dropped by a filter.

use crate::{
    generate::{Generated, GenerationProfile, Generator},
    random::Random,
    walk::Walk,
};
use anyhow::Result;
use std::collections::HashSet;

/// How often a place is tried, and how much it may cost, before it settles for a smaller case.
const TRIES_PER_SIZE: u32 = 16;
const WORK_PER_SIZE: u64 = 200_000;
/// How much smaller that case is, in percent of the scale of sizes.
const SIZE_STEP: u64 = 10;
/// The first stream of random numbers that drawn cases leave unused.
const FIRST_STREAM: u64 = 1 << 32;
const MAX_WORK: u64 = 30_000_000;
/// The search is hopeless if it has cost this much with nothing found, or asked this often with next to nothing kept.
const WORK_FOR_FIRST: u64 = 1_500_000;
const ASKS_FOR_FIRST: usize = 500;
const ASKS_PER_KEPT: usize = 20;
/// Once the filter has dropped this many bytes, only small inputs are put to it.
const MAX_DROPPED_BYTES: usize = 16 << 20;
/// Up to this point on the scale of sizes an input is small, and from that one it is about full size.
const SMALL_PERCENT: u64 = 60;
const FULL_PERCENT: u64 = 90;
const MAX_PARENT_BYTES: usize = 2000;

/// A way to make an input for a gap. All but the first are for a filter that drops most of what is drawn.
#[derive(Clone, Copy)]
enum Strategy {
    Draw,
    /// A small input with few kinds of value, or with a structure.
    Small,
    /// A legal input, changed a little.
    Mutate,
    /// A legal input's profile at full size.
    Grow,
    /// A legal input made long.
    Stretch,
}

/// Says whether an input that the declaration allows is legal.
type Keeps<'a> = &'a mut dyn FnMut(&[u8]) -> Result<bool>;

/// Where a case is missing.
pub(crate) struct Gap {
    /// How large the case should be, on the scale of `Generator::scaled_profile`.
    percent: u64,
    /// The shape in which a full-size case is tried first.
    profile: Option<GenerationProfile>,
    /// The tries and the work at the present size.
    tries: u32,
    work: u64,
    has_restarted: bool,
}

/// Gathers different legal inputs. What it finds depends only on the declaration, the seed and the filter's answers.
pub(crate) struct GapFiller<'a> {
    generator: &'a Generator,
    keeps: Keeps<'a>,
    seen: HashSet<blake3::Hash>,
    /// How many inputs have been put to the filter, and how many it kept.
    pub asked: usize,
    kept: usize,
    work: u64,
    dropped_bytes: usize,
    /// The small inputs that are known to be legal.
    parents: Vec<Generated>,
    /// For each `Strategy`, how many inputs it has found and how often it was tried.
    records: [(u64, u64); 5],
}

impl<'a> GapFiller<'a> {
    pub(crate) fn new(generator: &'a Generator, keeps: Keeps<'a>) -> Self {
        Self {
            generator,
            keeps,
            seen: HashSet::new(),
            asked: 0,
            kept: 0,
            work: 0,
            dropped_bytes: 0,
            parents: Vec::new(),
            records: Default::default(),
        }
    }

    /// Adds a legal input that others may be made from, if it is small.
    pub(crate) fn add_parent(&mut self, input: &[u8]) {
        self.parents.extend((input.len() <= MAX_PARENT_BYTES).then(|| self.generator.adopt(input)).flatten());
    }

    /// Whether the input is new and legal.
    fn takes(&mut self, input: &[u8]) -> Result<bool> {
        if self.seen.contains(&blake3::hash(input)) {
            return Ok(false);
        }
        let is_kept = (self.keeps)(input)?;
        Ok(self.note(input, is_kept))
    }

    /// Records the filter's answer about a new input, and gives that answer.
    pub(crate) fn note(&mut self, input: &[u8], is_kept: bool) -> bool {
        self.seen.insert(blake3::hash(input));
        self.asked += 1;
        self.kept += usize::from(is_kept);
        self.dropped_bytes += if is_kept { 0 } else { input.len() };
        is_kept
    }

    fn should_give_up(&self) -> bool {
        let most_work = if self.kept == 0 && self.asked == 0 { WORK_FOR_FIRST } else { MAX_WORK };
        self.work > most_work || self.asked > ASKS_FOR_FIRST.max(ASKS_PER_KEPT * self.kept)
    }

    /// Up to one input for each gap, the shortest first. The gaps take turns, so that none uses up the search.
    pub(crate) fn fill(&mut self, mut open: Vec<Gap>) -> Result<Vec<Vec<u8>>> {
        let mut found = Vec::new();
        let mut stream = FIRST_STREAM;
        while !open.is_empty() && !self.should_give_up() {
            for mut gap in std::mem::take(&mut open) {
                if self.should_give_up() {
                    break;
                }
                stream += 1;
                match self.attempt(&mut gap, stream)? {
                    Some(input) => found.push(input),
                    None if gap.goes_on(self.tries_for(&gap)) => open.push(gap),
                    None => {}
                }
            }
        }
        found.sort_by_key(Vec::len);
        Ok(found)
    }

    /// Only drawing makes an input of a middle size, so such a gap soon moves on where the filter keeps few draws.
    fn tries_for(&self, gap: &Gap) -> u32 {
        let (found, tried) = self.records[Strategy::Draw as usize];
        let is_middle = (SMALL_PERCENT + 1..FULL_PERCENT).contains(&gap.percent) && !self.generator.sizes.is_empty();
        if is_middle && self.kept * 2 < self.asked && found * 10 < tried { 2 } else { TRIES_PER_SIZE }
    }

    /// Picks among the strategies that suit the gap's size, each as often as it has been successful.
    fn strategy(&self, gap: &Gap, random: &mut Random) -> Strategy {
        use Strategy::*;
        let is_small = gap.percent <= SMALL_PERCENT || self.generator.sizes.is_empty();
        let suited: &[Strategy] = match (is_small, self.parents.is_empty()) {
            _ if self.kept * 2 >= self.asked => return Draw,
            (true, true) => &[Draw, Small],
            (true, false) => &[Draw, Small, Mutate],
            (false, false) if gap.percent >= FULL_PERCENT => &[Draw, Grow, Stretch],
            (false, _) => return Draw,
        };
        let weight = |strategy: Strategy| {
            let (found, tried) = self.records[strategy as usize];
            // A changed input is much like its parent, so a new one is worth more tries.
            1 + if matches!(strategy, Mutate) { 250 } else { 1000 } * (found + 1) / (tried + 2)
        };
        let mut drawn = random.up_to(suited.iter().copied().map(weight).sum::<u64>() - 1);
        let is_drawn = |strategy: &Strategy| drawn.checked_sub(weight(*strategy)).map(|rest| drawn = rest).is_none();
        suited.iter().copied().find(is_drawn).unwrap_or(Draw)
    }

    fn attempt(&mut self, gap: &mut Gap, stream: u64) -> Result<Option<Vec<u8>>> {
        let mut random = self.generator.random(stream);
        if self.dropped_bytes > MAX_DROPPED_BYTES && gap.percent > SMALL_PERCENT {
            gap.percent = SMALL_PERCENT;
            gap.profile = None;
        }
        let strategy = self.strategy(gap, &mut random);
        // The latest parents lie furthest from the first, so they are preferred.
        let count = self.parents.len().max(1);
        let parent = self.parents.get(random.below(count).max(random.below(count)));
        let derived = match strategy {
            Strategy::Draw => None,
            Strategy::Small => self.generator.small(stream),
            Strategy::Mutate => parent.and_then(|parent| self.generator.mutated(parent, stream)),
            Strategy::Grow => parent.and_then(|parent| self.generator.without_traces().grown(parent, stream)),
            Strategy::Stretch => parent.and_then(|parent| self.generator.without_traces().stretched(parent, stream)),
        };
        let (input, work) = match &derived {
            Some(derived) => (Some(derived.bytes.clone()), derived.bytes.len() as u64 / 4),
            None => self.draw(gap, stream, random),
        };
        self.work += work;
        gap.work += work;
        gap.tries += 1;
        self.records[strategy as usize].1 += 1;
        let Some(input) = input else { return Ok(None) };
        if !self.takes(&input)? {
            return Ok(None);
        }
        self.records[strategy as usize].0 += 1;
        match derived.filter(|derived| !derived.trace.is_empty() && input.len() <= MAX_PARENT_BYTES) {
            Some(derived) => self.parents.push(derived),
            None => self.add_parent(&input),
        }
        Ok(Some(input))
    }

    /// A new input of the gap's size, if the conditions admit one, and the work that it took.
    fn draw(&self, gap: &mut Gap, stream: u64, mut random: Random) -> (Option<Vec<u8>>, u64) {
        // Small inputs soon run out, so each try is larger. Where only the values grow, that costs nothing.
        let growth = if self.generator.sizes.is_empty() { 5 } else { 1 };
        let percent = (gap.percent + growth * u64::from(gap.tries)).min(100);
        let turn = if random.one_in(2) { 0 } else { stream as usize };
        let profile = gap.profile.take().unwrap_or_else(|| self.generator.scaled_profile(percent, turn, &mut random));
        let mut walk = Walk::new(&self.generator.layout);
        let is_drawn = self.generator.solve(&mut walk, &profile, random);
        (is_drawn.then_some(walk.bytes), walk.work)
    }
}

impl Gap {
    pub(crate) fn new(percent: u64, profile: Option<GenerationProfile>) -> Self {
        Self { percent, profile, tries: 0, work: 0, has_restarted: false }
    }

    /// Moves on to a smaller size once this one has had its share. False when there is none.
    fn goes_on(&mut self, most_tries: u32) -> bool {
        if self.tries < most_tries && self.work < WORK_PER_SIZE {
            return true;
        }
        self.tries = 0;
        self.work = 0;
        // A gap that began small has had few tries, and the smallest inputs may all be taken.
        if self.percent < SIZE_STEP && !std::mem::replace(&mut self.has_restarted, true) {
            self.percent = SMALL_PERCENT;
        }
        self.percent.checked_sub(SIZE_STEP).map(|smaller| self.percent = smaller).is_some()
    }
}
