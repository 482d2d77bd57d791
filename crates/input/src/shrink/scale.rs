//! Smaller inputs of the same shape as a given one: the start of each list, and positions in proportion.

use super::fit;
use crate::{
    Declaration,
    expr::FieldId,
    layout::{Layout, ROOT},
    read,
    span::Notation,
    table::Rule,
    walk::{Entry, Trace},
};
use itertools::Itertools;

/// A smaller value leaves no room to see anything grow.
const LEAST_SCALED: i64 = 16;

/// An input, and the values in it that shrink together: its sizes or, where those are small, its numbers.
pub struct Scalable<'a> {
    layout: &'a Layout,
    trace: Trace,
    scaled: Vec<FieldId>,
    /// The names of the scaled values. The first has the largest, which is `size`.
    pub names: Vec<String>,
    pub size: u64,
}

impl Declaration {
    pub fn scalable(&self, input: &[u8]) -> Option<Scalable<'_>> {
        let layout = &*self.layout;
        let trace = read::traced(layout, input).ok()?.trace;
        let mut large = Vec::new();
        for entry in &trace {
            if let Entry::Number { field, value: value @ LEAST_SCALED.., .. } = entry
                && matches!(layout.fields[*field].notation, Notation::Number { places: 0 })
            {
                large.push((*field, *value));
            }
        }
        let is_size = |(field, _): &(FieldId, i64)| layout.fields[*field].is_size;
        if large.iter().any(is_size) {
            large.retain(is_size);
        }
        // Sizes within rounds stay as they are while the rounds get fewer.
        let comes_once = |(field, _): &(FieldId, i64)| layout.fields[*field].repeat == ROOT;
        if large.iter().any(comes_once) {
            large.retain(comes_once);
        }
        large.sort_by_key(|(_, value)| -value);
        let size = large.first()?.1 as u64;
        let scaled: Vec<FieldId> = large.into_iter().map(|(field, _)| field).unique().collect();
        let names = scaled.iter().map(|field| layout.fields[*field].name.clone()).collect();
        Some(Scalable { layout, trace, scaled, names, size })
    }
}

impl Scalable<'_> {
    /// The input scaled down to `size`, or None where that gives no legal input.
    pub fn at(&self, size: u64) -> Option<Vec<u8>> {
        let shrunk = |value: i64| (i128::from(value) * i128::from(size) / i128::from(self.size)) as i64;
        let is_position = |field: FieldId| {
            let bounds = self.layout.fields[field].range.high.fields();
            bounds.iter().any(|bound| self.scaled.contains(bound))
        };
        let positions: Vec<bool> = (0..self.layout.fields.len()).map(is_position).collect();
        let mut trace = self.trace.clone();
        for entry in &mut trace {
            match entry {
                Entry::Number { field, value, .. } if self.scaled.contains(field) || positions[*field] => {
                    *value = shrunk(*value);
                }
                Entry::Table { field, frame, cells }
                    if positions[*field] && matches!(frame.rule, Rule::Sequence { distinct: false, .. }) =>
                {
                    cells.iter_mut().for_each(|cell| *cell = shrunk(*cell));
                }
                _ => {}
            }
        }
        let walk = fit::fitted(self.layout, &trace, isize::MAX as usize)?;
        let has_size = |entry: &Entry| matches!(entry, Entry::Number { field, value, .. } if *field == self.scaled[0] && value.abs_diff(size as i64) <= size / 20);
        walk.trace.iter().any(has_size).then_some(walk.bytes)
    }
}
