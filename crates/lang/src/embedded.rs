//! The bundled problems' own Rust programs, compiled into `grade`. One stands in for any source with
//! the very same bytes, and runs in the sandbox like every other program.

use crate::config::Language;
use grade_base::source::Source;

/// One program: its source text, and its compiled `main`.
pub struct Embedded {
    pub text: &'static [u8],
    pub main: fn(),
}

/// The environment variable that tells a copy of `grade` which program to run, so that the arguments stay the program's
/// own.
pub(crate) const VARIABLE: &str = "GRADE_EMBEDDED_PROGRAM";

pub(crate) fn find(programs: &[Embedded], source: &Source, language: &Language) -> Option<usize> {
    let [only] = &source.files[..] else { return None };
    programs.iter().position(|program| language.syntax.0.is_embeddable && only.bytes == program.text)
}

/// Call first in `main`. In a copy of `grade` that stands in for a program it does not return.
pub fn run_if_asked(programs: &[Embedded]) {
    if let Some(program) = std::env::var(VARIABLE).ok().and_then(|index| programs.get(index.parse::<usize>().ok()?)) {
        (program.main)();
        std::process::exit(0);
    }
}
