//! The one reader of source structure, on tree-sitter. It takes any bytes, valid program or not.

mod blocks;
mod definitions;
mod edit;
pub(crate) mod grammar;
mod literals;
mod mutants;
mod names;
pub mod outline;
mod reach;
pub mod search;
mod spaces;
mod statements;
mod tree;
mod usage;

pub use crate::languages::{Environment, Syntax};
pub use blocks::CountedSource;
pub use definitions::{Declared, Definition};
pub(crate) use edit::{Edit, Wrap, edited, wrapped};
pub use grammar::Kind;
pub(crate) use grammar::{Grammar, Tag};
pub use literals::Literal;
pub use mutants::Mutant;
pub use outline::Outline;
pub(crate) use spaces::plain_spaces;
pub use statements::{Statement, Statements, Word, WordKind};
pub use tree::{Node, Tree};
