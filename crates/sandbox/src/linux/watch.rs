//! Watches one running case until it ends or passes a limit. No cgroup is needed: a quick case is
//! measured by `wait4` alone, and a longer one is also polled every few milliseconds.

use super::{
    processes::{self, Process},
    scratch, tmpfile,
};
use crate::{Ending, Execution, Kill, LONGEST_COUNTED_GAP, Limits, Log, POLL_INTERVAL, unix::Reaped};
use anyhow::{Context, Result};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    process::{self, Pid, Signal},
};
use std::{
    collections::HashMap,
    fs::File,
    io::{PipeReader, Read},
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::net::UnixStream,
    },
    time::{Duration, Instant},
};

/// How many times its wall limit a program may wait for a busy host before it is given up on.
const STARVATION_FACTOR: u32 = 20;

pub(super) struct Watcher<'a> {
    pub socket: &'a UnixStream,
    pub child_exits: File,
    pub tmpfile_requests: Option<OwnedFd>,
    /// The scratch folder's capacity, where no mount enforces it.
    pub unmounted_capacity: Option<u64>,
}

pub(super) struct Watched {
    pub execution: Execution,
    pub page_faults: u64,
}

impl Watcher<'_> {
    pub(super) fn watch(
        &self,
        program: Pid,
        limits: &Limits,
        stdout: BorrowedFd<'_>,
        stderr: PipeReader,
    ) -> Result<Watched> {
        let mut meter = Meter { program: program.as_raw_nonzero().get(), ..Meter::default() };
        let watched = self.wait_for_end(&mut meter, limits, stdout, &stderr);

        if meter.ending.is_none() || !meter.has_reaped_all {
            // The first process of a namespace reaches all the others at once.
            process::kill_process_group(if std::process::id() == 1 { Pid::INIT } else { program }, Signal::KILL).ok();
            processes::end_descendants(|child| meter.count(child));
        }
        while meter.read_stderr(&stderr) {}
        let mut killed = watched?;
        if let (None, Some(capacity)) = (killed, self.unmounted_capacity) {
            killed = check_scratch_after(meter.ending == Some(Ending::Exited(0)), capacity)?;
        }
        let execution = Execution {
            ending: meter.ending.context("the program was never reaped")?,
            killed,
            cpu: meter.reaped_cpu.max(meter.seen_cpu),
            memory: meter.peak_memory,
            stdout: Default::default(),
            crlf: false,
            stderr: meter.stderr,
        };
        Ok(Watched { execution, page_faults: meter.page_faults })
    }

    fn wait_for_end(
        &self,
        meter: &mut Meter,
        limits: &Limits,
        stdout: BorrowedFd<'_>,
        stderr: &PipeReader,
    ) -> Result<Option<Kill>> {
        rustix::io::ioctl_fionbio(stderr, true)?;
        let mut last_poll = Instant::now();
        loop {
            let timeout = Timespec::try_from(POLL_INTERVAL.saturating_sub(last_poll.elapsed()))?;
            let sources = [self.socket.as_fd(), self.child_exits.as_fd(), stderr.as_fd()];
            let sources = sources.into_iter().chain(self.tmpfile_requests.as_ref().map(AsFd::as_fd));
            let mut polled: Vec<PollFd<'_>> =
                sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN)).collect();
            rustix::io::retry_on_intr(|| poll(&mut polled, Some(&timeout)))?;
            let [hung_up, child_ended, wrote, wants_tmpfile] =
                std::array::from_fn(|index| polled.get(index).is_some_and(|source| !source.revents().is_empty()));
            if wrote {
                meter.read_stderr(stderr);
            }
            if let (true, Some(requests)) = (wants_tmpfile, &self.tmpfile_requests) {
                tmpfile::serve(requests);
            }
            if child_ended {
                rustix::io::read(&self.child_exits, &mut [0; size_of::<libc::signalfd_siginfo>()]).ok();
                meter.reap_ended();
                if meter.ending.is_some() {
                    return Ok(None);
                }
            }
            if hung_up {
                return Ok(Some(Kill::Cancelled));
            }
            if last_poll.elapsed() >= POLL_INTERVAL {
                let living = processes::descendants();
                meter.measure(&living, std::mem::replace(&mut last_poll, Instant::now()).elapsed(), limits.memory);
                if let Some(kill) = self.check_limits(meter, &living, limits, stdout) {
                    return Ok(Some(kill));
                }
            }
        }
    }

    fn check_limits(&self, meter: &Meter, living: &[Process], limits: &Limits, stdout: BorrowedFd<'_>) -> Option<Kill> {
        let checks = [
            (Kill::Memory, meter.peak_memory > limits.memory),
            (Kill::Output, rustix::fs::fstat(stdout).is_ok_and(|file| file.st_size as u64 > limits.output)),
            (Kill::Tasks, living.iter().map(|process| process.threads.len()).sum::<usize>() > Limits::TASKS),
            (Kill::Scratch, self.unmounted_capacity.is_some_and(|capacity| scratch::is_overfull(capacity, living))),
            (Kill::Cpu, meter.seen_cpu > limits.cpu),
            (Kill::Wall, meter.counted_wall.saturating_sub(meter.queued) > limits.wall),
            (Kill::Starved, meter.counted_wall > limits.wall * STARVATION_FACTOR),
        ];
        checks.into_iter().find_map(|(kill, passed)| passed.then_some(kill))
    }
}

