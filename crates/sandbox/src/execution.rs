//! The facts of one run. What they mean for a verdict is the judge's business.

use super::{Ending, Limits};
use anyhow::{Result, bail};
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Execution {
    pub ending: Ending,
    /// Why the sandbox killed the program, if it did. A run can exceed a limit and still end by itself.
    pub killed: Option<Kill>,
    pub cpu: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// What the program printed, up to one byte more than the output limit.
    #[serde(skip)]
    pub stdout: Bytes,
    /// A Windows program wrote CRLF, which is LF in `stdout`.
    #[serde(skip)]
    pub crlf: bool,
    pub stderr: Log,
}

impl Execution {
    /// A run that ended well, for checking an output that no sandbox has just given.
    pub fn printing(stdout: Bytes) -> Self {
        let stderr = Log::default();
        Self { ending: Ending::Exited(0), killed: None, cpu: Duration::ZERO, memory: 0, stdout, crlf: false, stderr }
    }

    /// The limit that a compiler or an author's program exceeded. Fails if the host, and not the program that `title`
    /// names, is at fault.
    pub fn overrun(&self, limits: &Limits, title: &str) -> Result<Option<Kill>> {
        match self.killed {
            _ if self.printed_too_much(limits) => Ok(Some(Kill::Output)),
            Some(Kill::Starved | Kill::Cancelled) => bail!("the host was too busy to run {title}"),
            killed => Ok(killed),
        }
    }

    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0) && self.killed.is_none()
    }

    /// Whether the output limit was exceeded. `killed` may be None, as a quick program ends before the first poll.
    pub fn printed_too_much(&self, limits: &Limits) -> bool {
        self.stdout.len() as u64 > limits.output
    }
}

/// How much of its input is typed each time that a program waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Portion {
    Line,
    /// One value with the whitespace after it, up to the end of its line.
    Value,
}

/// A moment at which a program waited for input, as the bytes printed and typed by then.
#[derive(Clone, Copy, Debug)]
pub struct Pause {
    pub printed: usize,
    pub typed: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kill {
    Cpu,
    Wall,
    Memory,
    Output,
    Tasks,
    Scratch,
    /// The host was too busy to give the program its CPU time.
    Starved,
    Cancelled,
}

/// The start and the end of a stream of any length.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Log {
    head: Vec<u8>,
    tail: Vec<u8>,
    omitted: u64,
}

impl Log {
    const HEAD: usize = 16 << 10;
    const TAIL: usize = 4 << 10;

    pub fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(Self::HEAD - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(tail);
        let excess = self.tail.len().saturating_sub(Self::TAIL);
        self.tail.drain(..excess);
        self.omitted += excess as u64;
    }

    pub fn text(&self) -> String {
        let gap = if self.omitted == 0 { String::new() } else { format!("\n[{} bytes left out]\n", self.omitted) };
        String::from_utf8_lossy(&[&self.head, gap.as_bytes(), &self.tail].concat()).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::Log;

    #[test]
    fn a_log_keeps_both_ends_of_a_flood() {
        let mut log = Log::default();
        log.push(b"first\n");
        (0..100).for_each(|_| log.push(&[b'x'; 10_000]));
        log.push(b"last\n");
        let text = log.text();
        assert!(text.starts_with("first\n") && text.ends_with("last\n") && text.contains("[979531 bytes left out]"));
    }
}
