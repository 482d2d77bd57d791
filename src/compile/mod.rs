//! Source in, a runnable program out. Languages are data.

mod compiler;
mod embedded;
mod executable;
pub mod format;
mod habits;
pub mod hints;
pub mod java;
pub mod lenient;
pub mod lexer;
mod log;
mod portable_executable;
pub mod repair;
mod scripted;
mod stage;
mod tool;
mod toolchain;
pub mod wine;
mod workshop;

pub use embedded::run_if_asked as run_embedded_if_asked;
pub use executable::{Build, CompileError, Executable, SCRATCH_BYTES};
pub use toolchain::Toolchain;
pub use workshop::Workshop;
