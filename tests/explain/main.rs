//! Each kind of explanation in docs/reference/results.md, on real programs.

#[path = "../common/mod.rs"]
mod common;
mod debugging;
mod frames;
mod inputs;
mod native;
mod sanitize;

use common::{Ran, TestDir};
use serde_json::Value;

/// The line that an explanation has to name carries this in a comment.
const MARK: &str = "HERE";

/// A dir with the problem `p`, whose reference is C.
fn desk_with(problem: &str, reference_body: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("problems/p/problem.yaml", problem).write("problems/p/reference.c", c_program("", reference_body));
    dir
}

/// Print the number read.
fn echo_dir() -> TestDir {
    let dir = TestDir::new();
    dir.echo_problem("1..3", "time: 300ms, memory: 64MB");
    std::fs::rename(dir.path("problems/echo"), dir.path("problems/p")).unwrap();
    dir
}

fn c_program(before: &str, body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n{before}\nint main(void) {{\n{body}\n}}\n")
}

fn run(dir: &TestDir, arguments: &[&str]) -> Ran {
    Ran::of(dir.command().args(["--problem", "p", "-j1"]).args(arguments))
}

fn grade(dir: &TestDir, name: &str, source: &str, flags: &[&str]) -> Value {
    run(dir.write(name, source), &[&[name, "--format", "json"], flags].concat()).result()
}

/// Asserts the kind, a part of the message, and that it names the marked line, or none if none is marked.
#[track_caller]
fn assert_explained(dir: &TestDir, name: &str, source: &str, kind: &str, part: &str) -> Value {
    let result = grade(dir, name, source, &[]);
    let explanation = &result["failure"]["explanation"];
    let line = source.lines().position(|line| line.contains(MARK)).map(|index| index as u64 + 1);
    let found = (explanation["kind"].as_str(), explanation["file"].as_str(), explanation["line"].as_u64());
    assert_eq!(found, (Some(kind), line.map(|_| name), line), "{source}\n{result:#}");
    assert!(explanation["message"].as_str().unwrap().contains(part), "no `{part}` in {explanation:#}");
    result
}

#[track_caller]
fn assert_unexplained(result: &Value, verdict: &str) {
    assert_eq!((result["verdict"].as_str(), result["failure"].get("explanation")), (Some(verdict), None), "{result:#}");
}
