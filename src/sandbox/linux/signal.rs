//! Signals: the launcher's own handling of them, and the names of those that end a program.

use super::checked;
use crate::sandbox::Ending;
use std::{fs::File, io, os::fd::FromRawFd, ptr};

/// Resets every signal, since ignored ones are inherited, and returns a descriptor that becomes
/// readable when a child ends.
pub fn listen_for_children() -> io::Result<File> {
    // SAFETY: the set is initialised before use, and the new descriptor has no other owner.
    unsafe {
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut set: libc::sigset_t = std::mem::zeroed();
        libc::sigaddset(&mut set, libc::SIGCHLD);
        checked(libc::sigprocmask(libc::SIG_SETMASK, &set, ptr::null_mut()))?;
        Ok(File::from_raw_fd(checked(libc::signalfd(-1, &set, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK))?))
    }
}

pub fn ending(wait_status: libc::c_int) -> Ending {
    if libc::WIFEXITED(wait_status) {
        return Ending::Exited(libc::WEXITSTATUS(wait_status));
    }
    Ending::Crashed(String::from(match libc::WTERMSIG(wait_status) {
        libc::SIGSEGV => "SIGSEGV (invalid memory access)",
        libc::SIGBUS => "SIGBUS (invalid memory access)",
        libc::SIGFPE => "SIGFPE (division by zero or a similar arithmetic fault)",
        libc::SIGABRT => "SIGABRT (a failed assertion, an uncaught exception or a damaged heap)",
        libc::SIGILL => "SIGILL (illegal instruction)",
        libc::SIGTRAP => "SIGTRAP (breakpoint)",
        libc::SIGSYS => "SIGSYS (forbidden system call)",
        libc::SIGPIPE => "SIGPIPE (write to a closed pipe)",
        libc::SIGXFSZ => "SIGXFSZ (file too large)",
        libc::SIGXCPU => "SIGXCPU (out of CPU time)",
        libc::SIGALRM => "SIGALRM (alarm)",
        libc::SIGHUP => "SIGHUP",
        libc::SIGINT => "SIGINT",
        libc::SIGQUIT => "SIGQUIT",
        libc::SIGTERM => "SIGTERM",
        libc::SIGKILL => "SIGKILL",
        other => return Ending::Crashed(format!("signal {other}")),
    }))
}
