//! Blocks the system calls that lead around namespaces and Landlock. The launcher installs the filter once, and every
//! case inherits it.

use super::{
    bpf::{self, ALLOW, Filter, Test, equals, fail},
    checked,
};
use crate::Isolation;
use libc::*;
use std::{
    io,
    os::fd::{FromRawFd, OwnedFd},
};

const REFUSE: u32 = fail(EPERM);
/// Fails a call as not implemented, which makes a C library fall back to an older one.
const ABSENT: u32 = fail(ENOSYS);
/// Succeeds and does nothing, for calls that ordinary programs make in passing.
const PRETEND: u32 = fail(0);

/// Calls from here on have one number on every architecture. They, the ones that future kernels
/// add and the x32 ones are absent unless listed: clone3, io_uring and the mount API among them.
const FIRST_MODERN_CALL: c_long = 424;
const MODERN: &[c_long] = &[SYS_close_range, SYS_faccessat2, SYS_epoll_pwait2, SYS_landlock_restrict_self];

const ADMINISTRATION: &[c_long] = &[
    SYS_mount,
    SYS_umount2,
    SYS_pivot_root,
    SYS_chroot,
    SYS_unshare,
    SYS_setns,
    SYS_bpf,
    SYS_perf_event_open,
    SYS_syslog,
    SYS_userfaultfd,
    SYS_open_by_handle_at,
    SYS_fanotify_init,
    SYS_quotactl,
    SYS_sync,
    SYS_syncfs,
];
const OTHER_PROCESSES: &[c_long] = &[
    SYS_ptrace,
    SYS_process_vm_readv,
    SYS_process_vm_writev,
    SYS_kcmp,
    SYS_migrate_pages,
    SYS_move_pages,
    SYS_ioprio_set,
    SYS_sched_setattr,
    SYS_sched_setparam,
];
/// What LeakSanitizer asks of `ptrace`, to stop its own threads and read their registers: CONT, GETREGS, ATTACH,
/// DETACH and GETREGSET. The kernel keeps it from all other processes, as it does for `/proc/ID/mem`.
const LEAK_CHECK_REQUESTS: [u32; 5] = [7, 12, 16, 17, 0x4204];
/// Calls that keep data which would outlive a case, or which no limit would count.
const STORAGE: &[c_long] = &[
    SYS_add_key,
    SYS_request_key,
    SYS_keyctl,
    SYS_shmget,
    SYS_shmat,
    SYS_shmctl,
    SYS_msgget,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_semget,
    SYS_semop,
    SYS_semtimedop,
    SYS_semctl,
    SYS_mq_open,
    SYS_mq_unlink,
    SYS_memfd_create,
    SYS_io_setup,
    SYS_inotify_add_watch,
];
const ATTRIBUTES: &[c_long] =
    &[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, SYS_fallocate];
/// Calls that change a file's metadata. Landlock does not govern them, so at `restricted` they would reach any file
/// that the user owns.
const METADATA: &[c_long] = &[SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat];
#[cfg(target_arch = "x86_64")]
const OLD_METADATA: &[c_long] = &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const OLD_METADATA: &[c_long] = &[];

const NEW_NAMESPACE: c_int =
    CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;
const F_SETOWN_EX: c_int = 15;

/// Installs the filter. Returns the token that lets the launcher, and no program, start a process group, and at
/// `restricted` the descriptor on which requests for nameless temporary files arrive.
pub(super) fn install(level: Isolation, checks_leaks: bool) -> io::Result<(u32, Option<OwnedFd>)> {
    let mut token = [0; 4];
    // SAFETY: the buffer is as long as is claimed.
    checked(unsafe { syscall(SYS_getrandom, token.as_mut_ptr(), token.len(), 0) })?;
    let token = u32::from_ne_bytes(token);

    let mut filter = Filter::new();
    if level == Isolation::Restricted {
        close_what_landlock_leaves(&mut filter, token);
    } else {
        filter.by_arguments(SYS_socket, &[(equals(0, AF_UNIX as u32), ALLOW)], fail(EACCES));
    }
    if checks_leaks {
        filter.by_arguments(SYS_ptrace, &LEAK_CHECK_REQUESTS.map(|request| (equals(0, request), ALLOW)), REFUSE);
    }
    close_common_routes(&mut filter);
    let filter = filter.finish();

    // Some container runtimes hold the only listener that a process may have.
    if level == Isolation::Restricted
        && let Ok(listener) = bpf::install(&filter, SECCOMP_FILTER_FLAG_NEW_LISTENER)
    {
        // SAFETY: the kernel has just opened this descriptor.
        return Ok((token, Some(unsafe { OwnedFd::from_raw_fd(listener as c_int) })));
    }
    bpf::install(&filter, 0).map(|_| (token, None))
}

