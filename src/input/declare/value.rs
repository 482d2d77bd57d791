//! The kinds of value that a line can hold.

use super::{
    Builder,
    formula::MAX_PLACES,
    spec::{Node, Spec},
};
use crate::{
    diagnostic::{self, Diagnostic},
    input::{
        expr::Expr,
        interval::Operator::{Add, AtMost, Divide, Equal, Max, Min, Multiply, Subtract},
        layout::{Counted, Kind, Range, Table},
        span::Notation,
        table::{Graph, Order, Rule},
    },
};

const KINDS: [&str; 7] = ["list", "string", "grid", "tree", "graph", "permutation", "decimal"];
const MAX_WORDS: usize = 1000;
const DEFAULT_PLACES: u32 = 2;

pub struct Declared {
    pub description: String,
    /// It is written as whole lines.
    pub own_lines: bool,
    /// Only the end of the line shows where it stops.
    pub open_ended: bool,
}

/// What a single value, or each cell of a table, may be.
struct Cell {
    range: Range,
    notation: Notation,
    noun: &'static str,
    limits: String,
}

impl Cell {
    fn number(range: Range, places: u32) -> Self {
        let notation = Notation::Number { places };
        let mut limits = format!("{} {}", if range.is_single() { "equal to" } else { "from" }, range.words());
        if range.step > 1 {
            limits += &format!(" in steps of {}", notation.spell(range.step as i64));
        }
        if places > 0 {
            limits += &format!(" with {}", crate::text::counted(places as usize, "decimal place"));
        }
        Self { range, notation, noun: if places == 0 { "integer" } else { "number" }, limits }
    }

    fn one(&self) -> String {
        format!("{} {} {}", if self.noun == "integer" { "an" } else { "a" }, self.noun, self.limits)
    }

    fn many(&self, count: &str) -> String {
        format!("{count} {}s {}", self.noun, self.limits)
    }
}

