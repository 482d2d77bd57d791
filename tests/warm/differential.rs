//! Compares the results of a warm and a cold grading.

use regex_lite::Regex;
use serde_json::Value;

/// Splits a result into what must never vary and the note of `--explain-warm`.
pub(crate) fn essentials(mut result: Value) -> (Value, String) {
    let notes = result["notes"].as_array_mut().unwrap();
    let is_explanation =
        |note: &Value| ["ran only warm", "ran cold"].iter().any(|part| note.to_string().contains(part));
    let explanation = notes.iter().position(is_explanation).map(|place| notes.remove(place));
    (result["cpu_ms"], result["memory_kib"]) = (Value::Null, Value::Null);
    // How many inputs an explanation tries depends on their CPU time.
    if let Some(Value::String(message)) = result.pointer_mut("/failure/explanation/message") {
        *message = Regex::new(r"\d+ inputs tried").unwrap().replace(message, "inputs tried").into_owned();
    }
    (result, explanation.and_then(|note| note.as_str().map(String::from)).unwrap_or_default())
}

pub(crate) fn warm_passes(explanation: &str) -> Option<u64> {
    explanation.strip_prefix("Cases that ran only warm: ")?.trim_end_matches('.').parse().ok()
}

/// Returns how many results had a warm pass in them.
pub(crate) fn compare(grade: impl Fn(&str) -> Value) -> usize {
    let results = |flag| grade(flag)["results"].as_array().unwrap().iter().cloned().map(essentials).collect::<Vec<_>>();
    let (warm, cold) = (results("--explain-warm"), results("--cold"));
    assert_eq!(warm.len(), cold.len());
    warm.iter().zip(&cold).for_each(|((warm, _), (cold, _))| assert_eq!(warm, cold));
    warm.iter().filter(|(_, explanation)| warm_passes(explanation) > Some(0)).count()
}
