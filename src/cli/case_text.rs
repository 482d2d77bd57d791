//! A whole case, as `grade cases` prints it.

use grade_base::{source::SourceFile, text};
use grade_judge::case::Case;
use grade_report::phrase;
use serde_json::{Map, Value, json};
use std::fmt::Write;

/// A case as JSON. Arguments, files and the exit code appear only where the case has them.
pub(super) fn json(number: usize, group: Option<&str>, case: &Case) -> Value {
    let Case { invocation, expected, .. } = case;
    let (input, answer) = (String::from_utf8_lossy(&invocation.stdin), String::from_utf8_lossy(&expected.stdout));
    let mut shown = json!({ "case": number, "name": case.name, "group": group, "input": input, "answer": answer });
    if !invocation.args.is_empty() {
        shown["args"] = json!(invocation.args);
    }
    for (key, files) in [("files", &invocation.files), ("writes", &expected.files)] {
        let entry = |file: &SourceFile| (file.path.clone(), json!(String::from_utf8_lossy(&file.bytes)));
        if !files.is_empty() {
            shown[key] = files.iter().map(entry).collect::<Map<_, _>>().into();
        }
    }
    if expected.exit != 0 {
        shown["exit"] = json!(expected.exit);
    }
    if let Some(pattern) = &expected.check.matches {
        shown["matches"] = json!(pattern.as_str());
    }
    shown
}

pub(super) fn text(number: usize, group: Option<&str>, case: &Case) -> String {
    let Case { invocation, expected, .. } = case;
    let labels = case.name.as_deref().into_iter().chain(group);
    let labels: String = labels.map(|label| format!(", {}", text::escape(label))).collect();
    let mut out = format!("--- case {number}{labels}: input\n{}", lines(&invocation.stdin));
    if !invocation.args.is_empty() {
        _ = writeln!(out, "--- arguments: {}", phrase::arguments(&invocation.args));
    }
    for file in &invocation.files {
        _ = write!(out, "--- file {}\n{}", text::escape(&file.path), lines(&file.bytes));
    }
    _ = match &expected.check.matches {
        Some(pattern) => writeln!(out, "--- answer: whatever matches {}", text::escape(pattern.as_str())),
        None => write!(out, "--- answer\n{}", lines(&expected.stdout)),
    };
    for file in &expected.files {
        _ = write!(out, "--- answer in {}\n{}", text::escape(&file.path), lines(&file.bytes));
    }
    if expected.exit != 0 {
        _ = writeln!(out, "--- exit code {}", expected.exit);
    }
    out
}

fn lines(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).split_terminator('\n').map(|line| text::escape(line) + "\n").collect()
}
