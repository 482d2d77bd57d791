//! The input language: from one declaration come a problem's cases, its validator and its shrinker.
//!
//! `declare` turns YAML into a `layout`, and `walk` goes through a layout once to make an input. `read`,
//! `enumerate`, `generate` and `shrink` each supply the walk with values, and `plan` chooses the cases.

mod bigint;
mod declare;
mod digits;
mod enumerate;
mod expr;
mod fill;
mod generate;
mod interval;
mod layout;
pub mod learn;
pub mod named;
mod pattern;
mod plan;
mod prime;
mod quantity;
mod random;
mod read;
mod shrink;
mod size;
mod span;
mod table;
#[cfg(test)]
mod tests;
mod unreached;
pub mod validator;
mod walk;

use declare::Node;
use grade_base::{
    diagnostic::Diagnostic,
    yaml::{Document, Scalar, Value},
};
use layout::{Field, Kind, Layout};
use std::sync::Arc;
use walk::Walk;

pub use generate::{Generated, Generator, Vocabulary};
pub use plan::Plan;
pub use quantity::{Quantity, Sort};
pub use shrink::Scalable;

const MAX_CASES: usize = 100_000;

/// Every legal input of a problem, or of one of its groups.
#[derive(Clone, Debug)]
pub struct Declaration {
    document: Arc<Document>,
    layout: Arc<Layout>,
    /// The group's name. It seeds the random cases, so that they differ between groups.
    name: String,
    is_narrowed: bool,
    cases: Option<usize>,
    /// Whether a test has a generator program. If so, it is no error that no case can be generated from the ranges.
    has_generator: bool,
    description: Vec<String>,
    fingerprint: String,
}

impl Declaration {
    /// Reads `input`, `require` and `cases` from a `problem.yaml` and its `Document::literal`. Gives the problem's
    /// declaration and each group's.
    pub fn read(document: &Arc<Document>, literal: &Value) -> Result<(Self, Vec<Self>), Diagnostic> {
        let problem = Node { document, value: literal, path: Vec::new() };
        let whole = Self::new(document, &problem, None)?;
        let groups = problem.get("groups").map_or(Ok(Vec::new()), |groups| groups.entries())?;
        Ok((whole, groups.iter().map(|group| Self::new(document, &problem, Some(group))).collect::<Result<_, _>>()?))
    }

    fn new<'a>(document: &Arc<Document>, problem: &Node<'a>, group: Option<&Node<'a>>) -> Result<Self, Diagnostic> {
        let (layout, description) = declare::declare(problem, group)?;
        let tests = &group.unwrap_or(problem).value["tests"];
        let has_generator = tests.as_array().is_some_and(|tests| tests.iter().any(|test| !test["generator"].is_null()));
        // Without drawn cases, the declaration still validates and shrinks the written ones.
        let fewest = usize::from(tests.is_null());
        let cases = group.and_then(|group| group.get("cases")).or_else(|| problem.get("cases")).map(|node| {
            let cases = node.text()?.parse().ok().map(|Scalar::<u32>(cases)| cases as usize);
            let cases = cases.filter(|cases| (fewest..=MAX_CASES).contains(cases));
            cases.ok_or_else(|| node.mistake("this is not a number of cases", format!("write 1 to {MAX_CASES}")))
        });
        let of_group = |key: &str| group.map_or(&Value::Null, |group| &group.value[key]);
        let mut written = Vec::from(["args", "input", "require", "cases"].map(|key| &problem.value[key]));
        written.extend(["methods", "calls"].iter().filter_map(|key| problem.value.get(key)));
        Ok(Self {
            document: Arc::clone(document),
            layout: Arc::new(layout),
            name: of_group("name").as_str().unwrap_or_default().to_owned(),
            is_narrowed: ["with", "require"].iter().any(|key| !of_group(key).is_null()),
            cases: cases.transpose()?,
            has_generator,
            description,
            fingerprint: serde_json::json!([written, (["name", "with", "require", "cases"].map(of_group))]).to_string(),
        })
    }

    /// A legal input in its usual spelling, without the stray spaces, blank lines and CRs of typed text.
    /// The error says why the input is not legal.
    pub fn tidy(&self, input: &[u8]) -> Result<Vec<u8>, String> {
        Ok(read::read(Walk::new(&self.layout), input)?.bytes)
    }

    /// Says why an input is not legal, byte for byte as it is.
    pub fn validate(&self, input: &[u8]) -> Result<(), String> {
        let tidy = self.tidy(input)?;
        if tidy == input {
            return Ok(());
        }
        let same = input.iter().zip(&tidy).take_while(|(written, usual)| written == usual);
        let line = same.filter(|(byte, _)| **byte == b'\n').count() + 1;
        Err(format!(
            "on line {line}, values must be written plainly and one space apart, with a newline after the last"
        ))
    }

    /// Whether this is a group's declaration that may exclude some of the problem's inputs.
    pub fn is_narrowed(&self) -> bool {
        self.is_narrowed
    }

    /// The number of cases that the author asks for.
    pub fn cases(&self) -> Option<usize> {
        self.cases
    }

    pub fn with_cases(&self, cases: usize) -> Self {
        Self { cases: Some(cases), ..self.clone() }
    }

    pub fn has_generator(&self) -> bool {
        self.has_generator
    }

    /// Changes whenever the cases of a seed would.
    pub fn fingerprint(&self) -> String {
        self.fingerprint.clone()
    }

    /// Each value's name and what it can be, when the exhaustive cases are exactly their product.
    pub fn axes(&self) -> Option<Vec<(String, Vec<String>)>> {
        let is_free = |field: &Field| {
            matches!(field.kind, Kind::Single)
                && !field.is_hidden
                && field.range.low.fields().is_empty()
                && field.range.high.fields().is_empty()
        };
        let Layout { fields, repeats, conditions, start, .. } = &*self.layout;
        if repeats.len() > 1 || !conditions.is_empty() || !fields.iter().all(is_free) {
            return None;
        }
        self.count()?;
        let axis = |field: &Field| {
            let span = field.range.span(start)?;
            Some((field.name.clone(), (0..=span.last).map(|index| field.notation.spell(span.at(index))).collect()))
        };
        fields.iter().map(axis).collect()
    }

    /// The input in plain words: one line for each of its lines, and one for each condition.
    pub fn describe(&self) -> Vec<String> {
        self.description.clone()
    }
}
