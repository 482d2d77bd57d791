//! Serves `tmpfile()` at `restricted`. The C library always asks for a nameless file in /tmp, which
//! Landlock forbids, so the launcher hands the program one from its scratch folder instead.

use super::checked;
use std::{
    io,
    os::fd::{AsRawFd, OwnedFd},
};

/// Answers one waiting request.
pub(super) fn serve(requests: &OwnedFd) {
    // SAFETY: all zeros is a valid value, and the one that the kernel requires.
    let mut request: libc::seccomp_notif = unsafe { std::mem::zeroed() };
    // SAFETY: this request fills a `seccomp_notif`.
    if unsafe { libc::ioctl(requests.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request) } == -1 {
        return;
    }
    if let Err(error) = hand_over_file(requests, request.id) {
        let errno = error.raw_os_error().unwrap_or(libc::EIO);
        let refusal = libc::seccomp_notif_resp { id: request.id, val: 0, error: -errno, flags: 0 };
        // SAFETY: this request reads a `seccomp_notif_resp`.
        unsafe { libc::ioctl(requests.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &refusal) };
    }
}

fn hand_over_file(requests: &OwnedFd, id: u64) -> io::Result<()> {
    // The file has a name for a moment, because asking for a nameless one would notify this very process.
    let file = tempfile::NamedTempFile::new_in(".")?.into_file();
    let handover = libc::seccomp_notif_addfd {
        id,
        flags: libc::SECCOMP_ADDFD_FLAG_SEND as u32,
        srcfd: file.as_raw_fd() as u32,
        newfd: 0,
        newfd_flags: 0,
    };
    // SAFETY: this request reads a `seccomp_notif_addfd`.
    checked(unsafe { libc::ioctl(requests.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &handover) }).map(drop)
}
