//! How a program is started when its problem adds a driver or files.

use crate::harness::{Function, Mismatch};
use grade_base::source::SourceFile;
use std::sync::Arc;

/// What a problem's additions make of a program. The default is nothing.
#[derive(Clone, Debug, Default)]
pub struct Harnessed {
    /// Our own file or class, which is started in the program's place.
    pub driver: Option<String>,
    /// What the driver calls.
    pub function: Option<Arc<Function>>,
    /// Files to put in the program's working folder for every run.
    pub working_files: Vec<SourceFile>,
    /// The problem provides some of those, or the code names one. A warm run has none.
    pub reads_files: bool,
    /// See `Layout::libraries`.
    pub(super) libraries: Vec<String>,
    /// With a refusal, the program is compiled only to find its own errors first.
    pub(super) refusal: Option<Mismatch>,
}
