//! Runs cases without starting the program or its runtime anew for each. The judge decides what that may show.
//!
//! Native programs have no warm runtime. Forks of one process share its random addresses, which would hide the
//! mistakes that show only in some layouts of memory.

mod runtime;
mod session;

use crate::{compile::Executable, host::Host};
use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use grade_base::units::MIB;
use grade_sandbox::{Execution, Limits, Program};
use session::{Reply, Session};
use std::time::Duration;

pub use runtime::Runtime;
pub(crate) use runtime::RuntimeChoice;
pub(crate) use session::push_block;

/// Of the time and memory that a cold start leaves, a warm case may use one part in so many.
const TIME_SHARE: u32 = 10;
const MEMORY_SHARE: u64 = 4;
const OUTPUT_SHARE: u64 = 4;
/// The same for wall time, after which a case is given up on. This share is larger because the host may be busy.
const DEADLINE_SHARE: u32 = 3;
/// A larger input runs cold, since starting a process costs little beside reading it.
const MAX_INPUT: usize = 4 * MIB as usize;
/// A driver stops trying once it has been in doubt this many times, plus once for every few cases that it settled.
const FREE_DOUBTS: usize = 4;
const USES_PER_DOUBT: usize = 8;

/// How to start a driver for one submission.
pub struct Recipe {
    pub(crate) program: Program,
    pub(crate) protocol: Protocol,
}

/// How cases reach a driver, and how it replies.
pub(crate) enum Protocol {
    /// Inputs and outputs travel through the driver, which first reads the greeting.
    Piped { greeting: Vec<u8> },
    /// The driver forks for each case, whose streams arrive through a `Relay`.
    Relayed,
}

impl Recipe {
    /// The error says why the submission has to run cold.
    pub fn new(executable: &Executable, limits: &Limits, host: &Host) -> Result<Self> {
        ensure!(!executable.harnessed.reads_files, "it has files to read");
        let markers = executable.language.syntax.0.random_markers;
        let mut files = executable.staged().into_iter().flat_map(|staged| &staged.files);
        let is_random = files.any(|file| markers.iter().any(|text| file.contains(text)));
        ensure!(!is_random, "it may use random numbers, which are seeded for each case");
        let runtime = executable.language.run.warm.context("its language has no warm runtime")?;
        (runtime.recipe)(executable, limits, host)
    }
}

/// Has the interpreter run a driver, with the script as its argument.
pub(crate) fn before_script(mut program: Program, driver: [&str; 2]) -> Result<Program> {
    let script = program.command.len() - 1;
    ensure!(script > 0, "its command names no script");
    program.command.splice(script..script, driver.map(String::from));
    Ok(program)
}

/// What a warm case used. It serves to choose the cases that also run cold, and is never reported.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: u64,
}

pub enum WarmEnding {
    /// The case ended as it would have in a fresh process, and far inside every limit.
    Ended { exit_code: i32, output: Bytes, usage: Usage },
    /// The case failed in a way that only a fresh process can name.
    Failed,
    /// The warm run tells nothing about the case.
    InDoubt,
}

/// One worker's driver for one submission.
pub struct Driver {
    limits: Limits,
    /// What a light case used in a fresh process, most of which is starting.
    start_up: Usage,
    headroom: Usage,
    /// The last case was too much for a warm run, and so probably is the next.
    is_paused: bool,
    session: Option<Session>,
    uses: usize,
    doubts: usize,
}

impl Driver {
    /// `cold` is a case in a fresh process, which shows what starting costs.
    pub fn new(limits: Limits, cold: &Execution) -> Self {
        let start_up = Usage { cpu: cold.cpu, memory: cold.memory };
        let headroom =
            Usage { cpu: limits.cpu.saturating_sub(cold.cpu), memory: limits.memory.saturating_sub(cold.memory) };
        Self { limits, start_up, headroom, is_paused: false, session: None, uses: 0, doubts: 0 }
    }

    /// The error says why no warm run of this submission can be trusted.
    pub fn attempt(&mut self, recipe: &Recipe, input: &[u8], host: &Host) -> Result<WarmEnding> {
        if self.is_paused || input.len() > MAX_INPUT || self.doubts > FREE_DOUBTS + self.uses / USES_PER_DOUBT {
            return Ok(WarmEnding::InDoubt);
        }
        let session = match &mut self.session {
            Some(session) => session,
            None => self.session.insert(Session::start(recipe, self.limits, host)?),
        };
        let attempt = match session.run(input, self.headroom.cpu / DEADLINE_SHARE) {
            Ok(Reply::Ran(WarmEnding::Ended { exit_code, output, usage })) if self.is_light(usage, &output) => {
                self.uses += 1;
                return Ok(WarmEnding::Ended { exit_code, output, usage });
            }
            Ok(Reply::Refused(reason)) => bail!(reason),
            Ok(Reply::Ran(WarmEnding::Failed)) => WarmEnding::Failed,
            Ok(Reply::Ran(_)) => WarmEnding::InDoubt,
            Err(_) => {
                self.session = None;
                WarmEnding::InDoubt
            }
        };
        self.doubts += 1;
        Ok(attempt)
    }

    /// Pauses warm runs for as long as cases turn out heavy.
    pub fn note_cold(&mut self, cold: &Execution) {
        let cpu = cold.cpu.saturating_sub(self.start_up.cpu);
        let memory = cold.memory.saturating_sub(self.start_up.memory);
        self.is_paused = cold.killed.is_some() || !self.is_light(Usage { cpu, memory }, &cold.stdout);
    }

    fn is_light(&self, usage: Usage, output: &[u8]) -> bool {
        usage.cpu <= self.headroom.cpu / TIME_SHARE
            && usage.memory <= self.headroom.memory / MEMORY_SHARE
            && output.len() as u64 <= self.limits.output / OUTPUT_SHARE
    }
}
