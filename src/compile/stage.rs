//! Decides what kind of program a source is, and lays out a repaired copy for the compiler.

use super::{
    format::{self, Format},
    java, lexer,
    repair::repair,
    wine,
};
use crate::{
    config::{Command, Config, Language, Syntax},
    diagnostic::Diagnostic,
    source::{self, Source, SourceFile},
};
use memchr::memmem;
use std::borrow::Cow;

#[expect(clippy::large_enum_variant, reason = "one is made per source and taken apart at once")]
pub enum Kind<'a> {
    Native(&'a SourceFile),
    Source(Cow<'a, Language>),
}

/// A single file goes by its content before its name. Among several, sources win over binaries.
pub fn identify<'a>(source: &'a Source, config: &'a Config) -> Result<Kind<'a>, Diagnostic> {
    let texts = || source.files.iter().filter(|file| format::of(&file.bytes) == Format::Other);
    let mut languages: Vec<&Language> = texts().filter_map(|file| Some(config.language_of(&file.path)?.0)).collect();
    languages.sort_by_key(|language| &language.name);
    languages.dedup_by_key(|language| &language.name);
    if languages.iter().any(|language| language.syntax == Syntax::Cpp) {
        languages.retain(|language| language.syntax != Syntax::C);
    }
    let name = &source.name;
    match (&languages[..], &source.files[..]) {
        ([language], _) => Ok(Kind::Source(Cow::Borrowed(language))),
        ([], [only]) => match (format::of(&only.bytes), format::interpreter(&only.bytes)) {
            (Format::Native, _) => Ok(Kind::Native(only)),
            (Format::Foreign(_), _) if wine::is_needed_for(&only.bytes) => Ok(Kind::Native(only)),
            (Format::Foreign(what), _) => {
                Err(Diagnostic::new(format!("{name} is {what}, which cannot run on this host"))
                    .fix("hand in its source instead, or build it here"))
            }
            (Format::Other, Some(interpreter)) => Ok(Kind::Source(script_language(interpreter, config))),
            (Format::Other, None) => Err(unknown_language(source, config)),
        },
        ([], _) => Err(unknown_language(source, config)),
        (several, _) => {
            let names: Vec<&str> = several.iter().map(|language| language.name.as_str()).collect();
            Err(Diagnostic::new(format!("{name} mixes languages: {}", names.join(", "))).fix("hand in one program"))
        }
    }
}

fn unknown_language(source: &Source, config: &Config) -> Diagnostic {
    let suffixes: Vec<String> =
        config.languages.iter().filter_map(|language| Some(format!(".{}", language.extensions.first()?))).collect();
    let is_empty = source.files.iter().all(|file| file.bytes.is_empty());
    let what = if is_empty { "is empty" } else { "is neither an executable nor source code in a known language" };
    Diagnostic::new(format!("{} {what}", source.name)).fix(format!("source files end in {}", suffixes.join(", ")))
}

/// The configured language that runs with this interpreter, or else a plain one.
fn script_language(mut interpreter: Vec<String>, config: &Config) -> Cow<'_, Language> {
    let runs_it = |language: &&Language| language.run.0[0].split('|').any(|name| name == interpreter[0]);
    if let Some(language) = config.languages.iter().find(runs_it) {
        return Cow::Borrowed(language);
    }
    let name = interpreter[0].clone();
    interpreter.push("{program}/{main}".into());
    Cow::Owned(Language { name, run: Command(interpreter), ..Language::default() })
}

pub struct Staged {
    pub files: Vec<SourceFile>,
    /// The files to name to the compiler.
    pub sources: Vec<String>,
    /// The file to start from, or in Java the class. None when Java has no such class.
    pub main: Option<String>,
    pub notes: Vec<String>,
}

