//! The places in C and C++ code where a check at run time can show a mistake that no sanitizer sees.

use crate::syntax::{Kind, Node, Syntax, Tag, Tree};
use std::ops::{Range, RangeInclusive};

/// A check repeats its expression, so checks within checks multiply.
const MAX_NESTED_READS: usize = 3;

/// Sites are listed in source order, each before those inside it.
#[derive(Clone, Debug)]
pub(super) struct Site {
    pub role: Role,
    pub bytes: Range<usize>,
    pub lines: RangeInclusive<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Role {
    /// A statement that declares this local variable and gives it no value.
    Declaration(String),
    /// The same in a `for`, where the site is the name alone.
    Counter(String),
    /// The value of this variable, element or member is used.
    Read(String),
    /// In C++, an index into this.
    Index(String),
    /// The closing brace of this function, whose result a caller uses.
    FunctionEnd(String),
    /// A call with a format.
    Formatted,
    /// A `scanf` into these, whose result is ignored.
    Scan(Vec<String>),
    Loop,
}

pub(super) fn sites(tree: &Tree) -> Vec<Site> {
    let macros = tree.nodes().filter(|node| node.is_a("preproc_function_def"));
    let macros = macros.filter_map(|definition| definition.field("name")).collect();
    let mut finder = Finder { tree, macros, unset: Vec::new(), sites: Vec::new() };
    for function in tree.nodes().filter(|node| node.is_a("function_definition") && !node.is_inside(Kind::Function)) {
        finder.read_function(function);
    }
    finder.sites
}

struct Finder<'a> {
    tree: &'a Tree<'a>,
    macros: Vec<Node<'a>>,
    /// The names that the current function has declared with no value, so far.
    unset: Vec<Node<'a>>,
    sites: Vec<Site>,
}

impl<'a> Finder<'a> {
    fn add(&mut self, node: Node, role: Role) {
        let last_line = node.line() + memchr::memchr_iter(b'\n', node.bytes()).count();
        self.sites.push(Site { role, bytes: node.range(), lines: node.line()..=last_line });
    }

    fn read_function(&mut self, function: Node<'a>) {
        let Some(body) = function.field("body") else { return };
        self.unset.clear();
        for node in body.descendants() {
            // Such code is not run, or was not understood.
            if node.ancestors().any(|outer| {
                outer.is_error() || outer.is_a("sizeof_expression decltype template_argument_list preproc_call")
            }) {
                continue;
            }
            match node.kind() {
                _ if node.is_a("declaration") => self.read_declaration(node),
                Kind::Call => self.read_call(node),
                _ if node.is_a("subscript_argument_list") => self.read_index(node),
                Kind::Loop => self.add(node, Role::Loop),
                _ if self.may_be_unset(node) && self.is_read(node) => self.add(node, Role::Read(spelling(node))),
                _ => {}
            }
        }
        let brace = body.children().last().filter(|brace| brace.is("}"));
        if let (Some(brace), Some(name)) = (brace, self.used_for_its_result(function)) {
            self.add(brace, Role::FunctionEnd(name.text().into_owned()));
        }
    }

    fn read_declaration(&mut self, declaration: Node<'a>) {
        let is_plain = declaration.field("type").is_some_and(|kind| {
            kind.is_a("primitive_type sized_type_specifier type_identifier struct_specifier enum_specifier")
        });
        let is_whole = declaration.children().last().is_some_and(|end| end.is(";"));
        if !is_plain || !is_whole || declaration.child("storage_class_specifier").is_some() {
            return;
        }
        let Some(holder) = declaration.parent() else { return };
        for declarator in declaration.children().filter(|child| child.fills("declarator")) {
            let Some(name) = declared_name(declarator) else { continue };
            if holder.is_a("compound_statement case_statement") {
                self.add(declaration, Role::Declaration(spelling(name)));
            } else if holder.is_a("for_statement") && name == declarator {
                self.add(name, Role::Counter(spelling(name)));
            } else {
                continue;
            }
            if !name.parent_has(Tag::Array) {
                self.unset.push(name);
            }
        }
    }

    fn read_call(&mut self, call: Node<'a>) {
        let (Some(callee), Some(arguments)) = (call.callee(), call.field("arguments")) else { return };
        if !callee.text().ends_with("printf") && !callee.text().ends_with("scanf") {
            return;
        }
        self.add(call, Role::Formatted);
        let counts_characters = arguments.text().contains("%n");
        if callee.is("scanf") && call.parent_has(Tag::ExpressionStatement) && !counts_characters {
            let targets = arguments.named_children().skip(1).map(spelling);
            self.add(call, Role::Scan(targets.map(|target| target.trim_start_matches('&').to_owned()).collect()));
        }
    }

    fn read_index(&mut self, brackets: Node<'a>) {
        let container = brackets.parent().and_then(|subscript| subscript.field("argument"));
        let index = brackets.named_children().next().filter(|index| !index.is_a("initializer_list"));
        if let (Some(container), Some(index)) = (container.filter(|container| is_repeatable(*container)), index) {
            self.add(index, Role::Index(spelling(container)));
        }
    }

