//! What part a file plays in a program, told without compiling it.

use super::paths;
use crate::{
    batch::words,
    compile::{
        format::{self, Format},
        lexer::{self, Syntax},
    },
    text,
};
use std::collections::HashSet;

const HEADERS: &[&str] = &["h", "hh", "hpp", "hxx"];
const LIBRARIES: &[&str] = &["o", "obj", "so", "dll", "dylib", "pyd"];
/// In these languages a program starts at `main`. In others it starts at a file that no other imports.
const WITH_MAIN: &[&str] = &["c", "cc", "cpp", "cxx", "c++", "java", "rs", "go", "kt"];

const TEST_FRAMEWORKS: &[&str] =
    &["org.junit", "unittest", "pytest", "\ndef test_", "gtest/", "catch2/", "node:test", "\"testing\""];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Source,
    Header,
    Executable,
}

pub fn role(is_source: &dyn Fn(&str) -> bool, name: &str, head: &[u8]) -> Option<Role> {
    let extension = paths::extension(name).to_lowercase();
    if HEADERS.contains(&extension.as_str()) {
        Some(Role::Header)
    } else if is_source(name) {
        Some(Role::Source)
    } else {
        let runs = format::of(head) != Format::Other;
        (runs && !LIBRARIES.contains(&extension.as_str())).then_some(Role::Executable)
    }
}

/// `.cpp` or `.java.txt`, in lower case.
pub fn ending(path: &str) -> String {
    let name = paths::file_name(path);
    name[paths::stem(name).len()..].to_lowercase()
}

/// Whether the language starts from a file, as opposed to a function or a class.
pub fn starts_from_a_file(path: &str) -> bool {
    ["py", "js", "rs"].contains(&family(path).as_str())
}

/// Files of one family can be parts of one program.
pub fn family(path: &str) -> String {
    let ending = ending(path);
    match ending.trim_end_matches(".txt").rsplit('.').next().unwrap_or_default() {
        "cc" | "cpp" | "cxx" | "c++" => "c",
        "mjs" | "cjs" => "js",
        "py3" | "pypy" => "py",
        header if HEADERS.contains(&header) => "c",
        other => other,
    }
    .to_owned()
}

/// A unit test is no part of the program, and would not build without its framework.
pub fn is_unit_test(path: &str, bytes: &[u8]) -> bool {
    let uses = |marker: &&str| memchr::memmem::find(bytes, marker.as_bytes()).is_some();
    path.to_lowercase().contains("test") && TEST_FRAMEWORKS.iter().any(uses)
}

/// For each of a student's source files, whether a program can start there.
pub fn entry_points(files: &[(&str, bytes::Bytes)]) -> Vec<bool> {
    let stem = |path: &str| paths::stem(paths::file_name(path)).to_owned();
    let mut imported = HashSet::from(["__init__".to_owned()]);
    let mut starts = Vec::new();
    for (path, bytes) in files {
        let text = text::decode(bytes).text;
        if WITH_MAIN.contains(&family(path).as_str()) {
            starts.push(Some(has_main(&text, &family(path))));
            continue;
        }
        starts.push(None);
        let imports = text.lines().filter(|line| ["import ", "require"].iter().any(|word| line.contains(word)));
        let code = imports.filter(|line| !line.trim_start().starts_with(['#', '/']));
        // What `from m import f` takes from the module is no file.
        let modules = code.map(|line| {
            line.strip_prefix("from ").and_then(|rest| rest.split_once(" import ")).map_or(line, |(module, _)| module)
        });
        let names = modules
            .flat_map(|line| line.split(|character: char| !character.is_alphanumeric() && !"_-".contains(character)));
        imported.extend(names.filter(|name| !words::is_number(name) && *name != stem(path)).map(str::to_owned));
    }
    files
        .iter()
        .zip(starts)
        .map(|((path, _), start)| start.unwrap_or_else(|| !imported.contains(&stem(path))))
        .collect()
}

fn has_main(text: &str, family: &str) -> bool {
    let syntax = match family {
        "c" => Syntax::Cpp,
        "rs" => Syntax::Rust,
        _ => Syntax::Java,
    };
    let code = lexer::code(text.as_bytes(), syntax);
    code.windows(2).any(|pair| (pair[0].is("main") || pair[0].is("_tmain")) && pair[1].is("("))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_helper_is_no_entry_point() {
        let files = [
            ("a.CPP", "int _tmain (int n) {}", true),
            ("b.c", "// int main() {\nint domain(void);", false),
            ("old.c", "/*\nint main() {}\n*/ char *s = \"main()\";", false),
            ("gnu.c", "int\nmain\n(void) {}", true),
            ("C.java.txt", "static void main(String[] a)", true),
            ("run.py", "from shapes import draw", true),
            ("draw.py", "# import run\nprint(1)", true),
            ("shapes.py", "def main(): pass", false),
            ("x.js", "const y = require('./my-lib.js')", true),
            ("my-lib.js", "", false),
        ];
        assert_eq!(entry_points(&files.map(|(path, text, _)| (path, text.into()))), files.map(|(.., starts)| starts));
    }
}
