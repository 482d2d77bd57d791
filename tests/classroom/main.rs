//! `grade batch`, from a download to the gradebook. The layouts are tested beside their code, in `crates/classroom/src/batch/intake`.

#[path = "../common/mod.rs"]
mod common;

mod downloads;
mod history;
mod lateness;
mod record;
mod regrades;
mod resuming;
mod sample;
mod sheets;
mod single;
mod systems;
mod term;

use common::{Ran, TestDir};
use serde_json::Value;
use std::collections::BTreeMap;

/// A C program for the problem `echo` that is wrong from `n = from` on.
fn wrong_from(from: u32) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n); printf(\"%d\\n\", n + (n >= {from})); }}\n"
    )
}

fn right() -> String {
    wrong_from(99)
}

/// A test folder with the problem `echo`, whose cases are 1 to 8.
fn classroom() -> TestDir {
    let dir = TestDir::new();
    dir.echo_problem("1..8", "time: 1s");
    dir
}

fn batch(dir: &TestDir, download: &str, flags: &[&str]) -> Ran {
    dir.grade(["batch", download, "--problem", "echo", "--out", "out"].iter().chain(flags))
}

fn results(dir: &TestDir) -> Value {
    serde_json::from_str(&dir.read("out/results.json")).unwrap()
}

/// `student verdict score` for each result.
fn grades(dir: &TestDir) -> Vec<String> {
    let line = |result: &Value| {
        format!("{} {} {}", result["student"].as_str().unwrap(), result["verdict"].as_str().unwrap(), result["score"])
    };
    results(dir)["results"].as_array().unwrap().iter().map(line).collect()
}

/// The cells of one column of a CSV file, below its heading.
fn column(dir: &TestDir, file: &str, heading: &str) -> Vec<String> {
    let text = dir.read(file);
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(text.as_bytes());
    let place = reader.headers().unwrap().iter().position(|own| own.starts_with(heading)).unwrap();
    reader.records().map(|row| row.unwrap().get(place).unwrap_or_default().to_owned()).collect()
}

/// The text of each file in `out/feedback.zip`.
fn upload(dir: &TestDir) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(dir.path("out/feedback.zip")).unwrap()).unwrap();
    let count = zip.len();
    let read = |index| {
        let file = zip.by_index(index).unwrap();
        (String::from_utf8(file.name_raw().to_vec()).unwrap(), std::io::read_to_string(file).unwrap())
    };
    (0..count).map(read).collect()
}

#[track_caller]
fn assert_said(ran: &Ran, code: i32, part: &str) {
    assert!(ran.code == code && ran.stderr.contains(part), "expected exit {code} and `{part}`: {ran:#?}");
}
