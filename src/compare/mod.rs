//! Expected bytes against actual bytes. Deciding and explaining are separate steps.

mod diff;
mod mode;

pub use diff::{Diff, Line, Row, Span};
pub use mode::Mode;
