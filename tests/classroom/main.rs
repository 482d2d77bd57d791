//! `grade batch`, from a download to the gradebook. The layouts are tested beside their code, in `src/batch/intake`.

#[path = "../common/mod.rs"]
mod common;

mod downloads;
mod lateness;
mod regrades;
mod resuming;
mod sample;
mod sheets;
mod single;
mod systems;
mod term;

use common::{Desk, Ran};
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

/// With the problem `echo`, whose cases are 1 to 8.
fn classroom() -> Desk {
    let desk = Desk::new();
    desk.echo_problem("1..8", "time: 1s");
    desk
}

fn batch(desk: &Desk, download: &str, flags: &[&str]) -> Ran {
    desk.grade(["batch", download, "--problem", "echo", "--out", "out"].iter().chain(flags))
}

fn results(desk: &Desk) -> Value {
    serde_json::from_str(&desk.read("out/results.json")).unwrap()
}

/// `student verdict score` for each result.
fn grades(desk: &Desk) -> Vec<String> {
    let line = |result: &Value| {
        format!("{} {} {}", result["student"].as_str().unwrap(), result["verdict"].as_str().unwrap(), result["score"])
    };
    results(desk)["results"].as_array().unwrap().iter().map(line).collect()
}

/// The cells of one column of a CSV file, below its heading.
fn column(desk: &Desk, file: &str, heading: &str) -> Vec<String> {
    let text = desk.read(file);
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(text.as_bytes());
    let place = reader.headers().unwrap().iter().position(|own| own.starts_with(heading)).unwrap();
    reader.records().map(|row| row.unwrap().get(place).unwrap_or_default().to_owned()).collect()
}

/// The text of each file in `out/feedback.zip`.
fn upload(desk: &Desk) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(desk.path("out/feedback.zip")).unwrap()).unwrap();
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
