//! Which of the files beside a program it needs. A draft that it never uses must not keep it from compiling.
//!
//! In doubt a file counts as needed.

use super::{code, paths};
use crate::{
    compile::lexer::{self, Kind, Syntax, Token},
    text,
};
use std::collections::HashSet;

type Names<'a> = HashSet<&'a [u8]>;

/// One answer for each file. The program starts in the first.
pub fn needed(files: &[(&str, bytes::Bytes)]) -> Vec<bool> {
    let paths: Vec<&str> = files.iter().map(|(path, _)| *path).collect();
    let texts: Vec<String> = files.iter().map(|(_, bytes)| text::decode(bytes).text).collect();
    match code::family(paths[0]).as_str() {
        "c" => in_c(&paths, &texts),
        "java" => in_java(&texts),
        "py" => in_python(&paths, &texts),
        _ => vec![true; files.len()],
    }
}

/// The first file, and those that it leads to.
fn reached(count: usize, leads: impl Fn(usize, usize) -> bool) -> Vec<bool> {
    let mut found = vec![false; count];
    found[0] = true;
    let mut pending = vec![0];
    while let Some(from) = pending.pop() {
        for (to, found) in found.iter_mut().enumerate().filter(|(to, found)| !**found && leads(from, *to)) {
            *found = true;
            pending.push(to);
        }
    }
    found
}

fn in_python(paths: &[&str], texts: &[String]) -> Vec<bool> {
    let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
    let words: Vec<HashSet<&str>> = texts.iter().map(|text| text.split(|c| !is_in_name(c)).collect()).collect();
    reached(paths.len(), |from, to| {
        let module = paths::stem(paths::file_name(paths[to]));
        module == "__init__" || !module.chars().all(is_in_name) || words[from].contains(module)
    })
}

fn in_java(texts: &[String]) -> Vec<bool> {
    fn names(text: &str) -> (Names<'_>, Names<'_>) {
        let code = lexer::code(text.as_bytes(), Syntax::Java);
        let declares = |pair: &&[Token]| {
            ["class", "interface", "enum", "record"].iter().any(|word| pair[0].is(word)) && pair[1].kind == Kind::Word
        };
        let classes: Names = code.windows(2).filter(declares).map(|pair| pair[1].text).collect();
        (code.iter().map(|token| token.text).filter(|word| !classes.contains(word)).collect(), classes)
    }
    let (used, declared): (Vec<Names>, Vec<Names>) = texts.iter().map(|text| names(text)).unzip();
    reached(texts.len(), |from, to| !used[from].is_disjoint(&declared[to]))
}

/// A program either stands alone, or is linked with all the others as a project is.
fn in_c(paths: &[&str], texts: &[String]) -> Vec<bool> {
    let main = lexer::code(texts[0].as_bytes(), Syntax::Cpp);
    let own = functions(&main, |next| next.is("{"));
    let used: Names = main.iter().map(|token| token.text).filter(|word| !own.contains(word)).collect();
    let includes = texts[0].lines().filter(|line| line.contains("include")).collect::<String>().to_lowercase();
    let is_used = |(path, text): (&&str, &String)| {
        // A qualifier, a list of initialisers or a return type may come before the body.
        let may_open_body = |next: &Token| next.kind == Kind::Word || ["{", ":", "-", "&"].iter().any(|s| next.is(s));
        includes.contains(&paths::file_name(path).to_lowercase())
            || !functions(&lexer::code(text.as_bytes(), Syntax::Cpp), may_open_body).is_disjoint(&used)
    };
    let is_project = ["extern", "operator"].iter().any(|word| main.iter().any(|token| token.is(word)))
        || paths.iter().zip(texts).skip(1).any(is_used);
    reached(paths.len(), |_, _| is_project)
}

/// The names that stand before a pair of parentheses, where the token after that passes the test.
fn functions<'a>(code: &[Token<'a>], test: impl Fn(&Token) -> bool) -> Names<'a> {
    let (mut open, mut names) = (Vec::new(), Names::new());
    for (at, pair) in code.windows(2).enumerate() {
        if pair[0].is("(") {
            open.push(at.checked_sub(1).map(|before| code[before]));
        } else if pair[0].is(")")
            && let Some(Some(name)) = open.pop()
            && name.kind == Kind::Word
            && !["if", "for", "while", "switch", "catch", "sizeof"].iter().any(|word| name.is(word))
            && test(&pair[1])
        {
            names.insert(name.text);
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_needs(files: &[(&'static str, &'static str)], expected: &[bool]) {
        let files: Vec<_> = files.iter().map(|(path, text)| (*path, (*text).into())).collect();
        assert_eq!(needed(&files), expected, "{files:?}");
    }

    #[test]
    fn a_c_program_stands_alone_or_takes_the_project() {
        let other = ("b.cpp", "int size; int B::draw(int n) const { if (n) printf(\"\"); for (;;) {} }");
        for (main, is_project) in [
            ("int size; int main() { if (size) printf(\"draw\"); }", false),
            ("int draw(int n) { return n; } int main() { draw(1); }", false),
            ("int main() { return x ? draw(1) : 0; }", true),
            ("extern int size; int main() {}", true),
            ("#include \"lib/C.h\"\nint main() {}", true),
        ] {
            assert_needs(&[("a.cpp", main), other, ("lib/c.h", "")], &[true, is_project, is_project]);
        }
    }

    #[test]
    fn classes_and_modules_are_followed_by_name() {
        let java = [
            ("Main.java", "class Node {} class Main { Node n; Shape s; /* Old */ }"),
            ("Shape-1.java", "record Shape(Side s) {}"),
            ("Side.java", "enum Side {}"),
            ("Node.java", "class Node {}"),
            ("Old.java", "class Old {"),
        ];
        assert_needs(&java, &[true, true, true, false, false]);
        let python =
            [("a.py", "import lib"), ("lib/__init__.py", "from . import b"), ("lib/b.py", ""), ("c.py", "import b")];
        assert_needs(&python, &[true, true, true, false]);
    }
}
