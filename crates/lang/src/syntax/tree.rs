//! A parsed file, as a flat list of nodes, so that no walk over it recurses.

use super::{Grammar, Kind, Syntax, Tag};
use std::{
    borrow::Cow,
    collections::HashMap,
    ops::{ControlFlow, Range},
};
use tree_sitter::{ParseOptions, ParseState, Parser};

pub(super) const MAX_BYTES: usize = 1 << 20;
pub(super) const MAX_DEPTH: usize = 2000;
/// The parser reports after every hundred steps. Counting reports, not time, gives the same result on every host.
const MAX_REPORTS: usize = 50_000;
/// Error recovery is far slower than parsing, so a report during it counts as this many.
const ERROR_WEIGHT: usize = 100;
/// The parser reads in pieces, whose number is limited: comments that never close make it read to the end repeatedly.
const PIECE_BYTES: usize = 1024;
const MAX_PIECES: usize = 16 * MAX_BYTES / PIECE_BYTES;

/// The syntax tree of one file. Code with mistakes has one too, with `ERROR` nodes in it.
pub struct Tree<'a> {
    pub syntax: Syntax,
    pub(crate) grammar: &'static Grammar,
    pub source: &'a [u8],
    /// False when part of the file did not fit the grammar. Macros and new syntax do that to valid programs too.
    pub is_clean: bool,
    /// The nodes in source order, each before its descendants. The first is the root.
    nodes: Vec<NodeData>,
}

struct NodeData {
    name: &'static str,
    field: Option<&'static str>,
    kind: Kind,
    tags: u64,
    is_named: bool,
    bytes: Range<u32>,
    line: u32,
    parent: u32,
    /// The index after its last descendant.
    end: u32,
}

impl<'a> Tree<'a> {
    /// Parses a file. None without a grammar, and for a file of more than 1 MB, nested more than 2,000 deep or too
    /// garbled to parse.
    pub fn parse(source: &'a [u8], syntax: Syntax) -> Option<Self> {
        let grammar = syntax.0.grammar?;
        if source.len() > MAX_BYTES || (grammar.crashes_parser)(source) {
            return None;
        }
        let parsed = run_parser(source, grammar)?;
        let is_clean = !parsed.root_node().has_error();
        let nodes = flatten(&parsed, grammar)?;
        Some(Self { syntax, grammar, source, is_clean, nodes })
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }

    /// Every node, in source order.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        self.root().descendants()
    }

    /// The nodes of one kind, in source order.
    pub fn all(&self, kind: Kind) -> impl DoubleEndedIterator<Item = Node<'_>> {
        self.nodes().filter(move |node| node.kind() == kind)
    }

    /// The code's tokens, without comments. A literal is one token.
    pub fn tokens(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().tokens()
    }
}

fn run_parser(source: &[u8], grammar: &Grammar) -> Option<tree_sitter::Tree> {
    let mut parser = Parser::new();
    parser.set_language(&(grammar.parser)()).ok()?;
    let mut reports = 0;
    let mut keep_within_budget = |state: &ParseState| {
        reports += if state.has_error() { ERROR_WEIGHT } else { 1 };
        if reports > MAX_REPORTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut keep_within_budget);
    let mut pieces = 0;
    let mut read = |offset: usize, _| {
        pieces += 1;
        let rest = source.get(offset..).filter(|_| pieces <= MAX_PIECES).unwrap_or_default();
        &rest[..rest.len().min(PIECE_BYTES)]
    };
    let parsed = parser.parse_with_options(&mut read, None, Some(options));
    parsed.filter(|_| pieces <= MAX_PIECES)
}

