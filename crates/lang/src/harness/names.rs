//! Gives a submission's files the names that the author's code knows them by.

use crate::syntax::{Kind, Syntax, Tree};
use grade_base::{
    paths::{file_name, folder},
    source::{self, SourceFile},
};
use regex_lite::Regex;
use std::{collections::HashSet, sync::LazyLock};

/// What browsers, file managers and an LMS add to a second file of the same name.
static COPY_MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)( ?\(\d+\)|\[\d+\]|[ _-]\d+|( -)? copy)$").expect("the pattern is valid"));

/// The author's side of a build, in the submission's language.
pub(crate) struct Authored<'a> {
    pub syntax: Syntax,
    /// The language's usual file suffix.
    pub suffix: &'a str,
    /// The provided files and the tests.
    pub files: &'a [SourceFile],
    /// The files of an accepted solution, if there is one.
    pub model: &'a [SourceFile],
}

impl Authored<'_> {
    /// Renames the files, and drops those that the author's replace. `is_code` tells a source by its path.
    pub(crate) fn restore_names(&self, files: &mut Vec<SourceFile>, is_code: impl Fn(&str) -> bool) {
        let mut known: Vec<String> = self.files.iter().chain(self.model).map(|file| file.path.clone()).collect();
        for tree in self.files.iter().chain(files.iter()).filter_map(|file| Tree::parse(&file.bytes, self.syntax)) {
            known.extend(tree.imports().iter().map(|import| self.file_for(&import.path)));
        }
        let is_alone = files.len() == 1;
        for index in 0..files.len() {
            let is_free = |name: &&String| files.iter().all(|file| file.path != **name);
            let path = &files[index].path;
            let original = known.iter().filter(is_free).find(|name| is_copy_of(path, name));
            if let Some(name) = original.filter(|_| !known.contains(path)) {
                files[index].path = name.clone();
            }
        }
        // Whatever a lone file is called, it is the submission and no copy of the author's.
        let is_replaced =
            |file: &SourceFile| self.files.iter().any(|own| is_copy_of(file_name(&file.path), file_name(&own.path)));
        if !is_alone {
            files.retain(|file| !is_replaced(file));
        }
        let code: Vec<usize> = (0..files.len()).filter(|index| is_alone || is_code(&files[*index].path)).collect();
        if let [only] = code[..] {
            let fallback = is_replaced(&files[only]).then(|| format!("submission.{}", self.suffix));
            if let Some(name) = self.lone_name(&files[only]).or(fallback) {
                files[only].path = name;
            }
        }
    }

    /// The provided file that a program starts from. A library may have a `main` too, but uses nothing of the submission.
    pub(crate) fn driver(&self, own: &[SourceFile]) -> Option<&SourceFile> {
        let solution = if self.model.is_empty() { own } else { self.model };
        let classes: HashSet<String> = solution.iter().flat_map(|file| class_names(file, self.syntax)).collect();
        self.files.iter().find(|file| {
            let Some(tree) = Tree::parse(&file.bytes, self.syntax) else { return false };
            if !self.syntax.starts_at_main() {
                let is_own = |path: String| own.iter().any(|module| module.path == path);
                return tree.imports().iter().any(|import| is_own(self.file_for(&import.path)));
            }
            let has_main = tree.definitions().iter().any(|definition| definition.name == "main");
            let has_own = class_names(file, self.syntax);
            let is_borrowed = |name: &str| classes.contains(name) && !has_own.contains(name);
            let uses_a_class = tree.tokens().any(|token| token.kind() == Kind::Name && is_borrowed(&token.text()));
            !tree.free_mains().is_empty() || has_main && uses_a_class
        })
    }

    fn file_for(&self, import: &str) -> String {
        let path = import.trim_start_matches("./");
        if file_name(path).contains('.') { path.to_owned() } else { format!("{path}.{}", self.suffix) }
    }

    /// The name by which the author's code asks for a submission of one file.
    fn lone_name(&self, own: &SourceFile) -> Option<String> {
        let defined = defined_names(self.model.first().unwrap_or(own), self.syntax);
        let mut best = None;
        for tree in self.files.iter().filter_map(|file| Tree::parse(&file.bytes, self.syntax)) {
            for import in tree.imports() {
                let name = self.file_for(&import.path);
                let is_local = import.path.starts_with("./") || import.path.ends_with(&format!(".{}", self.suffix));
                let is_model = self.model.iter().any(|file| file.path == name);
                let evidence =
                    (is_model, usize::from(is_local) + uses(&tree, &import.path, &defined), name == own.path);
                let is_provided = self.files.iter().any(|file| source::stem(&file.path) == source::stem(&name));
                let is_code = !self.syntax.is_header(&name) && !name.ends_with(".json");
                if (is_model || evidence.1 > 0) && is_code && !is_provided {
                    best = best.max(Some((evidence, name)));
                }
            }
        }
        best.map(|(_, name)| name).filter(|_| self.syntax.0.files.name_after_classes.is_none())
    }
}

