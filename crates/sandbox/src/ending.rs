//! How a program ended.

use derive_more::Display;
use serde::{Deserialize, Serialize};
use std::fmt;

pub(crate) const STACK_OVERFLOW: u32 = 0xc000_00fd;

pub(crate) const NAMED_EXCEPTIONS: [(u32, &str); 10] = [
    (0xc000_0005, "an access violation"),
    (STACK_OVERFLOW, "a stack overflow"),
    (0xc000_0094, "an integer division by zero"),
    (0xc000_0095, "an integer overflow"),
    (0xc000_001d, "an illegal instruction"),
    (0xc000_0096, "a privileged instruction"),
    (0xc000_0374, "a damaged heap"),
    (0xc000_0409, "an abort or a stack buffer overrun"),
    (0xe06d_7363, "an uncaught C++ exception"),
    (0x8000_0003, "a breakpoint"),
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(Signal),
    /// An exception that ended a Windows program, by its status.
    Exception(u32),
}

/// A signal by name, as the numbers differ between systems.
#[derive(Clone, Debug, Display, PartialEq, Eq, Serialize, Deserialize)]
pub enum Signal {
    #[display("SIGSEGV (invalid memory access)")]
    Segv,
    #[display("SIGXCPU (out of CPU time)")]
    Xcpu,
    #[display("SIGKILL")]
    Kill,
    /// One that is only reported, in these words.
    Other(String),
}

impl Ending {
    /// How a Windows program ended, by its status. Any status but an exception's is an exit code.
    pub fn on_windows(status: u32) -> Self {
        let is_exception = status >> 16 == 0xc000 || NAMED_EXCEPTIONS.iter().any(|(known, _)| *known == status);
        if is_exception { Self::Exception(status) } else { Self::Exited(status as i32) }
    }

    /// The exit code, or None for a crash.
    pub fn exit_code(&self) -> Option<i32> {
        if let Self::Exited(code) = self { Some(*code) } else { None }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(code) => write!(out, "exited with code {code}"),
            Self::Signalled(signal) => write!(out, "crashed with {signal}"),
            Self::Exception(status) => match NAMED_EXCEPTIONS.iter().find(|(known, _)| known == status) {
                Some((_, name)) => write!(out, "crashed with {name} (0x{status:08X})"),
                None => write!(out, "crashed with exception 0x{status:08X}"),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negative_exit_code_is_no_exception() {
        assert_eq!(Ending::on_windows(u32::MAX), Ending::Exited(-1));
        assert_eq!(Ending::on_windows(0xc000_0005).to_string(), "crashed with an access violation (0xC0000005)");
        assert_eq!(Ending::on_windows(0xc000_0008).to_string(), "crashed with exception 0xC0000008");
    }
}