fn flatten(parsed: &tree_sitter::Tree, grammar: &Grammar) -> Option<Vec<NodeData>> {
    let mut nodes: Vec<NodeData> = Vec::with_capacity(parsed.root_node().descendant_count());
    let mut kinds = HashMap::new();
    let mut open: Vec<u32> = Vec::new();
    let mut cursor = parsed.walk();
    loop {
        let node = cursor.node();
        let index = nodes.len() as u32;
        let (kind, tags) =
            *kinds.entry(node.kind_id()).or_insert_with(|| grammar.classify(node.kind(), node.is_named()));
        nodes.push(NodeData {
            name: node.kind(),
            field: cursor.field_name(),
            kind,
            tags,
            is_named: node.is_named(),
            bytes: node.start_byte() as u32..node.end_byte() as u32,
            line: node.start_position().row as u32 + 1,
            parent: open.last().copied().unwrap_or_default(),
            end: index + 1,
        });
        if cursor.goto_first_child() {
            open.push(index);
            if open.len() > MAX_DEPTH {
                return None;
            }
            continue;
        }
        while !cursor.goto_next_sibling() {
            let Some(closed) = open.pop() else { return Some(nodes) };
            nodes[closed as usize].end = nodes.len() as u32;
            cursor.goto_parent();
        }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    index: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.tree, other.tree) && self.index == other.index
    }
}

impl<'a> Node<'a> {
    fn data(self) -> &'a NodeData {
        &self.tree.nodes[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { tree: self.tree, index }
    }

