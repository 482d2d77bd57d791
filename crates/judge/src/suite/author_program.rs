//! Runs a problem's own programs, whose failures are the author's and never a verdict.

use crate::{
    case::{Invocation, Observed, Runner, Setting},
    problem::Interface,
    warm::{WarmPolicy, WarmRunner},
};
use anyhow::{Context, Result};
use grade_base::{
    diagnostic::Diagnostic,
    source::Source,
    text,
    units::{MIB, Size},
};
use grade_lang::{
    compile::{self, Executable},
    host::Host,
    warm::WarmEnding,
};
use grade_report::record::Verdict;
use grade_sandbox::{Ending, Execution, Kill, Limits, ShortageCounts};
use std::time::Duration;

/// A reference solution, a filter or a generator, ready to run.
pub(super) struct AuthorProgram<'a> {
    title: String,
    executable: Executable,
    runner: Runner,
    warm: Option<WarmRunner<'a>>,
    /// An exit code other than 0 is an answer, not a failure.
    pub may_refuse: bool,
    before: ShortageCounts,
    host: &'a Host,
}

/// Travels with the `Diagnostic` of a program that exceeded its widened time limit.
#[derive(Debug, derive_more::Display, derive_more::Error)]
#[display("it is too slow")]
pub struct TooSlow;

impl<'a> AuthorProgram<'a> {
    /// `limits` are the problem's. They are widened: it is for `grade verify` to hold a reference to them.
    pub(super) fn new(role: &str, source: &Source, limits: Limits, host: &'a Host) -> Result<Self> {
        let executable = compile::build_own(role, source, host)?;
        Ok(Self::built(format!("the {role} {}", source.name), executable, Setting::default(), limits, host))
    }

    /// The problem's reference, or a copy of it, which takes its input as a submission does.
    pub(super) fn reference(source: &Source, interface: &Interface, limits: Limits, host: &'a Host) -> Result<Self> {
        let executable = compile::build_own("reference", source, host)?;
        let setting = interface.setting(&executable.language);
        Ok(Self::built(format!("the reference {}", source.name), executable, setting, limits, host))
    }

    pub(super) fn built(
        title: String,
        executable: Executable,
        mut setting: Setting,
        limits: Limits,
        host: &'a Host,
    ) -> Self {
        let cpu = (limits.cpu * 5).max(Duration::from_secs(5));
        let memory = (limits.memory * 2).max(1024 * MIB);
        let limits = executable.language.allow(Limits::new(cpu, memory, limits.output));
        setting.files.extend_from_slice(&executable.harnessed.working_files);
        let runner = Runner::new(executable.program(&limits), limits, setting, host.isolation);
        Self { title, executable, runner, warm: None, may_refuse: false, before: ShortageCounts::now(), host }
    }

    /// From now on, a run may be warm where `policy` lets it stand. Such a run has no time, memory or stderr to tell of.
    pub(super) fn allow_warm(&mut self, policy: Option<&'a WarmPolicy>) {
        self.warm = policy.map(|policy| WarmRunner::new(policy, self.runner.limits, self.host));
    }

    /// Lowers the CPU time after which the program is `TooSlow`.
    pub(super) fn cap_cpu(&mut self, cpu: Duration) {
        let widened = self.runner.limits;
        if cpu < widened.cpu {
            self.runner.limits = Limits::new(cpu, widened.memory, widened.output);
        }
    }

    /// Holds it to a submission's memory, and to half of a submission's time.
    pub(super) fn require_headroom(&mut self, limits: Limits) {
        let allowed = self.executable.language.allow(limits);
        self.runner.limits = Limits::new(allowed.cpu / 2, allowed.memory, allowed.output);
    }

    /// `describe_input` completes "fails ..." in the complaint.
    pub(super) fn run(
        &mut self,
        given: &Invocation,
        writes: &[String],
        describe_input: impl Fn() -> String,
    ) -> Result<Observed> {
        let Some(warm) = self.warm.as_mut().filter(|_| writes.is_empty()) else {
            return self.run_cold(given, writes, describe_input);
        };
        let policy = warm.policy;
        let ended = match warm.attempt(given) {
            WarmEnding::Ended { exit_code: exit @ (0 | 1), output, .. } => {
                let verdict = if exit == 0 { Verdict::Ac } else { Verdict::Re };
                let execution = Execution { ending: Ending::Exited(exit), ..Execution::printing(output) };
                if policy.accepts(verdict) {
                    return Ok(Observed::of(execution));
                }
                Some((verdict, execution))
            }
            _ => None,
        };
        let cold = self.run_cold(given, writes, describe_input);
        if let Some((verdict, warm)) = ended {
            let agrees = |cold: &Observed| cold.execution.ending == warm.ending && cold.execution.stdout == warm.stdout;
            // A cold failure is an error for the caller to report, and refutes only a warm success.
            if cold.is_ok() || verdict == Verdict::Ac {
                policy.compare(verdict, cold.as_ref().is_ok_and(agrees));
            }
        }
        if let (Some(warm), Ok(cold)) = (&mut self.warm, &cold) {
            warm.note_cold(&self.executable, &cold.execution);
        }
        cold
    }

    fn run_cold(
        &mut self,
        given: &Invocation,
        writes: &[String],
        describe_input: impl Fn() -> String,
    ) -> Result<Observed> {
        let (progress, limits) = (&self.host.progress, self.runner.limits);
        let observed = self.runner.run(given, writes, &|| progress.is_interrupted())?;
        progress.check()?;
        let execution = &observed.execution;
        let overrun = execution.overrun(&limits, &self.title)?;
        let how = match (overrun, &execution.ending) {
            (None, Ending::Exited(0)) => return Ok(observed),
            (None, Ending::Exited(_)) if self.may_refuse && !grade_lang::diagnose::shows_uncaught_error(execution) => {
                return Ok(observed);
            }
            (None, ending) => ending.to_string(),
            (Some(Kill::Output), _) => format!("prints more than the output limit of {}", Size(limits.output)),
            (Some(Kill::Cpu | Kill::Wall), _) => "takes far longer than the time limit".into(),
            (Some(Kill::Memory), _) => "needs far more than the memory limit".into(),
            (Some(_), _) => "makes too many files or processes".into(),
        };
        self.before.check_failed(execution, &limits).with_context(|| format!("cannot run {}", self.title))?;
        let stderr = execution.stderr.text();
        let said = stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        let said = if said.is_empty() { said } else { format!(" ({})", text::clip(&said, 300)) };
        let complaint = format!("{} fails {}: it {how}{said}", self.title, describe_input());
        let complaint = Diagnostic::new(complaint).fix("mend it, or change the problem");
        match overrun {
            Some(Kill::Cpu | Kill::Wall) => Err(anyhow::Error::new(TooSlow).context(complaint)),
            _ => Err(complaint.into()),
        }
    }
}

pub(super) fn describe_input(invocation: &Invocation) -> String {
    let start = &invocation.stdin[..invocation.stdin.len().min(400)];
    let input = text::clip(String::from_utf8_lossy(start).trim_end(), 80);
    match &invocation.args[..] {
        [] => format!("on the input `{input}`"),
        args => format!("with the arguments `{}` and the input `{input}`", text::clip(&args.join(" "), 80)),
    }
}
