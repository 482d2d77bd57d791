//! What every other crate of `grade` needs, with no knowledge of problems or languages: text, units, errors for the
//! user, YAML with positions, the cache, handed-in files, language-neutral values and the comparison of output.

pub mod archive;
pub mod call;
pub mod compare;
pub mod deadline;
pub mod diagnostic;
pub mod isolation;
pub mod mistake;
pub mod paths;
pub mod pool;
pub mod progress;
pub mod project;
pub mod source;
pub mod stamp;
pub mod store;
pub mod text;
pub mod units;
pub mod verdict;
pub mod yaml;
