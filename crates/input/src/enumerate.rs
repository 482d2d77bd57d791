//! Every legal input in ascending order, or every tiny one.

use super::{
    expr::{FieldId, RepeatId},
    layout::{ConditionId, Item, Kind, Layout},
    span::{Notation, Span},
    table::{MAX_DENSE_NODES, Order, Rule, TableFrame},
    walk::{CellConstraints, Direction, Rejection, Supplier, Walk},
};
use std::{collections::HashSet, sync::Arc};

/// A choice among this many words is never cut down to fewer.
const FEW_WORDS: usize = 4;

/// How many of their simplest values the fields may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Widths {
    sizes: u64,
    values: u64,
}

/// Each input is a row of digits, one for each value. The next input comes from turning the last digit that can turn.
#[derive(Default)]
pub(crate) struct Enumerator {
    layout: Arc<Layout>,
    /// None leaves the fields all their values.
    widths: Option<Widths>,
    digits: Vec<Digit>,
    /// How many digits the current walk has used.
    used: usize,
    finished: bool,
    work: u64,
    work_limit: u64,
    /// The inputs so far, where different hidden values can give the same one.
    seen: HashSet<blake3::Hash>,
    pub last_broken: Option<ConditionId>,
}

#[derive(Clone, Copy)]
struct Digit {
    index: u64,
    last: u64,
    turns_left: u64,
    /// Whether the digit has just been turned, perhaps to a value that is not admitted.
    unsettled: bool,
}

impl Iterator for Enumerator {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        let layout = Arc::clone(&self.layout);
        let mut walk = Walk::new(&layout);
        walk.work = self.work;
        while !self.finished && self.work < self.work_limit {
            self.used = 0;
            let outcome = walk.run(self);
            self.work = if matches!(outcome, Err(Rejection::TooLarge)) { self.work_limit } else { walk.work };
            self.last_broken = walk.last_broken.or(self.last_broken);
            self.turn();
            if outcome.is_ok() && (!layout.has_hidden() || self.seen.insert(blake3::hash(&walk.bytes))) {
                return Some(walk.bytes);
            }
        }
        None
    }
}

impl Enumerator {
    pub(crate) fn new(layout: &Arc<Layout>, work_limit: u64) -> Self {
        Self { layout: Arc::clone(layout), work_limit, ..Self::default() }
    }

    /// How many inputs there are, unless that is more than `most` or takes too much work to tell.
    pub(crate) fn count_up_to(&mut self, most: usize) -> Option<usize> {
        let count = self.by_ref().take(most + 1).count();
        (count <= most && self.work < self.work_limit).then_some(count)
    }

    fn turn(&mut self) {
        self.digits.truncate(self.used);
        while self.digits.pop_if(|digit| digit.index >= digit.last || digit.turns_left == 0).is_some() {}
        match self.digits.last_mut() {
            Some(digit) => {
                *digit = Digit { index: digit.index + 1, turns_left: digit.turns_left - 1, unsettled: true, ..*digit }
            }
            None => self.finished = true,
        }
    }

    /// The index for the next value. `seek` gives the first admitted index from the one that it is given.
    fn digit(&mut self, fresh: Digit, seek: impl FnOnce(u64) -> Option<u64>) -> Option<u64> {
        if self.used == self.digits.len() {
            self.digits.push(fresh);
        }
        let digit = &mut self.digits[self.used];
        if std::mem::take(&mut digit.unsettled) {
            digit.index = seek(digit.index)?;
        }
        self.used += 1;
        Some(digit.index)
    }

    /// How many values the field may take.
    fn width(&self, field: FieldId) -> u64 {
        let field = &self.layout.fields[field];
        match (self.widths, &field.notation) {
            (None, _) => u64::MAX,
            _ if matches!(field.kind, Kind::Choice) => u64::MAX,
            (Some(widths), _) if field.is_size => widths.sizes,
            (Some(_), Notation::Words(words)) if words.len() <= FEW_WORDS && field.table().is_none() => u64::MAX,
            (Some(widths), _) => widths.values,
        }
    }

    /// A digit for a value of `span`, at the lowest index that the field's width leaves it.
    fn fresh_digit(&self, field: FieldId, span: Span) -> Digit {
        let turns_left = self.width(field) - 1;
        let index = if self.widths.is_some() { span.index_near(span.simplest(turns_left).low) } else { 0 };
        Digit { index, last: span.last, turns_left, unsettled: true }
    }

    /// The cell after `cells` in a table that has only its rule to keep.
    fn next_cell(&mut self, walk: &mut Walk, frame: &TableFrame, cells: &[i64], work_limit: u64) -> Option<i64> {
        let (span, position) = (frame.span_of(cells.len()), cells.len());
        let (first, last) = room(frame, cells);
        // Only these rules can refuse a value that there is room for.
        let is_tied = matches!(frame.rule, Rule::Sequence { distinct: true, order: None }) || frame.is_node(position);
        let index = self.digit(Digit { index: first, last, turns_left: u64::MAX, unsettled: is_tied }, |start| {
            (start..=last).find(|index| {
                if !is_tied || walk.work >= work_limit {
                    return true;
                }
                walk.work += (position + frame.nodes.min(MAX_DENSE_NODES)) as u64;
                frame.violation(&[cells, &[span.at(*index)]].concat()).is_none()
            })
        });
        index.map(|index| span.at(index))
    }
}

