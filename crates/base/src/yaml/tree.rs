//! Builds an untyped tree, enforcing what `serde_yaml` does not: unique keys, depth and total size.

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde_json::{Map, Value, value::Index};
use std::{cell::Cell, fmt};

const MAX_DEPTH: usize = 32;
/// How many brackets may seem to open before the parser is asked whether they do.
const UNCHECKED_BRACKETS: usize = 1000;

pub(super) fn build(text: &str, max_expanded_bytes: u64) -> Result<Value, serde_yaml::Error> {
    // The parser reads a whole text before anything can stop it, in a time that grows with the square of its depth.
    // So wherever the text may have got much deeper, it is first given only the part up to there.
    for end in deeper_places(text) {
        let is_refused = Cell::new(false);
        let part = read(&text[..end], max_expanded_bytes, &is_refused);
        if is_refused.get() {
            return part;
        }
    }
    read(text, max_expanded_bytes, &Cell::new(false))
}

/// Reads a text again with every scalar as it was written, so that `1.50`, `True` and `0x10` keep their spelling.
pub(super) fn build_literal(text: &str, first_reading: &Value) -> Result<Value, serde_yaml::Error> {
    // The first reading has kept to the limit on size.
    let (budget, is_refused) = (&Cell::new(u64::MAX), &Cell::new(false));
    let root = Node { depth: 0, budget, is_refused, first_reading: Some(first_reading) };
    root.deserialize(serde_yaml::Deserializer::from_str(text))
}

fn deeper_places(text: &str) -> Vec<usize> {
    let mut places = Vec::new();
    let mut open = 0usize;
    for (at, pair) in text.as_bytes().windows(2).enumerate() {
        match pair {
            // A bracket straight after a letter opens nothing, as in the terminal colour `\e[31m`.
            [before, b'[' | b'{'] if !before.is_ascii_alphanumeric() => open += 1,
            [_, b']' | b'}'] => open = open.saturating_sub(1),
            _ => {}
        }
        if open > UNCHECKED_BRACKETS * (places.len() + 1) {
            places.push(at + 2);
        }
    }
    places
}

fn read(text: &str, max_expanded_bytes: u64, is_refused: &Cell<bool>) -> Result<Value, serde_yaml::Error> {
    let budget = &Cell::new(max_expanded_bytes);
    Node { depth: 0, budget, is_refused, first_reading: None }.deserialize(serde_yaml::Deserializer::from_str(text))
}

#[derive(Clone, Copy)]
struct Node<'a> {
    depth: usize,
    budget: &'a Cell<u64>,
    /// Set on a fault that no later text could mend, unlike a quote that is still open.
    is_refused: &'a Cell<bool>,
    /// For `build_literal`: this value as it was read before, which tells whether it is a scalar.
    first_reading: Option<&'a Value>,
}

impl Node<'_> {
    fn at(self, place: impl Index) -> Self {
        Self { first_reading: self.first_reading.map(|value| &value[place]), ..self }
    }

    fn refuse<E: de::Error>(self, message: impl fmt::Display) -> E {
        self.is_refused.set(true);
        E::custom(message)
    }

    fn charge<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        let Some(left) = self.budget.get().checked_sub(bytes as u64 + 4) else {
            return Err(self.refuse("aliases expand to over four times the size limit; use fewer aliases"));
        };
        self.budget.set(left);
        Ok(())
    }

    fn scalar<E: de::Error>(self, value: impl Into<Value>) -> Result<Value, E> {
        let value = value.into();
        self.charge(value.as_str().map_or(0, str::len)).map(|()| value)
    }

    fn child<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == MAX_DEPTH {
            return Err(self.refuse(format!("values are nested more than {MAX_DEPTH} deep; flatten them")));
        }
        self.charge(0).map(|()| Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        match self.first_reading {
            None => deserializer.deserialize_any(self),
            Some(Value::Null) => deserializer.deserialize_ignored_any(IgnoredAny).map(|_| Value::Null),
            Some(Value::Array(_)) => deserializer.deserialize_seq(self),
            Some(Value::Object(_)) => deserializer.deserialize_map(self),
            Some(_) => deserializer.deserialize_str(self),
        }
    }
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a YAML value")
    }

    fn visit_none<E: de::Error>(self) -> Result<Value, E> {
        self.scalar(())
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        self.scalar(())
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Value, E> {
        self.scalar(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Value, E> {
        self.scalar(value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Value, E> {
        self.scalar(value)
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Value, E> {
        self.scalar(value.to_string())
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Value, E> {
        self.scalar(value.to_string())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        if value.is_finite() { self.scalar(value) } else { self.scalar(value.to_string()) }
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Value, E> {
        self.scalar(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let child = self.child()?;
        let mut values = Vec::new();
        while let Some(value) = entries.next_element_seed(child.at(values.len()))? {
            values.push(value);
        }
        Ok(Value::Array(values))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let child = self.child()?;
        let mut map = Map::new();
        while let Some(key) = entries.next_key_seed(NewKey(&map, self))? {
            self.charge(key.len())?;
            map.insert(key.clone(), entries.next_value_seed(child.at(&key))?);
        }
        Ok(Value::Object(map))
    }

    /// A `!tag` is dropped and its value kept.
    fn visit_enum<A: de::EnumAccess<'de>>(self, tagged: A) -> Result<Value, A::Error> {
        tagged.variant::<String>()?.1.newtype_variant_seed(self.child()?)
    }
}

struct NewKey<'a>(&'a Map<String, Value>, Node<'a>);

impl<'de> DeserializeSeed<'de> for NewKey<'_> {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<String, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for NewKey<'_> {
    type Value = String;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<String, E> {
        if self.0.contains_key(key) {
            return Err(self.1.refuse(format!("the key `{key}` appears twice; keep one of them")));
        }
        Ok(key.to_owned())
    }
}
