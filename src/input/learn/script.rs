//! An input's values by field, to be given to a walk again after an edit.

use crate::input::{
    expr::FieldId,
    table::Frame,
    walk::{Entry, Trace},
};
use std::collections::{HashMap, VecDeque};

/// Each field's values in order. It need not fit the layout: the walk asks for what it needs.
#[derive(Default)]
pub struct Script {
    numbers: HashMap<FieldId, VecDeque<i64>>,
    tables: HashMap<FieldId, VecDeque<(Frame, Vec<i64>)>>,
    /// A table whose size has changed gains or loses its rows and columns here, or else at its end.
    pivot: usize,
}

impl Script {
    pub fn new(trace: Trace, pivot: usize) -> Self {
        let mut script = Self { pivot, ..Self::default() };
        for entry in trace {
            match entry {
                Entry::Number { field, value, .. } => script.numbers.entry(field).or_default().push_back(value),
                Entry::Table { field, frame, cells } => {
                    script.tables.entry(field).or_default().push_back((*frame, cells));
                }
                Entry::Round(_) | Entry::End(_) => {}
            }
        }
        script
    }

    /// All of a trace but one field's values.
    pub fn without(trace: Trace, field: FieldId) -> Self {
        let mut script = Self::new(trace, usize::MAX);
        script.forget(field);
        script
    }

    pub fn forget(&mut self, field: FieldId) {
        self.numbers.remove(&field);
        self.tables.remove(&field);
    }

    pub fn number(&mut self, field: FieldId) -> Option<i64> {
        self.numbers.get_mut(&field)?.pop_front()
    }

    pub fn rows(&mut self, field: FieldId) -> Option<Vec<Vec<i64>>> {
        let (frame, cells) = self.tables.get_mut(&field)?.pop_front()?;
        Some(cells.chunks(frame.columns).map(<[i64]>::to_vec).collect())
    }

    /// The cells of `frame`, with None where it has grown.
    pub fn table(&mut self, field: FieldId, frame: &Frame) -> Option<Vec<Option<i64>>> {
        let (old, cells) = self.tables.get_mut(&field)?.pop_front()?;
        let cell = |index: usize| {
            let row = self.origin(index / frame.columns, old.rows, frame.rows)?;
            let column = self.origin(index % frame.columns, old.columns, frame.columns)?;
            cells.get(row * old.columns + column).copied()
        };
        Some((0..frame.cells()).map(cell).collect())
    }

    /// Where the item at `index` of `new` stood when there were `old`.
    fn origin(&self, index: usize, old: usize, new: usize) -> Option<usize> {
        let pivot = self.pivot.min(old).min(new);
        if index < pivot {
            return Some(index);
        }
        (index + old).checked_sub(new).filter(|origin| *origin >= pivot)
    }
}
