//! The HTML page, the gradebooks and students' feedback.

mod answers;
#[path = "../common/mod.rs"]
mod common;
mod fixture;
mod gradebooks;
mod page;
mod similar;

use common::Desk;
use serde_json::Value;

/// Renders saved results into the file `name`, in the format that is its suffix.
fn render(desk: &Desk, results: &Value, name: &str) {
    let target = format!("{}={name}", name.rsplit('.').next().unwrap());
    let ran = desk.write("results.json", results.to_string()).grade(["report", "results.json", "--report", &target]);
    assert!(desk.path(name).exists(), "{ran:#?}");
}
