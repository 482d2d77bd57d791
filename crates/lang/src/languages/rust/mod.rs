mod package;

use super::{Files, Installation, Support};
use crate::{
    harness::{CallDriver, Function, NodeType, Staged},
    syntax::{Grammar, Kind, Node, Tag},
};
use grade_base::call::{Collection, Type};

pub(super) const SUPPORT: Support = Support {
    name: "rust",
    title: "Rust",
    commands: include_str!("language.yaml"),
    export_build: Some(("rustc -O --edition 2021 -o judge main.rs", Some("rustc"))),
    installation: Some(Installation {
        // Older versions of rustup use hard links.
        is_launcher: |rustc| rustc.with_file_name(format!("rustup{}", std::env::consts::EXE_SUFFIX)).exists(),
        ..Installation::new(&["rustc"], Some((&["--print", "sysroot"], "/bin/rustc")))
    }),
    errors: include_str!("errors.yaml"),
    shows_failed_thread: |line| line.starts_with("thread '") && line.contains(" panicked at "),
    grammar: Some(&GRAMMAR),
    files: Files {
        build_folders: &["target"],
        folder_module: Some("mod"),
        manifest: Some(package::MANIFEST),
        finish_staging: package::finish_staging,
        ..Files::WITH_MAIN
    },
    call_driver: Some(&CallDriver {
        // An attribute of a removed `main` needs an item to stand on.
        empty_statement: "const _: () = ();",
        add_stub,
        ..CallDriver::new(include_str!("signature.yaml"), join_driver)
    }),
    is_embeddable: true,
    ..Support::DEFAULT
};

const GRAMMAR: Grammar = Grammar {
    kinds: &[
        (Kind::String, "string_literal raw_string_literal"),
        (Kind::Character, "char_literal"),
        (Kind::Number, "integer_literal float_literal"),
        (Kind::Keyword, "primitive_type mutable_specifier self super crate"),
        (Kind::Function, "function_item closure_expression"),
        (Kind::Class, "struct_item enum_item union_item trait_item"),
        (Kind::Call, "call_expression macro_invocation"),
        (Kind::Loop, "for_expression while_expression loop_expression"),
        (Kind::Import, "use_declaration extern_crate_declaration"),
        (Kind::Other, "scoped_identifier scoped_type_identifier"),
    ],
    tags: &[
        (Tag::Arm, "match_arm"),
        (Tag::StatementPart, "*_item match_arm"),
        (Tag::StatementList, "source_file"),
        (Tag::Binds, "use_as_clause"),
        (Tag::Uses, "*scoped*"),
        (Tag::Parameters, "parameters"),
        (Tag::Namespace, "mod_item"),
        (Tag::Impl, "impl_item"),
        (Tag::MacroArguments, "token_tree"),
        (Tag::Lambda, "closure_expression"),
        (Tag::Array, "array_type array_expression"),
        (Tag::Tuple, "tuple_expression"),
        (Tag::Pointer, "pointer_type"),
    ],
    loaded_module: |node| {
        (node.is_a("mod_item") && node.field("body").is_none()).then(|| node.field("name"))?.map(Node::joined)
    },
    refuses_counter: |block| block.ancestors().any(is_constant),
    ..Grammar::new(|| tree_sitter_rust::LANGUAGE.into())
};

/// The compiler evaluates such an item, so it can have no effects.
fn is_constant(node: Node) -> bool {
    node.is_a("const_item static_item")
        || node.child("function_modifiers").is_some_and(|words| words.text().contains("const"))
}

/// The driver is a module of the submission, whose `main` is replaced.
fn join_driver(function: &Function, staged: &mut Staged) -> Option<()> {
    let signature = &function.signature;
    let own = staged.files[function.file].path.clone();
    staged.remove_mains(function.syntax(), |path| path == own);
    let (mut arguments, mut taken, mut mutated) = (Vec::new(), String::new(), String::new());
    for (index, parameter) in function.parameters().iter().enumerate().take(signature.parameters.len()) {
        if signature.effects.mutates.contains(&index) {
            let kind = parameter.base.split_once("mut ").map(|(_, kind)| kind)?;
            taken += &format!("let grade_{index}: &mut {kind} = grade_call.next();\n");
            arguments.push(format!("&mut *grade_{index}"));
            mutated += &format!(", &grade_{index}");
        } else {
            taken += &format!("let grade_{index} = grade_call.next();\n");
            arguments.push(format!("grade_{index}"));
        }
    }
    let result = if signature.returns == Type::Ignored { "&()" } else { "&grade_result" };
    let (arguments, has_steps, has_sets) =
        (arguments.join(", "), signature.has_steps(), signature.has(Collection::Set));
    let (prints, nodes) = (signature.compares_prints(), node_conversions(function));
    let main = format!(
        "
#[macro_use]
mod grade_call;
{nodes}fn main() {{
    let mut grade_call = grade_call::Call::begin({has_steps}, {has_sets}, {prints});
    {taken}
    let grade_result = {}({arguments});
    grade_call.end(&[{result}{mutated}])
}}
",
        function.definition.path("::")
    );
    staged.append(function.file, &main);
    staged.add(&format!("{}grade_call.rs", grade_base::paths::folder(&own)), include_str!("drivers/call.rs"));
    staged.main = Some(own);
    Some(())
}

/// Has the driver read and write the submission's own types of nodes.
fn node_conversions(function: &Function) -> String {
    let used =
        [Collection::LinkedList, Collection::BinaryTree].into_iter().filter(|kind| function.signature.has(*kind));
    let conversion = |kind: Collection| {
        let NodeType { class, value, links, .. } = function.node_type(kind);
        format!("grade_nodes!(\"{}[]\", {class}, {value}, {});\n", kind.key(), links.join(", "))
    };
    used.map(conversion).collect()
}

fn add_stub(staged: &mut Staged) {
    // After an open bracket, the stub would appear in the compiler's message.
    let needs_it = staged.trees(super::Syntax(&SUPPORT)).all(|tree| tree.is_clean && tree.free_mains().is_empty());
    let root = staged.files.iter().position(|file| Some(&file.path) == staged.main.as_ref());
    if let Some(root) = root.filter(|_| needs_it) {
        staged.append(root, "\nfn main() {}\n");
    }
}