    fn may_be_unset(&self, node: Node) -> bool {
        if node.is_a("identifier") {
            return self.unset.iter().any(|name| name.bytes() == node.bytes());
        }
        let is_lvalue = |node: &Node| {
            node.is_a("subscript_expression field_expression pointer_expression") && !node.field_is("operator", "&")
        };
        is_lvalue(&node) && is_repeatable(node) && node.ancestors().filter(is_lvalue).count() < MAX_NESTED_READS
    }

    /// Whether the node's value is surely used. Where it may be written instead, as through a reference, it is not.
    fn is_read(&self, node: Node) -> bool {
        let Some(parent) = node.parent() else { return false };
        node.fills("condition index size")
            || parent
                .is_a("unary_expression update_expression return_statement condition_clause subscript_argument_list")
            || parent.is_a("parenthesized_expression") && self.is_read(parent)
            || parent.is_a("binary_expression")
                && (self.is_c() || node.fills("left") || !parent.field_is("operator", ">>"))
            || parent.is_a("assignment_expression") && (node.fills("right") || !parent.field_is("operator", "="))
            || parent.is_a("conditional_expression") && self.is_c()
            || parent.is_a("cast_expression") && parent.field("type").is_some_and(|kind| !kind.is("void"))
            || parent.is_a("init_declarator") && node.fills("value") && parent.child("reference_declarator").is_none()
            || parent.is_a("field_expression") && parent.field_is("operator", "->")
            || parent.is_a("pointer_expression") && parent.field_is("operator", "*")
            || parent.is_a("subscript_expression") && node.is_a("identifier")
            || parent.is_a("argument_list")
                && parent.parent().and_then(Node::callee).is_some_and(|name| self.takes_values(name))
    }

    fn is_c(&self) -> bool {
        self.tree.syntax == Syntax(&crate::languages::c::SUPPORT)
    }

    /// A macro may assign to its arguments, and so may a function in C++.
    fn takes_values(&self, callee: Node) -> bool {
        let name = callee.text();
        let is_defined_here = self.macros.iter().any(|defined| defined.bytes() == callee.bytes());
        let may_be_macro = is_defined_here || name.starts_with("va_") || name.starts_with(char::is_uppercase);
        name.ends_with("printf") || self.is_c() && !may_be_macro
    }

    /// The function's name, if it must return a value. In C that matters only where a caller uses it.
    fn used_for_its_result(&self, function: Node<'a>) -> Option<Node<'a>> {
        let name = function.defined_name().filter(|name| !name.is("main"))?;
        let returns_pointer = function.child("pointer_declarator").is_some();
        let kind = function.field("type").filter(|kind| returns_pointer || !kind.is("void"))?;
        let is_certain = kind.is_a("primitive_type sized_type_specifier") || returns_pointer;
        let calls_it = |call: &Node| call.callee().is_some_and(|callee| callee.bytes() == name.bytes());
        let is_used = self.tree.all(Kind::Call).filter(calls_it).any(|call| !call.parent_has(Tag::ExpressionStatement));
        (is_used || is_certain && !self.is_c()).then_some(name)
    }
}

/// None for a declarator that has a value, or declares a function or a reference.
fn declared_name(declarator: Node) -> Option<Node> {
    if declarator.is_a("pointer_declarator array_declarator") {
        return declared_name(declarator.field("declarator")?);
    }
    declarator.is_a("identifier").then_some(declarator)
}

fn is_repeatable(expression: Node) -> bool {
    let has_effect = expression.descendants().any(|node| {
        node.is_a("call_expression update_expression assignment_expression new_expression lambda_expression")
    });
    !has_effect && !expression.bytes().contains(&b'\n')
}

fn spelling(node: Node) -> String {
    node.text().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::tests::*;

    fn reads(body: &str, syntax: Syntax) -> Vec<String> {
        let text = format!("#define swap(a, b) a = b\nvoid f(int set) {{ int x, y, a[9]; {body} }}");
        let sites = sites(&Tree::parse(text.as_bytes(), syntax).unwrap());
        sites.into_iter().filter_map(|site| if let Role::Read(text) = site.role { Some(text) } else { None }).collect()
    }

    #[test]
    fn a_variable_that_may_be_written_is_not_read() {
        assert_eq!(reads("x = set; scanf(\"\", &y, &a[0]); swap(x, y); a[1] = sizeof(x + 1);", C), [""; 0]);
        assert_eq!(reads("cin >> x >> a[0]; g(y); int &r = y;", CPP), [""; 0]);
    }

    #[test]
    fn finds_each_use() {
        assert_eq!(reads("if (x) a[y] += g(a[0]); return (x);", C), ["x", "a[y]", "y", "a[0]", "x"]);
        assert_eq!(reads("while (x) cout << a[y]; y++;", CPP), ["x", "a[y]", "y", "y"]);
    }
}
