//! The literals in a program, and the number of its decisions. Both guide the making of cases.

use super::{Kind, Node, Tag, Tree};

const COMPARISONS: [&str; 8] = ["<", "<=", ">", ">=", "==", "!=", "===", "!=="];
/// A literal next to one of these tokens is most likely compared with the input.
const TESTS: [&str; 7] = ["in", "case", "=>", "->", "%", "..=", ".."];
/// Parts of the names of calls whose literals are output or formats.
const PRINTERS: [&str; 6] = ["print", "puts", "write", "scan", "log", "format"];

#[derive(Debug, PartialEq)]
pub enum Literal {
    Number(f64),
    Text(String),
}

impl Tree<'_> {
    /// The program's literals: those that it compares with first, and those that it prints last. A formula of literals,
    /// such as `60 * 60`, counts as one more.
    pub fn literals(&self) -> Vec<Literal> {
        let tokens: Vec<Node> = self.tokens().filter(|token| !is_in_import(*token)).collect();
        let mut ranked = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let beside = &tokens[index.saturating_sub(1)..tokens.len().min(index + 2)];
            for literal in literals_at(*token) {
                ranked.push((rank(&literal, *token, beside), literal));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, literal)| literal).collect()
    }

    /// The number of comparisons, branches and loops. A loop's own comparison is not counted again.
    pub fn decisions(&self) -> usize {
        let is_loop_macro = |node: &Node| node.field("value").is_some_and(|body| body.text().trim().starts_with("for"));
        let loop_macros = self.nodes().filter(|node| node.has(Tag::MacroDefinition) && is_loop_macro(node));
        let loop_names: Vec<&[u8]> = loop_macros.filter_map(|node| Some(node.field("name")?.bytes())).collect();
        let is_decision = |node: &Node| match node.kind() {
            Kind::Name if loop_names.contains(&node.bytes()) => !node.fills("name"),
            Kind::Loop => true,
            Kind::Symbol if is_comparison(*node) => !is_loop_test(*node),
            Kind::Symbol | Kind::Keyword => node.is_any(&["if", "elif", "case", "?", "&&", "||", "and", "or"]),
            Kind::Name => node.is_any(&["min", "max"]),
            _ => node.has(Tag::Arm),
        };
        self.nodes().filter(is_decision).count()
    }
}

/// Whether the token is an operator that compares, and not a bracket around types.
pub(super) fn is_comparison(token: Node) -> bool {
    let is_between_operands = token.parent_has(Tag::Operation) || token.parent_has(Tag::MacroArguments);
    is_between_operands && token.is_any(&COMPARISONS)
}

pub(super) fn is_loop_test(operator: Node) -> bool {
    let mut around = operator.ancestors().skip(1);
    let is_wrapping = |node: &Node| node.has(Tag::Parentheses) || node.has(Tag::Clause);
    around.find(|node| !is_wrapping(node)).is_some_and(|node| node.kind() == Kind::Loop)
}

fn is_in_import(token: Node) -> bool {
    token.ancestors().take(3).any(|node| node.kind() == Kind::Import)
}

fn rank(literal: &Literal, token: Node, beside: &[Node]) -> u8 {
    // Small inputs are full of the integers from -2 to 2 anyway.
    if matches!(literal, Literal::Number(number) if number.abs() <= 2.0 && number.fract() == 0.0) {
        return 2;
    }
    if beside.iter().any(|other| other.is_any(&COMPARISONS) || other.is_any(&TESTS)) {
        return 0;
    }
    let call = token.ancestors().take(3).find(|node| node.kind() == Kind::Call);
    let callee = call.and_then(Node::callee).map(|name| name.text().to_lowercase());
    let is_printed = callee.is_some_and(|callee| PRINTERS.iter().any(|part| callee.contains(part)));
    let is_streamed = matches!(literal, Literal::Text(_)) && beside[0].is("<<");
    if is_printed || is_streamed { 3 } else { 1 }
}

fn literals_at(token: Node) -> Vec<Literal> {
    match token.kind() {
        Kind::Number => {
            let formulas = token.ancestors().take(4).map_while(|node| value_of(node, 4));
            let whole = formulas.last();
            whole.into_iter().chain(number(&token.text())).map(Literal::Number).collect()
        }
        Kind::String if is_documentation(token) => Vec::new(),
        Kind::String | Kind::Character => vec![Literal::Text(unescaped(&token.text()))],
        _ if token.has(Tag::MacroBody) => in_macro_body(&token.text()),
        _ => Vec::new(),
    }
}

fn is_documentation(string: Node) -> bool {
    string.bytes().starts_with(b"\"\"\"") && string.parent().is_some_and(|parent| parent.children().count() == 1)
}

