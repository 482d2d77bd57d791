//! Copies of a program with one small mistake each.

use super::{Kind, Node, Tag, Tree, literals::is_comparison};
use derive_more::Display;
use itertools::Itertools;
use std::ops::Range;

const BOUNDS: [(&str, &str); 4] = [("<", "<="), ("<=", "<"), (">", ">="), (">=", ">")];
const OPERATORS: [(&str, &str); 13] = [
    ("&&", "||"),
    ("||", "&&"),
    ("and", "or"),
    ("or", "and"),
    ("==", ">="),
    ("!=", "<"),
    ("===", ">="),
    ("!==", "<"),
    ("+", "-"),
    ("-", "+"),
    ("*", "+"),
    ("/", "*"),
    ("%", "/"),
];
const WORDS: [(&str, &str); 11] = [
    ("min", "max"),
    ("max", "min"),
    ("+=", "="),
    ("-=", "+="),
    ("break", "continue"),
    ("true", "false"),
    ("false", "true"),
    ("True", "False"),
    ("False", "True"),
    ("any", "all"),
    ("all", "any"),
];

/// One token and its replacement. The mutated program may not compile, or may be equivalent to the original.
#[derive(Clone, Debug, Display)]
#[display("`{replacement}` for `{original}` on line {line}")]
pub struct Mutant {
    pub line: usize,
    pub original: String,
    pub replacement: String,
    range: Range<usize>,
}

impl Mutant {
    pub fn apply(&self, source: &[u8]) -> Vec<u8> {
        [&source[..self.range.start], self.replacement.as_bytes(), &source[self.range.end..]].concat()
    }
}

impl Tree<'_> {
    /// The file's mutants, the subtlest first: bounds of comparisons, numbers in tests, other operators, other numbers. Any first few
    /// of one kind are spread over the file.
    pub fn mutants(&self) -> Vec<Mutant> {
        let mut by_kind: [Vec<Mutant>; 4] = Default::default();
        for token in self.tokens() {
            let Some((kind, replacement)) = mutation(token) else { continue };
            let original = token.text().into_owned();
            by_kind[kind].push(Mutant { line: token.line(), original, replacement, range: token.range() });
        }
        let spread = |mutants: Vec<Mutant>| (0usize..).zip(mutants).sorted_by_key(|(number, _)| number.reverse_bits());
        by_kind.into_iter().flat_map(spread).map(|(_, mutant)| mutant).collect()
    }
}

fn mutation(token: Node) -> Option<(usize, String)> {
    let replaced = |pairs: &[(&str, &str)]| pairs.iter().find(|(old, _)| token.is(old)).map(|(_, new)| new.to_string());
    let parent = token.parent()?;
    if token.kind() == Kind::Number {
        let number: i64 = token.text().replace('_', "").parse().ok()?;
        // A larger array changes nothing.
        let is_size = token.ancestors().take(2).any(|node| node.has(Tag::ArrayPart));
        let kind = if parent.children().any(is_comparison) { 1 } else { 3 };
        return (!is_size).then(|| (kind, number.saturating_add(1).to_string()));
    }
    if let Some(replacement) = replaced(&BOUNDS) {
        return is_comparison(token).then_some((0, replacement));
    }
    if let Some(replacement) = replaced(&OPERATORS) {
        return (parent.has(Tag::Operation) || parent.has(Tag::MacroArguments)).then_some((2, replacement));
    }
    let is_variable = token.kind() == Kind::Name && !is_called(token);
    replaced(&WORDS).filter(|_| !is_variable).map(|replacement| (2, replacement))
}

fn is_called(name: Node) -> bool {
    let end = name.range().end;
    let whole = name.ancestors().take(2).find(|node| node.range().end > end);
    whole.is_some_and(|whole| whole.bytes()[end - whole.range().start] == b'(')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::tests::*;

    #[test]
    fn changes_one_operator_or_number_and_no_bracket_or_variable() {
        let source = b"vector<int> a[9];\nint f(int max) { return x < 10 ? min(max, y) : -y; }";
        let mutants = Tree::parse(source, CPP).unwrap().mutants();
        let changes: Vec<String> =
            mutants.iter().map(|each| format!("{} {}", each.original, each.replacement)).collect();
        assert_eq!(changes, ["< <=", "10 11", "min max"]);
        assert_eq!(mutants[0].line, 2);
        assert!(mutants[0].apply(source).ends_with(b"x <= 10 ? min(max, y) : -y; }"));
    }
}