impl Builder<'_> {
    pub(super) fn value(&mut self, name: &str, spec: &Spec) -> Result<Declared, Diagnostic> {
        match KINDS.into_iter().find(|kind| spec.node.get(kind).is_some()) {
            Some("list") => self.list(name, spec, "list"),
            Some("permutation") => self.list(name, spec, "permutation"),
            Some("string") => self.string(name, spec),
            Some("grid") => self.grid(name, spec),
            Some("tree") => self.tree(name, spec),
            Some("graph") => self.graph(name, spec),
            _ => {
                let cell = self.cell(spec)?;
                let description = cell.one();
                self.add_field(name, spec.latest(), Kind::Single, cell.range, cell.notation)?;
                Ok(Declared { description, own_lines: false, open_ended: false })
            }
        }
    }

    fn cell(&mut self, spec: &Spec) -> Result<Cell, Diagnostic> {
        let node = &spec.node;
        if node.value.is_string() {
            return Ok(Cell::number(self.range(spec, 0)?, 0));
        }
        if node.value.is_array() {
            let words = subset(spec, words)?;
            let limits = format!("out of {}", words.join(", "));
            return Ok(Cell {
                range: Range::indices(words.len()),
                notation: Notation::Words(words),
                noun: "word",
                limits,
            });
        }
        if node.get("decimal").is_none() {
            let meant = node
                .keys()
                .into_iter()
                .find_map(|key| diagnostic::near(key, KINDS).into_iter().find(|kind| *kind != key));
            let fix = match meant {
                Some(kind) => format!("did you mean `{kind}`?"),
                None if KINDS.iter().any(|kind| node.get(kind).is_some()) => {
                    "only single values go here; use `repeat`".into()
                }
                None => format!("write a range, a list of choices, or a map with one of: {}", KINDS.join(", ")),
            };
            return Err(node.mistake("it is not clear what kind of value this is", fix));
        }
        spec.allow(&["places"], &["decimal"])?;
        let places = node.get("places").map_or(Ok(DEFAULT_PLACES), |node| {
            let places = node.text()?.parse().ok().filter(|places| (1..=MAX_PLACES).contains(places));
            places.ok_or_else(|| {
                node.mistake("this is not a number of decimal places", format!("write 1 to {MAX_PLACES}"))
            })
        })?;
        Ok(Cell::number(self.range(&spec.main_part("decimal")?, places)?, places))
    }

    /// Each of `needs` is a test and its words.
    fn add_table(
        &mut self,
        name: &str,
        node: &Node,
        mut table: Table,
        cell: Cell,
        mut needs: Vec<(Expr, String)>,
    ) -> Result<(), Diagnostic> {
        let is_empty = table.rows.clone().with(Multiply, &table.columns).with(Equal, 0);
        needs.push((is_empty.with(Max, cell.range.is_filled()), format!("{name} has values {}", cell.limits)));
        if matches!(table.rule, Rule::Sequence { distinct: true, .. }) {
            let enough = table.rows.clone().with(AtMost, cell.range.count());
            needs.push((enough, format!("there are enough {}s {} for {name} to be distinct", cell.noun, cell.limits)));
        }
        for (test, text) in needs {
            table.needs.extend(self.imply(test, node, text)?);
        }
        self.add_field(name, node, Kind::Table(Box::new(table)), cell.range, cell.notation).map(drop)
    }

    /// `kind` is the key that holds the length.
    fn list(&mut self, name: &str, spec: &Spec, kind: &str) -> Result<Declared, Diagnostic> {
        if spec.node.get("of").is_some_and(|of| of.get("string").is_some()) {
            return self.strings(name, spec);
        }
        spec.allow(&["permutation", "from", "one_per_line"], &["list", "of", "distinct", "sorted"])?;
        let is_permutation = kind == "permutation" || spec.flag("permutation", true)?;
        let own_lines = spec.flag("one_per_line", true)?;
        let (rows, length) = self.length(&format!("the length of {name}"), &spec.part(kind)?, Counted::Words)?;
        if own_lines && length.unstated.is_some() {
            let message = format!("a reader could not tell where `{name}` ends");
            return Err(spec.node.mistake(message, "give its length as an earlier value"));
        }

        let cell = if is_permutation && spec.node.get("of").is_none() {
            refuse_bare(spec)?;
            let first = first_label(&spec.node)?;
            let high = rows.clone().with(Max, 1).with(Add, i128::from(first) - 1);
            let written = [first.to_string(), format!("{}{}", length.words, if first == 0 { " - 1" } else { "" })];
            Cell::number(Range { low: i128::from(first).into(), high, step: 1, written }, 0)
        } else {
            spec.node.allow(&["list", "permutation", "of", "distinct", "sorted", "one_per_line"])?;
            self.cell(&spec.main_part("of")?)?
        };
        let (rule, traits) = sequence(spec, is_permutation)?;
        let mut needs = Vec::new();
        if is_permutation {
            let uses_all = rows.clone().with(Max, 1).with(Equal, cell.range.count().with(Max, 1));
            needs.push((uses_all, format!("{name} has as many items as there are values {}", cell.limits)));
        }
        let description = cell.many(&length.words) + &traits + if own_lines { ", one on each line" } else { "" };
        self.add_table(name, spec.latest(), table(rows, 1.into(), !own_lines, rule), cell, needs)?;
        Ok(Declared { description, own_lines, open_ended: length.unstated.is_some() })
    }

    /// A list of strings is a repeat that stays on its line.
    fn strings(&mut self, name: &str, spec: &Spec) -> Result<Declared, Diagnostic> {
        spec.allow(&[], &["list", "of"])?;
        let (rounds, length) = self.length(&format!("the number of {name}"), &spec.part("list")?, Counted::Words)?;
        let each = spec.main_part("of")?;
        self.open(&spec.node, Some(self.repeat), rounds);
        let string = self.string(name, &each)?;
        self.close();
        let rows = self.layout.fields.last().and_then(|field| field.table()).map(|table| self.extent(&table.rows));
        if string.open_ended || rows.is_some_and(|rows| rows.low < 1) {
            return Err(each
                .node
                .mistake("a string in a list cannot be empty or have spaces", "use `repeat` for one on each line"));
        }
        let description = format!("{} words, each {}", length.words, string.description);
        Ok(Declared { description, own_lines: false, open_ended: length.unstated.is_some() })
    }

    fn string(&mut self, name: &str, spec: &Spec) -> Result<Declared, Diagnostic> {
        spec.allow(&[], &["string", "alphabet", "distinct", "sorted"])?;
        let cell = characters(spec)?;
        let spaces = cell.notation.has_spaces();
        let counted = Counted::Characters { spaces };
        let (rows, length) = self.length(&format!("the length of {name}"), &spec.main_part("string")?, counted)?;
        let open_ended = spaces || length.unstated.is_some() && self.extent(&rows).low == 0;
        let (rule, traits) = sequence(spec, false)?;
        let description = format!("a string of {}{traits}", cell.many(&length.words));
        self.add_table(name, spec.latest(), table(rows, 1.into(), true, rule), cell, Vec::new())?;
        Ok(Declared { description, own_lines: false, open_ended })
    }

    fn grid(&mut self, name: &str, spec: &Spec) -> Result<Declared, Diagnostic> {
        let is_drawn = spec.node.keys().contains(&"alphabet");
        spec.allow(&["grid"], &[if is_drawn { "alphabet" } else { "of" }])?;
        let size = spec.node.child("grid");
        let sides = if size.value.is_array() { size.entries()? } else { vec![size.clone(), size.clone()] };
        let [rows, columns] = &sides[..] else {
            return Err(size.mistake("a grid has two sizes", "write [rows, columns], or one size for a square"));
        };
        let ((rows, row_words), (columns, column_words)) = (self.count(rows, 0)?, self.count(columns, 0)?);
        let cell = if is_drawn { alphabet(&spec.main_part("alphabet")?)? } else { self.cell(&spec.main_part("of")?)? };
        let description = format!("{row_words} lines of {}", cell.many(&column_words));
        self.add_table(name, spec.latest(), table(rows, columns, false, Rule::FREE), cell, Vec::new())?;
        Ok(Declared { description, own_lines: true, open_ended: false })
    }

    fn tree(&mut self, name: &str, spec: &Spec) -> Result<Declared, Diagnostic> {
        spec.allow(&["tree", "from"], &["weight"])?;
        let (nodes, words) = self.count(&spec.node.child("tree"), 1)?;
        let graph = Graph { first_node: first_label(&spec.node)?, connected: true, acyclic: true, ..Graph::default() };
        let edges = nodes.clone().with(Subtract, 1);
        self.edges(name, spec, graph, [nodes, edges], format!("the edges of a tree with {words} nodes"))
    }

    fn graph(&mut self, name: &str, spec: &Spec) -> Result<Declared, Diagnostic> {
        spec.allow(&["graph", "edges", "from", "directed"], &["weight", "connected", "acyclic", "loops", "parallel"])?;
        let (nodes, node_words) = self.count(&spec.node.child("graph"), 1)?;
        let (edges, edge_words) = self.count(&spec.node.require("edges")?, 0)?;
        let (directed, acyclic) = (spec.flag("directed", true)?, spec.flag("acyclic", true)?);
        let graph = Graph {
            first_node: first_label(&spec.node)?,
            directed,
            connected: spec.flag("connected", true)?,
            acyclic,
            loops: spec.flag("loops", false)? && !acyclic,
            parallel: spec.flag("parallel", false)? && (directed || !acyclic),
        };
        let traits = [
            (true, if directed { "directed" } else { "undirected" }),
            (graph.connected, "connected"),
            (acyclic, "no cycles"),
            (!acyclic, if graph.loops { "may have loops" } else { "no loops" }),
            (true, if graph.parallel { "may repeat an edge" } else { "no edge twice" }),
        ];
        let traits: Vec<&str> = traits.into_iter().filter(|(shown, _)| *shown).map(|(_, words)| words).collect();
        let description = format!("the {edge_words} edges of a graph ({}) with {node_words} nodes", traits.join(", "));
        self.edges(name, spec, graph, [nodes, edges], description)
    }

    fn edges(
        &mut self,
        name: &str,
        spec: &Spec,
        graph: Graph,
        [nodes, edges]: [Expr; 2],
        what: String,
    ) -> Result<Declared, Diagnostic> {
        let mut description = format!("{what} counted from {}, one on each line", graph.first_node);
        let is_weighted = spec.node.get("weight").is_some();
        let cell = if is_weighted || spec.narrowed.as_ref().is_some_and(|node| node.get("weight").is_some()) {
            self.cell(&spec.main_part("weight")?)
                .inspect(|cell| description += &format!(" and followed by {}", cell.one()))?
        } else {
            refuse_bare(spec)?;
            Cell::number(Range::indices(1), 0)
        };

        let spanning = nodes.clone().with(Subtract, 1);
        let pairs =
            nodes.clone().with(Multiply, &spanning).with(Divide, if graph.directed && !graph.acyclic { 1 } else { 2 });
        let most = match graph {
            Graph { acyclic: true, directed: false, .. } => spanning.clone(),
            Graph { loops: true, .. } => pairs.with(Add, &nodes),
            _ => pairs,
        };
        let distinct = if graph.parallel { edges.clone().with(Min, 1) } else { edges.clone() };
        let mut needs = vec![
            (Expr::from(1).with(AtMost, &nodes), format!("{name} has a node")),
            (distinct.with(AtMost, most), format!("{name} has enough nodes for its edges")),
        ];
        if graph.connected {
            needs.push((spanning.with(AtMost, &edges), format!("{name} has enough edges to be connected")));
        }
        let table = Table { nodes, ..table(edges, (2 + i128::from(is_weighted)).into(), false, Rule::Graph(graph)) };
        self.add_table(name, spec.latest(), table, cell, needs)?;
        Ok(Declared { description, own_lines: true, open_ended: false })
    }
}

