//! What every kind of value is declared with.

use super::{
    builder::Builder,
    spec::{Node, Result, Spec},
};
use crate::{
    expr::{Expr, FieldId},
    interval::Operator::{AtMost, Equal, Max},
    layout::{CellForm, Kind, Range, Table},
    span::Notation,
    table::{Order, Rule},
};

pub(super) const KINDS: [&str; 9] =
    ["list", "string", "pattern", "grid", "tree", "graph", "permutation", "decimal", "pick"];

pub(super) struct Declared {
    pub description: String,
    /// Whether the value is written as whole lines.
    pub own_lines: bool,
    /// Only the end of the line shows where it stops.
    pub open_ended: bool,
}

/// What a single value, or each cell of a table, may be.
pub(super) struct Cell {
    pub range: Range,
    pub notation: Notation,
    pub noun: &'static str,
    pub limits: String,
}

impl Cell {
    pub(super) fn number(range: Range, places: u32) -> Self {
        let notation = Notation::Number { places };
        let mut limits = format!("{} {}", if range.is_single() { "equal to" } else { "from" }, range.words());
        if range.step > 1 {
            limits += &format!(" in steps of {}", notation.spell(range.step as i64));
        }
        if places > 0 {
            limits += &format!(" with {}", grade_base::text::counted(places as usize, "decimal place"));
        }
        Self { range, notation, noun: if places == 0 { "integer" } else { "number" }, limits }
    }

    pub(super) fn one(&self) -> String {
        format!("{} {} {}", if self.noun == "integer" { "an" } else { "a" }, self.noun, self.limits)
    }

    pub(super) fn many(&self, count: &str) -> String {
        format!("{count} {}s {}", self.noun, self.limits)
    }
}

pub(super) fn table(rows: Expr, columns: Expr, inline: bool, rule: Rule) -> Table {
    Table { rows, columns, nodes: 0.into(), inline, is_grid: false, rule, needs: Vec::new(), form: CellForm::Free }
}

/// Refuses a group's range for a value that has no range of its own.
pub(super) fn refuse_bare(spec: &Spec) -> Result<()> {
    match spec.narrowed.as_ref().filter(|node| !node.value.is_object() || node.get("of").is_some()) {
        Some(node) => Err(node.mistake("this value has no range to narrow", "narrow the value that gives its size")),
        None => Ok(()),
    }
}

pub(super) fn first_label(node: &Node) -> Result<i64> {
    node.get("from").map_or(Ok(1), |node| node.one_of(&[("0", 0), ("1", 1)]))
}

/// Adds a table's field. Each of `needs` is a test that must hold for the table to exist, and its words.
pub(super) fn add_table(
    builder: &mut Builder,
    name: &str,
    node: &Node,
    mut table: Table,
    cell: Cell,
    mut needs: Vec<(Expr, String)>,
) -> Result<FieldId> {
    if cell.notation.is_open_ended() && (table.inline || builder.layout.extent(&table.columns).high > 1) {
        let message = format!("a reader could not tell where an item of `{name}` ends");
        return Err(node.mistake(message, "let no choice be the first words of another, or put each on its own line"));
    }
    let is_empty = table.cells().with(Equal, 0);
    needs.push((is_empty.with(Max, cell.range.is_filled()), format!("{name} has values {}", cell.limits)));
    if matches!(table.rule, Rule::Sequence { distinct: true, .. }) {
        let enough = table.rows.clone().with(AtMost, cell.range.count());
        needs.push((enough, format!("there are enough {}s {} for {name} to be distinct", cell.noun, cell.limits)));
    }
    for (test, text) in needs {
        table.needs.extend(builder.imply(test, node, text)?);
    }
    builder.add_field(name, node, Kind::Table(Box::new(table)), cell.range, cell.notation)
}

pub(super) fn order(spec: &Spec) -> Result<Option<Order>> {
    let (up, down) = (Some(Order::Ascending), Some(Order::Descending));
    let words = [("true", up), ("yes", up), ("ascending", up), ("descending", down), ("false", None), ("no", None)];
    let whole = spec.node.get("sorted").map_or(Ok(None), |node| node.one_of(&words))?;
    let Some(node) = spec.narrowed_at("sorted") else { return Ok(whole) };
    let narrowed = node.one_of(&words)?;
    if whole.is_some() && whole != narrowed { Err(node.widens()) } else { Ok(narrowed) }
}

/// The rule, and words for it that follow a description.
pub(super) fn sequence_rule(spec: &Spec, is_permutation: bool) -> Result<(Rule, String)> {
    let order = order(spec)?;
    let distinct = is_permutation || spec.flag("distinct", true)?;
    let sorted = match order {
        Some(Order::Ascending) => ", in ascending order",
        Some(Order::Descending) => ", in descending order",
        None => "",
    };
    Ok((Rule::Sequence { distinct, order }, format!("{}{sorted}", if distinct { ", all different" } else { "" })))
}
