//! Tables in which what a cell may be depends on the cells before it.

use super::{Rejection, Walk, used_values::UsedValues};
use crate::{
    expr::FieldId,
    interval::Interval,
    layout::{CellForm, ConditionId},
    pattern::{Automaton, StateId},
    span::Span,
    table::{Rule, TableFrame},
};

/// How far from a refused item to look for one that the conditions admit.
const NEIGHBOURS: u64 = 64;

/// Goes along one table, cell by cell.
pub(crate) struct CellConstraints<'a> {
    field: FieldId,
    frame: TableFrame,
    /// How many cells have been pushed.
    done: usize,
    state: State<'a>,
}

enum State<'a> {
    Pattern {
        automaton: &'a Automaton,
        state: StateId,
    },
    /// The digits of each bound, for as long as the number has followed them.
    Digits {
        least: Option<Vec<u8>>,
        most: Option<Vec<u8>>,
    },
    Formulas {
        filled: ConditionId,
        taken: UsedValues,
    },
}

impl<'a> CellConstraints<'a> {
    /// None for a table whose cells do not depend on each other.
    pub(crate) fn new(walk: &mut Walk<'a>, field: FieldId, frame: &TableFrame) -> Option<Self> {
        let state = match &walk.layout.fields[field].table()?.form {
            CellForm::Free => return None,
            CellForm::Pattern(automaton) => State::Pattern { automaton, state: Automaton::START },
            CellForm::Digits(digits) => {
                let range = &walk.layout.fields[digits.count].range;
                let counts = [range.low.evaluate(&walk.known).low, range.high.evaluate(&walk.known).high];
                let [least, most] = digits.limits(counts, &walk.known);
                State::Digits { least, most }
            }
            CellForm::Formulas(filled) => {
                walk.known.items[field].known.clear();
                State::Formulas { filled: *filled, taken: UsedValues::default() }
            }
        };
        Some(Self { field, frame: *frame, done: 0, state })
    }

    /// Holds every value that the next cell may have.
    pub(crate) fn span(&self, walk: &mut Walk) -> Result<Span, Rejection> {
        match &self.state {
            State::Pattern { .. } => Ok(self.frame.span),
            State::Digits { least, most } => {
                let low = least.as_ref().map_or(u8::from(self.done == 0), |digits| digits[self.done]);
                let high = most.as_ref().map_or(9, |digits| digits[self.done]);
                Span::new(low.into(), high.into(), 1).ok_or(Rejection::NoValue(self.field))
            }
            State::Formulas { filled, .. } => {
                walk.known.items[self.field].position = Interval::point(self.done as i128 + 1);
                let span = walk.layout.fields[self.field].range.span(&walk.known);
                walk.known.items[self.field].position = Interval { low: 1, high: self.frame.rows as i128 };
                span.ok_or_else(|| walk.broken(*filled))
            }
        }
    }

    /// Whether a value of the span may come next.
    pub(crate) fn admits(&self, walk: &mut Walk, cell: i64) -> bool {
        match &self.state {
            State::Pattern { automaton, state } => {
                automaton.can_end(automaton.step(*state, cell), self.frame.rows - self.done - 1)
            }
            State::Digits { .. } => true,
            State::Formulas { taken, .. } => !taken.contains(0, cell) && self.keeps_conditions(walk, cell),
        }
    }

    /// Tests the conditions on each item, also for the item before, whose condition may name this one.
    fn keeps_conditions(&self, walk: &mut Walk, cell: i64) -> bool {
        let layout = walk.layout;
        walk.known.items[self.field].known.push(Interval::point(cell.into()));
        let broken = layout.fields[self.field].checks.iter().find(|id| {
            let condition = &layout.conditions[**id];
            let mut positions = self.done.max(1)..=self.done + 1;
            condition.for_each == Some(self.field)
                && !positions.all(|position| walk.may_hold_at(condition, self.field, position))
        });
        walk.known.items[self.field].known.pop();
        walk.last_broken = broken.copied().or(walk.last_broken);
        walk.work += 1;
        broken.is_none()
    }

    pub(crate) fn push(&mut self, walk: &mut Walk, cell: i64) {
        match &mut self.state {
            State::Pattern { automaton, state } => *state = automaton.step(*state, cell),
            State::Digits { least, most } => {
                least.take_if(|digits| i64::from(digits[self.done]) != cell);
                most.take_if(|digits| i64::from(digits[self.done]) != cell);
            }
            State::Formulas { taken, .. } => {
                walk.known.items[self.field].known.push(Interval::point(cell.into()));
                if matches!(self.frame.rule, Rule::Sequence { distinct: true, .. }) {
                    taken.insert(0, cell, 1);
                }
            }
        }
        self.done += 1;
    }

    /// Leaves legal cells as they are.
    pub(crate) fn repair(mut self, walk: &mut Walk, cells: &mut [i64]) -> Result<(), Rejection> {
        let trend = walk.layout.fields[self.field].trend;
        // Repaired one by one, items that must rise would reach their upper bound within a few dozen.
        if let Some(order) = trend {
            order.sort(cells);
        }
        for cell in cells {
            let span = self.span(walk)?;
            if !span.contains(*cell) {
                *cell = self.moved_into(span, *cell, trend.is_some());
            }
            if !self.admits(walk, *cell) {
                *cell = self.substitute(walk, span, *cell).ok_or(Rejection::NoValue(self.field))?;
            }
            self.push(walk, *cell);
        }
        Ok(())
    }

    fn moved_into(&self, span: Span, cell: i64, has_trend: bool) -> i64 {
        if has_trend || !matches!(self.state, State::Formulas { .. }) {
            return span.at(span.index_near(cell));
        }
        // The cell keeps its relative place between the bounds, so that low, high and random cells stay so.
        let whole = self.frame.span;
        let share = u128::from(whole.index_near(cell)).saturating_mul(u128::from(span.last) + 1);
        span.at((share / u128::from(whole.last.max(1))).min(span.last.into()) as u64)
    }

    fn substitute(&self, walk: &mut Walk, span: Span, cell: i64) -> Option<i64> {
        let taken = match &self.state {
            State::Formulas { taken, .. } => taken,
            State::Digits { .. } => return Some(cell),
            State::Pattern { automaton, state } => {
                let mut admitted = automaton.next_cells(*state, self.frame.rows - self.done - 1);
                let nth = (cell as usize).checked_rem(admitted.clone().count())?;
                let other = if cell == span.high() { admitted.next_back() } else { admitted.nth(nth) };
                return other.map(|other| other as i64);
            }
        };
        let start = span.index_near(taken.free_near(0, span, cell).unwrap_or(cell));
        let around = (0..=NEIGHBOURS).flat_map(|distance| [start.checked_add(distance), start.checked_sub(distance)]);
        let indices = around.chain([Some(0), Some(span.last)]).flatten().filter(|index| *index <= span.last);
        indices.map(|index| span.at(index)).find(|other| self.admits(walk, *other))
    }
}

impl Walk<'_> {
    /// The position of the first cell that may not follow those before it, and the span that it had, if any.
    pub(crate) fn misplaced_cell(
        &mut self,
        id: FieldId,
        frame: &TableFrame,
        cells: &[i64],
    ) -> Option<(usize, Option<Span>)> {
        let mut constraints = CellConstraints::new(self, id, frame)?;
        for (position, cell) in cells.iter().enumerate() {
            let span = constraints.span(self).ok();
            if !span.is_some_and(|span| span.contains(*cell)) || !constraints.admits(self, *cell) {
                return Some((position, span));
            }
            constraints.push(self, *cell);
        }
        None
    }
}
