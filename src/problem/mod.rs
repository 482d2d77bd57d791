//! Files in, a validated `Problem` out. Each format has one loader.

mod model;

pub use model::*;
