//! The one pass over a layout that makes an input.
//!
//! The walk works out what each field may be, asks a `Supplier` for the value, tests the conditions and
//! writes the bytes. Validating, enumerating, generating and shrinking are four suppliers, so they cannot
//! disagree about what is legal or how it is spelled.

mod cell_constraints;
mod counts;
mod distinct;
mod fields;
mod rounds;
mod search;
mod trace;
mod used_values;

use super::{
    expr::{Expr, FieldId, KnownValues, RepeatId},
    layout::{ConditionId, Layout, ROOT},
    span::Span,
    table::TableFrame,
};
use grade_base::units::MIB;

pub(crate) use cell_constraints::CellConstraints;
pub(crate) use search::Direction;
pub(crate) use trace::{Entry, Slot, Trace};

pub(crate) const MAX_INPUT_BYTES: u64 = 64 * MIB;

/// Why a walk made no input.
#[derive(Clone, Debug)]
pub(crate) enum Rejection {
    Broken(ConditionId),
    NoValue(FieldId),
    TooLarge,
    /// The supplier refused, for this reason.
    Refused(String),
}

/// A source of values. It need know nothing of patterns, big integers, `prev` or distinct rows: the walk repairs
/// what breaks those, and leaves what is legal as it is.
pub(crate) trait Supplier {
    /// Whether the supplier's values are never repaired, so that its tables must follow their `CellConstraints`.
    const IS_EXACT: bool = false;
    /// Whether `hidden` may leave several values open. It is then asked about a hidden table's cells, and `table` is not.
    const MAY_DOUBT: bool = false;

    /// A value of `span`.
    fn number(&mut self, walk: &mut Walk, field: FieldId, span: Span) -> Result<i64, Rejection>;

    /// Cells that fill `frame` and keep its rule.
    fn table(&mut self, walk: &mut Walk, field: FieldId, frame: &TableFrame) -> Result<Vec<i64>, Rejection>;

    /// What a value that is not printed may be. Only a reader can be in doubt.
    fn hidden(&mut self, walk: &mut Walk, field: FieldId, span: Span) -> Result<Span, Rejection> {
        self.number(walk, field, span).map(Span::single)
    }

    fn end_line(&mut self) -> Result<(), Rejection> {
        Ok(())
    }

    /// The line that ends a repeat comes next.
    fn sentinel(&mut self, _line: &str) -> Result<(), Rejection> {
        Ok(())
    }

    fn begin_repeat(&mut self, _walk: &Walk, _repeat: RepeatId, _rounds: usize) -> Result<(), Rejection> {
        Ok(())
    }

    fn begin_round(&mut self, _round: usize) {}

    /// The last chance to refuse a round.
    fn end_round(&mut self) -> Result<(), Rejection> {
        Ok(())
    }

    fn end_repeat(&mut self) {}

    /// Lets a failed round of `repeat` be walked again, or else says why it failed.
    fn recover(&mut self, _walk: &Walk, _repeat: RepeatId, _failures: u32, stop: Rejection) -> Result<(), Rejection> {
        Err(stop)
    }
}

pub(crate) struct Walk<'a> {
    pub layout: &'a Layout,
    pub known: KnownValues,
    pub bytes: Vec<u8>,
    /// The values made so far. Only `Walk::traced` records them.
    pub trace: Trace,
    is_traced: bool,
    /// Values made and tried. Searches are bounded by this, since a clock would make cases differ between machines.
    pub work: u64,
    /// Whether the current round, or one around it, has failed before.
    pub retrying: bool,
    /// The condition that last refused a value.
    pub last_broken: Option<ConditionId>,
    pub keys: distinct::SeenKeys,
    space_due: bool,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            known: layout.start.clone(),
            bytes: Vec::new(),
            trace: Trace::new(),
            is_traced: false,
            work: 0,
            retrying: false,
            last_broken: None,
            space_due: false,
            keys: distinct::SeenKeys::new(layout),
        }
    }

    pub(crate) fn traced(layout: &'a Layout) -> Self {
        Self { is_traced: true, ..Self::new(layout) }
    }

    pub(crate) fn run(&mut self, supplier: &mut impl Supplier) -> Result<(), Rejection> {
        self.bytes.clear();
        self.space_due = false;
        self.repeat(ROOT, supplier)
    }

    fn record(&mut self, entry: impl FnOnce() -> Entry) {
        if self.is_traced {
            self.trace.push(entry());
        }
    }

    fn count(&self, formula: &Expr) -> Result<usize, Rejection> {
        match formula.evaluate(&self.known).high {
            ..0 => Err(Rejection::Refused("a count is negative".into())),
            count if count > MAX_INPUT_BYTES.into() => Err(Rejection::TooLarge),
            count => Ok(count as usize),
        }
    }
}
