//! Each kind of explanation in docs/explanations.md, on real programs.

#[path = "../common/mod.rs"]
mod common;
mod debugging;
mod frames;
mod inputs;
mod native;
mod sanitize;

use common::{Desk, Ran};
use serde_json::Value;

/// The line that an explanation has to name carries this in a comment.
const MARK: &str = "HERE";

/// A desk with the problem `p`, whose reference is C.
fn desk_with(problem: &str, reference_body: &str) -> Desk {
    let desk = Desk::new();
    desk.write("problems/p/problem.yaml", format!("learn: false\n{problem}"))
        .write("problems/p/reference.c", c_program("", reference_body));
    desk
}

/// Print the number read.
fn echo_desk() -> Desk {
    let desk = Desk::new();
    desk.echo_problem("1..3", "time: 300ms, memory: 64MB");
    std::fs::rename(desk.path("problems/echo"), desk.path("problems/p")).unwrap();
    desk
}

fn c_program(before: &str, body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n{before}\nint main(void) {{\n{body}\n}}\n")
}

fn run(desk: &Desk, arguments: &[&str]) -> Ran {
    Ran::of(desk.command().env_remove("GRADE_NO_EXPLAIN").args(["--problem", "p", "-j1"]).args(arguments))
}

fn grade(desk: &Desk, name: &str, source: &str, flags: &[&str]) -> Value {
    run(desk.write(name, source), &[&[name, "--format", "json"], flags].concat()).result()
}

/// Asserts the kind, a part of the message, and that it names the marked line, or none if none is marked.
#[track_caller]
fn assert_explained(desk: &Desk, name: &str, source: &str, kind: &str, part: &str) -> Value {
    let result = grade(desk, name, source, &[]);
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
