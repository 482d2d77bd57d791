//! Expected bytes against actual bytes. Deciding and explaining are separate steps.

mod case;
mod diff;
mod explain;
mod icpc;
mod mode;
mod precision;
pub mod prompts;
mod scan;
mod whitespace;
mod window;

pub use case::recased;
pub use diff::{Diff, Line, Row, Span};
pub use explain::explain;
pub use icpc::IcpcFlags;
pub(crate) use mode::is_close;
pub use mode::{Mode, trimmed, whitespace_only};
pub use precision::Precision;
