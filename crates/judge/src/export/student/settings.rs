//! The hand-out's `problem.yaml`, and the files that it names. Only the keys listed here carry over.

use super::{cases, files};
use crate::{
    export::PackageWriter,
    problem::{Format, Judging, native},
    suite::Suite,
};
use anyhow::Result;
use grade_base::{
    compare::Mode,
    source::Source,
    yaml::{self, Value},
};
use serde_json::json;

const INPUT_KEYS: [&str; 5] = ["args", "input", "require", "cases", "input_file"];
const CALL_KEYS: [&str; 9] = ["call", "returns", "raises", "prints", "mutates", "node", "class", "methods", "calls"];
const JUDGING_KEYS: [&str; 5] = ["prompts", "ignore_case", "scoring", "rules", "sanitize"];
const GROUP_KEYS: [&str; 4] = ["with", "require", "cases", "sanitize"];

pub(super) fn write(suite: &Suite, public: &[usize], writer: &mut PackageWriter<'_>) -> Result<()> {
    let problem = &suite.problem;
    let written = if let Format::Native(written) = &problem.origin.format { written } else { &Value::Null };
    let limits = json!({
        "time": format!("{}ms", suite.limits.cpu.as_millis()),
        "memory": format!("{}KB", suite.limits.memory.div_ceil(1024)),
        "output": format!("{}KB", suite.limits.output.div_ceil(1024)),
    });
    let mut file = json!({ "format": 1, "title": problem.title, "limits": limits, "recorded": cases::FOLDER });
    file["learn"] = json!(false);
    file["points"] = json!(public.iter().map(|group| suite.groups[*group].points).sum::<f64>());
    file["compare"] = compare(suite, writer)?;
    copy_keys(written, &[&INPUT_KEYS[..], &CALL_KEYS, &JUDGING_KEYS].concat(), &mut file);

    if let Some(additions) = problem.interface.additions.as_ref().filter(|additions| !additions.provided.is_empty()) {
        files::add("provided/", &additions.provided, problem, writer)?;
        file["provide"] = json!(["provided"]);
    }

    if let Some(project) = problem.project() {
        files::add("starter/", &project.starter, problem, writer)?;
        file["project"] = json!({ "starter": "starter" });
        copy_keys(&written["project"], &["keep", "build", "test", "run"], &mut file["project"]);
        writer.warn("it holds the project's starter with any tests in it, as checking needs them");
    }

    let mut groups = Vec::new();
    for (place, index) in public.iter().enumerate() {
        let group = &suite.groups[*index];
        let source = if group.name.is_empty() { written } else { &written["groups"][*index] };
        let mut entry = json!({});
        if let Some(tests) = group.unit_tests.as_ref().filter(|_| problem.project().is_none()) {
            let path = format!("unit_tests/{}/{}", place + 1, tests.file.path);
            writer.add(&path, &tests.file.bytes)?;
            writer.warn(format!("it holds the unit tests {}, as checking needs them", tests.file.path));
            entry["unit_tests"] = json!(path);
        }
        // With no ranges, a function's arguments have the types of its written calls.
        if problem.interface.callee.is_some() && problem.inputs.declaration.is_none() {
            copy_keys(source, &["tests"], &mut entry);
        }
        if group.name.is_empty() {
            copy_keys(&entry, &["unit_tests", "tests"], &mut file);
        } else {
            copy_keys(source, &GROUP_KEYS, &mut entry);
            entry["name"] = json!(group.name);
            entry["points"] = json!(group.points);
            groups.push(entry);
        }
    }
    if !groups.is_empty() {
        file["groups"] = groups.into();
        file.as_object_mut().map(|keys| keys.shift_remove("points"));
    }
    writer.add(native::FILE_NAME, yaml::to_text(&file)?)
}

fn copy_keys(from: &Value, keys: &[&str], to: &mut Value) {
    for key in keys.iter().filter(|key| !from[**key].is_null()) {
        to[*key] = from[*key].clone();
    }
}

fn compare(suite: &Suite, writer: &mut PackageWriter<'_>) -> Result<Value> {
    let mut program = |role: &str, source: &Source| {
        files::add(&format!("{role}/"), &source.files, &suite.problem, writer)?;
        writer.warn(format!("it holds the {role} {}, as checking needs it", source.name));
        Ok(json!({ role: role }))
    };
    match (&suite.problem.judging, suite.checking.mode().unwrap_or_default()) {
        (Some(Judging::Checker { program: source, .. }), _) => program("checker", source),
        (Some(Judging::Interactor(source)), _) => program("interactor", source),
        (_, Mode::Float(error)) => Ok(json!({ "float": error })),
        (_, mode) => Ok(json!(mode.to_string())),
    }
}
