//! Runs a problem's own programs, whose failures are the author's and never a verdict.

use crate::{
    compile,
    diagnostic::Diagnostic,
    host::Host,
    problem::Problem,
    sandbox::{Kill, Limits, NamedStreams, Request, Sandbox, ShortageCounts},
    source::Source,
    text,
    units::{MIB, Size},
};
use anyhow::{Context, Result, bail};
use bytes::Bytes;
use std::time::Duration;

/// A reference solution or a generator, ready to run.
pub struct Author<'a> {
    title: String,
    limits: Limits,
    sandbox: Sandbox,
    streams: NamedStreams,
    before: ShortageCounts,
    host: &'a Host,
}

impl<'a> Author<'a> {
    /// `limits` are the problem's. They are widened: it is for `grade verify` to hold a reference to them.
    pub fn new(role: &str, source: &Source, limits: Limits, streams: NamedStreams, host: &'a Host) -> Result<Self> {
        let executable = compile::build_own(role, source, host)?;
        let cpu = (limits.cpu * 5).max(Duration::from_secs(5));
        let limits = executable.language.allow(Limits::new(cpu, (limits.memory * 2).max(1024 * MIB), limits.output));
        let mut program = executable.program(&limits);
        program.scratch_bytes += streams.room();
        let sandbox = Sandbox::new(host.isolation, program);
        let title = format!("the {role} {}", source.name);
        Ok(Self { title, limits, sandbox, streams, before: ShortageCounts::now(), host })
    }

    /// `occasion` completes "fails ..." in the complaint.
    pub fn output(&mut self, arguments: &[String], input: &[u8], occasion: impl Fn() -> String) -> Result<Bytes> {
        let progress = &self.host.progress;
        let request = Request { arguments, ..Request::new(b"", self.limits) };
        let execution = self.streams.run(&mut self.sandbox, request, input, &|| progress.is_interrupted())?;
        progress.check()?;
        let how = match execution.killed {
            _ if execution.printed_too_much(&self.limits) => {
                format!("prints more than the output limit of {}", Size(self.limits.output))
            }
            None if execution.succeeded() => return Ok(execution.stdout),
            None => execution.ending.to_string(),
            Some(Kill::Starved | Kill::Cancelled) => bail!("the host was too busy to run {}", self.title),
            Some(Kill::Cpu | Kill::Wall) => "takes far longer than the time limit".into(),
            Some(Kill::Memory) => "needs far more than the memory limit".into(),
            Some(Kill::Output | Kill::Scratch | Kill::Tasks) => "makes too many files or processes".into(),
        };
        self.before.check_failed(&execution, &self.limits).with_context(|| format!("cannot run {}", self.title))?;
        let stderr = execution.stderr.text();
        let said = stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        let said = if said.is_empty() { said } else { format!(" ({})", text::clip(&said, 300)) };
        Err(Diagnostic::new(format!("{} fails {}: it {how}{said}", self.title, occasion()))
            .fix("mend it, or change the problem")
            .into())
    }
}

/// Gives the answer to any legal input. The reference is built when it is first needed.
pub struct Oracle<'a> {
    problem: &'a Problem,
    limits: Limits,
    host: &'a Host,
    reference: Option<Author<'a>>,
}

impl<'a> Oracle<'a> {
    pub fn new(problem: &'a Problem, limits: Limits, host: &'a Host) -> Self {
        Self { problem, limits, host, reference: None }
    }

    pub fn answer(&mut self, input: &[u8]) -> Result<Bytes> {
        let reference = match (&mut self.reference, &self.problem.reference) {
            _ if self.problem.is_interactive() => return Ok(Bytes::new()),
            (Some(reference), _) => reference,
            (unbuilt, Some(source)) => {
                unbuilt.insert(Author::new("reference", source, self.limits, self.problem.streams.clone(), self.host)?)
            }
            (None, None) => bail!(Diagnostic::new(format!(
                "problem {} has no reference solution to make an answer with",
                self.problem.id
            ))),
        };
        let shown = || text::clip(String::from_utf8_lossy(&input[..input.len().min(400)]).trim_end(), 80);
        reference.output(&[], input, || format!("on the input `{}`", shown()))
    }
}
