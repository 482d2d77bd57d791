//! The part of the conformance test that needs no toolchain: node and field names. Also the syntaxes for unit tests.

use super::*;
use crate::syntax::grammar::{USUAL_KINDS, USUAL_TAGS, matches};
use regex_lite::Regex;
use std::{fs, path::Path};

pub(crate) const C: Syntax = Syntax(&c::SUPPORT);
pub(crate) const CPP: Syntax = Syntax(&cpp::SUPPORT);
pub(crate) const GO: Syntax = Syntax(&go::SUPPORT);
pub(crate) const JAVA: Syntax = Syntax(&java::SUPPORT);
pub(crate) const JAVASCRIPT: Syntax = Syntax(&javascript::SUPPORT);
pub(crate) const KOTLIN: Syntax = Syntax(&kotlin::SUPPORT);
pub(crate) const PYTHON: Syntax = Syntax(&python::SUPPORT);
pub(crate) const RUST: Syntax = Syntax(&rust::SUPPORT);

/// Whether one of the syntaxes has a node, or a field, of this name.
fn is_known(name: &str, is_field: bool, syntaxes: &[Syntax]) -> bool {
    syntaxes.iter().filter_map(|syntax| Some((syntax.0.grammar?.parser)())).any(|parser| {
        let nodes = (0..parser.node_kind_count() as u16).filter(|id| parser.node_kind_is_named(*id));
        match is_field {
            true => parser.field_id_for_name(name).is_some(),
            false => nodes.filter_map(|id| parser.node_kind_for_id(id)).any(|node| matches(name, node)),
        }
    })
}

/// The names that the code in a folder passes to `Node`, each with whether it is a field's.
fn names_in_code(folder: &Path) -> Vec<(String, bool)> {
    let call = Regex::new(r#"\.(is_a|child|fills|field|field_is)\(\s*"([^"]*)""#).unwrap();
    let mut names = Vec::new();
    for entry in walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap) {
        let is_code = entry.path().extension().is_some_and(|suffix| suffix == "rs");
        let code = if is_code { fs::read_to_string(entry.path()).unwrap() } else { continue };
        for found in call.captures_iter(&code) {
            names.extend(found[2].split(' ').map(|name| (name.to_owned(), !matches!(&found[1], "is_a" | "child"))));
        }
    }
    names
}

#[test]
fn every_node_and_field_name_is_in_its_grammar() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let all: Vec<Syntax> = Syntax::all().collect();
    let mut unknown = Vec::new();
    let mut check = |names: Vec<(String, bool)>, syntaxes: &[Syntax]| {
        let names = names.into_iter().filter(|(name, is_field)| !is_known(name, *is_field, syntaxes));
        unknown.extend(names.map(|(name, _)| format!("{name} in {syntaxes:?}")));
    };
    let listed = |kinds: &[(_, &str)], tags: &[(_, &str)]| {
        let lists = kinds.iter().map(|(_, names)| names).chain(tags.iter().map(|(_, names)| names));
        lists.flat_map(|names| names.split(' ')).map(|name| (name.to_owned(), false)).collect()
    };
    check(listed(USUAL_KINDS, USUAL_TAGS), &all);
    check(names_in_code(&source.join("syntax")), &all);
    for syntax in all.iter().copied() {
        if let Some(grammar) = syntax.0.grammar {
            check(listed(grammar.kinds, grammar.tags), &[syntax]);
        }
        // A folder's code also serves the languages that import from it.
        let imports_it = |other: &Syntax| {
            let code = fs::read_to_string(source.join(format!("languages/{other:?}/mod.rs"))).unwrap();
            *other == syntax || Regex::new(&format!(r"\b{syntax:?}::SUPPORT")).unwrap().is_match(&code)
        };
        let served: Vec<Syntax> = all.iter().copied().filter(imports_it).collect();
        check(names_in_code(&source.join(format!("languages/{syntax:?}"))), &served);
    }
    assert!(unknown.is_empty(), "{unknown:#?}");
}
