//! Imports go one way. Cargo holds that between crates, and these tests hold it inside each.

use crate::common::repository;
use regex_lite::Regex;
use std::{collections::BTreeSet, fs};

/// A language's folder implements parts of the modules around it, and they reach it through a handle: `Syntax` for the
/// language, and `Runtime` for its warm runtime. Only the imports of those two handles may point upwards.
const HANDLES: [(&str, &str); 2] =
    [("crates/lang/syntax", "crates/lang/languages"), ("crates/lang/config", "crates/lang/warm")];

/// Each path that starts with `root::`, in a `use` tree or not, without that start.
fn paths_under<'a>(root: &str, code: &'a str) -> Vec<Vec<&'a str>> {
    let word = Regex::new(r"\w+|::|\S").unwrap();
    let mut paths = Vec::new();
    for start in Regex::new(&format!(r"[^:\w]{root}::")).unwrap().find_iter(code) {
        // `branches` has the length of the path at each open brace.
        let (mut path, mut branches) = (Vec::new(), Vec::new());
        let mut tokens = word.find_iter(&code[start.end()..]).map(|token| token.as_str()).peekable();
        while let Some(token) = tokens.next() {
            match token {
                "{" => branches.push(path.len()),
                "}" => _ = branches.pop(),
                "," => path.truncate(*branches.last().unwrap()),
                "as" => _ = tokens.next(),
                name => {
                    path.push(name);
                    if tokens.next_if_eq(&"::").is_some() {
                        continue;
                    }
                    paths.push(path.clone());
                }
            }
            if branches.is_empty() {
                break;
            }
        }
    }
    paths
}

/// The first name of each path that starts with `root::`.
fn named_under(root: &str, code: &str) -> Vec<String> {
    let mut names: Vec<String> = paths_under(root, code).iter().map(|path| path[0].to_owned()).collect();
    names.dedup();
    names
}

/// A file's imports below the top of its crate, each as the two sibling modules at which the paths part.
fn nested_imports(path: &str, code: &str) -> Vec<(String, String)> {
    let Some((package, within)) = path.split_once("src/") else { return Vec::new() };
    let own: Vec<&str> = within.trim_end_matches("/mod").split('/').collect();
    let relative = paths_under("super", code).into_iter().map(|path| {
        let further = path.iter().take_while(|name| **name == "super").count();
        [&own[..own.len().saturating_sub(further + 1)], &path[further..]].concat()
    });
    let siblings = |other: Vec<&str>| {
        let fork = own.iter().zip(&other).position(|(one, other)| one != other).filter(|fork| *fork > 0)?;
        let module = |path: &[&str]| format!("{package}src/{}", path[..=fork].join("/"));
        Some((module(&own), module(&other)))
    };
    relative.chain(paths_under("crate", code)).filter_map(siblings).collect()
}

/// What remains once every import that leads nowhere, or that nothing leads to, is dropped lies on a cycle.
fn on_cycles(mut imports: BTreeSet<(String, String)>) -> BTreeSet<(String, String)> {
    loop {
        let before = imports.clone();
        imports
            .retain(|(from, to)| before.iter().any(|next| next.0 == *to) && before.iter().any(|last| last.1 == *from));
        if imports == before {
            return imports;
        }
    }
}

/// Each source file's path without its suffix, and its code without tests and comments.
fn sources() -> Vec<(String, String)> {
    let root = repository("");
    let mut sources = Vec::new();
    for entry in ["src", "crates"].iter().flat_map(|folder| walkdir::WalkDir::new(root.join(folder))).flatten() {
        let path = entry.path().strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        let Some(path) = path.strip_suffix(".rs").filter(|path| !path.contains("tests/") && !path.ends_with("/tests"))
        else {
            continue;
        };
        let text = fs::read_to_string(entry.path()).unwrap();
        let code = text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
        sources.push((path.to_owned(), code.collect::<Vec<_>>().join("\n")));
    }
    assert!(sources.len() > 100);
    sources
}

#[test]
fn the_modules_of_a_crate_import_in_no_cycle() {
    let mut imports = BTreeSet::new();
    for (path, code) in sources() {
        let Some((package, within)) = path.split_once("src/") else { continue };
        let own = within.split('/').next().unwrap();
        let others = named_under("crate", &code).into_iter().filter(|other| other != own);
        imports.extend(others.map(|other| (format!("{package}{own}"), format!("{package}{other}"))));
    }
    for (from, to) in HANDLES {
        assert!(imports.remove(&(from.to_owned(), to.to_owned())), "{from} no longer imports {to}");
    }
    assert_eq!(on_cycles(imports), BTreeSet::new());
}

#[test]
fn the_folders_within_a_module_import_in_no_cycle() {
    let sources = sources();
    let is_folder = |module: &str| sources.iter().any(|(path, _)| path.starts_with(&format!("{module}/")));
    let imports = sources.iter().flat_map(|(path, code)| nested_imports(path, code)).collect();
    let of_folders: Vec<_> = on_cycles(imports).into_iter().filter(|(from, _)| is_folder(from)).collect();
    assert_eq!(of_folders, []);
}

#[test]
fn no_two_files_of_a_folder_import_each_other() {
    let mut imports = Vec::new();
    for (path, code) in sources().iter().filter(|(path, _)| !path.ends_with("/mod") && !path.ends_with("/lib")) {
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

#[test]
fn a_cycle_between_nested_folders_is_seen() {
    let there = nested_imports("src/a/b/file", " use crate::{a::{c::{D as E, F}, g}, h};");
    let back = nested_imports("src/a/c/mod", " use super::b::I;");
    let cycle = [("src/a/b", "src/a/c"), ("src/a/c", "src/a/b")].map(|(from, to)| (from.to_owned(), to.to_owned()));
    assert_eq!(on_cycles(there.into_iter().chain(back).collect()), BTreeSet::from(cycle));
}
