//! How far the work has come, and whether the user has asked it to stop.

use derive_more::{Display, Error};
use indicatif::{ProgressBar, ProgressStyle};
use std::{
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// The bar appears only after this long.
const SHOW_AFTER: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Progress {
    interrupted: AtomicBool,
    done: AtomicU64,
    current: Mutex<Option<Current>>,
}

struct Current {
    label: String,
    total: Option<u64>,
    began: Instant,
    bar: Option<ProgressBar>,
}

/// One labelled step of the work. Dropping it clears the bar.
pub struct Stage<'a>(&'a Progress);

impl Progress {
    pub fn stage(&self, label: impl Into<String>, total: Option<u64>) -> Stage<'_> {
        self.done.store(0, Relaxed);
        *lock(&self.current) = Some(Current { label: label.into(), total, began: Instant::now(), bar: None });
        Stage(self)
    }

    pub fn advance(&self, steps: usize) {
        self.done.fetch_add(steps as u64, Relaxed);
    }

    /// Draws on stderr, if that is a terminal.
    pub fn draw(&self) {
        let mut current = lock(&self.current);
        let Some(current) = current.as_mut().filter(|current| current.began.elapsed() >= SHOW_AFTER) else { return };
        let bar = current.bar.get_or_insert_with(|| {
            let (bar, template) = match current.total {
                Some(total) => (ProgressBar::new(total), "{msg} [{bar:30}] {percent}%, {eta} left"),
                None => (ProgressBar::no_length(), "{msg}: {pos}"),
            };
            let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            bar.with_style(style.progress_chars("=> "))
        });
        bar.set_position(self.done.load(Relaxed));
        bar.set_message(crate::text::escape(&current.label));
    }

    pub fn interrupt(&self) {
        self.interrupted.store(true, Relaxed);
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    pub fn check(&self) -> Result<(), Interrupted> {
        if self.is_interrupted() { Err(Interrupted) } else { Ok(()) }
    }
}

impl Stage<'_> {
    pub fn relabel(&self, label: String) {
        if let Some(current) = lock(&self.0.current).as_mut() {
            current.label = label;
        }
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        if let Some(bar) = lock(&self.0.current).take().and_then(|current| current.bar) {
            bar.finish_and_clear();
        }
    }
}

#[derive(Debug, Display, Error)]
#[display("interrupted")]
pub struct Interrupted;

/// Locks even after a panic, which is reported where it is caught and must not stop other work.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
