//! What part a file plays in a program, told without compiling it.

use super::paths;
use grade_base::{source, text};
use grade_lang::{
    compile::format::{self, Format},
    config::Config,
    syntax::{Outline, Syntax},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Source,
    Header,
    Executable,
}

pub(super) fn role(config: &Config, name: &str, head: &[u8]) -> Option<Role> {
    if Syntax::of_header(name).is_some() {
        Some(Role::Header)
    } else if config.language_of(name).is_some() {
        Some(Role::Source)
    } else {
        let runs = format::of(head) != Format::Other;
        (runs && !Syntax::is_product(name)).then_some(Role::Executable)
    }
}

/// The name under which a lone source file is graded. It depends only on the content and the suffix, so identical files
/// can share a result that names neither student.
pub(super) fn neutral_name(path: &str, bytes: &[u8], config: &Config) -> String {
    let name = paths::file_name(path);
    let ending = name[source::stem(name).len()..].to_lowercase();
    let file = source::SourceFile { path: name.to_owned(), bytes: text::decode(bytes).text.into() };
    let stem = config.language_of(name).and_then(|(language, _)| language.syntax.significant_stem(&file));
    format!("{}{ending}", stem.unwrap_or("main"))
}

/// Whether two files can be parts of one program.
pub(super) fn are_akin(path: &str, other: &str, config: &Config) -> bool {
    let language = |path: &str| Some(config.language_of(path)?.0);
    let syntax = |path: &str| Syntax::of_header(path).or_else(|| Some(language(path)?.syntax));
    language(path).zip(language(other)).is_some_and(|(own, its)| own.name == its.name)
        || syntax(path).zip(syntax(other)).is_some_and(|(own, its)| own.links_with(its))
}

pub(super) fn outline(path: &str, bytes: &[u8], config: &Config) -> Outline {
    let text = text::decode(bytes).text;
    match config.language_of(path) {
        Some((language, _)) => language.outline(path, &text),
        None => Outline::of(path, &text, Syntax::of_header(path).unwrap_or_default()),
    }
}

/// Whether the file is a student's own unit test. That is no part of the program, and would not build without its
/// framework.
pub(super) fn is_unit_test(path: &str, bytes: &[u8]) -> bool {
    path.to_lowercase().contains("test") && Syntax::all().any(|syntax| syntax.uses_test_framework(bytes))
}
