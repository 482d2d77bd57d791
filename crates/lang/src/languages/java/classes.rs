//! Java ties a file's name to its public class, and `java` wants the name of the class with `main`.

use crate::syntax::{Definition, Kind, Node, Syntax, Tree, edited};
use grade_base::{paths::file_name, source::SourceFile};
use itertools::Itertools;
use std::{cmp::Reverse, collections::HashSet};

/// The class that newer Javas wrap around methods that stand outside any.
const IMPLICIT_CLASS: &str = "Main";

/// Gives each file a name that javac accepts. A name that is taken already gets a folder, as in `2/Node.java`.
/// Returns the class to start, as `java` wants it: `week3.Outer$Inner`.
///
/// The files must be UTF-8, as they are once repaired. A `main` in the file `entry` wins over any other.
pub(super) fn name_files(files: &mut [SourceFile], entry: Option<usize>) -> Option<String> {
    let mut taken = HashSet::new();
    let mut mains = Vec::new();
    for (index, file) in files.iter_mut().enumerate() {
        let named = class_in_name(&file.path);
        let unit = Tree::parse(&file.bytes, Syntax(&super::SUPPORT))
            .map_or_else(|| Unit::unread(file), |tree| Unit::read(&tree));
        let own_name = Some(file_name(&file.path)).filter(|name| name.ends_with("-info.java"));
        let name = own_name.map_or_else(|| format!("{}.java", unit.file_stem()), str::to_owned);
        for main in &unit.mains {
            let rank = [
                entry == Some(index),
                main.is_classic,
                main.class == "Main",
                unit.public_class.as_ref() == Some(&main.class),
                main.class == named,
                !main.class.contains('$'),
            ];
            mains.push((rank, format!("{}{}", unit.package, main.class)));
        }
        file.path = if taken.insert(name.to_lowercase()) { name } else { format!("{}/{name}", index + 1) };
    }
    let first_of_the_best = mains.into_iter().min_by_key(|(rank, _)| Reverse(*rank));
    first_of_the_best.map(|(_, class)| class)
}

/// The class that a file is named after: `Two` for `src/Two-1.java`.
pub(super) fn class_in_name(path: &str) -> &str {
    file_name(path).split(|character: char| !character.is_alphanumeric() && character != '_').next().unwrap_or_default()
}

/// The package that a file declares, given its root.
pub(super) fn package(root: Node) -> Option<String> {
    Some(root.child("package_declaration")?.named_children().last()?.joined())
}

/// An IDE puts a student's classes in a package of its own choosing. Where they are all in one package, and the
/// model's all in another, they are moved to the model's.
pub(super) fn align_packages(own: &mut [SourceFile], model: &[SourceFile]) -> Option<String> {
    let declared = |file: &SourceFile| {
        let tree =
            Tree::parse(&file.bytes, Syntax(&super::SUPPORT)).filter(|_| file.path.to_lowercase().contains(".java"))?;
        let line = tree.root().child("package_declaration").map(Node::range);
        tree.root().children().any(|node| node.kind() == Kind::Class).then(|| (package(tree.root()), line))
    };
    let only_package =
        |files: &[SourceFile]| files.iter().filter_map(declared).map(|(name, _)| name).all_equal_value().ok();
    let (from, to) = only_package(own).zip(only_package(model)).filter(|(from, to)| from != to)?;
    let declaration = to.as_ref().map(|name| format!("package {name}; ")).unwrap_or_default();
    for file in own {
        let Some((_, line)) = declared(file) else { continue };
        let start = if file.bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        file.bytes = edited(&file.bytes, [(line.unwrap_or(start..start), declaration.clone())]).into();
    }
    let described = |name: Option<String>| name.map_or("no package".to_owned(), |name| format!("the package `{name}`"));
    Some(format!("The classes are in {}, and were built in {}, as the problem's are.", described(from), described(to)))
}

/// Adds the package, and the class that a compact source file leaves unwritten.
pub(super) fn place_method(method: Node, definition: &mut Definition) {
    let Some(root) = method.ancestors().last() else { return };
    definition.package = package(root);
    if root.child("method_declaration").is_some() {
        definition.owners.insert(0, IMPLICIT_CLASS.to_owned());
        definition.is_method = true;
    }
}

/// What one file declares.
#[derive(Default)]
struct Unit {
    /// Empty, or ending in a dot.
    package: String,
    public_class: Option<String>,
    first_class: Option<String>,
    mains: Vec<MainMethod>,
}

struct MainMethod {
    class: String,
    /// The method is static and takes the arguments, so every version of Java starts it.
    is_classic: bool,
}

impl Unit {
    fn read(tree: &Tree) -> Self {
        let root = tree.root();
        let outermost = || tree.all(Kind::Class).filter(|class| classes_around(*class) == Some(vec![]));
        let name = |class: Node| Some(class.defined_name()?.joined());
        let mains: Vec<MainMethod> = tree.nodes().filter_map(main_method).collect();
        let is_implicit = !mains.is_empty() && root.child("method_declaration").is_some();
        let public_class = outermost().find(|class| has_modifier(*class, "public")).and_then(name);
        Self {
            package: package(root).map(|name| name + ".").unwrap_or_default(),
            public_class: if is_implicit { Some(IMPLICIT_CLASS.to_owned()) } else { public_class },
            first_class: outermost().find_map(name),
            mains,
        }
    }

