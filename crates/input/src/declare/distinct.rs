//! A repeat's `distinct`: the keys in which its rounds must differ.

use super::{
    builder::Builder,
    spec::{Node, Result},
};
use crate::{
    expr::{Expr, FieldId},
    interval::Operator,
    layout::{CellForm, Distinct},
};
use grade_base::diagnostic;

/// `true`, a name, a list of names that make one key, or a list of such lists. Gives each rule in words.
pub(super) fn declare_distinct(builder: &mut Builder, node: &Node) -> Result<Vec<String>> {
    let is_name = node.value.as_str().is_some_and(|name| builder.find(name).is_some());
    let keys = match node.flag() {
        Ok(false) if !is_name => Vec::new(),
        Ok(true) if !is_name => vec![whole_round(builder)],
        _ if node.value[0].is_array() => {
            node.entries()?.iter().map(|key| read_key(builder, key)).collect::<Result<_>>()?
        }
        _ => vec![read_key(builder, node)?],
    };
    keys.into_iter().map(|key| add_key(builder, node, key)).collect()
}

/// The open repeat's printed values, but for those in a repeat of their own.
fn own_values(builder: &Builder) -> Vec<FieldId> {
    let is_own = |id: &FieldId| {
        let field = &builder.layout.fields[*id];
        field.repeat == builder.repeat && !field.is_hidden && field.is_named()
    };
    (0..builder.layout.fields.len()).filter(is_own).collect()
}

fn whole_round(builder: &Builder) -> Vec<FieldId> {
    let is_nested = builder.layout.repeats[builder.repeat].inner_repeats().next().is_some();
    if is_nested { Vec::new() } else { own_values(builder) }
}

fn read_key(builder: &Builder, node: &Node) -> Result<Vec<FieldId>> {
    let own = own_values(builder);
    let names: Vec<&str> = own.iter().map(|id| builder.layout.fields[*id].name.as_str()).collect();
    let entries = if node.value.is_string() { vec![node.clone()] } else { node.entries()? };
    let mut key = Vec::new();
    for entry in &entries {
        let name = entry.text()?;
        let place = names.iter().position(|known| *known == name).ok_or_else(|| {
            let fix = match diagnostic::near(name, names.iter().copied())[..] {
                [meant] if name.len() > 1 => format!("did you mean `{meant}`?"),
                _ if own.is_empty() => "for a value in a branch or an inner repeat, use a `filter`".into(),
                _ => format!("write `distinct: true` for whole rounds, or use: {}", names.join(", ")),
            };
            entry.mistake(format!("`{name}` is not a value that this repeat prints once in each round"), fix)
        })?;
        key.push(own[place]);
    }
    if key.is_empty() {
        return Err(node.mistake("no value is named here", "write it as in `distinct: [x, y]`"));
    }
    key.sort_unstable();
    key.dedup();
    Ok(key)
}

/// Makes the open repeat's rounds differ in `fields`, and says so.
pub(super) fn add_key(builder: &mut Builder, node: &Node, fields: Vec<FieldId>) -> Result<String> {
    let names: Vec<&str> = fields.iter().map(|id| builder.layout.fields[*id].name.as_str()).collect();
    let what = if names.is_empty() { "lines".into() } else { names.join(" and ") };
    let is_adjustable = !fields.is_empty() && fields.iter().all(|id| builder.layout.fields[*id].table().is_none());
    let repeat = &builder.layout.repeats[builder.repeat];
    if let (Some(parent), Some(keys)) = (repeat.parent, most_keys(builder, &fields)) {
        let enough = repeat.rounds.clone().with(Operator::AtMost, keys);
        let text = format!("there are enough values of {what} for each round to differ");
        builder.add_condition(enough, parent, node, text)?;
    }
    let rule = format!("no two rounds have the same {what}");
    let condition = builder.add_rule(node, rule.clone());
    fields.iter().for_each(|id| builder.layout.fields[*id].is_key = true);
    builder.layout.repeats[builder.repeat].distinct.push(Distinct { fields, is_adjustable, condition });
    Ok(rule)
}

/// A bound on how many keys there are, in terms of the values before the open repeat.
fn most_keys(builder: &Builder, fields: &[FieldId]) -> Option<Expr> {
    const PLENTY: i128 = 1 << 40;
    let first_inside = builder.layout.repeats[builder.repeat].fields.start;
    let mut counts = Vec::new();
    for field in fields.iter().map(|id| &builder.layout.fields[*id]) {
        let count = field.range.count();
        let most = builder.layout.extent(&count).high;
        counts.push(match field.table() {
            Some(table) if matches!(table.form, CellForm::Free | CellForm::Pattern(_)) && table.inline => {
                let lengths = builder.layout.extent(&table.rows);
                let of_length = |length: i128| most.saturating_pow(length as u32).min(PLENTY);
                (lengths.high < 40).then(|| (lengths.low.max(0)..=lengths.high).map(of_length).sum::<i128>())?.into()
            }
            Some(_) => return None,
            None if count.fields().iter().all(|id| *id < first_inside) => count,
            None => most.into(),
        });
    }
    counts.into_iter().reduce(|all, count| all.with(Operator::Min, PLENTY).with(Operator::Multiply, count))
}
