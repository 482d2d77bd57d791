//! Lists and permutations.

use super::{
    big::declare_big_integer,
    builder::Builder,
    cell::{Cell, Declared, add_table, first_label, order, refuse_bare, sequence_rule, table},
    distinct::add_key,
    formula::ItemContext,
    items::{index_name, read_item_range},
    range::{Length, check_narrow, read_length},
    spec::{Node, Result, Spec},
    string::declare_string,
};
use crate::{
    interval::Operator::{Add, Equal, Max},
    layout::{CellForm, Item, Kind, LengthSource, Range, Role, Table},
    span::Notation,
};

/// `kind` is the key that holds the length.
pub(super) fn declare_list(builder: &mut Builder, name: &str, spec: &Spec, kind: &str) -> Result<Declared> {
    let fixed = ["permutation", "from", "one_per_line", "index", "until"];
    spec.allow(&fixed, &["list", "of", "first", "distinct", "sorted"])?;
    let own_lines = spec.flag("one_per_line", true)?;
    let until = spec.node.get("until");
    let source = if until.is_some() { LengthSource::WordsButOne } else { LengthSource::Words };
    let length = read_length(builder, &format!("the length of {name}"), &spec.part(kind)?, source)?;
    if own_lines && (length.unstated.is_some() || until.is_some()) {
        let message = format!("a reader could not tell where `{name}` ends");
        return Err(spec.node.mistake(message, "give its length as an earlier value, or use `repeat` with `until`"));
    }

    let is_text = spec.node.get("of").is_some_and(|of| of.get("string").or(of.get("pattern")).is_some());
    let is_permutation = kind == "permutation" || spec.flag("permutation", true)?;
    let list = List { name, spec, length, is_permutation, own_lines };
    let mut description = if is_text {
        let each = spec.main_part("of")?;
        list.of_words(builder, |builder| declare_string(builder, name, &each))?
    } else if is_permutation && spec.node.get("of").is_none() {
        list.of_first_numbers(builder)?
    } else {
        list.of_cells(builder)?
    };
    if own_lines {
        description += ", one on each line";
    }
    if let Some(until) = until {
        description += &format!(", and then {}", end_list(builder, name, &until)?);
    }
    Ok(Declared { description, own_lines, open_ended: list.length.unstated.is_some() })
}

/// A list whose length has been read. Each method declares its items, and describes it.
struct List<'a> {
    name: &'a str,
    spec: &'a Spec<'a>,
    length: Length,
    is_permutation: bool,
    own_lines: bool,
}

impl List<'_> {
    /// A permutation of the numbers from 0 or 1 on.
    fn of_first_numbers(&self, builder: &mut Builder) -> Result<String> {
        let Self { spec, length, .. } = self;
        refuse_bare(spec)?;
        if let Some(node) = spec.node.get("index").or(spec.node.get("first")) {
            let fix = "write { list: n, of: 1..n, distinct: true }";
            return Err(node.mistake("this needs the range of the items", fix));
        }
        let first = first_label(&spec.node)?;
        let high = length.count.clone().with(Max, 1).with(Add, i128::from(first) - 1);
        let written = [first.to_string(), format!("{}{}", length.words, if first == 0 { " - 1" } else { "" })];
        let cell = Cell::number(Range { written, ..Range::new(i128::from(first), high) }, 0);
        self.add(builder, cell, CellForm::Free)
    }

    fn of_cells(&self, builder: &mut Builder) -> Result<String> {
        let Self { name, spec, length, .. } = self;
        let known = ["list", "permutation", "of", "first", "index", "distinct", "sorted", "one_per_line", "until"];
        spec.node.allow(&known)?;
        let index = spec.node.get("index").map(|node| index_name(builder, &node)).transpose()?;
        let first = spec.node.get("first").map(|_| spec.part("first")).transpose()?;
        let id = builder.layout.fields.len();
        let context = ItemContext::new(id, name, length.count.clone());
        let context = ItemContext { is_list: true, index: index.clone(), order: order(spec)?, ..context };
        let item = read_item_range(builder, &spec.main_part("of")?, first.as_ref(), Some(context))?;
        if item.is_big && index.is_none() {
            return self.of_words(builder, |builder| declare_big_integer(builder, name, spec.latest(), item.cell));
        }
        check_narrow(&builder.layout, spec.latest(), &item.cell.range)?;
        if !item.is_dependent {
            return self.add(builder, item.cell, CellForm::Free);
        }
        let filled = builder.add_rule(spec.latest(), format!("each item of {name} has a value {}", item.cell.limits));
        let mut description = self.add(builder, item.cell, CellForm::Formulas(filled))?;
        builder.layout.fields[id].keeps_items = true;
        builder.layout.fields[id].trend = item.trend;
        if let Some(index) = index {
            description += &format!(", with {index} counting from 1");
            builder.list_indices.push((index, id));
        }
        Ok(description)
    }

    fn add(&self, builder: &mut Builder, cell: Cell, form: CellForm) -> Result<String> {
        let Self { name, spec, length, .. } = self;
        let (rule, traits) = sequence_rule(spec, self.is_permutation)?;
        let mut needs = Vec::new();
        if self.is_permutation {
            let uses_all = length.count.clone().with(Max, 1).with(Equal, cell.range.count().with(Max, 1));
            needs.push((uses_all, format!("{name} has as many items as there are values {}", cell.limits)));
        }
        let description = cell.many(&length.words) + &traits;
        let table = Table { form, ..table(length.count.clone(), 1.into(), !self.own_lines, rule) };
        add_table(builder, name, spec.latest(), table, cell, needs)?;
        Ok(description)
    }

    /// A list of strings or of big integers is a repeat of one value, which `each` declares.
    fn of_words(&self, builder: &mut Builder, each: impl FnOnce(&mut Builder) -> Result<Declared>) -> Result<String> {
        let Self { spec, length, .. } = self;
        spec.allow(&["one_per_line", "until"], &["list", "of", "distinct"])?;
        builder.open(&spec.node, Role::List, length.count.clone());
        let word = each(builder)?;
        let id = builder.layout.fields.len() - 1;
        if self.own_lines && !builder.is_hidden {
            builder.push(Item::LineEnd);
        } else if word.open_ended || !builder.layout.is_never_blank(id) {
            let message = "a string in a list cannot be empty or have spaces";
            return Err(spec.node.child("of").mistake(message, "add `one_per_line: true`"));
        }
        let is_distinct = spec.flag("distinct", true)?;
        if is_distinct {
            add_key(builder, spec.latest(), vec![id])?;
        }
        builder.close();
        let traits = if is_distinct { ", all different" } else { "" };
        Ok(format!("{} words, each {}{traits}", length.words, word.description))
    }
}

/// Adds the word that follows the list just declared, and gives it.
fn end_list(builder: &mut Builder, name: &str, until: &Node) -> Result<String> {
    let word = until.text()?;
    if word.is_empty() || word.contains(super::words::is_invisible) {
        return Err(until.mistake("a list ends at one word", "write it as in `until: 0`"));
    }
    if builder.layout.may_be(builder.layout.fields.len() - 1, word) {
        let message = format!("a reader could not tell this from an item of `{name}`");
        return Err(until.mistake(message, "end at a word that no item can be"));
    }
    let notation = Notation::Words(vec![word.to_owned()]);
    builder.add_field(&format!("the end of {name}"), until, Kind::Single, Range::indices(1), notation)?;
    Ok(word.to_owned())
}
