//! The bundled problems' own Rust programs, compiled into `grade`. One stands in for any source with
//! the very same bytes, and runs in the sandbox like every other program.

use crate::source::Source;

struct Embedded {
    text: &'static [u8],
    main: fn(),
}

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

/// Names the program that a copy of `grade` is to be. Its arguments stay the program's own.
pub const VARIABLE: &str = "GRADE_EMBEDDED_PROGRAM";

pub fn find(source: &Source) -> Option<usize> {
    let [only] = &source.files[..] else { return None };
    PROGRAMS.iter().position(|program| only.path.ends_with(".rs") && only.bytes == program.text)
}

/// Call first in `main`. In a copy of `grade` that stands in for a program it does not return.
pub fn run_if_asked() {
    if let Some(program) = std::env::var(VARIABLE).ok().and_then(|index| PROGRAMS.get(index.parse::<usize>().ok()?)) {
        (program.main)();
        std::process::exit(0);
    }
}
