//! Small changes to an input. A walk then makes the result legal again.

use super::{Generated, Generator, profile::with_digits, replay::Replay};
use crate::{
    expr::Expr,
    random::Random,
    walk::{Entry, Slot, Trace},
};

impl Generator {
    /// An input that differs from `parent` by a few changes.
    pub fn mutated(&self, parent: &Generated, stream: u64) -> Option<Generated> {
        let mut random = self.random(stream);
        let mut trace = parent.trace.clone();
        let is_moved = random.one_in(5) && self.move_all(&mut trace, &mut random).is_some();
        let changes = if is_moved { random.below(4) / 3 } else { random.pick(&[1, 1, 1, 2, 2, 3, 5]) };
        for _ in 0..changes {
            match random.below(8) {
                0 => self.change_rounds(&mut trace, &mut random),
                _ => self.change_values(&mut trace, &mut random),
            };
        }
        let longest = random.pick(&[4, 16, 64]);
        let mut replay = Replay::new(trace, random.below(longest));
        if random.one_in(8) {
            replay.forget(random.below(self.layout.fields.len().max(1)));
        }
        self.generate(parent.profile.clone(), replay, random)
    }

    /// `parent` with this one value changed.
    pub(crate) fn with_value(&self, parent: &Generated, slot: Slot, value: i64, stream: u64) -> Option<Generated> {
        let mut trace = parent.trace.clone();
        slot.set(&mut trace, value);
        self.generate(parent.profile.clone(), Replay::new(trace, usize::MAX), self.random(stream))
    }

    /// The numbers that are not sizes.
    fn amounts(&self, slots: &[Slot]) -> Vec<Slot> {
        let is_amount = |slot: &&Slot| self.is_number(slot.field) && !self.layout.fields[slot.field].is_size;
        slots.iter().filter(is_amount).copied().collect()
    }

    /// Scales or shifts all numbers alike, which keeps most relations between them.
    fn move_all(&self, trace: &mut Trace, random: &mut Random) -> Option<()> {
        let amounts = self.amounts(&Slot::all(trace));
        let most_factor =
            amounts.iter().map(|slot| slot.span.high() / slot.get(trace).saturating_abs().max(1)).min()?;
        let most_shift = amounts.iter().map(|slot| slot.span.high().saturating_sub(slot.get(trace))).min()?;
        let any_factor = 2 + random.up_to(with_digits(most_factor.unsigned_abs(), 50)) as i64;
        let (factor, shift) = match random.below(12) {
            0 => (most_factor.max(1), 0),
            1 => (1, most_shift),
            2..5 => (1, random.pick(&[-2, -1, 1, 2, 10])),
            5 if amounts[0].span.low < 0 => (-1, 0),
            _ => (random.pick(&[2, 3, any_factor, any_factor]), 0),
        };
        for slot in amounts {
            let moved = slot.get(trace).saturating_mul(factor).saturating_add(shift);
            slot.set(trace, moved);
        }
        Some(())
    }

    fn change_values(&self, trace: &mut Trace, random: &mut Random) -> Option<()> {
        let slots = Slot::all(trace);
        let slot = Slot::any(&slots, random)?;
        let value = slot.get(trace);
        if self.layout.fields[slot.field].is_size {
            slot.set(trace, slot.span.stepped(value, random.pick(&[-2, -1, -1, 1, 1, 1, 2, 3])));
            return Some(());
        }
        let is_number = self.is_number(slot.field);
        let amounts = self.amounts(&slots);
        let sibling = Slot::any_of(slot.field, &slots, random)?;
        let other = if is_number && random.one_in(2) { random.pick(&amounts) } else { sibling };
        let literals = &self.terms[slot.field].values;
        match random.below(12) {
            0 | 1 => slot.set(trace, other.get(trace)),
            2 | 3 => {
                slot.set(trace, other.get(trace));
                other.set(trace, value);
            }
            4 if !literals.is_empty() => slot.set(trace, random.pick(literals)),
            5 if is_number => slot.set(trace, random.pick(&[value / 2, value.saturating_mul(2), 0])),
            5..8 if slot.span.last <= 1000 => slot.set(trace, slot.span.at(random.up_to(slot.span.last))),
            _ => slot.set(trace, slot.span.stepped(value, random.pick(&[-3, -2, -1, -1, -1, 1, 1, 1, 2, 3]))),
        }
        Some(())
    }

    /// Drops, doubles or moves one round of a repeat.
    fn change_rounds(&self, trace: &mut Trace, random: &mut Random) -> Option<()> {
        let is_start = |index: &usize| *index > 0 && matches!(trace[*index], Entry::Round(_));
        let starts: Vec<usize> = (0..trace.len()).filter(is_start).collect();
        let start = (!starts.is_empty()).then(|| random.pick(&starts))?;
        let Entry::Round(repeat) = trace[start] else { return None };
        let is_end = |index: &usize| matches!(trace[*index], Entry::Round(id) | Entry::End(id) if id == repeat);
        let end = (start + 1..trace.len()).find(is_end)?;
        let change = random.pick(&[-1, 0, 1]);
        let round: Trace = if change == 1 { trace[start..end].to_vec() } else { trace.drain(start..end).collect() };
        if change >= 0 {
            let last = (start..trace.len()).find(|index| matches!(trace[*index], Entry::End(id) if id == repeat))?;
            let place = if change == 1 && random.one_in(2) { start } else { last };
            trace.splice(place..place, round);
        }
        let Expr::Value(size) = self.layout.repeats[repeat].rounds else { return None };
        let count = trace[..start].iter_mut().rev().find_map(|entry| match entry {
            Entry::Number { field, value, .. } if *field == size => Some(value),
            _ => None,
        })?;
        *count += change;
        Some(())
    }
}
