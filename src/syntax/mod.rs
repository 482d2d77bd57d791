//! The one reader of source structure, on tree-sitter. It takes any bytes, valid program or not.
#![allow(dead_code, unused_imports)]

mod blocks;
mod grammar;
pub mod java;
mod literals;
mod mutants;
mod names;
pub mod outline;
mod spaces;
mod tree;

pub use grammar::{Kind, Syntax};
pub use literals::Literal;
pub use mutants::Mutant;
pub use outline::Outline;
pub use spaces::plain_spaces;
pub use tree::{Node, Tree};
