//! Repositories of solutions, the CI formats, shards and the recipes.

#[path = "../common/mod.rs"]
mod common;
mod formats;
mod generated;
mod human;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod installing;
#[cfg(unix)]
mod recipes;
mod repository;
mod shards;
#[cfg(target_os = "linux")]
mod staleness;

use common::{Ran, TestDir};
use serde_json::Value;
use std::process::Command;

/// A program that is right for the problems `echo` and `copy`.
const ECHO: &str = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }\n";
/// A program that is wrong from the input 2 on.
const ONES: &str = "#include <stdio.h>\nint main() { puts(\"1\"); }\n";
/// A program that does not compile, with the error on line 3.
const BROKEN: &str = "#include <stdio.h>\nint main() {\n  return nothing;\n}\n";

/// A test folder with the problems `echo` and `copy`, which both want the number read.
fn desk_with_problems() -> TestDir {
    let dir = TestDir::new();
    dir.echo_problem("1..3", "time: 5s");
    for file in ["problem.yaml", "reference.rs"] {
        dir.write(&format!("problems/copy/{file}"), dir.read(&format!("problems/echo/{file}")));
    }
    dir
}

/// Runs another program in the test folder, and returns what it printed. It has to succeed.
#[track_caller]
fn tool(dir: &TestDir, program: &str, arguments: &[&str]) -> String {
    let ran = Ran::of(Command::new(program).current_dir(dir.path("")).args(arguments));
    assert_eq!(ran.code, 0, "{program} {arguments:?}: {}{}", ran.stdout, ran.stderr);
    ran.stdout
}

fn git(dir: &TestDir, arguments: &[&str]) -> String {
    let settings = ["-c", "user.name=Sample", "-c", "user.email=sample@example.com", "-c", "commit.gpgsign=false"];
    tool(dir, "git", &[&settings, arguments].concat()).trim().to_owned()
}

/// Returns the commit's name.
fn commit_all(dir: &TestDir) -> String {
    git(dir, &["init", "--quiet", "--initial-branch=main"]);
    git(dir, &["add", "--all"]);
    git(dir, &["commit", "--quiet", "--message=Sample"]);
    git(dir, &["rev-parse", "HEAD"])
}

fn saved(dir: &TestDir, path: &str) -> Value {
    serde_json::from_str(&dir.read(path)).unwrap()
}

/// `PATH PROBLEM VERDICT` for each result.
fn verdicts(report: &Value) -> Vec<String> {
    let line = |result: &Value| ["submission", "problem", "verdict"].map(|key| result[key].as_str().unwrap()).join(" ");
    report["results"].as_array().unwrap().iter().map(|result| line(result).replace('\\', "/")).collect()
}
