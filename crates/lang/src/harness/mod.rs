//! The code that is put around a submission that is not a whole program. This module makes text, and runs nothing.

mod class;
mod dialect;
mod driver;
mod function;
mod literal;
mod names;
mod nodes;
mod staged;
mod starter;
mod test_runner;

pub(crate) use class::ArgumentClass;
pub use dialect::Dialect;
pub(crate) use driver::CallDriver;
pub use function::Function;
pub(crate) use function::Mismatch;
pub(crate) use names::{Authored, align_folders};
pub(crate) use nodes::NodeType;
pub(crate) use staged::fill_string;
pub use staged::{Harnessed, Staged};
pub(crate) use test_runner::{TestRunner, UnitTests};
