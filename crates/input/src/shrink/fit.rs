//! Makes a legal input from a trace that has been edited: what is now too long is cut, and what is out
//! of range moves into it.

use crate::{
    expr::{FieldId, RepeatId},
    layout::Layout,
    span::Span,
    table::{Rule, TableFrame},
    walk::{Entry, Rejection, Supplier, Walk},
};
use itertools::Itertools;

pub(super) fn fitted<'a>(layout: &'a Layout, trace: &[Entry], cut_at: usize) -> Option<Walk<'a>> {
    let mut walk = Walk::traced(layout);
    walk.run(&mut TraceFitter { trace, next: 0, cut_at, open: Vec::new() }).ok()?;
    Some(walk)
}

struct TraceFitter<'a> {
    trace: &'a [Entry],
    next: usize,
    /// Whatever has become too long loses its items from this position on.
    cut_at: usize,
    /// For each open repeat, where its rounds start and where it ends.
    open: Vec<(Vec<usize>, usize)>,
}

impl<'a> TraceFitter<'a> {
    fn take(&mut self) -> Option<&'a Entry> {
        self.next += 1;
        self.trace.get(self.next - 1)
    }

    /// The positions that remain when `old` items become `new`.
    fn kept(&self, old: usize, new: usize) -> Result<impl Iterator<Item = usize> + Clone + use<>, Rejection> {
        let surplus = old.checked_sub(new).ok_or_else(unfit)?;
        let start = self.cut_at.min(new);
        Ok((0..start).chain(start + surplus..old))
    }

    /// A value whose upper bound fell is most likely a position, and follows the item that it pointed at.
    fn moved(&self, walk: &Walk, field: FieldId, value: i64, old: Span, new: Span) -> i64 {
        let cut = (walk.layout.start.values[field].low as i64).saturating_add(self.cut_at as i64);
        let fall = old.high().saturating_sub(new.high());
        let follows = fall > 0 && value > cut && !walk.layout.fields[field].is_size;
        new.at(new.index_near(if follows { value.saturating_sub(fall).max(cut) } else { value }))
    }
}

fn unfit() -> Rejection {
    Rejection::Refused(String::new())
}

/// The simplest values of `span` that compare with each other as `cells` do.
pub(super) fn ranked(cells: &[i64], span: Span) -> Vec<i64> {
    let values: Vec<i64> = cells.iter().copied().sorted_unstable().dedup().collect();
    let simplest = span.simplest(values.len().saturating_sub(1) as u64);
    let rank = |cell: &i64| values.partition_point(|value| value < cell) as u64;
    cells.iter().map(|cell| simplest.at(rank(cell).min(simplest.last))).collect()
}

impl Supplier for TraceFitter<'_> {
    fn number(&mut self, walk: &mut Walk, field: FieldId, span: Span) -> Result<i64, Rejection> {
        let Some(Entry::Number { span: old, value, .. }) = self.take() else { return Err(unfit()) };
        walk.admitted_near(field, span, self.moved(walk, field, *value, *old, span)).ok_or_else(unfit)
    }

    fn table(&mut self, walk: &mut Walk, field: FieldId, frame: &TableFrame) -> Result<Vec<i64>, Rejection> {
        let Some(Entry::Table { frame: old, cells, .. }) = self.take() else { return Err(unfit()) };
        let columns = self.kept(old.columns, frame.columns)?;
        let row = |row: usize| columns.clone().map(move |column| cells[row * old.columns + column]);
        let kept: Vec<i64> = self.kept(old.rows, frame.rows)?.flat_map(row).collect();

        let mut fitted = kept.clone();
        for (index, cell) in fitted.iter_mut().enumerate() {
            if !frame.is_node(index) {
                *cell = self.moved(walk, field, *cell, old.span, frame.span);
            } else if !frame.span_of(index).contains(*cell) {
                return Err(unfit());
            }
        }
        if let Rule::Sequence { order, .. } = frame.rule {
            if old.span != frame.span && frame.violation(&fitted).is_some() {
                fitted = ranked(&kept, frame.span);
            }
            order.inspect(|order| order.sort(&mut fitted));
        }
        if frame.violation(&fitted).is_some() { Err(unfit()) } else { Ok(fitted) }
    }

    fn begin_repeat(&mut self, _walk: &Walk, repeat: RepeatId, rounds: usize) -> Result<(), Rejection> {
        let mut ahead = self.next..self.trace.len();
        let end = ahead.find(|index| matches!(self.trace[*index], Entry::End(id) if id == repeat)).ok_or_else(unfit)?;
        let is_start = |index: &usize| matches!(self.trace[*index], Entry::Round(id) if id == repeat);
        let starts: Vec<usize> = (self.next..end).filter(is_start).collect();
        self.open.push((self.kept(starts.len(), rounds)?.map(|round| starts[round] + 1).collect(), end + 1));
        Ok(())
    }

    fn begin_round(&mut self, round: usize) {
        self.next = self.open.last().map_or(self.next, |(starts, _)| starts[round]);
    }

    fn end_repeat(&mut self) {
        self.next = self.open.pop().map_or(self.next, |(_, end)| end);
    }
}
