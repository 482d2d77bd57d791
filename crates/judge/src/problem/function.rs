//! Between a declaration's inputs and calls of the problem's function or class.

use bytes::Bytes;
use grade_base::call::{Collection, Form, Parameter, Signature, Statement, Type, Value, parse};
use grade_input::{
    Declaration,
    named::{Datum, MethodCall, Sequence, Shape, Values},
};
use grade_lang::{config::Language, harness::Dialect};
use std::sync::Arc;

/// With a declaration, every parameter is made of values that it names.
#[derive(Clone, Debug)]
pub struct Callee {
    pub signature: Arc<Signature>,
    pub declaration: Option<Declaration>,
}

impl Callee {
    /// A file to start from. None if the language cannot express the signature.
    pub fn starter(&self, language: &Language) -> Option<String> {
        let dialect = Dialect::of(language.syntax).filter(|dialect| dialect.can_express(&self.signature))?;
        Some(dialect.starter(&self.signature))
    }

    /// The calls for a legal input.
    pub fn call_for(&self, declared: &[u8]) -> Result<String, String> {
        let Some(declaration) = &self.declaration else { return Ok(String::from_utf8_lossy(declared).into_owned()) };
        let Sequence { objects, calls } = declaration.sequence(declared)?;
        let mut statements = Vec::new();
        for MethodCall { object, method, values } in calls {
            let arguments = arguments_of(&self.signature.methods[method], values, &objects[0])?;
            statements.push(Statement { object, method: Some(method), arguments });
        }
        for (object, values) in objects.into_iter().enumerate() {
            let arguments = arguments_of(&self.signature, values, &Values::new())?;
            statements.insert(object, Statement { object, method: None, arguments });
        }
        Ok(self.signature.script(statements))
    }

    /// Calls that somebody typed, as the legal input that gives them. With no ranges, in their usual spelling.
    pub fn written(&self, calls: &[u8], ranges: Option<&Declaration>) -> Result<Bytes, String> {
        let statements = self.signature.statements(calls)?;
        let Some(declaration) = ranges else { return Ok(self.signature.script(statements).into()) };
        let mut sequence = Sequence::default();
        for statement @ Statement { object, method, .. } in &statements {
            let values = self.values_of(statement, declaration);
            match *method {
                Some(method) => {
                    // A method may also be passed values of `input`, which are the first object's.
                    let is_own = |(name, _): &(String, Datum)| declaration.shape_of(name, Some(method)).is_some();
                    let (values, shared): (Values, Values) = values.into_iter().partition(is_own);
                    for (name, value) in shared {
                        sequence.objects[0].entry(name).or_insert(value);
                    }
                    sequence.calls.push(MethodCall { object: *object, method, values });
                }
                None => sequence.objects.push(values),
            }
        }
        let input = declaration.text_for_sequence(sequence)?;
        // The ranges do not show that a tree is no search tree, or that two objects need the same arguments.
        let may_differ = self.signature.form == Form::Class || self.signature.has(Collection::BinaryTree);
        let arguments = |statements: Vec<Statement>| -> Vec<Value> {
            statements.into_iter().map(|statement| Value::List(statement.arguments).into_json()).collect()
        };
        let nearest = self.call_for(&input)?;
        if may_differ && arguments(self.signature.statements(nearest.as_bytes())?) != arguments(statements) {
            let nearest = grade_base::text::clip(&nearest.trim().replace('\n', "; "), 200);
            return Err(format!("no input gives it, and the nearest is `{nearest}`"));
        }
        Ok(input.into())
    }

    fn values_of(&self, statement: &Statement, declaration: &Declaration) -> Values {
        let mut values = Values::new();
        let parameters = &self.signature.callee(statement.method).parameters;
        for (Parameter { kind, sources, .. }, argument) in parameters.iter().zip(&statement.arguments) {
            for (place, name) in sources.iter().enumerate() {
                let column = column_of(argument, kind, place, sources.len());
                let shape = declaration.shape_of(name, statement.method).or_else(|| declaration.shape_of(name, None));
                values.insert(name.clone(), spelled(&column, shape.as_ref()));
            }
        }
        values
    }
}

