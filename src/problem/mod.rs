//! Files in, a validated `Problem` out. Each format has one loader.

mod files;
mod model;
pub mod native;

pub use files::Files;
pub use model::*;