fn table(rows: Expr, columns: Expr, inline: bool, rule: Rule) -> Table {
    Table { rows, columns, nodes: 0.into(), inline, rule, needs: Vec::new() }
}

/// For a value that has no range of its own for a group to narrow.
fn refuse_bare(spec: &Spec) -> Result<(), Diagnostic> {
    match spec.narrowed.as_ref().filter(|node| !node.value.is_object() || node.get("of").is_some()) {
        Some(node) => Err(node.mistake("this value has no range to narrow", "narrow the value that gives its size")),
        None => Ok(()),
    }
}

fn first_label(node: &Node) -> Result<i64, Diagnostic> {
    node.get("from").map_or(Ok(1), |node| node.one_of(&[("0", 0), ("1", 1)]))
}

/// The rule, and words for it that follow a description.
fn sequence(spec: &Spec, is_permutation: bool) -> Result<(Rule, String), Diagnostic> {
    let (up, down) = (Some(Order::Ascending), Some(Order::Descending));
    let read = |node: &Node| {
        node.one_of(&[
            ("true", up),
            ("yes", up),
            ("ascending", up),
            ("descending", down),
            ("false", None),
            ("no", None),
        ])
    };
    let mut order = spec.node.get("sorted").map_or(Ok(None), |node| read(&node))?;
    if let Some(node) = spec.narrowed.as_ref().and_then(|node| node.get("sorted")) {
        if order.is_some() && order != read(&node)? {
            return Err(node.widens());
        }
        order = read(&node)?;
    }
    let distinct = is_permutation || spec.flag("distinct", true)?;
    let sorted = match order {
        Some(Order::Ascending) => ", in ascending order",
        Some(Order::Descending) => ", in descending order",
        None => "",
    };
    Ok((Rule::Sequence { distinct, order }, format!("{}{sorted}", if distinct { ", all different" } else { "" })))
}

