//! A copy of a program that reports how often each of its blocks runs.

use super::target::build;
use crate::{
    case::{Invocation, Runner},
    suite::Suite,
};
use anyhow::Result;
use grade_base::source::Source;
use grade_lang::{
    compile::Executable,
    host::Host,
    instrument::{Instrumented, MainFile, Purpose},
};
use grade_sandbox::{Cancelled, Limits};

/// The time limit is multiplied by this, as counting slows a program down.
const SLOWDOWN: u32 = 3;

pub(super) struct CountingBuild {
    executable: Executable,
    pub instrumented: Instrumented,
}

/// One worker's runs of a `CountingBuild`.
pub(super) struct BlockCounter<'a> {
    runner: Runner,
    instrumented: &'a Instrumented,
}

impl CountingBuild {
    /// Builds the instrumented copy. None where the language cannot be instrumented, or the copy does not build.
    pub(super) fn build(source: &Source, suite: &Suite, host: &Host) -> Result<Option<Self>> {
        let main = MainFile::of(source, host).filter(|_| !suite.problem.is_interactive());
        let Some(instrumented) = main.and_then(|main| main.instrumented(Purpose::Coverage, host)) else {
            return Ok(None);
        };
        let executable = build(&instrumented.source, suite, host)?;
        Ok(executable.map(|executable| Self { executable, instrumented }))
    }

    pub(super) fn counter(&self, suite: &Suite, host: &Host) -> BlockCounter<'_> {
        let usual = suite.limits_for(&self.executable);
        let limits = Limits::new(usual.cpu * SLOWDOWN, usual.memory, usual.output);
        BlockCounter {
            runner: suite.runner(&self.executable, limits, host.isolation),
            instrumented: &self.instrumented,
        }
    }
}

impl BlockCounter<'_> {
    /// One count for each block. None when the run ended too abruptly to report.
    pub(super) fn count(&mut self, invocation: &Invocation, cancelled: Cancelled<'_>) -> Result<Option<Vec<u64>>> {
        let observed = self.runner.run(invocation, &[], cancelled)?;
        Ok(self.instrumented.report_in(&[], &observed.execution.stderr.text()).map(|(_, counts)| counts))
    }
}
