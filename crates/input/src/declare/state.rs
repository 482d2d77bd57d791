//! What a line may take from the lines before it: a repeat's `counter`, and a name to `pick`.

use super::{
    builder::Builder,
    cell::Declared,
    spec::{Node, Result, Spec},
};
use crate::{
    expr::Expr,
    interval::Operator::{Add, AtMost, Max, Multiply},
    layout::{Kind, Pick, Range, Role},
    span::Notation,
};
use grade_base::yaml::Value;

/// The counter and the amount in a key such as `size += 1`.
pub(super) fn change(key: &str) -> Option<(&str, i32)> {
    let (target, amount) = key.split_once('=')?;
    let amount: i32 = amount.trim().parse::<u16>().ok()?.into();
    let rise = target.strip_suffix('+').map(|name| (name.trim(), amount));
    rise.or_else(|| target.strip_suffix('-').map(|name| (name.trim(), -amount)))
}

/// The most that one round of these lines can add to a counter.
fn most_added(lines: &Value, name: &str) -> i128 {
    match lines {
        Value::Array(entries) => entries.iter().map(|entry| most_added(entry, name)).sum(),
        Value::Object(entry) => {
            let added = |(key, value): (&String, &Value)| match (change(key), value.as_array()) {
                (Some((counter, amount)), _) if counter == name => amount.max(0).into(),
                (_, Some(branches)) if key == "one_of" => {
                    branches.iter().map(|branch| most_added(branch, name)).max().unwrap_or(0)
                }
                _ => 0,
            };
            entry.iter().map(added).sum()
        }
        _ => 0,
    }
}

/// Gives the open repeat a value that starts at 0, and that its branches change for the next round.
pub(super) fn declare_counter(builder: &mut Builder, node: &Node, lines: &Node) -> Result<()> {
    let name = node.text()?;
    builder.check_name(name, node)?;
    let rounds = builder.layout.repeats[builder.repeat].rounds.clone();
    let range = Range::new(0, rounds.with(Max, 0).with(Multiply, most_added(lines.value, name)));
    let id = builder.add_field(name, node, Kind::Round, range, Notation::INTEGER)?;
    builder.layout.fields[id].counter = Some(builder.add_total(builder.repeat, 0.into()));
    Ok(())
}

/// Reads a key such as `size += 1` on a line of the open branch, and says what it does.
pub(super) fn change_counter(builder: &mut Builder, line: &Node, key: &str) -> Result<String> {
    let (name, amount) = change(key).unwrap_or((key, 0));
    let node = &line.child(key);
    let branch = &builder.layout.repeats[builder.repeat];
    let one_of = branch.parent.filter(|_| branch.role == Role::Branch);
    let owner = one_of.and_then(|one_of| builder.layout.repeats[one_of].parent);
    let counter = builder.find(name).filter(|id| Some(builder.layout.fields[*id].repeat) == owner);
    let slot = counter.and_then(|id| builder.layout.fields[id].counter);
    let (Some(one_of), Some(owner), Some(counter), Some(slot)) = (one_of, owner, counter, slot) else {
        let fix = format!("add `counter: {name}` to the repeat, and change it in a branch of that repeat's `one_of`");
        return Err(node.mistake(format!("`{name}` is not a counter that this line can change"), fix));
    };
    let added = branch.rounds.clone().with(Multiply, i128::from(amount));
    let mut after = Expr::Value(counter);
    for (_, term) in builder.layout.repeats[owner].totals.iter_mut().filter(|(own, _)| *own == slot) {
        *term = term.clone().with(Add, &added);
        after = after.with(Add, &*term);
    }
    if amount < 0 {
        let is_left_out = Expr::from(0).with(AtMost, added);
        let test = is_left_out.with(Max, Expr::from(0).with(AtMost, after));
        builder.add_condition(test, one_of, node, format!("{name} is never negative"))?;
    }
    builder.layout.repeats[builder.repeat].changes_counter = true;
    Ok(format!("{name} then {} by {}", if amount < 0 { "falls" } else { "rises" }, amount.abs()))
}

/// A picked value is held as the number of a round, and is written as that round's key.
pub(super) fn declare_pick(builder: &mut Builder, name: &str, spec: &Spec) -> Result<Declared> {
    spec.allow(&["pick"], &[])?;
    super::cell::refuse_bare(spec)?;
    let node = spec.node.child("pick");
    let source_name = node.text()?;
    let pick = builder.find(source_name).and_then(|source| {
        let repeat = builder.layout.fields[source].repeat;
        let key = builder.layout.repeats[repeat].distinct.iter().position(|key| key.fields == [source])?;
        let is_behind = builder.closed_at[repeat].is_some()
            && builder.layout.is_within(builder.repeat, builder.layout.repeats[repeat].parent?);
        let field = &builder.layout.fields[source];
        let is_word = match field.table() {
            Some(table) => table.inline && field.notation.gap().is_none() && builder.layout.is_never_blank(source),
            None => !matches!(&field.notation, Notation::Words(words) if words.iter().any(|word| word.contains(' '))),
        };
        (is_behind && is_word).then_some(Pick { repeat, key, spaces: field.notation.has_spaces() })
    });
    let pick = pick.ok_or_else(|| {
        let fix = format!("name a string or a number of an earlier repeat that has `distinct: {source_name}`");
        node.mistake(format!("`{source_name}` has no distinct values to pick from"), fix)
    })?;
    let written = [format!("those of {source_name}"), format!("those of {source_name}")];
    let range = Range { written, ..Range::new(1, &builder.layout.repeats[pick.repeat].rounds) };
    let id = builder.add_field(name, &spec.node, Kind::Single, range, Notation::INTEGER)?;
    builder.layout.fields[id].pick = Some(pick);
    let description = format!("one of the values of {source_name}");
    Ok(Declared { description, own_lines: false, open_ended: pick.spaces })
}
