//! JavaScript on Node.

mod load;

use super::{Files, Installation, Repairs, Support, Syntax};
use crate::{
    config::Language,
    harness::{CallDriver, Function, Staged, UnitTests, fill_string},
    syntax::{Grammar, Kind, Node, Tag, Tree},
    warm::{Protocol, Recipe, Runtime, before_script, push_block},
};
use grade_base::{call::Collection, diagnostic::Diagnostic, source::SourceFile};

pub(super) const SUPPORT: Support = Support {
    name: "javascript",
    title: "JavaScript",
    commands: include_str!("language.yaml"),
    random_markers: &["random"],
    installation: Some(Installation::new(&["node", "nodejs"], Some((&["-p", "process.execPath"], "")))),
    errors: include_str!("errors.yaml"),
    shows_uncaught_error: |line| line.starts_with("Node.js v"),
    grammar: Some(&GRAMMAR),
    files: Files {
        build_folders: &["node_modules"],
        test_markers: &["node:test"],
        folder_module: Some("index"),
        manifest: Some(SETTINGS),
        finish_staging: mark_es_modules,
        ..Files::SCRIPT
    },
    repairs: Repairs { accepts_odd_spaces: true, ..Repairs::DEFAULT },
    call_driver: Some(&CALL_DRIVER),
    test_runner: Some(|tests, staged| add_test_runner(tests, tests.path, staged)),
    warm: Some(Runtime::new("node", |executable, limits, _| {
        let mut program = before_script(executable.program(limits), ["-e", include_str!("drivers/warm/driver.js")])?;
        program.command.push(limits.output.to_string());
        let mut greeting = Vec::new();
        push_block(&mut greeting, include_bytes!("drivers/warm/world.js"));
        Ok(Recipe { program, protocol: Protocol::Piped { greeting } })
    })),
    ..Support::DEFAULT
};

pub(super) const GRAMMAR: Grammar = Grammar {
    kinds: &[
        (Kind::Comment, "hash_bang_line"),
        (Kind::String, "string template_string regex"),
        (Kind::Number, "number"),
        (Kind::Name, "shorthand_property_identifier_pattern"),
        (Kind::Keyword, "true false null undefined this super"),
        (Kind::Function, "function_declaration function_expression arrow_function method_definition"),
        (Kind::Function, "generator_function_declaration generator_function"),
        (Kind::Class, "class_declaration class"),
        (Kind::Call, "call_expression"),
        (Kind::Loop, "for_statement for_in_statement while_statement do_statement"),
        (Kind::Import, "import_statement"),
    ],
    tags: &[
        (Tag::Block, "statement_block"),
        (Tag::Case, "switch_case switch_default"),
        (Tag::Uses, "template_string template_substitution"),
        (Tag::Parameters, "formal_parameters"),
        (Tag::Object, "object"),
        (Tag::Lambda, "arrow_function"),
        (Tag::Array, "array"),
    ],
    loaded_module: |node| {
        let exported_from = node.is_a("export_statement").then(|| node.field("source")).flatten();
        exported_from.map(Node::unquoted).or_else(|| node.string_passed_to(&["require", "import"]))
    },
    ..Grammar::new(|| tree_sitter_javascript::LANGUAGE.into())
};

pub(super) const CALL_DRIVER: CallDriver = CallDriver {
    accepts: |definition, signature| definition.accepts(signature, true),
    find_undeclared: |tree, name| tree.binding_of(name, |node| node.is_a("assignment_expression variable_declarator")),
    is_property: |method| method.children().any(|word| !word.fills("name") && (word.is("get") || word.is("set"))),
    exceptions: "javascript",
    ..CallDriver::new(concat!(include_str!("values.yaml"), include_str!("signature.yaml")), |function, staged| {
        let own = staged.files[function.file].clone();
        join_driver(function, staged, &own.path, own.path.ends_with(".mjs") || is_es_module(&own, function.syntax()));
        Some(())
    })
};

pub(super) const SETTINGS: &str = "package.json";

fn is_es_module(file: &SourceFile, syntax: Syntax) -> bool {
    let is_sign = |node: Node| node.is_a("import_statement export_statement");
    Tree::parse(&file.bytes, syntax).is_some_and(|tree| tree.root().children().any(is_sign))
}

/// Under the name `.js`, old versions of Node refuse an ES module, and newer ones do not check its syntax.
fn mark_es_modules(staged: &mut Staged, language: &Language) {
    let entry = staged
        .files
        .iter()
        .find(|file| staged.main.as_ref().is_some_and(|main| main.trim_start_matches("./") == file.path));
    let runs_modules = language.extensions.iter().any(|suffix| suffix == "mjs");
    if !runs_modules || !entry.is_some_and(|file| is_es_module(file, language.syntax)) {
        return;
    }
    match &mut staged.files[..] {
        [only] if only.path == "main.js" => {
            only.path = "main.mjs".into();
            staged.main = Some(only.path.clone());
            staged.sources = vec![only.path.clone()];
        }
        [_] => {}
        _ => declare_es_modules(&mut staged.files),
    }
}

/// Has Node take the `.js` files for ES modules, unless the submission has settings of its own.
pub(super) fn declare_es_modules(files: &mut Vec<SourceFile>) {
    if files.iter().all(|file| file.path != SETTINGS) {
        files.push(SourceFile::new(SETTINGS, r#"{"type":"module"}"#));
    }
}

/// The driver is started in the submission's place, and loads `script`, which has the function.
pub(super) fn join_driver(function: &Function, staged: &mut Staged, script: &str, is_es_module: bool) {
    let file = &mut staged.files[function.file];
    if let Some(tree) = Tree::parse(&file.bytes, function.syntax()).filter(|tree| tree.is_clean) {
        file.bytes = load::guarded(&tree, &file.bytes, &function.definition.name).into();
    }
    let if_defined = |name: &str| format!("typeof {name} === \"undefined\" ? undefined : {name}");
    let root = function.definition.owners.first().unwrap_or(&function.definition.name);
    staged.append(function.file, &format!("\n;globalThis.gradeFound = {};\n", if_defined(root)));
    if function.signature.has_nodes() {
        let nodes =
            [Collection::LinkedList, Collection::BinaryTree].map(|kind| if_defined(&function.node_type(kind).class));
        staged.append(function.file, &format!("globalThis.gradeNodes = [{}];\n", nodes.join(", ")));
    }
    let entry = |name: &str| format!("{name}: {}", if_defined(name));
    let classes: Vec<String> = function.signature.argument_classes().into_iter().map(entry).collect();
    if !classes.is_empty() {
        staged.append(function.file, &format!("globalThis.gradeClasses = {{ {} }};\n", classes.join(", ")));
    }
    staged.main = Some(script.to_owned());
    staged.add_entry("grade_call.cjs", &function.fill(include_str!("drivers/call.cjs"), script));
    if is_es_module {
        staged.add_entry("grade_call.mjs", &function.fill(include_str!("drivers/call.mjs"), script));
    }
}

/// The runner is started in place of `script`, which has the tests.
pub(super) fn add_test_runner(tests: &UnitTests, script: &str, staged: &mut Staged) -> Result<(), Diagnostic> {
    let uses_node_test = tests.tree.all(Kind::String).any(|string| string.unquoted() == "node:test");
    let runner = if uses_node_test { include_str!("drivers/node_test.cjs") } else { include_str!("drivers/tests.cjs") };
    staged.add_entry("grade_tests.cjs", &fill_string(runner, "FILE", script));
    Ok(())
}
