//! Other judges' problem formats, in and out. Every package here is written by its test.
#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;

mod export;
mod hand_out;
mod icpc;
mod labels;
mod plain;
mod polygon;
mod scoring;
mod secrets;
mod validators;

use common::{Ran, TestDir};
use serde_json::Value;
use std::io::Write;

const ADD: &str = "read a b; echo $((a + b))";

/// A test folder with these files in the folder `p`.
fn package(files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    files.iter().for_each(|(name, text)| _ = dir.write(&format!("p/{name}"), text));
    dir
}

/// An ICPC package with a time limit, whose cases are `name, input, answer`.
fn icpc_package(yaml: &str, cases: &[(&str, &str, &str)], files: &[(&str, &str)]) -> TestDir {
    let dir = package(&[&[("problem.yaml", yaml), (".timelimit", "5")], files].concat());
    for (name, input, answer) in cases {
        dir.write(&format!("p/data/{name}.in"), format!("{input}\n"));
        dir.write(&format!("p/data/{name}.ans"), format!("{answer}\n"));
    }
    dir
}

fn script(body: &str) -> String {
    format!("#!/bin/sh\n{body}\n")
}

/// Grades a shell script on `p`.
fn run(dir: &TestDir, body: &str, flags: &[&str]) -> Ran {
    dir.write("answer.sh", script(body)).grade([&["answer.sh", "--problem", "p", "--format", "json"], flags].concat())
}

fn grade(dir: &TestDir, body: &str) -> Value {
    run(dir, body, &[]).result()
}

/// The verdict and the score, as in `WA 30`.
fn marked(dir: &TestDir, body: &str) -> String {
    let result = grade(dir, body);
    format!("{} {}", result["verdict"].as_str().unwrap(), result["score"])
}

/// Zips the folder `p` as `name`, with its links as links.
fn zip(dir: &TestDir, name: &str) {
    let mut writer = zip::ZipWriter::new(std::fs::File::create(dir.path(name)).unwrap());
    let options = zip::write::SimpleFileOptions::default();
    for entry in walkdir::WalkDir::new(dir.path("p")).into_iter().map(Result::unwrap) {
        let inside = entry.path().strip_prefix(dir.path("")).unwrap().to_str().unwrap();
        if entry.path_is_symlink() {
            writer.add_symlink(inside, entry.path().read_link().unwrap().to_str().unwrap(), options).unwrap();
        } else if entry.file_type().is_file() {
            writer.start_file(inside, options).unwrap();
            writer.write_all(&std::fs::read(entry.path()).unwrap()).unwrap();
        }
    }
    writer.finish().unwrap();
}
