//! Keeps the rounds of a repeat distinct.
//!
//! The test is on the bytes of a round's key. Keys of single values are also moved to free ones, so that even a
//! repeat that needs every possible key can be drawn.

use super::{Rejection, Walk, used_values::UsedValues};
use crate::{
    expr::{FieldId, RepeatId},
    layout::{Distinct, Layout, Pick},
    random::scattered,
    span::Span,
};
use indexmap::IndexSet;
use std::ops::Range;

/// How many free values a condition may refuse before the round is left to fail.
const TRIES: usize = 16;

#[derive(Default)]
pub(crate) struct SeenKeys {
    /// The keys seen so far, by repeat and by key. Empty if the layout has no key.
    seen: Vec<Vec<KeySet>>,
    /// For each field of a key, where it was last written.
    pub written: Vec<Range<usize>>,
    /// For each field of an adjustable key, the span that it had when it was last written.
    spans: Vec<Option<Span>>,
}

#[derive(Default)]
struct KeySet {
    /// The key of each round so far.
    keys: IndexSet<Vec<u8>>,
    /// For each beginning of a key, the next values that lead to no free key.
    taken: UsedValues,
}

impl SeenKeys {
    pub(super) fn new(layout: &Layout) -> Self {
        if layout.repeats.iter().all(|repeat| repeat.distinct.is_empty()) {
            return Self::default();
        }
        let seen = layout.repeats.iter().map(|repeat| repeat.distinct.iter().map(|_| KeySet::default()).collect());
        Self { seen: seen.collect(), written: vec![0..0; layout.fields.len()], spans: vec![None; layout.fields.len()] }
    }

    pub(crate) fn round_with(&self, pick: Pick, key: &[u8]) -> Option<i64> {
        self.seen[pick.repeat][pick.key].keys.get_index_of(key).map(|index| index as i64 + 1)
    }

    /// The inverse of `round_with`.
    pub(crate) fn key_of(&self, pick: Pick, round: i64) -> &[u8] {
        &self.seen[pick.repeat][pick.key].keys[round as usize - 1]
    }

    pub(super) fn clear(&mut self, repeat: RepeatId) {
        if let Some(seen) = self.seen.get_mut(repeat) {
            seen.fill_with(KeySet::default);
        }
    }
}

impl Walk<'_> {
    fn value_of(&self, field: FieldId) -> i64 {
        self.known.values[field].low as i64
    }

    /// The number of the set that follows these values of a key.
    fn set_after(&self, beginning: &[FieldId]) -> u64 {
        beginning.iter().fold(0, |set: u64, field| scattered(set ^ self.value_of(*field) as u64).wrapping_add(1))
    }

    /// A value close to `value` with which the round can still be new.
    pub(super) fn unused_near(&mut self, id: FieldId, span: Span, mut value: i64) -> i64 {
        let repeat = self.layout.fields[id].repeat;
        self.keys.spans[id] = Some(span);
        for (nth, key) in self.layout.repeats[repeat].distinct.iter().enumerate().filter(|(_, key)| key.is_adjustable) {
            let Some(level) = key.fields.iter().position(|field| *field == id) else { continue };
            let set = self.set_after(&key.fields[..level]);
            for _ in 0..TRIES {
                let Some(free) = self.keys.seen[repeat][nth].taken.free_near(set, span, value) else {
                    self.take(repeat, nth, &key.fields[..level]);
                    break;
                };
                if free == value || self.admits(id, free) {
                    value = free;
                    break;
                }
                self.keys.seen[repeat][nth].taken.insert(set, free, span.step);
            }
        }
        value
    }

    /// Notes that no free key begins with the present values of `fields`.
    fn take(&mut self, repeat: RepeatId, nth: usize, fields: &[FieldId]) {
        let [beginning @ .., last] = fields else { return };
        let Some(span) = self.keys.spans[*last] else { return };
        let (set, value) = (self.set_after(beginning), self.value_of(*last));
        let taken = &mut self.keys.seen[repeat][nth].taken;
        taken.insert(set, value, span.step);
        if taken.free_near(set, span, value).is_none() {
            self.take(repeat, nth, beginning);
        }
    }

    /// The keys of the round that was written from `start` on, unless an earlier round had one of them.
    pub(super) fn new_keys(&mut self, repeat: RepeatId, start: usize) -> Result<Vec<Vec<u8>>, Rejection> {
        let mut keys = Vec::new();
        for (nth, distinct) in self.layout.repeats[repeat].distinct.iter().enumerate() {
            let key = self.key(distinct, start);
            if self.keys.seen[repeat][nth].keys.contains(&key) {
                return Err(self.broken(distinct.condition));
            }
            keys.push(key);
        }
        Ok(keys)
    }

    fn key(&self, distinct: &Distinct, start: usize) -> Vec<u8> {
        if distinct.fields.is_empty() {
            return self.bytes[start..].to_vec();
        }
        let parts = distinct.fields.iter().map(|field| &self.bytes[self.keys.written[*field].clone()]);
        parts.collect::<Vec<_>>().join(&0)
    }

    pub(super) fn add_keys(&mut self, repeat: RepeatId, keys: Vec<Vec<u8>>) {
        for (nth, key) in keys.into_iter().enumerate() {
            self.keys.seen[repeat][nth].keys.insert(key);
            let distinct = &self.layout.repeats[repeat].distinct[nth];
            if distinct.is_adjustable {
                self.take(repeat, nth, &distinct.fields);
            }
        }
    }
}
