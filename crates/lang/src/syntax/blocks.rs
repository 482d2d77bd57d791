//! Puts a statement at the start of each block of a program, so that it can count how often each runs, and
//! wraps its comparisons, so that it can count their outcomes.

use super::{
    Kind, Node, Tag, Tree, Wrap,
    literals::{is_comparison, is_loop_test},
    wrapped,
};

/// A program counts no more blocks than this.
const MAX_BLOCKS: usize = 400;
const MAX_COMPARISONS: usize = 100;
/// Counters for each comparison: its two outcomes, times those with the operands swapped. Together they tell less,
/// equal and greater apart.
const OUTCOMES: usize = 4;
/// An operand with only these symbols and calls has no effects, and so may be evaluated again.
const PURE_SYMBOLS: [&str; 16] = ["+", "-", "*", "/", "//", "%", "&", "|", "^", "(", ")", "[", "]", ".", "->", "::"];
const PURE_CALLS: [&str; 4] = ["len", "size", "length", "abs"];

/// A copy of a program, instrumented to count its blocks and comparisons.
pub struct CountedSource {
    pub source: Vec<u8>,
    /// For each counter, the line of its block's first statement or of its comparison.
    pub lines: Vec<usize>,
    /// For each counter, whether it is in a function that only a library calls.
    pub is_in_callback: Vec<bool>,
}

impl Tree<'_> {
    /// Instruments the program. `statement`, `comparison` and `bulk`, which is `bulk_functions` with `bulk_size`, are
    /// from `counting` in its language's settings.
    pub fn counting(
        &self,
        statement: &str,
        comparison: Option<&str>,
        bulk: Option<(&[String], &str)>,
    ) -> CountedSource {
        let mut wraps: Vec<Wrap> = Vec::new();
        let (mut lines, mut is_in_callback) = (Vec::new(), Vec::new());
        let (mut blocks, mut comparisons) = (0, 0);
        let callbacks = self.callbacks();
        let numbered = |template: &str, counter: usize| template.replace("{block}", &counter.to_string());
        for node in self.nodes() {
            let start = self.start_of(node, statement).filter(|_| blocks < MAX_BLOCKS);
            let wrapper = comparison.and_then(|template| template.split_once("{original}"));
            let tests = wrapper.filter(|_| comparisons < MAX_COMPARISONS).zip(tests_of(node));
            let weigher = bulk.filter(|(functions, _)| is_last_argument_of(node, functions));
            let weigher = weigher.and_then(|(_, template)| template.split_once("{original}"));
            if start.is_none() && tests.is_none() && weigher.is_none() || (self.grammar.refuses_counter)(node) {
                continue;
            }
            if let Some(((range, before, after), line)) = start {
                wraps.push((range, numbered(&before, lines.len()), after));
                lines.push(line);
                blocks += 1;
            }
            if let Some((before, after)) = weigher {
                wraps.push((node.range(), numbered(before, lines.len()), after.into()));
                lines.push(node.line());
            }
            if let Some(((before, after), [test, swapped])) = tests {
                let before = numbered(before, lines.len()).replace("{test}", &test).replace("{swapped}", &swapped);
                lines.extend([node.line(); OUTCOMES]);
                comparisons += 1;
                wraps.push((node.range(), before, after.into()));
            }
            is_in_callback.resize(lines.len(), node.ancestors().any(|outer| callbacks.contains(&outer)));
        }
        CountedSource { source: wrapped(self.source, &wraps), lines, is_in_callback }
    }

    /// If the node is a block: what puts `statement` at its start, and the line of its own first statement.
    fn start_of(&self, node: Node, statement: &str) -> Option<(Wrap, usize)> {
        let parent = node.parent()?;
        let at = |place: usize, gap: &str| (place..place, format!("{statement}{gap}"), String::new());
        if node.has(Tag::Block) {
            let first = node.named_children().next()?;
            let start = match node.children().find(|child| child.is("{")) {
                Some(brace) => at(brace.range().end, ""),
                // The block is marked by its indentation.
                None => at(first.range().start, &self.separator(first)),
            };
            return (!first.has(Tag::Case)).then_some((start, first.line()));
        }
        if node.has(Tag::Case) {
            let colon = node.children().filter(|child| child.is(":")).last()?;
            let first = node.named_children().find(|child| child.range().start > colon.range().start)?;
            return Some((at(colon.range().end, ""), first.line()));
        }
        let is_branch = node.fills("consequence alternative") || parent.has(Tag::Else);
        let is_loop_body = node.fills("body") && parent.kind() == Kind::Loop;
        let is_bare_statement = (is_branch || is_loop_body) && node.has(Tag::Statement);
        let is_arm = parent.has(Tag::Arm) && node.fills("value");
        // A single statement or value needs braces around it and its counter.
        (is_bare_statement || is_arm).then(|| ((node.range(), format!("{{{statement}"), "}".into()), node.line()))
    }

    /// The operators, the lambdas that are arguments, and the functions that the program never calls by name.
    fn callbacks(&self) -> Vec<Node<'_>> {
        let tokens: Vec<Node> = self.tokens().collect();
        let is_called = |name: Node| {
            let mut uses = tokens.windows(2).filter(|pair| pair[0] != name && pair[0].bytes() == name.bytes());
            name.is("main") || uses.any(|pair| pair[1].is_any(&["(", "<", "::"]))
        };
        let is_callback = |function: &Node| match function.has(Tag::Lambda) {
            true => function.ancestors().nth(1).is_some_and(|outer| outer.kind() == Kind::Call),
            // A loop that a macro spells can pass for a function inside another.
            false if function.is_inside(Kind::Function) => false,
            false => !function.last_part().is_some_and(is_called),
        };
        self.nodes().filter(|node| node.kind() == Kind::Function || node.has(Tag::Lambda)).filter(is_callback).collect()
    }

    /// A line break and the statement's indentation, if it starts its line.
    fn separator(&self, statement: Node) -> String {
        let before = &self.source[..statement.range().start];
        let indentation = before.rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
        let starts_line = indentation.trim_ascii().is_empty();
        if starts_line { format!("\n{}", String::from_utf8_lossy(indentation)) } else { " ".into() }
    }
}

