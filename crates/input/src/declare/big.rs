//! Integers past 64 bits.

use super::{
    builder::Builder,
    cell::{Cell, Declared, table},
    spec::{Node, Result},
};
use crate::{
    digits::Digits,
    expr::Expr,
    interval::Operator::{Distance, Equal, Remainder, Subtract},
    layout::{CellForm, Kind, LengthSource, Range, Table},
    span::Notation,
    table::Rule,
};

/// The bits of 10^1e6.
const MAX_VALUE_BITS: u64 = 3_321_929;

pub(super) fn declare_big_integer(builder: &mut Builder, name: &str, node: &Node, cell: Cell) -> Result<Declared> {
    let description = cell.one();
    let range = cell.range;
    builder.imply(range.is_filled(), node, format!("{name} has a value from {}", range.words()))?;
    if builder.layout.bounds(&range.low).bits().max(builder.layout.bounds(&range.high).bits()) > MAX_VALUE_BITS {
        let message = format!("{} can overflow a million digits", range.words());
        return Err(node.mistake(message, "keep it within ±10^1e6"));
    }
    let counts = Range::new(digit_count(builder, &range.low), digit_count(builder, &range.high));
    let count_name = format!("the number of digits of {name}");
    let count = builder.add_field(&count_name, node, Kind::Length(LengthSource::Digits), counts, Notation::INTEGER)?;

    let ends = [range.low.clone().into(), range.high.into()];
    let digits = Digits { count, ends, written: range.written, spelled: Default::default() };
    let rows = Expr::Value(count).with(Distance, 0);
    let table = Table { form: CellForm::Digits(Box::new(digits)), ..table(rows, 1.into(), true, Rule::FREE) };
    let notation = Notation::Characters(('0'..='9').collect());
    let id = builder.add_field(name, node, Kind::Table(Box::new(table)), Range::indices(10), notation)?;

    if let Some(value) = builder.layout.big_value(id).filter(|_| range.step > 1) {
        let is_on_step = value.with(Subtract, range.low).with(Remainder, i128::from(range.step)).with(Equal, 0);
        builder.layout.fields[id].keeps_items = true;
        builder.imply(is_on_step, node, format!("{name} is {description}"))?;
    }
    Ok(Declared { description, own_lines: false, open_ended: false })
}

fn digit_count(builder: &Builder, bound: &Expr) -> Expr {
    let count = Expr::DigitCount(Box::new(bound.clone().into()));
    builder.layout.extent(&count).value().map_or(count, Expr::Constant)
}
