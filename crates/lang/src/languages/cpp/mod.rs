//! What C++ adds to C.

mod call;
mod frameworks;

use super::{Files, Repairs, Support, c};
use crate::{
    compile::{Habits, lenient::Supplies},
    config::Language,
    harness::Staged,
    syntax::{Grammar, Kind, Tag},
};
use grade_base::source::{Source, SourceFile};

pub(super) const SUPPORT: Support = Support {
    name: "cpp",
    title: "C++",
    package_codes: &["cppgmp"],
    commands: include_str!("language.yaml"),
    export_build: Some(("c++ -O2 -std=gnu++17 -o judge main.cpp", None)),
    errors: include_str!("errors.yaml"),
    grammar: Some(&GRAMMAR),
    files: Files {
        test_markers: &["gtest/", "catch2/"],
        also_compiles: Some(c::SUPPORT.name),
        finish_staging: add_gnu_header,
        contested_suffix: Some("C"),
        ..c::SUPPORT.files
    },
    repairs: Repairs { supplies, ..c::SUPPORT.repairs },
    call_driver: Some(&call::DRIVER),
    test_runner: Some(|tests, staged| {
        frameworks::add_listener(tests, staged);
        c::add_test_runner(tests, staged, "grade_tests.cpp", "({ void grade_exit(int); &grade_exit; })");
        Ok(())
    }),
    warns_of_missing_return: |line| line.contains("-Wreturn-type") && line.contains("non-void"),
    ..c::SUPPORT
};

/// Only Clang looks in this folder, and only after its own: see `environment` in `language.yaml`.
fn add_gnu_header(staged: &mut Staged, _: &Language) {
    if staged.files.iter().any(|file| file.contains("bits/stdc++.h")) {
        staged.files.push(SourceFile::new("grade-include/bits/stdc++.h", include_str!("drivers/stdc++.h")));
    }
}

/// The `void` of `void main` goes to a declaration that nothing uses, and a bare `return;` becomes a warning.
fn supplies(habits: &Habits, source: &Source) -> Option<Supplies> {
    c::lenient::supplies(habits, source, Some(&["-Dmain=grade_unused(); int main", "-fpermissive"]))
}

const GRAMMAR: Grammar = Grammar {
    parser: || tree_sitter_cpp::LANGUAGE.into(),
    extends: Some(&c::grammar::GRAMMAR),
    kinds: &[
        (Kind::String, "raw_string_literal"),
        (Kind::Keyword, "this auto"),
        (Kind::Function, "lambda_expression"),
        (Kind::Class, "class_specifier"),
        (Kind::Loop, "for_range_loop"),
        (Kind::Other, "qualified_identifier"),
    ],
    tags: &[
        (Tag::Binds, "alias_declaration namespace_alias_definition"),
        (Tag::Uses, "*template_*"),
        (Tag::Namespace, "namespace_definition"),
        (Tag::Qualified, "qualified_identifier"),
        (Tag::NameWrapper, "reference_declarator"),
        (Tag::Lambda, "lambda_expression"),
        (Tag::Array, "new_declarator"),
    ],
    has_overloads: true,
    refine_definition: |function, definition| {
        let has_auto = definition.parameters.iter().flatten().any(|parameter| parameter.base == "auto");
        definition.is_generic = has_auto || function.parent().is_some_and(|outer| outer.is_a("template_declaration"));
    },
    ..c::grammar::GRAMMAR
};