    pub(crate) fn grammar(self) -> &'static Grammar {
        self.tree.grammar
    }

    pub fn kind(self) -> Kind {
        self.data().kind
    }

    pub(crate) fn has(self, tag: Tag) -> bool {
        self.data().tags & 1 << tag as u8 != 0
    }

    pub(crate) fn parent_has(self, tag: Tag) -> bool {
        self.parent().is_some_and(|parent| parent.has(tag))
    }

    /// Whether the node is code that did not fit the grammar.
    pub(crate) fn is_error(self) -> bool {
        self.data().name == "ERROR"
    }

    /// Whether the node has one of these names in its grammar. Shared code asks for a `Kind` or a `Tag` instead.
    ///
    /// Here and in `fills`, `field`, `field_is` and `child`, the names are one literal with spaces between them, in
    /// which the conformance test finds them.
    pub(crate) fn is_a(self, names: &str) -> bool {
        names.split(' ').any(|name| name == self.data().name)
    }

    /// Whether the node is in one of these fields of its parent, such as `condition`.
    pub(crate) fn fills(self, fields: &str) -> bool {
        self.data().field.is_some_and(|own| fields.split(' ').any(|field| field == own))
    }

    pub(crate) fn is_in_a_field(self) -> bool {
        self.data().field.is_some()
    }

    /// Where it lies in the source, in bytes.
    pub fn range(self) -> Range<usize> {
        let bytes = &self.data().bytes;
        bytes.start as usize..bytes.end as usize
    }

    pub fn bytes(self) -> &'a [u8] {
        &self.tree.source[self.range()]
    }

    pub fn text(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes())
    }

    pub fn is(self, text: &str) -> bool {
        self.bytes() == text.as_bytes()
    }

    pub(crate) fn is_any(self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    /// The line on which the node starts, from 1.
    pub fn line(self) -> usize {
        self.data().line as usize
    }

    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.at(self.data().parent))
    }

    /// The node's ancestors, from its parent up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// The innermost ancestor of this kind.
    pub(crate) fn enclosing(self, kind: Kind) -> Option<Self> {
        self.ancestors().find(|outer| outer.kind() == kind)
    }

    pub(crate) fn is_inside(self, kind: Kind) -> bool {
        self.enclosing(kind).is_some()
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let inside = move |index: u32| (index < self.data().end).then(|| self.at(index));
        std::iter::successors(inside(self.index + 1), move |child| inside(child.data().end))
    }

    /// Its children without punctuation, plain keywords and comments.
    pub fn named_children(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.data().is_named && child.kind() != Kind::Comment)
    }

    /// The child in the first of these fields that the node has.
    pub fn field(self, fields: &str) -> Option<Self> {
        fields.split(' ').find_map(|field| self.children().find(|child| child.data().field == Some(field)))
    }

    /// Whether the child in this field has this text.
    pub(crate) fn field_is(self, name: &str, text: &str) -> bool {
        self.field(name).is_some_and(|child| child.is(text))
    }

    /// The first child with one of these node names.
    pub fn child(self, names: &str) -> Option<Self> {
        self.children().find(|child| child.is_a(names))
    }

    /// Itself and all beneath it, in source order.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.index..self.data().end).map(move |index| self.at(index))
    }

    /// As `Tree::tokens`, for this part. A `Tag::MacroBody` is one token.
    pub fn tokens(self) -> impl Iterator<Item = Self> {
        let is_whole = |node: Self| matches!(node.kind(), Kind::Comment | Kind::String | Kind::Character);
        let next = move |node: &Self| {
            let index = if is_whole(*node) { node.data().end } else { node.index + 1 };
            (index < self.data().end).then(|| self.at(index))
        };
        let is_token = move |node: &Self| {
            let is_leaf = is_whole(*node) || node.data().end == node.index + 1;
            is_leaf && node.kind() != Kind::Comment && !node.bytes().trim_ascii().is_empty()
        };
        std::iter::successors(Some(self), next).filter(is_token)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::tests::*;

    fn tokens_of_kind(kind: Kind, text: &str, syntax: Syntax) -> Vec<String> {
        let tree = Tree::parse(text.as_bytes(), syntax).unwrap();
        tree.tokens().filter(|token| token.kind() == kind).map(|token| token.text().into_owned()).collect()
    }

    #[test]
    fn finds_each_language_s_literals() {
        let strings = |text, syntax| tokens_of_kind(Kind::String, text, syntax);
        assert_eq!(strings(r#"auto a = f(1'000, '"', R"x()")x", "\""); // ""#, CPP), [r#"R"x()")x""#, r#""\"""#]);
        assert_eq!(strings("fn f<'a>() { g('\\'', r#\"\"\"#); } /* /* */ \"a\" */", RUST), ["r#\"\"\"#"]);
        assert_eq!(strings("x = rb'''\n''' # '\nf'{'x'}'\n1", PYTHON), ["rb'''\n'''", "f'{'x'}'"]);
        assert_eq!(strings("`a\n'` + 'b'", JAVASCRIPT), ["`a\n'`", "'b'"]);
        assert_eq!(tokens_of_kind(Kind::Number, "package a\nvar b = 7 // 2\n", GO), ["7"]);
        assert_eq!(tokens_of_kind(Kind::Name, "fun f(a: Int) = \"b\"\n", KOTLIN), ["f", "a", "Int"]);
    }

    #[test]
    fn a_character_may_lie_across_two_pieces() {
        let name = "한".repeat(PIECE_BYTES);
        assert_eq!(tokens_of_kind(Kind::Name, &format!("{name} = 1"), PYTHON), [name]);
    }

    #[test]
    fn a_node_knows_its_place() {
        let tree = Tree::parse(b"class A {\n  int f() {\n    while (x) g(1);\n  }\n}", JAVA).unwrap();
        let call = tree.nodes().find(|node| node.kind() == Kind::Call).unwrap();
        assert_eq!((call.line(), &*call.text()), (3, "g(1)"));
        let function = call.ancestors().find(|node| node.kind() == Kind::Function).unwrap();
        assert!(function.field("name").unwrap().is("f"));
        assert!(tree.is_clean);
    }

    #[test]
    fn huge_and_deep_files_have_no_tree() {
        let nested = |depth: usize| format!("int a = {}1{};", "(".repeat(depth), ")".repeat(depth));
        assert!(Tree::parse(nested(1000).as_bytes(), C).is_some());
        assert!(Tree::parse(nested(50_000).as_bytes(), C).is_none());
        assert!(Tree::parse("/* ".repeat(20_000).as_bytes(), C).is_none());
        let stairs: String = (0..600).map(|depth| format!("{}if 'a':\n", " ".repeat(depth))).collect();
        assert!(Tree::parse(stairs.as_bytes(), PYTHON).is_none());
        assert!(Tree::parse(&vec![b' '; MAX_BYTES + 1], C).is_none());
    }
}
