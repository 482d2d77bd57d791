//! Reads values and calls: those that drivers write, and those that people type in the habits of any language.

use super::{Collection, Value};
use crate::text;

const MAX_DEPTH: usize = 32;
const MAX_VALUES: usize = 10_000_000;

/// The error says what is wrong with the text.
pub fn value(text: &str) -> Result<Value, String> {
    let mut parser = Parser { rest: text, values: 0 };
    let value = parser.value(0)?;
    parser.finish()?;
    Ok(value)
}

/// The name and the arguments in `top_k([9, 4], 1)`.
pub fn call(text: &str) -> Result<(&str, Vec<Value>), String> {
    let (name, rest) = text.split_once('(').ok_or("it has no `(`")?;
    let mut parser = Parser { rest, values: 0 };
    let arguments = parser.items(')', 0)?;
    parser.take(';');
    parser.finish()?;
    Ok((name.trim_start_matches('\u{feff}').trim(), arguments))
}

/// A statement that makes an object, or uses one.
pub(super) struct WrittenStatement<'a> {
    pub variable: &'a str,
    /// None for a constructor.
    pub member: Option<&'a str>,
    pub is_assignment: bool,
    pub arguments: Vec<Value>,
}

/// Reads statements on objects of `class`, with a newline or a `;` after each. They may be as a failure shows them.
pub(super) fn statements<'a>(text: &'a str, class: &str) -> Result<Vec<WrittenStatement<'a>>, String> {
    let mut statements = Vec::new();
    for line in text.trim_start_matches('\u{feff}').split('\n').map(str::trim) {
        let guarded = ["try:", "try {"].into_iter().find_map(|start| line.strip_prefix(start));
        let mut parser = Parser { rest: guarded.unwrap_or(line), values: 0 };
        let is_over =
            |rest: &str| rest.is_empty() || ["except ", "}", "#", "//"].iter().any(|end| rest.starts_with(end));
        while !is_over(parser.rest.trim_start()) {
            statements.push(parser.statement(class)?);
            parser.take(';');
        }
    }
    Ok(statements)
}

struct Parser<'a> {
    rest: &'a str,
    values: usize,
}

