//! Walking a repeat, round by round.

use super::{Entry, MAX_INPUT_BYTES, Rejection, Supplier, Walk};
use crate::{
    expr::{RepeatId, RepeatProgress},
    interval::Interval,
    layout::Item,
};

/// How much had been made when a round began.
#[derive(Clone, Copy)]
struct Checkpoint {
    bytes: usize,
    entries: usize,
    space_due: bool,
}

impl Walk<'_> {
    pub(super) fn repeat(&mut self, id: RepeatId, supplier: &mut impl Supplier) -> Result<(), Rejection> {
        let repeat = &self.layout.repeats[id];
        let rounds = self.begin_repeat(id)?;
        supplier.begin_repeat(self, id, rounds)?;
        for round in 0..rounds {
            self.retry_round(id, round, RepeatProgress::Running { round, rounds }, supplier)?;
        }
        self.known.progress[id] = RepeatProgress::Done;
        self.record(|| Entry::End(id));
        supplier.end_repeat();
        if let Some(sentinel) = &repeat.sentinel {
            supplier.sentinel(&sentinel.line)?;
            self.bytes.extend_from_slice(sentinel.line.as_bytes());
            self.end_line();
        }
        self.check(&repeat.checks)
    }

    /// Counts the rounds of a repeat that does not state them, by walking it until it `is_over`. Leaves nothing behind.
    pub(crate) fn count_rounds<S: Supplier>(
        &mut self,
        id: RepeatId,
        supplier: &mut S,
        is_over: impl Fn(&S, usize) -> bool,
    ) -> Result<usize, Rejection> {
        let start = self.checkpoint();
        self.clear_rounds(id);
        supplier.begin_repeat(self, id, 0)?;
        let mut rounds = 0;
        while !is_over(supplier, rounds) {
            self.retry_round(id, rounds, RepeatProgress::Waiting, supplier)?;
            rounds += 1;
        }
        supplier.end_repeat();
        self.rewind(start);
        self.forget(id, 0);
        Ok(rounds)
    }

    /// Walks one round until it is legal, or the supplier gives up.
    fn retry_round(
        &mut self,
        id: RepeatId,
        round: usize,
        progress: RepeatProgress,
        supplier: &mut impl Supplier,
    ) -> Result<(), Rejection> {
        let was_retrying = self.retrying;
        self.record(|| Entry::Round(id));
        supplier.begin_round(round);
        let start = self.checkpoint();
        for failures in 1.. {
            self.begin_round(id, round, progress);
            let outcome = self.round(id, round, supplier);
            self.retrying = was_retrying;
            match outcome {
                Ok(()) => break,
                Err(stop @ Rejection::TooLarge) => return Err(stop),
                Err(stop) => supplier.recover(self, id, failures, stop)?,
            }
            self.retrying = true;
            self.rewind(start);
        }
        self.end_rounds(id, 1);
        Ok(())
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint { bytes: self.bytes.len(), entries: self.trace.len(), space_due: self.space_due }
    }

    fn rewind(&mut self, checkpoint: Checkpoint) {
        self.bytes.truncate(checkpoint.bytes);
        self.space_due = checkpoint.space_due;
        self.trace.truncate(checkpoint.entries);
    }

    /// Resets a repeat, and gives its number of rounds.
    pub(crate) fn begin_repeat(&mut self, id: RepeatId) -> Result<usize, Rejection> {
        self.clear_rounds(id);
        self.count(&self.layout.repeats[id].rounds)
    }

    fn clear_rounds(&mut self, id: RepeatId) {
        self.layout.repeats[id].totals.iter().for_each(|(slot, _)| self.known.totals[*slot] = 0);
        self.keys.clear(id);
    }

    pub(crate) fn begin_round(&mut self, id: RepeatId, round: usize, progress: RepeatProgress) {
        if self.layout.looks_ahead() {
            self.forget(id, round);
        }
        self.known.progress[id] = progress;
        self.work += 1;
    }

    /// Makes all that a repeat holds unknown again, but for the items of the rounds before this one.
    fn forget(&mut self, id: RepeatId, round: usize) {
        let (layout, known) = (self.layout, &mut self.known);
        let repeat = &layout.repeats[id];
        known.values[repeat.fields.clone()].copy_from_slice(&layout.start.values[repeat.fields.clone()]);
        known.measures[repeat.fields.clone()].fill(None);
        known.progress[repeat.repeats.clone()].fill(RepeatProgress::Waiting);
        for with_items in layout.with_items.iter().filter(|field| repeat.fields.contains(field)) {
            let field = &layout.fields[*with_items];
            let items = &mut known.items[*with_items];
            items.big = None;
            items.counts.clear();
            if field.repeat == id && field.table().is_none() {
                items.known.truncate(round);
                items.position = Interval::point(round as i128 + 1);
            } else {
                items.known.clear();
                items.position = layout.start.items[*with_items].position;
            }
        }
    }

    /// Ends the current round, as if it had come `times` times.
    pub(crate) fn end_rounds(&mut self, id: RepeatId, times: usize) {
        for (slot, term) in &self.layout.repeats[id].totals {
            self.known.totals[*slot] += term.evaluate(&self.known).high * times as i128;
        }
    }

    fn round(&mut self, id: RepeatId, round: usize, supplier: &mut impl Supplier) -> Result<(), Rejection> {
        let repeat = &self.layout.repeats[id];
        let start = self.bytes.len();
        for item in &repeat.items {
            match *item {
                Item::Field(field) => self.field(field, round, supplier)?,
                Item::Repeat(inner) => self.repeat(inner, supplier)?,
                Item::LineEnd => {
                    supplier.end_line()?;
                    self.end_line();
                }
            }
        }
        if self.bytes.len() as u64 > MAX_INPUT_BYTES {
            return Err(Rejection::TooLarge);
        }
        if let Some(sentinel) = repeat.sentinel.as_ref().filter(|sentinel| sentinel.starts(&self.bytes[start..])) {
            return Err(self.broken(sentinel.condition));
        }
        if repeat.distinct.is_empty() {
            return supplier.end_round();
        }
        let keys = self.new_keys(id, start)?;
        supplier.end_round()?;
        self.add_keys(id, keys);
        Ok(())
    }
}
