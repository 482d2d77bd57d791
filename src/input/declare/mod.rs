//! From the YAML of `input`, `require` and a group's `with` to a checked `Layout`.

mod formula;
mod range;
mod spec;
mod value;

use super::{
    expr::{Expr, FieldId, Progress, RepeatId},
    interval::{Interval, Operator},
    layout::{Condition, ConditionId, Counted, Field, Item, Kind, Layout, Range, Repeat, WHOLE},
    span::Notation,
};
use crate::{
    diagnostic::{self, Diagnostic},
    yaml::Step,
};
use formula::{KEYWORDS, Parser};
use spec::Spec;

pub use spec::Node;

const MAX_FIELDS: usize = 500;

/// The layout of a problem's input, or of one group's, and its description.
pub fn declare<'a>(problem: &Node<'a>, group: Option<&Node<'a>>) -> Result<(Layout, Vec<String>), Diagnostic> {
    let mut builder = Builder {
        layout: Layout::default(),
        with: group.and_then(|group| group.get("with")),
        repeat: WHOLE,
        clock: 0,
        declared_at: Vec::new(),
        closed_at: Vec::new(),
        description: Vec::new(),
    };
    let input = problem.require("input")?;
    builder.open(&input, None, 1.into());
    builder.lines(&input)?;
    builder.close();
    builder.check_narrowed_names()?;
    for conditions in [Some(problem), group].into_iter().flatten().filter_map(|owner| owner.get("require")) {
        conditions.entries()?.iter().try_for_each(|condition| builder.require(condition))?;
    }
    builder.mark_sizes();
    Ok((builder.layout, builder.description))
}

struct Builder<'a> {
    layout: Layout,
    with: Option<Node<'a>>,
    /// The one being filled.
    repeat: RepeatId,
    /// Ticks for each field, and for the end of each repeat.
    clock: usize,
    declared_at: Vec<usize>,
    closed_at: Vec<Option<usize>>,
    description: Vec<String>,
}

impl<'a> Builder<'a> {
    fn push(&mut self, item: Item) {
        self.layout.repeats[self.repeat].items.push(item);
    }

    fn open(&mut self, node: &Node, parent: Option<RepeatId>, rounds: Expr) {
        let (id, field) = (self.layout.repeats.len(), self.layout.fields.len());
        if parent.is_some() {
            self.push(Item::Repeat(id));
        }
        let (items, totals, checks) = Default::default();
        let path = node.path.clone();
        self.layout.repeats.push(Repeat {
            parent,
            path,
            rounds,
            items,
            fields: field..field,
            repeats: id..id,
            totals,
            checks,
        });
        self.layout.start.progress.push(Progress::Waiting);
        self.closed_at.push(None);
        self.repeat = id;
    }

    fn close(&mut self) {
        let (fields, repeats) = (self.layout.fields.len(), self.layout.repeats.len());
        self.clock += 1;
        self.closed_at[self.repeat] = Some(self.clock);
        let repeat = &mut self.layout.repeats[self.repeat];
        (repeat.fields.end, repeat.repeats.end) = (fields, repeats);
        self.repeat = repeat.parent.unwrap_or(WHOLE);
    }

    fn describe(&mut self, line: String) {
        let depth = self.layout.enclosing(self.repeat).count() - 1;
        self.description.push(format!("{}{line}", "  ".repeat(depth)));
    }

    fn lines(&mut self, lines: &Node<'a>) -> Result<(), Diagnostic> {
        let entries = lines.entries()?;
        if entries.is_empty() {
            return Err(lines.mistake("there are no lines here", "add one, such as `- { n: 1..100 }`"));
        }
        for (index, entry) in entries.iter().enumerate() {
            match entry.get("repeat") {
                Some(count) => self.repeated(entry, &count, self.repeat == WHOLE && index + 1 == entries.len())?,
                None => self.line(entry)?,
            }
        }
        Ok(())
    }

