//! Decides what kind of program a source is, and lays out a repaired copy for the compiler.

mod additions;

pub(super) use additions::JointBuild;

use super::{
    format::{self, Format},
    repair::repair,
};
use crate::{
    config::{Config, Language},
    harness::{Harnessed, Staged},
    syntax::{Outline, outline},
};
use grade_base::{
    diagnostic::Diagnostic,
    paths,
    source::{self, Source, SourceFile},
};
use itertools::Itertools;
use std::borrow::Cow;

#[expect(clippy::large_enum_variant, reason = "one is made per source and taken apart at once")]
pub(super) enum Kind<'a> {
    Native(&'a SourceFile),
    Source(Cow<'a, Language>),
}

/// A single file goes by its content before its name. Among several, sources win over binaries.
pub(super) fn identify<'a>(source: &'a Source, config: &'a Config) -> Result<Kind<'a>, Diagnostic> {
    let texts = || source.files.iter().filter(|file| format::of(&file.bytes) == Format::Other);
    let mut languages: Vec<&Language> = texts().filter_map(|file| Some(config.language_of(&file.path)?.0)).collect();
    languages.sort_by_key(|language| &language.name);
    languages.dedup_by_key(|language| &language.name);
    let found = languages.clone();
    languages.retain(|language| {
        found.iter().all(|other| other.syntax == language.syntax || !other.syntax.compiles(language.syntax))
    });
    let name = &source.name;
    match (&languages[..], &source.files[..]) {
        ([language], _) => Ok(Kind::Source(Cow::Borrowed(language))),
        ([], [only]) => match (format::of(&only.bytes), format::interpreter(&only.bytes)) {
            (Format::Native, _) => Ok(Kind::Native(only)),
            (Format::Foreign(_), _) if format::needs_wine(&only.bytes) => Ok(Kind::Native(only)),
            (Format::Foreign(what), _) => {
                Err(Diagnostic::new(format!("{name} is {what}, which cannot run on this host"))
                    .fix("hand in its source instead, or build it here"))
            }
            (Format::Other, Some(interpreter)) => Ok(Kind::Source(script_language(interpreter, config))),
            (Format::Other, None) => Err(unknown_language(source, config)),
        },
        ([], _) => Err(unknown_language(source, config)),
        (several, _) => {
            let names = several.iter().map(|language| &language.name).join(", ");
            Err(Diagnostic::new(format!("{name} mixes languages: {names}")).fix("hand in one program"))
        }
    }
}

/// The source with a suffix that two languages claim, such as `.C`, read as the other one's.
pub fn other_reading(source: &Source, config: &Config) -> Option<Source> {
    let mut renamed = source.clone();
    for language in &config.languages {
        let Some(contested) = language.syntax.0.files.contested_suffix else { continue };
        let paths = renamed.files.iter_mut().map(|file| &mut file.path).chain(&mut renamed.entry);
        for path in paths.filter(|path| path.rsplit_once('.').is_some_and(|(_, suffix)| suffix == contested)) {
            *path = format!("{}.{}", source::stem(path), language.extensions.first()?);
        }
    }
    (renamed.digest() != source.digest()).then_some(renamed)
}

fn unknown_language(source: &Source, config: &Config) -> Diagnostic {
    let suffixes = config.languages.iter().filter_map(|language| language.extensions.first()).join(", .");
    let is_empty = source.files.iter().all(|file| file.bytes.is_empty());
    let what = if is_empty { "is empty" } else { "is neither an executable nor source code in a known language" };
    Diagnostic::new(format!("{} {what}", source.name)).fix(format!("source files end in .{suffixes}"))
}

/// The configured language that runs with this interpreter, or else a plain one.
fn script_language(mut interpreter: Vec<String>, config: &Config) -> Cow<'_, Language> {
    let runs_it = |language: &&Language| language.run.command.0[0].split('|').any(|name| name == interpreter[0]);
    if let Some(language) = config.languages.iter().find(runs_it) {
        return Cow::Borrowed(language);
    }
    let name = interpreter[0].clone();
    interpreter.push("{program}/{main}".into());
    Cow::Owned(Language::bare(&name, interpreter))
}

pub(super) fn stage(source: &Source, language: &Language, config: &Config) -> Result<Staged, Diagnostic> {
    match &source.additions {
        Some(additions) => JointBuild::new(source, additions, language, config).stage(true),
        None => stage_files(source, language, config, true),
    }
}

