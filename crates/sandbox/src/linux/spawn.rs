//! Starts the program, with vfork where it can, which copies nothing.

use super::{checked, protocol::Run, seccomp::SignalFilter};
use crate::Program;
use anyhow::{Context, Result};
use grade_base::units::MIB;
use libc::{c_char, c_int, c_void};
use rustix::{
    mm::{self, MapFlags, ProtFlags},
    process::{self, Pid, Resource, Rlimit, WaitOptions},
};
use std::{
    cell::Cell,
    ffi::CString,
    io,
    os::fd::{AsRawFd, BorrowedFd, OwnedFd},
    ptr,
};

const CHILD_STACK: usize = 64 << 10;
const BUSY_RETRIES: usize = 400;
const OPEN_FILES: u64 = 256;
/// How far the stack may exceed the memory limit, so that endless recursion always hits the memory limit first.
const STACK_MARGIN: u64 = 16 * MIB;

/// What each case takes on besides what it inherits from the launcher.
#[derive(Default)]
pub(super) struct Confinement {
    pub landlock: Option<OwnedFd>,
    pub signal_filter: Option<SignalFilter>,
    pub setpgid_token: u32,
    pub max_user_tasks: u64,
}

pub(super) struct Spawner {
    command: Vec<String>,
    environment: Vec<String>,
    scratch_bytes: u64,
    confinement: Confinement,
    stack: Vec<u128>,
    failure: &'static Failure,
}

/// The step that a child failed at, and the error number. It is in memory that a fork shares too.
type Failure = Cell<Option<(&'static str, i32)>>;

fn shared_failure() -> io::Result<&'static Failure> {
    // SAFETY: a new mapping, large and aligned enough, initialised before use and never unmapped.
    unsafe {
        let access = ProtFlags::READ | ProtFlags::WRITE;
        let page =
            mm::mmap_anonymous(ptr::null_mut(), size_of::<Failure>(), access, MapFlags::SHARED)?.cast::<Failure>();
        page.write(Cell::new(None));
        Ok(&*page)
    }
}

/// What the launcher shares with the child. The child must not allocate, as it may run in the launcher's memory until
/// exec.
struct Child<'a> {
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    streams: [BorrowedFd<'a>; 3],
    limits: [(Resource, u64); 6],
    confinement: &'a mut Confinement,
    step: &'static str,
    failure: &'static Failure,
}

impl Spawner {
    pub(super) fn new(program: &Program, expand: impl Fn(&str) -> String, confinement: Confinement) -> Result<Self> {
        Ok(Self {
            command: program.command.iter().map(|word| expand(word)).collect(),
            environment: program.environment.iter().map(|(name, value)| format!("{name}={}", expand(value))).collect(),
            scratch_bytes: program.scratch_bytes,
            confinement,
            stack: Vec::with_capacity(CHILD_STACK / size_of::<u128>()),
            failure: shared_failure()?,
        })
    }

    pub(super) fn spawn(&mut self, run: &Run, streams: [BorrowedFd<'_>; 3], shares_memory: bool) -> Result<Pid> {
        let name = self.command.first().context("the command is empty")?;
        let extra = run.arguments.iter().map(|word| CString::new(word.as_str())).collect::<Result<Vec<_>, _>>()?;
        let seed = run.seed.to_string();
        let seeded = |words: &[String]| {
            words.iter().map(|word| CString::new(word.replace(Program::SEED, &seed))).collect::<Result<Vec<_>, _>>()
        };
        let (command, environment) = (seeded(&self.command)?, seeded(&self.environment)?);
        let mut child = Child {
            arguments: pointers(command.iter().chain(&extra)),
            environment: pointers(&environment),
            streams,
            limits: [
                (Resource::Cpu, run.limits.cpu.as_secs() + 3),
                (Resource::Stack, run.limits.memory + run.limits.extra_stack + STACK_MARGIN),
                (Resource::Fsize, run.limits.output.max(self.scratch_bytes) + 1),
                (Resource::Nproc, self.confinement.max_user_tasks),
                (Resource::Nofile, OPEN_FILES),
                // A core limit of one byte stops a dump from being piped to a crash reporter, which zero does not.
                (Resource::Core, 1),
            ],
            confinement: &mut self.confinement,
            step: "",
            failure: self.failure,
        };
        let top = self.stack.spare_capacity_mut().as_mut_ptr_range().end;
        let flags = libc::CLONE_VFORK | libc::SIGCHLD | if shares_memory { libc::CLONE_VM } else { 0 };
        // SAFETY: this thread sleeps until the child has exec'd or exited, so the two never use
        // `child` or the stack at once.
        let id = checked(unsafe { libc::clone(enter, top.cast(), flags, (&raw mut child).cast()) })
            .context("cannot start a process")?;
        let id = Pid::from_raw(id).context("the new process has no id")?;
        let Some((step, errno)) = self.failure.take() else { return Ok(id) };
        process::waitpid(Some(id), WaitOptions::empty())?;
        Err(io::Error::from_raw_os_error(errno)).with_context(|| format!("cannot {step} {name}"))
    }
}

fn pointers<'a>(words: impl IntoIterator<Item = &'a CString>) -> Vec<*const c_char> {
    words.into_iter().map(|word| word.as_ptr()).chain([ptr::null()]).collect()
}

extern "C" fn enter(child: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Child` and does not touch it until this process is done with it.
    let child = unsafe { &mut *child.cast::<Child<'_>>() };
    let errno = child.become_program().err().and_then(|error| error.raw_os_error());
    child.failure.set(Some((child.step, errno.unwrap_or(libc::EIO))));
    127
}

impl Child<'_> {
    /// Confines the child and execs the program. Returns only on failure, with `step` naming what failed.
    fn become_program(&mut self) -> io::Result<()> {
        self.step = "make a process group for";
        // SAFETY: plain integers. Only the seccomp filter reads the third.
        checked(unsafe { libc::syscall(libc::SYS_setpgid, 0, 0, self.confinement.setpgid_token) })?;
        process::set_parent_process_death_signal(Some(process::Signal::KILL))?;

        self.step = "connect the streams of";
        for (target, stream) in (0..).zip(self.streams) {
            // SAFETY: replaces descriptors in the child's own table.
            checked(unsafe { libc::dup2(stream.as_raw_fd(), target) })?;
        }

        self.step = "set the limits of";
        for (resource, wanted) in self.limits {
            let set = |current, maximum| process::setrlimit(resource, Rlimit { current, maximum });
            let inherited = || process::getrlimit(resource).maximum;
            // A program may raise its stack limit, as many do before deep recursion. The memory limit still holds.
            let maximum = if resource == Resource::Stack { inherited() } else { Some(wanted) };
            set(Some(wanted), maximum).or_else(|_| set(inherited(), inherited()))?;
        }

        self.step = "confine";
        if let Some(rules) = &self.confinement.landlock {
            // SAFETY: plain integers.
            checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) })?;
        }
        if let Some(filter) = &mut self.confinement.signal_filter {
            filter.install(process::getpid().as_raw_nonzero().get() as u32)?;
        }

        self.step = "run";
        // SAFETY: a zeroed set is empty.
        unsafe {
            libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), ptr::null_mut());
        }
        // A file that `grade` has just written is busy while another of its threads is between fork and exec.
        for _ in 0..BUSY_RETRIES {
            // SAFETY: both lists end in a null pointer.
            unsafe { libc::execve(self.arguments[0], self.arguments.as_ptr(), self.environment.as_ptr()) };
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::ExecutableFileBusy {
                return Err(error);
            }
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        Err(io::Error::from_raw_os_error(libc::ETXTBSY))
    }
}