pub fn stage(source: &Source, language: &Language, config: &Config) -> Result<Staged, Diagnostic> {
    let is_alone = source.files.len() == 1;
    let (mut code, mut others, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for file in source.files.iter().filter(|file| format::of(&file.bytes) == Format::Other) {
        let suffix = config.language_of(&file.path).map(|(_, suffix)| suffix);
        let is_code = is_alone || suffix.is_some();
        let is_header = [".h", ".hpp", ".hh", ".hxx"].iter().any(|suffix| file.path.to_lowercase().ends_with(suffix));
        let mut bytes = file.bytes.clone();
        if is_code || is_header {
            let repaired = repair(&bytes, language.syntax);
            notes.extend(
                repaired.notes.into_iter().map(|note| if is_alone { note } else { format!("{}: {note}", file.path) }),
            );
            bytes = repaired.text.into();
        }
        let path = match suffix.or(language.extensions.first().map(String::as_str)) {
            Some("js") if is_alone && is_es_module(&bytes, language) => "main.mjs".to_owned(),
            Some(suffix) if is_alone => format!("main.{suffix}"),
            None if is_alone => "main".to_owned(),
            Some(suffix) if is_code => format!("{}.{suffix}", stem(&file.path)),
            _ => file.path.clone(),
        };
        if is_code { &mut code } else { &mut others }.push(SourceFile { path, bytes });
    }

    let main =
        if language.syntax == Syntax::Java {
            let layout = java::layout(&code);
            code.iter_mut().zip(layout.file_names).for_each(|(file, name)| file.path = name);
            let renamed = layout.main_class.as_ref().filter(|class| *class != "Main");
            notes.extend(renamed.map(|class| {
                format!("The class with `main` is `{class}`; most judges insist on `Main`, in no package.")
            }));
            layout.main_class
        } else if language
            .compile
            .iter()
            .chain([&language.run])
            .flat_map(|command| &command.0)
            .any(|word| word.contains("{main}"))
        {
            Some(as_argument(&entry_point(source, &code)?.path))
        } else {
            Some(String::new())
        };
    let is_included = |file: &SourceFile| {
        let directive = format!("#include \"{}\"", file.path);
        code.iter().any(|other| other.path != file.path && memmem::find(&other.bytes, directive.as_bytes()).is_some())
    };
    let sources = code.iter().filter(|file| !is_included(file)).map(|file| as_argument(&file.path)).collect();
    code.extend(others);
    Ok(Staged { files: code, sources, main, notes })
}

/// Under the name `.js`, old versions of node refuse such a file, and newer ones do not check its syntax.
fn is_es_module(text: &[u8], language: &Language) -> bool {
    language.extensions.iter().any(|suffix| suffix == "mjs")
        && matches!(&lexer::code(text, language.syntax)[..], [first, second, ..] if first.is("import") && !second.is("("))
}

/// The path without its language's suffix, or a `.txt` after that.
fn stem(path: &str) -> &str {
    match path.trim_end().rsplit_once('.') {
        Some((rest, suffix)) if suffix.eq_ignore_ascii_case("txt") => stem(rest),
        Some((rest, _)) => rest,
        None => path,
    }
}

/// Keeps a file's name from passing for a flag or a list of flags.
fn as_argument(path: &str) -> String {
    if path.starts_with(['-', '@']) { format!("./{path}") } else { path.to_owned() }
}

/// The only file, the one called `main`, or the only one that no other mentions.
fn entry_point<'a>(source: &Source, code: &'a [SourceFile]) -> Result<&'a SourceFile, Diagnostic> {
    let module = |file: &'a SourceFile| stem(&file.path).rsplit('/').next().unwrap_or_default();
    let mut candidates: Vec<&SourceFile> = code.iter().filter(|file| source::is_main(module(file))).collect();
    if candidates.iter().any(|file| module(file) == "__main__") {
        candidates.retain(|file| module(file) == "__main__");
    } else if candidates.is_empty() {
        let mentions = |other: &SourceFile, name: &str| {
            String::from_utf8_lossy(&other.bytes)
                .split(|character: char| !character.is_alphanumeric() && character != '_')
                .any(|word| word == name)
        };
        let is_used =
            |file: &'a SourceFile| code.iter().any(|other| other.path != file.path && mentions(other, module(file)));
        candidates = code.iter().filter(|file| module(file) != "__init__" && !is_used(file)).collect();
    }
    match candidates[..] {
        [only] => Ok(only),
        _ => {
            let names: Vec<&str> = code.iter().map(|file| file.path.as_str()).take(10).collect();
            Err(Diagnostic::new(format!("{} could start in any of {}", source.name, names.join(", ")))
                .fix("call that file `main`"))
        }
    }
}
