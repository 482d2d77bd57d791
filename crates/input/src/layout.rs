//! A declaration after it has been read and checked.

use super::{
    digits::Digits,
    expr::{Expr, FieldId, KnownValues, RepeatId},
    interval::Operator,
    pattern::Automaton,
    span::{Notation, Span},
    table::{Order, Rule},
};
use grade_base::{call::Collection, yaml::Step};
use std::sync::Arc;

pub(crate) type ConditionId = usize;

/// The whole input is a repeat of one round.
pub(crate) const ROOT: RepeatId = 0;

#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// The fields, in input order.
    pub fields: Vec<Field>,
    pub repeats: Vec<Repeat>,
    pub conditions: Vec<Condition>,
    /// What is known before the first value.
    pub start: KnownValues,
    /// The fields with `keeps_items`.
    pub with_items: Vec<FieldId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Item {
    Field(FieldId),
    Repeat(RepeatId),
    LineEnd,
}

#[derive(Debug)]
pub(crate) struct Repeat {
    pub parent: Option<RepeatId>,
    pub role: Role,
    pub path: Vec<Step>,
    pub rounds: Expr,
    pub items: Vec<Item>,
    /// The fields and the repeats inside this one, at any depth.
    pub fields: std::ops::Range<FieldId>,
    pub repeats: std::ops::Range<RepeatId>,
    /// The slot and the term of each sum over its rounds.
    pub totals: Vec<(usize, Expr)>,
    /// Tested after its last round.
    pub checks: Vec<ConditionId>,
    pub distinct: Vec<Distinct>,
    pub sentinel: Option<Sentinel>,
    /// Whether it is a branch that a group or a condition rules out.
    pub is_excluded: bool,
    /// Whether it is a branch that changes a counter.
    pub changes_counter: bool,
    pub gathering: Gathering,
}

/// How a repeat's rounds become named values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gathering {
    /// Each field is a list.
    Columns,
    /// Its one or two fields make one value.
    Collection(Collection),
    /// Its field is a value, which is absent when there is no round.
    Optional,
    /// Each round keeps its values together, and the rounds have this name.
    Records(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Lines,
    /// A list of strings or of big integers.
    List,
    /// One round, which holds a `Kind::Choice` and then the branches.
    OneOf,
    /// One round if it is chosen, and otherwise none.
    Branch,
}

/// No two rounds of a repeat have the same key.
#[derive(Debug)]
pub(crate) struct Distinct {
    /// The fields of the key, in input order. With none, the key is the whole round.
    pub fields: Vec<FieldId>,
    /// Whether all its fields are single values, which the walk can move to an unused key.
    pub is_adjustable: bool,
    pub condition: ConditionId,
}

/// The line after a repeat's last round. No round may start with it.
#[derive(Debug)]
pub(crate) struct Sentinel {
    pub line: String,
    pub condition: ConditionId,
}

#[derive(Debug, Default)]
pub(crate) struct Field {
    pub name: String,
    pub path: Vec<Step>,
    pub kind: Kind,
    /// For a table, the range of its cells; for a graph, the range of its weights.
    pub range: Range,
    pub notation: Notation,
    pub repeat: RepeatId,
    /// Tested as soon as it is known, so that a value with no legal sequel is refused at once.
    pub checks: Vec<ConditionId>,
    /// The length of the input depends on it.
    pub is_size: bool,
    /// A formula uses its sum, minimum or maximum.
    pub is_measured: bool,
    /// A formula uses one of its items, or it is a big integer that a formula uses.
    pub keeps_items: bool,
    /// Whether the field is drawn, but not printed.
    pub is_hidden: bool,
    /// The formula for a number of cells, nodes or rounds names it.
    pub is_count: bool,
    /// Whether the field is part of a `Distinct` key.
    pub is_key: bool,
    /// The direction of a value whose bound follows the item before, or its value in the round before.
    pub trend: Option<Order>,
    /// The values of its cells that a formula counts.
    pub counted: Vec<i64>,
    /// For a `Kind::Round` that is a repeat's counter, its place in `KnownValues::totals`.
    pub counter: Option<usize>,
    pub pick: Option<Pick>,
}

/// A value that is the number of a round, and is written as that round's key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pick {
    pub repeat: RepeatId,
    /// The key's index in `Repeat::distinct`.
    pub key: usize,
    pub spaces: bool,
}

#[derive(Debug, Default)]
pub(crate) enum Kind {
    #[default]
    Single,
    /// The length of what follows, when the input does not state it.
    Length(LengthSource),
    /// The number of the current round, or a counter that the rounds so far have changed.
    Round,
    /// The number of the branch that a `one_of` takes, from 0. It is hidden.
    Choice,
    Table(Box<Table>),
}

/// How to tell a length from the text that follows.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LengthSource {
    Words,
    Characters,
    Rounds {
        lines_each: usize,
    },
    /// The words before the line's last.
    WordsButOne,
    /// The digits of a big integer, counted with its sign.
    Digits,
    /// By reading this repeat's rounds, up to its sentinel or the end of the input.
    ByReading(RepeatId),
}