    fn line(&mut self, line: &Node<'a>) -> Result<(), Diagnostic> {
        let names = line.keys();
        if names.is_empty() {
            return Err(line.mistake("a line needs at least one named value", "write it as `- { n: 1..100 }`"));
        }
        let mut phrases = Vec::new();
        let mut own_lines = false;
        for (position, name) in names.iter().enumerate() {
            let node = line.child(name);
            self.check_name(name, &node)?;
            let spec = Spec { narrowed: self.with.as_ref().and_then(|with| with.get(name)), node };
            let value = self.value(name, &spec)?;
            if value.own_lines && names.len() > 1 {
                return Err(spec.node.mistake(format!("`{name}` takes whole lines"), "give it an entry of its own"));
            }
            if value.open_ended && position + 1 < names.len() {
                let message = format!("a reader could not tell where `{name}` ends");
                return Err(spec
                    .node
                    .mistake(message, "put it last on its line, or give its length as an earlier value"));
            }
            own_lines = value.own_lines;
            phrases.push(format!("{name}: {}", value.description));
        }
        if !own_lines {
            self.push(Item::LineEnd);
        }
        self.describe(phrases.join("; "));
        Ok(())
    }

    fn check_name(&self, name: &str, node: &Node) -> Result<(), Diagnostic> {
        let starts_well = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
        if !starts_well || !name.chars().all(|next| next.is_alphanumeric() || next == '_') || KEYWORDS.contains(&name) {
            let fix = "use letters, digits and `_`; write `n: 1..9` with a space, and 1_000 without a comma";
            return Err(node.mistake(format!("`{name}` cannot be the name of a value"), fix));
        }
        if self.layout.fields.iter().any(|field| field.name == name) {
            return Err(node.mistake(format!("there is already a value named `{name}`"), "rename one of them"));
        }
        if self.layout.fields.len() >= MAX_FIELDS {
            return Err(node.mistake(format!("an input may name {MAX_FIELDS} values"), "use a list or a repeat"));
        }
        Ok(())
    }

    fn repeated(&mut self, entry: &Node<'a>, count: &Node<'a>, ends_input: bool) -> Result<(), Diagnostic> {
        entry.allow(&["repeat", "lines", "index"])?;
        let spec = Spec { node: count.clone(), narrowed: None };
        let (rounds, length) = self.length("the number of rounds", &spec, Counted::Rounds { lines_each: 1 })?;
        let index = entry.get("index").map(|node| node.text().map(|name| (name, node.clone()))).transpose()?;
        let counting = index.as_ref().map_or(String::new(), |(name, _)| format!(", with {name} counting from 1"));
        self.describe(format!("{} times{counting}:", length.words));

        self.open(count, Some(self.repeat), rounds.clone());
        if let Some((name, node)) = index {
            self.check_name(name, &node)?;
            let range =
                Range { low: 1.into(), high: rounds.with(Operator::Max, 1), step: 1, written: Default::default() };
            self.add_field(name, &node, Kind::Round, range, Notation::INTEGER)?;
        }
        self.lines(&entry.require("lines")?)?;
        if let Some(field) = length.unstated {
            let lines_each = self.plain_lines().filter(|_| ends_input).ok_or_else(|| {
                let fix = "give the count as an earlier value, or put the repeat last with only single values in it";
                count.mistake("a reader could not tell where this repeat ends", fix)
            })?;
            self.layout.fields[field].kind = Kind::Length(Counted::Rounds { lines_each });
        }
        self.close();
        Ok(())
    }

    /// How many lines a round of the open repeat has, if that never varies and none can be empty.
    fn plain_lines(&self) -> Option<usize> {
        let items = &self.layout.repeats[self.repeat].items;
        let is_plain = |item: &Item| match item {
            Item::Field(id) => self.layout.fields[*id].table().is_none_or(|table| {
                let spaced = self.layout.fields[*id].notation.has_spaces();
                table.inline && !spaced && self.extent(&table.rows).low > 0
            }),
            Item::Repeat(_) => false,
            Item::LineEnd => true,
        };
        items.iter().all(is_plain).then(|| items.iter().filter(|item| matches!(item, Item::LineEnd)).count())
    }

    /// All that a formula can ever be.
    fn extent(&self, expr: &Expr) -> Interval {
        expr.evaluate(&self.layout.start)
    }

    fn add_field(
        &mut self,
        name: &str,
        node: &Node,
        kind: Kind,
        range: Range,
        notation: Notation,
    ) -> Result<FieldId, Diagnostic> {
        let extent = Interval { low: self.extent(&range.low).low, high: self.extent(&range.high).high };
        if matches!(kind, Kind::Single | Kind::Length(_)) {
            self.imply(range.is_filled(), node, format!("{name} has a value from {}", range.words()))?;
        }
        let id = self.layout.fields.len();
        let (name, path, repeat) = (name.to_owned(), node.path.clone(), self.repeat);
        let checks = Vec::new();
        self.layout.fields.push(Field {
            name,
            path,
            kind,
            range,
            notation,
            repeat,
            checks,
            is_size: false,
            is_measured: false,
        });
        self.layout.start.values.push(extent);
        self.layout.start.measures.push(None);
        self.clock += 1;
        self.declared_at.push(self.clock);
        self.push(Item::Field(id));
        Ok(id)
    }

