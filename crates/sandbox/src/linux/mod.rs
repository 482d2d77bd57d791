//! The Linux sandbox.
//!
//! Isolation is expensive and starting a process is not, so isolation is paid for once per program
//! and worker. `grade` starts a copy of itself, the keeper, which clones the launcher. The launcher
//! confines itself and then stays: for each case it receives stdin and stdout as descriptors,
//! vforks the program, watches it, kills whatever is left and sends back the facts.
//!
//! ```text
//! grade ── keeper ── launcher ── program
//!   └───── socket ──────┘
//! ```
//!
//! Answers never cross the socket. When it closes, however `grade` ended, the launcher kills the
//! program and exits, and the keeper removes the scratch folder.

mod activity;
mod bpf;
mod client;
mod host_fingerprint;
mod identity;
mod inherited;
mod keeper;
mod landlock;
mod launcher;
mod mounts;
mod peak;
mod processes;
mod protocol;
mod relay;
mod scratch;
mod seccomp;
mod signal;
mod spawn;
mod terminal;
mod tmpfile;
mod visible;
mod watch;
mod wine;

pub use super::unix::{make_executable, same_disk};
pub use activity::Activity;
pub use client::Sandbox;
pub(crate) use client::probe;
pub use host_fingerprint::host_fingerprint;
pub use inherited::check_inherited_limits;
pub use keeper::serve_if_launcher;
pub use relay::Relay;
pub use terminal::converse;
pub use visible::shared_folders;

use super::{Isolation, unix};
use std::{io, path::PathBuf};

/// Where to look for a compiler or an interpreter.
pub fn search_path() -> Vec<PathBuf> {
    unix::path_folders()
}

/// How to get a level that is missing.
pub fn remedy(level: Isolation) -> &'static str {
    match level {
        Isolation::Full => {
            "it needs Linux 5.14 or later and user namespaces: on Ubuntu set the sysctl \
             kernel.apparmor_restrict_unprivileged_userns=0, and in Docker use the level `restricted`"
        }
        Isolation::Restricted => "it needs Linux 5.14 or later with seccomp, and `landlock` in the lsm= boot parameter",
        Isolation::Limits => "it needs /proc and a writable temporary folder",
    }
}

/// Turns a system call's -1 into the error that it stands for.
fn checked<T: Copy + Into<i64>>(result: T) -> io::Result<T> {
    if result.into() == -1 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// The folders on a program's PATH, after its toolchain's own.
pub const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// All that a program finds in its environment, besides PATH and what its language adds.
pub fn base_environment() -> Vec<(String, String)> {
    unix::environment("C.UTF-8")
}
