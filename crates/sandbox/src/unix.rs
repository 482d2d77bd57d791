//! What Linux and macOS have in common.

use super::{Ending, Signal};
use std::{
    env, fs, io,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    time::Duration,
};

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
}

/// Tells a scratch folder's own files from a toolchain that is mounted inside it.
pub fn same_disk(one: &fs::Metadata, other: &fs::Metadata) -> bool {
    one.dev() == other.dev()
}

pub(crate) fn path_folders() -> Vec<PathBuf> {
    env::var_os("PATH").iter().flat_map(env::split_paths).collect()
}

pub(crate) fn environment(locale: &str) -> Vec<(String, String)> {
    let variables = [("LANG", locale), ("HOME", "{scratch}"), ("TMPDIR", "{scratch}")];
    variables.map(|(name, value)| (name.to_owned(), value.to_owned())).into()
}

/// A child that has ended.
pub(crate) struct Reaped {
    #[cfg_attr(target_os = "macos", expect(dead_code, reason = "there, one known child is waited for"))]
    pub id: libc::pid_t,
    pub ending: Ending,
    pub usage: libc::rusage,
}

impl Reaped {
    pub(crate) fn cpu(&self) -> Duration {
        let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        duration(self.usage.ru_utime) + duration(self.usage.ru_stime)
    }
}

/// Calls `wait4`. None if the children are still running, and an error if there are none.
pub(crate) fn reap(child: libc::pid_t, options: libc::c_int) -> io::Result<Option<Reaped>> {
    // SAFETY: all zeros is a valid `rusage`.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed() });
    // SAFETY: both pointers outlive the call.
    match unsafe { libc::wait4(child, &mut status, options, &mut usage) } {
        -1 => Err(io::Error::last_os_error()),
        0 => Ok(None),
        id => Ok(Some(Reaped { id, ending: ending(status), usage })),
    }
}

fn ending(wait_status: libc::c_int) -> Ending {
    if libc::WIFEXITED(wait_status) {
        return Ending::Exited(libc::WEXITSTATUS(wait_status));
    }
    Ending::Signalled(match libc::WTERMSIG(wait_status) {
        libc::SIGSEGV => Signal::Segv,
        libc::SIGBUS => Signal::Other("SIGBUS (invalid memory access)".into()),
        libc::SIGFPE => Signal::Other("SIGFPE (division by zero or a similar arithmetic fault)".into()),
        libc::SIGABRT => Signal::Other("SIGABRT (a failed assertion, an uncaught exception or a damaged heap)".into()),
        libc::SIGILL => Signal::Other("SIGILL (illegal instruction)".into()),
        libc::SIGTRAP => Signal::Other("SIGTRAP (breakpoint)".into()),
        libc::SIGSYS => Signal::Other("SIGSYS (forbidden system call)".into()),
        libc::SIGPIPE => Signal::Other("SIGPIPE (write to a closed pipe)".into()),
        libc::SIGXFSZ => Signal::Other("SIGXFSZ (file too large)".into()),
        libc::SIGXCPU => Signal::Xcpu,
        libc::SIGALRM => Signal::Other("SIGALRM (alarm)".into()),
        libc::SIGHUP => Signal::Other("SIGHUP".into()),
        libc::SIGINT => Signal::Other("SIGINT".into()),
        libc::SIGQUIT => Signal::Other("SIGQUIT".into()),
        libc::SIGTERM => Signal::Other("SIGTERM".into()),
        libc::SIGKILL => Signal::Kill,
        other => Signal::Other(format!("signal {other}")),
    })
}
