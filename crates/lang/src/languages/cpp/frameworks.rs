//! Joins a listener to tests that are written for GoogleTest or Catch2.

use crate::{
    compile::format,
    harness::{Staged, UnitTests},
    syntax::{Kind, Tree},
};
use grade_base::source::SourceFile;
use std::collections::BTreeSet;

const LISTENER: &str = "grade_listener.hpp";
const FOLDERS: [&str; 3] = ["gtest/", "gmock/", "catch2/"];
/// Catch2 2 is this one header, which has the library's code too where a macro asks for that.
const SINGLE_HEADER: &str = "catch.hpp";
/// Catch2 3 as one header, beside a source file that the problem provides.
const AMALGAMATED_HEADER: &str = "catch_amalgamated.hpp";
const CATCH_MAIN: &str = "CATCH_CONFIG_MAIN";
const CATCH_RUNNER: &str = "CATCH_CONFIG_RUNNER";
const CATCH_HEADERS: &str = "#include <catch2/catch_session.hpp>\n\
    #include <catch2/catch_test_case_info.hpp>\n\
    #include <catch2/catch_version_macros.hpp>\n\
    #include <catch2/reporters/catch_reporter_event_listener.hpp>\n\
    #include <catch2/reporters/catch_reporter_registrars.hpp>\n";
const ASSERTIONS: [&str; 5] = ["EXPECT_", "ASSERT_", "REQUIRE", "CHECK", "FAIL"];

fn is_framework(header: &str) -> bool {
    FOLDERS.iter().any(|folder| header.starts_with(folder))
        || [Some(SINGLE_HEADER), Some(AMALGAMATED_HEADER)].contains(&header.rsplit('/').next())
}

/// The header that a line includes.
fn included(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    rest.split(['<', '>', '"']).nth(1)
}

/// Does nothing for tests that use neither framework.
pub(super) fn add_listener(tests: &UnitTests, staged: &mut Staged) {
    let Some(file) = staged.files.iter().find(|file| file.path == tests.path) else { return };
    let text = String::from_utf8_lossy(&file.bytes).into_owned();
    let headers: Vec<&str> = text.lines().filter_map(included).filter(|header| is_framework(header)).collect();
    if headers.is_empty() {
        return;
    }
    let uses = |part: &str| headers.iter().any(|header| header.contains(part));
    staged.files.retain(|file| !tests.is_submitted(&file.path) || !is_framework(&file.path));
    let is_provided = |part: &str| {
        let mut sources = tests.provided.iter().filter(|file| !is_framework(&file.path));
        sources.any(|file| file.contains(part) && !format::is_library(&file.bytes))
    };
    let defines_main = |file: &SourceFile| {
        !tests.is_submitted(&file.path)
            && staged.sources.contains(&file.path)
            && Tree::parse(&file.bytes, tests.tree.syntax).is_some_and(|tree| !tree.free_mains().is_empty())
    };
    let has_main = is_provided(CATCH_MAIN) || staged.files.iter().any(defines_main);

    let (before, after, flags): (String, &str, &[&str]) = if uses(SINGLE_HEADER) {
        let is_elsewhere = is_provided(CATCH_MAIN) || is_provided(CATCH_RUNNER);
        let wanted = if is_elsewhere { "CATCH_CONFIG_EXTERNAL_INTERFACES" } else { CATCH_RUNNER };
        // Optimising the library's code would take most of the time that a compiler has.
        (format!("#define {wanted}\n"), "", &["-O0"])
    } else if uses(AMALGAMATED_HEADER) {
        (String::new(), "", &[])
    } else if uses("catch2/") {
        (String::new(), CATCH_HEADERS, &["-lCatch2"])
    } else {
        (String::new(), "", if uses("gmock/") { &["-lgmock", "-lgtest"] } else { &["-lgtest"] })
    };
    let main = if has_main {
        ""
    } else {
        "int main(int count, char **arguments) { return grade_listener::run(count, arguments); }\n"
    };
    let own = with_assertions_kept(&text.replace(CATCH_MAIN, CATCH_RUNNER), tests);
    let joined = format!("{before}#line 1\n{own}\n{after}#include \"{LISTENER}\"\n{main}");
    staged.add(tests.path, &joined);
    staged.add(LISTENER, include_str!("drivers/grade_listener.hpp"));
    let brings_library = tests.provided.iter().any(|file| {
        let name = file.path.to_lowercase();
        (name.contains("gtest") || name.contains("catch"))
            && (format::is_library(&file.bytes) || staged.sources.contains(&file.path))
    });
    staged
        .sources
        .extend(flags.iter().filter(|flag| !brings_library || !flag.starts_with("-l")).map(|flag| (*flag).to_owned()));
}

/// The tests, changed so that a header which they include cannot redefine the assertions that they use.
fn with_assertions_kept(text: &str, tests: &UnitTests) -> String {
    let names = tests.tree.tokens().filter(|token| token.kind() == Kind::Name).map(|token| token.text().to_string());
    let used: BTreeSet<String> = names.filter(|name| ASSERTIONS.iter().any(|start| name.starts_with(start))).collect();
    let framework: String =
        text.lines().filter(|line| included(line).is_some_and(is_framework)).flat_map(|line| [line, "\n"]).collect();
    // A name that only the included header defines is left to it.
    let save: String =
        used.iter().map(|name| format!("#ifdef {name}\n#pragma push_macro(\"{name}\")\n#endif\n")).collect();
    let restore: String = used.iter().map(|name| format!("#pragma pop_macro(\"{name}\")\n")).collect();
    let mut kept = String::new();
    for (number, line) in (1..).zip(text.lines()) {
        if line.contains('"') && included(line).is_some_and(|header| !is_framework(header)) {
            kept += &format!("{framework}{save}#line {number}\n{line}\n{restore}#line {}\n", number + 1);
        } else {
            kept.extend([line, "\n"]);
        }
    }
    kept
}
