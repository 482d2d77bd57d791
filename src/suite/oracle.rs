//! Runs a problem's own programs, whose failures are the author's and never a verdict.

use super::filter::Filter;
use crate::{
    call::Wrong,
    case::{Case, Expected, Invocation, Observed, Runner, Setting},
    compare::prompts,
    compile::{self, Executable},
    config::Language,
    diagnostic::Diagnostic,
    host::Host,
    problem::{Problem, Sample},
    sandbox::{Ending, Limits, Overrun, ShortageCounts},
    source::Source,
    text,
    units::{MIB, Size},
};
use anyhow::{Context, Result, bail};
use bytes::Bytes;
use std::time::Duration;

/// A reference solution or a generator, ready to run.
pub struct Helper<'a> {
    title: String,
    pub executable: Executable,
    runner: Runner,
    /// An exit code other than 0 is an answer, not a failure.
    pub may_refuse: bool,
    before: ShortageCounts,
    host: &'a Host,
}

/// Travels with the `Diagnostic` of a helper that passed its widened time limit.
#[derive(Debug)]
pub struct TooSlow;

impl std::fmt::Display for TooSlow {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("it is too slow")
    }
}

impl std::error::Error for TooSlow {}

impl<'a> Helper<'a> {
    /// `limits` are the problem's. They are widened: it is for `grade verify` to hold a reference to them.
    pub fn new(
        role: &str,
        source: &Source,
        limits: Limits,
        setting: impl FnOnce(&Language) -> Setting,
        host: &'a Host,
    ) -> Result<Self> {
        let executable = compile::build_own(role, source, host)?;
        let cpu = (limits.cpu * 5).max(Duration::from_secs(5));
        let memory = (limits.memory * 2).max(1024 * MIB);
        let limits = executable.language.allow(Limits::new(cpu, memory, limits.output));
        let mut setting = setting(&executable.language);
        setting.files.extend_from_slice(&executable.harnessed.working_files);
        let runner = Runner::new(executable.program(&limits), limits, setting, host.isolation);
        let title = format!("the {role} {}", source.name);
        Ok(Self { title, executable, runner, may_refuse: false, before: ShortageCounts::now(), host })
    }

    pub fn limits(&self) -> Limits {
        self.runner.limits
    }

    /// `occasion` completes "fails ..." in the complaint.
    pub fn run(&mut self, given: &Invocation, writes: &[String], occasion: impl Fn() -> String) -> Result<Observed> {
        let (progress, limits) = (&self.host.progress, self.runner.limits);
        let observed = self.runner.run(given, writes, &|| progress.is_interrupted())?;
        progress.check()?;
        let execution = &observed.execution;
        let overrun = execution.overrun(&limits, &self.title)?;
        let how = match (overrun, &execution.ending) {
            (None, Ending::Exited(0)) => return Ok(observed),
            (None, Ending::Exited(_)) if self.may_refuse && !execution.stderr.shows_uncaught_error() => {
                return Ok(observed);
            }
            (None, ending) => ending.to_string(),
            (Some(Overrun::Output), _) => format!("prints more than the output limit of {}", Size(limits.output)),
            (Some(Overrun::Time), _) => "takes far longer than the time limit".into(),
            (Some(Overrun::Memory), _) => "needs far more than the memory limit".into(),
            (Some(Overrun::Files | Overrun::Tasks), _) => "makes too many files or processes".into(),
        };
        self.before.check_failed(execution, &limits).with_context(|| format!("cannot run {}", self.title))?;
        let stderr = execution.stderr.text();
        let said = stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        let said = if said.is_empty() { said } else { format!(" ({})", text::clip(&said, 300)) };
        let complaint = format!("{} fails {}: it {how}{said}", self.title, occasion());
        let complaint = Diagnostic::new(complaint).fix("mend it, or change the problem");
        match overrun {
            Some(Overrun::Time) => Err(anyhow::Error::new(TooSlow).context(complaint)),
            _ => Err(complaint.into()),
        }
    }
}

/// Says what a right program does with any legal invocation. The reference is built when it is first needed.
pub struct Oracle<'a> {
    problem: &'a Problem,
    limits: Limits,
    host: &'a Host,
    reference: Option<Helper<'a>>,
    patience: Option<Duration>,
    pub filter: Filter<'a>,
}

impl<'a> Oracle<'a> {
    pub fn new(problem: &'a Problem, limits: Limits, host: &'a Host) -> Self {
        Self { problem, limits, host, reference: None, patience: None, filter: Filter::new(problem, limits, host) }
    }

    /// The reference is too slow after this much CPU time, if that is less than it would get.
    pub fn with_patience(self, cpu: Duration) -> Self {
        Self { patience: Some(cpu), ..self }
    }

