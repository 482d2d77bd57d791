//! The calls that an author writes out, and their answers.

use super::Loader;
use crate::problem::{Test, function::Callee};
use bytes::Bytes;
use grade_base::{
    call::{self, Collection, Form, StepEnd, Type, Value, parse},
    diagnostic::Diagnostic,
    yaml::{self, Step},
};
use grade_input::Declaration;

impl Loader<'_> {
    /// Whether a written input is meant as a call. It may also be spelled as its declaration has it.
    pub(super) fn is_call(&self, text: &str) -> bool {
        let is_named = text
            .split_once('(')
            .is_some_and(|(name, _)| name.trim().chars().all(|next| next.is_alphanumeric() || next == '_'));
        self.callee.as_ref().is_some_and(|callee| {
            let has_only_calls = callee.declaration.is_none() || callee.signature.form == Form::Class;
            has_only_calls || is_named && text.trim_end().ends_with([')', ';'])
        })
    }

    /// Turns a call that the author wrote into the declared input that produces it. With no `ranges`, gives the call in
    /// its normal spelling.
    pub(super) fn call_input(
        &self,
        text: &str,
        path: &[Step],
        ranges: Option<&Declaration>,
    ) -> Result<Bytes, Diagnostic> {
        let callee = self
            .callee
            .as_ref()
            .ok_or_else(|| self.mistake(path, "this problem has no function to call", "add `call:` and `returns:`"))?;
        callee.written(text.as_bytes(), ranges).map_err(|reason| {
            self.mistake(path, format!("this is not a legal call: {reason}"), "mend it, or widen the ranges")
        })
    }

    /// Makes a test of a written call. A call that the declaration would spell differently, such as with a tuple for a
    /// list, is run as written and marked `invalid`.
    pub(super) fn call_test(
        &self,
        text: &str,
        path: &[Step],
        ranges: Option<&Declaration>,
    ) -> Result<Test, Diagnostic> {
        let call = self.call_input(text, path, None)?;
        let input = self.call_input(text, path, ranges)?;
        let is_usual = |callee: &Callee| ranges.is_some() && callee.call_for(&input).is_ok_and(|usual| usual == call);
        if self.callee.as_ref().is_some_and(is_usual) {
            return Ok(Test::of_input(input));
        }
        Ok(Test { invalid: self.file.input.is_some(), ..Test::of_input(call) })
    }

    /// The `answer` of the sample or test at `path`. A function's is a value of its result's type.
    pub(super) fn answer(&self, path: &[Step]) -> Result<Option<String>, Diagnostic> {
        let path = [path, &["answer".into()]].concat();
        let written = self.value(&path);
        let Some(callee) = self.callee.as_ref().filter(|_| !written.is_null()) else {
            return match written.as_str() {
                None if !written.is_null() => Err(self.mistake(&path, "an answer is text", "put quotes around it")),
                text => Ok(text.map(str::to_owned)),
            };
        };
        let (signature, returns) = (&callee.signature, &callee.signature.returns);
        if signature.form == Form::Class || signature.effects.prints || !signature.effects.mutates.is_empty() {
            let fix = "leave it out; the reference makes it";
            return Err(self.mistake(&path, "more than one result is compared", fix));
        }
        let value =
            written_value(written, returns).and_then(|value| callee.signature.answer(value.to_string().as_bytes()));
        let value = value.map_err(|reason| {
            let fix = "mend it, or `returns`";
            self.mistake(&path, format!("this is not a result of the type {returns}: {reason}"), fix)
        })?;
        if !signature.has_steps() {
            return Ok(Some(value.into_answer()));
        }
        let end = StepEnd::Returned { result: value, mutated: Vec::new() };
        Ok(signature.answer_of_steps(&[call::Step { method: None, end, printed: String::new() }]).ok())
    }
}

/// Reads an answer from YAML. Every scalar arrives as text, so `kind` decides which ones are strings.
fn written_value(written: &yaml::Value, kind: &Type) -> Result<Value, String> {
    match (kind, written.as_object()) {
        _ if written.is_null() => return Ok(Value::Nothing),
        (Type::Optional(inner), _) => return written_value(written, inner),
        (Type::Collection(Collection::Map, pair), Some(entries)) => {
            let pairs = entries.iter().map(|(key, value)| written_value(&serde_json::json!([key, value]), pair));
            return pairs.collect::<Result<_, _>>().map(Value::List);
        }
        (Type::Object(_, fields) | Type::Dict(fields), Some(entries)) => {
            let field = |(name, kind): &(String, Type)| {
                written_value(entries.get(name).ok_or(format!("it lacks `{name}`"))?, kind)
            };
            return Ok(kind.with_fields(fields.iter().map(field).collect::<Result<_, _>>()?));
        }
        _ => {}
    }
    let parts: Vec<&yaml::Value> = match (written.as_str(), written.as_object()) {
        (Some(text), _) if *kind == Type::Text => return Ok(Value::Text(text.to_owned())),
        (Some(text), _) => return parse::value(text),
        (_, Some(fields)) => fields.values().collect(),
        _ => written.as_array().ok_or("a value is missing")?.iter().collect(),
    };
    let type_at = |index: usize| match kind {
        Type::List(item) | Type::Collection(_, item) => &**item,
        Type::Row(fields) | Type::Object(_, fields) => fields.get(index).map_or(&Type::Text, |(_, field)| field),
        single => single,
    };
    let items = parts.into_iter().enumerate().map(|(index, part)| written_value(part, type_at(index)));
    items.collect::<Result<_, _>>().map(Value::List)
}
