//! Source in, a runnable program out. Languages are data.

mod habits;
pub mod hints;
pub mod java;
pub mod lenient;
mod lexer;
pub mod repair;
