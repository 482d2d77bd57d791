//! A program and everything that it starts, held in a process group.
//!
//! The group's leader is a shell that waits on a pipe from `grade` and then kills the group, so that
//! nothing survives `grade` however it ends. The group's id is ours until that leader is reaped.

use crate::{Ending, Limits, polled::Usage, unix};
use anyhow::{Context, Result, bail};
use libc::{c_int, pid_t};
use std::{
    io, mem,
    os::unix::process::CommandExt,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

const WATCHDOG: &str = "read -r line; kill -s KILL 0";
const PAUSE: Duration = Duration::from_micros(500);
/// How often the group is signalled at most. A process that is being forked can miss one signal.
const KILL_ROUNDS: usize = 2000;

unsafe extern "C" {
    /// Fills a numerator and a denominator. The libc crate has deprecated its declaration.
    fn mach_timebase_info(ratio: *mut [u32; 2]) -> c_int;
}

pub(crate) struct ProcessTree {
    leader: Child,
    program: pid_t,
    ended: Option<(Ending, Usage)>,
}

impl ProcessTree {
    pub(crate) fn spawn(mut command: Command, _: &Limits) -> Result<Self> {
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", WATCHDOG]).env_clear().stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut leader = watchdog.process_group(0).spawn()?;
        match command.process_group(leader.id() as pid_t).spawn() {
            Ok(program) => Ok(Self { leader, program: program.id() as pid_t, ended: None }),
            Err(error) => {
                // Waiting first closes the leader's pipe, on which it kills the group.
                leader.wait()?;
                Err(error.into())
            }
        }
    }

    pub(crate) fn ends_within(&mut self, time: Duration) -> Result<bool> {
        let started = Instant::now();
        while !self.reap(libc::WNOHANG)? {
            if started.elapsed() >= time {
                return Ok(false);
            }
            std::thread::sleep(PAUSE);
        }
        Ok(true)
    }

    pub(crate) fn usage(&self) -> Usage {
        let mut ratio = [1, 1];
        // SAFETY: the structure is two 32-bit numbers.
        unsafe { mach_timebase_info(&mut ratio) };
        let mut usage = Usage::default();
        for task in self.living() {
            let ticks = task.pti_total_user + task.pti_total_system;
            usage.cpu += Duration::from_nanos(ticks * u64::from(ratio[0]) / u64::from(ratio[1].max(1)));
            usage.memory += task.pti_resident_size;
            usage.tasks += task.pti_threadnum as usize;
        }
        usage
    }

    pub(crate) fn finish(&mut self) -> Result<(Ending, Usage)> {
        self.end()?;
        self.ended.clone().context("the program was never reaped")
    }

    fn end(&mut self) -> Result<()> {
        if self.ended.is_none() {
            // SAFETY: the id is that of our own unreaped child, which may have left the group.
            unsafe { libc::kill(self.program, libc::SIGKILL) };
        }
        for _ in 0..KILL_ROUNDS {
            // SAFETY: the id is that of our own unreaped child.
            unsafe { libc::killpg(self.leader.id() as pid_t, libc::SIGKILL) };
            if self.reap(0)? && self.living().is_empty() {
                return Ok(());
            }
            std::thread::sleep(PAUSE);
        }
        bail!("a process that the program started would not end")
    }

    /// Reaps the program if it has ended, and returns whether it has.
    fn reap(&mut self, options: c_int) -> io::Result<bool> {
        while self.ended.is_none() {
            match unix::reap(self.program, options) {
                Ok(None) => return Ok(false),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
                Ok(Some(child)) => {
                    // `ru_maxrss` is in bytes here, where Linux counts kilobytes.
                    let usage = Usage { cpu: child.cpu(), memory: child.usage.ru_maxrss as u64, tasks: 0 };
                    self.ended = Some((child.ending, usage));
                }
            }
        }
        Ok(true)
    }

    /// The program and the other members of the group, without its leader and those that have ended.
    fn living(&self) -> Vec<libc::proc_taskinfo> {
        let leader = self.leader.id() as pid_t;
        let mut ids: [pid_t; 2 * Limits::TASKS] = [0; _];
        // SAFETY: the size is in bytes, although the result counts ids.
        let count = unsafe { libc::proc_listpgrppids(leader, ids.as_mut_ptr().cast(), size_of_val(&ids) as c_int) };
        let others = ids.into_iter().take(count.max(0) as usize).filter(|id| ![leader, self.program].contains(id));
        others.chain(self.ended.is_none().then_some(self.program)).filter_map(task_info).collect()
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.end().ok();
        self.leader.wait().ok();
    }
}

fn task_info(id: pid_t) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as c_int;
    // SAFETY: all zeros is a valid value, and the buffer is as large as is claimed.
    unsafe {
        let mut task: libc::proc_taskinfo = mem::zeroed();
        (libc::proc_pidinfo(id, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size) == size).then_some(task)
    }
}