/// Moves the folder that holds a namesake of one of the model's files to where the model has it, as `src/` often is.
pub(crate) fn align_folders(own: &mut [SourceFile], model: &[SourceFile]) -> Option<String> {
    if own.iter().any(|file| model.iter().any(|other| other.path == file.path)) {
        return None;
    }
    let (from, to) = model.iter().find_map(|other| {
        let namesake = own.iter().find(|file| file_name(&file.path) == file_name(&other.path))?;
        Some((folder(&namesake.path).to_owned(), folder(&other.path)))
    })?;
    for file in own {
        if let Some(rest) = file.path.strip_prefix(&from) {
            file.path = format!("{to}{rest}");
        }
    }
    None
}

/// Whether `path` is `original` in another case, with the marks of a copy, or behind a student's name.
fn is_copy_of(path: &str, original: &str) -> bool {
    let path = path.to_lowercase();
    let original = original.to_lowercase();
    let Some((wanted, suffix)) = original.rsplit_once('.') else { return path == original };
    let Some(mut stem) = path.trim_end_matches(".txt").strip_suffix(&format!(".{suffix}")) else {
        return path == original;
    };
    loop {
        // Canvas puts `name_ID_ID_` in front.
        let front = stem.strip_suffix(wanted).and_then(|front| front.strip_suffix('_'));
        if stem == wanted || front.is_some_and(|front| front.ends_with(|last: char| last.is_ascii_digit())) {
            return true;
        }
        match COPY_MARK.find(stem) {
            Some(mark) => stem = &stem[..mark.start()],
            None => return false,
        }
    }
}

/// The names of a file's functions and classes.
fn defined_names(file: &SourceFile, syntax: Syntax) -> HashSet<String> {
    let Some(tree) = Tree::parse(&file.bytes, syntax) else { return HashSet::new() };
    let definitions = tree.nodes().filter(|node| matches!(node.kind(), Kind::Function | Kind::Class));
    definitions.filter_map(|node| Some(node.defined_name()?.joined())).collect()
}

fn class_names(file: &SourceFile, syntax: Syntax) -> HashSet<String> {
    let Some(tree) = Tree::parse(&file.bytes, syntax) else { return HashSet::new() };
    let classes = tree.root().children().filter(|node| node.kind() == Kind::Class);
    classes.filter_map(|node| Some(node.defined_name()?.joined())).collect()
}

/// How many of the names a file takes from a module, as in `from jar import Jar`, `jar.Jar` or `from jar import *`.
fn uses(tree: &Tree, module: &str, names: &HashSet<String>) -> usize {
    let imports = tree.imports();
    let mut taken: HashSet<String> = imports
        .iter()
        .filter_map(|import| Some(import.path.strip_prefix(module)?.strip_prefix('/')?.to_owned()))
        .collect();
    let tokens: Vec<String> = tree.tokens().map(|token| token.text().into_owned()).collect();
    let mut aliases = vec![module];
    for three in tokens.windows(3).filter(|three| three[0] == module) {
        match (&three[1][..], &three[2][..]) {
            ("as", alias) => aliases.push(alias),
            ("import" | "::", "*") => taken.extend(tokens.iter().cloned()),
            _ => {}
        }
    }
    let members =
        tokens.windows(3).filter(|three| aliases.contains(&&three[0][..]) && matches!(&three[1][..], "." | "::"));
    taken.extend(members.map(|three| three[2].clone()));
    taken.intersection(names).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::tests::*;

    fn files(given: &[(&str, &str)]) -> Vec<SourceFile> {
        given.iter().map(|(path, text)| SourceFile { path: (*path).into(), bytes: text.to_string().into() }).collect()
    }

    fn restored(tests: &str, handed_in: &[(&str, &str)]) -> String {
        let own = files(&[("test_jar.py", tests), ("course.py", "")]);
        let model = files(&[("reference.py", "class Jar:\n def gcd(self): pass\ndef fill(): pass")]);
        let mut handed_in = files(handed_in);
        let authored = Authored { syntax: PYTHON, suffix: "py", files: &own, model: &model };
        authored.restore_names(&mut handed_in, |path| path.ends_with(".py"));
        handed_in.iter().map(|file| file.path.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn knows_a_copy_by_its_marks() {
        for path in
            ["jar (1).py", "Jar-1.PY", "jar(2) (1).py", "jar - Copy.py", "jar 2.py.txt", "sample_41_88_jar-1.py"]
        {
            assert!(is_copy_of(path, "jar.py"), "{path}");
        }
        for path in ["test_jar.py", "jar2.py", "jar.c", "ajar.py"] {
            assert!(!is_copy_of(path, "jar.py"), "{path}");
        }
    }

    #[test]
    fn a_lone_file_is_the_module_that_the_tests_use() {
        for tests in [
            "from math import gcd\nfrom jar import Jar, fill",
            "import os, jar as j\nj.Jar()",
            "from jar import *\nJar()",
        ] {
            assert_eq!(restored(tests, &[("homework 3.py", "")]), "jar.py", "{tests}");
        }
    }

    #[test]
    fn several_files_keep_their_own_names_and_lose_their_copies_of_the_author_s() {
        let handed_in = [("jar (1).py", "import lid"), ("lid-2.py", ""), ("course (1).py", ""), ("test_jar.py", "")];
        assert_eq!(restored("import jar", &handed_in), "jar.py lid.py");
    }
}
