//! Watches one running case until it ends or passes a limit. No cgroup is needed: a quick case is
//! measured by `wait4` alone, and a longer one is also polled every few milliseconds.

use super::{
    processes::{self, Children, Process, Reaped},
    scratch, tmpfile,
};
use crate::{Execution, Kill, LONGEST_COUNTED_GAP, Limits, Log, POLL_INTERVAL, unix};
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
        let mut meter = Meter::new(program);
        let mut stderr = Stderr { pipe: Some(stderr), log: Log::default() };
        let watched = self.wait_for_end(&mut meter, limits, stdout, &mut stderr);

        if meter.status.is_none() || meter.has_children {
            // The first process of a namespace reaches all the others at once.
            process::kill_process_group(if std::process::id() == 1 { Pid::INIT } else { program }, Signal::KILL).ok();
            processes::end_descendants(|child| meter.count(child));
        }
        while stderr.read_some() {}
        let mut killed = watched?;
        if let (None, Some(capacity)) = (killed, self.unmounted_capacity) {
            killed = check_scratch_after(meter.status == Some(0), capacity)?;
        }
        let execution = Execution {
            ending: unix::ending(meter.status.context("the program was never reaped")?),
            killed,
            cpu: meter.reaped_cpu.max(meter.seen_cpu),
            memory: meter.peak_memory,
            stdout: Default::default(),
            crlf: false,
            stderr: stderr.log,
        };
        Ok(Watched { execution, page_faults: meter.page_faults })
    }

    fn wait_for_end(
        &self,
        meter: &mut Meter,
        limits: &Limits,
        stdout: BorrowedFd<'_>,
        stderr: &mut Stderr,
    ) -> Result<Option<Kill>> {
        stderr.pipe.as_ref().map(|pipe| rustix::io::ioctl_fionbio(pipe, true)).transpose()?;
        loop {
            let timeout = Timespec::try_from(POLL_INTERVAL.saturating_sub(meter.last_poll.elapsed()))?;
            let [hung_up, child_ended, wrote, wants_tmpfile] = ready(
                [
                    Some(self.socket.as_fd()),
                    Some(self.child_exits.as_fd()),
                    stderr.pipe.as_ref().map(AsFd::as_fd),
                    self.tmpfile_requests.as_ref().map(AsFd::as_fd),
                ],
                &timeout,
            )?;
            if wrote {
                stderr.read_some();
            }
            if let (true, Some(requests)) = (wants_tmpfile, &self.tmpfile_requests) {
                tmpfile::serve(requests);
            }
            if child_ended {
                rustix::io::read(&self.child_exits, &mut [0; size_of::<libc::signalfd_siginfo>()]).ok();
                meter.reap_ended();
                if meter.status.is_some() {
                    return Ok(None);
                }
            }
            if hung_up {
                return Ok(Some(Kill::Cancelled));
            }
            if meter.last_poll.elapsed() >= POLL_INTERVAL
                && let Some(kill) = self.check_limits(meter, limits, stdout)
            {
                return Ok(Some(kill));
            }
        }
    }

    fn check_limits(&self, meter: &mut Meter, limits: &Limits, stdout: BorrowedFd<'_>) -> Option<Kill> {
        let living = processes::descendants();
        meter.measure(&living, limits.memory);
        let checks = [
            (Kill::Memory, meter.peak_memory > limits.memory),
            (Kill::Output, rustix::fs::fstat(stdout).is_ok_and(|file| file.st_size as u64 > limits.output)),
            (Kill::Tasks, living.iter().map(|process| process.threads.len()).sum::<usize>() > Limits::TASKS),
            (Kill::Scratch, self.unmounted_capacity.is_some_and(|capacity| scratch::is_overfull(capacity, &living))),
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

fn ready<const N: usize>(sources: [Option<BorrowedFd<'_>>; N], timeout: &Timespec) -> Result<[bool; N]> {
    let mut polled: Vec<PollFd<'_>> =
        sources.iter().flatten().map(|source| PollFd::new(source, PollFlags::IN)).collect();
    rustix::io::retry_on_intr(|| poll(&mut polled, Some(timeout)))?;
    let mut events = polled.iter().map(|source| !source.revents().is_empty());
    Ok(sources.map(|source| source.is_some() && events.next() == Some(true)))
}

struct Stderr {
    pipe: Option<PipeReader>,
    log: Log,
}

impl Stderr {
    /// Reads what is waiting on stderr. Returns whether there was anything.
    fn read_some(&mut self) -> bool {
        let mut buffer = [0; 16 << 10];
        match self.pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            Some(Ok(0)) => self.pipe = None,
            Some(Ok(count)) => {
                self.log.push(&buffer[..count]);
                return true;
            }
            _ => {}
        }
        false
    }
}

/// What a case has used so far.
struct Meter {
    program: Pid,
    status: Option<libc::c_int>,
    has_children: bool,
    reaped_cpu: Duration,
    seen_cpu: Duration,
    peak_memory: u64,
    page_faults: u64,
    last_summed_memory: u64,
    last_poll: Instant,
    counted_wall: Duration,
    queued: Duration,
    queued_by_thread: HashMap<i32, Duration>,
}

impl Meter {
    fn new(program: Pid) -> Self {
        Self {
            program,
            status: None,
            has_children: true,
            reaped_cpu: Duration::ZERO,
            seen_cpu: Duration::ZERO,
            peak_memory: 0,
            page_faults: 0,
            last_summed_memory: 0,
            last_poll: Instant::now(),
            counted_wall: Duration::ZERO,
            queued: Duration::ZERO,
            queued_by_thread: HashMap::new(),
        }
    }

    fn count(&mut self, child: Reaped) {
        if child.id == self.program.as_raw_nonzero().get() {
            self.status.get_or_insert(child.status);
        }
        self.reaped_cpu += child.cpu;
        self.page_faults += child.page_faults;
        self.peak_memory = self.peak_memory.max(child.peak_memory);
    }

    fn reap_ended(&mut self) {
        // The loop is bounded, so that a stream of dying orphans cannot keep the limits from being checked.
        for _ in 0..4 * Limits::TASKS {
            match processes::reap() {
                Children::Reaped(child) => self.count(child),
                Children::Running => return,
                Children::None => return self.has_children = false,
            }
        }
    }

    fn measure(&mut self, living: &[Process], memory_limit: u64) {
        let gap = self.last_poll.elapsed().min(LONGEST_COUNTED_GAP);
        self.counted_wall += gap;
        self.last_poll = Instant::now();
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
