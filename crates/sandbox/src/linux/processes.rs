//! Finds, measures, ends and reaps this process's descendants, through /proc.

use crate::unix::{self, Reaped};
use rustix::process::{self, Pid, Signal};
use std::{fs, io, sync::LazyLock, time::Duration};

/// Whether this kernel lists each thread's children.
pub(super) static LISTS_CHILDREN: LazyLock<bool> =
    LazyLock::new(|| fs::exists("/proc/thread-self/children").unwrap_or(false));

/// Reaps one child, if one has ended. Fails when there is no child left.
pub(super) fn reap() -> io::Result<Option<Reaped>> {
    unix::reap(-1, libc::WNOHANG | libc::__WALL)
}

/// Kills and reaps until no descendant is left. The caller must be a subreaper.
pub(super) fn end_descendants(mut on_reaped: impl FnMut(Reaped)) {
    let own = std::process::id() as i32;
    while let Ok(reaped) = reap() {
        if let Some(child) = reaped {
            on_reaped(child);
            continue;
        }
        // Only our own children are killed: their ids cannot be reused until we reap them, and their children become
        // ours.
        for child in children_of(own, &[own]) {
            Pid::from_raw(child).map(|child| process::kill_process(child, Signal::KILL));
        }
        std::thread::sleep(Duration::from_micros(200));
    }
}

/// A living descendant.
pub(super) struct Process {
    pub id: i32,
    parent: i32,
    pub threads: Vec<i32>,
    /// The CPU time of the process and of its reaped children.
    pub cpu: Duration,
    pub resident: u64,
}

pub(super) fn descendants() -> Vec<Process> {
    let own = std::process::id() as i32;
    let mut waiting = children_of(own, &[own]);
    let mut found = Vec::new();
    while let Some(id) = waiting.pop() {
        if let Some(process) = measure(id) {
            waiting.extend(children_of(id, &process.threads));
            found.push(process);
        }
    }
    found
}

pub(super) fn numbered_entries(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// The fields of a `stat` file that follow the name, which may hold any bytes. The first is field 3.
pub(super) fn stat_fields(path: &str) -> Option<Vec<u64>> {
    let stat = fs::read(path).ok()?;
    let after_name = std::str::from_utf8(stat.rsplit(|byte| *byte == b')').next()?).ok()?;
    Some(after_name.split_whitespace().map(|field| field.parse().unwrap_or(0)).collect())
}

pub(super) fn children_of(id: i32, threads: &[i32]) -> Vec<i32> {
    if !*LISTS_CHILDREN {
        let parent = |child: i32| Some(*stat_fields(&format!("/proc/{child}/stat"))?.get(1)? as i32);
        return numbered_entries("/proc").into_iter().filter(|child| parent(*child) == Some(id)).collect();
    }
    let lists =
        threads.iter().filter_map(|thread| fs::read_to_string(format!("/proc/{id}/task/{thread}/children")).ok());
    lists.flat_map(|list| list.split_whitespace().filter_map(|child| child.parse().ok()).collect::<Vec<_>>()).collect()
}

fn measure(id: i32) -> Option<Process> {
    const TIMES: std::ops::Range<usize> = 11..15;
    const RESIDENT_PAGES: usize = 21;
    let fields = stat_fields(&format!("/proc/{id}/stat"))?;
    let threads = numbered_entries(&format!("/proc/{id}/task"));
    let ticks: u64 = fields.get(TIMES)?.iter().sum();
    let mut pages = *fields.get(RESIDENT_PAGES)?;
    if pages == 0 {
        // A main thread that has exited shows no memory, although its other threads still use it.
        let through =
            |thread: &i32| stat_fields(&format!("/proc/{id}/task/{thread}/stat"))?.get(RESIDENT_PAGES).copied();
        pages = threads.iter().filter_map(through).max().unwrap_or(0);
    }
    let cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    let resident = pages * rustix::param::page_size() as u64;
    Some(Process { id, parent: *fields.get(1)? as i32, threads, cpu, resident })
}

/// The resident bytes of several processes, with each page that they share counted once.
pub(super) fn total_memory(living: &[Process]) -> u64 {
    let owners: Vec<&Process> =
        living.iter().filter(|child| !living.iter().any(|parent| child.borrows_from(parent))).collect();
    // A process's share of common pages grows as others exit. So each is read twice, and the lesser reading counts.
    let first: Vec<u64> = owners.iter().map(|process| process.share_of_memory()).collect();
    owners.iter().zip(first).map(|(process, first)| process.share_of_memory().min(first)).sum()
}

impl Process {
    /// The process's proportional share of memory. One that hides its details is charged for all its pages.
    fn share_of_memory(&self) -> u64 {
        let summary = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.id)).unwrap_or_default();
        let kib =
            summary.lines().find_map(|line| line.strip_prefix("Pss:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok());
        kib.map_or_else(|| measure(self.id).map_or(0, |now| now.resident), |kib| kib * 1024)
    }

    /// Whether the process is between vfork and exec, when it shows all the memory of its sleeping parent.
    fn borrows_from(&self, parent: &Self) -> bool {
        self.parent == parent.id && self.resident.abs_diff(parent.resident) < 1 << 20 && parent.is_held_by_kernel()
    }

    /// Whether a thread is in a wait that it cannot leave: for the disk, or for its vforked child.
    pub(super) fn is_held_by_kernel(&self) -> bool {
        self.threads.iter().any(|thread| {
            fs::read(format!("/proc/{}/task/{thread}/stat", self.id))
                .is_ok_and(|stat| stat.windows(4).any(|part| part == b") D "))
        })
    }

    /// How long a thread has been ready to run without getting a core.
    pub(super) fn time_queued(&self, thread: i32) -> Option<Duration> {
        let times = fs::read_to_string(format!("/proc/{}/task/{thread}/schedstat", self.id)).ok()?;
        times.split(' ').nth(1)?.parse().ok().map(Duration::from_nanos)
    }
}
