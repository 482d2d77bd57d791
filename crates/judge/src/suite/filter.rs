//! A problem's `filter` or validator: the program that tells which of the declared inputs are legal.

use super::author_program::{AuthorProgram, describe_input};
use crate::{case::Invocation, problem::Problem, warm::WarmPolicy};
use anyhow::{Result, bail};
use grade_base::{diagnostic::Diagnostic, source::Source, text};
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
    /// The filter or the validator. No problem has both.
    program: Option<AuthorProgram<'a>>,
    warm_policy: Option<&'a WarmPolicy>,
}

impl<'a> Filter<'a> {
    pub fn new(problem: &'a Problem, limits: Limits, host: &'a Host) -> Self {
        Self { problem, limits, host, program: None, warm_policy: None }
    }

    pub(super) fn warm_policy() -> WarmPolicy {
        WarmPolicy::with_failures_after(CONFIRMED_DROPS)
    }

    pub(super) fn warm(self, policy: &'a WarmPolicy) -> Self {
        Self { warm_policy: Some(policy), ..self }
    }

    /// `input` is one that the declaration allows.
    pub fn keeps(&mut self, input: &[u8]) -> Result<bool> {
        Ok(self.objection(input)?.is_none())
    }

    /// Fails with `Dropped` unless it keeps the input. `what` names that.
    pub fn admit(&mut self, input: &[u8], what: &str) -> Result<()> {
        let Some(objection) = self.objection(input)? else { return Ok(()) };
        let message = format!("{what} is not legal: {}", objection.message);
        Err(anyhow::Error::new(Dropped).context(Diagnostic { message, ..objection }))
    }

    /// Why an input is not legal.
    fn objection(&mut self, input: &[u8]) -> Result<Option<Diagnostic>> {
        let (inputs, invocation) = (&self.problem.inputs, Invocation::of_stdin(input.to_vec()));
        match (&inputs.filter, &inputs.validator) {
            (Some(filter), _) => self.ask_filter(filter, &invocation),
            (None, Some(validator)) => self.ask_validator(&validator.program, &invocation),
            (None, None) => Ok(None),
        }
    }

    fn program(
        &mut self,
        role: &str,
        source: &Source,
        policy: Option<&'a WarmPolicy>,
    ) -> Result<&mut AuthorProgram<'a>> {
        if let Some(built) = self.program.take() {
            return Ok(self.program.insert(built));
        }
        let program = self.program.insert(AuthorProgram::new(role, source, self.limits, self.host)?);
        program.may_refuse = true;
        program.allow_warm(policy);
        Ok(program)
    }

    fn ask_filter(&mut self, source: &Source, input: &Invocation) -> Result<Option<Diagnostic>> {
        let ran = self.program("filter", source, self.warm_policy)?.run(input, &[], || describe_input(input));
        let (name, ending) = (&source.name, ran.map_err(|error| self.located(error))?.execution.ending);
        match ending.exit_code() {
            Some(0) => Ok(None),
            Some(1) => {
                Ok(Some(Diagnostic::new(format!("the filter {name} drops it")).fix("mend the input or the filter")))
            }
            _ => {
                let message = format!("the filter {name} fails {}: it {ending}", describe_input(input));
                Err(self.located(Diagnostic::new(message).into()))
            }
        }
    }

    /// A validator may reject an input in any way, even by crashing.
    fn ask_validator(&mut self, source: &Source, input: &Invocation) -> Result<Option<Diagnostic>> {
        let execution = match self.program("validator", source, None)?.run(input, &[], || "on it".into()) {
            Ok(observed) => observed.execution,
            Err(error) => return error.downcast::<Diagnostic>().map(|failure| Some(Diagnostic::new(failure.message))),
        };
        let is_accepted = execution.ending.exit_code().is_some_and(|code| VALIDATOR_ACCEPTS.contains(&code));
        let said = || text::clip(execution.stderr.text().trim().trim_start_matches("FAIL "), 200);
        Ok((!is_accepted).then(|| Diagnostic::new(format!("the validator {} rejects it: {}", source.name, said()))))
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
