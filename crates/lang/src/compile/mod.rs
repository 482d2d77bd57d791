//! Source in, a runnable program out. What differs between languages comes from `languages`.

mod blame;
mod build;
mod compiler;
mod drafts;
mod executable;
pub mod format;
mod habits;
pub mod lenient;
mod log;
mod portable_executable;
mod precompiled;
mod products;
mod project;
pub mod repair;
mod scripted;
mod self_test;
mod stage;
mod variant;
mod version;
pub mod wine;

pub use build::{build, build_leniently, build_own, fingerprint, language_of};
pub use executable::{Build, CompileError, Executable, SCRATCH_BYTES};
pub use habits::Habits;
pub use self_test::{retest, working_toolchain};
pub use stage::other_reading;
pub use variant::{rebuild, sanitized_memory, variant_toolchain, with_sanitized};
