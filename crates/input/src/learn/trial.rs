//! One step of the search: a few related inputs, put to the reference.

use super::{
    answer::{self, AnswerSummary},
    reference::{Answered, Budget, Coverage, MILLISECOND, Reference, Reply, SECOND},
};
use crate::{
    generate::{BoundaryTarget, Generated, Generator, Slot},
    random::{Random, hash_of},
};
use anyhow::Result;
use grade_base::progress::{Progress, lock};
use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
};

/// This many values are moved in search of another behaviour.
const MOVES: usize = 4;
/// A trial asks no more once it has cost this much.
const MAX_WORK: u64 = 200 * MILLISECOND;
/// The work that a run counts for if it was stopped for its time.
const TOO_SLOW_WORK: u64 = 2 * SECOND;

pub(super) enum Trial {
    Small,
    Mutate(Arc<Evaluated>),
    /// Meets the target, from this input or else a new one, and tries one step to each side.
    Boundary(BoundaryTarget, Option<Arc<Evaluated>>),
    /// Moves values until the reference behaves otherwise, and finds the two inputs on either side.
    Bisect(Arc<Evaluated>),
    Given(Box<Generated>),
    /// Gets the answer that a case is stored with.
    Answer(Vec<u8>),
    /// Makes the `nth` input at full size, and gets that answer for it.
    Large(usize),
    /// As `Large`, with an input made from a small one.
    Grown(Arc<Evaluated>),
    Stretched(Arc<Evaluated>),
    /// Only finds the reference's work on the input.
    Weigh(Vec<u8>),
}

/// A small input, and what the reference did with it.
pub(super) struct Evaluated {
    pub input: Generated,
    pub answer: Vec<u8>,
    pub summary: AnswerSummary,
    /// Whether the answer is that of `Reference::measure`, and may not be kept.
    pub is_measured: bool,
    /// Each counter that the run raised, with a rough class of its count.
    pub features: Vec<u64>,
    /// A hash of the answer's form and of which counters the run raised.
    pub behaviour: u64,
    pub work: u64,
}

impl Evaluated {
    pub(super) fn bytes(&self) -> usize {
        self.input.bytes.len() + self.answer.len()
    }
}

#[derive(Default)]
pub(super) struct TrialResult {
    pub tried: Vec<Evaluated>,
    /// The result of `Trial::Answer`, and of a trial at full size.
    pub answered: Option<Answered>,
    /// Set when the behaviour changes between the inputs tried. It is equal for changes of the same kind.
    pub edge: Option<u64>,
    pub is_bisection: bool,
    pub was_too_slow: bool,
    /// The small inputs that were put to the reference.
    pub asked: Vec<blake3::Hash>,
    /// How many inputs got no answer.
    pub dropped: usize,
    /// The length of a large input.
    pub bytes: usize,
    pub work: u64,
}

/// What all trials share with the code that plans them.
pub(super) struct Context<'a> {
    pub generator: &'a Generator,
    /// For large inputs, whose traces would take many times their memory.
    pub untraced: Generator,
    pub budget: Budget,
    pub progress: &'a Progress,
    /// The small inputs of the batches that are done, with those that were not legal.
    pub known: Mutex<HashSet<blake3::Hash>>,
    /// The inputs that are cases already.
    pub taken: &'a HashSet<blake3::Hash>,
}

struct Run<'a> {
    context: &'a Context<'a>,
    generator: &'a Generator,
    reference: &'a mut dyn Reference,
    random: Random,
    result: TrialResult,
}

