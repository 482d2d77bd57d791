//! The one pass over a layout that makes an input.
//!
//! The walk works out what each field may be, asks a `Supplier` for the value, tests the conditions and
//! writes the bytes. Validating, enumerating, sampling and shrinking are four suppliers, so they cannot
//! disagree about what is legal or how it is spelled.

use super::{
    expr::{Expr, FieldId, Known, Progress, RepeatId},
    interval::Interval,
    layout::{ConditionId, Item, Kind, Layout, Table, WHOLE},
    span::{Notation, Span},
    table::Frame,
};
use crate::units::MIB;

pub const MAX_INPUT_BYTES: u64 = 64 * MIB;

/// Why a walk made no input.
#[derive(Clone, Debug)]
pub enum Stop {
    Broken(ConditionId),
    NoValue(FieldId),
    TooLarge,
    /// In the supplier's own words.
    Refused(String),
}

pub trait Supplier {
    /// A value of `span`.
    fn number(&mut self, walk: &mut Walk, field: FieldId, span: Span) -> Result<i64, Stop>;

    /// Cells that fill `frame` and keep its rule.
    fn table(&mut self, walk: &mut Walk, field: FieldId, frame: &Frame) -> Result<Vec<i64>, Stop>;

    fn end_line(&mut self) -> Result<(), Stop> {
        Ok(())
    }

    fn begin_repeat(&mut self, _repeat: RepeatId, _rounds: usize) -> Result<(), Stop> {
        Ok(())
    }

    /// Makes every round of a repeat in one go, if it has a quicker way to the same result.
    fn all_rounds(&mut self, _walk: &mut Walk, _repeat: RepeatId, _rounds: usize) -> Result<bool, Stop> {
        Ok(false)
    }

    fn begin_round(&mut self, _round: usize) {}

    fn end_repeat(&mut self) {}

    /// Whether to walk a round again after it has failed this many times.
    fn retries(&mut self, _walk: &Walk, _failures: u32) -> bool {
        false
    }
}

/// An input as a list of its values.
pub type Trace = Vec<Entry>;