    /// A file too large to parse is taken at its name.
    fn unread(file: &SourceFile) -> Self {
        let named = class_in_name(&file.path);
        let class = if named == "main" { IMPLICIT_CLASS } else { named }.to_owned();
        let main = file.contains("void main").then(|| MainMethod { class: class.clone(), is_classic: true });
        Self { public_class: Some(class), mains: main.into_iter().collect(), ..Self::default() }
    }

    fn file_stem(&self) -> &str {
        self.public_class.as_deref().or(self.first_class.as_deref()).unwrap_or(IMPLICIT_CLASS)
    }
}

fn main_method(method: Node) -> Option<MainMethod> {
    let is_main = method.kind() == Kind::Function && method.field("name")?.is("main");
    if !is_main || !method.field("type")?.is("void") {
        return None;
    }
    let parameters: Vec<Node> = method.field("parameters")?.named_children().collect();
    let has = |text: &str| parameters[0].tokens().any(|token| token.is(text));
    let takes_strings = parameters.len() == 1 && has("String") && (has("[") || has("..."));
    if !takes_strings && !parameters.is_empty() {
        return None;
    }
    let classes = classes_around(method)?;
    let class = if classes.is_empty() { IMPLICIT_CLASS.to_owned() } else { classes.join("$") };
    Some(MainMethod { class, is_classic: takes_strings && has_modifier(method, "static") })
}

/// The classes around a node, from the outermost inwards. None within a method or a class without a name, where nothing can be started.
fn classes_around(node: Node) -> Option<Vec<String>> {
    let is_local = |outer: Node| outer.is_a("block constructor_body object_creation_expression enum_constant");
    let classes = node.ancestors().filter(|outer| outer.kind() == Kind::Class).collect_vec();
    let names = classes.into_iter().rev().map(|class| Some(class.defined_name()?.joined()));
    if node.ancestors().any(is_local) { None } else { names.collect() }
}

fn has_modifier(declaration: Node, modifier: &str) -> bool {
    declaration.child("modifiers").is_some_and(|modifiers| modifiers.children().any(|word| word.is(modifier)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAIN: &str = "public static void main(String[] args) {}";

    fn layout_of(texts: &[&str]) -> (Vec<String>, Option<String>) {
        let file = |text: &&str| SourceFile { path: "숙제 1.txt".into(), bytes: text.replace("MAIN", MAIN).into() };
        let mut files: Vec<_> = texts.iter().map(file).collect();
        let main_class = name_files(&mut files, None);
        (files.into_iter().map(|file| file.path).collect(), main_class)
    }

    #[test]
    fn finds_the_file_name_and_the_class_to_start() {
        for (text, file, class) in [
            ("package a . b; import x.*; public class 삼각형 { MAIN }", "삼각형", "a.b.삼각형"),
            ("class Pair {} class Run { MAIN }", "Pair", "Run"),
            ("class Run { MAIN } public final class Pair<T> { int record; }", "Pair", "Run"),
            ("// package a; public class A {\nclass B { String s = \"class C {\"; char c = '}'; MAIN }", "B", "B"),
            ("public class A { public static class B { static void main(String... a) {} } }", "A", "A$B"),
            ("class A { static class B { MAIN } Object o = A.class; MAIN }", "A", "A"),
            ("class A { MAIN } public class B { MAIN }", "B", "B"),
            ("public class A { MAIN } class Main { MAIN }", "A", "Main"),
            ("class Main { static void main(int n) {} } enum E { X {}; MAIN }", "Main", "E"),
            ("public @SuppressWarnings({\"all\"}) record R(int a) { MAIN }", "R", "R"),
            ("class A { void f() { class L { MAIN } } } interface I { MAIN }", "A", "I"),
            ("record P(int a) {} void main() {}", "Main", "Main"),
        ] {
            let wanted = (vec![format!("{file}.java")], Some(class.to_owned()));
            assert_eq!(layout_of(&[text]), wanted, "{text}");
        }
    }

    #[test]
    fn the_file_s_name_and_the_chosen_entry_decide_among_equals() {
        let file = |path: &str, text: &str| SourceFile { path: path.into(), bytes: text.replace("MAIN", MAIN).into() };
        for name in ["Two.java", "src/Two-1.java", "Two (2).java.txt"] {
            let mut files = [file(name, "class Tw { MAIN } class Two { MAIN }")];
            assert_eq!(name_files(&mut files, None).as_deref(), Some("Two"));
        }
        let mut files = [file("Main.java", "class Main { MAIN }"), file("B.java", "class B { MAIN }")];
        assert_eq!(name_files(&mut files, Some(1)).as_deref(), Some("B"));
    }

    #[test]
    fn keeps_namesakes_apart() {
        let (file_names, main_class) =
            layout_of(&["package a; public class N {}", "package b; public class N { MAIN }"]);
        assert_eq!(file_names, ["N.java", "2/N.java"]);
        assert_eq!(main_class.as_deref(), Some("b.N"));
    }

    #[test]
    fn broken_files_have_no_main() {
        for text in ["", "}} class", "class A { void f(", "package", "class A { int main; {"] {
            assert_eq!(layout_of(&[text]).1, None, "{text}");
        }
    }
}
