//! Tells from outside whether a running program can do nothing more until it gets input.

use super::processes::{LISTS_CHILDREN, children_of, stat_fields};
use std::{
    fs,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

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
        let is_on_input = |sleeper: &Sleeper| {
            let place = place_of(&sleeper.folder);
            WAITS.iter().any(|wait| place.contains(wait))
        };
        let wants_input = sleepers.iter().any(is_on_input) || sleepers.iter().all(|it| is_place_hidden(&it.folder));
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

/// Where in the kernel a thread sleeps. That is `0` if it is hidden, and also while the thread is only about to sleep.
fn place_of(thread_folder: &str) -> String {
    fs::read_to_string(format!("{thread_folder}/wchan")).unwrap_or_default()
}

/// Whether the kernel would never tell where this thread sleeps: we may not look, or it tells that of no thread.
fn is_place_hidden(thread_folder: &str) -> bool {
    /// This field of `stat` is 1 for a reader without the right.
    const START_OF_CODE: usize = 23;
    let is_denied = stat_fields(&format!("{thread_folder}/stat")).is_some_and(|it| it.get(START_OF_CODE) == Some(&1));
    is_denied || !shows_places()
}

/// Goes by our own threads, some of which sleep at nearly any time.
fn shows_places() -> bool {
    static HAS_SHOWN_ONE: AtomicBool = AtomicBool::new(false);
    if !HAS_SHOWN_ONE.load(Relaxed) {
        let mut own_threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
        let has_one = own_threads.any(|own| !matches!(place_of(&own.path().to_string_lossy()).as_str(), "" | "0"));
        HAS_SHOWN_ONE.fetch_or(has_one, Relaxed);
    }
    HAS_SHOWN_ONE.load(Relaxed)
}
