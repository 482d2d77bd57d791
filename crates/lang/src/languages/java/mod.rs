//! Java, and what Kotlin shares with it on the JVM.

mod classes;
mod junit;
mod warm;

use super::{Files, Repairs, Support};
use crate::{
    harness::{CallDriver, Function, Staged},
    syntax::{Grammar, Kind, Node, Outline, Tag, Tree},
    warm::Runtime,
};
use grade_base::source::SourceFile;

pub(super) const SUPPORT: Support = Support {
    name: "java",
    title: "Java",
    package_codes: &["javaalgs4", "java7", "java8", "java11", "java17", "java21"],
    commands: include_str!("language.yaml"),
    errors: include_str!("errors.yaml"),
    shows_failed_thread: |line| line.starts_with("Exception in thread "),
    syntax_errors: &["expected", "illegal start", "preview feature", "not supported in"],
    grammar: Some(&GRAMMAR),
    files: Files {
        build_folders: &["target"],
        product_suffixes: &["class"],
        test_markers: &["org.junit"],
        align_with_model: classes::align_packages,
        needs,
        name_after_classes: Some(name_after_classes),
        significant_stem,
        library_suffix: Some(JAR),
        link,
        load_libraries,
        ..Files::WITH_MAIN
    },
    repairs: Repairs {
        find_habits: |tree, habits| {
            habits.stdin_readers += tree.nodes().map(|node| stdin_readers(node, tree)).sum::<usize>()
        },
        ..Repairs::DEFAULT
    },
    call_driver: Some(&CallDriver {
        find_undeclared: |_, _| None,
        locate_class: |class| class.definition.in_package(&class.definition.path("$")),
        exceptions: "java",
        ..CallDriver::new(include_str!("signature.yaml"), join_driver)
    }),
    test_runner: Some(junit::add_runner),
    warm: Some(Runtime::new("jvm", warm::recipe)),
    ..Support::DEFAULT
};

const GRAMMAR: Grammar = Grammar {
    kinds: &[
        (Kind::String, "string_literal"),
        (Kind::Character, "character_literal"),
        (Kind::Number, "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal"),
        (Kind::Number, "decimal_floating_point_literal hex_floating_point_literal"),
        (Kind::Keyword, "true false null_literal this super void_type boolean_type"),
        (Kind::Function, "method_declaration constructor_declaration lambda_expression"),
        (Kind::Class, "class_declaration interface_declaration enum_declaration record_declaration"),
        (Kind::Class, "annotation_type_declaration"),
        (Kind::Call, "method_invocation"),
        (Kind::Loop, "for_statement enhanced_for_statement while_statement do_statement"),
        (Kind::Import, "import_declaration"),
        (Kind::Other, "scoped_identifier scoped_type_identifier"),
    ],
    tags: &[
        (Tag::Case, "switch_block_statement_group"),
        (Tag::Uses, "scoped_identifier scoped_type_identifier template_expression *annotation* instanceof_expression"),
        (Tag::Parameters, "formal_parameters"),
        (Tag::MethodReference, "method_reference"),
        (Tag::Modifiers, "modifiers"),
        (Tag::Lambda, "lambda_expression"),
        (Tag::Array, "array_type array_creation_expression"),
    ],
    has_overloads: true,
    refine_definition: classes::place_method,
    ..Grammar::new(|| tree_sitter_java::LANGUAGE.into())
};

const JAR: &str = ".jar";
const PATH_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

fn needs(from: &Outline, to: &Outline) -> bool {
    let is_used = |class: &String| from.names.contains(class) && !from.classes.contains(class);
    to.classes.is_empty() && !to.functions.is_empty() || to.classes.iter().any(is_used) || from.quotes(to)
}

fn name_after_classes(files: &mut [SourceFile], entry: Option<usize>) -> (Option<String>, Option<String>) {
    let main_class = classes::name_files(files, entry);
    let unusual = main_class.as_ref().filter(|class| *class != "Main");
    let note = unusual
        .map(|class| format!("The class with `main` is `{class}`; most judges insist on `Main`, in no package."));
    (main_class, note)
}

/// Of several classes with `main`, the file's name picks one.
fn significant_stem(file: &SourceFile) -> Option<&str> {
    let main_class = |path: &str| classes::name_files(&mut [SourceFile { path: path.into(), ..file.clone() }], None);
    (main_class(&file.path) != main_class("main.java")).then(|| classes::class_in_name(&file.path))
}

/// The compiler takes flags where it takes sources.
fn link(staged: &mut Staged, libraries: &[&SourceFile], _: bool) {
    for jar in libraries.iter().filter(|file| file.path.ends_with(JAR)) {
        staged.harnessed.libraries.push(jar.path.clone());
        staged.files.push((*jar).clone());
    }
    if !staged.harnessed.libraries.is_empty() {
        staged.sources.splice(0..0, ["-cp".to_owned(), staged.harnessed.libraries.join(PATH_SEPARATOR)]);
    }
}

fn load_libraries(command: &mut [String], libraries: &[String]) {
    let Some(class_path) = command.iter_mut().skip_while(|word| *word != "-cp").nth(1) else { return };
    for library in libraries {
        let folder = if library.starts_with('/') { "" } else { "{program}/" };
        // The author's libraries come first, so that a submission cannot replace their classes.
        class_path.insert_str(0, &format!("{folder}{library}{PATH_SEPARATOR}"));
    }
}

/// The driver is compiled with the submission, and finds the function's class by name.
fn join_driver(function: &Function, staged: &mut Staged) -> Option<()> {
    staged.add_source("grade/GradeCall.java", &function.fill(include_str!("drivers/GradeCall.java"), ""));
    staged.add_source("grade/GradeCallValues.java", &function.fill(include_str!("drivers/GradeCallValues.java"), ""));
    staged.main = Some("grade.GradeCall".into());
    staged.harnessed.driver = staged.main.clone();
    Some(())
}

/// How many readers of `System.in` a node makes. One that is made again and again counts as two.
fn stdin_readers(node: Node, tree: &Tree) -> usize {
    let is_argument = node.parent().is_some_and(|parent| parent.is_a("argument_list value_argument"));
    if !is_argument || !node.is("System.in") && !node.is("System.`in`") {
        return 0;
    }
    let method = node.enclosing(Kind::Function).and_then(Node::defined_name);
    let calls_it = |call: &Node| call.callee().zip(method).is_some_and(|(callee, name)| callee.bytes() == name.bytes());
    let calls: Vec<Node> = tree.all(Kind::Call).filter(calls_it).collect();
    let is_in_loop = |node: &Node| node.is_inside(Kind::Loop);
    if is_in_loop(&node) || calls.len() > 1 || calls.iter().any(is_in_loop) { 2 } else { 1 }
}
