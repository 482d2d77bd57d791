//! Waits for the files of a run to be saved. It polls them, since shared and network folders send no events.

use anyhow::Result;
use grade_base::progress::Progress;
use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

/// The longest that a large folder is left alone between two looks, besides `DEBOUNCE`.
const MAX_REST: Duration = Duration::from_millis(500);
/// How long files must stay unchanged, since an editor saves in several steps.
const DEBOUNCE: Duration = Duration::from_millis(100);
const MAX_FILES: usize = 10_000;

type Stamps = Vec<(PathBuf, u64, Option<SystemTime>)>;

pub(super) struct SaveWatcher {
    paths: Vec<PathBuf>,
    seen: Stamps,
}

impl SaveWatcher {
    pub(super) fn of(paths: &[PathBuf]) -> Self {
        Self { paths: paths.to_vec(), seen: stamps(paths) }
    }

    /// Returns once a file has changed since the last call, and has stopped changing. It fails if the user interrupts.
    pub(super) fn wait(&mut self, progress: &Progress) -> Result<()> {
        let mut last = stamps(&self.paths);
        loop {
            progress.check()?;
            std::thread::sleep(DEBOUNCE);
            let start = Instant::now();
            let now = stamps(&self.paths);
            if now == self.seen {
                std::thread::sleep(MAX_REST.min(start.elapsed() * 20));
            } else if now == last {
                self.seen = now;
                return Ok(());
            }
            last = now;
        }
    }
}

/// Each file's size and time, without the hidden files that editors and version control write.
fn stamps(paths: &[PathBuf]) -> Stamps {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let entries = paths
        .iter()
        .flat_map(|path| walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown));
    entries.flatten().take(MAX_FILES).filter_map(|entry| stamp(entry.path())).collect()
}

fn stamp(path: &Path) -> Option<(PathBuf, u64, Option<SystemTime>)> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((path.to_owned(), metadata.len(), metadata.modified().ok()))
}