    /// Adds a condition without which the next field could not exist. None when it always holds.
    fn imply(&mut self, test: Expr, node: &Node, text: String) -> Result<Option<ConditionId>, Diagnostic> {
        self.add_condition(test, self.repeat, node, text)
    }

    fn require(&mut self, node: &Node) -> Result<(), Diagnostic> {
        let mut parser = Parser::new(self, node.text()?);
        let parsed = parser.written().and_then(|parsed| parser.finish().map(|()| parsed));
        let (formula, text) = parsed.map_err(|mistake| node.locate(mistake))?;
        if !formula.is_test {
            return Err(node.mistake(format!("`{text}` is not a condition"), "compare two things, as in n * m <= 1e6"));
        }
        if self.closed_at[formula.repeat].is_some_and(|closed_at| formula.known_at >= closed_at) {
            let message = "this is tested in each round of a repeat, but uses a value that is known only after it";
            return Err(
                node.mistake(message, "use sum(...) of the repeated value, or move the other before the repeat")
            );
        }
        self.description.push(format!("always: {text}"));
        self.add_condition(formula.expr, formula.repeat, node, text).map(drop)
    }

    /// The condition holds in each round of `repeat`.
    fn add_condition(
        &mut self,
        test: Expr,
        repeat: RepeatId,
        node: &Node,
        text: String,
    ) -> Result<Option<ConditionId>, Diagnostic> {
        match self.extent(&test).value() {
            Some(0) => {
                return Err(node.mistake(
                    format!("it can never hold that {text}"),
                    "change this, or widen the ranges that it uses",
                ));
            }
            Some(_) => return Ok(None),
            None => {}
        }
        let id = self.layout.conditions.len();
        // It says nothing about an earlier value if the repeat might have no rounds.
        let binds = |builder: &Self, outer: RepeatId| {
            let mut between = builder.layout.enclosing(repeat).filter(|inner| !builder.layout.is_within(outer, *inner));
            between.all(|inner| builder.extent(&builder.layout.repeats[inner].rounds).low > 0)
        };
        for field in test.fields() {
            if binds(self, self.layout.fields[field].repeat) {
                self.layout.fields[field].checks.push(id);
            }
        }
        test.each_part(&mut |part| {
            if let Expr::Total(total) = part
                && binds(self, total.repeat)
            {
                self.layout.repeats[total.repeat].checks.push(id);
            }
        });
        self.layout.conditions.push(Condition { test, path: node.path.clone(), text });
        Ok(Some(id))
    }

    fn narrows(&self, name: &str) -> bool {
        self.with.as_ref().is_some_and(|with| with.get(name).is_some())
    }

    fn check_narrowed_names(&self) -> Result<(), Diagnostic> {
        let Some(with) = &self.with else { return Ok(()) };
        let named = |field: &&Field| matches!(field.kind, Kind::Single | Kind::Table(_));
        let names: Vec<&str> = self.layout.fields.iter().filter(named).map(|field| field.name.as_str()).collect();
        let Some(unknown) = with.keys().into_iter().find(|name| !names.contains(name)) else {
            return with.refuse_blanks();
        };
        let fix = match diagnostic::near(unknown, names.iter().copied())[..] {
            [meant] => format!("did you mean `{meant}`?"),
            _ => format!("use one of: {}", names.join(", ")),
        };
        Err(with.child(unknown).mistake(format!("the input has no value named `{unknown}`"), fix))
    }

    fn mark_sizes(&mut self) {
        let Layout { fields, repeats, .. } = &mut self.layout;
        let dimensions =
            fields.iter().filter_map(Field::table).flat_map(|table| [&table.rows, &table.columns, &table.nodes]);
        let mut pending: Vec<FieldId> =
            dimensions.chain(repeats.iter().map(|repeat| &repeat.rounds)).flat_map(Expr::fields).collect();
        while let Some(id) = pending.pop() {
            let field = &mut fields[id];
            if field.table().is_none() && !std::mem::replace(&mut field.is_size, true) {
                pending.extend([&field.range.low, &field.range.high].into_iter().flat_map(Expr::fields));
            }
        }
    }
}

fn joined(path: &[Step], step: impl Into<Step>) -> Vec<Step> {
    [path, &[step.into()]].concat()
}
