//! Reads Python source.

use crate::syntax::{Definition, Grammar, Kind, Node, Tag};
use std::collections::HashSet;

pub(super) const GRAMMAR: Grammar = Grammar {
    kinds: &[
        (Kind::String, "string"),
        (Kind::Number, "integer float"),
        (Kind::Keyword, "true false none"),
        (Kind::Function, "function_definition lambda"),
        (Kind::Class, "class_definition"),
        (Kind::Call, "call"),
        (Kind::Loop, "for_statement while_statement for_in_clause"),
        (Kind::Import, "import_statement import_from_statement"),
    ],
    tags: &[
        (Tag::StatementPart, "with_item"),
        (Tag::Operation, "comparison_operator boolean_operator"),
        (Tag::Binds, "as_pattern type_alias_statement"),
        (Tag::Uses, "boolean_operator"),
        (Tag::Parameters, "parameters lambda_parameters"),
        (Tag::NameList, "expression_list"),
        (Tag::Lambda, "lambda"),
        (Tag::Comprehension, "list_comprehension set_comprehension dictionary_comprehension generator_expression"),
        (Tag::List, "list list_comprehension"),
        (Tag::Dict, "dictionary dictionary_comprehension"),
        (Tag::Set, "set set_comprehension"),
        (Tag::Tuple, "tuple"),
        (Tag::Slice, "slice"),
    ],
    crashes_parser: may_indent_too_deeply,
    loaded_module: |node| node.string_passed_to(&["__import__", "import_module"]),
    refine_definition,
    refuses_counter: |block| block.child("case_clause").is_some(),
    ..Grammar::new(|| tree_sitter_python::LANGUAGE.into())
};

/// Python's grammar aborts the process at 384 levels of indentation, and each level needs a gap of its own.
fn may_indent_too_deeply(source: &[u8]) -> bool {
    let gaps: HashSet<&[u8]> = source.split(|byte| !byte.is_ascii_whitespace() && *byte != b'\\').collect();
    gaps.len() > 380
}

/// Drops the parameters that take no positional argument, and all of them where a decorator may change them.
fn refine_definition(function: Node, definition: &mut Definition) {
    let is_known = |token: Node| token.is_any(&["staticmethod", "classmethod", "cache", "lru_cache"]);
    let is_unknown_decorator = |node: Node| node.is_a("decorator") && !node.tokens().any(is_known);
    definition
        .parameters
        .take_if(|_| function.parent().is_some_and(|outer| outer.children().any(is_unknown_decorator)));
    let Some(parameters) = &mut definition.parameters else { return };
    parameters.retain(|parameter| !matches!(&parameter.text[..], "/" | "*") && !parameter.text.starts_with("**"));
    if definition.is_method && parameters.first().is_some_and(|first| matches!(&first.text[..], "self" | "cls")) {
        parameters.remove(0);
    }
}
