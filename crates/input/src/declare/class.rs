//! A class's cases: the constructor's `input`, and then a repeat of `one_of` its `methods`.
//!
//! About half of the cases make a second object, and each call goes to one of the two.

use super::{
    lines::LineReader,
    range::{RangeReader, count_line},
    spec::{Node, Result, Spec},
};
use crate::{
    expr::Expr,
    interval::Operator,
    layout::{Gathering, Item, Kind, Range, Role},
    named::sequence::{CALLS, METHOD, METHODS, OBJECT, OBJECTS, SECOND_OBJECT, SEQUENCE},
    span::Notation,
};
use grade_base::yaml::Value;

const USUAL_CALLS: &str = "0..20";

impl<'a> LineReader<'a> {
    /// Follows the lines of `input`.
    pub(super) fn sequence(&mut self, problem: &Node<'a>) -> Result<()> {
        let methods = problem.require(METHODS)?;
        let objects = count_line(&mut self.builder, OBJECTS, &methods, Range::new(1, 2))?;
        if let Some(input) = problem.get("input").filter(|_| !self.is_input_used_later(problem)) {
            let others = objects.clone().with(Operator::Subtract, 1);
            self.builder.open_gathered(&input, others, Gathering::Records(SECOND_OBJECT))?;
            let described = self.description.len();
            self.builder.scope_start = self.builder.layout.fields.len();
            self.lines(&input)?;
            self.description.truncate(described);
            self.builder.close();
        }

        let usual = Value::from(USUAL_CALLS);
        let node = problem.get(CALLS).unwrap_or_else(|| Node { value: &usual, ..methods.clone() });
        let spec = Spec { node, narrowed: self.builder.narrowing.of(CALLS) };
        let range = RangeReader::new(&mut self.builder).range(&spec, 0)?;
        self.description.push(format!("{} calls, each one of:", range.words()));
        let calls = count_line(&mut self.builder, CALLS, spec.latest(), range)?;
        self.builder.open_gathered(&methods, calls, Gathering::Records(SEQUENCE))?;
        self.builder.add_field(OBJECT, &methods, Kind::Single, Range::new(1, objects), Notation::INTEGER)?;
        self.one_method(&methods)?;
        self.builder.close();
        self.builder.scope_start = 0;
        Ok(())
    }

    /// A second object has arguments of its own only where no method or condition depends on the first one's.
    fn is_input_used_later(&self, problem: &Node) -> bool {
        let groups = problem.value["groups"].as_array().into_iter().flatten();
        let is_restricted = |owner: &Value| !owner["require"].is_null() || !owner["filter"].is_null();
        let uses_input = |method: &Value| {
            let text = format!("{} {}", method["call"].as_str().and_then(arguments_in).unwrap_or(""), method["with"]);
            let mut words = text.split(|next: char| !next.is_alphanumeric() && next != '_');
            words.any(|word| method["with"][word].is_null() && self.builder.find(word).is_some())
        };
        groups.chain([problem.value]).any(is_restricted)
            || problem.value[METHODS].as_array().into_iter().flatten().any(uses_input)
    }

    fn one_method(&mut self, node: &Node<'a>) -> Result<()> {
        let methods = node.entries()?;
        if methods.is_empty() {
            return Err(
                node.mistake("there are no methods here", "add one, such as `- { call: total(), returns: int }`")
            );
        }
        let choice = self.builder.open_one_of(METHOD, node, methods.len())?;
        for (number, method) in (0..).zip(&methods) {
            self.builder.open(method, Role::Branch, Expr::Value(choice).with(Operator::Equal, number));
            self.builder.scope_start = self.builder.layout.fields.len();
            self.method(method, number)?;
            self.builder.close();
        }
        self.builder.close();
        Ok(())
    }

    /// The method's number and name make the first line, and each value of its `with` has a line of its own.
    fn method(&mut self, method: &Node<'a>, number: i128) -> Result<()> {
        let call = method.require("call")?;
        let written = call.text()?;
        let only = Range::new(number, number);
        self.builder.add_field("the method's number", &call, Kind::Single, only, Notation::INTEGER)?;
        let name = written.split(['(', '=']).next().unwrap_or_default().trim();
        let word = Value::from(vec![name]);
        let spec = Spec { node: Node { value: &word, ..call.clone() }, narrowed: self.builder.narrowing.of(METHODS) };
        super::branches::declare_on_line(&mut self.builder, METHODS, spec)?;
        self.builder.push(Item::LineEnd);

        let mut phrases = Vec::new();
        if let Some(with) = method.get("with") {
            with.refuse_blanks()?;
            for name in with.keys() {
                let value = self.named(&with, name)?;
                if !value.own_lines {
                    self.builder.push(Item::LineEnd);
                }
                phrases.push(format!("{name}: {}", value.description));
            }
        }
        let with = if phrases.is_empty() { String::new() } else { format!(", with {}", phrases.join("; ")) };
        let is_left_out = self.builder.layout.repeats[self.builder.repeat].is_excluded;
        self.description.push(format!("  - {written}{}", if is_left_out { " is not called" } else { &with }));
        Ok(())
    }
}

fn arguments_in(call: &str) -> Option<&str> {
    Some(call.split_once(['(', '='])?.1)
}
