//! Submissions that are not whole programs: functions, classes under unit tests, and code that the author's files complete.

#[path = "../common/mod.rs"]
mod common;
mod functions;
mod provided;
mod types;
mod unit_tests;

use common::Desk;
use serde_json::Value;

/// The problem `p`, with these files beside its `problem.yaml`.
fn problem(yaml: &str, files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write("problems/p/problem.yaml", format!("learn: false\n{yaml}"));
    for (name, text) in files {
        desk.write(&format!("problems/p/{name}"), text);
    }
    desk
}

fn submit(desk: &Desk, name: &str, source: &str) -> Value {
    desk.submit(name, source, &["--problem", "p"])
}

#[track_caller]
fn assert_accepted(desk: &Desk, name: &str, source: &str) {
    let result = submit(desk, name, source);
    assert_eq!(result["verdict"], "AC", "{name}: {result:#}");
}
