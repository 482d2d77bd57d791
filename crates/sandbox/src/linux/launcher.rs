//! The launcher: confines itself once, then runs one case per request.

use super::{
    identity, landlock, mounts,
    peak::{self, Attempt, Peaks},
    protocol::{self, Reply, Run, Setup},
    seccomp, signal,
    spawn::{Confinement, Spawner},
    watch::Watcher,
};
use crate::{Execution, Isolation, Limits, Program};
use anyhow::{Context, Result};
use rustix::{
    fs::SeekFrom,
    process::{self, DumpableBehavior},
};
use std::{
    fs::{self, File},
    io,
    os::{
        fd::{AsFd, OwnedFd},
        unix::net::UnixStream,
    },
    path::Path,
};

/// The launcher's whole life. `scratch` is a folder on the host, at the levels that cannot mount one.
pub(super) fn serve(socket: &UnixStream, setup: &Setup, scratch: Option<&Path>) {
    let (mut spawner, watcher) = match set_up(socket, setup, scratch) {
        Ok(ready) => ready,
        Err(error) => return drop(protocol::send(socket, &Reply::<()>::Err(format!("{error:#}")), &[])),
    };
    peak::subdivide_code();
    let mut peaks = Peaks::default();
    while let Ok((run, streams)) = protocol::receive::<Run>(socket) {
        let reply = run_case(&mut spawner, &watcher, &mut peaks, &run, &streams).map_err(|error| format!("{error:#}"));
        drop(streams);
        if protocol::send(socket, &reply, &[]).is_err() {
            return;
        }
    }
}

fn set_up<'a>(socket: &'a UnixStream, setup: &Setup, scratch: Option<&Path>) -> Result<(Spawner, Watcher<'a>)> {
    let Setup { level, program, .. } = setup;
    // A new session has no terminal.
    process::setsid().context("cannot leave the terminal")?;
    let child_exits = signal::listen_for_children()?;
    // If the host runs out of memory, the kernel kills the program first.
    fs::write("/proc/self/oom_score_adj", "1000").ok();

    let (folder, scratch_path) = match scratch {
        None => {
            mounts::enter_private_root(program).map(|()| (Path::new(mounts::PROGRAM), Path::new(mounts::SCRATCH)))?
        }
        Some(scratch) => (program.folder.as_deref().unwrap_or(scratch), scratch),
    };
    std::env::set_current_dir(scratch_path)?;
    let scratch_folder = File::open(".")?;

    let mut confinement = Confinement::default();
    if *level == Isolation::Restricted {
        let rules = landlock::Rules::new(program, scratch_path, setup.landlock_cap)?;
        confinement.signal_filter = (!rules.scopes_signals).then(seccomp::SignalFilter::new);
        confinement.landlock = Some(rules.descriptor);
    }
    let has_own_user = *level != Isolation::Limits && identity::give_up_privileges(*level, &scratch_folder)?;
    confinement.max_user_tasks = task_rlimit(*level == Isolation::Full || has_own_user);
    process::set_child_subreaper(Some(process::getpid()))?;
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    // Before GCC 13.3 and Clang 18, a sanitizer fails at random where `vm.mmap_rnd_bits` is above 28.
    if program.checks_leaks {
        super::wine::disable_address_randomization();
    }
    let mut tmpfile_requests = None;
    if *level != Isolation::Limits {
        (confinement.setpgid_token, tmpfile_requests) =
            seccomp::install(*level, program.checks_leaks).context("cannot use seccomp")?;
    }

    let (folder, scratch_name) = (folder.to_string_lossy(), scratch_path.to_string_lossy());
    let spawner = Spawner::new(program, |word| Program::expand(word, &folder, &scratch_name), confinement)?;
    let unmounted_capacity = scratch.map(|_| program.scratch_bytes);
    let watcher = Watcher { socket, child_exits, tmpfile_requests, unmounted_capacity };
    protocol::send(socket, &Reply::Ok(()), &[scratch_folder.as_fd()])?;
    Ok((spawner, watcher))
}

fn run_case(
    spawner: &mut Spawner,
    watcher: &Watcher<'_>,
    peaks: &mut Peaks,
    run: &Run,
    streams: &[OwnedFd],
) -> Result<Execution> {
    let [stdin, stdout] = streams else { anyhow::bail!("a case came without its streams") };
    let rewind = || rustix::fs::seek(stdin, SeekFrom::Start(0));
    peaks.run(rewind().is_ok(), |attempt| {
        let mut discarded = None;
        if attempt == Attempt::Repeated {
            rewind()?;
            discarded = Some(File::options().write(true).open("/dev/null")?);
        }
        let stdout = discarded.as_ref().map_or(stdout.as_fd(), AsFd::as_fd);
        let (stderr, their_stderr) = io::pipe()?;
        let program = spawner.spawn(run, [stdin.as_fd(), stdout, their_stderr.as_fd()], attempt == Attempt::Vforked)?;
        // Our copy stays open, or its closing would wake this process just before the exit does.
        watcher.watch(program, &run.limits, stdout, stderr)
    })
}

/// The watcher enforces the limit on tasks; this stops a fork bomb between two of its polls. The
/// kernel counts per user, so a shared user needs room for whatever else it runs.
fn task_rlimit(counted_alone: bool) -> u64 {
    let tasks_on_host = || {
        let load = fs::read_to_string("/proc/loadavg").ok()?;
        load.split(' ').nth(3)?.split('/').nth(1)?.parse::<u64>().ok()
    };
    let own = 2 * Limits::TASKS as u64;
    if counted_alone { own } else { tasks_on_host().map_or(u64::MAX, |tasks| tasks + 8 * own) }
}
