//! The repository's own programs, warm and cold.

use crate::{
    common::{Desk, has, repository},
    essentials, warm_passes,
};
use serde_json::Value;
use std::{ffi::OsString, fs};

const PROBLEMS: [&str; 4] = ["1337", "1641", "2444", "pyramid"];

/// Returns how many results had a warm pass in them.
fn compare(grade: impl Fn(&str) -> Value) -> usize {
    let results = |flag| grade(flag)["results"].as_array().unwrap().iter().cloned().map(essentials).collect::<Vec<_>>();
    let (warm, cold) = (results("--explain-warm"), results("--cold"));
    assert_eq!(warm.len(), cold.len());
    warm.iter().zip(&cold).for_each(|((warm, _), (cold, _))| assert_eq!(warm, cold));
    warm.iter().filter(|(_, explanation)| warm_passes(explanation) > Some(0)).count()
}

/// The programs that are named after the problem, or lie in a folder that is.
fn programs_for(problem: &str, suffixes: &[&str]) -> Vec<OsString> {
    let folders = ["solutions", "examples", "problems"].map(repository);
    let files = folders.iter().flat_map(walkdir::WalkDir::new).map(|entry| entry.unwrap().into_path());
    let is_wanted = |path: &std::path::PathBuf| {
        let name = path.strip_prefix(repository("")).unwrap().to_string_lossy();
        name.contains(problem) && suffixes.iter().any(|suffix| name.ends_with(suffix))
    };
    files.filter(is_wanted).map(Into::into).collect()
}

#[test]
fn the_programs_in_languages_with_a_warm_runtime() {
    if !has("javac") {
        return;
    }
    // Starting Java 900 times is for the test below.
    let desk = Desk::new();
    let mut warm_results = 0;
    for problem in PROBLEMS {
        let read = |file: &str| fs::read_to_string(repository(&format!("problems/{problem}/{file}"))).unwrap();
        let shortened = read("problem.yaml").replace("n: 1..100", "n: 1..12").replace("s: 1..9", "s: 3..3");
        desk.write(&format!("problems/{problem}/problem.yaml"), shortened.split("samples:").next().unwrap())
            .write(&format!("problems/{problem}/reference.rs"), read("reference.rs"));
        let programs = programs_for(problem, &[".py", ".java"]);
        if !programs.is_empty() {
            let flags = |flag: &str| ["--format", "json", "--problem", problem, flag].map(OsString::from);
            warm_results += compare(|flag| desk.grade(programs.iter().chain(&flags(flag))).json());
        }
    }
    assert!(warm_results >= 5, "only {warm_results} ran warm");
}

#[test]
#[ignore = "takes minutes: cargo test --release --test warm -- --ignored"]
fn every_program_on_every_case() {
    let desk = Desk::new();
    let in_repository = |words: &[&str]| {
        crate::common::Ran::of(desk.command().current_dir(repository("")).args(words).args(["--format", "json"])).json()
    };
    assert!(compare(|flag| in_repository(&["solutions", "--all", flag])) >= 3);
    let class = |flag: &str| {
        let out = desk.path(flag).display().to_string();
        in_repository(&["batch", "examples/class/submissions", "-p", "1337", "-p", "2444", "--out", &out, flag])
    };
    assert!(compare(class) >= 3);
}
