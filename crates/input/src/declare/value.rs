//! Sends each value to the module of its kind, and opens those that hold other values.

use super::{
    builder::Builder,
    cell::{Declared, KINDS},
    distinct::add_key,
    graph::{declare_graph, declare_tree},
    items::declare_single,
    list::declare_list,
    range::{count_line, read_size},
    spec::{OPTIONAL, Result, Spec},
    state::declare_pick,
    string::{declare_grid, declare_string},
};
use crate::{
    expr::FieldId,
    layout::{Gathering, Item, Kind, Range},
    span::Notation,
};
use grade_base::call::Collection;

/// Rounds seldom share a place out of this many, and then the later one goes to the right.
const TREE_PLACES: usize = 1_000_000;

pub(super) fn declare_value(builder: &mut Builder, name: &str, spec: &Spec) -> Result<Declared> {
    if let Some(collection) = Collection::ALL.into_iter().find(|kind| spec.node.get(kind.key()).is_some()) {
        return declare_collection(builder, name, spec, collection);
    }
    match KINDS.into_iter().find(|kind| spec.node.get(kind).is_some()) {
        Some(kind @ ("list" | "permutation")) => declare_list(builder, name, spec, kind),
        Some("string" | "pattern") => declare_string(builder, name, spec),
        Some("pick") => declare_pick(builder, name, spec),
        Some("grid") => declare_grid(builder, name, spec),
        Some("tree") => declare_tree(builder, name, spec),
        Some("graph") => declare_graph(builder, name, spec),
        _ if spec.node.get(OPTIONAL).is_some() => declare_optional(builder, name, spec),
        _ => declare_single(builder, name, spec),
    }
}

/// A map, a set, a linked list or a binary tree is a repeat with a round for each item.
fn declare_collection(builder: &mut Builder, name: &str, spec: &Spec, collection: Collection) -> Result<Declared> {
    let key = collection.key();
    match collection {
        Collection::Map => spec.allow(&[], &[key, "keys", "values"]),
        Collection::Set => spec.allow(&[], &[key, "of"]),
        Collection::LinkedList => spec.allow(&[], &[key, "of", "distinct"]),
        Collection::BinaryTree => spec.allow(&["search"], &[key, "of", "distinct"]),
    }?;
    let is_search_tree = spec.flag("search", true)?;
    let (rounds, size) = read_size(builder, name, &spec.part(key)?)?;
    builder.open_gathered(&spec.node, rounds, Gathering::Collection(collection))?;
    let each = if collection == Collection::Map {
        let (keys, key_words) = item_line(builder, &format!("a key of {name}"), &spec.part("keys")?)?;
        add_key(builder, spec.latest(), vec![keys])?;
        let (_, value_words) = item_line(builder, name, &spec.main_part("values")?)?;
        format!("keys, each {key_words}; each has {value_words}")
    } else {
        let (items, words) = item_line(builder, name, &spec.main_part("of")?)?;
        let is_distinct = collection == Collection::Set || is_search_tree || spec.flag("distinct", true)?;
        if is_distinct {
            add_key(builder, spec.latest(), vec![items])?;
        }
        if collection == Collection::BinaryTree && !is_search_tree {
            let (name, places) = (format!("a place in {name}"), Range::indices(TREE_PLACES));
            builder.add_field(&name, &spec.node, Kind::Single, places, Notation::INTEGER)?;
            builder.push(Item::LineEnd);
        }
        format!("items, each {words}{}", if is_distinct { ", all different" } else { "" })
    };
    builder.close();
    let kind = if is_search_tree { "a binary search tree" } else { collection.kind() };
    Ok(Declared { description: format!("{kind} of {size} {each}"), own_lines: true, open_ended: false })
}

fn declare_optional(builder: &mut Builder, name: &str, spec: &Spec) -> Result<Declared> {
    spec.allow(&[], &[OPTIONAL])?;
    let rounds = count_line(builder, &format!("the presence of {name}"), &spec.node, Range::indices(2))?;
    builder.open_gathered(&spec.node, rounds, Gathering::Optional)?;
    let (_, words) = item_line(builder, name, &spec.main_part(OPTIONAL)?)?;
    builder.close();
    Ok(Declared { description: format!("absent, or {words}"), own_lines: true, open_ended: false })
}

/// Declares one value of each round. Gives its field and its description.
fn item_line(builder: &mut Builder, name: &str, spec: &Spec) -> Result<(FieldId, String)> {
    let item = declare_value(builder, name, spec)?;
    if !item.own_lines {
        builder.push(Item::LineEnd);
    }
    let fields = &builder.layout.fields;
    let is_item = |id: &FieldId| fields[*id].name == name;
    Ok(((0..fields.len()).rfind(is_item).unwrap_or(fields.len() - 1), item.description))
}
