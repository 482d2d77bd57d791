//! An input's values by field, to be given to a walk again after an edit.

use crate::{
    expr::{FieldId, RepeatId, RepeatProgress},
    layout::{Layout, ROOT, Role},
    table::TableFrame,
    walk::{Entry, Trace, Walk},
};
use std::collections::{HashMap, VecDeque};

/// Each field's values in order. It need not fit the layout: the walk asks for what it needs.
#[derive(Default)]
pub(super) struct Replay {
    entries: HashMap<FieldId, VecDeque<Entry>>,
    /// A table whose size has changed gains or loses its rows and columns here, or else at its end.
    pivot: usize,
    /// Whether, in place of that, each row and column is repeated where it stands.
    is_stretched: bool,
    repeats: Vec<StretchedRepeat>,
}

/// A repeat each of whose recorded rounds stands for an equal share of those that the walk makes.
struct StretchedRepeat {
    id: RepeatId,
    rounds: Vec<Trace>,
    /// The walk's round whose values are in the replay.
    loaded: Option<usize>,
}

impl Replay {
    pub(super) fn new(trace: Trace, pivot: usize) -> Self {
        let mut replay = Self { pivot, ..Self::default() };
        replay.add(trace);
        replay
    }

    /// A replay at any size, in which the trace's items and outermost rounds each make a run.
    pub(super) fn stretched(trace: &Trace, layout: &Layout) -> Self {
        let mut replay = Self { is_stretched: true, ..Self::new(trace.clone(), 0) };
        for (id, repeat) in layout.repeats.iter().enumerate() {
            let is_outermost = repeat.parent.is_some_and(|parent| layout.outside_choices(parent) == ROOT);
            if !is_outermost || !matches!(repeat.role, Role::Lines | Role::List) {
                continue;
            }
            let end = trace.iter().position(|entry| matches!(entry, Entry::End(ended) if *ended == id));
            let Some(end) = end else { continue };
            let parts = trace[..end].split(|entry| matches!(entry, Entry::Round(begun) if *begun == id));
            let rounds: Vec<Trace> = parts.skip(1).map(<[Entry]>::to_vec).collect();
            if !rounds.is_empty() {
                replay.repeats.push(StretchedRepeat { id, rounds, loaded: None });
            }
        }
        replay
    }

    fn add(&mut self, trace: Trace) {
        for entry in trace {
            if let Some((field, _)) = entry.values() {
                self.entries.entry(field).or_default().push_back(entry);
            }
        }
    }

    /// Loads the values of a stretched repeat's round, when the walk has begun another.
    pub(super) fn follow(&mut self, walk: &Walk) {
        for nth in 0..self.repeats.len() {
            let repeat = &mut self.repeats[nth];
            let RepeatProgress::Running { round, rounds } = walk.known.progress[repeat.id] else { continue };
            if repeat.loaded.replace(round) != Some(round) {
                let values = repeat.rounds[round * repeat.rounds.len() / rounds].clone();
                walk.layout.repeats[repeat.id].fields.clone().for_each(|field| self.forget(field));
                self.add(values);
            }
        }
    }

    pub(super) fn forget(&mut self, field: FieldId) {
        self.entries.remove(&field);
    }

    pub(super) fn number(&mut self, field: FieldId) -> Option<i64> {
        let Entry::Number { value, .. } = self.entries.get_mut(&field)?.pop_front()? else { return None };
        Some(value)
    }

    /// The rows of the field's next table. Only a stretched replay makes them as many as `wanted`.
    pub(super) fn rows(&mut self, field: FieldId, wanted: usize) -> Option<Vec<Vec<i64>>> {
        let Entry::Table { frame, cells, .. } = self.entries.get_mut(&field)?.pop_front()? else { return None };
        let rows: Vec<Vec<i64>> = cells.chunks(frame.columns).map(<[i64]>::to_vec).collect();
        if !self.is_stretched {
            return Some(rows);
        }
        (0..wanted).map(|index| Some(rows[self.origin(index, rows.len(), wanted)?].clone())).collect()
    }

    /// The cells of `frame`, with None where it has grown.
    pub(super) fn table(&mut self, field: FieldId, frame: &TableFrame) -> Option<Vec<Option<i64>>> {
        let Entry::Table { frame: old, cells, .. } = self.entries.get_mut(&field)?.pop_front()? else { return None };
        let cell = |index: usize| {
            let row = self.origin(index / frame.columns, old.rows, frame.rows)?;
            let column = self.origin(index % frame.columns, old.columns, frame.columns)?;
            cells.get(row * old.columns + column).copied()
        };
        Some((0..frame.cells()).map(cell).collect())
    }

    /// Where the item at `index` of `new` stood when there were `old`.
    fn origin(&self, index: usize, old: usize, new: usize) -> Option<usize> {
        if self.is_stretched {
            return (old > 0).then(|| index * old / new);
        }
        let pivot = self.pivot.min(old).min(new);
        if index < pivot {
            return Some(index);
        }
        (index + old).checked_sub(new).filter(|origin| *origin >= pivot)
    }
}