impl<'a> Parser<'a> {
    fn name(&mut self) -> Result<&'a str, String> {
        let rest = self.rest.trim_start();
        let end = rest.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(rest.len());
        if end == 0 {
            return Err(self.unexpected("a name"));
        }
        self.rest = &rest[end..];
        Ok(&rest[..end])
    }

    fn arguments(&mut self) -> Result<Vec<Value>, String> {
        if self.take('(') { self.items(')', 0) } else { Ok(Vec::new()) }
    }

    fn statement(&mut self, class: &str) -> Result<WrittenStatement<'a>, String> {
        let as_text =
            |variable| WrittenStatement { variable, member: Some("str"), is_assignment: false, arguments: Vec::new() };
        if let Some(printed) = self.rest.trim_start().strip_prefix("std::cout <<") {
            self.rest = printed;
            return self.name().map(as_text);
        }
        let mut variable = self.name()?;
        let is_declared = [class, "const", "let", "var", "auto"].contains(&variable);
        if is_declared {
            variable = self.name()?;
        } else if ["str", "String"].contains(&variable) && self.take('(') {
            let variable = self.name()?;
            self.take(')');
            return Ok(as_text(variable));
        } else if self.take('.') {
            let member = Some(self.name()?);
            if self.take('/') {
                self.name()?;
            }
            let is_assignment = self.take('=');
            let is_bare = is_assignment && !self.rest.starts_with('(');
            let arguments = if is_bare { vec![self.value(0)?] } else { self.arguments()? };
            return Ok(WrittenStatement { variable, member, is_assignment, arguments });
        }
        let is_made = match self.take('=') {
            true => Some(self.name()?).filter(|word| *word != "new").map_or_else(|| self.name(), Ok)? == class,
            false => is_declared,
        };
        if !is_made {
            return Err(format!("it has `{variable}` where `a = {class}(...)` or `a.method(...)` should come"));
        }
        Ok(WrittenStatement { variable, member: None, is_assignment: false, arguments: self.arguments()? })
    }

    fn take(&mut self, symbol: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.rest.trim() {
            "" => format!("it ends where {wanted} should come"),
            rest => format!("it has `{}` where {wanted} should come", text::clip(rest, 20)),
        }
    }

    fn finish(&self) -> Result<(), String> {
        if self.rest.trim().is_empty() { Ok(()) } else { Err(self.unexpected("nothing more")) }
    }

    fn value(&mut self, depth: usize) -> Result<Value, String> {
        self.values += 1;
        if depth > MAX_DEPTH || self.values > MAX_VALUES {
            return Err(format!("it is nested over {MAX_DEPTH} deep, or has over {MAX_VALUES} values"));
        }
        if self.take('[') {
            self.items(']', depth).map(Value::List)
        } else if self.take('{') {
            self.braced(depth)
        } else if self.take('(') {
            self.items(')', depth).map(Value::Row)
        } else if self.take('"') {
            self.text('"').map(Value::Text)
        } else if self.take('\'') {
            self.text('\'').map(Value::Text)
        } else if self.take('?') && self.take('"') {
            self.text('"').map(Value::Other)
        } else if let Some((collection, close)) = self.open_collection() {
            self.items(close, depth).map(|items| Value::Collection(collection, items))
        } else if let Some(class) = self.open_object() {
            self.items(')', depth).map(|items| Value::Object(class.to_owned(), items))
        } else {
            self.word()
        }
    }

    /// Takes a start such as `set[`, and gives the bracket that ends it.
    fn open_collection(&mut self) -> Option<(Collection, char)> {
        let named = |collection: Collection| Some((collection, self.rest.strip_prefix(collection.key())?));
        let (collection, rest) =
            [Collection::Set, Collection::LinkedList, Collection::BinaryTree].into_iter().find_map(named)?;
        self.rest = rest.strip_prefix(['[', '('])?;
        Some((collection, if rest.starts_with('[') { ']' } else { ')' }))
    }

    /// Takes a start such as `new Item(` or `Item(`, and gives the class.
    fn open_object(&mut self) -> Option<&'a str> {
        let rest = self.rest.strip_prefix("new ").unwrap_or(self.rest);
        let after = rest.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || next == '_');
        let class = Some(&rest[..rest.len() - after.len()]).filter(|class| class.starts_with(char::is_alphabetic))?;
        self.rest = after.strip_prefix('(')?;
        Some(class)
    }

    /// A map, or else a list as C writes it. With no items it is a map.
    fn braced(&mut self, depth: usize) -> Result<Value, String> {
        let mut items = Vec::new();
        let mut is_map = true;
        while !self.take('}') {
            let item = self.value(depth + 1)?;
            let has_value = self.take(':');
            if has_value != is_map && !items.is_empty() {
                return Err("only some items in its braces have a `:`".into());
            }
            is_map = has_value;
            items.push(if is_map { Value::Row(vec![item, self.value(depth + 1)?]) } else { item });
            if !self.take(',') && !self.rest.starts_with('}') {
                return Err(self.unexpected("`,` or `}`"));
            }
        }
        Ok(if is_map { Value::Collection(Collection::Map, items) } else { Value::List(items) })
    }

    fn items(&mut self, close: char, depth: usize) -> Result<Vec<Value>, String> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(self.value(depth + 1)?);
            if !self.take(',') && !self.rest.starts_with(close) {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    fn text(&mut self, quote: char) -> Result<String, String> {
        let mut text = String::new();
        loop {
            let end = self.rest.find([quote, '\\']).ok_or("a quote is left open")?;
            text += &self.rest[..end];
            let is_closed = self.rest[end..].starts_with(quote);
            self.rest = &self.rest[end + 1..];
            if is_closed {
                return Ok(text);
            }
            text.push(self.escaped()?);
        }
    }

    fn escaped(&mut self) -> Result<char, String> {
        let unknown = || self.unexpected("an escape such as \\n");
        let (character, length) = match self.rest.chars().next() {
            Some(same @ ('"' | '\'' | '\\' | '/')) => (same, 1),
            Some('n') => ('\n', 1),
            Some('t') => ('\t', 1),
            Some('r') => ('\r', 1),
            Some('b') => ('\x08', 1),
            Some('f') => ('\x0c', 1),
            Some('u') => {
                let code = self.rest.get(1..5).and_then(|digits| u32::from_str_radix(digits, 16).ok());
                let code = code.ok_or_else(unknown)?;
                (char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), 5)
            }
            _ => return Err(unknown()),
        };
        self.rest = &self.rest[length..];
        Ok(character)
    }

    fn word(&mut self) -> Result<Value, String> {
        let is_inside = |character: char| character.is_ascii_alphanumeric() || "+-._".contains(character);
        let end = self.rest.find(|character| !is_inside(character)).unwrap_or(self.rest.len());
        let value = match &self.rest[..end] {
            "true" | "True" => Some(Value::Bool(true)),
            "false" | "False" => Some(Value::Bool(false)),
            "null" | "None" | "nullptr" | "NULL" => Some(Value::Nothing),
            word => number(word),
        };
        let value = value.ok_or_else(|| self.unexpected("a value"))?;
        self.rest = &self.rest[end..];
        Ok(value)
    }
}

