//! The one reader of source structure, on tree-sitter. It takes any bytes, valid program or not.
#![allow(dead_code, unused_imports)]

mod grammar;
mod tree;

pub use grammar::{Kind, Syntax};
pub use tree::{Node, Tree};