/// A name that `values` lacks is looked for in `outer`.
fn arguments_of(callee: &Signature, mut values: Values, outer: &Values) -> Result<Vec<Value>, String> {
    let mut arguments = Vec::new();
    for Parameter { kind, sources, .. } in &callee.parameters {
        let mut columns = Vec::new();
        for name in sources {
            let column = values.remove(name).or_else(|| outer.get(name).cloned());
            columns.push(column.ok_or_else(|| format!("{name} is not part of the input"))?);
        }
        arguments.push(typed(joined(columns, kind), kind));
    }
    Ok(arguments)
}

/// The type of a parameter that is made of these values, which with a `class` go to its constructor. Several lists
/// make one list of rows or objects.
pub(super) fn type_of(class: Option<&str>, mut columns: Vec<(String, Shape)>) -> Type {
    if columns.len() == 1 && class.is_none() {
        return type_of_shape(&columns.remove(0).1);
    }
    let item = |(name, shape): &(String, Shape)| {
        if let Shape::List(item) = shape { Some((name.clone(), type_of_shape(item))) } else { None }
    };
    match columns.iter().map(item).collect::<Option<Vec<_>>>().filter(|fields| !fields.is_empty()) {
        Some(fields) => Type::List(Box::new(Type::record(class, fields))),
        None => Type::record(class, columns.into_iter().map(|(name, shape)| (name, type_of_shape(&shape))).collect()),
    }
}

/// The type of a map from a list of keys to a list of `values`.
pub(super) fn map_type(keys: &Shape, values: Type) -> Option<Type> {
    let (Type::List(key), Type::List(value)) = (type_of_shape(keys), values) else { return None };
    Some(Type::map(*key, *value))
}

/// Whether a parameter that is made of so many declared values has them as fields, and is not just the one value.
fn is_joined(kind: &Type, sources: usize) -> bool {
    sources != 1 || kind.parts().iter().any(|part| matches!(part, Type::Object(..) | Type::Dict(_)))
}

fn type_of_shape(shape: &Shape) -> Type {
    match shape {
        Shape::Integer { bits } => Type::Int { bits: *bits },
        Shape::Decimal => Type::Float,
        Shape::Text => Type::Text,
        Shape::List(item) => Type::List(Box::new(type_of_shape(item))),
        Shape::Row(fields) => Type::Row(fields.iter().map(|field| (String::new(), type_of_shape(field))).collect()),
        Shape::Collection(collection, item) => Type::Collection(*collection, Box::new(type_of_shape(item))),
        Shape::Optional(inner) => Type::Optional(Box::new(type_of_shape(inner))),
        Shape::Words(words) => {
            let all = |test: fn(&str) -> bool| words.iter().all(|word| test(word));
            if all(|word| matches!(parse::value(word), Ok(Value::Bool(_)))) {
                Type::Bool
            } else if all(|word| word.parse::<f64>().is_ok_and(f64::is_finite)) && !all(|word| !word.contains('.')) {
                Type::Float
            } else {
                Type::Text
            }
        }
    }
}

/// The inverse of `joined`: the one at `place` of the `count` declared values that an argument is made of.
fn column_of(argument: &Value, kind: &Type, place: usize, count: usize) -> Value {
    let each = |column: &dyn Fn(&Value) -> Value| Value::List(argument.items().iter().map(column).collect());
    match kind {
        _ if !is_joined(kind, count) => argument.clone(),
        Type::List(item) => each(&|row| column_of(row, item, place, count)),
        Type::Collection(..) if place == 0 => each(&|pair| pair.items()[0].clone()),
        Type::Collection(_, pair) => each(&|own| column_of(&own.items()[1], &pair.fields()[1].1, place - 1, count - 1)),
        _ => kind.fields_of(argument).map_or(Value::Nothing, |fields| fields[place].clone()),
    }
}

