//! Why a run failed. Each cause has a verdict and a sentence.

use grade_base::{
    call::Wrong,
    units::{Size, Time},
};
use grade_report::record::Verdict;
use grade_sandbox::{Ending, Limits};
use std::time::Duration;

/// Why a run failed. A limit in a variant is the one that applied, with the language's allowance added.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    MemoryLimit(u64),
    /// The language's runtime ran out of memory before the sandbox's limit was hit. `sign` is the text on stderr that
    /// says so.
    OutOfMemory {
        limit: u64,
        sign: String,
    },
    /// The program's local variables are larger than the memory limit, whether or not it touches them.
    StackLimit(u64),
    OutputLimit(u64),
    TaskLimit,
    ScratchLimit(u64),
    CpuLimit(Duration),
    WallLimit(Duration),
    /// A crash, an uncaught error, or an exit code other than 0 where none was due.
    Ended(Ending),
    /// A thread died of an uncaught error, and the program's output is wrong.
    ThreadFailed,
    ExitCode {
        expected: i32,
        actual: i32,
    },
    /// The output differs from the expected one: in the named file, or else on stdout.
    Differs {
        file: Option<String>,
        only_whitespace: bool,
    },
    MissingFile(String),
    /// The output does not contain this pattern.
    NoMatch(String),
    /// A checker or an interactor rejected the output. `said` is its reason.
    Rejected {
        verdict: Verdict,
        role: &'static str,
        said: Option<String>,
    },
    /// A sanitizer found memory that was never freed.
    Leak,
    /// The sanitized build ended before the leak check ran.
    NoLeakCheck,
    /// A sanitizer found a use of memory that is not the program's.
    InvalidAccess,
    /// A function's result or effect is wrong.
    Returned(Wrong),
    /// A unit test failed. `message` is the text of the assertion or the error.
    UnitTest {
        verdict: Verdict,
        message: String,
    },
    /// The failure came in this pass of a multi-pass case, after the first.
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
            Self::Leak | Self::NoLeakCheck | Self::InvalidAccess => Verdict::Re,
            Self::Returned(_) => Verdict::Wa,
            Self::Rejected { verdict, .. } | Self::UnitTest { verdict, .. } => *verdict,
            Self::InPass(_, cause) => cause.verdict(),
        }
    }

    /// Completes "the program ...", except that a checker's or a test's own words stand alone.
    pub fn sentence(&self) -> String {
        match self {
            Self::MemoryLimit(limit) => format!("used more than {} of memory", Size(*limit)),
            Self::OutOfMemory { limit, sign } => format!("ran out of its {} of memory ({sign})", Size(*limit)),
            Self::StackLimit(limit) => format!("has local variables of more than {}", Size(*limit)),
            Self::OutputLimit(limit) => format!("printed more than {}", Size(*limit)),
            Self::TaskLimit => format!("had more than {} processes and threads at once", Limits::TASKS),
            Self::ScratchLimit(limit) => format!("wrote more than {} or {} files", Size(*limit), Limits::FILES),
            Self::CpuLimit(limit) => format!("used more than {} of CPU time", Time(*limit)),
            Self::WallLimit(limit) => format!("was still waiting or asleep after {} of wall time", Time(*limit)),
            Self::Ended(ending) => ending.to_string(),
            Self::ThreadFailed => "had an uncaught error in one of its threads".into(),
            Self::ExitCode { expected, actual } => format!("exited with code {actual}, expected {expected}"),
            Self::Differs { file: Some(name), .. } => format!("wrote something else to {name}"),
            Self::Differs { file: None, .. } => "printed something else".into(),
            Self::MissingFile(name) => format!("did not write the file {name}"),
            Self::NoMatch(pattern) => format!("printed nothing that matches `{pattern}`"),
            Self::Rejected { said: Some(said), .. } => said.clone(),
            Self::Rejected { role, said: None, .. } => format!("the {role} rejected the output"),
            Self::Leak => "leaked memory".into(),
            Self::NoLeakCheck => {
                "ended or closed stderr before it could be checked for leaks; return from `main`, or call `exit`".into()
            }
            Self::InvalidAccess => "made an invalid memory access".into(),
            Self::Returned(Wrong::Value) => "returned something else".into(),
            Self::Returned(Wrong::Type(misfit)) => format!("returned {misfit}"),
            Self::Returned(Wrong::Parameters) => "has parameters that cannot hold these arguments".into(),
            Self::Returned(Wrong::NoReturn) => "ended the program, and did not return".into(),
            Self::Returned(Wrong::Raised(name)) => format!("raised {name}"),
            Self::Returned(Wrong::NotRaised) => "raised no exception".into(),
            Self::Returned(Wrong::Argument(_)) => "left an argument with another value".into(),
            Self::Returned(Wrong::Missing(name)) => format!("has no method `{name}`"),
            Self::UnitTest { message, .. } => message.clone(),
            Self::InPass(pass, cause) => format!("in pass {pass}: {}", cause.sentence()),
        }
    }
}
