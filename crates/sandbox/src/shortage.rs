//! Notices when the host or its container, and no limit of ours, denies memory or a process.
//!
//! The program that suffers just crashes, so only the kernel's own counts tell this from a bug.

use super::{Execution, Kill, Limits};
use derive_more::{Display, Error};
use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

/// A failure that may be the host's doing, and so is no verdict.
#[derive(Clone, Copy, Debug, Display, Error, PartialEq, Eq)]
pub enum Shortage {
    #[display("this host or its container ran out of memory; give it more")]
    Memory,
    #[display("this host or its container allows too few processes and threads; raise its limit")]
    Tasks,
}

/// The kernel's counts at one moment. They stay zero on a system that keeps none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShortageCounts {
    killed_for_memory: u64,
    refused_tasks: u64,
}

impl ShortageCounts {
    pub fn now() -> Self {
        static TASK_EVENTS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
            let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
            task_event_files(&groups).into_iter().filter(|file| file.exists()).collect()
        });
        if !cfg!(target_os = "linux") {
            return Self::default();
        }
        let read = |file: &Path, name: &str| count(&fs::read_to_string(file).unwrap_or_default(), name);
        Self {
            killed_for_memory: read(Path::new("/proc/vmstat"), "oom_kill"),
            refused_tasks: TASK_EVENTS.iter().map(|file| read(file, "max")).sum(),
        }
    }

    /// Fails if the host has denied memory or a process since these counts were taken.
    fn check(self) -> Result<(), Shortage> {
        let now = Self::now();
        if now.killed_for_memory > self.killed_for_memory {
            Err(Shortage::Memory)
        } else if now.refused_tasks > self.refused_tasks {
            Err(Shortage::Tasks)
        } else {
            Ok(())
        }
    }

    /// Replaces a fault with the shortage that could explain it, if there was one since these counts.
    pub fn explain_fault(self, fault: anyhow::Error) -> anyhow::Error {
        self.check().map_or_else(Into::into, |()| fault)
    }

    /// As `check`, for a run that failed. One that used more than it may is at fault on any host.
    pub fn check_failed(self, execution: &Execution, limits: &Limits) -> Result<(), Shortage> {
        let used_too_much = execution.memory > limits.memory
            || matches!(execution.killed, Some(Kill::Cpu | Kill::Output | Kill::Tasks | Kill::Scratch));
        if used_too_much { Ok(()) } else { self.check() }
    }
}

fn count(table: &str, name: &str) -> u64 {
    table.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok()).unwrap_or_default()
}

/// The files that count refused forks. By kernel version, that is in this process's cgroup or in the one above it that
/// has the limit. In a container, only the top of the path exists.
fn task_event_files(groups: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for line in groups.lines() {
        let (mount, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", group),
            [_, "pids", group] => ("/sys/fs/cgroup/pids", group),
            _ => continue,
        };
        let folders = Path::new(group.trim_start_matches('/')).ancestors();
        files.extend(folders.map(|folder| Path::new(mount).join(folder).join("pids.events")));
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_found_by_its_whole_name() {
        assert_eq!(count("oom_killer 7\noom_kill 3\n", "oom_kill"), 3);
        assert_eq!(count("", "max"), 0);
    }

    #[test]
    fn refusals_are_looked_for_up_to_the_top_in_both_cgroup_versions() {
        let expected = ["pids/docker/1/", "pids/docker/", "pids/", "a:b/", ""]
            .map(|folder| PathBuf::from(format!("/sys/fs/cgroup/{folder}pids.events")));
        assert_eq!(task_event_files("4:memory:/other\n3:pids:/docker/1\n0::/a:b\n"), expected);
    }
}
