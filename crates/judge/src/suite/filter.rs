//! A problem's `filter` or validator: the program that tells which of the declared inputs are legal.

use super::author_program::{AuthorProgram, describe_input};
use crate::{
    case::{Invocation, Setting},
    problem::Problem,
    warm::WarmPolicy,
};
use anyhow::{Result, bail};
use bytes::Bytes;
use grade_base::{diagnostic::Diagnostic, text};
use grade_input::{Declaration, Plan};
use grade_lang::host::Host;
use grade_sandbox::Limits;

/// A warm run cannot tell a crash from exit code 1, so the first so many drops are confirmed cold.
const CONFIRMED_DROPS: usize = 32;
/// testlib exits with 0, and its version for ICPC packages with 42.
const VALIDATOR_ACCEPTS: [i32; 2] = [0, 42];

/// Travels with the `Diagnostic` for an input that the filter drops.
#[derive(Debug, derive_more::Display, derive_more::Error)]
#[display("the filter drops it")]
pub struct Dropped;

/// Keeps every input of a problem that has no filter. The program is built when it is first needed.
pub struct Filter<'a> {
    problem: &'a Problem,
    limits: Limits,
    host: &'a Host,
    program: Option<AuthorProgram<'a>>,
    validator: Option<AuthorProgram<'a>>,
    warm_policy: Option<&'a WarmPolicy>,
}

impl<'a> Filter<'a> {
    pub fn new(problem: &'a Problem, limits: Limits, host: &'a Host) -> Self {
        Self { problem, limits, host, program: None, validator: None, warm_policy: None }
    }

    pub(super) fn warm_policy() -> WarmPolicy {
        WarmPolicy::with_failures_after(CONFIRMED_DROPS)
    }

    pub(super) fn warm(self, policy: &'a WarmPolicy) -> Self {
        Self { warm_policy: Some(policy), ..self }
    }

    /// `input` is one that the declaration allows.
    pub fn keeps(&mut self, input: &[u8]) -> Result<bool> {
        let Some(source) = &self.problem.inputs.filter else { return Ok(self.objection(input)?.is_none()) };
        let program = match &mut self.program {
            Some(built) => built,
            unbuilt => {
                let mut program = AuthorProgram::new("filter", source, self.limits, |_| Setting::default(), self.host)?;
                program.may_refuse = true;
                program.allow_warm(self.warm_policy);
                unbuilt.insert(program)
            }
        };
        let invocation = Invocation { stdin: Bytes::copy_from_slice(input), ..Invocation::default() };
        let observed =
            program.run(&invocation, &[], || describe_input(&invocation)).map_err(|error| self.located(error))?;
        match observed.execution.ending.exit_code() {
            Some(0) => Ok(true),
            Some(1) => Ok(false),
            _ => {
                let message = format!(
                    "the filter {} fails {}: it {}",
                    source.name,
                    describe_input(&invocation),
                    observed.execution.ending
                );
                Err(self.located(Diagnostic::new(message).into()))
            }
        }
    }

    /// Why the problem's validator rejects an input. It may do so in any way, even by crashing.
    fn objection(&mut self, input: &[u8]) -> Result<Option<String>> {
        let Some(validator) = &self.problem.inputs.validator else { return Ok(None) };
        let program = match &mut self.validator {
            Some(built) => built,
            unbuilt => {
                let program = AuthorProgram::new(
                    "validator",
                    &validator.program,
                    self.limits,
                    |_| Setting::default(),
                    self.host,
                )?;
                unbuilt.insert(program)
            }
        };
        program.may_refuse = true;
        let invocation = Invocation { stdin: Bytes::copy_from_slice(input), ..Invocation::default() };
        let execution = match program.run(&invocation, &[], || "on it".into()) {
            Ok(observed) => observed.execution,
            Err(error) => return error.downcast::<Diagnostic>().map(|failure| Some(failure.message)),
        };
        let is_accepted = execution.ending.exit_code().is_some_and(|code| VALIDATOR_ACCEPTS.contains(&code));
        let said = || text::clip(execution.stderr.text().trim().trim_start_matches("FAIL "), 200).to_string();
        Ok((!is_accepted).then(|| format!("the validator {} rejects it: {}", validator.program.name, said())))
    }

