//! What other systems have in place of the things that only Linux can do.

use super::{Cancelled, Execution, Limits, Pause, Portion, Request, Sandbox, Streams};
use anyhow::{Result, bail};
use bytes::Bytes;
use grade_base::diagnostic::Diagnostic;
use std::{io::PipeReader, path::Path};

/// Only Linux hands a case's streams to a running program.
pub enum Relay {}

impl Relay {
    pub fn open() -> Result<(Self, PipeReader, Streams<'static>)> {
        bail!("its warm runtime needs Linux")
    }

    pub fn send(&mut self, _input: &[u8]) -> Result<()> {
        match *self {}
    }

    pub fn take_output(&mut self, _most: u64) -> Result<Bytes> {
        match *self {}
    }

    pub fn watch_folder(&mut self, _path: &Path) -> Result<()> {
        match *self {}
    }

    pub fn folder_is_unchanged(&self) -> bool {
        match *self {}
    }
}

/// Only Linux shows when a program waits for input.
#[derive(Clone, Copy)]
pub struct Activity;

impl Activity {
    pub fn is_waiting(self) -> bool {
        true
    }

    pub fn is_visible() -> bool {
        false
    }
}

impl Sandbox {
    pub fn activity(&self) -> Result<Activity> {
        Ok(Activity)
    }
}

pub fn converse(
    _sandbox: &mut Sandbox,
    _request: Request<'_>,
    _input: &[u8],
    _at_terminal: bool,
    _portion: Portion,
    _cancelled: Cancelled<'_>,
) -> Result<(Execution, Vec<Pause>)> {
    bail!(Diagnostic::new("`prompts: ignore` needs Linux").fix("grade there, or in WSL"))
}

/// Windows has no `ulimit`, and on macOS even the system's own are lower than a problem's.
pub fn check_inherited_limits(_crash: &Execution, _limits: &Limits) -> Result<(), Diagnostic> {
    Ok(())
}

/// Only Linux has the level `full`.
pub fn host_fingerprint() -> Option<String> {
    None
}
