//! Runs an untrusted program under limits on time, memory, output, processes and files, and reports what happened.
//! It knows nothing of problems or verdicts: submissions, compilers, references and checkers all run the same way.
//!
//! Describe the command and the files that it may read as a [`Program`], and make a [`Sandbox`] for it at an
//! [`Isolation`] level that [`choose`] has found to work. Each [`Request`] is then one run, and gives an [`Execution`].
//! On Linux and macOS the sandbox starts copies of the executable, so `main` has to call [`serve_if_launcher`] first.
//!
//! | Folder | Mechanism | Levels |
//! |---|---|---|
//! | `linux` | namespaces or Landlock, with seccomp, behind a resident launcher | all |
//! | `macos` | a process group and a `sandbox-exec` profile, watched by `polled` | `restricted`, `limits` |
//! | `windows` | a job object, watched by `polled` | `limits` |
//!
//! Each folder has the same few items, and one is the module `os`. All `unsafe` code of the workspace is in this crate.
#![allow(unsafe_code)]

mod ending;
mod execution;
mod mapped;
mod newline;
#[cfg(not(target_os = "linux"))]
mod polled;
mod request;
mod shortage;
#[cfg(not(target_os = "linux"))]
mod stand_ins;
#[cfg(unix)]
mod unix;
mod written;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod os;

pub use ending::{Ending, Signal};
pub use execution::{Execution, Kill, Log, Pause, Portion};
pub use grade_base::isolation::Isolation;
pub use mapped::read_range;
#[cfg(target_os = "linux")]
pub use os::{Activity, Relay, check_inherited_limits, converse, host_fingerprint};
pub use os::{
    SYSTEM_PATH, Sandbox, base_environment, make_executable, remedy, same_disk, search_path, serve_if_launcher,
    shared_folders,
};
pub use request::{Limits, Program, Request, Streams, Wine};
pub use shortage::{Shortage, ShortageCounts};
#[cfg(not(target_os = "linux"))]
pub use stand_ins::{Activity, Relay, check_inherited_limits, converse, host_fingerprint};
pub use written::NamedStreams;

use anyhow::Result;
use grade_base::diagnostic::Diagnostic;
use std::time::Duration;

/// How often a running program's use of its limits is checked.
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// A longer gap between two polls means that the host was suspended, so the excess is not counted as wall time.
const LONGEST_COUNTED_GAP: Duration = Duration::from_millis(250);
/// With less free space than this, an ordinary program or compiler may have failed to write.
const MIN_FREE_DISK: u64 = 16 << 20;

/// A callback that is polled while a program runs. True ends the run.
pub type Cancelled<'a> = &'a (dyn Fn() -> bool + Sync);

impl Sandbox {
    pub fn run(&mut self, request: Request<'_>, cancelled: Cancelled<'_>) -> Result<Execution> {
        self.start(request)?;
        self.wait(cancelled)
    }
}

/// Sets a level up for real, and says why if that fails.
pub fn probe(level: Isolation) -> Result<(), String> {
    os::probe(level).map_err(|error| format!("{error:#}"))
}

/// The level that was asked for, or with none the best that this host allows.
pub fn choose(wanted: Option<Isolation>) -> Result<Isolation> {
    choose_level(wanted).map_err(|fault| Diagnostic::missing_temporary_folder().map_or(fault, Into::into))
}

fn choose_level(wanted: Option<Isolation>) -> Result<Isolation> {
    let Some(level) = wanted else {
        let contained = [Isolation::Full, Isolation::Restricted].into_iter().find(|level| probe(*level).is_ok());
        return contained.map_or_else(|| os::probe(Isolation::Limits).map(|()| Isolation::Limits), Ok);
    };
    probe(level).map_err(|reason| {
        Diagnostic::new(format!("isolation level `{level}` is not available here: {reason}")).fix(remedy(level))
    })?;
    Ok(level)
}
