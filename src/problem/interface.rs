//! How a program takes a problem's input and gives its answer.

use super::Test;
use crate::{case::Invocation, sandbox::NamedStreams};
use anyhow::Result;
use bytes::Bytes;
use serde_json::{Value, json};

/// The default is stdin to stdout, with exit code 0.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub streams: NamedStreams,
    /// The files that a program leaves, unless a test names others.
    pub writes: Vec<String>,
    /// The reference may exit with another code than 0, and a submission must then do the same.
    pub exit_codes: bool,
}

impl Interface {
    /// The one step from a legal input, as its declaration spells it, to what a program is given.
    pub fn invocation(&self, declared: &Bytes) -> Result<Invocation> {
        Ok(self.undeclared(declared.clone()))
    }

    /// For a written input that no declaration covers.
    pub fn undeclared(&self, input: Bytes) -> Invocation {
        Invocation::of_stdin(input)
    }

    /// A legal input as a test that needs no declaration.
    pub fn test(&self, declared: &Bytes) -> Result<Test> {
        let Invocation { args, stdin, files } = self.invocation(declared)?;
        Ok(Test { args: Some(args), files, ..Test::of_input(stdin) })
    }

    /// Whether input and output are stdin and stdout, read and written at the program's own pace.
    pub fn is_streamed(&self) -> bool {
        self.streams.room() == 0
    }

    /// Whether a test's input and answer are the whole case.
    pub fn takes_cases_as_stored(&self) -> bool {
        self.writes.is_empty() && !self.exit_codes
    }

    /// All of it, for digests.
    pub fn terms(&self) -> Value {
        let Self { streams, writes, exit_codes } = self;
        json!([streams.input, streams.output, writes, exit_codes])
    }
}
