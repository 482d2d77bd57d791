//! Writes a repeat, as a graph, a grid or a list where it is one: those are drawn in more telling shapes.

use super::{
    evidence::{Named, Place},
    promises::Sequences,
    structure::{Node, Repeat},
    trace::Read,
    values::Range,
    writer::Writer,
};
use crate::table::Order;
use itertools::Itertools;
use serde_json::{Map, Value, json};

impl<'a> Writer<'a> {
    pub(super) fn repeat(&mut self, repeat: &Repeat, until: Option<&str>) -> Option<Value> {
        // Just before the repeat, where its own values are not yet read.
        let start = |trace, line: usize| Place { trace, line: line.saturating_sub(1), read: usize::MAX };
        let whole = repeat.visits.iter().filter(|(visit, _)| visit.is_whole);
        let seen: Vec<(Place, i64)> =
            whole.map(|(visit, rounds)| (start(visit.trace, visit.lines.start), rounds.len() as i64)).collect();
        let count = self.count(&seen, until.is_none())?;

        let index = Named::of_rounds(self.name("i"), repeat, count.high.most);
        let (conditions, singles) = (self.written.require.len(), self.written.singles.len());
        self.scope.push(index.clone());
        self.rounds.push(index);
        let mut lines = self.inner(&repeat.body)?;
        self.scope.pop();
        let index = self.rounds.pop().map(|index| index.name).filter(|name| self.written.used.contains(name));

        let sequences = self.first_lines(repeat);
        let is_table = index.is_none() && until.is_none() && count.low.text == count.high.text;
        if let ([Node::Line(_)], [Value::Object(line)], true) = (&repeat.body[..], &lines[..], is_table) {
            let (count, has_conditions) = (&count.high.text, self.written.require.len() > conditions);
            let ranges: Vec<Range> = self.written.singles[singles..].iter().map(|it| it.range.clone()).collect();
            let table = self.graph(count, line, &ranges, &sequences).or_else(|| self.grid(count, line, &sequences));
            if let Some(table) = table.or_else(|| self.column(count, line, &sequences).filter(|_| !has_conditions)) {
                self.written.singles.truncate(singles);
                return Some(table);
            }
        }
        let mut entry = json!({ "repeat": count.text() });
        if let ([Node::Line(kind), ..], [Value::Object(line), ..]) = (&repeat.body[..], &mut lines[..])
            && self.guesses
            && self.evidence.kinds.all[*kind].parts.iter().all(|part| !part.is_list)
            && !self.evidence.kinds.all[*kind].parts.is_empty()
            && let Some(keys) = keep_order(line, &sequences)
        {
            entry["distinct"] = keys;
        }
        for (key, value) in [("index", index.as_deref()), ("until", until)] {
            value.into_iter().for_each(|value| entry[key] = value.into());
        }
        entry["lines"] = lines.into();
        Some(entry)
    }

