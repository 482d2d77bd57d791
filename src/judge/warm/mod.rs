//! Runs cases without starting the language's runtime for each. All that this can show is that a case passed.

mod java;
mod session;

use crate::{
    compile::Executable,
    config::WarmRuntime,
    host::Host,
    sandbox::{Execution, Limits, Program},
    units::MIB,
};
use anyhow::{Result, bail, ensure};
use bytes::Bytes;
use session::{Reply, Session};
use std::time::Duration;

/// Of the time and memory that a cold start leaves, a warm pass may use one part in so many.
const TIME_SHARE: u32 = 10;
const MEMORY_SHARE: u64 = 4;
const OUTPUT_SHARE: u64 = 4;
/// The same for wall time, after which a case is given up on. It is longer because the host may be busy.
const PATIENCE_SHARE: u32 = 3;
/// Beside a larger input, a start costs little.
const MAX_INPUT: usize = 4 * MIB as usize;
/// A runner stops trying once it has been in doubt this many times, plus once for every few passes.
const FREE_DOUBTS: usize = 4;
const PASSES_PER_DOUBT: usize = 8;

/// How to start a driver for one submission.
pub struct Recipe {
    program: Program,
    /// What the driver reads first.
    greeting: Vec<u8>,
    /// Its cases arrive through a `Relay`.
    takes_descriptors: bool,
}

impl Recipe {
    /// The error says why the submission has to run cold.
    pub fn new(executable: &Executable, limits: &Limits, host: &Host) -> Result<Self> {
        let mut program = executable.program(limits);
        match executable.language.warm {
            WarmRuntime::None => bail!("its language has no warm runtime"),
            WarmRuntime::Jvm => java::recipe(program, limits, host),
            WarmRuntime::Python => {
                let script = program.command.len() - 1;
                ensure!(script > 0, "its command names no script");
                program.command.splice(script..script, ["-c", include_str!("driver.py")].map(String::from));
                Ok(Self { program, greeting: Vec::new(), takes_descriptors: true })
            }
        }
    }
}

/// What a warm case used. It serves to choose the cases that also run cold, and is never reported.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: u64,
}

pub enum Attempt {
    /// With exit code 0, and far inside every limit.
    Ended {
        output: Bytes,
        usage: Usage,
    },
    Failed,
    /// It tells nothing about the case.
    InDoubt,
}

/// One worker's driver for one submission.
pub struct Runner<'a> {
    recipe: &'a Recipe,
    host: &'a Host,
    limits: Limits,
    headroom: Usage,
    session: Option<Session>,
    passes: usize,
    doubts: usize,
}

impl<'a> Runner<'a> {
    /// `cold` is a case that passed in a fresh process, which shows what starting costs.
    pub fn new(recipe: &'a Recipe, limits: Limits, cold: &Execution, host: &'a Host) -> Self {
        let headroom =
            Usage { cpu: limits.cpu.saturating_sub(cold.cpu), memory: limits.memory.saturating_sub(cold.memory) };
        Self { recipe, host, limits, headroom, session: None, passes: 0, doubts: 0 }
    }

    /// The error says why no warm run of this submission can be trusted.
    pub fn attempt(&mut self, input: &[u8]) -> Result<Attempt> {
        if input.len() > MAX_INPUT || self.doubts > FREE_DOUBTS + self.passes / PASSES_PER_DOUBT {
            return Ok(Attempt::InDoubt);
        }
        let Host { isolation, progress, .. } = self.host;
        let session = match &mut self.session {
            Some(session) => session,
            None => self.session.insert(Session::start(self.recipe, self.limits, *isolation, progress.clone())?),
        };
        match session.run(input, self.headroom.cpu / PATIENCE_SHARE) {
            Ok(Reply::Ended { output, usage }) if self.is_light(usage, &output) => {
                self.passes += 1;
                return Ok(Attempt::Ended { output, usage });
            }
            Ok(Reply::Failed) => return Ok(Attempt::Failed),
            Ok(Reply::LeftTraces) => bail!("it uses its scratch folder"),
            Ok(Reply::Ended { .. } | Reply::Unsure) => {}
            Err(_) => self.session = None,
        }
        self.doubts += 1;
        Ok(Attempt::InDoubt)
    }

    fn is_light(&self, usage: Usage, output: &[u8]) -> bool {
        usage.cpu <= self.headroom.cpu / TIME_SHARE
            && usage.memory <= self.headroom.memory / MEMORY_SHARE
            && output.len() as u64 <= self.limits.output / OUTPUT_SHARE
    }
}