    /// Fails with `Dropped` unless it keeps the input. `what` names that.
    pub fn admit(&mut self, input: &[u8], what: &str) -> Result<()> {
        let Some(source) = &self.problem.inputs.filter else {
            let Some(objection) = self.objection(input)? else { return Ok(()) };
            return Err(
                anyhow::Error::new(Dropped).context(Diagnostic::new(format!("{what} is not legal: {objection}")))
            );
        };
        if self.keeps(input)? {
            return Ok(());
        }
        let mistake = Diagnostic::new(format!("{what} is not legal: the filter {} drops it", source.name));
        Err(anyhow::Error::new(Dropped).context(mistake.fix("mend the input or the filter")))
    }

    /// A sample is shown to everyone, so this may name its place.
    pub fn check_samples(&mut self) -> Result<()> {
        let Some((source, declaration)) =
            self.problem.inputs.filter.as_ref().zip(self.problem.inputs.declaration.as_ref())
        else {
            return Ok(());
        };
        for (number, sample) in (1..).zip(&self.problem.samples) {
            if !self.keeps(&sample.input)? {
                let mistake =
                    Diagnostic::new(format!("sample {number} is not legal: the filter {} drops it", source.name));
                bail!(declaration.locate("samples", mistake.fix("mend the sample or the filter")));
            }
        }
        Ok(())
    }

    /// A complaint quotes an input, so it gets no place that would let it out of a hidden group.
    fn located(&self, error: anyhow::Error) -> anyhow::Error {
        let Some(mistake) = error.downcast_ref::<Diagnostic>() else { return error };
        let mistake = mistake.clone().fix("let it exit with 0 to keep an input and with 1 to drop it");
        let has_secrets = self.problem.groups.iter().any(|group| group.hidden);
        match self.problem.inputs.declaration.as_ref().filter(|_| !has_secrets) {
            Some(declaration) => declaration.locate("filter", mistake).into(),
            None => mistake.into(),
        }
    }

    /// A group's drawn inputs that are legal, with others in place of the rest.
    pub fn drawn(&mut self, declaration: &Declaration, plan: Plan) -> Result<Box<dyn Iterator<Item = Vec<u8>> + Send>> {
        let inputs = &self.problem.inputs;
        let Some(source) = inputs.filter.as_ref().or(inputs.validator.as_ref().map(|it| &it.program)) else {
            return Ok(plan.into_inputs(self.host.config.jobs));
        };
        let _stage = self.host.progress.stage(format!("Filtering the inputs of {}", self.problem.id), None);
        let policy = Self::warm_policy();
        let (problem, limits, host) = (self.problem, self.limits, self.host);
        let new_filter = || {
            let mut filter = Filter::new(problem, limits, host).warm(&policy);
            move |input: &[u8]| filter.keeps(input)
        };
        let samples = self.problem.samples.iter().map(|sample| &sample.input).chain(&inputs.examples);
        let samples: Vec<&[u8]> = samples.map(|input| &input[..]).collect();
        let mut selection = plan.select(&samples, host.config.jobs, new_filter)?;
        if policy.has_misled() {
            selection = plan.select(&samples, host.config.jobs, new_filter)?;
        }
        let inputs = [selection.drawn, selection.added].concat();
        let too_few = if plan.exhaustive() { 1 } else { declaration.wanted().div_ceil(10) };
        if inputs.len() < too_few && plan.is_whole() && !declaration.has_generator() {
            let message =
                format!("the filter {} keeps only {} of {} inputs", source.name, inputs.len(), selection.asked);
            let fix =
                "say more with ranges and `require`, add a sample that it keeps, or make the cases with a generator";
            bail!(declaration.locate("filter", Diagnostic::new(message).fix(fix)));
        }
        Ok(Box::new(inputs.into_iter()))
    }
}

/// An input as a validator wants it: no space or CR at the end of a line, and one newline after the last.
pub(super) fn tidy_lines(input: &[u8]) -> Vec<u8> {
    let lines = input.trim_ascii_end().split(|byte| *byte == b'\n');
    lines.flat_map(|line| [line.trim_ascii_end(), b"\n"]).collect::<Vec<_>>().concat()
}
