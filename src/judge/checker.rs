//! A problem's own judge of outputs: `checker input output answer`.

use crate::{
    compile::Executable,
    diagnostic::Diagnostic,
    record::Verdict,
    sandbox::{Cancelled, Ending, Execution, Isolation, Kill, Limits, Program, Request, Sandbox, Streams},
    text,
    units::MIB,
};
use anyhow::{Result, bail};
use std::time::Duration;

const FILES: [&str; 3] = ["input", "output", "answer"];
/// Only what is used takes memory.
const SCRATCH_BYTES: u64 = 4096 * MIB;

pub struct Checker {
    role: &'static str,
    pub sandbox: Sandbox,
    limits: Limits,
}

impl Checker {
    /// `candidate` are the limits of the program that it judges, which an interactor has to outlast.
    pub fn new(role: &'static str, executable: &Executable, candidate: Limits, isolation: Isolation) -> Self {
        let mut limits = Limits::new(Duration::from_secs(30) + candidate.cpu, 2048 * MIB, 64 * MIB);
        limits.wall += candidate.wall * 20;
        let program = Program { scratch_bytes: SCRATCH_BYTES, ..executable.program(&limits) };
        Self { role, sandbox: Sandbox::new(isolation, program), limits }
    }

    pub fn start(&mut self, contents: [&[u8]; 3], streams: Streams<'_>) -> Result<()> {
        let files: Vec<(&str, &[u8])> = FILES.into_iter().zip(contents).collect();
        self.sandbox.start(Request { arguments: &FILES.map(String::from), files: &files, streams, limits: self.limits })
    }

    pub fn check(
        &mut self,
        input: &[u8],
        output: &[u8],
        answer: &[u8],
        cancelled: Cancelled<'_>,
    ) -> Result<(Verdict, Option<String>)> {
        self.start([input, output, answer], Streams::Captured(b""))?;
        let execution = self.sandbox.wait(cancelled)?;
        self.ruling(&execution)
    }

    /// Any ending but the three that are verdicts is the author's fault.
    pub fn ruling(&self, execution: &Execution) -> Result<(Verdict, Option<String>)> {
        let said = text::clip(execution.stderr.text().trim(), 300);
        let verdict = match (execution.killed, &execution.ending) {
            (None, Ending::Exited(0)) => return Ok((Verdict::Ac, None)),
            (None, Ending::Exited(1)) => Verdict::Wa,
            (None, Ending::Exited(2)) => Verdict::Pe,
            (Some(Kill::Cancelled | Kill::Starved), _) => bail!("the host was too busy to run the {}", self.role),
            (Some(_), _) => bail!(Diagnostic::new(format!("the problem's {} passed its limits", self.role))),
            (None, ending) => bail!(Diagnostic::new(format!("the problem's {} {ending}: {said}", self.role))),
        };
        Ok((verdict, Some(if said.is_empty() { format!("the {} rejected the output", self.role) } else { said })))
    }
}
