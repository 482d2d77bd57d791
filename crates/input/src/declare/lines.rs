//! Reads the entries of `input`: lines, `let`, `repeat` and `one_of`.

use super::{
    branches::declare_on_line,
    builder::Builder,
    cell::{Declared, KINDS},
    distinct::declare_distinct,
    range::read_length,
    spec::{Node, Result, Spec},
    state::{self, change_counter, declare_counter},
    words::is_invisible,
};
use crate::{
    expr::{Expr, RepeatId},
    interval::Operator,
    layout::{Item, Kind, LengthSource, ROOT, Range, Role, Sentinel},
    span::Notation,
};
use itertools::Itertools;

const MAX_BRANCHES: usize = 100;

pub(super) struct LineReader<'a> {
    pub builder: Builder<'a>,
    /// The input in plain words, one line for each entry.
    pub description: Vec<String>,
}

impl<'a> LineReader<'a> {
    fn describe(&mut self, line: String) {
        let depth = self.builder.layout.enclosing(self.builder.repeat).count() - 1;
        self.description.push(format!("{}{line}", "  ".repeat(depth)));
    }

    pub(super) fn lines(&mut self, lines: &Node<'a>) -> Result<()> {
        let entries = lines.entries()?;
        if entries.is_empty() {
            return Err(lines.mistake("there are no lines here", "add one, such as `- { n: 1..100 }`"));
        }
        for (index, entry) in entries.iter().enumerate() {
            self.entry(entry, self.builder.repeat == ROOT && index + 1 == entries.len())?;
        }
        Ok(())
    }

    /// A value may be named `let` or `one_of`, so what follows those keys decides.
    fn entry(&mut self, entry: &Node<'a>, ends_input: bool) -> Result<()> {
        let is_let = |node: &Node| node.value.is_object() && KINDS.iter().all(|kind| node.get(kind).is_none());
        let has_branches =
            |node: &Node| node.value.as_array().is_some_and(|all| !all.iter().all(|one| one.is_string()));
        if let Some(count) = entry.get("repeat") {
            self.repeated(entry, &count, ends_input)
        } else if let Some(values) = entry.get("let").filter(is_let) {
            entry.allow(&["let"])?;
            self.hidden_line(&values)
        } else if let Some(branches) = entry.get("one_of").filter(has_branches) {
            entry.allow(&["one_of"])?;
            self.one_of(&branches)
        } else {
            self.line(entry)
        }
    }

    pub(super) fn named(&mut self, line: &Node<'a>, name: &str) -> Result<Declared> {
        let node = line.child(name);
        self.builder.check_name(name, &node)?;
        let spec = Spec { narrowed: self.builder.narrowing.of(name), node };
        declare_on_line(&mut self.builder, name, spec)
    }

    /// Reads `args`. Each argument has a leading line of the input to itself.
    pub(super) fn arguments(&mut self, args: &Node<'a>) -> Result<()> {
        for name in value_names(args)? {
            let value = self.named(args, name)?;
            if value.own_lines {
                return Err(args.child(name).mistake(format!("`{name}` takes whole lines"), "put it under `input`"));
            }
            self.builder.push(Item::LineEnd);
            self.describe(format!("on the command line, {name}: {}", value.description));
        }
        Ok(())
    }

    fn hidden_line(&mut self, line: &Node<'a>) -> Result<()> {
        self.builder.is_hidden = true;
        for name in value_names(line)? {
            let value = self.named(line, name)?;
            self.describe(format!("not in the input, {name}: {}", value.description));
        }
        self.builder.is_hidden = false;
        Ok(())
    }

    fn line(&mut self, line: &Node<'a>) -> Result<()> {
        let mut names = value_names(line)?;
        let changes: Vec<&str> = names.extract_if(.., |key| state::change(key).is_some()).collect();
        let mut phrases = Vec::new();
        let mut own_lines = false;
        for (position, &name) in names.iter().enumerate() {
            let node = line.child(name);
            let value = self.named(line, name)?;
            if value.own_lines && names.len() > 1 {
                return Err(node.mistake(format!("`{name}` takes whole lines"), "give it an entry of its own"));
            }
            if value.open_ended && position + 1 < names.len() {
                let message = format!("a reader could not tell where `{name}` ends");
                return Err(node.mistake(message, "put it last on its line, or give its length as an earlier value"));
            }
            own_lines = value.own_lines;
            phrases.push(format!("{name}: {}", value.description));
        }
        for key in changes {
            phrases.push(change_counter(&mut self.builder, line, key)?);
        }
        if !own_lines && !names.is_empty() {
            self.builder.push(Item::LineEnd);
        }
        self.describe(phrases.join("; "));
        Ok(())
    }

