//! An input as a list of its values, with those that are not printed.

use crate::{
    expr::{FieldId, RepeatId},
    random::Random,
    span::Span,
    table::TableFrame,
};
use itertools::Itertools;

pub(crate) type Trace = Vec<Entry>;

#[derive(Clone, Debug)]
pub(crate) enum Entry {
    Number { field: FieldId, span: Span, value: i64 },
    Table { field: FieldId, frame: Box<TableFrame>, cells: Vec<i64> },
    Round(RepeatId),
    End(RepeatId),
}

impl Entry {
    /// The field and its value or cells. None for the start of a round and the end of a repeat.
    pub(crate) fn values(&self) -> Option<(FieldId, &[i64])> {
        match self {
            Self::Number { field, value, .. } => Some((*field, std::slice::from_ref(value))),
            Self::Table { field, cells, .. } => Some((*field, cells)),
            Self::Round(_) | Self::End(_) => None,
        }
    }
}

/// Where one value stands in a trace.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    entry: usize,
    cell: usize,
    pub field: FieldId,
    pub span: Span,
    /// Whether the value is one end of a graph's edge.
    pub is_node: bool,
}

impl Slot {
    pub(crate) fn each(trace: &Trace) -> impl Iterator<Item = Self> {
        trace.iter().enumerate().flat_map(|(entry, content)| {
            (0..).map_while(move |cell| match *content {
                Entry::Number { field, span, .. } if cell == 0 => {
                    Some(Self { entry, cell, field, span, is_node: false })
                }
                Entry::Table { field, ref frame, ref cells } if cell < cells.len() => {
                    Some(Self { entry, cell, field, span: frame.span_of(cell), is_node: frame.is_node(cell) })
                }
                _ => None,
            })
        })
    }

    pub(crate) fn all(trace: &Trace) -> Vec<Self> {
        Self::each(trace).collect()
    }

    pub(crate) fn get(self, trace: &Trace) -> i64 {
        let (_, values) = trace[self.entry].values().expect("a slot is made from a value");
        values[self.cell]
    }

    /// Does nothing if the trace has lost this place since the slot was made.
    pub(crate) fn set(self, trace: &mut Trace, new: i64) {
        match trace.get_mut(self.entry) {
            Some(Entry::Number { value, .. }) => *value = new,
            Some(Entry::Table { cells, .. }) if self.cell < cells.len() => cells[self.cell] = new,
            _ => {}
        }
    }

    /// The same place in a trace that was made from this slot's, if it still has it.
    pub(crate) fn again(self, trace: &Trace) -> Option<Self> {
        Self::each(trace)
            .find(|other| other.entry == self.entry && other.cell == self.cell && other.field == self.field)
    }

    /// A random slot. Every field is as likely, so that a scalar value is not lost beside a long list.
    pub(crate) fn any(slots: &[Self], random: &mut Random) -> Option<Self> {
        let fields: Vec<FieldId> = slots.iter().map(|slot| slot.field).sorted_unstable().dedup().collect();
        let field = (!fields.is_empty()).then(|| random.pick(&fields))?;
        Self::any_of(field, slots, random)
    }

    pub(crate) fn any_of(field: FieldId, slots: &[Self], random: &mut Random) -> Option<Self> {
        let own: Vec<Self> = slots.iter().copied().filter(|slot| slot.field == field).collect();
        let last = own.len().checked_sub(1)?;
        Some(own[random.place_in(last)])
    }
}
