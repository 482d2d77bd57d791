//! The functions that a file offers to a caller outside it, with their parameters as they are written.

use super::{Kind, Node, Tag, Tree};
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub struct Definition {
    pub name: String,
    pub line: usize,
    /// The modules and classes that the function lies in, outermost first.
    pub owners: Vec<String>,
    pub package: Option<String>,
    /// Whether the innermost owner is a class.
    pub is_method: bool,
    /// The parameters. None where the source does not show them, as for a variable that holds a function.
    pub parameters: Option<Vec<Declared>>,
    /// The result's type, under the function's name.
    pub result: Declared,
    /// The function's types are chosen by the caller.
    pub is_generic: bool,
}

/// A parameter, field or result.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    pub name: String,
    /// The whole declaration.
    pub text: String,
    /// The type without qualifiers, and in C without pointers and bounds. Empty where there are no types.
    pub base: String,
    /// How many pointers and arrays lie between it and its base type in C.
    pub depth: usize,
    /// The size of the inner array, for an array of arrays.
    pub stride: Option<String>,
    pub is_optional: bool,
    pub is_variadic: bool,
}

impl Tree<'_> {
    /// The functions in source order. A function inside another is left out.
    pub fn definitions(&self) -> Vec<Definition> {
        self.all(Kind::Function).filter(|node| !node.is_inside(Kind::Function)).filter_map(definition).collect()
    }

    /// The line on which something other than a definition gives the name a value, outside any function.
    pub fn binding_of(&self, name: &str, is_binding: fn(Node) -> bool) -> Option<usize> {
        let binds = |node: &Node| {
            let mut parts = node.children().filter(|part| part.fills("left name alias"));
            is_binding(*node) && parts.any(|part| part.tokens().last().is_some_and(|last| last.is(name)))
        };
        self.nodes().filter(binds).find(|node| !node.is_inside(Kind::Function)).map(Node::line)
    }

    /// Where a program's `main` is defined outside any class: the whole definition if it is well formed, and its name.
    pub fn free_mains(&self) -> Vec<(Option<Range<usize>>, Range<usize>)> {
        let mut mains = Vec::new();
        for function in self.all(Kind::Function).filter(|function| !function.is_inside(Kind::Class)) {
            let Some(name) = function.defined_name().filter(|name| name.is("main")) else { continue };
            let is_sound = function.descendants().all(|node| !node.is_error() && !node.range().is_empty());
            mains.push((is_sound.then(|| function.range()), name.range()));
        }
        mains
    }
}

fn definition(function: Node) -> Option<Definition> {
    let key = function.parent().and_then(|pair| pair.field("key"));
    let name = function.defined_name().or(key)?;
    let (owners, is_method) = owners_of(name);
    let mut definition = Definition {
        name: name.text().into_owned(),
        line: name.line(),
        owners,
        is_method,
        parameters: parameters_of(function),
        result: (function.grammar().declared)(function),
        ..Definition::default()
    };
    (function.grammar().refine_definition)(function, &mut definition);
    Some(definition)
}

/// The namespaces and classes around a name, and whether the innermost is a class.
fn owners_of(name: Node) -> (Vec<String>, bool) {
    let mut owners = Vec::new();
    let mut is_method = None;
    for outer in name.ancestors() {
        let owner = if outer.has(Tag::Impl) {
            outer.field("type")
        } else if outer.has(Tag::Qualified) {
            outer.field("scope")
        } else {
            outer.field("name").filter(|_| outer.has(Tag::Namespace) || outer.kind() == Kind::Class)
        };
        if let Some(owner) = owner {
            is_method.get_or_insert(!outer.has(Tag::Namespace));
            owners.insert(0, owner.joined());
        }
    }
    (owners, is_method.unwrap_or_default())
}

fn parameters_of(function: Node) -> Option<Vec<Declared>> {
    let declared = function.grammar().declared;
    if let Some(only) = function.field("parameter") {
        return Some(vec![declared(only)]);
    }
    let body_start = function.field("body").map_or(usize::MAX, |body| body.range().start);
    let mut head = function.descendants().take_while(|node| node.range().start < body_start);
    let list = head.find(|node| node.has(Tag::Parameters))?;
    Some(list.named_children().filter(|node| !node.is("void")).map(declared).collect())
}

impl Declared {
    /// Reads a parameter or a function whose name and type are in fields of its own.
    pub(crate) fn read(holder: Node) -> Self {
        let spelled = |part: Option<Node>| part.map(|node| node.text().into_owned()).unwrap_or_default();
        let is_parameter = holder.kind() != Kind::Function;
        Self {
            name: spelled(holder.field("name pattern")),
            text: spelled(is_parameter.then_some(holder)),
            base: spelled(holder.field("type")) + &spelled(holder.field("dimensions")),
            is_optional: holder.children().any(|part| part.is("=")),
            is_variadic: is_parameter && holder.tokens().any(|token| token.is("..."))
                || holder.bytes().starts_with(b"*"),
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{languages::tests::*, syntax::Syntax};

    fn only(text: &str, syntax: Syntax) -> Definition {
        let definitions = Tree::parse(text.as_bytes(), syntax).unwrap().definitions();
        assert_eq!(definitions.len(), 1, "{text}");
        definitions[0].clone()
    }

    #[test]
    fn finds_owners_and_parameters() {
        for (syntax, text, owners, count) in [
            (PYTHON, "class S:\n def f(self, a: int, b=1):\n  def g(): pass", "S", 2),
            (PYTHON, "f = lambda a, b: a", "", 2),
            (JAVASCRIPT, "const f = a => a", "", 1),
            (JAVASCRIPT, "module.exports = { f: function (a, b) {} }", "", 2),
            (JAVA, "package a.b; class S { static class T { int f(int[] a) {} } }", "S T", 1),
            (JAVA, "int f(int a) {}", "Main", 1),
            (RUST, "impl S { pub fn f(a: &[i64], k: usize) {} }", "S", 2),
            (CPP, "namespace n { int S::f(const vector<int> &a) {} }", "n S", 1),
            (C, "int f(void) {}", "", 0),
        ] {
            let found = only(text, syntax);
            assert_eq!((&found.name[..], &found.owners.join(" ")[..]), ("f", owners), "{text}");
            assert_eq!(found.parameters.unwrap().len(), count, "{text}");
        }
    }
}