fn is_last_argument_of(node: Node, functions: &[String]) -> bool {
    let arguments = node.parent().filter(|list| list.fills("arguments") && list.named_children().last() == Some(node));
    let callee = arguments.and_then(|list| list.parent()?.callee());
    callee.is_some_and(|name| functions.iter().any(|function| name.is(function)))
}

/// For a comparison that can be evaluated again: its text, and its text with the operands swapped.
fn tests_of(node: Node) -> Option<[String; 2]> {
    let parts: Vec<Node> = node.has(Tag::Operation).then(|| node.children().take(4).collect())?;
    let [left, operator, right] = parts[..] else { return None };
    let is_pure = |operand: Node| {
        let is_pure_call = |call: Node| call.callee().is_some_and(|name| name.is_any(&PURE_CALLS));
        operand.descendants().all(|part| match part.kind() {
            Kind::Symbol => part.is_any(&PURE_SYMBOLS) || part.is("'") || part.is("\""),
            Kind::Call => is_pure_call(part),
            _ => !part.is_error() && !part.has(Tag::Lambda) && !part.has(Tag::Comprehension),
        })
    };
    // A type's brackets can pass for comparisons where the grammar is misled, but are then a statement or a chain.
    let parent = node.parent()?;
    let is_doubtful = parent.has(Tag::ExpressionStatement)
        || parent.children().any(is_comparison)
        || node.ancestors().any(Node::is_error);
    let is_constant = !node.tokens().any(|token| token.kind() == Kind::Name)
        || !node.ancestors().any(|outer| outer.has(Tag::Statement) || outer.has(Tag::Block));
    let is_decision = is_comparison(operator) && !is_loop_test(operator);
    if !is_decision || is_doubtful || is_constant || !is_pure(left) || !is_pure(right) {
        return None;
    }
    let spelled = |left: Node, right: Node| format!("({}) {} ({})", left.text(), operator.text(), right.text());
    let is_ordering = operator.text().starts_with(['<', '>']);
    Some([spelled(left, right), if is_ordering { spelled(right, left) } else { spelled(left, right) }])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{languages::tests::*, syntax::Syntax};

    fn counting(text: &str, syntax: Syntax) -> (String, Vec<usize>) {
        let counting = Tree::parse(text.as_bytes(), syntax).unwrap().counting("h({block});", None, None);
        (String::from_utf8(counting.source).unwrap(), counting.lines)
    }

    #[test]
    fn comparisons_without_effects_are_wrapped_and_callbacks_are_marked() {
        let text = "bool less(int a, int b) { return a < b; }\nint main() { sort(p, q, less); return i++ < 2 || v[i] == 'x'; }";
        let tree = Tree::parse(text.as_bytes(), CPP).unwrap();
        let counting = tree.counting("", Some("c({block}, {swapped}, {original})"), None);
        assert_eq!(
            String::from_utf8(counting.source).unwrap(),
            "bool less(int a, int b) { return c(1, (b) < (a), a < b); }\n\
             int main() { sort(p, q, less); return i++ < 2 || c(6, (v[i]) == ('x'), v[i] == 'x'); }"
        );
        assert_eq!(counting.is_in_callback, [[true; 5], [false; 5]].concat());
    }

    #[test]
    fn the_size_that_a_bulk_function_is_given_is_counted() {
        let tree = Tree::parse(b"int main() { std::memset(a, 0, sizeof a); f(a, 9); }", CPP).unwrap();
        let counting = tree.counting("", None, Some((&["memset".into()], "w({block}, {original})")));
        assert_eq!(counting.source, b"int main() { std::memset(a, 0, w(1, sizeof a)); f(a, 9); }");
    }

    #[test]
    fn a_bare_statement_gets_braces_and_an_indented_one_a_line() {
        let (c, lines) = counting("int f() {\nif (a) g();\nelse while (b) k();\n}", C);
        assert_eq!(c, "int f() {h(0);\nif (a) {h(1);g();}\nelse {h(2);while (b) {h(3);k();}}\n}");
        assert_eq!(lines, [2, 2, 3, 3]);
        let (python, _) = counting("for x in y:\n  if x: g()\n", PYTHON);
        assert_eq!(python, "for x in y:\n  h(0);\n  if x: h(1); g()\n");
        let (rust, _) = counting("const fn c() -> u8 { 1 } fn f() { match a { 1 => b, _ => {} } }", RUST);
        assert_eq!(rust, "const fn c() -> u8 { 1 } fn f() {h(0); match a { 1 => {h(1);b}, _ => {} } }");
    }
}
