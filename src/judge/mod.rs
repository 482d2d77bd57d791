//! One program on one case.

mod checker;
mod classify;
mod failure;
mod interactive;
pub mod warm;

pub use failure::{describe, redact};

use crate::{
    compare::{self, Mode},
    compile::{Executable, lenient::Pardon},
    record::Verdict,
    sandbox::{Cancelled, Execution, Isolation, Limits, NamedStreams, Request, Sandbox, ShortageCounts},
    source::SourceFile,
    suite::{Referee, Suite, Trial},
};
use anyhow::{Result, bail};
use bytes::Bytes;
use checker::Checker;

pub struct CaseResult {
    pub verdict: Verdict,
    /// Why it failed, unless comparing the outputs shows that.
    pub reason: Option<String>,
    pub award: Option<Award>,
    /// A validator's message for the problem's author.
    pub remark: Option<String>,
    pub execution: Execution,
}

/// The score that a checker gives to a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    Points(f64),
    /// Of what the case is worth.
    Share(f64),
}

/// What is decided about one run's output.
pub struct Ruling {
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub award: Option<Award>,
    pub remark: Option<String>,
    /// The program is to run again, on this.
    next_input: Option<Bytes>,
}

impl Ruling {
    pub fn new(verdict: Verdict, reason: Option<String>) -> Self {
        Self { verdict, reason, award: None, remark: None, next_input: None }
    }

    pub fn on(self, execution: Execution) -> CaseResult {
        CaseResult { verdict: self.verdict, reason: self.reason, award: self.award, remark: self.remark, execution }
    }
}

/// Holds the sandboxes that one worker needs for one submission.
pub struct Judge {
    sandbox: Sandbox,
    limits: Limits,
    out_of_memory: Vec<String>,
    pardon: Option<Pardon>,
    streams: NamedStreams,
    /// The problem's files that are in the working folder for every case.
    included: Vec<SourceFile>,
    /// None where programs judge.
    mode: Option<Mode>,
    interactor: Option<Checker>,
    checkers: Vec<Checker>,
    passes: usize,
    /// Slow to read for every case, so read anew only after a result that is to be tried again.
    shortages: Option<ShortageCounts>,
}

impl Judge {
    pub fn new(suite: &Suite, executable: &Executable, isolation: Isolation) -> Self {
        let limits = suite.limits_for(executable);
        let mut program = executable.program(&limits);
        program.scratch_bytes += suite.problem.streams.room();
        let mut judge = Self {
            sandbox: Sandbox::new(isolation, program),
            limits,
            out_of_memory: executable.language.out_of_memory.clone(),
            pardon: executable.pardon,
            streams: suite.problem.streams.clone(),
            included: suite.problem.admission.included_for(&executable.language.extensions).to_vec(),
            mode: None,
            interactor: None,
            checkers: Vec::new(),
            passes: 1,
            shortages: None,
        };
        match &suite.referee {
            Referee::Compare(mode) => judge.mode = Some(*mode),
            Referee::Panel(panel) => {
                let seat = |role, program| Checker::new(role, program, panel, limits, isolation);
                judge.interactor = panel.interactor.as_ref().map(|program| seat("interactor", program));
                judge.checkers = panel.checkers.iter().map(|program| seat("checker", program)).collect();
                judge.passes = panel.passes;
            }
        }
        judge
    }

    /// An error means that there is no verdict: the host or the problem failed, or the run was cancelled.
    pub fn run(&mut self, trial: &Trial, cancelled: Cancelled<'_>) -> Result<CaseResult> {
        let before = self.shortages.take().unwrap_or_else(ShortageCounts::now);
        let result = self.run_passes(trial, cancelled).map_err(|fault| before.blame(fault))?;
        if result.verdict != Verdict::Ac {
            before.check_failed(&result.execution, &self.limits)?;
        }
        self.shortages = Some(before).filter(|_| result.verdict != Verdict::Tle);
        Ok(result)
    }

