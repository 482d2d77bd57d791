//! No-break spaces, which are meant inside a string, and anywhere else come from copying from a web page.

use super::tree;
use serde_json::Value;

/// The text as it is, if the parser finds no-break spaces only inside its strings. Otherwise all become plain spaces.
pub(super) fn mend(text: String, max_expanded_bytes: u64) -> String {
    if !text.contains('\u{a0}') {
        return text;
    }
    let plain = text.replace('\u{a0}', " ");
    let shape = |text: &str| tree::build(text, max_expanded_bytes).ok().map(with_plain_spaces);
    let as_written = shape(&text);
    if as_written.is_some() && as_written == shape(&plain) { text } else { plain }
}

fn with_plain_spaces(mut value: Value) -> Value {
    let mut pending = vec![&mut value];
    while let Some(inner) = pending.pop() {
        match inner {
            Value::String(text) => *text = text.replace('\u{a0}', " "),
            Value::Array(values) => pending.extend(values),
            Value::Object(map) => pending.extend(map.values_mut()),
            _ => {}
        }
    }
    value
}
