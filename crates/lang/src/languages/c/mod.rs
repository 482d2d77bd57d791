//! C, and all that C++ shares with it.

pub(super) mod call;
mod diagnose;
pub(super) mod grammar;
pub(super) mod lenient;
mod misspelt;
mod pointers;

use super::{Files, Support};
use crate::{
    harness::{Staged, UnitTests},
    syntax::{Edit, Kind, Outline, Tree, edited},
};
use grade_base::source::SourceFile;

pub(super) const SUPPORT: Support = Support {
    name: "c",
    title: "C",
    package_codes: &["cgmp"],
    commands: include_str!("language.yaml"),
    export_build: Some(("cc -O2 -std=gnu11 -o judge main.c -lm", None)),
    runtime_libraries: &["libstdc++.so.6", "libc++.so.1", "libgcc_s.so.1", "libasan.so"],
    errors: include_str!("errors.yaml"),
    diagnose: diagnose::with_sanitizers,
    grammar: Some(&grammar::GRAMMAR),
    files: Files {
        build_folders: &["CMakeFiles"],
        product_suffixes: &["o", "obj", "so", "dll", "dylib"],
        main_functions: &["main", "_tmain"],
        header_suffixes: &["h", "hh", "hpp", "hxx"],
        needs,
        link,
        ..Files::WITH_MAIN
    },
    repairs: lenient::REPAIRS,
    call_driver: Some(&call::DRIVER),
    test_runner: Some(|tests, staged| {
        add_test_runner(tests, staged, "grade_tests.c", "({ void grade_exit(int); grade_exit; })");
        Ok(())
    }),
    is_memory_unsafe: true,
    ..Support::DEFAULT
};

fn needs(from: &Outline, to: &Outline) -> bool {
    let is_linked = from.names.contains("extern") || from.names.contains("operator");
    is_linked || from.imports(to) || to.functions.iter().any(|name| from.borrows(name))
}

/// The compiler takes libraries and flags where it takes sources.
fn link(staged: &mut Staged, libraries: &[&SourceFile], has_provided_sources: bool) {
    for library in libraries.iter().filter(|file| crate::compile::format::is_library(&file.bytes)) {
        staged.sources.push(library.path.clone());
        staged.files.push((*library).clone());
    }
    if has_provided_sources {
        staged.sources.push("-I.".into());
    }
}

/// Links the runner as `name`, and edits the tests so that it learns when they come to their end. `exit` is the
/// expression that replaces that function in them.
pub(super) fn add_test_runner(tests: &UnitTests, staged: &mut Staged, name: &str, exit: &str) {
    const GUARD: &str = " void grade_end(int *); int grade_guard __attribute__((cleanup(grade_end), unused)) = 0;";
    if let Some(file) = staged.files.iter_mut().find(|file| file.path == tests.path)
        && let Some(tree) = Tree::parse(&file.bytes, tests.tree.syntax)
    {
        let mut edits: Vec<Edit> = Vec::new();
        for node in tree.nodes() {
            let is_main = node.kind() == Kind::Function && node.defined_name().is_some_and(|name| name.is("main"));
            if let Some(body) = node.field("body").filter(|_| is_main) {
                let inside = body.range().start + 1;
                edits.push((inside..inside, GUARD.into()));
            }
            let called = node.field("function").filter(|called| called.is("exit") || called.is("std::exit"));
            edits.extend(called.map(|called| (called.range(), exit.into())));
        }
        file.bytes = edited(&file.bytes, edits).into();
    }
    staged.add_source(name, include_str!("drivers/tests.c"));
}