/// The problem's items that the group keeps.
fn subset<T: Ord>(spec: &Spec, read: fn(&Node) -> Result<Vec<T>, Diagnostic>) -> Result<Vec<T>, Diagnostic> {
    let mut items = read(&spec.node)?;
    if let Some(node) = &spec.narrowed {
        let mut kept = read(node)?;
        kept.sort_unstable();
        items.retain(|item| kept.binary_search(item).is_ok());
        if items.len() < kept.len() {
            return Err(node.widens());
        }
    }
    Ok(items)
}

fn is_invisible(character: char) -> bool {
    character.is_whitespace() || crate::text::is_unprintable(character)
}

fn words(node: &Node) -> Result<Vec<String>, Diagnostic> {
    let entries = if node.value.is_string() { vec![node.clone()] } else { node.entries()? };
    if entries.is_empty() || entries.len() > MAX_WORDS {
        return Err(node.mistake(format!("a choice takes 1 to {MAX_WORDS} words"), "write it as [add, remove]"));
    }
    let mut words: Vec<String> = Vec::new();
    for entry in entries {
        let word = entry.text()?;
        if word.is_empty() || word.contains(is_invisible) || words.iter().any(|earlier| earlier == word) {
            return Err(
                entry.mistake(format!("`{word}` cannot be a choice"), "list each word once, with no space in it")
            );
        }
        if word.split_once("..").is_some_and(|(low, _)| low.parse::<i64>().is_ok()) {
            return Err(entry.mistake(format!("`{word}` is a range, not a word to choose"), "leave out the brackets"));
        }
        words.push(word.to_owned());
    }
    let is_power = |word: &String| {
        let parts = word.split_once(['e', '^']);
        parts.is_some_and(|(base, power)| base.parse::<f64>().is_ok() && power.parse::<u8>().is_ok())
    };
    if let [low, high] = &words[..]
        && is_power(high)
    {
        let message = format!("this is a choice between the words `{low}` and `{high}`");
        return Err(node.mistake(message, format!("write {low}..{high} for a range, or write the numbers in full")));
    }
    Ok(words)
}

