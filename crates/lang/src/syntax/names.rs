//! The names that definitions give, and that calls and imports refer to.

use super::{Kind, Node, Tag, Tree};

impl<'a> Node<'a> {
    /// What a function or class is called, without a qualifier. A lambda takes the name of the variable that holds it.
    pub fn defined_name(self) -> Option<Self> {
        let declarator = self.field("declarator").filter(|_| !self.has(Tag::Lambda));
        if let Some(own) = self.field("name").or(declarator) {
            return own.last_part();
        }
        let holder = self.parent()?;
        let variable = holder.field("name left pattern declarator")?;
        variable.last_part().filter(|_| self.kind() == Kind::Function)
    }

    /// The last name in what a call calls: `sort` in `std::sort(a)` and in `a.sort()`.
    pub fn callee(self) -> Option<Self> {
        let called = self.field("function name macro");
        called.or_else(|| self.named_children().next())?.last_part()
    }

    /// `c` in `a.b.c`, `a::c<T>` and `*c(int)`.
    pub(super) fn last_part(self) -> Option<Self> {
        let inner = |node: &Self| match node.kind() {
            _ if node.has(Tag::NameWrapper) => node.named_children().last(),
            Kind::Call => None,
            _ => node.field("name field attribute property function declarator"),
        };
        std::iter::successors(Some(self), inner).find(|node| node.kind() == Kind::Name)
    }

    fn first_string(self) -> Option<String> {
        self.descendants().find(|inner| inner.kind() == Kind::String).map(Node::unquoted)
    }

    /// The string argument, if the node calls one of these functions.
    pub(crate) fn string_passed_to(self, functions: &[&str]) -> Option<String> {
        let called = self.field("function").filter(|_| self.kind() == Kind::Call)?;
        let name = called.last_part().unwrap_or(called);
        name.is_any(functions).then(|| self.first_string())?
    }

    /// A string's text as it is spelled, without its prefix and quotes.
    pub fn unquoted(self) -> String {
        let text = self.text();
        let quoted = text.trim_start_matches(char::is_alphanumeric);
        quoted.trim_matches(['"', '\'', '`', '<', '>']).to_owned()
    }

    /// The node's tokens with nothing between them, as in `java.util.List`.
    pub fn joined(self) -> String {
        self.tokens().map(Node::text).collect()
    }
}

/// A module, header or item that a file asks for.
pub struct Import {
    /// The imported path, with `/` between its parts: `os/path`, `./lib.js`, `stdio.h`.
    pub path: String,
    pub line: usize,
}

impl Tree<'_> {
    /// The file's imports. `from a import b` gives both `a` and `a/b`, as `b` may be a module too.
    pub fn imports(&self) -> Vec<Import> {
        let paths = self.nodes().flat_map(|node| imported_paths(node).into_iter().map(move |path| (path, node.line())));
        paths.filter(|(path, _)| !path.is_empty()).map(|(path, line)| Import { path, line }).collect()
    }
}

fn imported_paths(node: Node) -> Vec<String> {
    match node.kind() {
        Kind::Import => node.first_string().map_or_else(|| named_paths(node), |path| vec![path]),
        _ => (node.grammar().loaded_module)(node).into_iter().collect(),
    }
}

/// The paths in a statement such as `import a.b as c, d`, `from a import b, c` or `use a::{b, c::d}`.
fn named_paths(statement: Node) -> Vec<String> {
    let mut paths = Vec::new();
    let mut prefixes: Vec<String> = Vec::new();
    let mut path = String::new();
    let mut is_alias = false;
    for token in statement.tokens() {
        match token.bytes() {
            b"as" => is_alias = true,
            b"{" | b"import" => {
                paths.push(path.clone());
                prefixes.push(path.clone());
            }
            b"," | b"}" => {
                paths.push(path);
                if token.is("}") {
                    prefixes.pop();
                }
                path = prefixes.last().cloned().unwrap_or_default();
                is_alias = false;
            }
            _ if token.kind() == Kind::Name && !is_alias => {
                let separator = if path.is_empty() { "" } else { "/" };
                path = format!("{path}{separator}{}", token.text());
            }
            _ => {}
        }
    }
    paths.push(path);
    paths
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::tests::*;

    #[test]
    fn finds_what_each_language_imports() {
        for (syntax, text, expected) in [
            (C, "#include <stdio.h>\n// #include <a.h>\n#include \"lib/b.h\"\n", "lib/b.h stdio.h"),
            (
                PYTHON,
                "import a.b as c, d\nfrom .e import (f, g as h)\n'import i'\n__import__('j')",
                "a/b d e e/f e/g j",
            ),
            (JAVA, "import static java.lang.Math.*; import a.B;", "a/B java/lang/Math"),
            (JAVASCRIPT, "import a from './a.js'; require('fs'); export * from 'b'; import('c')", "./a.js b c fs"),
            (RUST, "use a::{b, c::d as e}; mod f; mod g {}", "a a/b a/c/d f"),
            (GO, "package main\nimport (\n\"fmt\"\nb \"math/big\"\n)\n", "fmt math/big"),
            (KOTLIN, "import kotlin.math.abs\n", "kotlin/math/abs"),
        ] {
            let imports = Tree::parse(text.as_bytes(), syntax).unwrap().imports();
            let mut paths: Vec<String> = imports.into_iter().map(|import| import.path).collect();
            paths.sort();
            paths.dedup();
            assert_eq!(paths.join(" "), expected);
        }
    }

    #[test]
    fn finds_what_is_defined_and_called() {
        for (syntax, text) in [
            (C, "char *f(int n) { g(n); }"),
            (CPP, "int &A::f() const { std::g<int>(1); }"),
            (CPP, "auto f = [](int n) { a->g(); };"),
            (JAVA, "class A { int f() { a.b.g(); } }"),
            (PYTHON, "f = lambda: a.g()"),
            (JAVASCRIPT, "const f = () => a.g()"),
            (RUST, "fn f() { a.g::<u8>(); }"),
            (GO, "package a\nfunc (r R) f() { a.g() }\n"),
            (KOTLIN, "fun f() {\n a.g()\n}\n"),
        ] {
            let tree = Tree::parse(text.as_bytes(), syntax).unwrap();
            let first = |kind| tree.nodes().find(|node| node.kind() == kind).unwrap();
            assert!(first(Kind::Function).defined_name().unwrap().is("f"), "{text}");
            assert!(first(Kind::Call).callee().unwrap().is("g"), "{text}");
        }
    }
}
