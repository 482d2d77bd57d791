//! TypeScript, which `tsc` turns into JavaScript for Node. Source maps lead a stack trace back to the `.ts` line.

use super::{Files, Installation, Support, Syntax, javascript};
use crate::{
    config::Language,
    harness::{CallDriver, Staged},
    syntax::{Declared, Grammar, Kind, Node, Tag, Tree},
    toolchain::Tool,
};
use grade_base::source::{self, SourceFile};
use std::path::PathBuf;

pub(super) const SUPPORT: Support = Support {
    name: "typescript",
    title: "TypeScript",
    commands: include_str!("language.yaml"),
    installation: Some(Installation { more_to_read: npm_package, ..Installation::new(&["tsc"], None) }),
    random_markers: javascript::SUPPORT.random_markers,
    grammar: Some(&GRAMMAR),
    files: Files { finish_staging, ..javascript::SUPPORT.files },
    call_driver: Some(&CallDriver {
        dialect: concat!(include_str!("../javascript/values.yaml"), include_str!("signature.yaml")),
        join: |function, staged| {
            let is_es_module = staged.files.iter().any(|file| file.path == javascript::SETTINGS);
            javascript::join_driver(function, staged, &compiled(&staged.files[function.file].path), is_es_module);
            Some(())
        },
        locate_class: |class| class.file.as_deref().map(compiled).unwrap_or_default(),
        ..javascript::CALL_DRIVER
    }),
    test_runner: Some(|tests, staged| javascript::add_test_runner(tests, &compiled(tests.path), staged)),
    // JavaScript's folder brings these for all that runs on Node.
    errors: "",
    warm: None,
    ..javascript::SUPPORT
};

const GRAMMAR: Grammar = Grammar {
    parser: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    extends: Some(&javascript::GRAMMAR),
    kinds: &[
        (Kind::Class, "abstract_class_declaration enum_declaration"),
        (Kind::Other, "nested_identifier nested_type_identifier"),
    ],
    tags: &[
        (Tag::StatementPart, "*_signature"),
        (Tag::Prototype, "function_signature"),
        (Tag::Namespace, "internal_module"),
        (Tag::Array, "array_type"),
        (Tag::Tuple, "tuple_type"),
    ],
    declared: |holder| {
        let declared = Declared::read(holder);
        Declared { is_optional: declared.is_optional || holder.is_a("optional_parameter"), ..declared }
    },
    ..javascript::GRAMMAR
};

/// The whole package that `tsc` is part of, with the native compiler that newer versions install beside it.
fn npm_package(tsc: &Tool) -> Vec<PathBuf> {
    let package = tsc.installation().filter(|folder| folder.ends_with("typescript"));
    package.iter().flat_map(|folder| [folder.to_path_buf(), folder.with_file_name("@typescript")]).collect()
}

/// The file that `tsc` makes of a source.
fn compiled(path: &str) -> String {
    format!("{}.js", source::stem(path))
}

/// A program becomes CommonJS, in which `require` and `import` both work, unless it has to be an ES module.
fn finish_staging(staged: &mut Staged, _: &Language) {
    staged.main = staged.main.as_deref().map(compiled);
    staged.files.retain(|file| file.path != javascript::SETTINGS);
    let sources = staged.files.iter().filter(|file| file.path.ends_with(".ts"));
    let mut trees = sources.filter_map(|file| Tree::parse(&file.bytes, Syntax(&SUPPORT)));
    if trees.any(|tree| tree.nodes().any(needs_es_module)) {
        javascript::declare_es_modules(&mut staged.files);
    }
    staged.files.push(SourceFile::new(".grade-tsc.cjs", include_str!("drivers/tsc.cjs")));
}

/// Whether the node is `import.meta`, or an `await` outside any function.
fn needs_es_module(node: Node) -> bool {
    let is_await = node.kind() == Kind::Keyword && node.is("await");
    node.is_a("meta_property") && node.is("import.meta") || is_await && !node.is_inside(Kind::Function)
}
