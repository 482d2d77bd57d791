//! Calls and values as a submission's own language writes them.

use super::{
    Function, NodeType,
    dialect::{CollectionLiterals, Literals, fill},
};
use crate::syntax::Declared;
use grade_base::call::{Collection, Value, children_in_level_order};
use itertools::Itertools;
use regex_lite::Regex;

/// A larger linked list or tree is not spelled as nested nodes.
const MAX_NESTED_NODES: usize = 200;

impl Function {
    /// Lists are in square brackets everywhere, and maps and sets in braces, as most languages print them.
    pub fn spell_result(&self, value: &Value) -> String {
        let literals = &Literals { row: self.dialect.row.clone(), ..Literals::default() };
        let collections = &CollectionLiterals::default();
        Speller { function: self, literals, collections, type_name: "", base: "", suffix: "" }.spell(value, true)
    }

    pub(super) fn spell_call(&self, arguments: &[Value]) -> String {
        format!("{}({})", self.definition.name, (self.dialect.driver().spell_arguments)(self, arguments).join(", "))
    }

    /// One literal for each argument.
    pub(crate) fn spell_arguments(&self, arguments: &[Value]) -> Vec<String> {
        let untyped = Declared::default();
        let spell =
            |(index, value)| self.spell_argument(value, self.parameters().get(index).unwrap_or(&untyped), index);
        arguments.iter().enumerate().map(spell).collect()
    }

    /// The literal for the call's argument at `index`, which goes to `parameter`.
    pub(crate) fn spell_argument(&self, value: &Value, parameter: &Declared, index: usize) -> String {
        let type_name = format!("{}{}", parameter.base, "*".repeat(parameter.depth));
        let suits = |literals: &&Literals| Regex::new(&literals.when).is_ok_and(|pattern| pattern.is_match(&type_name));
        let plain = Literals::default();
        let literals = self.dialect.arguments.iter().find(suits).unwrap_or(&plain);
        let innermost = parameter.base.rsplit('<').next().unwrap_or_default();
        let base = innermost.trim_end_matches(['>', '[', ']']);
        let bits = self.signature.parameters[index].kind.bits();
        let suffix =
            self.dialect.suffix.as_ref().filter(|suffix| bits > suffix.above).map_or("", |suffix| &suffix.text);
        let collections = &self.dialect.collections;
        Speller { function: self, literals, collections, type_name: &type_name, base, suffix }.spell(value, true)
    }
}

struct Speller<'a> {
    function: &'a Function,
    literals: &'a Literals,
    collections: &'a CollectionLiterals,
    type_name: &'a str,
    /// The type of the innermost items.
    base: &'a str,
    suffix: &'a str,
}

impl Speller<'_> {
    fn spell(&self, value: &Value, is_outermost: bool) -> String {
        let Literals { list, inner, row, text, .. } = self.literals;
        let form = match value {
            Value::List(_) => inner.as_ref().filter(|_| !is_outermost).unwrap_or(list),
            Value::Row(_) => row,
            Value::Object(class, items) => {
                // The parameter's own type says nothing about those of a constructor.
                let literals = self.function.dialect.arguments.last().unwrap_or(self.literals);
                let items = items.iter().map(|item| Self { literals, ..*self }.spell(item, true)).join(", ");
                return fill(&self.collections.object, &[("class", class), ("items", &items)]);
            }
            Value::Collection(collection, _) => return self.collection(*collection, value),
            Value::Text(_) => {
                let quoted = value.to_string();
                return fill(text, &[("text", &quoted[1..quoted.len() - 1])]);
            }
            Value::Int(_) | Value::BigInt(_) => return format!("{value}{}", self.suffix),
            Value::Other(own) => return own.clone(),
            Value::Nothing | Value::Bool(_) | Value::Float(_) => {
                let word = value.to_string();
                return self.function.dialect.words.get(&word).cloned().unwrap_or(word);
            }
        };
        let items: Vec<String> = value.items().iter().map(|item| self.spell(item, false)).collect();
        let lone_comma = if items.len() == 1 && form.starts_with("({items}") { "," } else { "" };
        fill(form, &[("items", &(items.join(", ") + lone_comma)), ("type", self.type_name), ("base", self.base)])
    }

    fn collection(&self, collection: Collection, value: &Value) -> String {
        let CollectionLiterals { map, entry, set, empty_set, .. } = self.collections;
        let items = value.items();
        let spell_item = |item: &Value| match (collection, item.items()) {
            (Collection::Map, [key, value]) => {
                fill(entry, &[("key", &self.spell(key, false)), ("value", &self.spell(value, false))])
            }
            _ => self.spell(item, false),
        };
        let links: Option<Vec<Vec<Option<usize>>>> = match collection {
            Collection::Map | Collection::Set => {
                let set = empty_set.as_ref().filter(|_| items.is_empty()).unwrap_or(set);
                let items = items.iter().map(spell_item).join(", ");
                return fill(if collection == Collection::Map { map } else { set }, &[("items", &items)]);
            }
            _ if items.len() > MAX_NESTED_NODES => None,
            Collection::LinkedList => Some((1..=items.len()).map(|next| vec![Some(next)]).collect()),
            Collection::BinaryTree => children_in_level_order(items, |item| *item == Value::Nothing)
                .map(|children| children.into_iter().map(Vec::from).collect()),
        };
        let kind = self.function.node_type(collection);
        links.map_or_else(|| value.to_string(), |links| self.node(kind, items, &links, Some(0)))
    }

    fn node(&self, kind: &NodeType, items: &[Value], links: &[Vec<Option<usize>>], index: Option<usize>) -> String {
        let Some(index) = index.filter(|index| *index < items.len()) else { return self.spell(&Value::Nothing, false) };
        let linked = links[index].iter().map(|link| self.node(kind, items, links, *link));
        let parts: Vec<String> = [self.spell(&items[index], false)].into_iter().chain(linked).collect();
        let names = [&kind.value].into_iter().chain(&kind.links);
        let fields = names.zip(&parts).map(|(name, part)| format!("{name}: {part}")).join(", ");
        let values =
            [("node", &kind.class[..]), ("base", self.base), ("items", &parts.join(", ")), ("fields", &fields)];
        fill(&self.collections.node, &values)
    }
}
