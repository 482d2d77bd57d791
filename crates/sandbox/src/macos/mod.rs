//! The macOS sandbox: each case runs in a process group, and at `restricted` under a profile of the
//! system's `sandbox-exec`. The profile is tried out before that level is claimed.

mod group;
mod places;
mod profile;
mod self_test;

pub use super::{
    polled::Sandbox,
    unix::{make_executable, same_disk},
};
pub(crate) use group::ProcessTree;
pub use places::{SYSTEM_PATH, base_environment, search_path, shared_folders};
pub(crate) use places::{free_bytes, path_for_program};
pub use self_test::serve_if_launcher;

use super::{Isolation, Limits, Program};
use anyhow::{Result, bail};
use std::{path::Path, process::Command};

/// The shell commands that set resource limits, since macOS lets only a main thread change the stack's. Each is a
/// backstop, so one that is refused because it is already lower does no harm.
const SET_LIMITS: &str =
    r#"{ ulimit -s hard; ulimit -c 0; ulimit -t "$1"; ulimit -f "$2"; } 2>/dev/null; shift 2; exec "$@""#;
const BLOCK_BYTES: u64 = 512;

pub(crate) fn probe(level: Isolation) -> Result<()> {
    match level {
        Isolation::Full => bail!("macOS has no namespaces"),
        Isolation::Restricted => self_test::test_profile(),
        Isolation::Limits => self_test::run_unconfined(),
    }
}

pub fn remedy(level: Isolation) -> &'static str {
    match level {
        Isolation::Full => "run the Linux build of grade in a virtual machine",
        Isolation::Restricted => "it needs /usr/bin/sandbox-exec, and grade must not be in a sandbox itself",
        Isolation::Limits => "it needs /bin/sh and a writable temporary folder",
    }
}

/// A command that becomes the program `name`, keeping its process id.
pub(crate) fn command(
    name: &str,
    level: Isolation,
    program: &Program,
    scratch: &Path,
    limits: &Limits,
) -> Result<Command> {
    // The program is looked for here, or the shell's failure to find it would pass for the program's own.
    std::fs::metadata(name).map_err(|error| anyhow::anyhow!("cannot run {name}: {error}"))?;
    let blocks = limits.output.max(program.scratch_bytes) / BLOCK_BYTES + 2;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", SET_LIMITS, "sh", &(limits.cpu.as_secs() + 3).to_string(), &blocks.to_string()]);
    match level {
        Isolation::Full => bail!("the level `full` does not exist on macOS"),
        Isolation::Restricted => command.args(profile::wrapper(program, scratch)).arg(name),
        Isolation::Limits => command.arg(name),
    };
    Ok(command)
}