/// A string's alphabet, which is a-z unless it says otherwise.
fn characters(spec: &Spec) -> Result<Cell, Diagnostic> {
    let lowercase = "a-z".into();
    let node = spec.node.get("alphabet").unwrap_or_else(|| Node { value: &lowercase, ..spec.node.clone() });
    alphabet(&Spec { node, narrowed: spec.narrowed.as_ref().and_then(|node| node.get("alphabet")) })
}

fn alphabet(spec: &Spec) -> Result<Cell, Diagnostic> {
    let all = subset(spec, |node| {
        let written: Vec<char> = node.text()?.chars().collect();
        refuse_foreign_range(node, &written)?;
        let (mut rest, mut all) = (&written[..], std::collections::BTreeSet::new());
        while let [first, after @ ..] = rest {
            let last;
            (last, rest) = match after {
                ['-', last, after @ ..] if first.is_alphanumeric() && last.is_alphanumeric() => (last, after),
                _ => (first, after),
            };
            if first > last {
                return Err(node.mistake(format!("the range {first}-{last} is empty"), format!("write {last}-{first}")));
            }
            all.extend(*first..=*last);
        }
        if all.is_empty() || all.iter().any(|next| is_invisible(*next) && *next != ' ') {
            return Err(node.mistake("an alphabet needs printable characters", "write it as a-z, 0-9A-F or \".#\""));
        }
        Ok(all.into_iter().collect())
    })?;
    let limits = format!("out of \"{}\"", spec.latest().text()?);
    Ok(Cell { range: Range::indices(all.len()), notation: Notation::Characters(all), noun: "character", limits })
}

/// Each of these would be read as a few characters, and not as the range that was meant.
fn refuse_foreign_range(node: &Node, written: &[char]) -> Result<(), Diagnostic> {
    let dotted = written.windows(4).find_map(|part| match part {
        [first, '.', '.', last] if first.is_alphanumeric() && last.is_alphanumeric() => {
            Some(format!("write {first}-{last}"))
        }
        _ => None,
    });
    let fix = match written {
        ['[', first, '-', .., ']'] if first.is_alphanumeric() => "leave out the brackets".into(),
        [' ' | '!', '-', '~'] => "a range joins letters or digits, so list the other characters one by one".into(),
        _ => match dotted {
            Some(fix) => fix,
            None => return Ok(()),
        },
    };
    Err(node.mistake(format!("`{}` is not how an alphabet's range is written", node.text()?), fix))
}
