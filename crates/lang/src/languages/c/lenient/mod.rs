//! Finds the habits of Visual Studio and Turbo C, and makes up for them under `--lenient`.

use super::{grammar::macros_as_functions, misspelt::meant_header};
use crate::{
    compile::{
        Habits,
        lenient::{Supplies, ToleratedExit},
    },
    languages::Repairs,
    syntax::{Syntax, Tree},
};
use grade_base::{
    source::{Source, SourceFile},
    text::escape,
};
use itertools::Itertools;

const FOLDER: &str = "grade-lenient";
/// Visual Studio has these, and other compilers do not.
const WINDOWS_FUNCTIONS: [&str; 10] =
    ["scanf_s", "fscanf_s", "sscanf_s", "printf_s", "sprintf_s", "gets_s", "strcpy_s", "strcat_s", "fopen_s", "gets"];
const WINDOWS_HEADERS: [&str; 7] =
    ["conio.h", "stdafx.h", "pch.h", "windows.h", "tchar.h", "targetver.h", "sdkddkver.h"];

pub(super) const REPAIRS: Repairs = Repairs {
    has_byte_characters: true,
    find_habits,
    supplies: |habits, source| supplies(habits, source, None),
    tolerated_exit: |habits| {
        let note = "`--lenient` ignores the exit code of `void main`.";
        habits.main_returns_nothing.then_some(ToleratedExit { note, is_shown_by: |_, _| true })
    },
    rejection_note: header_note,
    ..Repairs::DEFAULT
};

fn find_habits(tree: &Tree, habits: &mut Habits) {
    for import in &habits.imports {
        let is_for_windows = WINDOWS_HEADERS.iter().any(|name| import.eq_ignore_ascii_case(name));
        if is_for_windows && !habits.unportable_imports.contains(import) {
            habits.unportable_imports.push(import.clone());
        }
    }
    let macros = macros_as_functions(tree);
    let macros = Tree::parse(&macros, tree.syntax);
    // By tokens, as these programs often do not fit the grammar.
    for (first, second, third) in tree.tokens().chain(macros.iter().flat_map(Tree::tokens)).tuple_windows() {
        let function = WINDOWS_FUNCTIONS.into_iter().find(|name| first.is(name) && second.is("("));
        habits.unportable_functions.extend(function.filter(|name| !habits.unportable_functions.contains(name)));
        habits.main_returns_nothing |= first.is("void") && second.is("main") && third.is("(");
        habits.pauses_by_command |= first.is("system") && third.unquoted().to_lowercase().starts_with("pause");
    }
}

/// `void_main` has the flags that make the compiler accept `void main`, if it needs any.
pub(crate) fn supplies(habits: &Habits, source: &Source, void_main: Option<&[&str]>) -> Option<Supplies> {
    let mut names: Vec<String> = habits.unportable_functions.iter().map(|name| name.to_string()).collect();
    names.extend(habits.unportable_imports.clone());
    let header = |name: &str, text: &str| SourceFile::new(format!("{FOLDER}/{name}"), text.to_owned());
    let mut files = vec![header("functions.h", include_str!("functions.h"))];
    let mut flags = vec![format!("-I{FOLDER}"), "-include".to_owned(), format!("{FOLDER}/functions.h")];
    for name in &habits.unportable_imports {
        files.push(header(name, if name.eq_ignore_ascii_case("conio.h") { include_str!("conio.h") } else { "" }));
    }
    for written in &habits.imports {
        if let Some(real) = meant_header(written, &source.files).filter(|_| !names.contains(written)) {
            files.push(header(written, &format!("#include <{real}>\n")));
            flags.push("-idirafter.".to_owned());
            names.push(written.clone());
        }
    }
    if let Some(more) = void_main.filter(|_| habits.main_returns_nothing) {
        names.push("void main".into());
        flags.extend(more.iter().map(|flag| flag.to_string()));
    }
    let note = format!("`--lenient` made up for `{}`, which a judge would refuse.", names.join("`, `"));
    (!names.is_empty()).then_some(Supplies { files, flags, note })
}

/// For a program that did not compile, because it names a header as only Windows or macOS would find it.
fn header_note(syntax: Syntax, source: &Source, log: &str) -> Option<String> {
    let is_blamed = |name: &&String| log.lines().any(|line| line.contains("fatal error: ") && line.contains(*name));
    let imports = Habits::of(syntax, source).imports;
    let (written, real) =
        imports.iter().filter(is_blamed).find_map(|name| Some((name, meant_header(name, &source.files)?)))?;
    Some(format!(
        "Write `{}` in place of `{}`: here a header's name must match exactly. `--lenient` accepts it as it is.",
        escape(real),
        escape(written)
    ))
}
