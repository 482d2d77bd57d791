//! Tells from outside whether a running program can do nothing more until it gets input.

use super::processes::{LISTS_CHILDREN, children_of};
use std::fs;

/// Where in the kernel a thread sleeps when it waits to read a pipe or a terminal.
const WAITS: [&str; 5] = ["pipe_read", "tty", "wait_woken", "poll", "select"];

/// The processes of one sandbox.
#[derive(Clone, Copy)]
pub struct Activity {
    pub(super) keeper: i32,
}

#[derive(PartialEq)]
struct Sleeper {
    folder: String,
    /// The thread's count of context switches.
    switches: String,
}

impl Activity {
    /// True only if every thread is asleep, and one of them on input.
    pub fn is_waiting(self) -> bool {
        let sleepers = Self::is_visible().then(|| self.sleepers()).flatten();
        let Some(sleepers) = sleepers.filter(|sleepers| !sleepers.is_empty()) else { return false };
        let read_place =
            |sleeper: &Sleeper| fs::read_to_string(format!("{}/wchan", sleeper.folder)).unwrap_or_default();
        let places: Vec<String> = sleepers.iter().map(read_place).collect();
        let is_unknown = places.iter().all(|place| place.is_empty() || place == "0");
        let wants_input = is_unknown || places.iter().any(|place| WAITS.iter().any(|wait| place.contains(wait)));
        // One thread may have woken another between two readings, so look again.
        wants_input && self.sleepers().is_some_and(|again| again == sleepers)
    }

    /// The program's sleeping threads. None if any is awake.
    fn sleepers(self) -> Option<Vec<Sleeper>> {
        let children = |process: i32| children_of(process, &[process]);
        let mut processes: Vec<i32> = children(self.keeper).into_iter().flat_map(children).collect();
        let mut sleepers = Vec::new();
        while let Some(process) = processes.pop() {
            for thread in fs::read_dir(format!("/proc/{process}/task")).ok()? {
                let thread = thread.ok()?.file_name().to_str()?.parse().ok()?;
                let folder = format!("/proc/{process}/task/{thread}");
                let status = String::from_utf8_lossy(&fs::read(format!("{folder}/status")).ok()?).into_owned();
                let field = |name: &str| status.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
                match field("State:")?.chars().next()? {
                    'S' => processes.extend(children_of(process, &[thread])),
                    'Z' => continue,
                    _ => return None,
                }
                sleepers.push(Sleeper { switches: field("voluntary_ctxt_switches:")?.to_owned(), folder });
            }
        }
        Some(sleepers)
    }

    /// Whether this kernel lists a thread's children, without which nothing is ever seen to wait.
    pub fn is_visible() -> bool {
        *LISTS_CHILDREN
    }
}
