//! Java ties a file's name to its public class, and `java` wants the name of the class with `main`.

use super::lexer::{self, Kind, Syntax, Token};
use crate::source::SourceFile;
use std::collections::HashSet;

#[derive(Debug, PartialEq, Eq)]
pub struct Layout {
    /// For each file, a name that javac accepts. A name that is taken already gets a folder, as in `2/Node.java`.
    pub file_names: Vec<String>,
    /// As `java` wants it: `week3.Outer$Inner`.
    pub main_class: Option<String>,
}

/// The files must be UTF-8, as they are once repaired.
pub fn layout(files: &[SourceFile]) -> Layout {
    let (mut file_names, mut mains, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    for (index, file) in files.iter().enumerate() {
        let unit = Unit::read(&lexer::code(&file.bytes, Syntax::Java));
        let own_name = file.path.rsplit('/').next().filter(|name| name.ends_with("-info.java"));
        let name = own_name.map_or_else(|| format!("{}.java", unit.file_stem()), str::to_owned);
        file_names.push(if taken.insert(name.to_lowercase()) { name } else { format!("{}/{name}", index + 1) });
        mains.extend(unit.mains.iter().map(|main| (unit.rank(main), format!("{}{}", unit.package, main.class))));
    }
    let main_class = mains.into_iter().min_by_key(|(rank, _)| std::cmp::Reverse(*rank)).map(|(_, class)| class);
    Layout { file_names, main_class }
}

/// The class that newer Javas wrap around methods that stand outside any.
const IMPLICIT_CLASS: &str = "Main";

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
    is_static: bool,
    takes_strings: bool,
}

impl Unit {
    fn read(code: &[Token]) -> Self {
        let mut unit = Self::default();
        let mut classes: Vec<String> = Vec::new();
        // Where the present declaration starts, and the class that it declares.
        let (mut start, mut declared) = (0, None);
        let mut at = 0;
        while let Some(token) = code.get(at) {
            let has = |modifier: &str| code[start..at].iter().rev().take(64).any(|token| token.is(modifier));
            match token.text {
                b"package" if unit.package.is_empty() => {
                    let name = code[at + 1..].iter().take_while(|token| !token.is(";"));
                    unit.package = name.map(text).chain([".".to_owned()]).collect();
                }
                b"class" | b"interface" | b"enum" | b"record" if declares_class(code, at) => {
                    let name = text(&code[at + 1]);
                    if classes.is_empty() {
                        unit.first_class.get_or_insert_with(|| name.clone());
                        unit.public_class = unit.public_class.or_else(|| has("public").then(|| name.clone()));
                    }
                    declared = Some(name);
                }
                b"void" if lexer::starts_with(&code[at..], &["void", "main", "("]) => {
                    let parameters = &code[at + 3..closing(code, at + 2)];
                    let any = |wanted: &str| parameters.iter().any(|token| token.is(wanted));
                    let takes_strings = any("String") && (any("[") || any(".")) && !any(",");
                    if classes.is_empty() {
                        unit.public_class = Some(IMPLICIT_CLASS.to_owned());
                    }
                    if takes_strings || parameters.is_empty() {
                        let class = if classes.is_empty() { IMPLICIT_CLASS.to_owned() } else { classes.join("$") };
                        unit.mains.push(MainMethod { class, is_static: has("static"), takes_strings });
                    }
                }
                b"(" => at = closing(code, at),
                b"{" => {
                    match declared.take() {
                        Some(name) => classes.push(name),
                        // No class in a method's body can be started.
                        None => at = closing(code, at),
                    }
                    start = at + 1;
                }
                b"}" => {
                    classes.pop();
                    start = at + 1;
                }
                b";" => start = at + 1,
                _ => {}
            }
            at += 1;
        }
        unit
    }

    fn file_stem(&self) -> &str {
        self.public_class.as_deref().or(self.first_class.as_deref()).unwrap_or(IMPLICIT_CLASS)
    }

    /// Of several, the highest is started.
    fn rank(&self, main: &MainMethod) -> [bool; 4] {
        let is_public = self.public_class.as_ref() == Some(&main.class);
        [main.is_static && main.takes_strings, main.class == "Main", is_public, !main.class.contains('$')]
    }
}

fn text(token: &Token) -> String {
    String::from_utf8_lossy(token.text).into_owned()
}

/// `String.class` declares nothing, and `record` is also an ordinary name.
fn declares_class(code: &[Token], at: usize) -> bool {
    let is_named = code.get(at + 1).is_some_and(|name| name.kind == Kind::Word);
    let has_components = code.get(at + 2).is_some_and(|next| next.is("(") || next.is("<"));
    is_named && !(at > 0 && code[at - 1].is(".")) && (!code[at].is("record") || has_components)
}

/// Where the bracket at `open` closes, or the end.
fn closing(code: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(token.is("(") || token.is("{")) - i32::from(token.is(")") || token.is("}"));
        depth == 0
    };
    code[open..].iter().position(closes).map_or(code.len(), |length| open + length)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAIN: &str = "public static void main(String[] args) {}";

    fn layout_of(texts: &[&str]) -> Layout {
        let file = |text: &&str| SourceFile { path: "숙제 1.txt".into(), bytes: text.replace("MAIN", MAIN).into() };
        layout(&texts.iter().map(file).collect::<Vec<_>>())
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
            let wanted = Layout { file_names: vec![format!("{file}.java")], main_class: Some(class.to_owned()) };
            assert_eq!(layout_of(&[text]), wanted, "{text}");
        }
    }

    #[test]
    fn keeps_namesakes_apart() {
        let layout = layout_of(&["package a; public class N {}", "package b; public class N { MAIN }"]);
        assert_eq!(layout.file_names, ["N.java", "2/N.java"]);
        assert_eq!(layout.main_class.as_deref(), Some("b.N"));
    }

    #[test]
    fn broken_files_have_no_main() {
        for text in ["", "}} class", "class A { void f(", "package", "class A { int main; {"] {
            assert_eq!(layout_of(&[text]).main_class, None, "{text}");
        }
    }
}