    fn repeated(&mut self, entry: &Node<'a>, count: &Node<'a>, ends_input: bool) -> Result<()> {
        entry.allow(&["repeat", "lines", "index", "distinct", "until", "counter"])?;
        let spec = Spec { node: count.clone(), narrowed: None };
        let length =
            read_length(&mut self.builder, "the number of rounds", &spec, LengthSource::Rounds { lines_each: 1 })?;
        let index = entry.get("index").map(|node| node.text().map(|name| (name, node.clone()))).transpose()?;
        let counting = index.as_ref().map_or(String::new(), |(name, _)| format!(", with {name} counting from 1"));
        self.describe(format!("{} times{counting}:", length.words));

        self.builder.open(count, Role::Lines, length.count.clone());
        let id = self.builder.repeat;
        if let Some((name, node)) = index {
            self.builder.check_name(name, &node)?;
            let range = Range::new(1, length.count.with(Operator::Max, 1));
            self.builder.add_field(name, &node, Kind::Round, range, Notation::INTEGER)?;
        }
        let lines = entry.require("lines")?;
        if let Some(counter) = entry.get("counter") {
            let names = if counter.value.is_array() { counter.entries()? } else { vec![counter] };
            for name in &names {
                declare_counter(&mut self.builder, name, &lines)?;
                self.describe(format!("not in the input, {}: starts at 0, and is never negative", name.text()?));
            }
        }
        self.lines(&lines)?;
        if let Some(distinct) = entry.get("distinct") {
            declare_distinct(&mut self.builder, &distinct)?.into_iter().for_each(|rule| self.describe(rule));
        }
        let until = entry.get("until");
        if let Some(field) = length.unstated {
            let source = way_to_count(&self.builder, until.is_some(), ends_input).ok_or_else(|| {
                let fix = "give the count as an earlier value, end it with `until:`, or put it last; and let no round be blank";
                count.mistake("a reader could not tell where this repeat ends", fix)
            })?;
            self.builder.layout.fields[field].kind = Kind::Length(source);
        }
        self.builder.close();
        until.map_or(Ok(()), |until| self.end_at(id, &until))
    }

    fn end_at(&mut self, repeat: RepeatId, until: &Node) -> Result<()> {
        let written = until.text()?;
        if written.contains(|next| next != ' ' && is_invisible(next)) {
            return Err(until.mistake("a repeat ends at one line of printable text", "write it as in `until: \"0 0\"`"));
        }
        let line = written.split_whitespace().join(" ");
        self.describe(if line.is_empty() { "an empty line".into() } else { format!("the line {line}") });
        let condition =
            self.builder.add_rule(until, format!("no round starts with the line `{line}`, which ends the repeat"));
        self.builder.layout.repeats[repeat].sentinel = Some(Sentinel { line, condition });
        Ok(())
    }

    fn one_of(&mut self, node: &Node<'a>) -> Result<()> {
        let branches = node.entries()?;
        if branches.len() > MAX_BRANCHES {
            return Err(
                node.mistake(format!("`one_of` takes up to {MAX_BRANCHES} branches"), "join those that are alike")
            );
        }
        self.describe("one of:".into());
        let choice = self.builder.open_one_of("the kind of line", node, branches.len())?;
        for (number, branch) in (0..).zip(&branches) {
            let first_line = self.description.len();
            self.builder.open(branch, Role::Branch, Expr::Value(choice).with(Operator::Equal, number));
            if branch.value.is_array() { self.lines(branch) } else { self.entry(branch, false) }?;
            self.builder.close();
            let line = &mut self.description[first_line];
            let indent = line.len() - line.trim_start().len();
            line.replace_range(indent - 2..indent, "- ");
        }
        self.builder.close();
        Ok(())
    }
}

fn value_names<'a>(line: &Node<'a>) -> Result<Vec<&'a str>> {
    let names = line.keys();
    if names.is_empty() {
        return Err(line.mistake("a line needs at least one named value", "write it as `- { n: 1..100 }`"));
    }
    Ok(names)
}

/// How a reader can count the rounds of the open repeat, when the input does not state their number.
fn way_to_count(builder: &Builder, has_sentinel: bool, ends_input: bool) -> Option<LengthSource> {
    let items = &builder.layout.repeats[builder.repeat].items;
    let by_reading = LengthSource::ByReading(builder.repeat);
    if has_sentinel {
        let has_line =
            items.iter().any(|item| matches!(item, Item::LineEnd)) || builder.layout.always_prints(builder.repeat);
        return has_line.then_some(by_reading);
    }
    let is_plain = |item: &Item| match item {
        Item::Field(id) => match builder.layout.fields[*id].table() {
            _ if builder.layout.fields[*id].is_hidden => false,
            Some(table) => table.inline && builder.layout.is_never_blank(*id),
            None => true,
        },
        Item::Repeat(_) => false,
        Item::LineEnd => true,
    };
    let lines_each = items.iter().filter(|item| matches!(item, Item::LineEnd)).count();
    match items.iter().all(is_plain) {
        _ if !ends_input => None,
        true => Some(LengthSource::Rounds { lines_each }),
        false => builder.layout.always_prints(builder.repeat).then_some(by_reading),
    }
}
