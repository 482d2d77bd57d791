//! Gives invocations to one program. Every submission, and every program of a problem's author, gets its sandbox here.

use super::{Invocation, Observed};
use anyhow::Result;
use grade_base::{compare::prompts, source::SourceFile};
use grade_sandbox::{Cancelled, Isolation, Limits, NamedStreams, Portion, Program, Request, Sandbox, Streams};
use itertools::Itertools;

/// An input with more values than this is never typed one value at a time.
const MAX_TYPED_VALUES: usize = 500;

/// What a problem fixes for every run of a program.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    pub streams: NamedStreams,
    /// Files to put in the working folder, beside the invocation's own.
    pub files: Vec<SourceFile>,
    /// Set where the input is typed in line by line, to see what is printed before each.
    pub typing: Option<Typing>,
}

/// How to stop a program from buffering its prompts.
#[derive(Clone, Debug)]
pub enum Typing {
    Terminal,
    /// The program reads a pipe, with these variables added to its environment to turn buffering off.
    Piped(Vec<(String, String)>),
}

pub struct Runner {
    pub sandbox: Sandbox,
    pub limits: Limits,
    setting: Setting,
}

impl Runner {
    pub fn new(mut program: Program, limits: Limits, setting: Setting, isolation: Isolation) -> Self {
        program.scratch_bytes +=
            setting.streams.room() + setting.files.iter().map(|file| file.bytes.len() as u64).sum::<u64>();
        if let Some(Typing::Piped(environment)) = &setting.typing {
            program.environment.extend_from_slice(environment);
        }
        Self { sandbox: Sandbox::new(isolation, program), limits, setting }
    }

    /// Runs the program on one invocation, and collects the files named in `writes`.
    pub fn run(&mut self, invocation: &Invocation, writes: &[String], cancelled: Cancelled<'_>) -> Result<Observed> {
        let mut observed = self.run_typing(Portion::Line, invocation, writes, cancelled)?;
        if observed.execution.killed.is_none() {
            self.find_prompts_within_lines(invocation, &mut observed, prompts::surely_asks_within_line, cancelled)?;
        }
        Ok(observed)
    }

    /// Adds the prompts between the values of a line to a run that was typed by lines, and says whether there are any.
    ///
    /// They show only when the input is typed a value at a time. That can change what a program does, as when it takes
    /// a line with one raw read, so this second run serves only to divide the same output. `asks` is given what was
    /// printed before a wait, and the value typed before that.
    pub(crate) fn find_prompts_within_lines(
        &mut self,
        invocation: &Invocation,
        observed: &mut Observed,
        asks: fn(&[u8], &[u8]) -> bool,
        cancelled: Cancelled<'_>,
    ) -> Result<bool> {
        let (input, output) = (&invocation.stdin[..], &observed.execution.stdout);
        let opens_with_prompt = observed.pauses.first().is_some_and(|first| first.printed > 0);
        let values = |text: &[u8]| text.split(u8::is_ascii_whitespace).filter(|value| !value.is_empty()).count();
        let shares_a_line = || input.split(|byte| *byte == b'\n').any(|line| values(line) > 1);
        if !opens_with_prompt || values(input) > MAX_TYPED_VALUES || !shares_a_line() {
            return Ok(false);
        }
        let again = self.run_typing(Portion::Value, invocation, &[], cancelled)?;
        if again.execution.stdout != *output {
            return Ok(false);
        }
        let is_within_line = |typed: usize| (1..input.len()).contains(&typed) && input[typed - 1] != b'\n';
        let mut pauses = Vec::from_iter(again.pauses.first().copied());
        for (last, next) in again.pauses.iter().tuple_windows() {
            if !is_within_line(next.typed) || asks(&output[last.printed..next.printed], &input[last.typed..next.typed])
            {
                pauses.push(*next);
            }
        }
        let has_found = pauses.iter().any(|pause| is_within_line(pause.typed));
        if has_found {
            observed.pauses = pauses;
        }
        Ok(has_found)
    }

    /// Runs the program exactly once. Where input is typed, `portion` says whether by lines or by values.
    pub(crate) fn run_typing(
        &mut self,
        portion: Portion,
        invocation: &Invocation,
        writes: &[String],
        cancelled: Cancelled<'_>,
    ) -> Result<Observed> {
        let given = given_files(&self.setting, invocation, writes);
        let request = Request { arguments: &invocation.args, files: &given, ..Request::new(b"", self.limits) };
        let (execution, pauses) = match &self.setting.typing {
            None => (self.setting.streams.run(&mut self.sandbox, request, &invocation.stdin, cancelled)?, Vec::new()),
            Some(typing) => {
                let at_terminal = matches!(typing, Typing::Terminal);
                grade_sandbox::converse(&mut self.sandbox, request, &invocation.stdin, at_terminal, portion, cancelled)?
            }
        };
        let mut files = Vec::new();
        for name in writes.iter().filter(|_| execution.killed.is_none()) {
            let written = self.sandbox.written_text(name, self.limits.output)?;
            files.extend(written.map(|bytes| SourceFile { path: name.clone(), bytes }));
        }
        Ok(Observed { execution, files, pauses })
    }

    /// Starts the program with `streams` in place of the invocation's stdin. The caller waits on the sandbox.
    pub fn start(&mut self, invocation: &Invocation, streams: Streams<'_>) -> Result<()> {
        let files = given_files(&self.setting, invocation, &[]);
        self.sandbox.start(Request { arguments: &invocation.args, files: &files, streams, limits: self.limits })
    }
}

/// The files to put in the working folder. A file of `setting` is left out if the case gives one of that name, or
/// expects the program to write it.
fn given_files<'a>(setting: &'a Setting, invocation: &'a Invocation, writes: &[String]) -> Vec<(&'a str, &'a [u8])> {
    let is_taken = |path: &String| {
        invocation.files.iter().any(|file| file.path == *path) || writes.contains(path) || setting.streams.names(path)
    };
    let files = setting.files.iter().filter(|file| !is_taken(&file.path)).chain(&invocation.files);
    files.map(|file| (file.path.as_str(), &file.bytes[..])).collect()
}