fn close_common_routes(filter: &mut Filter) {
    filter.always(MODERN, ALLOW);
    filter.numbered_from(FIRST_MODERN_CALL, ABSENT);
    filter.always(ADMINISTRATION, REFUSE);
    filter.always(OTHER_PROCESSES, REFUSE);
    filter.always(STORAGE, ABSENT);
    filter.always(ATTRIBUTES, fail(EOPNOTSUPP));
    filter.always(&[SYS_setpriority, SYS_sched_setscheduler, SYS_flock], PRETEND);
    filter.by_arguments(SYS_clone, &[(Test { argument: 0, mask: NEW_NAMESPACE as u32, value: 0 }, ALLOW)], REFUSE);
    for on_itself_only in [SYS_prlimit64, SYS_sched_setaffinity] {
        filter.by_arguments(on_itself_only, &[(equals(0, 0), ALLOW)], REFUSE);
    }
    // Locks on shared files are a channel between sandboxes, and an owner is sent signals.
    let locks = [F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW].map(|command| (equals(1, command as u32), PRETEND));
    let owners = [F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY].map(|command| (equals(1, command as u32), REFUSE));
    filter.by_arguments(SYS_fcntl, &[locks, owners].concat(), ALLOW);
    // Only these ioctls are allowed, as others can change a file's flags and allocate its blocks. `isatty` asks with
    // TCGETS, and since glibc 2.42 with TCGETS2.
    let harmless = [FIONREAD, FIONBIO, FIOCLEX, FIONCLEX, TCGETS, TCGETS2];
    let harmless = harmless.map(|request| (equals(1, request as u32), ALLOW));
    // The launcher needs these ioctls. No program holds a descriptor that takes them.
    let notifications = [SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_SEND, SECCOMP_IOCTL_NOTIF_ADDFD];
    let notifications = notifications.map(|request| (equals(1, request as u32), ALLOW));
    filter.by_arguments(SYS_ioctl, &[&harmless[..], &notifications].concat(), fail(ENOTTY));
}

fn close_what_landlock_leaves(filter: &mut Filter, token: u32) {
    filter.always(&[SYS_socket, SYS_connect, SYS_bind], fail(EACCES));
    // A datagram socket can send to any path, even if it was made as one of a pair.
    let connected =
        [SOCK_STREAM, SOCK_SEQPACKET].map(|kind| (Test { argument: 1, mask: 0xf, value: kind as u32 }, ALLOW));
    filter.by_arguments(SYS_socketpair, &connected, fail(EACCES));
    filter.always(METADATA, PRETEND);
    filter.always(OLD_METADATA, PRETEND);
    // One signal to the group must reach every process of a case.
    filter.always(&[SYS_setsid], PRETEND);
    filter.by_arguments(SYS_setpgid, &[(equals(2, token), ALLOW)], PRETEND);

    // Landlock before version 3 does not govern truncation.
    filter.always(&[SYS_truncate], fail(EACCES));
    let opening = |argument: u32| {
        let has = |mask: c_int, value: c_int| Test { argument, mask: mask as u32, value: value as u32 };
        [
            (has(O_TRUNC | O_ACCMODE, O_TRUNC | O_RDONLY), fail(EACCES)),
            (has(O_WRONLY | O_RDWR, O_WRONLY | O_RDWR), fail(EACCES)),
            (has(O_TMPFILE, O_TMPFILE), SECCOMP_RET_USER_NOTIF),
        ]
    };
    filter.by_arguments(SYS_openat, &opening(2), ALLOW);
    #[cfg(target_arch = "x86_64")]
    filter.by_arguments(SYS_open, &opening(1), ALLOW);
}

/// Lets a program signal only itself and its group, where Landlock is too old to see to that. It
/// names a process id, so each case has to install its own.
pub(super) struct SignalFilter {
    code: Vec<sock_filter>,
    id_slots: Vec<usize>,
}

impl SignalFilter {
    const ID: u32 = 0x7fff_fff0;

    pub(super) fn new() -> Self {
        let mut filter = Filter::new();
        filter.by_arguments(SYS_kill, &[(equals(0, Self::ID), ALLOW), (equals(0, 0), ALLOW)], REFUSE);
        for call in [SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo] {
            filter.by_arguments(call, &[(equals(0, Self::ID), ALLOW)], REFUSE);
        }
        let code = filter.finish();
        Self { id_slots: (0..code.len()).filter(|slot| code[*slot].k == Self::ID).collect(), code }
    }

    /// Installs the filter for one process. It allocates nothing, so a vforked child may call it.
    pub(super) fn install(&mut self, process_id: u32) -> io::Result<()> {
        for slot in &self.id_slots {
            self.code[*slot].k = process_id;
        }
        bpf::install(&self.code, 0).map(drop)
    }
}
