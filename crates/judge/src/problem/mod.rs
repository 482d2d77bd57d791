//! Files in, a validated `Problem` out. Each format has one loader.

mod catalog;
mod collection;
mod endings;
mod files;
mod format;
mod found;
mod function;
mod icpc;
mod interface;
mod model;
pub mod native;
mod package;
mod plain;
mod polygon;
mod recording;
mod rules;
mod scheme;
mod secrets;
mod sources;
mod terms;
mod test;
pub(crate) mod testlib;
mod unused;

pub use catalog::Catalog;
pub use files::{BundledFiles, Files};
pub use format::{is_zip, places};
pub use found::Found;
pub use interface::{Args, Arity, Interface};
pub use model::*;
pub use recording::{RecordedCase, RecordedGroup, Recording};
pub use rules::SourceRule;
pub use scheme::*;
pub use sources::{Collection, Listed, Sources};
pub use terms::*;
pub use test::*;
