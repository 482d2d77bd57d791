//! Single values and a list's items, whose range may name their position and the items or rounds before them.

use super::{
    big::declare_big_integer,
    builder::{Builder, check_spelling},
    cell::{Cell, Declared},
    formula::ItemContext,
    range::{RangeReader, check_narrow},
    spec::{Node, Result, Spec},
};
use crate::{
    expr::{Expr, FieldId},
    interval::{
        Interval,
        Operator::{AtMost, Max, Min, Multiply, Subtract},
    },
    layout::{Kind, ROOT, Range, Role},
    span::Notation,
    table::Order,
};

/// The extent of this many items is worked out one by one.
const FOLLOWED: i128 = 128;
/// Just too much for 64 bits.
const BEYOND: Interval = Interval { low: i64::MIN as i128 - 1, high: i64::MAX as i128 + 1 };

pub(super) struct ItemRange {
    pub cell: Cell,
    /// Whether the range must be worked out anew for each item.
    pub is_dependent: bool,
    pub is_big: bool,
    /// The items are in this order, and can lie anywhere up to a fixed bound.
    pub trend: Option<Order>,
}

pub(super) fn index_name(builder: &Builder, node: &Node) -> Result<String> {
    let name = node.text()?;
    let is_in_use =
        builder.find(name).is_some_and(|id| builder.layout.is_within(builder.repeat, builder.layout.fields[id].repeat));
    if is_in_use { builder.check_name(name, node) } else { check_spelling(name, node) }?;
    Ok(name.to_owned())
}

/// A single value's items are its values in the rounds of the open repeat.
pub(super) fn declare_single(builder: &mut Builder, name: &str, spec: &Spec) -> Result<Declared> {
    let is_sequence = spec.node.get("first").is_some() && spec.node.get("of").is_some();
    let each = if is_sequence { spec.allow(&[], &["of", "first"]).and(spec.main_part("of"))? } else { spec.clone() };
    let first = is_sequence.then(|| spec.part("first")).transpose()?;
    let repeat = &builder.layout.repeats[builder.repeat];
    let has_rounds = builder.repeat != ROOT && repeat.role == Role::Lines;
    let context = has_rounds.then(|| ItemContext::new(builder.layout.fields.len(), name, repeat.rounds.clone()));
    let item = read_item_range(builder, &each, first.as_ref(), context)?;
    if item.is_big {
        return declare_big_integer(builder, name, spec.latest(), item.cell);
    }
    let description = item.cell.one();
    let open_ended = item.cell.notation.is_open_ended();
    let id = builder.add_field(name, spec.latest(), Kind::Single, item.cell.range, item.cell.notation)?;
    builder.layout.fields[id].keeps_items = item.is_dependent;
    builder.layout.fields[id].trend = item.trend;
    Ok(Declared { description, own_lines: false, open_ended })
}

pub(super) fn read_item_range(
    builder: &mut Builder,
    each: &Spec,
    first: Option<&Spec>,
    context: Option<ItemContext>,
) -> Result<ItemRange> {
    if let Some(context) = &context {
        let most = builder.layout.extent(&context.count).high.max(1);
        let items = builder.items_of(context.id);
        items.any = Interval { low: i64::MIN.into(), high: i64::MAX.into() };
        items.position = Interval { low: 1, high: most };
    }
    let reader = &mut RangeReader { builder, context };
    let mut cell = reader.any_cell(each)?;
    let names_own = |context: &ItemContext| {
        [&cell.range.low, &cell.range.high].iter().any(|end| end.fields().contains(&context.id))
    };
    let dependent =
        reader.context.clone().filter(|context| first.is_some() || context.index.is_some() || names_own(context));
    let Some(context) = dependent else {
        if let Some(first) = first {
            let fix = "use `first` in a list, or on a repeat's own lines";
            return Err(first.node.mistake("this value has no first item", fix));
        }
        // A group's value stays of the kind that the problem's is.
        let is_big = each.node.value.is_string() && {
            let whole = if each.narrowed.is_some() { reader.written_range(&each.node, 0)? } else { cell.range.clone() };
            !reader.builder.layout.is_narrow(&whole)
        };
        if !is_big {
            check_narrow(&reader.builder.layout, each.latest(), &cell.range)?;
        }
        return Ok(ItemRange { cell, is_dependent: false, is_big, trend: None });
    };

    let first_cell = first_cell(reader, each, first, &cell)?;
    if first.is_some() {
        cell.limits += &format!(", the first {}", first_cell.limits);
    }
    let (mut opening, mut later) = (first_cell.range, cell.range.clone());
    match context.order {
        Some(_) if later.step > 1 => {
            return Err(each.node.mistake("`sorted` cannot be used with this step", "start the range at `prev`"));
        }
        Some(Order::Ascending) => later.low = later.low.with(Max, Expr::Previous(context.id)),
        Some(Order::Descending) => later.high = later.high.with(Min, Expr::Previous(context.id)),
        None => {}
    }
    let extent = extent_of_items(reader.builder, &context, &opening, &later);
    let trend = context.order.or(leave_room(reader.builder, &context, &mut opening, &mut later, each.latest())?);
    cell.range.low = context.either(opening.low, later.low).with(Max, extent.low);
    cell.range.high = context.either(opening.high, later.high).with(Min, extent.high);
    check_narrow(&reader.builder.layout, each.latest(), &cell.range)?;
    Ok(ItemRange { cell, is_dependent: true, is_big: false, trend })
}

