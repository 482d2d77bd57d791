//! The Windows sandbox: each case runs in a job object, which gives the level `limits`.

mod job;
mod places;

pub use super::polled::Sandbox;
pub(crate) use job::ProcessTree;
pub use places::search_path;
pub(crate) use places::{free_bytes, path_for_program};

use super::{Isolation, Limits, Program};
use anyhow::{Context, Result, ensure};
use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
};

/// Without cmd.exe in reach, `system("pause")` prints nothing, as on a judge.
pub const SYSTEM_PATH: [&str; 0] = [];

/// Windows itself needs the first two, and rustc finds Microsoft's linker through the others.
const INHERITED: [&str; 7] =
    ["SystemRoot", "SystemDrive", "ProgramData", "ProgramFiles", "ProgramFiles(x86)", "PATHEXT", "OS"];

pub(crate) fn probe(level: Isolation) -> Result<()> {
    ensure!(level == Isolation::Limits, "on Windows grade has only the level `limits`");
    job::new_job(0).map(drop).context("cannot make a job object")
}

pub fn remedy(level: Isolation) -> &'static str {
    match level {
        Isolation::Full | Isolation::Restricted => "run the Linux build of grade, for example in WSL 2",
        Isolation::Limits => "it needs Windows 10 or later",
    }
}

/// All that a program finds in its environment, besides PATH and what its language adds.
pub fn base_environment() -> Vec<(String, String)> {
    let inherited = INHERITED.into_iter().filter_map(|name| Some((name.to_owned(), env::var(name).ok()?)));
    let own = ["TEMP", "TMP", "USERPROFILE", "LOCALAPPDATA"].map(|name| (name.to_owned(), "{scratch}".to_owned()));
    inherited.chain(own).collect()
}

pub(crate) fn command(name: &str, level: Isolation, _: &Program, _scratch: &Path, _: &Limits) -> Result<Command> {
    ensure!(level == Isolation::Limits, "the level `{level}` does not exist on Windows");
    Ok(Command::new(name))
}

/// Nothing is hidden at `limits`, so nothing has to be shown.
pub fn shared_folders() -> Vec<PathBuf> {
    Vec::new()
}

/// Windows has no run bit.
pub fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Nothing is mounted in a scratch folder.
pub fn same_disk(_: &fs::Metadata, _: &fs::Metadata) -> bool {
    true
}

/// Programs are started by `grade` itself.
pub fn serve_if_launcher() {}
