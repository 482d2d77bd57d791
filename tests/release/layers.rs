//! Imports go one way.

use crate::common::repository;
use regex_lite::Regex;
use std::fs;

/// A module imports only from the rows below its own.
const LAYERS: &[&[&str]] = &[
    &["cli"],
    &["repository"],
    &["batch", "verify", "export"],
    &["hunt"],
    &["engine"],
    &["explain"],
    &["judge"],
    &["suite", "report"],
    &["warm", "unit"],
    &["problem", "compile"],
    &["host"],
    &["toolchain"],
    &["config", "similarity", "harness"],
    &["syntax"],
    &["case"],
    &["record", "input"],
    &["sandbox"],
    &["compare", "yaml", "store", "archive", "source", "progress"],
    &["diagnostic", "call"],
    &["text", "units"],
];

fn layer(module: &str) -> usize {
    LAYERS.iter().position(|row| row.contains(&module)).unwrap_or_else(|| panic!("`{module}` is in no layer"))
}

/// The first name of each path that starts with `root::`, in a `use` tree or not.
fn named_under(root: &str, code: &str) -> Vec<String> {
    let word = Regex::new(r"\w+|[{},]").unwrap();
    let mut names = Vec::new();
    for start in Regex::new(&format!(r"[^:\w]{root}::")).unwrap().find_iter(code) {
        let (mut depth, mut starts_path) = (0, true);
        for token in word.find_iter(&code[start.end()..]).map(|token| token.as_str()) {
            match token {
                "{" => depth += 1,
                "}" => depth -= 1,
                name if starts_path && name != "," => names.push(name.to_owned()),
                _ => {}
            }
            starts_path = depth == 1 && matches!(token, "{" | ",");
            if depth == 0 {
                break;
            }
        }
    }
    names
}

/// Each file's path under `src`, and its code without tests and comments.
fn sources() -> Vec<(String, String)> {
    let root = repository("src");
    let mut sources = Vec::new();
    for entry in walkdir::WalkDir::new(&root).into_iter().flatten() {
        let path = entry.path().strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        let Some(path) = path.strip_suffix(".rs").filter(|path| !path.contains("tests")) else { continue };
        let text = fs::read_to_string(entry.path()).unwrap();
        let code = text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
        sources.push((path.to_owned(), code.collect::<Vec<_>>().join("\n")));
    }
    sources
}

#[test]
fn a_module_imports_only_from_lower_layers() {
    let mut upward = Vec::new();
    for (path, code) in sources().iter().filter(|(path, _)| path != "lib" && path != "main") {
        let own = path.split('/').next().unwrap();
        let imported = named_under("crate", code).into_iter().filter(|other| other != own);
        upward.extend(imported.filter(|other| layer(other) <= layer(own)).map(|other| format!("{path} -> {other}")));
    }
    assert_eq!(upward, [""; 0]);
}

#[test]
fn no_two_files_of_a_folder_import_each_other() {
    let mut imports = Vec::new();
    for (path, code) in sources().iter().filter(|(path, _)| !path.ends_with("/mod")) {
        let Some((folder, _)) = path.rsplit_once('/') else { continue };
        imports.extend(named_under("super", code).iter().map(|other| (path.clone(), format!("{folder}/{other}"))));
    }
    imports.sort();
    imports.dedup();
    let mutual = imports.iter().filter(|(one, other)| one < other && imports.contains(&(other.clone(), one.clone())));
    assert_eq!(mutual.collect::<Vec<_>>(), Vec::<&(String, String)>::new());
}

#[test]
fn paths_are_read_from_use_trees() {
    let code = " crate::{a::{b, c}, d, e::F}; let x = crate::g::h(i, j);";
    assert_eq!(named_under("crate", code), ["a", "d", "e", "g"]);
}
