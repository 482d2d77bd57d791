//! How the files of a program hang together: where it starts, and which of them it needs.

use super::{Kind, Syntax, Tag, Tree};
use grade_base::{paths, source};
use itertools::Itertools;
use std::collections::{HashMap, HashSet};

/// In a language without a grammar, the words on a line with one of these are taken for imports.
const IMPORT_WORDS: [&str; 8] = ["import", "require", "require_relative", "use", "uses", "include", "load", "source"];

/// What one source file offers and asks for. Comments play no part, where the language has a grammar.
#[derive(Default)]
pub struct Outline {
    syntax: Syntax,
    /// The path in lower case, as the author's system may not tell cases apart.
    path: String,
    /// Whether a program can start here. None where that is any file that no other imports.
    pub has_main: Option<bool>,
    /// The imported paths in lower case, and without a leading `./` or `../`.
    imports: HashSet<String>,
    pub(crate) functions: HashSet<String>,
    pub(crate) classes: HashSet<String>,
    /// The names and keywords in its code.
    pub(crate) names: HashSet<String>,
    /// The words in its strings.
    quoted: HashSet<String>,
}

impl Outline {
    pub fn of(path: &str, text: &str, syntax: Syntax) -> Self {
        let mut outline = Self { syntax, path: path.to_lowercase(), ..Self::default() };
        match Tree::parse(text.as_bytes(), syntax) {
            Some(tree) => outline.read_tree(&tree),
            None => outline.read_words(text),
        }
        outline
    }

    fn read_tree(&mut self, tree: &Tree) {
        let tokens: Vec<_> = tree.tokens().collect();
        // `main` is looked for among the tokens, so that a file with a syntax error is still taken for the program, and
        // gets CE.
        let is_main = |at: usize| {
            let is_member = at > 0 && tokens[at - 1].is(".");
            tokens[at].is_any(self.syntax.0.files.main_functions) && tokens[at + 1].is("(") && !is_member
        };
        self.has_main = self.syntax.starts_at_main().then(|| (0..tokens.len().saturating_sub(1)).any(is_main));
        for import in tree.imports() {
            self.imports.insert(import.path.trim_start_matches(['.', '/']).to_lowercase());
        }
        for node in tree.nodes() {
            let defined = || node.defined_name().map(|name| name.text().into_owned());
            match node.kind() {
                Kind::Function => self.functions.extend(defined()),
                Kind::Class => self.classes.extend(defined()),
                Kind::Name | Kind::Keyword => _ = self.names.insert(node.text().into_owned()),
                Kind::String => self.quoted.extend(words(&node.text())),
                _ if node.has(Tag::MacroBody) => self.names.extend(words(&node.text())),
                _ => {}
            }
        }
    }

    fn read_words(&mut self, text: &str) {
        self.names = words(text).collect();
        self.has_main = self.syntax.starts_at_main().then(|| self.names.contains("main"));
        // Without a grammar, any name in the file may be one that it defines.
        self.functions.clone_from(&self.names);
        for line in text.to_lowercase().lines().filter(|line| !line.trim_start().starts_with(['#', '/', '-'])) {
            if words(line).any(|word| IMPORT_WORDS.contains(&word.as_str())) {
                self.imports.extend(words(line));
            }
        }
    }

    /// The file's name, without folders and suffix.
    pub(crate) fn module(&self) -> &str {
        paths::file_name(source::stem(&self.path))
    }

    /// Whether the file asks for another file by its whole name, as `#include` does.
    pub fn includes(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        path != self.path && paths::tails(&path).any(|tail| self.imports.contains(tail))
    }

    pub(crate) fn imports(&self, other: &Self) -> bool {
        let module = source::stem(&other.path);
        let folder = other.syntax.0.files.folder_module.and_then(|name| module.strip_suffix(name)?.strip_suffix('/'));
        // `#include <vector>` does not ask for `vector.cpp`.
        let modules = [Some(module), folder].into_iter().flatten().filter(|_| !self.syntax.has_headers());
        other.path != self.path && modules.chain([other.path.as_str()]).any(|path| self.includes(path))
    }

