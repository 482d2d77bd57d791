//! Builds any source: a submission, or one of a problem's own programs.

use super::{
    blame, compiler,
    drafts::OwnCode,
    executable::{Build, CompileError, Executable},
    format,
    habits::Habits,
    products,
    project::ProjectBuild,
    scripted,
    self_test::{compile_beside, retest, working_toolchain},
    stage::{self, Kind},
    version, wine,
};
use crate::{
    config::Language,
    embedded,
    harness::Staged,
    host::Host,
    toolchain::{Template, Toolchain},
};
use anyhow::{Result, bail};
use grade_base::{
    diagnostic::Diagnostic,
    source::{self, Source, SourceFile},
    text,
};
use std::cell::LazyCell;

/// A `Diagnostic` means that the source cannot be built on this host, through no fault in its code.
pub fn build(source: &Source, host: &Host) -> Result<Build> {
    if let Some(project) = ProjectBuild::of(source) {
        return project.build(source, host);
    }
    let language = match stage::identify(source, &host.config)? {
        Kind::Native(_) if source.additions.as_ref().is_some_and(|own| own.call.is_some() || own.tests.is_some()) => {
            let message = format!("{} is an executable, and this problem calls into a submission's code", source.name);
            bail!(Diagnostic::new(message).fix("hand in its source instead"))
        }
        Kind::Native(file) => return adopt(file, host).map(Build::Ready),
        Kind::Source(language) => language,
    };
    if let Some(index) = embedded::find(host.embedded, source, &language).filter(|_| source.additions.is_none()) {
        return stand_in(index, &language).map(Build::Ready);
    }
    let compile = |untested: &Toolchain| {
        _ = stage::stage(source, &language, &host.config).map(|staged| compile_with(untested, source, staged, host));
    };
    let toolchain = compile_beside(&language, host, compile)?;
    // Parsing a large header takes longer than finding its build in the cache.
    let own_code = LazyCell::new(|| OwnCode::of(source, &language, &host.config));
    if source.additions.as_ref().is_some_and(|additions| additions.call.is_some()) {
        own_code.iter().try_for_each(OwnCode::refuse_two_answers)?;
    }
    let staged = stage::stage(source, &language, &host.config)?;
    let files = staged.files.clone();
    let built = compile_with(&toolchain, source, staged, host)?;
    let Build::Rejected(mut error) = built else { return Ok(built) };
    if let Some((narrowed, note)) = own_code.as_ref().and_then(OwnCode::without_unused) {
        let mut built = build(&narrowed, host)?;
        if let Build::Ready(executable) = &mut built {
            executable.notes.push(note);
        }
        return Ok(built);
    }
    own_code.iter().try_for_each(OwnCode::refuse_two_versions)?;
    if let Some(other) = stage::other_reading(source, &host.config)
        && let Ok(ready @ Build::Ready(_)) = build(&other, host)
    {
        return Ok(ready);
    }
    error.notes.extend((language.syntax.0.repairs.rejection_note)(language.syntax, source, &error.log));
    retest(&toolchain, host)?;
    if let Some(additions) = &source.additions {
        error = blame::rejection(source, additions, error, &toolchain, host)?;
    }
    let is_blamed =
        |file: &&SourceFile| error.file.as_ref().is_none_or(|name| source::stem(name) == source::stem(&file.path));
    let within = source.files.iter().find(is_blamed).and_then(|file| language.syntax.place_in(file, error.line?));
    error.notes.extend(within.map(|within| format!("The error is in {within}.")));
    error.notes.extend(version::note(&files, &error.log, &toolchain, host));
    Ok(Build::Rejected(error))
}

fn compile_with(toolchain: &Toolchain, source: &Source, staged: Staged, host: &Host) -> Result<Build> {
    let flagged = (!source.flags.is_empty()).then(|| toolchain.with_flags(&source.flags));
    compiler::build(host, flagged.as_ref().unwrap_or(toolchain), source, staged)
}

