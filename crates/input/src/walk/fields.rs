//! Making one field's value, and writing it.

use super::{CellConstraints, Entry, Rejection, Supplier, Walk};
use crate::{
    digits::from_digits,
    expr::FieldId,
    interval::Interval,
    layout::{CellForm, Kind, Table},
    span::{Notation, Span},
    table::TableFrame,
};

impl Walk<'_> {
    pub(super) fn field(&mut self, id: FieldId, round: usize, supplier: &mut impl Supplier) -> Result<(), Rejection> {
        let field = &self.layout.fields[id];
        let start = self.bytes.len() + usize::from(self.space_due);
        match &field.kind {
            Kind::Round => self.set(id, field.counter.map_or(round as i64 + 1, |slot| self.known.totals[slot] as i64)),
            Kind::Single | Kind::Length(_) | Kind::Choice => self.number(id, supplier)?,
            Kind::Table(table) => self.table(id, table, supplier)?,
        }
        if field.is_key {
            self.keys.written[id] = start.min(self.bytes.len())..self.bytes.len();
        }
        self.check(&field.checks)
    }

    #[inline]
    fn number<S: Supplier>(&mut self, id: FieldId, supplier: &mut S) -> Result<(), Rejection> {
        let field = &self.layout.fields[id];
        let span = field.range.span(&self.known).ok_or(Rejection::NoValue(id))?;
        if field.is_hidden {
            let possible = supplier.hidden(self, id, span)?;
            self.set(id, possible.low);
            self.known.values[id] = possible.into();
            self.record(|| Entry::Number { field: id, span, value: possible.low });
            return Ok(());
        }
        let mut value = supplier.number(self, id, span)?;
        if field.is_key && !S::IS_EXACT {
            value = self.unused_near(id, span, value);
        }
        self.set(id, value);
        if field.keeps_items {
            self.known.items[id].known.push(Interval::point(value.into()));
        }
        if let Some(pick) = field.pick {
            self.separate();
            self.bytes.extend_from_slice(self.keys.key_of(pick, value));
        } else if matches!(field.kind, Kind::Single) {
            self.write(&field.notation, value);
        }
        self.record(|| Entry::Number { field: id, span, value });
        Ok(())
    }

    fn table<S: Supplier>(&mut self, id: FieldId, table: &Table, supplier: &mut S) -> Result<(), Rejection> {
        let field = &self.layout.fields[id];
        let frame = self.frame(id, table)?;
        let cells = if field.is_hidden && S::MAY_DOUBT {
            let possible = (0..frame.cells()).map(|cell| supplier.hidden(self, id, frame.span_of(cell)));
            let possible = possible.collect::<Result<Vec<Span>, _>>()?;
            self.assume(id, &frame, &possible)?
        } else {
            let mut cells = supplier.table(self, id, &frame)?;
            if !S::IS_EXACT {
                self.repair(id, &frame, &mut cells)?;
            }
            self.remember(id, &cells);
            cells
        };
        if !field.is_hidden {
            self.write_table(table, &field.notation, &frame, &cells);
        }
        self.record(|| Entry::Table { field: id, frame: Box::new(frame), cells });
        Ok(())
    }

    /// Changes the cells that a pattern, a big integer's bounds, a list's formulas or a count refuses.
    pub(crate) fn repair(&mut self, id: FieldId, frame: &TableFrame, cells: &mut [i64]) -> Result<(), Rejection> {
        self.repair_counts(id, frame, cells);
        self.known.items[id].counts.clear();
        CellConstraints::new(self, id, frame).map_or(Ok(()), |constraints| constraints.repair(self, cells))
    }

    /// Goes on with what a hidden table's cells may be. Gives the lowest of each.
    fn assume(&mut self, id: FieldId, frame: &TableFrame, possible: &[Span]) -> Result<Vec<i64>, Rejection> {
        let cells: Vec<i64> = possible.iter().map(|span| span.low).collect();
        if possible.iter().any(|span| span.last > 0) {
            self.work += cells.len() as u64;
            self.known.items[id].known = possible.iter().map(|span| Interval::from(*span)).collect();
            return Ok(cells);
        }
        if self.misplaced_cell(id, frame, &cells).is_some() || frame.violation(&cells).is_some() {
            return Err(Rejection::NoValue(id));
        }
        self.remember(id, &cells);
        Ok(cells)
    }

    #[inline]
    pub(crate) fn set(&mut self, field: FieldId, value: i64) {
        self.known.values[field] = Interval::point(value.into());
        self.work += 1;
    }

    pub(crate) fn frame(&mut self, id: FieldId, table: &Table) -> Result<TableFrame, Rejection> {
        self.check(&table.needs)?;
        let (rows, columns) = (self.count(&table.rows)?, self.count(&table.columns)?);
        if rows as u64 * columns as u64 > super::MAX_INPUT_BYTES {
            return Err(Rejection::TooLarge);
        }
        if matches!(table.form, CellForm::Formulas(_)) {
            self.known.items[id].position = Interval { low: 1, high: rows.max(1) as i128 };
        }
        // The needs allow an empty range only when there is no cell to fill from it.
        let span = self.layout.fields[id].range.span(&self.known).unwrap_or(Span::single(0));
        let nodes = usize::try_from(table.nodes.evaluate(&self.known).high).map_err(|_| Rejection::NoValue(id))?;
        Ok(TableFrame { rows, columns, nodes, span, rule: table.rule })
    }

    /// Keeps what formulas ask of a table.
    pub(super) fn remember(&mut self, id: FieldId, cells: &[i64]) {
        let field = &self.layout.fields[id];
        self.work += cells.len() as u64;
        if field.is_measured {
            let chosen = field.notation.codes();
            let numbers = || cells.iter().map(|cell| chosen.as_ref().map_or((*cell).into(), |all| all[*cell as usize]));
            let measures = [numbers().sum(), numbers().min().unwrap_or(0), numbers().max().unwrap_or(0)];
            self.known.measures[id] = Some(measures.map(Interval::point));
        }
        if !field.keeps_items {
            return;
        }
        let count = |value: &i64| Interval::point(cells.iter().filter(|cell| *cell == value).count() as i128);
        self.known.items[id].counts = field.counted.iter().map(count).collect();
        match field.table().map(|table| &table.form) {
            Some(CellForm::Digits(digits)) => {
                self.known.items[id].big = Some(from_digits(digits.is_negative(&self.known), cells));
            }
            _ => self.known.items[id].known = cells.iter().map(|cell| Interval::point((*cell).into())).collect(),
        }
    }

    #[inline(always)]
    pub(crate) fn write(&mut self, notation: &Notation, value: i64) {
        self.separate();
        notation.write(value, &mut self.bytes);
    }

    #[inline]
    pub(crate) fn end_line(&mut self) {
        self.bytes.push(b'\n');
        self.space_due = false;
    }

    #[inline]
    fn separate(&mut self) {
        if std::mem::replace(&mut self.space_due, true) {
            self.bytes.push(b' ');
        }
    }

    fn write_table(&mut self, table: &Table, notation: &Notation, frame: &TableFrame, cells: &[i64]) {
        let write_row = |row: &[i64], bytes: &mut Vec<u8>| {
            for (column, cell) in row.iter().enumerate() {
                if let Some(gap) = notation.gap().filter(|_| column > 0) {
                    bytes.push(gap);
                }
                frame.notation_of(column, notation).write(*cell, bytes);
            }
        };
        if let CellForm::Digits(digits) = &table.form {
            self.separate();
            if digits.is_negative(&self.known) {
                self.bytes.push(b'-');
            }
            write_row(if cells.is_empty() { &[0] } else { cells }, &mut self.bytes);
        } else if !table.inline {
            for row in 0..frame.rows {
                write_row(&cells[row * frame.columns..][..frame.columns], &mut self.bytes);
                self.bytes.push(b'\n');
            }
        } else if !cells.is_empty() {
            self.separate();
            write_row(cells, &mut self.bytes);
        }
    }
}
