mod module;

use super::{Files, Installation, Support};
use crate::syntax::{Grammar, Kind, Tag};

pub(super) const SUPPORT: Support = Support {
    name: "go",
    title: "Go",
    commands: include_str!("language.yaml"),
    installation: Some(Installation {
        more_to_read: |tool| {
            let root = tool.installation().filter(|folder| folder.join("src/runtime").is_dir());
            root.iter().flat_map(|root| ["pkg", "src", "VERSION", "go.env"].map(|part| root.join(part))).collect()
        },
        ..Installation::new(&["go"], Some((&["env", "GOROOT"], "/bin/go")))
    }),
    errors: include_str!("errors.yaml"),
    shows_uncaught_error: |line| line.starts_with("goroutine 1 ["),
    grammar: Some(&GRAMMAR),
    files: Files {
        test_markers: &["\"testing\""],
        manifest: Some(module::MANIFEST),
        finish_staging: module::finish_staging,
        ..Files::WITH_MAIN
    },
    ..Support::DEFAULT
};

const GRAMMAR: Grammar = Grammar {
    kinds: &[
        (Kind::String, "interpreted_string_literal raw_string_literal"),
        (Kind::Character, "rune_literal"),
        (Kind::Number, "int_literal float_literal imaginary_literal"),
        (Kind::Keyword, "true false nil iota"),
        (Kind::Function, "function_declaration method_declaration func_literal"),
        (Kind::Class, "type_spec"),
        (Kind::Call, "call_expression"),
        (Kind::Loop, "for_statement"),
        (Kind::Import, "import_spec"),
    ],
    tags: &[
        (Tag::StatementList, "source_file"),
        (Tag::Parameters, "parameter_list"),
        (Tag::NameList, "expression_list"),
        (Tag::Lambda, "func_literal"),
        (Tag::Array, "array_type"),
        (Tag::Slice, "slice_expression"),
        (Tag::Pointer, "pointer_type"),
    ],
    ..Grammar::new(|| tree_sitter_go::LANGUAGE.into())
};
