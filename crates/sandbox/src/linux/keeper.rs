//! The keeper: clones the launcher, and stays outside its confinement to clean up after it.

use super::{
    checked, identity, launcher, processes,
    protocol::{self, Reply, Setup},
    scratch, wine,
};
use crate::Isolation;
use anyhow::{Context, Result};
use rustix::process::{self, Pid, WaitOptions};
use std::{
    io::{self, Read, Write},
    os::{fd::FromRawFd, unix::net::UnixStream},
    path::Path,
};

const NAMESPACES: libc::c_int = libc::CLONE_NEWUSER
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS;

/// Call first in `main`, before any thread exists. In a keeper or a starter of Wine it does not return.
pub fn serve_if_launcher() {
    wine::start_if_asked();
    if std::env::args_os().nth(1).is_none_or(|flag| flag != protocol::KEEPER_FLAG) {
        return;
    }
    close_inherited_descriptors();
    // SAFETY: `grade` passed the socket as stdin, which nothing else in this process uses.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    let served = keep(&socket);
    if let Err(error) = &served {
        protocol::send(&socket, &Reply::<()>::Err(format!("{error:#}")), &[]).ok();
    }
    std::process::exit(served.is_err().into());
}

fn keep(socket: &UnixStream) -> Result<()> {
    let (setup, _) = protocol::receive::<Setup>(socket)?;
    if setup.level == Isolation::Full {
        return run_launcher(socket, &setup, None);
    }
    let folder = scratch::create(&setup.temporary_folder)?;
    process::set_child_subreaper(Some(process::getpid())).context("cannot adopt orphaned processes")?;
    let served = run_launcher(socket, &setup, Some(&folder));
    processes::end_descendants(|_| {});
    scratch::remove(&folder).ok();
    served
}

/// Clones the launcher, and waits until it has exited.
fn run_launcher(socket: &UnixStream, setup: &Setup, scratch: Option<&Path>) -> Result<()> {
    let isolated = setup.level == Isolation::Full;
    let (mut go_ahead, mut give_go_ahead) = io::pipe()?;
    let flags = libc::SIGCHLD | if isolated { NAMESPACES } else { 0 };
    // SAFETY: with no new stack this is a fork, and the process has one thread.
    let cloned =
        checked(unsafe { libc::syscall(libc::SYS_clone, flags as libc::c_long, 0usize, 0usize, 0usize, 0usize) });
    let cloned = cloned.context(if isolated { "cannot create namespaces" } else { "cannot fork" })?;

    let Some(launcher) = Pid::from_raw(cloned as i32) else {
        drop(give_go_ahead);
        if go_ahead.read_exact(&mut [0]).is_ok() {
            drop(go_ahead);
            launcher::serve(socket, setup, scratch);
        }
        // SAFETY: ends this process without running the keeper's clean-up.
        unsafe { libc::_exit(0) }
    };
    let mapped = if isolated { identity::map_ids(launcher) } else { Ok(()) };
    let released = mapped.and_then(|()| Ok(give_go_ahead.write_all(&[0])?));
    drop(give_go_ahead);
    rustix::io::retry_on_intr(|| process::waitpid(Some(launcher), WaitOptions::empty()))?;
    released
}

/// `grade`'s own parent may have left it descriptors that survive exec.
fn close_inherited_descriptors() {
    for descriptor in processes::numbered_entries("/proc/self/fd").into_iter().filter(|descriptor| *descriptor > 2) {
        // SAFETY: nothing in this process owns a descriptor yet.
        unsafe { libc::close(descriptor) };
    }
}