fn joined(mut columns: Vec<Datum>, kind: &Type) -> Datum {
    if !is_joined(kind, columns.len()) {
        return columns.remove(0);
    }
    if let Type::Collection(_, pair) = kind {
        let keys = items_of(columns.remove(0));
        let values = items_of(joined(columns, &Type::List(Box::new(pair.fields()[1].1.clone()))));
        return Datum::List(keys.into_iter().zip(values).map(|(key, value)| Datum::List(vec![key, value])).collect());
    }
    if !matches!(kind, Type::List(_)) {
        return Datum::List(columns);
    }
    let mut columns: Vec<_> = columns.into_iter().map(|column| items_of(column).into_iter()).collect();
    let next_row = || columns.iter_mut().map(Iterator::next).collect::<Option<_>>().map(Datum::List);
    Datum::List(std::iter::from_fn(next_row).collect())
}

fn items_of(datum: Datum) -> Vec<Datum> {
    if let Datum::List(items) = datum { items } else { Vec::new() }
}

fn typed(datum: Datum, kind: &Type) -> Value {
    match (datum, kind) {
        (Datum::Absent | Datum::Records(_), _) => Value::Nothing,
        (datum, Type::Optional(inner)) => typed(datum, inner),
        (Datum::Text(text), Type::Text) => Value::Text(text),
        (Datum::Text(text), Type::Float) => Value::Float(text.parse().unwrap_or(f64::NAN)),
        (Datum::Text(text), _) => parse::value(&text).unwrap_or(Value::Text(text)),
        (Datum::List(items), Type::Row(fields) | Type::Object(_, fields) | Type::Dict(fields)) => {
            kind.with_fields(items.into_iter().zip(fields).map(|(item, (_, field))| typed(item, field)).collect())
        }
        (Datum::List(items), Type::List(item)) => {
            Value::List(items.into_iter().map(|datum| typed(datum, item)).collect())
        }
        (Datum::List(items), Type::Collection(collection, item)) => {
            let hashable = |datum| match (collection, typed(datum, item)) {
                (Collection::Set, item) => item.into_key(),
                (Collection::Map, Value::Row(mut pair)) => Value::Row(vec![pair.remove(0).into_key(), pair.remove(0)]),
                (_, item) => item,
            };
            Value::Collection(*collection, items.into_iter().map(hashable).collect())
        }
        (Datum::List(_), _) => Value::Nothing,
    }
}

/// A bool or a float that is one of some words is spelled as that word is.
fn spelled(value: &Value, shape: Option<&Shape>) -> Datum {
    let is_same = |word: &&String| match value {
        Value::Float(number) => word.parse() == Ok(*number),
        _ => parse::value(word).as_ref() == Ok(value),
    };
    match (value, shape) {
        (Value::Nothing, _) => Datum::Absent,
        (_, Some(Shape::Optional(inner))) => spelled(value, Some(inner)),
        (Value::List(items) | Value::Row(items) | Value::Collection(_, items), _) => {
            let shape_at = |index: usize| match shape {
                Some(Shape::List(item) | Shape::Collection(_, item)) => Some(&**item),
                Some(Shape::Row(fields)) => fields.get(index),
                _ => None,
            };
            Datum::List(items.iter().enumerate().map(|(index, value)| spelled(value, shape_at(index))).collect())
        }
        (Value::Text(text), _) => Datum::Text(text.clone()),
        (_, Some(Shape::Words(words))) => {
            Datum::Text(words.iter().find(is_same).cloned().unwrap_or_else(|| value.to_string()))
        }
        (Value::Float(number), _) => Datum::Text(number.to_string()),
        _ => Datum::Text(value.to_string()),
    }
}
