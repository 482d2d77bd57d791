//! A sentence for each cause of a failure.

use crate::{
    call::Wrong,
    case::Cause,
    sandbox::Limits,
    units::{Size, Time},
};

/// Completes "the program ...", but for a checker's own words.
pub fn sentence(cause: &Cause) -> String {
    match cause {
        Cause::MemoryLimit(limit) => format!("used more than {} of memory", Size(*limit)),
        Cause::OutOfMemory { limit, sign } => format!("ran out of its {} of memory ({sign})", Size(*limit)),
        Cause::StackLimit(limit) => format!("has local variables of more than {}", Size(*limit)),
        Cause::OutputLimit(limit) => format!("printed more than {}", Size(*limit)),
        Cause::TaskLimit => format!("had more than {} processes and threads at once", Limits::TASKS),
        Cause::ScratchLimit(limit) => format!("wrote more than {} or {} files", Size(*limit), Limits::FILES),
        Cause::CpuLimit(limit) => format!("used more than {} of CPU time", Time(*limit)),
        Cause::WallLimit(limit) => format!("was still waiting or asleep after {} of wall time", Time(*limit)),
        Cause::Ended(ending) => ending.to_string(),
        Cause::ThreadFailed => "had an uncaught error in one of its threads".into(),
        Cause::ExitCode { expected, actual } => format!("exited with code {actual}, expected {expected}"),
        Cause::Differs { file: Some(name), .. } => format!("wrote something else to {name}"),
        Cause::Differs { file: None, .. } => "printed something else".into(),
        Cause::MissingFile(name) => format!("did not write the file {name}"),
        Cause::NoMatch(pattern) => format!("printed nothing that matches `{pattern}`"),
        Cause::Rejected { said: Some(said), .. } => said.clone(),
        Cause::Rejected { role, said: None, .. } => format!("the {role} rejected the output"),
        Cause::Leak => "leaked memory".into(),
        Cause::InvalidAccess => "made an invalid memory access".into(),
        Cause::Returned(Wrong::Value) => "returned something else".into(),
        Cause::Returned(Wrong::Type(misfit)) => format!("returned {misfit}"),
        Cause::Returned(Wrong::Parameters) => "has parameters that cannot hold these arguments".into(),
        Cause::Returned(Wrong::NoReturn) => "ended the program, and did not return".into(),
        Cause::UnitTest { message, .. } => message.clone(),
        Cause::InPass(pass, cause) => format!("in pass {pass}: {}", sentence(cause)),
    }
}
