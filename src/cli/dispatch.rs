//! Runs a command on its own thread, while tokio draws its progress and listens for signals.

use super::exit::Exit;
use anyhow::{Context, Result};
use grade_base::progress::{Interrupted, Progress};
use std::{io, sync::Arc, time::Duration};
use tokio::{runtime, task, time};

const REDRAW: Duration = Duration::from_millis(100);
/// How long an interrupted command has to save what it has.
const GRACE: Duration = Duration::from_secs(10);
/// The command's stack is large because parsers and the diff recurse on users' data.
const STACK_BYTES: usize = 16 << 20;

pub(super) fn supervise(command: impl FnOnce(Arc<Progress>) -> Result<Exit> + Send + 'static) -> Result<Exit> {
    let runtime = runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
    let exit = runtime.block_on(async {
        let mut stop_request = listen_for_stop()?;
        let progress = Arc::new(Progress::default());
        let shared = progress.clone();
        let mut work = task::spawn_blocking(move || command(shared));
        let mut redraw = time::interval(REDRAW);
        loop {
            tokio::select! {
                ended = &mut work => return ended.context("grade hit a bug of its own")?,
                _ = redraw.tick() => progress.draw(),
                _ = stop_request() => break,
            }
        }
        progress.interrupt();
        tokio::select! {
            _ = time::timeout(GRACE, work) => {}
            _ = stop_request() => {}
        }
        Err(Interrupted.into())
    });
    runtime.shutdown_background();
    exit
}

/// Starts to listen, and returns a function that waits for the next request to stop.
#[cfg(unix)]
fn listen_for_stop() -> io::Result<impl AsyncFnMut() -> Option<()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move || {
        tokio::select! {
            request = interrupt.recv() => request,
            request = terminate.recv() => request,
        }
    })
}

#[cfg(windows)]
fn listen_for_stop() -> io::Result<impl AsyncFnMut() -> Option<()>> {
    let mut ctrl_c = tokio::signal::windows::ctrl_c()?;
    Ok(async move || ctrl_c.recv().await)
}
