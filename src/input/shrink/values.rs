//! Attempts that leave simpler values.

use super::{Shrinker, distance, fit};
use crate::input::{
    span::Span,
    table::Rule,
    walk::{Entry, Trace},
};

/// Each takes dozens of runs to search, which pays only in an input that a person would read.
const MOST_SEARCHED: usize = 64;

/// A value that is neither a size nor a node.
#[derive(Clone, Copy)]
pub(super) struct Place {
    entry: usize,
    cell: usize,
    pub span: Span,
    value: i64,
}

impl Place {
    pub fn set(&self, trace: &mut Trace, new: i64) {
        match trace.get_mut(self.entry) {
            Some(Entry::Number { value, .. }) => *value = new,
            Some(Entry::Table { cells, .. }) if self.cell < cells.len() => cells[self.cell] = new,
            _ => {}
        }
    }

    /// The value that is this far from the simplest, on the same side as the present one.
    fn at_distance(&self, distance: u64) -> i64 {
        let origin = self.span.origin();
        self.span.at(if self.value < self.span.at(origin) { origin - distance } else { origin + distance })
    }
}

impl Shrinker<'_> {
    pub(super) fn places(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for (entry, recorded) in self.best.trace.iter().enumerate() {
            match recorded {
                Entry::Number { field, span, value } if !self.layout.fields[*field].is_size => {
                    places.push(Place { entry, cell: 0, span: *span, value: *value });
                }
                Entry::Table { frame, cells, .. } => {
                    let values = cells.iter().enumerate().filter(|(cell, _)| !frame.is_node(*cell));
                    places.extend(values.map(|(cell, value)| Place { entry, cell, span: frame.span, value: *value }));
                }
                _ => {}
            }
        }
        places
    }

    pub(super) fn simplify_values(&mut self) {
        let places = self.places();
        self.in_pieces(
            |_| (places.len(), places.len()),
            |shrinker, start, length| {
                let piece = &places[start..start + length];
                shrinker.attempt(0, |trace| piece.iter().for_each(|place| place.set(trace, place.at_distance(0))))
            },
        );
        self.each_entry(Self::keep_only_order);
        if places.len() > MOST_SEARCHED {
            return;
        }
        for nth in 0..places.len() {
            // A failure often needs two values to stay equal.
            for together in [true, false] {
                let places = self.places();
                let Some(place) = places.get(nth) else { return };
                let equal: Vec<Place> = places.iter().filter(|other| other.value == place.value).copied().collect();
                if !together || equal.len() > 1 {
                    self.search(place, if together { &equal } else { std::slice::from_ref(place) });
                }
            }
        }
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
    fn search(&mut self, leader: &Place, moved: &[Place]) {
        let mut fails_at = |distance: u64| {
            self.attempt(0, |trace| moved.iter().for_each(|place| place.set(trace, leader.at_distance(distance))))
        };
        let present = distance(leader.span, leader.value);
        let probes = [0, 1, 2, 3, present / 2, present.saturating_sub(1), present.saturating_sub(2)];
        let Some(mut failing) = probes.into_iter().find(|probe| *probe < present && fails_at(*probe)) else { return };
        let mut passing = 3;
        while failing > passing + 1 {
            let middle = passing + (failing - passing) / 2;
            if fails_at(middle) { failing = middle } else { passing = middle }
        }
    }
}