pub(super) fn number(word: &str) -> Option<Value> {
    if let Ok(small) = word.parse() {
        return Some(Value::Int(small));
    }
    let word = word.replace('_', "");
    let digits = word.strip_prefix('-').unwrap_or(&word);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return word.parse().ok().map(Value::Float);
    }
    let sign = &word[..word.len() - digits.len()];
    let big = || Value::BigInt(format!("{sign}{}", digits.trim_start_matches('0')));
    Some(word.parse().map_or_else(|_| big(), Value::Int))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn any_value() -> impl Strategy<Value = Value> {
        let single = prop_oneof![
            any::<bool>().prop_map(Value::Bool),
            any::<i64>().prop_map(Value::Int),
            "-?[1-9][0-9]{19,30}".prop_map(Value::BigInt),
            (prop::num::f64::NORMAL | prop::num::f64::INFINITE).prop_map(Value::Float),
            prop::collection::vec(any::<char>(), 0..6).prop_map(|text| Value::Text(String::from_iter(text))),
        ];
        single.prop_recursive(3, 20, 4, |inner| {
            let pair = [inner.clone(), inner.clone()].prop_map(|pair| Value::Row(pair.into()));
            let items = prop::collection::vec(inner, 0..4);
            prop_oneof![
                items.clone().prop_map(Value::List),
                items.clone().prop_map(Value::Row),
                items.clone().prop_map(|items| Value::Object("Item".into(), items)),
                items.prop_map(|items| Value::Collection(Collection::Set, items)),
                prop::collection::vec(pair, 0..3).prop_map(|pairs| Value::Collection(Collection::Map, pairs)),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_value_reads_back_as_it_was_written(written in any_value()) {
            prop_assert_eq!(value(&written.to_string()), Ok(written));
        }
    }

    #[test]
    fn a_call_may_be_typed_in_any_habit() {
        let (name, arguments) = call(" f ({1_000, +2,}, ('a\\'', True), -0.50);\r\n").unwrap();
        assert_eq!(name, "f");
        assert_eq!(Value::List(arguments).to_string(), r#"[[1000, 2], ("a'", true), -0.5]"#);
    }

    #[test]
    fn says_what_is_wrong() {
        for (text, reason) in [
            ("f([1, 2)", "it has `)` where `,` or `]` should come"),
            ("f(a)", "it has `a)` where a value should come"),
            ("f('a)", "a quote is left open"),
            ("f(1", "it ends where `,` or `)` should come"),
            ("f(1) == 2", "it has `== 2` where nothing more should come"),
        ] {
            assert_eq!(call(text).unwrap_err(), reason);
        }
        assert!(value(&"[".repeat(100_000)).unwrap_err().contains("nested"));
    }
}