impl Trial {
    pub(super) fn run(self, stream: u64, context: &Context, reference: &mut dyn Reference) -> Result<TrialResult> {
        let Context { generator, untraced, .. } = context;
        let result = TrialResult { is_bisection: matches!(self, Self::Bisect(_)), ..TrialResult::default() };
        let mut run = Run { context, generator, reference, random: generator.random(stream), result };
        let stream = run.random.bits();
        match self {
            Self::Small => run.single(generator.small(stream))?,
            Self::Mutate(parent) => run.single(generator.mutated(&parent.input, stream))?,
            Self::Boundary(target, base) => run.boundary(target, base.as_deref())?,
            Self::Bisect(parent) => run.cross(&parent)?,
            Self::Given(input) => run.single(Some(*input))?,
            Self::Answer(input) => run.answer(input)?,
            Self::Large(nth) => run.large(untraced.large(nth))?,
            Self::Grown(parent) => run.large(untraced.grown(&parent.input, stream))?,
            Self::Stretched(parent) => run.large(untraced.stretched(&parent.input, stream))?,
            Self::Weigh(input) => {
                run.result.work = match run.reference.measure(&input)? {
                    Reply::Measured(_, coverage) => coverage.work,
                    Reply::TooSlow => TOO_SLOW_WORK,
                    Reply::Answer(_) | Reply::None => 0,
                };
            }
        }
        Ok(run.result)
    }
}

