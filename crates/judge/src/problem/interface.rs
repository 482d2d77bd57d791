//! How a program takes a problem's input and gives its answer.

use super::{Test, function::Callee};
use crate::case::{self, Invocation, Setting};
use anyhow::Result;
use bytes::Bytes;
use grade_base::{
    call::{Reply, Wrong},
    diagnostic::Diagnostic,
    source::{Additions, SourceFile},
};
use grade_lang::config::Language;
use grade_sandbox::NamedStreams;
use serde_json::{Value, json};
use std::sync::Arc;

/// How a program gets its input and gives its answer. The default is stdin to stdout, with exit code 0.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub streams: NamedStreams,
    pub args: Args,
    /// Files to put in the working folder of every case.
    pub files: Vec<SourceFile>,
    /// The input is put in a file of this name, and stdin is empty.
    pub input_file: Option<String>,
    /// The files that a program leaves, unless a test names others.
    pub writes: Vec<String>,
    /// The reference may exit with another code than 0, and a submission must then do the same.
    pub exit_codes: bool,
    /// What a program prints to ask for input is not output.
    pub ignores_prompts: bool,
    pub ignores_case: bool,
    /// A function is called in place of a program: stdin is the call, and the answer is what it returns.
    pub callee: Option<Callee>,
    /// The author's files and drivers that are built with the reference and every submission.
    pub additions: Option<Arc<Additions>>,
}

#[derive(Clone, Debug)]
pub enum Args {
    /// The arguments are the same in every case.
    Fixed(Vec<String>),
    /// The arguments vary: each entry stands for one of the first lines of the declared input.
    Declared(Vec<Arity>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// The line is one argument, spaces and all.
    One,
    /// Each word of the line is one argument.
    List,
}

impl Default for Args {
    fn default() -> Self {
        Self::Fixed(Vec::new())
    }
}

impl Args {
    /// Splits a declared input into the arguments and the rest.
    fn split(&self, declared: &Bytes) -> (Vec<String>, Bytes) {
        let arities = match self {
            Self::Fixed(args) => return (args.clone(), declared.clone()),
            Self::Declared(arities) => arities,
        };
        let (mut args, mut used) = (Vec::new(), 0);
        for (arity, line) in arities.iter().zip(declared.split_inclusive(|byte| *byte == b'\n')) {
            used += line.len();
            let line = String::from_utf8_lossy(line.strip_suffix(b"\n").unwrap_or(line));
            match arity {
                Arity::One => args.push(line.into_owned()),
                Arity::List => args.extend(line.split_whitespace().map(str::to_owned)),
            }
        }
        (args, declared.slice(used..))
    }

    /// The inverse of `split`: the input lines for these arguments. Arguments beyond the single ones go to the first
    /// list.
    pub fn lines(&self, args: &[String]) -> Result<String, String> {
        let Self::Declared(arities) = self else { return Ok(String::new()) };
        let single = arities.iter().filter(|arity| **arity == Arity::One).count();
        let spare = args.len().checked_sub(single).filter(|spare| *spare == 0 || single < arities.len());
        let mut spare =
            spare.ok_or_else(|| format!("it has {} arguments, and `args` declares {single}", args.len()))?;
        let (mut rest, mut lines) = (args, String::new());
        for arity in arities {
            let count = if *arity == Arity::One { 1 } else { std::mem::take(&mut spare) };
            lines += &(rest[..count].join(" ") + "\n");
            rest = &rest[count..];
        }
        Ok(lines)
    }

    pub fn are_declared(&self) -> bool {
        matches!(self, Self::Declared(_))
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Fixed(args) if args.is_empty())
    }
}

impl Interface {
    /// The one step from a legal input, as its declaration spells it, to what a program is given.
    pub fn invocation(&self, declared: &Bytes) -> Result<Invocation> {
        if let Some(callee) = &self.callee {
            let unfit = |reason| Diagnostic::new(format!("an input gives no call of {}: {reason}", callee.signature));
            return Ok(self.undeclared(callee.call_for(declared).map_err(unfit)?.into()));
        }
        let (args, input) = self.args.split(declared);
        Ok(Invocation { args, ..self.undeclared(input) })
    }

    /// The invocation for a written input that no declaration covers.
    pub fn undeclared(&self, input: Bytes) -> Invocation {
        let (args, _) = self.args.split(&Bytes::new());
        let mut files = self.files.clone();
        let Some(path) = self.input_file.clone() else { return Invocation { args, stdin: input, files } };
        files.push(SourceFile { path, bytes: input });
        Invocation { args, stdin: Bytes::new(), files }
    }

    /// A legal input as a test that needs no declaration.
    pub fn test(&self, declared: &Bytes) -> Result<Test> {
        let Invocation { args, stdin, files } = self.invocation(declared)?;
        Ok(Test { args: Some(args), files, ..Test::of_input(stdin) })
    }

    /// Converts a solution's output to the form in which answers are stored. Only a function's output changes.
    pub fn answer_in(&self, output: Bytes) -> Result<Bytes, Wrong> {
        let Some(callee) = &self.callee else { return Ok(output) };
        callee.signature.answer_of_reference(&output).map(Bytes::from)
    }

    /// The inverse of `answer_in`.
    pub fn output_for(&self, answer: Bytes) -> Bytes {
        let Some(callee) = &self.callee else { return answer };
        // A stored answer spells sets, linked lists and trees as lists, so it is respelled as a driver would print it.
        let reply = callee.signature.answer(&answer).map_or(answer, |value| format!("{value}\n").into());
        Reply::spell(&reply).into()
    }

    /// The streams and the way of typing input for a program in this language.
    pub fn setting(&self, language: &Language) -> Setting {
        let typing = self.ignores_prompts.then(|| match &language.run.unbuffered {
            Some(environment) => case::Typing::Piped(environment.clone().into_iter().collect()),
            None => case::Typing::Terminal,
        });
        Setting { streams: self.streams.clone(), files: Vec::new(), typing }
    }

    /// Whether input and output are stdin and stdout, read and written at the program's own pace.
    pub fn is_streamed(&self) -> bool {
        self.streams.room() == 0 && !self.ignores_prompts
    }

    /// Whether a test's input is what the program reads on stdin.
    pub fn reads_input_as_written(&self) -> bool {
        self.input_file.is_none() && !self.args.are_declared()
    }

    /// Whether a test's input and answer are the whole case.
    pub fn takes_cases_as_stored(&self) -> bool {
        let adds_nothing = self.reads_input_as_written() && self.args.is_empty() && self.files.is_empty();
        adds_nothing && self.writes.is_empty() && !self.exit_codes && !self.ignores_prompts
    }

    /// Every setting as JSON, for cache keys and the problem's version.
    pub fn fingerprint(&self) -> Value {
        let Self {
            streams,
            args,
            files,
            input_file,
            writes,
            exit_codes,
            ignores_prompts,
            ignores_case,
            callee: _,
            additions,
        } = self;
        // The digest of `additions` covers the callee's signature too.
        let additions = additions.as_ref().map(|additions| additions.digest().to_string());
        let args = match args {
            Args::Fixed(args) => json!(args),
            Args::Declared(arities) => arities.iter().map(|arity| *arity == Arity::List).collect(),
        };
        let files = case::digest_of(files);
        json!([
            streams.input,
            streams.output,
            args,
            files,
            input_file,
            writes,
            exit_codes,
            ignores_prompts,
            ignores_case,
            additions
        ])
    }
}
