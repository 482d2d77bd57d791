//! Warm and cold runs must give the same result.
#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;
mod csharp;
mod differential;
mod java;
mod javascript;
mod native;
mod overruns;
mod policy;
mod precompiled;
mod python;
mod repository;
mod ruby;

use common::{Ran, TestDir};
use differential::{essentials, warm_passes};
use serde_json::{Value, json};

/// What a warm grading has to come to, so that a test cannot pass by never getting there.
#[derive(Clone, Copy)]
enum Mode {
    /// Most passes were warm only.
    Warm,
    /// The whole submission was graded cold, for a reason with this in it.
    Cold(&'static str),
    /// It was trusted, but each case was in doubt or never reached.
    NoWarmPass,
}

const CASES: u64 = 10;

/// With the problem `echo`, whose time limit is too long for a busy host to matter.
fn dir() -> TestDir {
    let dir = TestDir::new();
    dir.echo_problem(&format!("1..{CASES}"), "time: 20s, memory: 64MB, output: 1MB");
    dir
}

/// Grades `source` on `echo`. The system's own Python goes first, as it starts sooner than a version manager's.
fn submit(dir: &TestDir, name: &str, source: impl AsRef<[u8]>, flags: &[&str]) -> Value {
    let mut command = dir.write(name, source).command();
    command.env("PATH", format!("/usr/bin:{}", std::env::var("PATH").unwrap()));
    Ran::of(command.args([name, "--problem", "echo", "--format", "json"]).args(flags)).result()
}

/// Grades every case of `echo` both ways. `failing` are the inputs that fail, with their verdicts.
#[track_caller]
fn check_on(dir: &TestDir, flags: &[&str], name: &str, source: &str, failing: &[(u64, &str)], mode: Mode) {
    let grade = |last: &str| essentials(submit(dir, name, source, &[&["--all", "--jobs", "1", last], flags].concat()));
    let ((warm, explanation), (cold, _)) = (grade("--explain-warm"), grade("--cold"));
    assert_eq!(warm, cold, "{source}");

    let mut failed = Vec::new();
    for run in cold["failed"].as_array().into_iter().flatten() {
        let cases = run["first"].as_u64().unwrap()..=run["last"].as_u64().unwrap();
        failed.extend(cases.map(|case| json!([case, run["verdict"]])));
    }
    assert_eq!((json!(failed), &cold["cases"]["run"]), (json!(failing), &json!(CASES)), "{source}\n{cold:#}");

    let is_as_expected = match mode {
        Mode::Warm => warm_passes(&explanation).is_some_and(|passes| passes >= (CASES - failing.len() as u64) / 3),
        Mode::Cold(reason) => warm_passes(&explanation).is_none() && explanation.contains(reason),
        Mode::NoWarmPass => warm_passes(&explanation) == Some(0),
    };
    assert!(is_as_expected, "{explanation}\n{source}");
}
