//! A class's files in, students and their submissions out; rosters and gradebooks.

mod fill;
mod intake;
mod journal;
mod roster;
mod sheet;
pub mod words;