fn first_cell(reader: &mut RangeReader, each: &Spec, first: Option<&Spec>, later: &Cell) -> Result<Cell> {
    if let Some(context) = &mut reader.context {
        context.is_first = true;
    }
    let Some(first) = first else { return reader.cell(each) };
    let Notation::Number { places } = later.notation else {
        return Err(first.node.mistake("`first` is for numbers", "require it instead, as in `a[1] == add`"));
    };
    let is_decimal = first.node.get("decimal").is_some();
    let range = reader.range(&if is_decimal { first.main_part("decimal")? } else { first.clone() }, places)?;
    if range.step != later.range.step && !range.is_single() {
        return Err(first.node.mistake("this has another step than the later items", "give both the same step"));
    }
    Ok(Cell::number(range, places))
}

fn offset_from_previous(builder: &Builder, context: &ItemContext, expr: &Expr) -> Option<Interval> {
    builder.layout.offset(expr, &|part| matches!(part, Expr::Previous(id) if *id == context.id))
}

/// Bounds on every item. They are also left in the layout, for the formulas that name an item.
fn extent_of_items(builder: &mut Builder, context: &ItemContext, opening: &Range, later: &Range) -> Interval {
    let extent = |builder: &Builder, range: &Range| Interval {
        low: builder.layout.extent(&range.low).low.max(BEYOND.low),
        high: builder.layout.extent(&range.high).high.min(BEYOND.high),
    };
    let start = extent(builder, opening);
    let grown = |builder: &mut Builder, so_far: Interval| {
        builder.items_of(context.id).any = so_far;
        start.join(extent(builder, later))
    };
    let steps = (builder.layout.extent(&context.count).high - 1).max(0);
    let mut all = (0..steps.min(FOLLOWED)).fold(start, |so_far, _| so_far.join(grown(builder, so_far)));
    if steps > FOLLOWED {
        // An end that still moves could go anywhere, and is then drawn in by what the formulas allow.
        let next = grown(builder, all);
        all.low = if next.low < all.low { BEYOND.low } else { all.low };
        all.high = if next.high > all.high { BEYOND.high } else { all.high };
        if grown(builder, all).join(all) != all {
            all = BEYOND;
        }
        all = grown(builder, all);
        if let Some(fall) = offset_from_previous(builder, context, &later.low) {
            all.low = all.low.max(fall.low.min(0).saturating_mul(steps).saturating_add(start.low));
        }
        if let Some(rise) = offset_from_previous(builder, context, &later.high) {
            all.high = all.high.min(rise.high.max(0).saturating_mul(steps).saturating_add(start.high));
        }
    }
    builder.items_of(context.id).any = all;
    all
}

/// Where items must rise to a fixed bound, as in `prev + 1..1e9`, each leaves room for the rest. So too if they fall.
fn leave_room(
    builder: &mut Builder,
    context: &ItemContext,
    opening: &mut Range,
    later: &mut Range,
    node: &Node,
) -> Result<Option<Order>> {
    let first_inside = builder.layout.repeats[builder.repeat].fields.start;
    let is_fixed = |end: &Expr| {
        let is_outside = |id: &FieldId| *id < first_inside || *id != context.id && context.is_list;
        end.fields().iter().all(is_outside)
    };
    let rise = offset_from_previous(builder, context, &later.low).map(|offset| offset.low).filter(|rise| *rise >= 0);
    let fall = offset_from_previous(builder, context, &later.high).map(|offset| offset.high).filter(|fall| *fall <= 0);
    let (order, least_step, end, opening_end, tighter) = match (rise, fall) {
        (Some(rise), _) if is_fixed(&later.high) => (Order::Ascending, rise, &mut later.high, &mut opening.high, Min),
        (_, Some(fall)) if is_fixed(&later.low) && later.step == 1 => {
            (Order::Descending, fall, &mut later.low, &mut opening.low, Max)
        }
        _ => return Ok(None),
    };
    let room_after = |position: Expr| context.count.clone().with(Subtract, position).with(Multiply, least_step);
    let is_alone = context.count.clone().with(AtMost, 1);
    let first_end = opening_end.clone().with(tighter, end.clone().with(Subtract, room_after(1.into())));
    *opening_end = Expr::Either(Box::new([is_alone.clone(), opening_end.clone(), first_end]));
    *end = end.clone().with(Subtract, room_after(Expr::Position(context.id)));

    let has_room = opening.is_filled();
    let owner =
        if context.is_list { builder.repeat } else { builder.layout.repeats[builder.repeat].parent.unwrap_or(ROOT) };
    let text = format!("there is room for all of {} from {}", context.name, later.words());
    builder.add_condition(is_alone.with(Max, has_room), owner, node, text)?;
    Ok(Some(order))
}
