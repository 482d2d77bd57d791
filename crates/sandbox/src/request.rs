//! What to run, and within what limits.

use grade_base::store::Key;
use serde::{Deserialize, Serialize};
use std::{
    io::{PipeReader, PipeWriter},
    path::PathBuf,
    time::Duration,
};

/// Something runnable, with everything that it may see.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// The command, whose first word is a full path. Here and in the environment, `{program}` stands for `folder` and
    /// `{scratch}` for the scratch folder, as the program sees them. `{seed}` stands for a number that depends only on
    /// what a run is given.
    pub command: Vec<String>,
    pub environment: Vec<(String, String)>,
    /// The program's own files, which it can only read.
    pub folder: Option<PathBuf>,
    /// Keeps `folder` from being removed, when it is a temporary one.
    #[serde(skip)]
    pub temporary: Option<std::sync::Arc<tempfile::TempDir>>,
    /// Files and folders that it may read besides the system's.
    pub toolchain: Vec<PathBuf>,
    /// The capacity of the scratch folder, where it starts.
    pub scratch_bytes: u64,
    /// The program was built with a sanitizer, whose leak check has to trace the program's own threads.
    pub checks_leaks: bool,
    /// How to run it under Wine, for a Windows program on Linux.
    pub wine: Option<Wine>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wine {
    pub loader: PathBuf,
    pub server: PathBuf,
    /// What Wine uses to load the program, which is not held against it.
    pub start_up_cpu: Duration,
    pub start_up_memory: u64,
}

impl Program {
    pub const SEED: &str = "{seed}";

    pub(super) fn expand(word: &str, folder: &str, scratch: &str) -> String {
        word.replace("{program}", folder).replace("{scratch}", scratch)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time, summed over all threads and children.
    pub cpu: Duration,
    /// Elapsed time, not counting time spent waiting for a core.
    pub wall: Duration,
    /// Resident bytes, summed over all children. The stack may use all of it.
    pub memory: u64,
    /// How much further the stack may reach. Only what it touches counts as memory.
    pub extra_stack: u64,
    /// Bytes on stdout.
    pub output: u64,
}

impl Limits {
    /// The most processes and threads that may be alive at once.
    pub const TASKS: usize = 256;
    /// The most files and folders that the scratch folder may hold.
    pub const FILES: usize = 4096;

    /// Limits with a wall limit that a program within its CPU time does not reach.
    pub fn new(cpu: Duration, memory: u64, output: u64) -> Self {
        Self { cpu, wall: cpu * 2 + Duration::from_secs(1), memory, extra_stack: 0, output }
    }
}

pub struct Request<'a> {
    /// Arguments to add to the program's command.
    pub arguments: &'a [String],
    /// Files to put in the scratch folder before the run. A name may have folders in it.
    pub files: &'a [(&'a str, &'a [u8])],
    pub streams: Streams<'a>,
    pub limits: Limits,
}

impl<'a> Request<'a> {
    pub fn new(input: &'a [u8], limits: Limits) -> Self {
        Self { arguments: &[], files: &[], streams: Streams::Captured(input), limits }
    }

    /// The seed for the program's random numbers. It is from 1 to 2^28, which every runtime accepts.
    pub(super) fn seed(&self) -> u32 {
        const HASHED_BYTES: usize = 4096;
        let stdin = if let Streams::Captured(input) = self.streams { input } else { b"" };
        let arguments = self.arguments.iter().map(String::as_bytes);
        let given = arguments.chain(self.files.iter().map(|(_, bytes)| *bytes)).chain([stdin]);
        let key = given.fold(Key::new("seed"), |key, bytes| key.with(&bytes[..bytes.len().min(HASHED_BYTES)]));
        u32::from_str_radix(&key.hex()[..7], 16).unwrap_or_default() + 1
    }
}

pub enum Streams<'a> {
    /// Stdin is a file with these bytes, and stdout ends up in the `Execution`.
    Captured(&'a [u8]),
    /// Pipes or a terminal, for a program that interacts. The output limit does not apply.
    Piped { stdin: PipeReader, stdout: PipeWriter },
}
