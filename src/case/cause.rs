//! Why a run failed. `report` makes the sentences.

use crate::{call::Wrong, record::Verdict, sandbox::Ending};
use std::time::Duration;

/// Each limit is the one that applied, with its language's allowance.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    MemoryLimit(u64),
    /// Its runtime gave up before the limit was seen, with this sign on stderr.
    OutOfMemory {
        limit: u64,
        sign: String,
    },
    /// Its local variables reach further than the memory limit, touched or not.
    StackLimit(u64),
    OutputLimit(u64),
    TaskLimit,
    ScratchLimit(u64),
    CpuLimit(Duration),
    WallLimit(Duration),
    /// A crash, an uncaught error, or an exit code other than 0 where none was due.
    Ended(Ending),
    /// One of its threads died of an uncaught error, and its output is wrong.
    ThreadFailed,
    ExitCode {
        expected: i32,
        actual: i32,
    },
    /// In the named file, or else on stdout.
    Differs {
        file: Option<String>,
        only_whitespace: bool,
    },
    MissingFile(String),
    /// The pattern that its output lacks.
    NoMatch(String),
    /// By a checker or an interactor, which may have said why.
    Rejected {
        verdict: Verdict,
        role: &'static str,
        said: Option<String>,
    },
    /// A sanitizer found memory that was never freed.
    Leak,
    /// A sanitizer found a use of memory that is not the program's.
    InvalidAccess,
    /// What a function gave back.
    Returned(Wrong),
    /// With the assertion's or the error's own words.
    UnitTest {
        verdict: Verdict,
        message: String,
    },
    /// In a later run of a case that takes several.
    InPass(usize, Box<Cause>),
}

impl Cause {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::MemoryLimit(_) | Self::StackLimit(_) | Self::OutOfMemory { .. } => Verdict::Mle,
            Self::OutputLimit(_) => Verdict::Ole,
            Self::CpuLimit(_) | Self::WallLimit(_) => Verdict::Tle,
            Self::TaskLimit | Self::ScratchLimit(_) | Self::Ended(_) | Self::ThreadFailed => Verdict::Re,
            Self::Differs { only_whitespace: true, .. } => Verdict::Pe,
            Self::Differs { .. } | Self::ExitCode { .. } | Self::MissingFile(_) | Self::NoMatch(_) => Verdict::Wa,
            Self::Leak | Self::InvalidAccess => Verdict::Re,
            Self::Returned(_) => Verdict::Wa,
            Self::Rejected { verdict, .. } | Self::UnitTest { verdict, .. } => *verdict,
            Self::InPass(_, cause) => cause.verdict(),
        }
    }
}
