//! A program as plain statements, without what a change of layout or of loop form would change.

use super::{Kind, Node, Tag, Tree};
use std::collections::HashSet;

/// How far up the tree a token's statement is looked for.
const MAX_CLIMB: usize = 40;
const SEPARATORS: [&str; 3] = [";", "{", "}"];
/// Tokens that are left out, so that a loop's condition reads the same in every form of loop.
const FILLERS: [&str; 7] = ["(", ")", ":", "for", "while", "do", "loop"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    /// A name that the author was free to choose.
    OwnName,
    String,
    /// A keyword, an operator, a number, or the name of a library's function.
    Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    pub bytes: &'a [u8],
    pub kind: WordKind,
}

/// A simple statement, or the head of a compound one. It has at least one word.
pub struct Statement<'a> {
    /// The index of its file among the program's.
    pub file: usize,
    pub first_line: usize,
    pub last_line: usize,
    pub words: Vec<Word<'a>>,
}

/// All of a program's files, in order. Imports are left out.
pub struct Statements<'a> {
    pub code: Vec<Statement<'a>>,
    /// A string that stands as a statement, such as a docstring, is a comment too.
    pub comments: Vec<&'a [u8]>,
}

impl<'a> Statements<'a> {
    pub fn of(trees: &'a [Tree<'a>]) -> Self {
        let own_names = own_names(trees);
        let mut statements = Self { code: Vec::new(), comments: Vec::new() };
        for (file, tree) in trees.iter().enumerate() {
            statements.comments.extend(tree.all(Kind::Comment).map(Node::bytes));
            for tokens in split(tree) {
                statements.add(file, &tokens, &own_names);
            }
        }
        statements
    }

    fn add(&mut self, file: usize, tokens: &[Node<'a>], own_names: &HashSet<&[u8]>) {
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return };
        let is_discarded = first.parent_has(Tag::ExpressionStatement);
        if tokens.len() == 1 && first.kind() == Kind::String && is_discarded {
            return self.comments.push(first.bytes());
        }
        let word = |token: &Node<'a>| {
            let kind = match token.kind() {
                Kind::Name if own_names.contains(token.bytes()) => WordKind::OwnName,
                Kind::String => WordKind::String,
                _ => WordKind::Fixed,
            };
            Word { bytes: token.bytes(), kind }
        };
        let words = with_plain_update(tokens.iter().map(word).collect());
        self.code.push(Statement { file, first_line: first.line(), last_line: last.line(), words });
    }
}