fn in_macro_body(body: &str) -> Vec<Literal> {
    if body.trim_start().starts_with(['"', '\'']) {
        return vec![Literal::Text(unescaped(body.trim()))];
    }
    let words = body.split(|character: char| !character.is_alphanumeric() && character != '.');
    words.filter_map(number).map(Literal::Number).collect()
}

/// The value of a formula that has nothing but numbers in it.
fn value_of(node: Node, depth: usize) -> Option<f64> {
    if node.kind() == Kind::Number {
        return number(&node.text());
    }
    let inner = |node: Node| value_of(node, depth.checked_sub(1)?);
    match node.children().take(4).collect::<Vec<_>>()[..] {
        [sign, operand] if sign.is("-") => Some(-inner(operand)?),
        [open, inside, _] if open.is("(") && node.has(Tag::Parentheses) => inner(inside),
        [left, operator, right] if node.has(Tag::Operation) => {
            let left = inner(left)?;
            let right = inner(right)?;
            match &*operator.text() {
                "+" => Some(left + right),
                "-" => Some(left - right),
                "*" => Some(left * right),
                "**" => power(left, right),
                "<<" => Some(left * power(2.0, right)?),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Computes a power by multiplying, since `powf` differs between platforms.
fn power(base: f64, exponent: f64) -> Option<f64> {
    let is_small_and_whole = (0.0..64.0).contains(&exponent) && exponent.fract() == 0.0;
    is_small_and_whole.then(|| (0..exponent as u32).map(|_| base).product())
}

pub(super) fn number(spelling: &str) -> Option<f64> {
    let plain = spelling.replace(['_', '\''], "").to_lowercase();
    if !plain.trim_start_matches(['-', '.']).starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    for (prefix, radix) in [("0x", 16), ("0b", 2), ("0o", 8)] {
        if let Some(rest) = plain.strip_prefix(prefix) {
            let digits = rest.split(|character: char| !character.is_digit(radix)).next()?;
            return u64::from_str_radix(digits, radix).ok().map(|value| value as f64);
        }
    }
    let without_suffix = plain.split(|character: char| character.is_alphabetic() && character != 'e').next()?;
    without_suffix.parse().ok()
}

/// The text of a string literal without its prefix and quotes. An escaped control character becomes a space.
fn unescaped(literal: &str) -> String {
    let opening = literal.find(['"', '\'', '`', '/']).unwrap_or(0);
    let mut rest = literal[opening..].chars();
    let Some(quote) = rest.next() else { return String::new() };
    let inside = rest.as_str().rsplit_once(quote).map_or("", |(inside, _)| inside);
    let mut text = String::new();
    let mut characters = inside.chars();
    while let Some(character) = characters.next() {
        let escaped = if character == '\\' { characters.next() } else { None };
        text.push(match escaped {
            Some(escaped) if escaped.is_alphanumeric() => ' ',
            Some(escaped) => escaped,
            None => character,
        });
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{languages::tests::*, syntax::Syntax};

    fn literals(text: &str, syntax: Syntax) -> Vec<String> {
        let spell = |literal| match literal {
            Literal::Number(number) => number.to_string(),
            Literal::Text(text) => text,
        };
        Tree::parse(text.as_bytes(), syntax).unwrap().literals().into_iter().map(spell).collect()
    }

    #[test]
    fn what_is_tested_for_comes_first_and_what_is_printed_last() {
        let c = "#include \"own.h\"\n#define TOP 0x10\nint main() { puts(\"no\\n\"); a[0] = 7LL; if (c == '\\'' || x < 1.5e3f) {} }";
        assert_eq!(literals(c, C), ["'", "1500", "16", "7", "0", "no "]);
        let python = "def f():\n  \"\"\"Says so.\"\"\"\n  print('yes' if 'cat' in s else 10**3)";
        assert_eq!(literals(python, PYTHON)[0], "cat");
        assert!(literals(python, PYTHON).contains(&"1000".to_owned()));
        assert!(!literals(python, PYTHON).concat().contains("Says"));
        assert_eq!(literals("fn f() { g(-40i64, 1_000usize, b'x', r#\"y\"#) }", RUST), ["-40", "40", "1000", "x", "y"]);
    }

    #[test]
    fn brackets_and_loop_tests_are_no_decisions() {
        let cpp = "vector<int> a; int f() { for (int i = 0; i < n; i++) if (a[i] > 0 && b) return 1; }";
        assert_eq!(Tree::parse(cpp.as_bytes(), CPP).unwrap().decisions(), 4);
    }
}
