use super::{Files, Support, java};
use crate::syntax::{Grammar, Kind, Tag};

pub(super) const SUPPORT: Support = Support {
    name: "kotlin",
    title: "Kotlin",
    commands: include_str!("language.yaml"),
    errors: include_str!("errors.yaml"),
    grammar: Some(&GRAMMAR),
    files: Files { test_markers: java::SUPPORT.files.test_markers, ..Files::WITH_MAIN },
    repairs: java::SUPPORT.repairs,
    ..Support::DEFAULT
};

const GRAMMAR: Grammar = Grammar {
    kinds: &[
        (Kind::String, "string_literal multiline_string_literal"),
        (Kind::Character, "character_literal"),
        (Kind::Number, "number_literal float_literal"),
        (Kind::Function, "function_declaration anonymous_function lambda_literal"),
        (Kind::Class, "class_declaration object_declaration"),
        (Kind::Call, "call_expression"),
        (Kind::Loop, "for_statement while_statement do_while_statement"),
        (Kind::Import, "import"),
        (Kind::Other, "qualified_identifier"),
    ],
    tags: &[
        (Tag::StatementList, "source_file"),
        (Tag::Uses, "annotation file_annotation"),
        (Tag::Parameters, "lambda_parameters"),
        (Tag::Qualified, "qualified_identifier"),
        (Tag::NameWrapper, "navigation_expression"),
        (Tag::Modifiers, "modifiers"),
        (Tag::Lambda, "lambda_literal"),
    ],
    has_overloads: true,
    ..Grammar::new(|| tree_sitter_kotlin_ng::LANGUAGE.into())
};
