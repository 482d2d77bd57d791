//! A copy of a program that reports how often each of its blocks runs.

use super::target::build;
use crate::{case::Invocation, engine::Options, suite::Suite};
use anyhow::Result;
use grade_base::source::Source;
use grade_lang::{
    compile::Executable,
    host::Host,
    instrument::{Instrumented, MainFile, Purpose},
};
use grade_sandbox::Limits;

/// The time limit is multiplied by this, as counting slows a program down.
const SLOWDOWN: u32 = 3;

pub(super) struct CountingBuild {
    executable: Executable,
    pub instrumented: Instrumented,
}

/// One worker's runs of a `CountingBuild`. It gives a count for each block, or None when the run ended too abruptly to
/// report.
pub(super) type BlockCounter<'a> = Box<dyn FnMut(&Invocation) -> Result<Option<Vec<u64>>> + 'a>;

impl CountingBuild {
    /// Builds the instrumented copy. None where the language cannot be instrumented, or the copy does not build.
    pub(super) fn build(source: &Source, suite: &Suite, host: &Host) -> Result<Option<Self>> {
        let main = MainFile::of(source, host).filter(|_| !suite.problem.is_interactive());
        let Some(instrumented) = main.and_then(|main| main.instrumented(Purpose::Coverage, host)) else {
            return Ok(None);
        };
        let executable = build(&instrumented.source, suite, Options::default(), host)?;
        Ok(executable.map(|executable| Self { executable, instrumented }))
    }

    pub(super) fn counter<'a>(&'a self, suite: &Suite, host: &'a Host) -> BlockCounter<'a> {
        let usual = suite.limits_for(&self.executable);
        let limits = Limits::new(usual.cpu * SLOWDOWN, usual.memory, usual.output);
        let mut runner = suite.runner(&self.executable, limits, host.isolation);
        Box::new(move |invocation| {
            let observed = runner.run(invocation, &[], &|| host.progress.is_interrupted())?;
            Ok(self.instrumented.report_in(&[], &observed.execution.stderr.text()).map(|(_, counts)| counts))
        })
    }
}
