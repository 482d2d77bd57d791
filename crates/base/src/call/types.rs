//! The types of arguments and results, in no language's terms.

use super::{Collection, Value, children_in_level_order, parse};
use itertools::Itertools;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// Every value fits a signed integer of so many bits.
    Int {
        bits: u32,
    },
    Float,
    Bool,
    Text,
    List(Box<Type>),
    /// A fixed number of values. A field's name may be empty.
    Row(Vec<(String, Type)>),
    /// An object of the named class: the parameters of its constructor, or in a result the fields to read.
    Object(String, Vec<(String, Type)>),
    /// A dictionary with fixed keys, each with a type of its own.
    Dict(Vec<(String, Type)>),
    /// With the type of its items, which for a map is a row of two.
    Collection(Collection, Box<Type>),
    /// A value that may be absent.
    Optional(Box<Type>),
    /// No result.
    None,
    /// A result that nothing looks at.
    Ignored,
}

/// A part of a value that is not of the type that it should be.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{found} in place of {wanted}")]
pub struct Misfit {
    pub found: &'static str,
    pub wanted: &'static str,
}

impl Type {
    /// Such as `a string`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Int { .. } => "an int",
            Self::Float => "a float",
            Self::Bool => "a bool",
            Self::Text => "a string",
            Self::List(_) => "a list",
            Self::Row(_) => "a row",
            Self::Object(..) => "an object",
            Self::Dict(_) => "a dict",
            Self::Collection(collection, _) => collection.kind(),
            Self::Optional(inner) => inner.kind(),
            Self::None | Self::Ignored => "no result",
        }
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Collection(Collection::Map, Box::new(Self::Row(vec![(String::new(), key), (String::new(), value)])))
    }

    /// A row, or with a `class` an object or a dict.
    pub fn record(class: Option<&str>, fields: Vec<(String, Self)>) -> Self {
        match class {
            None => Self::Row(fields),
            Some("dict") => Self::Dict(fields),
            Some(class) => Self::Object(class.to_owned(), fields),
        }
    }

    /// Those of a row, an object or a dict. Any other type has none.
    pub fn fields(&self) -> &[(String, Self)] {
        match self {
            Self::Row(fields) | Self::Object(_, fields) | Self::Dict(fields) => fields,
            _ => &[],
        }
    }

    /// The row, object or dict of this type that has these values in its `fields`.
    pub fn with_fields(&self, values: Vec<Value>) -> Value {
        let pair = |((name, _), value): (&(String, Self), Value)| Value::Row(vec![Value::Text(name.clone()), value]);
        match self {
            Self::Object(class, _) => Value::Object(class.clone(), values),
            Self::Dict(fields) => Value::Collection(Collection::Map, fields.iter().zip(values).map(pair).collect()),
            _ => Value::Row(values),
        }
    }

    /// The inverse of `with_fields`. None if the value lacks one of the `fields`, or has others.
    pub fn fields_of<'a>(&self, value: &'a Value) -> Option<Vec<&'a Value>> {
        let items = Some(value.items()).filter(|items| items.len() == self.fields().len())?;
        let Self::Dict(fields) = self else { return Some(items.iter().collect()) };
        let under = |(name, _): &(String, Self)| {
            items.iter().find_map(|pair| match pair.items() {
                [Value::Text(key), value] if key == name => Some(value),
                _ => None,
            })
        };
        fields.iter().map(under).collect()
    }

    /// Whether a value of this type can be changed in place.
    pub fn is_mutable(&self) -> bool {
        match self {
            Self::Optional(inner) => inner.is_mutable(),
            other => matches!(other, Self::List(_) | Self::Collection(..) | Self::Object(..) | Self::Dict(_)),
        }
    }

    /// Itself and every type inside it, outermost first.
    pub fn parts(&self) -> Vec<&Self> {
        let inner = match self {
            Self::List(item) | Self::Collection(_, item) | Self::Optional(item) => item.parts(),
            other => other.fields().iter().flat_map(|(_, field)| field.parts()).collect(),
        };
        [vec![self], inner].concat()
    }

    /// The bits of the widest integer in it, or 0.
    pub fn bits(&self) -> u32 {
        let bits = self.parts().into_iter().map(|part| if let Self::Int { bits } = part { *bits } else { 0 });
        bits.max().unwrap_or_default()
    }

    /// A result as this type. An int passes for a float, and inside a result lists and rows pass for each other.
    pub fn conform(&self, value: &Value) -> Result<Value, Misfit> {
        match (self, value) {
            (Self::List(_), Value::Row(_)) => Err(self.misfit(value)),
            (Self::Optional(inner), Value::Row(_)) => inner.conform(value),
            _ => self.convert(value, false),
        }
    }

    /// An argument after the call. It may have been given as a tuple.
    pub(super) fn conform_argument(&self, value: &Value) -> Result<Value, Misfit> {
        self.convert(value, false)
    }

    /// A result from its stored or typed spelling.
    pub(super) fn restore(&self, value: &Value) -> Result<Value, Misfit> {
        self.convert(&self.accept(value)?, false)
    }

    /// An argument that somebody typed. It keeps its brackets, which choose between Python's lists and tuples.
    pub fn accept(&self, value: &Value) -> Result<Value, Misfit> {
        self.convert(value, true)
    }

    fn convert(&self, value: &Value, is_typed: bool) -> Result<Value, Misfit> {
        let enclose = |is_row: bool, items: Vec<Value>| {
            let is_row = if is_typed { matches!(value, Value::Row(_)) } else { is_row };
            if is_row { Value::Row(items) } else { Value::List(items) }
        };
        match (self, value) {
            (Self::Ignored, _) | (Self::None | Self::Optional(_), Value::Nothing) => Ok(Value::Nothing),
            (Self::Optional(inner), _) => inner.convert(value, is_typed),
            (Self::Collection(collection, item), _) => {
                let items = match value {
                    Value::Collection(own, items) if own == collection || is_typed && items.is_empty() => &items[..],
                    Value::List(items) | Value::Row(items) if is_typed => items,
                    Value::Nothing if collection.has_nodes() => &[],
                    _ => return Err(self.misfit(value)),
                };
                Ok(Value::Collection(*collection, item.convert_items(*collection, items, is_typed)?))
            }
            // `{}` is also how C writes an empty list.
            (Self::List(_), Value::Collection(Collection::Map, pairs)) if is_typed && pairs.is_empty() => {
                Ok(Value::List(Vec::new()))
            }
            (Self::Int { .. }, Value::Int(_) | Value::BigInt(_))
            | (Self::Float, Value::Float(_))
            | (Self::Bool, Value::Bool(_))
            | (Self::Text, Value::Text(_)) => Ok(value.clone()),
            // As in a range, `1e9` is an integer.
            (Self::Int { .. }, Value::Float(number)) if is_typed && *number as i64 as f64 == *number => {
                Ok(Value::Int(*number as i64))
            }
            (Self::Float, Value::Int(number)) => Ok(Value::Float(*number as f64)),
            (Self::Float, Value::BigInt(digits)) => Ok(Value::Float(digits.parse().unwrap_or(f64::NAN))),
            (Self::List(item), Value::List(items) | Value::Row(items)) => {
                let items = items.iter().map(|value| item.convert(value, is_typed));
                Ok(enclose(false, items.collect::<Result<_, _>>()?))
            }
            (Self::Row(fields), Value::List(items) | Value::Row(items)) if fields.len() == items.len() => {
                let items = fields.iter().zip(items).map(|((_, field), value)| field.convert(value, is_typed));
                Ok(enclose(true, items.collect::<Result<_, _>>()?))
            }
            (Self::Row(_), Value::List(_) | Value::Row(_)) => {
                Err(Misfit { found: "a row of another length", wanted: "the row" })
            }
            (Self::Object(class, _), Value::Object(own, _)) if is_typed && own != class => {
                Err(Misfit { found: "an object of another class", wanted: "the object" })
            }
            (Self::Object(..), Value::Object(..)) | (Self::Dict(_), Value::Collection(Collection::Map, _)) => {
                self.convert_fields(value, is_typed)
            }
            // A stored answer has an object as the list of its fields.
            (Self::Object(..), Value::List(_)) if is_typed => self.convert_fields(value, is_typed),
            _ => Err(self.misfit(value)),
        }
    }

    fn convert_fields(&self, value: &Value, is_typed: bool) -> Result<Value, Misfit> {
        let values = self.fields_of(value).ok_or(Misfit { found: "one with other fields", wanted: self.kind() })?;
        let values = self.fields().iter().zip(values).map(|((_, field), value)| field.convert(value, is_typed));
        Ok(self.with_fields(values.collect::<Result<_, _>>()?))
    }

    /// The items of a collection, each of this type. A result's are put in order where their own does not count.
    fn convert_items(&self, collection: Collection, items: &[Value], is_typed: bool) -> Result<Vec<Value>, Misfit> {
        let convert = |item: &Value| match (collection, self, item.items()) {
            (Collection::BinaryTree, ..) if *item == Value::Nothing => Ok(Value::Nothing),
            (Collection::Set, ..) => self.convert(item, is_typed).map(Value::into_key),
            (Collection::Map, Self::Row(fields), [key, value]) => {
                let key = fields[0].1.convert_key(key, is_typed)?;
                Ok(Value::Row(vec![key.into_key(), fields[1].1.convert(value, is_typed)?]))
            }
            _ => self.convert(item, is_typed),
        };
        let mut items: Vec<Value> = items.iter().map(convert).collect::<Result<_, _>>()?;
        match collection {
            Collection::Map | Collection::Set if !is_typed => items.sort_by(Value::order),
            Collection::BinaryTree => {
                let is_absent = |item: &Value| *item == Value::Nothing;
                items.truncate(items.iter().rposition(|item| !is_absent(item)).map_or(0, |last| last + 1));
                let orphan = Misfit { found: "a node with no parent", wanted: "a binary tree" };
                children_in_level_order(&items, is_absent).ok_or(orphan)?;
            }
            _ => {}
        }
        Ok(items)
    }

    /// The keys of a JavaScript object are text whatever they stand for, so they come as `Value::Other`.
    fn convert_key(&self, key: &Value, is_typed: bool) -> Result<Value, Misfit> {
        match key {
            Value::Other(text) if *self == Self::Text => Ok(Value::Text(text.clone())),
            Value::Other(text) => self.convert(&parse::value(text).map_err(|_| self.misfit(key))?, is_typed),
            _ => self.convert(key, is_typed),
        }
    }

    fn misfit(&self, value: &Value) -> Misfit {
        Misfit { found: value.kind(), wanted: self.kind() }
    }

    /// The type that all these values have. With nothing to go by, as inside empty lists, that is int.
    pub fn of(values: &[&Value]) -> Self {
        let any = |test: fn(&Value) -> bool| values.iter().any(|value| test(value));
        if any(|value| *value == Value::Nothing) {
            let present: Vec<&Value> = values.iter().copied().filter(|value| **value != Value::Nothing).collect();
            return Self::Optional(Box::new(Self::of(&present)));
        }
        // `{}` may stand for an empty list.
        let is_telling = |value: &&&Value| ***value != Value::Collection(Collection::Map, Vec::new());
        match values.iter().find(is_telling) {
            Some(Value::Collection(collection, _)) => {
                let items = values.iter().flat_map(|value| value.items());
                let is_item = |item: &&Value| *collection != Collection::BinaryTree || **item != Value::Nothing;
                Self::Collection(*collection, Box::new(Self::of(&items.filter(is_item).collect::<Vec<_>>())))
            }
            Some(Value::Object(class, items)) => Self::Object(class.clone(), Self::of_columns(values, items.len())),
            None if !values.is_empty() => Self::of_sequences(values),
            Some(Value::Bool(_)) => Self::Bool,
            Some(Value::Text(_)) => Self::Text,
            Some(Value::List(_) | Value::Row(_)) => Self::of_sequences(values),
            _ if any(|value| matches!(value, Value::Float(_))) => Self::Float,
            _ => Self::Int { bits: values.iter().map(|value| bits_of(value)).max().unwrap_or(1) },
        }
    }

    /// Tuples that all have one length are rows.
    fn of_sequences(values: &[&Value]) -> Self {
        let length = values[0].items().len();
        let is_alike = |value: &&Value| matches!(value, Value::Row(items) if items.len() == length);
        if length < 2 || !values.iter().all(is_alike) {
            let items: Vec<&Value> = values.iter().flat_map(|value| value.items()).collect();
            return Self::List(Box::new(Self::of(&items)));
        }
        Self::Row(Self::of_columns(values, length))
    }

    fn of_columns(values: &[&Value], count: usize) -> Vec<(String, Self)> {
        let column = |index: usize| values.iter().filter_map(|value| value.items().get(index)).collect::<Vec<_>>();
        (0..count).map(|index| (String::new(), Self::of(&column(index)))).collect()
    }
}

