//! Programs that are written with testlib, the header of validators, generators and checkers. We bundle no copy of it.

use super::{InputValidator, Inputs, ValidatorUse, endings::syntax_of};
use grade_base::{
    diagnostic::Diagnostic,
    source::{Source, SourceFile},
};
use grade_lang::syntax::Syntax;
use std::path::Path;

pub(crate) const HEADER: &str = "testlib.h";
/// Where a collection keeps its one copy, from its top.
const SHARED_HEADER: &str = "third_party/testlib/testlib.h";
/// The header may be named between angle brackets. Most of it goes unused, and dropping that halves the compile time.
const FLAGS: [&str; 2] = ["-I.", "-fwhole-program"];
const LIGHT_OPTIMISER: &str = "-Og";

/// Whether the program's own code includes the header.
fn is_used_by(source: &Source) -> bool {
    let includes = |line: &str| line.trim_start().starts_with('#') && line.contains(HEADER);
    source.files.iter().any(|file| file.path != HEADER && String::from_utf8_lossy(&file.bytes).lines().any(includes))
}

/// Adds the header to a program that lacks it, from `folder` or the collection around that.
/// Where there is none, the compiler may still have one installed.
pub(super) fn with_header(mut source: Source, folder: &Path) -> Result<Source, Diagnostic> {
    if !is_used_by(&source) || source.files.iter().any(|file| file.path == HEADER) {
        return Ok(source);
    }
    let folder = folder.canonicalize().map_err(|error| Diagnostic::unreadable(folder, &error))?;
    let mut places = [(&*folder, HEADER)].into_iter().chain(folder.ancestors().map(|top| (top, SHARED_HEADER)));
    // A link could have the compiler quote any file of the host's.
    let inside = |(top, path): (&Path, &str)| top.join(path).canonicalize().ok().filter(|real| real.starts_with(top));
    if let Some(path) = places.find_map(inside) {
        let header = Source::read(&path)?.files.into_iter().take(1);
        source.files.extend(header.map(|file| SourceFile { path: HEADER.into(), ..file }));
        source.flags.extend(FLAGS.map(String::from));
    }
    Ok(source)
}

/// What a package gains from its first input validator that is written with testlib.
pub(super) fn searchable_inputs(validators: impl IntoIterator<Item = Source>) -> Inputs {
    let validator = validators.into_iter().find(is_used_by).map(|mut program| {
        let is_code = |path: &str| Syntax::of_header(path).or(syntax_of(path)) == Syntax::of_header(HEADER);
        // A build script would be run in place of the compiler, and compile with the real header.
        program.files.retain(|file| is_code(&file.path));
        program.flags = FLAGS.map(String::from).into();
        InputValidator { program, usage: ValidatorUse::Searches }
    });
    Inputs { validator, ..Inputs::default() }
}

/// For a validator, a generator or a checker, on which the full optimiser would spend more time than it saves.
pub(crate) fn quick_to_compile(mut source: Source) -> Source {
    if is_used_by(&source) {
        source.flags.push(LIGHT_OPTIMISER.into());
    }
    source
}

/// Undoes `quick_to_compile`.
pub(crate) fn quick_to_run(mut source: Source) -> Source {
    source.flags.retain(|flag| flag != LIGHT_OPTIMISER);
    source
}
