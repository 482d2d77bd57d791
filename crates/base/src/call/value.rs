//! The values that functions take and return, and their one spelling between `grade` and a driver.

use super::Collection;
use crate::compare::is_close;
use itertools::Itertools;
use std::fmt::{self, Write};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `None`, `null` or `undefined`.
    Nothing,
    Bool(bool),
    Int(i64),
    /// The digits of an integer that is past 64 bits.
    BigInt(String),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    /// A tuple or a record.
    Row(Vec<Value>),
    Collection(Collection, Vec<Value>),
    /// An object of the named class. An argument has its constructor's values, and a result the fields that are read.
    Object(String, Vec<Value>),
    /// Something that has no place here, such as a file, as its own language prints it.
    Other(String),
}

impl Value {
    /// Those of a list, a row, a collection or an object. Any other value has none.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) | Self::Row(items) | Self::Collection(_, items) | Self::Object(_, items) => items,
            _ => &[],
        }
    }

    /// Such as `a string`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::Bool(_) => "a bool",
            Self::Int(_) | Self::BigInt(_) => "an int",
            Self::Float(_) => "a float",
            Self::Text(_) => "a string",
            Self::List(_) => "a list",
            Self::Row(_) => "a tuple",
            Self::Collection(collection, _) => collection.kind(),
            Self::Object(..) => "an object",
            Self::Other(_) => "another kind of value",
        }
    }

    /// The indexes that lead to the first place where two values of one type differ. Floats may differ by
    /// `tolerance`, absolute or relative.
    pub fn first_difference(&self, other: &Self, tolerance: f64) -> Option<Vec<usize>> {
        let is_same = match (self, other) {
            (Self::Float(own), Self::Float(other)) => is_close(*own, *other, tolerance),
            (Self::List(own) | Self::Row(own), Self::List(others) | Self::Row(others)) => {
                for (index, (item, other)) in own.iter().zip(others).enumerate() {
                    if let Some(inner) = item.first_difference(other, tolerance) {
                        return Some([vec![index], inner].concat());
                    }
                }
                own.len() == others.len()
            }
            (Self::Collection(_, own), Self::Collection(_, others))
            | (Self::Object(_, own), Self::Object(_, others)) => {
                let is_same = |(own, other): (&Self, &Self)| own.first_difference(other, tolerance).is_none();
                own.len() == others.len() && own.iter().zip(others).all(is_same)
            }
            _ => self == other,
        };
        (!is_same).then(Vec::new)
    }

    /// What the indexes of `first_difference` lead to.
    pub fn at(&self, indexes: &[usize]) -> &Self {
        indexes.iter().fold(self, |value, index| &value.items()[*index])
    }

    /// The same value in JSON's terms: a map whose keys are strings stays one, and all else with items is a list.
    pub fn into_json(self) -> Self {
        let all = |items: Vec<Self>| items.into_iter().map(Self::into_json).collect();
        let has_text_key = |pair: &Self| matches!(pair.items(), [Self::Text(_), _]);
        match self {
            Self::Collection(Collection::Map, pairs) if pairs.iter().all(has_text_key) => {
                Self::Collection(Collection::Map, all(pairs))
            }
            Self::List(items) | Self::Row(items) | Self::Collection(_, items) | Self::Object(_, items) => {
                Self::List(all(items))
            }
            single => single,
        }
    }

    /// How an answer is stored, and given to a checker.
    pub fn into_answer(self) -> String {
        format!("{}\n", self.into_json())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => out.write_str("null"),
            Self::Bool(truth) => truth.fmt(out),
            Self::Int(number) => number.fmt(out),
            Self::BigInt(text) | Self::Other(text) => out.write_str(text),
            Self::Float(number) if number.is_infinite() => {
                out.write_str(if *number > 0.0 { "Infinity" } else { "-Infinity" })
            }
            // Unlike `{}`, this keeps the point of a whole number and writes a large one with an exponent.
            Self::Float(number) => write!(out, "{number:?}"),
            Self::Text(text) => write_text(text, out),
            Self::List(items) => write!(out, "[{}]", items.iter().format(", ")),
            Self::Row(items) => write!(out, "({})", items.iter().format(", ")),
            Self::Object(class, items) => write!(out, "new {class}({})", items.iter().format(", ")),
            Self::Collection(Collection::Map, pairs) => {
                let pairs = pairs.iter().filter_map(|pair| <&[Self; 2]>::try_from(pair.items()).ok());
                write!(out, "{{{}}}", pairs.format_with(", ", |[key, value], put| put(&format_args!("{key}: {value}"))))
            }
            Self::Collection(collection, items) => write!(out, "{}[{}]", collection.key(), items.iter().format(", ")),
        }
    }
}

/// Has only the escapes `\"`, `\\`, `\n` and `\u00XX`, which keeps the drivers' readers short.
fn write_text(text: &str, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    out.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' | '\\' => write!(out, "\\{character}")?,
            '\n' => out.write_str("\\n")?,
            '\0'..' ' => write!(out, "\\u{:04x}", character as u32)?,
            _ => out.write_char(character)?,
        }
    }
    out.write_char('"')
}
