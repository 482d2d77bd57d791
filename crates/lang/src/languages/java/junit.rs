//! Joins a runner to a file of unit tests.

use super::{JAR, classes};
use crate::{
    config::InstallCommands,
    harness::{Staged, UnitTests},
    syntax::{Kind, Node, Tree},
};
use grade_base::diagnostic::Diagnostic;
use itertools::Itertools;
use std::path::Path;

/// Unless the problem provides jars of its own, each library is looked for in these folders.
const LIBRARY_FOLDERS: [&str; 4] =
    ["/usr/share/java", "/usr/share/java/junit5", "/usr/share/java/hamcrest", "/usr/share/java/opentest4j"];

struct Framework {
    /// Whether an import's path is the framework's.
    has: fn(&str) -> bool,
    /// The name and the text of the class that runs the tests.
    runner: (&'static str, &'static str),
    /// A jar that holds this file brings the framework.
    class_file: &'static str,
    debian_package: &'static str,
    libraries: &'static str,
}

const FRAMEWORKS: [Framework; 2] = [
    Framework {
        has: is_jupiter,
        runner: ("GradeJUnit5", include_str!("drivers/GradeJUnit5.java")),
        class_file: "org/junit/jupiter/api/Test.class",
        debian_package: "junit5",
        libraries: "junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons \
            junit-platform-engine junit-platform-launcher opentest4j apiguardian-api univocity-parsers",
    },
    Framework {
        has: |path| path.starts_with("junit/") || path.starts_with("org/junit") && !is_jupiter(path),
        runner: ("GradeJUnit4", include_str!("drivers/GradeJUnit4.java")),
        class_file: "org/junit/Test.class",
        debian_package: "junit4",
        libraries: "junit4 hamcrest",
    },
];

fn is_jupiter(path: &str) -> bool {
    path.starts_with("org/junit/jupiter") || path.starts_with("org/junit/platform")
}

/// A file may use both frameworks, if only for the other's assertions.
pub(super) fn add_runner(tests: &UnitTests, staged: &mut Staged) -> Result<(), Diagnostic> {
    let imports = tests.tree.imports();
    let used: Vec<&Framework> =
        FRAMEWORKS.iter().filter(|framework| imports.iter().any(|import| (framework.has)(&import.path))).collect();
    let classes = classes_of(&tests.tree);
    let owner = staged.main.insert(classes.first().cloned().unwrap_or_default());
    let runner = include_str!("drivers/GradeTests.java")
        .replace("@FRAMEWORKS@", &used.iter().map(|framework| framework.runner.0).join(" "))
        .replace("@OWNER@", owner)
        .replace("@CLASSES@", &classes.join(" "));
    staged.add_source("grade/GradeTests.java", &runner);
    staged.harnessed.driver = Some("grade.GradeTests".into());
    for Framework { runner: (name, text), debian_package, libraries, class_file, .. } in used {
        staged.add_source(&format!("grade/{name}.java"), text);
        if tests.provided.iter().any(|file| file.path.ends_with(JAR) && file.contains(class_file)) {
            continue;
        }
        for library in libraries.split(' ') {
            let mut paths = LIBRARY_FOLDERS.iter().map(|folder| format!("{folder}/{library}{JAR}"));
            staged.harnessed.libraries.push(paths.find(|path| Path::new(path).is_file()).ok_or_else(|| {
                let install = InstallCommands::new(&[("debian", &format!("sudo apt install {debian_package}"))]);
                Diagnostic::new(format!("the tests in {} need {library}{JAR}, which is not installed", tests.path))
                    .fix(format!("{}, or list its jars under `provide`", install.advice(debian_package)))
            })?);
        }
    }
    Ok(())
}

/// The file's classes with their package, starting with the first that has tests or a `main`.
fn classes_of(tree: &Tree) -> Vec<String> {
    let mut all: Vec<Node> = tree.root().children().filter(|node| node.kind() == Kind::Class).collect();
    all.sort_by_key(|class| !class.tokens().any(|token| token.is("Test") || token.is("main")));
    let in_package = |name: String| classes::package(tree.root()).into_iter().chain([name]).join(".");
    all.into_iter().filter_map(Node::defined_name).map(Node::joined).map(in_package).collect()
}