#[derive(Clone, Debug)]
pub enum Entry {
    Number { field: FieldId, span: Span, value: i64 },
    Table { field: FieldId, frame: Box<Frame>, cells: Vec<i64> },
    Round(RepeatId),
    End(RepeatId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

pub struct Walk<'a> {
    pub layout: &'a Layout,
    pub known: Known,
    pub bytes: Vec<u8>,
    /// Kept only if it is there.
    pub trace: Option<Trace>,
    /// Values made and tried. Searches are bounded by this, since a clock would make cases differ between machines.
    pub work: u64,
    /// This is not the first try at the current round, or at one around it.
    pub retrying: bool,
    /// The condition that last refused a value.
    pub last_broken: Option<ConditionId>,
    space_due: bool,
}

impl<'a> Walk<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let known = layout.start.clone();
        Self {
            layout,
            known,
            bytes: Vec::new(),
            trace: None,
            work: 0,
            retrying: false,
            last_broken: None,
            space_due: false,
        }
    }

    pub fn traced(layout: &'a Layout) -> Self {
        Self { trace: Some(Vec::new()), ..Self::new(layout) }
    }

    pub fn run(&mut self, supplier: &mut impl Supplier) -> Result<(), Stop> {
        self.bytes.clear();
        self.space_due = false;
        self.repeat(WHOLE, supplier)
    }

    fn record(&mut self, entry: impl FnOnce() -> Entry) {
        if let Some(trace) = &mut self.trace {
            trace.push(entry());
        }
    }

    fn repeat(&mut self, id: RepeatId, supplier: &mut impl Supplier) -> Result<(), Stop> {
        let rounds = self.begin_repeat(id)?;
        supplier.begin_repeat(id, rounds)?;
        if !supplier.all_rounds(self, id, rounds)? {
            self.each_round(id, rounds, supplier)?;
        }
        self.known.progress[id] = Progress::Done;
        self.record(|| Entry::End(id));
        supplier.end_repeat();
        self.check(&self.layout.repeats[id].checks)
    }

    fn each_round(&mut self, id: RepeatId, rounds: usize, supplier: &mut impl Supplier) -> Result<(), Stop> {
        let was_retrying = self.retrying;
        for round in 0..rounds {
            let before = (self.bytes.len(), self.space_due);
            self.record(|| Entry::Round(id));
            supplier.begin_round(round);
            for failures in 1.. {
                self.begin_round(id, round, rounds);
                let outcome = self.round(id, round, supplier);
                self.retrying = was_retrying;
                match outcome {
                    Ok(()) => break,
                    Err(stop @ Stop::TooLarge) => return Err(stop),
                    Err(stop) if !supplier.retries(self, failures) => return Err(stop),
                    Err(_) => self.retrying = true,
                }
                self.bytes.truncate(before.0);
                self.space_due = before.1;
            }
            self.end_rounds(id, 1);
        }
        Ok(())
    }

    /// Gives the number of rounds.
    pub fn begin_repeat(&mut self, id: RepeatId) -> Result<usize, Stop> {
        let repeat = &self.layout.repeats[id];
        repeat.totals.iter().for_each(|(slot, _)| self.known.totals[*slot] = 0);
        self.count(&repeat.rounds)
    }

    pub fn begin_round(&mut self, id: RepeatId, round: usize, rounds: usize) {
        let repeat = &self.layout.repeats[id];
        // Only a condition looks at values that are not reached yet.
        if !self.layout.conditions.is_empty() {
            self.known.values[repeat.fields.clone()].copy_from_slice(&self.layout.start.values[repeat.fields.clone()]);
            self.known.measures[repeat.fields.clone()].fill(None);
            self.known.progress[repeat.repeats.clone()].fill(Progress::Waiting);
        }
        self.known.progress[id] = Progress::Running { round, rounds };
        self.work += 1;
    }

    /// Ends the current round, as if it had come `times` times.
    pub fn end_rounds(&mut self, id: RepeatId, times: usize) {
        for (slot, term) in &self.layout.repeats[id].totals {
            self.known.totals[*slot] += term.evaluate(&self.known).high * times as i128;
        }
    }

    fn round(&mut self, id: RepeatId, round: usize, supplier: &mut impl Supplier) -> Result<(), Stop> {
        for item in &self.layout.repeats[id].items {
            match *item {
                Item::Field(field) => self.field(field, round, supplier)?,
                Item::Repeat(inner) => self.repeat(inner, supplier)?,
                Item::LineEnd => {
                    supplier.end_line()?;
                    self.end_line();
                }
            }
        }
        self.check_size()
    }

    #[inline]
    pub fn check_size(&self) -> Result<(), Stop> {
        if self.bytes.len() as u64 > MAX_INPUT_BYTES { Err(Stop::TooLarge) } else { Ok(()) }
    }

    fn field(&mut self, id: FieldId, round: usize, supplier: &mut impl Supplier) -> Result<(), Stop> {
        let field = &self.layout.fields[id];
        match &field.kind {
            Kind::Round => self.set(id, round as i64 + 1),
            Kind::Single | Kind::Length(_) => {
                let span = field.range.span(&self.known).ok_or(Stop::NoValue(id))?;
                let value = supplier.number(self, id, span)?;
                self.set(id, value);
                if matches!(field.kind, Kind::Single) {
                    self.write(&field.notation, value);
                }
                self.record(|| Entry::Number { field: id, span, value });
            }
            Kind::Table(table) => {
                let frame = self.frame(id, table)?;
                let cells = supplier.table(self, id, &frame)?;
                self.measure(id, &cells);
                self.write_table(table, &field.notation, &frame, &cells);
                self.record(|| Entry::Table { field: id, frame: Box::new(frame), cells });
            }
        }
        self.check(&field.checks)
    }

    #[inline]
    pub fn set(&mut self, field: FieldId, value: i64) {
        self.known.values[field] = Interval::point(value.into());
        self.work += 1;
    }

    fn count(&self, formula: &Expr) -> Result<usize, Stop> {
        match formula.evaluate(&self.known).high {
            ..0 => Err(Stop::Refused("a count is negative".into())),
            count if count > MAX_INPUT_BYTES.into() => Err(Stop::TooLarge),
            count => Ok(count as usize),
        }
    }

    pub fn frame(&mut self, id: FieldId, table: &Table) -> Result<Frame, Stop> {
        self.check(&table.needs)?;
        let (rows, columns) = (self.count(&table.rows)?, self.count(&table.columns)?);
        if rows as u64 * columns as u64 > MAX_INPUT_BYTES {
            return Err(Stop::TooLarge);
        }
        // The needs allow an empty range only when there is no cell to fill from it.
        let span = self.layout.fields[id].range.span(&self.known).unwrap_or(Span::single(0));
        Ok(Frame { rows, columns, nodes: self.count(&table.nodes)?, span, rule: table.rule })
    }

    fn measure(&mut self, id: FieldId, cells: &[i64]) {
        let field = &self.layout.fields[id];
        self.work += cells.len() as u64;
        if field.is_measured {
            let chosen = field.notation.numbers();
            let numbers = || cells.iter().map(|cell| chosen.as_ref().map_or((*cell).into(), |all| all[*cell as usize]));
            self.known.measures[id] =
                Some([numbers().sum(), numbers().min().unwrap_or(0), numbers().max().unwrap_or(0)]);
        }
    }

    #[inline(always)]
    pub fn write(&mut self, notation: &Notation, value: i64) {
        self.separate();
        notation.write(value, &mut self.bytes);
    }

    #[inline]
    pub fn end_line(&mut self) {
        self.bytes.push(b'\n');
        self.space_due = false;
    }

    #[inline]
    fn separate(&mut self) {
        if std::mem::replace(&mut self.space_due, true) {
            self.bytes.push(b' ');
        }
    }

    fn write_table(&mut self, table: &Table, notation: &Notation, frame: &Frame, cells: &[i64]) {
        let write_row = |row: &[i64], bytes: &mut Vec<u8>| {
            for (column, cell) in row.iter().enumerate() {
                if let Some(gap) = notation.gap().filter(|_| column > 0) {
                    bytes.push(gap);
                }
                if !table.inline && frame.is_node(column) { &Notation::INTEGER } else { notation }.write(*cell, bytes);
            }
        };
        if !table.inline {
            for row in 0..frame.rows {
                write_row(&cells[row * frame.columns..][..frame.columns], &mut self.bytes);
                self.bytes.push(b'\n');
            }
        } else if !cells.is_empty() {
            self.separate();
            write_row(cells, &mut self.bytes);
        }
    }

    fn check(&mut self, conditions: &[ConditionId]) -> Result<(), Stop> {
        for id in conditions {
            if !self.layout.conditions[*id].test.evaluate(&self.known).may_be_true() {
                self.last_broken = Some(*id);
                return Err(Stop::Broken(*id));
            }
        }
        Ok(())
    }

    pub fn admits(&mut self, field: FieldId, value: i64) -> bool {
        self.set(field, value);
        self.check(&self.layout.fields[field].checks).is_ok()
    }

    pub fn admits_table(&mut self, field: FieldId, cells: &[i64]) -> bool {
        self.measure(field, cells);
        self.check(&self.layout.fields[field].checks).is_ok()
    }

    /// The first index, from `start` on, whose value the conditions admit. It tests whole stretches at
    /// once, so it crosses a billion refused values in a few dozen of its `steps`.
    pub fn seek(&mut self, field: FieldId, span: Span, start: u64, direction: Direction, steps: u64) -> Option<u64> {
        let (mut near, mut extra) = (start, 0u64);
        for _ in 0..steps {
            let (first, last) = match direction {
                Direction::Up => (near, near.saturating_add(extra).min(span.last)),
                Direction::Down => (near.saturating_sub(extra), near),
            };
            self.known.values[field] = Interval { low: span.at(first).into(), high: span.at(last).into() };
            self.work += 1;
            if self.check(&self.layout.fields[field].checks).is_err() {
                near = match direction {
                    Direction::Up => last.checked_add(1).filter(|next| *next <= span.last)?,
                    Direction::Down => first.checked_sub(1)?,
                };
                extra = extra.saturating_mul(2) | 1;
            } else if first == last {
                return Some(near);
            } else {
                extra = (last - first) / 4;
            }
        }
        None
    }

    /// An admitted value close to `value`.
    pub fn admitted_near(&mut self, field: FieldId, span: Span, value: i64) -> Option<i64> {
        const STEPS: u64 = 1000;
        let start = span.index_near(value);
        let below = self.seek(field, span, start, Direction::Down, STEPS);
        below.or_else(|| self.seek(field, span, start, Direction::Up, STEPS)).map(|index| span.at(index))
    }
}