/// The names that the author chose. A name that the program only calls, and never defines, is a library's.
fn own_names<'a>(trees: &'a [Tree<'a>]) -> HashSet<&'a [u8]> {
    let mut names = HashSet::new();
    for tree in trees {
        let definitions = tree.nodes().filter(|node| matches!(node.kind(), Kind::Function | Kind::Class));
        names.extend(definitions.filter_map(Node::defined_name).map(Node::bytes));
        let mut tokens = tree.tokens().peekable();
        while let Some(token) = tokens.next() {
            let is_called = tokens.peek().is_some_and(|next| next.is("(") || next.is("!"));
            if token.kind() == Kind::Name && !is_called && !is_import(statement_of(token)) {
                names.insert(token.bytes());
            }
        }
    }
    names
}

fn statement_of(token: Node<'_>) -> Option<Node<'_>> {
    let is_statement = |node: &Node| {
        node.kind() == Kind::Import
            || node.parent_has(Tag::StatementList)
            || node.has(Tag::Statement)
            || node.has(Tag::StatementPart)
    };
    token.ancestors().take(MAX_CLIMB).find(is_statement)
}

fn is_import(statement: Option<Node>) -> bool {
    statement.is_some_and(|node| node.kind() == Kind::Import || node.has(Tag::Preamble))
}

/// The tokens of each statement. Some have none.
fn split<'a>(tree: &'a Tree<'a>) -> Vec<Vec<Node<'a>>> {
    let mut statements = Vec::new();
    let mut tokens = Vec::new();
    let mut current = None;
    for token in tree.tokens() {
        let statement = statement_of(token);
        let is_separator = token.is_any(&SEPARATORS);
        if is_separator || statement != current {
            statements.push(std::mem::take(&mut tokens));
        }
        current = statement;
        if !is_separator && !token.is_any(&FILLERS) && !is_import(statement) {
            tokens.push(token);
        }
    }
    statements.push(tokens);
    statements
}

/// Writes `i++`, `++i` and `i = i + 1` as `i += 1`.
fn with_plain_update(words: Vec<Word<'_>>) -> Vec<Word<'_>> {
    let fixed = |bytes: &'static [u8]| Word { bytes, kind: WordKind::Fixed };
    let compound = |operator: &[u8]| match operator {
        b"+" | b"++" => Some(fixed(b"+=")),
        b"-" | b"--" => Some(fixed(b"-=")),
        b"*" => Some(fixed(b"*=")),
        b"/" => Some(fixed(b"/=")),
        _ => None,
    };
    let plain = match words[..] {
        [name, step] | [step, name] if matches!(step.bytes, b"++" | b"--") => {
            compound(step.bytes).map(|operator| vec![name, operator, fixed(b"1")])
        }
        [name, equals, again, operator, ref rest @ ..] if equals.bytes == b"=" && name == again => {
            compound(operator.bytes).map(|operator| [&[name, operator], rest].concat())
        }
        _ => None,
    };
    plain.unwrap_or(words)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{languages::tests::*, syntax::Syntax};

    /// With `_` for each of the author's own names.
    fn shapes(text: &str, syntax: Syntax) -> Vec<String> {
        let trees = [Tree::parse(text.as_bytes(), syntax).unwrap()];
        let shown = |word: &Word<'_>| match word.kind {
            WordKind::OwnName => "_".to_owned(),
            _ => String::from_utf8_lossy(word.bytes).into_owned(),
        };
        let shape = |statement: &Statement| statement.words.iter().map(shown).collect::<Vec<_>>().join(" ");
        Statements::of(&trees).code.iter().map(shape).collect()
    }

    #[test]
    fn a_loop_has_the_same_statements_in_each_form() {
        let mut counted = shapes("void f() { for (int i = 0; i < n; ++i) puts(s); }", C);
        let mut spelled_out = shapes("void g(){int k=0;\nwhile((k<m)){puts(t);/* on */k=k+1;}}", C);
        counted.sort();
        spelled_out.sort();
        assert_eq!(counted, ["_ += 1", "_ < _", "int _ = 0", "puts _", "void _"]);
        assert_eq!(counted, spelled_out);
    }

    #[test]
    fn every_language_is_split_alike() {
        for (syntax, text) in [
            (CPP, "#include <cmath>\nvoid f() { a = abs(b); while (a < 3) a++; }"),
            (JAVA, "package p; import a.B; class A { void f() { a = abs(b); while (a < 3) a++; } }"),
            (PYTHON, "from m import abs\n'''Notes'''\na = abs(b)\nwhile a < 3:\n  a += 1\n"),
            (JAVASCRIPT, "a = abs(b)\nwhile (a < 3) a++\n"),
            (RUST, "use m::abs; fn f() { a = abs(b); while a < 3 { a += 1 } }"),
            (GO, "package main\nimport \"m\"\nfunc f() {\n a = abs(b)\n for a < 3 {\n a++\n }\n}\n"),
            (KOTLIN, "fun f() {\n a = abs(b)\n while (a < 3) {\n a++\n }\n}\n"),
        ] {
            let shapes = shapes(text, syntax);
            assert_eq!(shapes[shapes.len() - 3..], ["_ = abs _", "_ < 3", "_ += 1"], "{text}");
            assert!(shapes.len() <= 5, "{shapes:?}");
        }
    }
}
