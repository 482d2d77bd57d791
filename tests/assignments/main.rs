//! Submissions that are not whole programs: functions, classes under unit tests, and code that the author's files complete.

mod classes;
#[path = "../common/mod.rs"]
mod common;
mod frameworks;
mod functions;
mod handed_in;
mod loading;
mod objects;
mod projects;
mod provided;
mod types;
mod unit_tests;
mod values;

use common::TestDir;
use serde_json::Value;

/// The problem `p`, with these files beside its `problem.yaml`.
fn problem(yaml: &str, files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    dir.write("problems/p/problem.yaml", yaml);
    for (name, text) in files {
        dir.write(&format!("problems/p/{name}"), text);
    }
    dir
}

fn submit(dir: &TestDir, name: &str, source: &str) -> Value {
    dir.submit(name, source, &["--problem", "p"])
}

#[track_caller]
fn assert_accepted(dir: &TestDir, name: &str, source: &str) {
    let result = submit(dir, name, source);
    assert_eq!(result["verdict"], "AC", "{name}: {result:#}");
}