    /// The whole case for an input that a group's declaration allows. It fails with `Dropped` if the filter does not.
    pub fn case(&mut self, declared: Bytes, group: usize) -> Result<Case> {
        self.filter.admit(&declared, "this input")?;
        self.case_of_legal(declared, group)
    }

    /// The same for an input that the filter is known to keep.
    pub fn case_of_legal(&mut self, declared: Bytes, group: usize) -> Result<Case> {
        let invocation = self.problem.interface.invocation(&declared)?;
        let expected = self.expected(&invocation)?;
        Ok(Case { invocation, expected, group, declared: Some(declared), ..Case::default() })
    }

    /// With its written answer, if it has one.
    pub fn sample(&mut self, sample: &Sample) -> Result<Case> {
        let Some(answer) = sample.answer.clone() else { return self.case_of_legal(sample.input.clone(), 0) };
        let invocation = self.problem.interface.invocation(&sample.input)?;
        Ok(Case { invocation, expected: Expected::of_stdout(answer), ..Case::default() })
    }

    pub fn expected(&mut self, invocation: &Invocation) -> Result<Expected> {
        self.expected_with(invocation, &self.problem.interface.writes)
    }

    /// A written answer may be a recording of the reference, prompts and all.
    pub fn without_prompts(&mut self, written: Bytes, invocation: &Invocation) -> Result<Bytes> {
        if !self.problem.interface.ignores_prompts || self.problem.reference.is_none() {
            return Ok(written);
        }
        let observed = self.reference()?.run(invocation, &[], || occasion(invocation))?;
        let is_recording = observed.execution.stdout.trim_ascii_end() == written.trim_ascii_end();
        Ok(if is_recording { answer_in(&observed) } else { written })
    }

    /// With the files of these names, where the reference writes them.
    pub fn expected_with(&mut self, invocation: &Invocation, writes: &[String]) -> Result<Expected> {
        if self.problem.is_interactive() {
            return Ok(Expected::default());
        }
        let observed = self.reference()?.run(invocation, writes, || occasion(invocation))?;
        let stdout = self.problem.interface.answer_in(answer_in(&observed)).map_err(|wrong| {
            let what = match wrong {
                Wrong::Type(misfit) => format!("returns {misfit}"),
                Wrong::Parameters => "has parameters that cannot hold the arguments".into(),
                Wrong::Value | Wrong::NoReturn => "does not return".into(),
            };
            Diagnostic::new(format!("the reference {what} {}", occasion(invocation)))
                .fix("mend it, `call` or `returns`")
        })?;
        let Observed { execution, files, .. } = observed;
        let exit = execution.ending.exit_code().unwrap_or_default();
        let unwritten = writes.iter().find(|name| files.iter().all(|file| file.path != **name));
        if let Some(name) = unwritten.filter(|_| exit == 0) {
            let message = format!("the reference writes no file `{name}` {}", occasion(invocation));
            bail!(Diagnostic::new(message).fix("mend it, or take the name out of `writes`"));
        }
        Ok(Expected { stdout, files, exit, ..Expected::default() })
    }

    /// The reference's own run, to see what it uses.
    pub fn observe(&mut self, invocation: &Invocation) -> Result<Observed> {
        self.reference()?.run(invocation, &[], || occasion(invocation))
    }

    pub(super) fn reference(&mut self) -> Result<&mut Helper<'a>> {
        let problem = self.problem;
        let reference = match (self.reference.take(), &problem.reference) {
            (Some(built), _) => built,
            (None, Some(source)) => {
                let setting = |language: &Language| problem.interface.setting(language);
                let mut helper = Helper::new("reference", source, self.limits, setting, self.host)?;
                let widened = helper.limits();
                if let Some(cpu) = self.patience.filter(|cpu| *cpu < widened.cpu) {
                    helper.runner.limits = Limits::new(cpu, widened.memory, widened.output);
                }
                Helper { may_refuse: problem.interface.exit_codes, ..helper }
            }
            (None, None) => {
                bail!(Diagnostic::new(format!(
                    "problem {} has no reference solution to make an answer with",
                    problem.id
                )))
            }
        };
        Ok(self.reference.insert(reference))
    }
}

fn answer_in(reference: &Observed) -> Bytes {
    let printed = &reference.execution.stdout;
    if reference.pauses.is_empty() {
        printed.clone()
    } else {
        prompts::answer_of_reference(printed, &reference.waits()).into()
    }
}

pub(super) fn occasion(invocation: &Invocation) -> String {
    let start = &invocation.stdin[..invocation.stdin.len().min(400)];
    let input = text::clip(String::from_utf8_lossy(start).trim_end(), 80);
    match &invocation.args[..] {
        [] => format!("on the input `{input}`"),
        args => format!("with the arguments `{}` and the input `{input}`", text::clip(&args.join(" "), 80)),
    }
}