/// A list, string, grid, tree or graph: rows of cells.
#[derive(Debug)]
pub(crate) struct Table {
    pub rows: Expr,
    pub columns: Expr,
    /// Zero unless it is a graph.
    pub nodes: Expr,
    /// All cells go on the current line. Otherwise each row is a line.
    pub inline: bool,
    pub is_grid: bool,
    pub rule: Rule,
    /// What must hold for any such table to exist.
    pub needs: Vec<ConditionId>,
    pub form: CellForm,
}

/// How a cell depends on the cells before it, beside the table's rule.
#[derive(Debug)]
pub(crate) enum CellForm {
    Free,
    Pattern(Arc<Automaton>),
    Digits(Box<Digits>),
    /// The field's range is worked out anew for each item. The condition breaks when it is empty.
    Formulas(ConditionId),
}

#[derive(Clone, Debug)]
pub(crate) struct Range {
    pub low: Expr,
    pub high: Expr,
    pub step: u64,
    /// The two ends as the author wrote them.
    pub written: [String; 2],
}

#[derive(Debug)]
pub(crate) struct Condition {
    pub test: Expr,
    pub path: Vec<Step>,
    /// A clause that is true of every legal input.
    pub text: String,
    /// The list at each of whose positions the condition is tested.
    pub for_each: Option<FieldId>,
}

impl Default for Range {
    fn default() -> Self {
        Self::indices(1)
    }
}

impl Range {
    /// A range that no author wrote.
    pub(crate) fn new(low: impl Into<Expr>, high: impl Into<Expr>) -> Self {
        Self { low: low.into(), high: high.into(), step: 1, written: Default::default() }
    }

    /// Over the indices of `count` things.
    pub(crate) fn indices(count: usize) -> Self {
        Self::new(0, count as i128 - 1)
    }

    pub(crate) fn is_filled(&self) -> Expr {
        self.low.clone().with(Operator::AtMost, &self.high)
    }

    pub(crate) fn count(&self) -> Expr {
        let width = self.high.clone().with(Operator::Subtract, &self.low);
        width.with(Operator::Divide, i128::from(self.step)).with(Operator::Add, 1).with(Operator::Max, 0)
    }

    pub(crate) fn is_single(&self) -> bool {
        self.written[0] == self.written[1]
    }

    pub(crate) fn words(&self) -> String {
        if self.is_single() { self.written[0].clone() } else { self.written.join(" to ") }
    }

    /// The values that the range allows now. None when the earlier values leave it empty.
    #[inline(always)]
    pub(crate) fn span(&self, known: &KnownValues) -> Option<Span> {
        let (low, high) = (self.low.evaluate(known), self.high.evaluate(known));
        // Steps count from the lower bound, so they rule nothing out while that is in doubt.
        let step = if self.step == 1 || low.low == low.high { self.step } else { 1 };
        Span::new(low.low.try_into().ok()?, high.high.try_into().ok()?, step)
    }
}

impl Field {
    /// Whether it is a value in its own right, and no length, round number or choice of a branch.
    pub(crate) fn is_named(&self) -> bool {
        matches!(self.kind, Kind::Single | Kind::Table(_))
    }

    pub(crate) fn table(&self) -> Option<&Table> {
        if let Kind::Table(table) = &self.kind { Some(table) } else { None }
    }
}

impl Table {
    /// The formula for its number of cells.
    pub(crate) fn cells(&self) -> Expr {
        self.rows.clone().with(Operator::Multiply, &self.columns)
    }
}

impl Repeat {
    /// The repeats directly inside this one.
    pub(crate) fn inner_repeats(&self) -> impl Iterator<Item = RepeatId> {
        self.items.iter().filter_map(|item| if let Item::Repeat(id) = item { Some(*id) } else { None })
    }
}

impl Sentinel {
    /// Whether it is the first line of `text`, however that is spaced.
    pub(crate) fn starts(&self, text: &[u8]) -> bool {
        let line = text.split(|byte| *byte == b'\n').next().unwrap_or_default();
        String::from_utf8_lossy(line).split_whitespace().eq(self.line.split_whitespace())
    }
}

impl Layout {
    /// Whether a formula can meet a value that is not reached yet.
    #[inline]
    pub(crate) fn looks_ahead(&self) -> bool {
        !self.conditions.is_empty() || !self.with_items.is_empty()
    }

    /// Whether it has values that are not printed, so that two walks can give the same bytes.
    pub(crate) fn has_hidden(&self) -> bool {
        self.fields.iter().any(|field| field.is_hidden)
    }

    /// `repeat`, or the nearest around it that is no part of a `one_of`.
    pub(crate) fn outside_choices(&self, repeat: RepeatId) -> RepeatId {
        let is_outside = |id: &RepeatId| matches!(self.repeats[*id].role, Role::Lines | Role::List);
        self.enclosing(repeat).find(is_outside).unwrap_or(ROOT)
    }

    /// `repeat` and those around it, from the inside out.
    pub(crate) fn enclosing(&self, repeat: RepeatId) -> impl Iterator<Item = RepeatId> {
        std::iter::successors(Some(repeat), |inner| self.repeats[*inner].parent)
    }

    pub(crate) fn is_within(&self, inner: RepeatId, outer: RepeatId) -> bool {
        self.enclosing(inner).any(|repeat| repeat == outer)
    }
}
