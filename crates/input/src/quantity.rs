//! An input as the numbers and characters of each of its values, for telling what kind of input it is.

use super::{
    Declaration,
    layout::{Gathering, Kind, ROOT},
    named::sequence::{METHODS, SEQUENCE},
    read,
    span::Notation,
    table::Rule,
    walk::Entry,
};

/// One declared value in one input. Every input of a declaration has the same quantities, in the same order.
#[derive(Clone, Debug)]
pub struct Quantity {
    pub name: String,
    pub sort: Sort,
    /// Whether the value comes once, and is no list.
    pub is_single: bool,
    /// The length of the input depends on it.
    pub is_size: bool,
    /// From all rounds. A graph's edges are left out.
    pub items: Vec<i64>,
    /// A single value as it is written.
    pub spelling: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Integer,
    /// The items count units of the last decimal place.
    Decimal(u32),
    /// The items are indexes into a list of choices.
    Word,
    /// The items are code points.
    Text,
}

impl Declaration {
    /// The quantities of an input, or None if it is not legal.
    pub fn quantities(&self, input: &[u8]) -> Option<Vec<Quantity>> {
        let trace = read::traced(&self.layout, input).ok()?.trace;
        let mut items = vec![Vec::<i64>::new(); self.layout.fields.len()];
        for (field, values) in trace.iter().filter_map(Entry::values) {
            items[field].extend(values);
        }
        let mut quantities = Vec::new();
        for (field, mut items) in self.layout.fields.iter().zip(items) {
            // Such as a call's method or a node's place, which no author has named and no student sees.
            let is_sequence = self.layout.repeats[self.layout.outside_choices(field.repeat)].gathering
                == Gathering::Records(SEQUENCE);
            let is_ours = field.name.contains(' ') && !field.is_size || is_sequence && field.name == METHODS;
            if field.is_hidden || matches!(field.kind, Kind::Round) || matches!(field.kind, Kind::Single) && is_ours {
                continue;
            }
            if field.table().is_some_and(|table| matches!(table.rule, Rule::Graph(_))) {
                items.clear();
            }
            let is_single = field.repeat == ROOT && field.table().is_none();
            let only = items.first().filter(|_| is_single);
            let spelling = only.map(|value| field.notation.spell(*value)).unwrap_or_default();
            let sort = match &field.notation {
                Notation::Number { places: 0 } => Sort::Integer,
                Notation::Number { places } => Sort::Decimal(*places),
                Notation::Words(_) => Sort::Word,
                Notation::Characters(all) => {
                    items.iter_mut().for_each(|item| *item = u32::from(all[*item as usize]).into());
                    Sort::Text
                }
            };
            let name = field.name.clone();
            quantities.push(Quantity { name, sort, is_single, is_size: field.is_size, items, spelling });
        }
        Some(quantities)
    }
}
