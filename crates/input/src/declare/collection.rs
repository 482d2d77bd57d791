//! Maps, sets, linked lists, binary trees and values that may be absent. Each is a repeat with a round for each item.

use super::{
    builder::Builder,
    cell::Declared,
    distinct::add_key,
    range::{RangeReader, check_narrow, read_count},
    spec::{Node, OPTIONAL, Result, Spec},
};
use crate::{
    expr::{Expr, FieldId},
    layout::{Gathering, Item, Kind, Range, Role},
    span::Notation,
};
use grade_base::call::Collection;

/// Declares one item, which is a value like any other.
type DeclareItem = fn(&mut Builder, &str, &Spec) -> Result<Declared>;

/// Rounds seldom share a place out of this many, and then the later one goes to the right.
const TREE_PLACES: usize = 1_000_000;

pub(super) fn collection_in(node: &Node) -> Option<Collection> {
    Collection::ALL.into_iter().find(|collection| node.get(collection.key()).is_some())
}

pub(super) fn declare_collection(
    builder: &mut Builder,
    name: &str,
    spec: &Spec,
    collection: Collection,
    declare_item: DeclareItem,
) -> Result<Declared> {
    let key = collection.key();
    match collection {
        Collection::Map => spec.allow(&[], &[key, "keys", "values"]),
        Collection::Set => spec.allow(&[], &[key, "of"]),
        Collection::LinkedList => spec.allow(&[], &[key, "of", "distinct"]),
        Collection::BinaryTree => spec.allow(&["search"], &[key, "of", "distinct"]),
    }?;
    let is_search_tree = spec.flag("search", true)?;
    let (rounds, size) = read_size(builder, name, &spec.part(key)?)?;
    open(builder, &spec.node, rounds, Gathering::Collection(collection))?;
    let each = if collection == Collection::Map {
        let (keys, key_words) = item_line(builder, declare_item, &format!("a key of {name}"), &spec.part("keys")?)?;
        add_key(builder, spec.latest(), vec![keys])?;
        let (_, value_words) = item_line(builder, declare_item, name, &spec.main_part("values")?)?;
        format!("keys, each {key_words}; each has {value_words}")
    } else {
        let (items, words) = item_line(builder, declare_item, name, &spec.main_part("of")?)?;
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

pub(super) fn declare_optional(
    builder: &mut Builder,
    name: &str,
    spec: &Spec,
    declare_item: DeclareItem,
) -> Result<Declared> {
    spec.allow(&[], &[OPTIONAL])?;
    let rounds = count_line(builder, &format!("the presence of {name}"), &spec.node, Range::indices(2))?;
    open(builder, &spec.node, rounds, Gathering::Optional)?;
    let (_, words) = item_line(builder, declare_item, name, &spec.main_part(OPTIONAL)?)?;
    builder.close();
    Ok(Declared { description: format!("absent, or {words}"), own_lines: true, open_ended: false })
}

/// Adds a count on a line of its own.
pub(super) fn count_line(builder: &mut Builder, name: &str, node: &Node, range: Range) -> Result<Expr> {
    check_narrow(&builder.layout, node, &range)?;
    if builder.layout.extent(&range.low).low < 0 {
        return Err(node.mistake("a count cannot be negative", "start the range at 0 or above"));
    }
    let id = builder.add_field(name, node, Kind::Single, range, Notation::INTEGER)?;
    builder.push(Item::LineEnd);
    Ok(Expr::Value(id))
}

/// The number of items, and its words.
fn read_size(builder: &mut Builder, name: &str, spec: &Spec) -> Result<(Expr, String)> {
    if spec.narrowed.is_none() && RangeReader::new(builder).written_range(&spec.node, 0)?.is_single() {
        return read_count(builder, &spec.node, 0).map(|size| (size.count, size.words));
    }
    let range = RangeReader::new(builder).range(spec, 0)?;
    let words = range.words();
    Ok((count_line(builder, &format!("the size of {name}"), spec.latest(), range)?, words))
}

pub(super) fn open(builder: &mut Builder, node: &Node, rounds: Expr, gathering: Gathering) -> Result<()> {
    let outer = &builder.layout.repeats[builder.repeat].gathering;
    if builder.is_hidden || matches!(outer, Gathering::Collection(_) | Gathering::Optional) {
        return Err(node.mistake("this kind of value cannot go here", "use a single value, a string or a list"));
    }
    builder.open(node, Role::Lines, rounds);
    builder.layout.repeats[builder.repeat].gathering = gathering;
    Ok(())
}

/// Declares one value of each round. Gives its field and its description.
fn item_line(builder: &mut Builder, declare_item: DeclareItem, name: &str, spec: &Spec) -> Result<(FieldId, String)> {
    let item = declare_item(builder, name, spec)?;
    if !item.own_lines {
        builder.push(Item::LineEnd);
    }
    let fields = &builder.layout.fields;
    let is_item = |id: &FieldId| fields[*id].name == name;
    Ok(((0..fields.len()).rfind(is_item).unwrap_or(fields.len() - 1), item.description))
}
