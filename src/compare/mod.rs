//! Expected bytes against actual bytes. Deciding and explaining are separate steps.

mod diff;
mod explain;
mod icpc;
mod mode;
mod scan;
mod whitespace;
mod window;

pub use diff::{Diff, Line, Row, Span};
pub use explain::explain;
pub use icpc::IcpcFlags;
pub use mode::{Mode, whitespace_only};
