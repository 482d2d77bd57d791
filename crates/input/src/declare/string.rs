//! Strings, with an alphabet or a pattern, and grids.

use super::{
    builder::Builder,
    cell::{Cell, Declared, add_table, sequence_rule, table},
    range::{Length, RangeReader, read_count, read_length},
    spec::{Node, Result, Spec},
    words::{alphabet, subset},
};
use crate::{
    expr::Expr,
    interval::{Interval, Operator},
    layout::{CellForm, LengthSource, Range, Table},
    pattern::{Automaton, Pattern},
    span::Notation,
    table::Rule,
    walk::MAX_INPUT_BYTES,
};
use std::sync::Arc;

pub(super) fn declare_string(builder: &mut Builder, name: &str, spec: &Spec) -> Result<Declared> {
    if spec.node.get("pattern").is_some() {
        return declare_pattern(builder, name, spec);
    }
    spec.allow(&[], &["string", "alphabet", "distinct", "sorted"])?;
    let lowercase = "a-z".into();
    let node = spec.node.get("alphabet").unwrap_or_else(|| Node { value: &lowercase, ..spec.node.clone() });
    let cell = character(&Spec { node, narrowed: spec.narrowed_at("alphabet") })?;
    let spaces = cell.notation.has_spaces();
    let Length { count: rows, words, unstated } =
        read_length(builder, &format!("the length of {name}"), &spec.main_part("string")?, LengthSource::Characters)?;
    let open_ended = spaces || unstated.is_some() && builder.layout.extent(&rows).low == 0;
    let (rule, traits) = sequence_rule(spec, false)?;
    let description = format!("a string of {}{traits}", cell.many(&words));
    add_table(builder, name, spec.latest(), table(rows, 1.into(), true, rule), cell, Vec::new())?;
    Ok(Declared { description, own_lines: false, open_ended })
}

pub(super) fn declare_grid(builder: &mut Builder, name: &str, spec: &Spec) -> Result<Declared> {
    let is_drawn = spec.node.keys().contains(&"alphabet");
    spec.allow(&["grid"], &[if is_drawn { "alphabet" } else { "of" }])?;
    let size = spec.node.child("grid");
    let sides = if size.value.is_array() { size.entries()? } else { vec![size.clone(), size.clone()] };
    let [rows, columns] = &sides[..] else {
        return Err(size.mistake("a grid has two sizes", "write [rows, columns], or one size for a square"));
    };
    let (rows, columns) = (read_count(builder, rows, 0)?, read_count(builder, columns, 0)?);
    let cell = if is_drawn {
        character(&spec.main_part("alphabet")?)?
    } else {
        RangeReader::new(builder).cell(&spec.main_part("of")?)?
    };
    let description = format!("{} lines of {}", rows.words, cell.many(&columns.words));
    let grid = Table { is_grid: true, ..table(rows.count, columns.count, false, Rule::FREE) };
    add_table(builder, name, spec.latest(), grid, cell, Vec::new())?;
    Ok(Declared { description, own_lines: true, open_ended: false })
}

/// One character of an alphabet.
fn character(spec: &Spec) -> Result<Cell> {
    let all = subset(spec, alphabet)?;
    let limits = format!("out of \"{}\"", spec.latest().text()?);
    Ok(Cell { range: Range::indices(all.len()), notation: Notation::Characters(all), noun: "character", limits })
}

fn declare_pattern(builder: &mut Builder, name: &str, spec: &Spec) -> Result<Declared> {
    let length_key = if spec.node.get("string").is_some() { "string" } else { "length" };
    spec.allow(&[], &["pattern", length_key])?;
    let written = spec.part("pattern")?;
    let parse = |node: &Node| Pattern::parse(node.text()?).map_err(|mistake| node.locate(mistake));
    let patterns = [&written.node].into_iter().chain(&written.narrowed).map(parse).collect::<Result<Vec<_>>>()?;
    let automaton = Arc::new(Automaton::new(&patterns).map_err(|mistake| written.latest().locate(mistake))?);
    let stated = spec.node.get(length_key);
    let possible = lengths(&written, &patterns, &automaton, stated.is_some())?;

    let implied = format!("{}..{}", possible.low, possible.high).into();
    let node = stated.unwrap_or_else(|| Node { value: &implied, ..written.node.clone() });
    let narrowed =
        spec.narrowed.clone().and_then(|node| if node.value.is_object() { node.get(length_key) } else { Some(node) });
    let notation = Notation::Characters(automaton.alphabet.clone());
    let spaces = notation.has_spaces();
    let length_spec = Spec { node, narrowed };
    let Length { count: rows, words, unstated } =
        read_length(builder, &format!("the length of {name}"), &length_spec, LengthSource::Characters)?;

    let text = &automaton.text;
    let is_long_enough = Expr::from(possible.low).with(Operator::AtMost, &rows);
    let is_within = is_long_enough.with(Operator::Min, rows.clone().with(Operator::AtMost, possible.high));
    let test = is_within.with(Operator::Min, Expr::HasLength(automaton.clone(), Box::new(rows.clone())));
    let need = (test, format!("{name} has a length that {text} allows"));

    let open_ended = spaces || unstated.is_some() && builder.layout.extent(&rows).low == 0 && automaton.matches("");
    let is_length_told = spec.node.get(length_key).is_some() || length_spec.narrowed.is_some();
    let of_length = if is_length_told { format!(" of {words} characters") } else { String::new() };
    let description = format!("a string{of_length} that matches {text}");
    let range = Range::indices(automaton.alphabet.len().max(1));
    let cell = Cell { range, notation, noun: "character", limits: format!("that match {text}") };
    let table = Table { form: CellForm::Pattern(automaton), ..table(rows, 1.into(), true, Rule::FREE) };
    add_table(builder, name, spec.latest(), table, cell, vec![need])?;
    Ok(Declared { description, own_lines: false, open_ended })
}

/// The shortest and the longest match. `patterns` are the problem's and then the group's.
fn lengths(written: &Spec, patterns: &[Pattern], automaton: &Automaton, is_stated: bool) -> Result<Interval> {
    let shortest = patterns.iter().map(|pattern| pattern.shortest).max().unwrap_or(0);
    let own_longest = if is_stated { Some(MAX_INPUT_BYTES) } else { patterns[0].usual_longest };
    let longest = patterns.iter().filter_map(|pattern| pattern.longest).chain(own_longest).min();
    let candidates = Interval { low: shortest.into(), high: longest.unwrap_or(u64::MAX).into() };
    if candidates.low > candidates.high || !automaton.has_length(candidates).may_be_true() {
        let (message, fix) = match written.narrowed {
            Some(_) => ("no string matches both this pattern and the problem's", "narrow the problem's pattern"),
            None => ("this pattern matches nothing", "let it match some line of printable characters and spaces"),
        };
        return Err(written.latest().mistake(message, fix));
    }
    if own_longest.is_none() {
        let fix = "write a count, as in [a-z]{1,100}, in place of each + and *; or add `length: 1..100`";
        return Err(written.node.mistake("this pattern has no bound on its length", fix));
    }
    let is_possible = |length: &i128| automaton.has_length(Interval::point(*length)).may_be_true();
    let low = (candidates.low..=candidates.high).find(is_possible).unwrap_or(candidates.low);
    // Only a length that the author states can lie far beyond the longest match.
    let high = if is_stated { None } else { (low..=candidates.high).rev().take(100_000).find(is_possible) };
    Ok(Interval { low, high: high.unwrap_or(candidates.high) })
}
