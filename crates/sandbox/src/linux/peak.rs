//! Keeps the launcher's memory out of a program's peak.
//!
//! The kernel never reports a vforked child's peak as lower than its parent's, which hides that of a
//! small C program. A forked child starts almost empty, but costs a sixth more. So a case is forked
//! when that cost does not matter, and a hidden peak is measured by a second, forked run only when
//! the case touched more pages than any measured before. Otherwise it cannot be the largest.

use super::watch::Watched;
use crate::Execution;
use anyhow::Result;
use std::time::Duration;

/// After a case this slow, a fork's cost is lost in the noise.
const SLOW: Duration = Duration::from_millis(5);
/// The number of page faults varies a little between equal runs.
const FAULT_NOISE: u64 = 8;
/// The kernel's count of resident pages lags by a batch per core.
const COUNT_LAG: u64 = 512 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attempt {
    Vforked,
    Forked,
    /// A second run to measure the peak: forked, with the input rewound and the output discarded.
    Repeated,
}

#[derive(Default)]
pub(super) struct Peaks {
    /// The most page faults and the highest peak of the cases that were measured exactly.
    measured: Option<(u64, u64)>,
    last_was_slow: bool,
}

impl Peaks {
    /// Runs one case. A run whose stdin is a pipe cannot be repeated.
    pub(super) fn run(
        &mut self,
        repeatable: bool,
        mut attempt: impl FnMut(Attempt) -> Result<Watched>,
    ) -> Result<Execution> {
        let known = self.measured.filter(|_| repeatable && !self.last_was_slow);
        let Watched { mut execution, page_faults } =
            attempt(if known.is_some() { Attempt::Vforked } else { Attempt::Forked })?;
        self.last_was_slow = execution.cpu > SLOW;
        match known {
            None => {}
            Some(_) if execution.memory > own_peak() + COUNT_LAG => return Ok(execution),
            Some((faults, peak)) if page_faults <= faults + FAULT_NOISE => {
                execution.memory = execution.memory.min(peak)
            }
            Some(_) if execution.killed.is_some() || super::scratch::was_used() => return Ok(execution),
            Some(_) => execution.memory = execution.memory.min(attempt(Attempt::Repeated)?.execution.memory),
        }
        let (faults, peak) = self.measured.unwrap_or_default();
        if known.is_none() || page_faults > faults + FAULT_NOISE {
            self.measured = Some((faults.max(page_faults), peak.max(execution.memory)));
        }
        Ok(execution)
    }
}

fn own_peak() -> u64 {
    // SAFETY: all zeros is a valid `rusage`, which outlives the call.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage.ru_maxrss as u64 * 1024
    }
}

/// Cuts this process's code into small mappings. The kernel may map megabytes around each page that
/// a forked child touches on its way to exec, but never past the end of a mapping.
pub(super) fn subdivide_code() {
    const CODE_PIECE: usize = 64 << 10;
    // The child touches few constants, and each piece adds to the cost of every fork.
    const DATA_PIECE: usize = 256 << 10;
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap_or_default();
    for line in maps.lines().filter(|line| line.contains(" r-") && line.contains('/')) {
        let mut bounds = line.split(['-', ' ']).map_while(|bound| usize::from_str_radix(bound, 16).ok());
        let (Some(start), Some(end)) = (bounds.next(), bounds.next()) else { continue };
        let size = if line.contains(" r-x") { CODE_PIECE } else { DATA_PIECE };
        for piece in (start.next_multiple_of(size)..end).step_by(2 * size) {
            // SAFETY: this only leaves every other piece out of core dumps, which keeps it from merging.
            unsafe { libc::madvise(piece as *mut libc::c_void, size.min(end - piece), libc::MADV_DONTDUMP) };
        }
    }
}