    fn run_passes(&mut self, trial: &Trial, cancelled: Cancelled<'_>) -> Result<CaseResult> {
        self.interactor.iter_mut().chain(&mut self.checkers).for_each(Checker::forget_passes);
        let (mut ruling, mut execution) = self.pass(trial, cancelled)?;
        let mut passes = 1;
        while let Some(input) = ruling.next_input.take() {
            if let Some(validator) =
                self.interactor.iter().chain(&self.checkers).next().filter(|_| passes >= self.passes)
            {
                bail!(validator.fault(format!("asks for more than {}", crate::text::counted(passes, "run"))));
            }
            passes += 1;
            let (cpu, memory) = (execution.cpu, execution.memory);
            (ruling, execution) = self.pass(&Trial { input, ..trial.clone() }, cancelled)?;
            (execution.cpu, execution.memory) = (execution.cpu.max(cpu), execution.memory.max(memory));
            ruling.reason = ruling.reason.map(|reason| format!("in pass {passes}: {reason}"));
        }
        Ok(ruling.on(execution))
    }

    fn pass(&mut self, trial: &Trial, cancelled: Cancelled<'_>) -> Result<(Ruling, Execution)> {
        let (ruling, execution) = self.execute(trial, cancelled)?;
        let ruling = ruling.map_or_else(|| self.judge_output(trial, &execution.stdout, cancelled), Ok)?;
        Ok((ruling, execution))
    }

    /// Runs the program once. With no ruling, its output is still to be judged.
    pub fn execute(&mut self, trial: &Trial, cancelled: Cancelled<'_>) -> Result<(Option<Ruling>, Execution)> {
        let classify = |execution: &Execution| {
            let fault = classify::classify(execution, &self.limits, &self.out_of_memory)?;
            let is_pardoned = || self.pardon.is_some_and(|pardon| pardon.covers(execution));
            let fault = fault.filter(|(verdict, _)| !(*verdict == Verdict::Re && is_pardoned()));
            Ok(fault.map(|(verdict, reason)| Ruling::new(verdict, Some(reason))))
        };
        let given = self.included.iter().chain(&trial.particulars.files);
        let files: Vec<(&str, &[u8])> = given.map(|file| (file.path.as_str(), &file.bytes[..])).collect();
        let request =
            Request { arguments: &trial.particulars.arguments, files: &files, ..Request::new(b"", self.limits) };
        let Some(interactor) = &mut self.interactor else {
            let execution = self.streams.run(&mut self.sandbox, request, &trial.input, cancelled)?;
            return Ok((classify(&execution)?, execution));
        };
        let (ruling, mut execution) =
            interactive::converse(&mut self.sandbox, request, interactor, trial, classify, cancelled)?;
        if self.checkers.is_empty() || ruling.verdict != Verdict::Ac || ruling.award.is_some() {
            return Ok((Some(ruling), execution));
        }
        execution.stdout = interactor.transcript()?;
        Ok((None, execution))
    }

    pub fn judge_output(&mut self, trial: &Trial, output: &[u8], cancelled: Cancelled<'_>) -> Result<Ruling> {
        if let Some(mode) = self.mode {
            return Ok(Ruling::new(compared(trial.particulars.compare.unwrap_or(mode), trial, output), None));
        }
        let mut ruling = Ruling::new(Verdict::Wa, None);
        for checker in &mut self.checkers {
            let earlier = ruling.award;
            ruling = checker.check(trial, output, cancelled)?;
            ruling.award = ruling.award.or(earlier);
            if ruling.verdict != Verdict::Ac {
                break;
            }
        }
        Ok(ruling)
    }
}

fn compared(mode: Mode, trial: &Trial, output: &[u8]) -> Verdict {
    let unended = trial.answer.strip_suffix(b"\n").filter(|_| trial.particulars.final_newline_optional);
    if mode.accepts(&trial.answer, output) || unended == Some(output) {
        Verdict::Ac
    } else if compare::whitespace_only(mode, &trial.answer, output).is_some() {
        Verdict::Pe
    } else {
        Verdict::Wa
    }
}