/// Catches a program that overfilled its folder between two polls, or that failed because the disk is full.
fn check_scratch_after(succeeded: bool, capacity: u64) -> Result<Option<Kill>> {
    let was_used = scratch::was_used();
    if was_used && scratch::is_overfull(capacity, &[]) {
        return Ok(Some(Kill::Scratch));
    }
    anyhow::ensure!(
        succeeded && !was_used || !scratch::disk_is_full(),
        "the disk that holds the temporary folder is full"
    );
    Ok(None)
}

/// What a case has used and written to stderr so far.
#[derive(Default)]
struct Meter {
    program: libc::pid_t,
    ending: Option<Ending>,
    has_reaped_all: bool,
    stderr: Log,
    reaped_cpu: Duration,
    seen_cpu: Duration,
    peak_memory: u64,
    page_faults: u64,
    last_summed_memory: u64,
    counted_wall: Duration,
    queued: Duration,
    queued_by_thread: HashMap<i32, Duration>,
}

impl Meter {
    /// Reads what is waiting in the pipe, whose other end the launcher keeps open. Returns whether there was anything.
    fn read_stderr(&mut self, mut pipe: &PipeReader) -> bool {
        let mut buffer = [0; 16 << 10];
        let count = pipe.read(&mut buffer).unwrap_or(0);
        self.stderr.push(&buffer[..count]);
        count > 0
    }

    fn count(&mut self, child: Reaped) {
        self.reaped_cpu += child.cpu();
        self.page_faults += child.usage.ru_minflt as u64;
        self.peak_memory = self.peak_memory.max(child.usage.ru_maxrss as u64 * 1024);
        if child.id == self.program {
            self.ending.get_or_insert(child.ending);
        }
    }

    fn reap_ended(&mut self) {
        // The loop is bounded, so that a stream of dying orphans cannot keep the limits from being checked.
        for _ in 0..4 * Limits::TASKS {
            match processes::reap() {
                Ok(Some(child)) => self.count(child),
                Ok(None) => return,
                Err(_) => return self.has_reaped_all = true,
            }
        }
    }

    /// `gap` is the wall time since the last poll.
    fn measure(&mut self, living: &[Process], gap: Duration, memory_limit: u64) {
        let gap = gap.min(LONGEST_COUNTED_GAP);
        self.counted_wall += gap;
        let cpu_before = self.seen_cpu;
        self.seen_cpu = self.seen_cpu.max(self.reaped_cpu + living.iter().map(|process| process.cpu).sum::<Duration>());

        let mut longest_new_wait = Duration::ZERO;
        for process in living {
            self.peak_memory = self.peak_memory.max(process.resident);
            for &thread in &process.threads {
                let Some(total) = process.time_queued(thread) else { continue };
                let before = self.queued_by_thread.insert(thread, total).unwrap_or_default();
                longest_new_wait = longest_new_wait.max(total.saturating_sub(before));
            }
        }
        // Waiting for a disk is not the program's fault either. With a child process, the same state may be a vfork.
        let awaits_disk = self.seen_cpu == cpu_before && matches!(living, [only] if only.is_held_by_kernel());
        self.queued += if awaits_disk { gap } else { longest_new_wait };

        // Counting shared pages once is slow, so it is done only when the plain sum exceeds the limit.
        let could_matter =
            living.len() > 1 && living.iter().map(|process| process.resident).sum::<u64>() > memory_limit;
        let summed = if could_matter { processes::total_memory(living) } else { 0 };
        // A sum counts only if it lasts for two polls, since processes are measured one by one while they change.
        self.peak_memory = self.peak_memory.max(summed.min(self.last_summed_memory));
        self.last_summed_memory = summed;
    }
}
