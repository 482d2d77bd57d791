//! Attempts that leave simpler values.

use super::{Shrinker, fit};
use crate::{
    layout::{Field, Kind, ROOT},
    span::Span,
    table::Rule,
    walk::{Entry, Slot},
};
use itertools::Itertools;

/// A value that is not a size, a node or the kind of a line.
#[derive(Clone, Copy)]
pub(super) struct ValuePlace {
    pub slot: Slot,
    value: i64,
    /// The value's decimal places.
    decimals: u32,
}

impl ValuePlace {
    /// How many steps the value is from the simplest.
    fn distance(&self) -> u64 {
        self.slot.span.index_near(self.value).abs_diff(self.slot.span.origin())
    }

    /// This place with only the multiples of `unit` in its span, if its value is one of them.
    fn coarse(mut self, unit: i64) -> Option<Self> {
        let whole = self.slot.span;
        let low = whole.low.checked_add((unit - whole.low.rem_euclid(unit)) % unit)?;
        let span = Span::new(low, whole.high(), unit as u64)?;
        let is_multiple = whole.step == 1 && span.contains(self.value);
        self.slot.span = span;
        is_multiple.then_some(self)
    }

    /// The value that is this far from the simplest, on the same side as the present one.
    fn at_distance(&self, distance: u64) -> i64 {
        let (span, origin) = (self.slot.span, self.slot.span.origin());
        span.at(if self.value < span.at(origin) { origin - distance } else { origin + distance })
    }
}

impl Shrinker<'_> {
    pub(super) fn places(&self) -> Vec<ValuePlace> {
        let place = |slot: Slot| {
            let field = &self.layout.fields[slot.field];
            let is_value = !slot.is_node && !field.is_size && !matches!(field.kind, Kind::Choice);
            is_value.then(|| ValuePlace { slot, value: slot.get(&self.best.trace), decimals: field.notation.places() })
        };
        Slot::each(&self.best.trace).filter_map(place).collect()
    }

    /// Attempts to give each of `places` a new value.
    fn attempt_values(&mut self, places: &[ValuePlace], new: impl Fn(&ValuePlace) -> i64) -> bool {
        self.attempt(0, |trace| places.iter().for_each(|place| place.slot.set(trace, new(place))))
    }

    pub(super) fn simplify_values(&mut self) {
        let places = self.places();
        self.remove_chunks(
            |_| (places.len(), places.len()),
            |shrinker, start, length| shrinker.attempt_values(&places[start..][..length], |place| place.at_distance(0)),
        );
        self.each_entry(Self::keep_only_order);
        self.round_all();
        // In a long input the time may run out, so the values that stand alone come first.
        let mut places = self.places();
        let is_scalar = |field: &Field| field.repeat == ROOT && field.table().is_none();
        let (scalar, others): (Vec<usize>, Vec<usize>) =
            (0..places.len()).partition(|nth| is_scalar(&self.layout.fields[places[*nth].slot.field]));
        for nth in scalar.into_iter().chain(others) {
            if self.out_of_time() {
                return;
            }
            let before = self.best.cost;
            let Some(&place) = places.get(nth).filter(|place| place.decimals > 0 || place.distance() > 0) else {
                continue;
            };
            // A failure often needs two values to stay equal.
            let equal: Vec<ValuePlace> = places.iter().filter(|other| other.value == place.value).copied().collect();
            if equal.len() > 1 {
                self.search_round_values(nth, &equal);
            }
            self.search_round_values(nth, &[place]);
            if self.best.cost != before {
                places = self.places();
            }
        }
    }

    /// Rounds every decimal at once, to as few places as the failure allows.
    fn round_all(&mut self) {
        let mut places = self.places();
        places.retain(|place| place.decimals > 0);
        for kept in 0..places.iter().map(|place| place.decimals).max().unwrap_or(0) {
            let round = |place: &ValuePlace| {
                roundings(place, 10i64.pow(place.decimals.saturating_sub(kept))).next().unwrap_or(place.value)
            };
            if self.attempt_values(&places, round) {
                return;
            }
        }
    }

    /// Gives `moved` as few decimal places as the failure allows, and then searches among such values.
    fn search_round_values(&mut self, leader: usize, moved: &[ValuePlace]) {
        let Some(mut leader) = self.places().get(leader).copied() else { return };
        for unit in (1..=leader.decimals).rev().map(|dropped| 10i64.pow(dropped)) {
            let mut fails_at = |value: i64| self.attempt_values(moved, |_| value);
            if let Some(value) = roundings(&leader, unit).find(|value| *value == leader.value || fails_at(*value)) {
                leader.value = value;
                leader = leader.coarse(unit).unwrap_or(leader);
                break;
            }
        }
        self.search(&leader, moved);
    }

    fn keep_only_order(&mut self, index: usize) {
        if matches!(&self.best.trace[index], Entry::Table { frame, .. } if matches!(frame.rule, Rule::Sequence { .. }))
        {
            self.attempt(0, |trace| {
                if let Entry::Table { frame, cells, .. } = &mut trace[index] {
                    *cells = fit::ranked(cells, frame.span);
                }
            });
        }
    }

    /// Moves `moved` as near to the simplest value of `leader` as the failure allows.
    fn search(&mut self, leader: &ValuePlace, moved: &[ValuePlace]) {
        let mut fails_at = |distance: u64| self.attempt_values(moved, |_| leader.at_distance(distance));
        let present = leader.distance();
        // A failure need not hold for all values past some point, so round ones and the last digits are tried too.
        let powers = (1..20).map(|exponent| 10u64.pow(exponent)).take_while(|power| *power < present);
        let probes = powers.flat_map(|power| [power, present % power]).chain(0..=8);
        let probes = probes.chain([present / 10, present / 2, present.saturating_sub(2), present.saturating_sub(1)]);
        let probes: Vec<u64> = probes.filter(|probe| *probe < present).sorted_unstable().dedup().collect();
        let Some(first) = probes.iter().position(|probe| fails_at(*probe)) else { return };
        let mut failing = probes[first];
        let mut passing = probes[first.saturating_sub(1)];
        while failing > passing + 1 {
            let middle = passing + (failing - passing) / 2;
            if fails_at(middle) { failing = middle } else { passing = middle }
        }
    }
}

/// The multiples of `unit` on either side of the place's value that its span has, the nearer first.
fn roundings(place: &ValuePlace, unit: i64) -> impl Iterator<Item = i64> + use<> {
    let below = place.value.saturating_sub(place.value.rem_euclid(unit));
    let mut sides = [below, below.saturating_add(unit)];
    sides.sort_by_key(|side| side.abs_diff(place.value));
    let span = place.slot.span;
    sides.into_iter().filter(move |side| span.contains(*side))
}
