mod grammar;
mod installation;
mod notebook;

use super::{Environment, Files, Repairs, Support, support::Container};
use crate::{
    compile::lenient::ToleratedExit,
    harness::{CallDriver, Function, Staged, UnitTests, fill_string},
    syntax::{Kind, Node, Outline, Tree},
    warm::{Protocol, Recipe, Runtime, before_script},
};
use grade_base::diagnostic::Diagnostic;
use itertools::Itertools;

pub(super) const SUPPORT: Support = Support {
    name: "python",
    title: "Python",
    package_codes: &["python3", "python3numpy"],
    commands: include_str!("language.yaml"),
    random_markers: &["random"],
    export_build: Some(("{ echo '#!/usr/bin/env python3'; cat main.py; } > judge\nchmod +x judge", None)),
    installation: Some(installation::INSTALLATION),
    errors: include_str!("errors.yaml"),
    shows_uncaught_error: |line| line.starts_with("Traceback (most recent call last):"),
    shows_failed_thread: |line| line.starts_with("Exception in thread "),
    syntax_errors: &["SyntaxError"],
    grammar: Some(&grammar::GRAMMAR),
    files: Files {
        build_folders: &["__pycache__", "site-packages", ".ipynb_checkpoints"],
        cache_folder: Some("__pycache__"),
        product_suffixes: &["pyc", "pyd"],
        environment: Some(Environment {
            marker_files: &["pyvenv.cfg", "conda-meta", "bin/activate", "Scripts/activate", "Scripts/activate.bat"],
            usual_names: &["venv", ".venv"],
            own_folders: &[
                "bin",
                "scripts",
                "lib",
                "lib64",
                "libs",
                "include",
                "share",
                "etc",
                "dlls",
                "library",
                "tools",
                "conda-meta",
            ],
        }),
        test_markers: &["unittest", "pytest", "\ndef test_"],
        folder_module: Some(PACKAGE_FILE),
        package_marker: Some(PACKAGE_FILE),
        container: Some(Container { suffix: ".ipynb", extract: notebook::script, place: notebook::place }),
        needs,
        ..Files::SCRIPT
    },
    repairs: Repairs {
        has_coding_line: true,
        find_habits: |tree, habits| habits.pauses_by_reading |= ends_with_pause(tree),
        tolerated_exit: |habits| habits.pauses_by_reading.then_some(LAST_INPUT),
        ..Repairs::DEFAULT
    },
    call_driver: Some(&CallDriver {
        accepts: |definition, signature| definition.accepts(signature, true),
        find_undeclared: |tree, name| {
            tree.binding_of(name, |node| node.is_a("assignment aliased_import import_from_statement"))
        },
        is_property: |method| {
            let decorators = method.parent().into_iter().flat_map(Node::children).filter(|node| node.is_a("decorator"));
            decorators.flat_map(Node::tokens).any(|word| word.is_any(&["property", "cached_property", "setter"]))
        },
        exceptions: "python",
        ..CallDriver::new(include_str!("signature.yaml"), join_driver)
    }),
    test_runner: Some(add_test_runner),
    warm: Some(Runtime::new("python", |executable, limits, _| {
        let mut program = before_script(executable.program(limits), ["-c", include_str!("drivers/warm.py")])?;
        program.command.extend(executable.harnessed.driver.clone());
        Ok(Recipe { program, protocol: Protocol::Relayed })
    })),
    ..Support::DEFAULT
};

const PACKAGE_FILE: &str = "__init__";
const LAST_INPUT: ToleratedExit = ToleratedExit {
    note: "`--lenient` takes the last `input()` for a pause, and ignores its EOFError.",
    is_shown_by: |code, stderr| code == 1 && stderr.lines().last().is_some_and(|line| line.starts_with("EOFError")),
};

/// A file whose name is no identifier can be loaded only in ways that cannot be seen.
fn needs(from: &Outline, to: &Outline) -> bool {
    let is_identifier = to.module().chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    from.mentions(to) || !is_identifier || to.module() == PACKAGE_FILE
}

/// Whether the last `input()` throws its line away, or is the program's last statement.
fn ends_with_pause(tree: &Tree) -> bool {
    let last_input = tree.all(Kind::Call).rfind(|call| call.field_is("function", "input"));
    let Some(holder) = last_input.and_then(Node::parent) else { return false };
    holder.is_a("expression_statement")
        || holder.is_a("assignment") && holder.parent() == tree.root().named_children().last()
}

/// A driver is one file, so the loader's text takes the place of the line that imports from it.
fn with_loader(driver: &str) -> String {
    let loader = include_str!("drivers/grade_load.py").replace("from __future__ import annotations\n", "");
    let import = driver.lines().find(|line| line.starts_with("from grade_load import "));
    import.map_or_else(|| driver.to_owned(), |import| driver.replacen(import, &loader, 1))
}

/// The driver is started in the submission's place, and loads it.
fn join_driver(function: &Function, staged: &mut Staged) -> Option<()> {
    let script = staged.files[function.file].path.clone();
    staged.add_entry("grade_call.py", &function.fill(&with_loader(include_str!("drivers/call.py")), &script));
    staged.main = Some(script);
    Some(())
}

fn add_test_runner(tests: &UnitTests, staged: &mut Staged) -> Result<(), Diagnostic> {
    let submitted = staged.files.iter().map(|file| &file.path).filter(|path| tests.is_submitted(path)).join("\n");
    let uses_any =
        tests.tree.tokens().any(|token| token.is("ANY")) || tests.provided.iter().any(|file| file.contains("ANY"));
    let runner = fill_string(&with_loader(include_str!("drivers/tests.py")), "FILE", tests.path);
    let runner =
        runner.replace("@FRAMEWORK@", framework(tests)).replace("@USES_ANY@", if uses_any { "yes" } else { "" });
    staged.add_entry("grade_tests.py", &fill_string(&runner, "SUBMITTED", &submitted));
    Ok(())
}

/// How `drivers/tests.py` is to run the tests. A `script` reports by itself, in TAP or JUnit XML.
fn framework(tests: &UnitTests) -> &'static str {
    let tree = &tests.tree;
    let is_report = |node: Node| ["not ok", "1..", "testsuite"].iter().any(|sign| node.text().contains(sign));
    let reports_by_itself = tree.all(Kind::String).any(is_report);
    let has_test_case = tree.tokens().any(|token| token.kind() == Kind::Name && token.text().ends_with("TestCase"));
    // unittest would pass over a test that is outside any class, or in a class with no base.
    let is_derived = |class: Node| class.field("superclasses").is_some();
    let is_base = |class: Node| {
        let mut bases = tree.nodes().filter_map(|other| other.field("superclasses")).flat_map(Node::named_children);
        class.defined_name().is_some_and(|name| bases.any(|base| base.bytes() == name.bytes()))
    };
    let is_test = |function: &Node| function.defined_name().is_some_and(|name| name.text().starts_with("test"));
    let needs_pytest =
        |test: Node| match test.ancestors().find(|outer| matches!(outer.kind(), Kind::Class | Kind::Function)) {
            Some(outer) => outer.kind() == Kind::Class && (!has_test_case || !is_derived(outer) && !is_base(outer)),
            None => true,
        };
    if tests.imports("pytest") || !reports_by_itself && tree.all(Kind::Function).filter(is_test).any(needs_pytest) {
        "pytest"
    } else if has_test_case {
        "unittest"
    } else {
        "script"
    }
}
