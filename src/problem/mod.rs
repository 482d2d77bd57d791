//! Files in, a validated `Problem` out. Each format has one loader.

mod catalog;
mod files;
mod model;
pub mod native;

pub use catalog::Catalog;
pub use files::Files;
pub use model::*;