/// As `build`, with a second try for what compiles only on Windows, and a tolerated exit for some endings.
pub fn build_leniently(source: &Source, host: &Host) -> Result<Build> {
    let mut built = match build(source, host)? {
        Build::Rejected(error) if ProjectBuild::of(source).is_none() => build_with_supplies(source, error, host)?,
        ready => ready,
    };
    if let Build::Ready(executable) = &mut built {
        let syntax = executable.language.syntax;
        executable.tolerated_exit = (syntax.0.repairs.tolerated_exit)(&Habits::of(syntax, source));
        executable.notes.extend(executable.tolerated_exit.map(|exit| exit.note.to_owned()));
    }
    Ok(built)
}

fn build_with_supplies(source: &Source, error: CompileError, host: &Host) -> Result<Build> {
    let syntax = error.language.syntax;
    let Some(supplies) = (syntax.0.repairs.supplies)(&Habits::of(syntax, source), source) else {
        return Ok(Build::Rejected(error));
    };
    let toolchain = working_toolchain(&error.language, host)?.with_flags(&supplies.flags);
    let mut staged = stage::stage(source, &error.language, &host.config)?;
    staged.files.extend(supplies.files);
    staged.notes.push(supplies.note);
    compiler::build(host, &toolchain, source, staged)
}

/// Builds one of a problem's own programs, in which a compile error is the author's.
pub fn build_own(role: &str, source: &Source, host: &Host) -> Result<Executable> {
    let build = match scripted::stage(source, &host.config).filter(|_| ProjectBuild::of(source).is_none()) {
        Some((language, staged)) => compiler::build(host, &Toolchain::find(&language)?, source, staged)?,
        None => build(source, host)?,
    };
    match build {
        Build::Ready(executable) => Ok(executable),
        Build::Rejected(error) => {
            let mut diagnostic =
                Diagnostic::new(format!("the {role} {} does not compile: {}", source.name, error.summary));
            if let (Some(line), [only]) = (error.line, &source.files[..]) {
                diagnostic =
                    diagnostic.at(&source.name, &text::decode(&only.bytes).text, line, error.column.unwrap_or(1));
            }
            Err(diagnostic.into())
        }
    }
}

/// The language that a source is built as. None for an executable.
pub fn language_of(source: &Source, host: &Host) -> Result<Option<Language>, Diagnostic> {
    if let Some(project) = ProjectBuild::of(source) {
        return Ok(Some(project.language(&host.config)));
    }
    Ok(match stage::identify(source, &host.config)? {
        Kind::Source(language) => Some(language.into_owned()),
        Kind::Native(_) => None,
    })
}

/// A text that covers everything on this host that can change how a source is built and run.
pub fn fingerprint(source: &Source, host: &Host) -> String {
    if let Some(project) = ProjectBuild::of(source) {
        return Toolchain::find(&project.language(&host.config)).map(|found| found.fingerprint).unwrap_or_default();
    }
    match stage::identify(source, &host.config) {
        Ok(Kind::Source(language)) => {
            let tools = working_toolchain(&language, host).map(|found| found.fingerprint.clone()).unwrap_or_default();
            tools + text::stated_encoding().map_or("", |encoding| encoding.name())
        }
        _ => String::new(),
    }
}

/// Copies a binary into the cache, where it has its run bit and cannot change.
fn adopt(file: &SourceFile, host: &Host) -> Result<Executable> {
    let needs_wine = format::needs_wine(&file.bytes);
    let name = if needs_wine || cfg!(windows) { "main.exe" } else { "main" }.to_owned();
    let mut run = Template::bare(format!("{{program}}/{name}"));
    let mut files = vec![SourceFile { path: name, bytes: file.bytes.clone() }];
    if needs_wine {
        run = wine::prepare(run, file, &mut files, host)?;
    }
    let files = products::keep_binary(host, &files)?;
    let native = host.config.languages.iter().filter(|language| language.is_native());
    let mut language = Language::bare("binary", run.command.clone());
    language.run.out_of_memory = native.flat_map(|language| language.run.out_of_memory.clone()).collect();
    Ok(Executable { language, run, files: Some(files), ..Executable::default() })
}

fn stand_in(index: usize, language: &Language) -> Result<Executable> {
    let own = std::env::current_exe()?;
    let mut run = Template::bare(own.display().to_string());
    run.environment.push((embedded::VARIABLE.into(), index.to_string()));
    run.readable.push(own);
    Ok(Executable { language: language.clone(), run, ..Executable::default() })
}
