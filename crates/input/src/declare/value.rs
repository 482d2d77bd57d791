//! Sends each value of a line to the module of its kind.

use super::{
    big::declare_big_integer,
    builder::Builder,
    cell::{Declared, KINDS},
    collection::{collection_in, declare_collection, declare_optional},
    graph::{declare_graph, declare_tree},
    items::{read_item_range, round_context},
    list::declare_list,
    spec::{OPTIONAL, Result, Spec},
    state::declare_pick,
    string::{declare_grid, declare_string},
};
use crate::layout::Kind;

pub(super) fn declare_value(builder: &mut Builder, name: &str, spec: &Spec) -> Result<Declared> {
    if let Some(collection) = collection_in(&spec.node) {
        return declare_collection(builder, name, spec, collection, declare_value);
    }
    match KINDS.into_iter().find(|kind| spec.node.get(kind).is_some()) {
        Some("list") => declare_list(builder, name, spec, "list"),
        Some("permutation") => declare_list(builder, name, spec, "permutation"),
        Some("string" | "pattern") => declare_string(builder, name, spec),
        Some("pick") => declare_pick(builder, name, spec),
        Some("grid") => declare_grid(builder, name, spec),
        Some("tree") => declare_tree(builder, name, spec),
        Some("graph") => declare_graph(builder, name, spec),
        _ if spec.node.get(OPTIONAL).is_some() => declare_optional(builder, name, spec, declare_value),
        _ => declare_single(builder, name, spec),
    }
}

fn declare_single(builder: &mut Builder, name: &str, spec: &Spec) -> Result<Declared> {
    let is_sequence = spec.node.get("first").is_some() && spec.node.get("of").is_some();
    let each = if is_sequence { spec.allow(&[], &["of", "first"]).and(spec.main_part("of"))? } else { spec.clone() };
    let first = is_sequence.then(|| spec.part("first")).transpose()?;
    let context = round_context(builder, name);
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
