//! Reads C source, and the part of C++ source that is C.

use crate::syntax::{Declared, Grammar, Kind, Node, Tag, Tree};

pub(crate) const GRAMMAR: Grammar = Grammar {
    kinds: &[
        (Kind::String, "string_literal system_lib_string"),
        (Kind::Character, "char_literal"),
        (Kind::Number, "number_literal"),
        (Kind::Keyword, "primitive_type true false"),
        (Kind::Function, "function_definition"),
        (Kind::Class, "struct_specifier union_specifier enum_specifier"),
        (Kind::Call, "call_expression"),
        (Kind::Loop, "for_statement while_statement do_statement"),
        (Kind::Import, "preproc_include"),
    ],
    tags: &[
        (Tag::Block, "compound_statement"),
        (Tag::Case, "case_statement"),
        (Tag::Binds, "enumerator enumerator_list"),
        (Tag::Uses, "macro_type_specifier"),
        (Tag::Parameters, "parameter_list"),
        (Tag::NameWrapper, "parenthesized_declarator"),
        (Tag::MacroBody, "preproc_arg"),
        (Tag::MacroDefinition, "preproc_function_def"),
        (Tag::Prototype, "function_declarator"),
        (Tag::Conditional, "preproc_if preproc_ifdef"),
        (Tag::Array, "array_declarator"),
        (Tag::Pointer, "pointer_declarator"),
    ],
    has_prototypes: true,
    declared: |holder| declared(holder, holder.field("declarator")),
    disabled_until,
    refuses_counter: |block| block.ancestors().any(is_constant_function),
    macros_as_functions: Some(macros_as_functions),
    ..Grammar::new(|| tree_sitter_c::LANGUAGE.into())
};

/// `holder` has the type, and `declarator` has the name with its pointers and bounds.
fn declared<'a>(holder: Node<'a>, declarator: Option<Node<'a>>) -> Declared {
    let inner = |layer: &Node<'a>| {
        if layer.has(Tag::NameWrapper) { layer.named_children().last() } else { layer.field("declarator") }
    };
    let layers: Vec<Node> = std::iter::successors(declarator, inner).collect();
    let is_array = |layer: &&Node| layer.is_a("array_declarator abstract_array_declarator");
    let is_indirect = |layer: &&Node| is_array(layer) || layer.is_a("pointer_declarator abstract_pointer_declarator");
    let depth = layers.iter().filter(is_indirect).count();
    let stride = layers.first().filter(is_array).filter(|_| depth > 1).and_then(|outer| outer.field("size"));
    Declared {
        name: layers.last().map(|name| name.text().into_owned()).unwrap_or_default(),
        depth,
        stride: stride.map(|size| size.text().into_owned()),
        ..Declared::read(holder)
    }
}

fn disabled_until(node: Node) -> Option<usize> {
    let is_disabled = node.is_a("preproc_if") && node.field("condition")?.is("0");
    is_disabled.then(|| node.field("alternative").map_or(node.range().end, |alternative| alternative.range().start))
}

/// The compiler may evaluate such a function, so it can have no effects.
fn is_constant_function(node: Node) -> bool {
    node.kind() == Kind::Function && node.children().any(|word| word.is("constexpr") || word.is("consteval"))
}

/// The fields of a C struct, which is named as in `struct point` or by a typedef.
pub(super) fn fields_of(tree: &Tree, base: &str) -> Option<Vec<Declared>> {
    let is_alias = |node: &Node| node.is_a("type_definition") && node.field_is("declarator", base);
    let aliased = tree.nodes().find(is_alias).and_then(|alias| alias.field("type"));
    let tag =
        aliased.and_then(|record| record.field("name")).map_or(base.trim_start_matches("struct ").into(), Node::text);
    let mut records = aliased.into_iter().chain(tree.all(Kind::Class).filter(|record| record.field_is("name", &tag)));
    let body = records.find_map(|record| record.child("field_declaration_list"))?;
    let mut fields = Vec::new();
    for line in body.named_children().filter(|line| line.is_a("field_declaration")) {
        let declarators = line.children().filter(|part| part.fills("declarator"));
        fields.extend(declarators.map(|declarator| declared(line, Some(declarator))));
    }
    Some(fields)
}

fn macros<'a>(tree: &'a Tree) -> impl Iterator<Item = Node<'a>> {
    tree.nodes().filter(|node| node.is_a("preproc_def preproc_function_def"))
}

pub(crate) fn macro_names(tree: &Tree) -> Vec<String> {
    macros(tree).filter_map(|node| node.field("name")).map(Node::joined).collect()
}

pub(super) fn macros_as_functions(tree: &Tree) -> Vec<u8> {
    let mut text = Vec::new();
    let mut line = 1;
    for definition in macros(tree) {
        let Some(body) = definition.field("value") else { continue };
        text.extend(std::iter::repeat_n(b'\n', body.line().saturating_sub(line)));
        // A comment to the end of the line would swallow the closing brace.
        let code = body.text().replace("\\\n", "\n");
        let has_comment = code.lines().last().is_some_and(|last| last.contains("//"));
        let gap = if has_comment { "\n" } else { "" };
        let name = definition.field("name").map(Node::text).unwrap_or_default();
        let parameters = definition.field("parameters").map_or("()".to_owned(), |list| list.joined());
        let function = format!("void {name}{parameters} {{ {code}{gap}; }}");
        line = line.max(body.line()) + function.matches('\n').count();
        text.extend(function.as_bytes());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::tests::C;

    #[test]
    fn takes_c_declarators_apart() {
        let text = b"const char **f(const unsigned long a[], int g[][N], int (*h)[2], char *w[9]) {}";
        let found = Tree::parse(text, C).unwrap().definitions().remove(0);
        let parts = |one: &Declared| format!("{} {} {} {:?}", one.name, one.base, one.depth, one.stride);
        assert_eq!(parts(&found.result), "f char 2 None");
        let parameters: Vec<String> = found.parameters.unwrap().iter().map(parts).collect();
        let expected = ["a unsigned long 1 None", "g int 2 Some(\"N\")", "h int 2 Some(\"2\")", "w char 2 None"];
        assert_eq!(parameters, expected);
    }

    #[test]
    fn finds_a_struct_s_fields_through_a_typedef() {
        let tree =
            Tree::parse(b"struct p { int x, y; }; typedef struct p P; typedef struct { char *s; } Q;", C).unwrap();
        let count = |base| fields_of(&tree, base).map(|fields| fields.len());
        assert_eq!(["struct p", "P", "Q", "int"].map(count), [Some(2), Some(2), Some(1), None]);
    }
}