impl Supplier for Enumerator {
    const IS_EXACT: bool = true;

    fn number(&mut self, walk: &mut Walk, field: FieldId, span: Span) -> Result<i64, Rejection> {
        if walk.work >= self.work_limit {
            return Err(Rejection::TooLarge);
        }
        let steps = self.work_limit - walk.work;
        let is_fresh = self.used == self.digits.len();
        let index = self.digit(self.fresh_digit(field, span), |start| {
            let above = walk.seek(field, span, start, Direction::Up, steps);
            above.or_else(|| if is_fresh { walk.seek(field, span, start, Direction::Down, steps) } else { None })
        });
        index.map(|index| span.at(index)).ok_or(Rejection::NoValue(field))
    }

    /// With no condition to end it early, a repeat that costs more work than is left need not be begun.
    fn begin_repeat(&mut self, walk: &Walk, repeat: RepeatId, rounds: usize) -> Result<(), Rejection> {
        let Layout { fields, repeats, conditions, .. } = walk.layout;
        let is_number = |item: &&Item| matches!(item, Item::Field(id) if fields[*id].table().is_none());
        let least_work = rounds as u64 * (1 + repeats[repeat].items.iter().filter(is_number).count() as u64);
        if conditions.is_empty() && least_work > self.work_limit { Err(Rejection::TooLarge) } else { Ok(()) }
    }

    fn table(&mut self, walk: &mut Walk, field: FieldId, frame: &TableFrame) -> Result<Vec<i64>, Rejection> {
        let mut constraints = CellConstraints::new(walk, field, frame);
        let mut frame = *frame;
        if self.widths.is_some() {
            let needed = if matches!(frame.rule, Rule::Sequence { distinct: true, .. }) { frame.rows } else { 0 };
            frame.span = frame.span.simplest(self.width(field).max(needed as u64) - 1);
        }
        let work_limit = self.work_limit.saturating_sub(frame.cells() as u64);
        let mut cells = Vec::new();
        while cells.len() < frame.cells() && walk.work < work_limit {
            let cell = if let Some(constraints) = &mut constraints {
                let span = constraints.span(walk)?;
                let may_stop = |index: &u64| walk.work >= work_limit || constraints.admits(walk, span.at(*index));
                let index = self.digit(self.fresh_digit(field, span), |start| (start..=span.last).find(may_stop));
                index.map(|index| span.at(index)).inspect(|cell| constraints.push(walk, *cell))
            } else {
                self.next_cell(walk, &frame, &cells, work_limit)
            };
            cells.push(cell.ok_or(Rejection::NoValue(field))?);
        }
        if walk.work >= work_limit { Err(Rejection::TooLarge) } else { Ok(cells) }
    }
}

/// The first and last index that the cell after `cells` can have, so that the rest can still be in order.
fn room(frame: &TableFrame, cells: &[i64]) -> (u64, u64) {
    let span = frame.span_of(cells.len());
    let Rule::Sequence { distinct, order: Some(order) } = frame.rule else { return (0, span.last) };
    let gap = u64::from(distinct);
    let reserved = gap * (frame.rows - cells.len() - 1) as u64;
    let previous = cells.last().map(|cell| span.index_near(*cell));
    match order {
        Order::Ascending => (previous.map_or(0, |index| index + gap), span.last - reserved),
        Order::Descending => (reserved, previous.map_or(span.last, |index| index - gap)),
    }
}

/// The inputs of the widest `Widths` that give no more than `most`, the shortest first.
pub(crate) fn tiny(layout: &Arc<Layout>, most: usize) -> Vec<Vec<u8>> {
    let within = |widths, work_limit| Enumerator { widths: Some(widths), ..Enumerator::new(layout, work_limit) };
    let mut work_left = 200_000u64;
    let mut fits = |widths: Widths| {
        let mut enumerator = within(widths, work_left);
        let count = enumerator.count_up_to(most);
        work_left = work_left.saturating_sub(enumerator.work);
        count.is_some()
    };
    let mut widths = Widths { sizes: 1, values: 1 };
    if !fits(widths) {
        return Vec::new();
    }
    let (mut more_values, mut more_sizes) = (true, layout.fields.iter().any(|field| field.is_size));
    for _ in 0..most {
        more_values = more_values && fits(Widths { values: widths.values + 1, ..widths });
        widths.values += u64::from(more_values);
        more_sizes = more_sizes && fits(Widths { sizes: widths.sizes + 1, ..widths });
        widths.sizes += u64::from(more_sizes);
    }
    let mut inputs: Vec<Vec<u8>> = within(widths, u64::MAX).collect();
    inputs.sort_by_key(Vec::len);
    inputs
}
