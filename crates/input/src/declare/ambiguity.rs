//! Refuses layouts that no reader could parse.

use super::spec::{Node, Result};
use crate::{
    expr::{FieldId, RepeatId},
    layout::{Item, Kind, Layout, Role},
    span::Notation,
};

/// A reader works out a hidden value one round at a time, and must know a count before it can go on.
pub(super) fn check_hidden(layout: &Layout, problem: &Node) -> Result<()> {
    let Layout { fields, repeats, .. } = layout;
    let terms = repeats.iter().flat_map(|repeat| &repeat.totals);
    let added: Vec<FieldId> = terms.flat_map(|(_, term)| term.fields()).collect();
    for (id, field) in fields.iter().enumerate().filter(|(_, field)| field.is_hidden) {
        let used_for = match field.table() {
            Some(_) if field.is_count => "a size",
            None if field.keeps_items => "a later round",
            None if !field.is_count && added.contains(&id) => "a sum over rounds",
            _ => continue,
        };
        let message = format!("a reader could not work out `{}`, which is not printed, for {used_for}", field.name);
        let node = Node { path: field.path.clone(), ..problem.clone() };
        return Err(node.mistake(message, "use a printed value there, or let a single hidden value give the size"));
    }
    Ok(())
}

/// A reader takes the first branch that fits, which must not change how it reads the rest.
pub(super) fn check_branches(layout: &Layout, problem: &Node) -> Result<()> {
    let repeats = &layout.repeats;
    let branches: Vec<RepeatId> = (0..repeats.len()).filter(|id| repeats[*id].role == Role::Branch).collect();
    for (nth, later) in branches.iter().enumerate() {
        let is_confused = |earlier: &RepeatId| {
            repeats[*earlier].parent == repeats[*later].parent
                && !(is_plain_line(layout, *earlier) && is_plain_line(layout, *later))
                && may_start_alike(layout, *earlier, *later)
        };
        if branches[..nth].iter().any(is_confused) {
            let node = Node { path: repeats[*later].path.clone(), ..problem.clone() };
            let message = "a reader could not tell this branch from an earlier one";
            return Err(node.mistake(message, "start each with its own word or number, as in `t: [add]`"));
        }
    }
    Ok(())
}

/// Whether the branch is one line, and nothing after it depends on it.
fn is_plain_line(layout: &Layout, branch: RepeatId) -> bool {
    let branch = &layout.repeats[branch];
    let adds_lines = |item: &Item| match item {
        Item::Field(id) => layout.fields[*id].table().is_some_and(|table| !table.inline),
        Item::Repeat(id) => {
            let inner = &layout.repeats[*id];
            inner.role != Role::List || matches!(inner.items.last(), Some(Item::LineEnd))
        }
        Item::LineEnd => true,
    };
    let is_one_line = matches!(branch.items.split_last(), Some((Item::LineEnd, rest)) if !rest.iter().any(adds_lines));
    is_one_line && branch.totals.is_empty() && !branch.changes_counter
}

/// The values of one word each that a branch starts with, and whether they are its whole first line.
fn first_words(layout: &Layout, branch: RepeatId) -> (Vec<FieldId>, bool) {
    let mut words = Vec::new();
    for item in &layout.repeats[branch].items {
        let Item::Field(id) = item else { return (words, matches!(item, Item::LineEnd)) };
        let field = &layout.fields[*id];
        if field.is_hidden || matches!(field.kind, Kind::Length(_)) {
            continue;
        }
        if field.pick.is_some() {
            break;
        }
        let is_word = match (field.table(), &field.notation) {
            (None, Notation::Words(choices)) if choices.iter().any(|choice| choice.contains(' ')) => {
                words.push(*id);
                false
            }
            (None, _) => true,
            (Some(table), notation) => {
                table.inline && notation.gap().is_none() && !notation.has_spaces() && layout.is_never_blank(*id)
            }
        };
        if !is_word {
            break;
        }
        words.push(*id);
    }
    (words, false)
}

fn may_start_alike(layout: &Layout, one: RepeatId, other: RepeatId) -> bool {
    let (one, is_one_whole) = first_words(layout, one);
    let (other, is_other_whole) = first_words(layout, other);
    let differ_in_count = is_one_whole && one.len() < other.len() || is_other_whole && other.len() < one.len();
    !differ_in_count && one.iter().zip(&other).all(|(one, other)| may_be_alike(layout, *one, *other))
}

fn may_be_alike(layout: &Layout, one: FieldId, other: FieldId) -> bool {
    let Layout { fields, start, .. } = layout;
    match (&fields[one].notation, &fields[other].notation) {
        (Notation::Words(words), Notation::Words(others)) => {
            let starts = |long: &str, short: &str| {
                long.strip_prefix(short).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
            };
            words.iter().any(|word| others.iter().any(|other| starts(word, other) || starts(other, word)))
        }
        (Notation::Words(words), _) => {
            words.iter().any(|word| layout.may_be(other, word.split(' ').next().unwrap_or(word)))
        }
        (_, Notation::Words(_)) => may_be_alike(layout, other, one),
        (Notation::Number { places }, Notation::Number { places: others }) => {
            let (one, other) = (start.values[one], start.values[other]);
            places != others || one.low <= other.high && other.low <= one.high
        }
        (Notation::Characters(all), Notation::Characters(others)) => {
            all.iter().any(|character| others.binary_search(character).is_ok())
        }
        (Notation::Characters(all), _) | (_, Notation::Characters(all)) => all.iter().any(char::is_ascii_digit),
    }
}