/// `is_started` is false where a driver starts in the program's place.
fn stage_files(source: &Source, language: &Language, config: &Config, is_started: bool) -> Result<Staged, Diagnostic> {
    let is_alone = source.files.len() == 1;
    let mut code = Vec::new();
    let mut others = Vec::new();
    let mut notes = Vec::new();
    let mut entry = None;
    for file in source.files.iter().filter(|file| format::of(&file.bytes) == Format::Other) {
        let is_code = is_alone || config.language_of(&file.path).is_some();
        let mut copy = file.clone();
        if let Some(Err(reason)) = language.syntax.extract(&file.path, &file.bytes) {
            return Err(Diagnostic::new(format!("cannot read {}: {reason}", file.path)));
        }
        if is_code || language.syntax.is_header(&file.path) {
            let repaired = repair(&file.bytes, language.syntax);
            let name = if is_alone { String::new() } else { format!("{}: ", file.path) };
            notes.extend(repaired.notes.iter().map(|note| format!("{name}{note}")));
            copy.bytes = repaired.text.into();
        }
        if source.entry.as_ref() == Some(&file.path) {
            entry = Some(code.len());
        }
        if is_code { &mut code } else { &mut others }.push(copy);
    }

    let main = if let Some(name_after_classes) = language.syntax.0.files.name_after_classes {
        let (class, note) = name_after_classes(&mut code, entry);
        notes.extend(note.filter(|_| is_started));
        class
    } else {
        for file in &mut code {
            file.path = compiled_name(file, is_alone, language, config);
        }
        if language.names_its_main() {
            let entry = &code[entry.map_or_else(|| choose_entry(source, &code, language), Ok)?];
            Some(as_argument(&entry.path))
        } else {
            Some(String::new())
        }
    };
    let sources = compiled_apart(&code, &others, language);
    let is_data =
        |file: &&SourceFile| !language.syntax.is_header(&file.path) && !language.syntax.is_manifest(&file.path);
    let working_files: Vec<SourceFile> = others.iter().filter(is_data).chain(&source.data).cloned().collect();
    let has = |text: &str| code.iter().any(|file| file.contains(text));
    let names = |file: &SourceFile| has(source::stem(paths::file_name(&file.path)));
    let harnessed = Harnessed { reads_files: working_files.iter().any(names), working_files, ..Harnessed::default() };
    let companions = language.build.companions.iter().filter(|companion| companion.when.iter().any(|text| has(text)));
    others.extend(companions.map(|companion| SourceFile::new(&companion.path, companion.text.clone())));
    code.extend(others);
    let mut staged = Staged { files: code, sources, main, notes, harnessed };
    (language.syntax.0.files.finish_staging)(&mut staged, language);
    add_absent(&mut staged.files, &source.data);
    Ok(staged)
}

/// Adds the files whose paths are free.
fn add_absent(files: &mut Vec<SourceFile>, more: &[SourceFile]) {
    for file in more {
        if files.iter().all(|other| other.path != file.path) {
            files.push(file.clone());
        }
    }
}

/// A single file gets a fixed name, and any other its language's spelling of the suffix.
fn compiled_name(file: &SourceFile, is_alone: bool, language: &Language, config: &Config) -> String {
    let own_suffix = config.language_of(&file.path).map(|(_, suffix)| suffix);
    let own_suffix = own_suffix.filter(|_| !language.syntax.is_container(&file.path));
    match own_suffix.or(language.extensions.first().map(String::as_str)) {
        Some(suffix) if is_alone => format!("main.{suffix}"),
        Some(suffix) => format!("{}.{suffix}", source::stem(&file.path)),
        None => "main".to_owned(),
    }
}

fn outlines(code: &[SourceFile], language: &Language) -> Vec<Outline> {
    code.iter().map(|file| language.outline(&file.path, &String::from_utf8_lossy(&file.bytes))).collect()
}

fn choose_entry(source: &Source, code: &[SourceFile], language: &Language) -> Result<usize, Diagnostic> {
    if code.len() == 1 {
        return Ok(0);
    }
    outline::entry(&outlines(code, language)).ok_or_else(|| {
        let names = code.iter().map(|file| &file.path).take(10).join(", ");
        Diagnostic::new(format!("{} could start in any of {names}", source.name)).fix("call that file `main`")
    })
}

/// The files to name to the compiler: all but those that another brings in with `#include`.
fn compiled_apart(code: &[SourceFile], others: &[SourceFile], language: &Language) -> Vec<String> {
    let headers = others.iter().filter(|file| language.syntax.is_header(&file.path));
    let may_include = code.len() > 1 && language.syntax.has_headers();
    let all: Vec<SourceFile> = code.iter().chain(headers).filter(|_| may_include).cloned().collect();
    let outlines = outlines(&all, language);
    let is_included = |file: &&SourceFile| outlines.iter().any(|outline| outline.includes(&file.path));
    code.iter().filter(|file| !is_included(file)).map(|file| as_argument(&file.path)).collect()
}

/// Keeps a file's name from passing for a flag or a list of flags.
fn as_argument(path: &str) -> String {
    if path.starts_with(['-', '@']) { format!("./{path}") } else { path.to_owned() }
}