fn bits_of(value: &Value) -> u32 {
    match value {
        Value::Int(number) => 65 - number.max(&!number).leading_zeros(),
        Value::BigInt(_) => u32::MAX,
        _ => 1,
    }
}

/// As `returns` spells it.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int { .. } => out.write_str("int"),
            Self::Float => out.write_str("float"),
            Self::Bool => out.write_str("bool"),
            Self::Text => out.write_str("string"),
            Self::None => out.write_str("none"),
            Self::Ignored => out.write_str("anything"),
            Self::Optional(inner) => write!(out, "{inner}?"),
            Self::Collection(collection, item) => write!(out, "{{ {}: {item} }}", collection.key()),
            Self::List(item) => write!(out, "[{item}]"),
            Self::Object(_, fields) | Self::Dict(fields) => {
                let class = if let Self::Object(class, _) = self { class } else { "dict" };
                let fields = fields.iter().map(|(name, field)| format!("{name}: {field}"));
                write!(out, "{{ {class}: {{ {} }} }}", fields.format(", "))
            }
            Self::Row(fields) => write!(out, "[{}]", fields.iter().map(|(_, field)| field).format(", ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::parse::value, *};

    fn type_of(texts: &[&str]) -> Type {
        let values: Vec<Value> = texts.iter().map(|text| value(text).unwrap()).collect();
        Type::of(&values.iter().collect::<Vec<_>>())
    }

    #[test]
    fn a_type_is_found_from_all_the_examples() {
        assert_eq!(type_of(&["[]", "[('M', 3), ('F', 4.5)]"]).to_string(), "[[string, float]]");
        assert_eq!(type_of(&["(1, 2)", "(1, 2, 3)"]).to_string(), "[int]");
        assert_eq!(type_of(&["[2147483647, -2147483648]"]).bits(), 32);
        assert_eq!(type_of(&["1", "2147483648"]).bits(), 33);
    }

    #[test]
    fn a_result_of_another_type_does_not_conform() {
        let conformed = |example: &str, result: &str| {
            let conformed = type_of(&[example]).conform(&value(result).unwrap());
            conformed.map_or_else(|misfit| misfit.to_string(), |value| value.to_string())
        };
        assert_eq!(conformed("[0.5]", "[1]"), "[1.0]");
        assert_eq!(conformed("[('a', 1)]", "[['b', 2]]"), r#"[("b", 2)]"#);
        assert_eq!(conformed("[[1]]", "[(1, 2)]"), "[[1, 2]]");
        assert_eq!(conformed("[1]", "(1, 2)"), "a tuple in place of a list");
        assert_eq!(conformed("1", "'1'"), "a string in place of an int");
        assert_eq!(conformed("1", "true"), "a bool in place of an int");
        assert_eq!(conformed("1", "1.0"), "a float in place of an int");
        assert_eq!(conformed("{1: 'a'}", "{10: 'b', 9: 'c'}"), r#"{9: "c", 10: "b"}"#);
        assert_eq!(conformed("set[1]", "[1]"), "a list in place of a set");
        assert_eq!(conformed("[1]", "{}"), "a map in place of a list");
        assert_eq!(conformed("binary_tree[1]", "binary_tree[1, null, 2, null, null]"), "binary_tree[1, null, 2]");
        assert_eq!(conformed("linked_list[1]", "null"), "linked_list[]");
    }
}
