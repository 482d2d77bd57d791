//! A declaration after it has been read and checked.

use super::{
    expr::{Expr, FieldId, Known, RepeatId},
    span::{Notation, Span},
    table::Rule,
};
use crate::yaml::Step;

pub type ConditionId = usize;

/// The whole input is a repeat of one round.
pub const WHOLE: RepeatId = 0;

#[derive(Debug, Default)]
pub struct Layout {
    /// In input order.
    pub fields: Vec<Field>,
    pub repeats: Vec<Repeat>,
    pub conditions: Vec<Condition>,
    /// What is known before the first value.
    pub start: Known,
}

#[derive(Clone, Copy, Debug)]
pub enum Item {
    Field(FieldId),
    Repeat(RepeatId),
    LineEnd,
}

#[derive(Debug)]
pub struct Repeat {
    pub parent: Option<RepeatId>,
    pub path: Vec<Step>,
    pub rounds: Expr,
    pub items: Vec<Item>,
    /// Those inside it, at any depth.
    pub fields: std::ops::Range<FieldId>,
    pub repeats: std::ops::Range<RepeatId>,
    /// The slot and the term of each sum over its rounds.
    pub totals: Vec<(usize, Expr)>,
    /// Tested after its last round.
    pub checks: Vec<ConditionId>,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub path: Vec<Step>,
    pub kind: Kind,
    /// For a table, that of its cells; for a graph, that of its weights.
    pub range: Range,
    pub notation: Notation,
    pub repeat: RepeatId,
    /// Tested as soon as it is known, so that a value with no legal sequel is refused at once.
    pub checks: Vec<ConditionId>,
    /// The length of the input depends on it.
    pub is_size: bool,
    /// A formula uses its sum, minimum or maximum.
    pub is_measured: bool,
}

#[derive(Debug)]
pub enum Kind {
    Single,
    /// The length of what follows, when the input does not state it.
    Length(Counted),
    /// The number of the current round.
    Round,
    Table(Box<Table>),
}

/// How to tell a length from the text that follows.
#[derive(Clone, Copy, Debug)]
pub enum Counted {
    Words,
    Characters { spaces: bool },
    Rounds { lines_each: usize },
}

/// A list, string, grid, tree or graph: rows of cells.
#[derive(Debug)]
pub struct Table {
    pub rows: Expr,
    pub columns: Expr,
    /// Zero unless it is a graph.
    pub nodes: Expr,
    /// All cells go on the current line. Otherwise each row is a line.
    pub inline: bool,
    pub rule: Rule,
    /// What must hold for any such table to exist.
    pub needs: Vec<ConditionId>,
}

#[derive(Clone, Debug)]
pub struct Range {
    pub low: Expr,
    pub high: Expr,
    pub step: u64,
    /// The two ends as the author wrote them.
    pub written: [String; 2],
}

#[derive(Debug)]
pub struct Condition {
    pub test: Expr,
    pub path: Vec<Step>,
    /// A clause that is true of every legal input.
    pub text: String,
}

impl Range {
    /// None when the earlier values leave it empty.
    #[inline(always)]
    pub fn span(&self, known: &Known) -> Option<Span> {
        let (low, high) = (self.low.evaluate(known).low, self.high.evaluate(known).high);
        Span::new(low.try_into().ok()?, high.try_into().ok()?, self.step)
    }
}

impl Field {
    pub fn table(&self) -> Option<&Table> {
        if let Kind::Table(table) = &self.kind { Some(table) } else { None }
    }
}

impl Layout {
    /// `repeat` and those around it, from the inside out.
    pub fn enclosing(&self, repeat: RepeatId) -> impl Iterator<Item = RepeatId> {
        std::iter::successors(Some(repeat), |inner| self.repeats[*inner].parent)
    }

    pub fn is_within(&self, inner: RepeatId, outer: RepeatId) -> bool {
        self.enclosing(inner).any(|repeat| repeat == outer)
    }
}