    /// Whether the file imports the other file, or uses a function or class of that one's which it lacks itself.
    pub fn uses(&self, other: &Self) -> bool {
        let shares_names = self.has_main.is_some();
        self.imports(other)
            || shares_names && other.functions.iter().chain(&other.classes).any(|name| self.borrows(name))
    }

    pub(crate) fn mentions(&self, other: &Self) -> bool {
        let mut words = self.names.iter().chain(&self.quoted);
        !std::ptr::eq(self, other) && words.any(|word| word.to_lowercase() == other.module())
    }

    /// Whether the file has the name of one of the other's classes in a string, as reflection does.
    pub(crate) fn quotes(&self, other: &Self) -> bool {
        !other.classes.is_disjoint(&self.quoted)
    }

    pub(crate) fn defines(&self, name: &str) -> bool {
        self.functions.contains(name) || self.classes.contains(name)
    }

    /// Whether the file uses a name that it does not define itself.
    pub(crate) fn borrows(&self, name: &str) -> bool {
        self.names.contains(name) && !self.defines(name)
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let parts = text.split(|character: char| !character.is_alphanumeric() && character != '_');
    parts.filter(|word| !word.is_empty()).map(str::to_owned)
}

/// For each file, whether a program can start there.
pub fn entry_points(files: &[Outline]) -> Vec<bool> {
    let is_imported = |file: &Outline| {
        file.syntax.0.files.package_marker == Some(file.module()) || files.iter().any(|other| other.imports(file))
    };
    // Where each class may have a `main`, that of a class which another program uses is only for trying it out.
    let is_part = |file: &Outline| {
        let uses_class = |from: &Outline, to: &Outline| to.classes.iter().any(|class| from.borrows(class));
        let is_user =
            |other: &Outline| other.has_main == Some(true) && uses_class(other, file) && !uses_class(file, other);
        let is_unique = || files.iter().filter(|other| !other.classes.is_disjoint(&file.classes)).count() == 1;
        file.syntax.0.files.name_after_classes.is_some() && files.iter().any(is_user) && is_unique()
    };
    files.iter().map(|file| file.has_main.map_or_else(|| !is_imported(file), |has| has && !is_part(file))).collect()
}

/// Two files that define the same classes, or with no class the same functions, and so are not parts of one program.
pub fn two_versions(files: &[Outline]) -> Option<(usize, usize)> {
    let definitions = |file: &Outline| -> Option<Vec<String>> {
        let names = if file.classes.is_empty() { &file.functions } else { &file.classes };
        let names: Vec<String> = names.iter().filter(|name| *name != "main").cloned().sorted().collect();
        (!names.is_empty() && file.syntax.has_grammar()).then_some(names)
    };
    let mut seen = HashMap::new();
    files.iter().enumerate().find_map(|(index, file)| Some((seen.insert(definitions(file)?, index)?, index)))
}

/// The file that one program starts from, unless that is in doubt.
pub fn entry(files: &[Outline]) -> Option<usize> {
    let starts = entry_points(files);
    let signs: [&dyn Fn(usize) -> bool; 4] = [
        &|index| files[index].module() == "__main__",
        &|index| files[index].module().trim_matches('_') == "main",
        &|index| starts[index],
        &|index| !files.iter().any(|other| other.mentions(&files[index])),
    ];
    let mut candidates: Vec<usize> = (0..files.len()).collect();
    for sign in signs {
        if candidates.iter().any(|index| sign(*index)) {
            candidates.retain(|index| sign(*index));
        }
    }
    (candidates.len() == 1).then(|| candidates[0])
}

/// For each file, whether it is one of `roots`, or one of those needs it. In doubt it is needed.
pub fn needed(files: &[Outline], roots: &[usize]) -> Vec<bool> {
    let mut found: Vec<bool> = (0..files.len()).map(|index| roots.contains(&index)).collect();
    let mut pending = roots.to_vec();
    while let Some(from) = pending.pop() {
        for (to, is_found) in found.iter_mut().enumerate() {
            if !*is_found && (files[from].syntax.0.files.needs)(&files[from], &files[to]) {
                *is_found = true;
                pending.push(to);
            }
        }
    }
    // Where files are linked by name, a program either stands alone, or is a project that takes all the others.
    if files[0].syntax.has_headers() && found.iter().filter(|is_found| **is_found).count() > roots.len() {
        found.fill(true);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::tests::*;

    fn outlines(files: &[(&str, &str)]) -> Vec<Outline> {
        let syntax = |path: &str| match path.to_lowercase().trim_end_matches(".txt").rsplit('.').next().unwrap() {
            "c" => C,
            "cpp" | "h" => CPP,
            "java" => JAVA,
            "py" => PYTHON,
            "js" => JAVASCRIPT,
            _ => Syntax::default(),
        };
        files.iter().map(|(path, text)| Outline::of(path, text, syntax(path))).collect()
    }

    #[track_caller]
    fn assert_needs(files: &[(&str, &str)], expected: &[bool]) {
        assert_eq!(needed(&outlines(files), &[0]), expected, "{files:?}");
    }

    #[test]
    fn a_helper_is_no_entry_point() {
        let files = [
            ("a.CPP", "int _tmain (int n) {}", true),
            ("b.c", "// int main() {\nint domain(void);", false),
            ("old.c", "/*\nint main() {}\n*/ char *s = \"main()\";", false),
            ("gnu.c", "int\nmain\n(void) {}", true),
            ("bare.c", "main() { puts(\"a\") ", true),
            ("C.java.txt", "static void main(String[] a)", true),
            ("run.py", "from shapes import draw", true),
            ("draw.py", "# import run\nprint('import run')", true),
            ("shapes.py", "def main(): pass", false),
            ("x.js", "const y = require('./my-lib.js')", true),
            ("my-lib.js", "", false),
            ("solve.pl", "use Helper;", true),
            ("Helper.pm", "sub solve {}", false),
        ];
        let found = entry_points(&outlines(&files.map(|(path, text, _)| (path, text))));
        assert_eq!(found, files.map(|(.., starts)| starts));
    }

    #[test]
    fn the_entry_is_called_main_or_imported_by_none() {
        assert_eq!(entry(&outlines(&[("a.py", "import Main"), ("Main.py", "")])), Some(1));
        assert_eq!(entry(&outlines(&[("lib.py", "def solve(): pass"), ("solve.py", "import lib")])), Some(1));
        assert_eq!(entry(&outlines(&[("b.py", ""), ("a.py", "exec(open('b.py').read())")])), Some(1));
        assert_eq!(entry(&outlines(&[("a.py", ""), ("b.py", "")])), None);
    }

    #[test]
    fn a_c_program_stands_alone_or_takes_the_project() {
        let other = ("b.cpp", "int size; int B::draw(int n) const { if (n) printf(\"\"); for (;;) {} }");
        for (main, is_project) in [
            ("int size; int main() { if (size) printf(\"draw\"); }", false),
            ("int draw(int n) { return n; } int main() { draw(1); }", false),
            ("int main() { return x ? draw(1) : 0; }", true),
            ("#define GO draw(1)\nint main() { GO; }", true),
            ("extern int size; int main() {}", true),
            ("#include \"lib/C.h\"\nint main() {}", true),
        ] {
            assert_needs(&[("a.cpp", main), other, ("lib/c.h", "")], &[true, is_project, is_project]);
        }
    }

    #[test]
    fn classes_and_modules_are_followed_by_name() {
        let java = [
            ("Main.java", "class Node {} class Main { Node n; Shape s; /* Old */ }"),
            ("Shape-1.java", "record Shape(Side s) {}"),
            ("Side.java", "enum Side {}"),
            ("Node.java", "class Node {}"),
            ("Old.java", "class Old {"),
        ];
        assert_needs(&java, &[true, true, true, false, false]);
        let python =
            [("a.py", "import lib"), ("lib/__init__.py", "from . import b"), ("lib/b.py", ""), ("c.py", "import b")];
        assert_needs(&python, &[true, true, true, false]);
    }
}
