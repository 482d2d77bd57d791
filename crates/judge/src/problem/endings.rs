//! The file endings of languages, by the names that ICPC and Polygon packages give them.

use grade_base::source::Source;
use grade_lang::{config::Language, syntax::Syntax};

/// Gives a program of one file the ending of the language that its package says it is in.
pub(super) fn rename(source: &mut Source, language: &str) {
    if let [only] = &mut source.files[..] {
        let stem = only.path.rsplit_once('.').map_or(only.path.as_str(), |(stem, _)| stem);
        only.path = format!("{stem}.{}", endings_of(language)[0]);
    }
}

pub(super) fn endings_of(code: &str) -> Vec<String> {
    // These languages are not built in, and may be added in `grader.yaml`.
    let name = match Syntax::name_for_package_code(code).unwrap_or(code) {
        "python2" => "py2",
        "bash" => "sh",
        "julia" => "jl",
        "ocaml" => "ml",
        "perl" | "prolog" => "pl",
        other => other,
    };
    let built_in = Language::built_in().iter().find(|language| language.name == name);
    built_in.map_or_else(|| vec![name.to_owned()], |language| language.extensions.clone())
}

/// The built-in language that has the file's ending.
pub(super) fn syntax_of(path: &str) -> Option<Syntax> {
    Language::with_suffix(path.rsplit_once('.')?.1).map(|language| language.syntax)
}
