//! Tells from outside whether a running program can do nothing more until it gets input.

use std::fs;

/// Where in the kernel a thread sleeps when it waits to read a pipe or a terminal.
const WAITS: [&str; 5] = ["pipe_read", "tty", "wait_woken", "poll", "select"];

/// The processes of one sandbox.
#[derive(Clone, Copy)]
pub struct Activity {
    pub(super) keeper: u32,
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
        let Some(sleepers) = self.sleepers().filter(|sleepers| !sleepers.is_empty()) else { return false };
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
        let launchers = children(&format!("/proc/{0}/task/{0}", self.keeper));
        let mut processes: Vec<String> =
            launchers.iter().flat_map(|launcher| children(&format!("/proc/{launcher}/task/{launcher}"))).collect();
        let mut sleepers = Vec::new();
        while let Some(process) = processes.pop() {
            for thread in fs::read_dir(format!("/proc/{process}/task")).ok()? {
                let folder = thread.ok()?.path().display().to_string();
                let status = String::from_utf8_lossy(&fs::read(format!("{folder}/status")).ok()?).into_owned();
                let field = |name: &str| status.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
                match field("State:")?.chars().next()? {
                    'S' => processes.extend(children(&folder)),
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
        fs::exists("/proc/thread-self/children").unwrap_or(false)
    }
}

fn children(thread_folder: &str) -> Vec<String> {
    let list = fs::read_to_string(format!("{thread_folder}/children")).unwrap_or_default();
    list.split_whitespace().map(str::to_owned).collect()
}