    /// The first line of each round, in the accepted inputs.
    fn first_lines(&self, repeat: &Repeat) -> Sequences<'a> {
        let traces = &self.evidence.traces;
        let legal = repeat.visits.iter().filter(|(visit, _)| traces[visit.trace].is_accepted());
        let reads = |trace: usize, line: usize| traces[trace].lines[line].reads.iter().collect::<Vec<&Read>>();
        Sequences(legal.map(|(visit, rounds)| rounds.iter().map(|it| reads(visit.trace, it.start)).collect()).collect())
    }

    /// Two numbers up to the same earlier value are the ends of an edge, and a third is its weight.
    /// `ranges` are those of the line's single numbers and texts.
    fn graph(&mut self, count: &str, line: &Map<String, Value>, ranges: &[Range], rows: &Sequences) -> Option<Value> {
        let (names, specs): (Vec<&String>, Vec<&Value>) = line.iter().unzip();
        let [from, to, weight @ ..] = ranges else { return None };
        let first_node = from.low.as_constant().filter(|low| (0..=1).contains(low))?;
        let is_edge = self.guesses && specs.iter().all(|spec| spec.is_string()) && specs.len() <= 3;
        let is_free = weight.iter().all(|weight| !weight.uses(names[0]) && !weight.uses(names[1]));
        if !is_edge || !is_free || from.is_constant() || from.text() != to.text() {
            return None;
        }
        let options = rows.graph_options(first_node);
        // A graph's options cannot say that the pairs are ordered, or that a column has no value twice.
        let has_distinct_column = (0..2).any(|column| rows.are_distinct(column..column + 1));
        if (rows.are_intervals() || has_distinct_column) && !options.contains_key("connected") {
            return None;
        }
        let last = &from.high.text;
        let nodes = match last.strip_suffix(" - 1") {
            _ if first_node == 1 => last.clone(),
            Some(nodes) => nodes.to_owned(),
            None => format!("{last} + 1"),
        };
        let mut graph = json!({ "graph": nodes, "edges": count, "from": first_node.to_string() });
        let weight = specs.get(2).map(|it| ("weight".into(), (*it).clone()));
        graph.as_object_mut()?.extend(options.into_iter().chain(weight));
        // The conditions on its values go with their names.
        let is_about = |condition: &str| condition.split([' ', '(', ')']).any(|word| line.contains_key(word));
        self.written.require.retain(|condition| !is_about(condition));
        self.written.sizes.extend(from.high.names.clone());
        Some(json!({ self.name("edges"): graph }))
    }

    fn grid(&mut self, count: &str, line: &Map<String, Value>, rows: &Sequences) -> Option<Value> {
        let (name, row) = line.iter().exactly_one().ok()?;
        let (columns, cells) = match row.as_object()?.iter().collect::<Vec<_>>()[..] {
            [(kind, columns), (key, cells)] if kind == "list" && !cells.is_object() => (columns, (key, cells)),
            [(kind, columns), (key, cells)] if kind == "string" && !rows.are_distinct(0..1) => (columns, (key, cells)),
            _ => return None,
        };
        if columns.as_str()?.contains("..") {
            return None;
        }
        let counts = rows.fixed_counts().into_iter().filter(|_| self.guesses && !cells.1.is_array());
        self.written.require.extend(counts.map(|(cell, times)| format!("count({name}, {cell}) == {times}")));
        Some(json!({ name: { "grid": [count, columns], cells.0: cells.1 } }))
    }

    fn column(&self, count: &str, line: &Map<String, Value>, rows: &Sequences) -> Option<Value> {
        let [(name, Value::String(range))] = line.iter().collect::<Vec<_>>()[..] else { return None };
        let mut list = json!({ "list": count, "of": range, "one_per_line": "true" });
        self.add_order(&mut list, rows, true);
        Some(json!({ name: list }))
    }
}

/// Makes each number of a round's first line follow the round before, if it always did. Gives the distinct keys.
fn keep_order(line: &mut Map<String, Value>, sequences: &Sequences) -> Option<Value> {
    let mut keys = Vec::new();
    let mut is_ordered = false;
    for (column, (name, spec)) in line.iter_mut().enumerate() {
        let is_distinct = sequences.are_distinct(column..column + 1);
        let gap = usize::from(is_distinct);
        match (spec.as_str().and_then(|range| range.split_once("..")), sequences.order(column)) {
            (Some((_, high)), Some(Order::Ascending)) => {
                *spec = json!({ "of": format!("prev + {gap}..{high}"), "first": spec })
            }
            (Some((low, _)), Some(Order::Descending)) => {
                *spec = json!({ "of": format!("{low}..prev - {gap}"), "first": spec })
            }
            _ => keys.extend(is_distinct.then(|| json!([name]))),
        }
        is_ordered |= is_distinct && spec.get("first").is_some();
    }
    if keys.is_empty() && !is_ordered {
        let width = (2..=line.len()).find(|width| sequences.are_distinct(0..*width))?;
        keys.push(json!(line.keys().take(width).collect::<Vec<_>>()));
    }
    (!keys.is_empty()).then(|| keys.into())
}