impl Run<'_> {
    /// Accounts for a reply, and gives its answer and coverage.
    fn received(&mut self, reply: Reply) -> Option<(Vec<u8>, Option<Coverage>)> {
        match reply {
            Reply::Answer(answer) => return Some((answer, None)),
            Reply::Measured(answer, coverage) => {
                self.result.work = self.result.work.saturating_add(coverage.work);
                return Some((answer, Some(coverage)));
            }
            Reply::None => self.result.dropped += 1,
            Reply::TooSlow => self.result.was_too_slow = true,
        }
        None
    }

    fn answer(&mut self, input: Vec<u8>) -> Result<()> {
        let reply = self.reference.answer(&input)?;
        self.result.answered = self.received(reply).map(|(answer, _)| Answered { input, answer });
        Ok(())
    }

    fn large(&mut self, input: Option<Generated>) -> Result<()> {
        let Some(input) = input.filter(|input| !self.context.taken.contains(&blake3::hash(&input.bytes))) else {
            return Ok(());
        };
        self.result.bytes = input.bytes.len();
        self.answer(input.bytes)
    }

    fn ask(&mut self, input: Option<Generated>) -> Result<Option<Evaluated>> {
        let Some(input) = input.filter(|_| !self.result.was_too_slow && self.result.work < MAX_WORK) else {
            return Ok(None);
        };
        let reply = self.reference.measure(&input.bytes)?;
        self.result.asked.push(blake3::hash(&input.bytes));
        let Some((answer, coverage)) = self.received(reply) else { return Ok(None) };
        let summary = AnswerSummary::of(&answer, &self.generator.vocabulary);
        let is_measured = coverage.is_some();
        let Coverage { counts, work } = coverage.unwrap_or_default();
        let raised = || (0u64..).zip(&counts).filter(|(_, count)| **count > 0);
        // Once, twice, a few times and often are told apart.
        let features =
            raised().map(|(counter, count)| 4 * counter + u64::from((2 * count - 1).ilog2().min(3))).collect();
        let behaviour = hash_of(raised().map(|(counter, _)| counter).chain([summary.form]).map(u64::cast_signed));
        Ok(Some(Evaluated { input, answer, summary, is_measured, features, behaviour, work }))
    }

    fn is_known(&self, input: &Generated) -> bool {
        lock(&self.context.known).contains(&blake3::hash(&input.bytes))
    }

    fn single(&mut self, input: Option<Generated>) -> Result<()> {
        let tried = self.ask(input.filter(|input| !self.is_known(input)))?;
        self.result.tried.extend(tried);
        Ok(())
    }

    fn boundary(&mut self, target: BoundaryTarget, base: Option<&Evaluated>) -> Result<()> {
        let fresh = self.generator.small(self.random.bits());
        let Some(base) = base.map(|tried| &tried.input).or(fresh.as_ref()) else { return Ok(()) };
        let Some((mut input, slot)) = self.generator.meeting(target, base, &mut self.random) else { return Ok(()) };
        if self.is_known(&input) && self.generator.sizes.len() + self.generator.values.len() > 1 {
            return Ok(());
        }
        input.label = Some(target.label());
        let value = slot.get(&input.trace);
        let stream = self.random.bits();
        let beside = |steps| self.generator.with_value(&input, slot, slot.span.stepped(value, steps), stream);
        for each in [beside(-1), beside(1), Some(input)] {
            let tried = self.ask(each)?;
            self.result.tried.extend(tried);
        }
        if let [below, above, at] = &self.result.tried[..]
            && below.input.bytes != at.input.bytes
            && above.input.bytes != at.input.bytes
            && (below.behaviour != above.behaviour || answer::bends([below.summary, at.summary, above.summary]))
        {
            self.result.edge =
                Some(hash_of([target.label(), below.summary.form, above.summary.form].map(u64::cast_signed)));
        }
        Ok(())
    }

    /// Moves one value after another the same way, until the reference's behaviour changes.
    fn cross(&mut self, parent: &Evaluated) -> Result<()> {
        let goes_down = self.random.one_in(2);
        let mut latest: Option<Evaluated> = None;
        for _ in 0..MOVES {
            let from = latest.as_ref().unwrap_or(parent);
            let Some(slot) = Slot::any(&Slot::all(&from.input.trace), &mut self.random) else { break };
            let near = slot.span.index_near(slot.get(&from.input.trace));
            let distance = self.distance(slot, &from.input);
            let far = if goes_down { near.saturating_sub(distance) } else { near.saturating_add(distance) };
            let far = far.min(slot.span.last);
            let moved = self.generator.with_value(&from.input, slot, slot.span.at(far), self.random.bits());
            let Some(moved) = self.ask(moved.filter(|_| far != near))? else { continue };
            if moved.behaviour != from.behaviour {
                return self.bisect(from, slot, [near, far], moved);
            }
            latest = Some(moved);
        }
        self.result.tried.extend(latest);
        Ok(())
    }

    /// Between the slot's indexes in `parent` and in `outside`, on which the reference behaves differently.
    fn bisect(
        &mut self,
        parent: &Evaluated,
        slot: Slot,
        [mut near, mut far]: [u64; 2],
        mut outside: Evaluated,
    ) -> Result<()> {
        let stream = self.random.bits();
        let generator = self.generator;
        let at = |index: u64| generator.with_value(&parent.input, slot, slot.span.at(index), stream);
        let mut inside = None;
        while near.abs_diff(far) > 1 && generator.is_number(slot.field) {
            let middle = near.midpoint(far);
            let Some(tried) = self.ask(at(middle))? else { return Ok(()) };
            if tried.behaviour == parent.behaviour {
                near = middle;
                inside = Some(tried);
            } else {
                far = middle;
                outside = tried;
            }
        }
        if inside.is_none() {
            inside = self.ask(at(near))?;
        }
        let kind = [slot.field as u64, u64::from(near < far), parent.behaviour, outside.behaviour];
        self.result.edge = Some(hash_of(kind.map(u64::cast_signed)));
        self.result.tried.extend(inside.into_iter().chain([outside]));
        Ok(())
    }

    /// How far to move a value, in steps. Mostly no more than a few times a scalar value, so that the input stays cheap.
    fn distance(&mut self, slot: Slot, parent: &Generated) -> u64 {
        let magnitude = slot.get(&parent.trace).unsigned_abs() / slot.span.step;
        let farthest = match self.random.below(8) {
            _ if self.generator.layout.fields[slot.field].is_size => 3,
            0..4 if !self.generator.is_scalar(slot.field) => slot.span.last.saturating_mul(2),
            0 => slot.span.last >> self.random.up_to(slot.span.last.max(1).ilog2().into()),
            _ => magnitude.saturating_mul(2).saturating_add(16),
        };
        1 + self.random.up_to(farthest.min(u64::MAX - 1))
    }
}
