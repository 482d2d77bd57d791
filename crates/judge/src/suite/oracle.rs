//! Asks the reference what a right program does.

use super::{
    author_program::{AuthorProgram, describe_input},
    filter::Filter,
    vetting::Vetting,
};
use crate::{
    case::{Case, Expected, Invocation, Observed},
    problem::{Problem, Sample},
    warm::WarmPolicy,
};
use anyhow::{Result, bail};
use bytes::Bytes;
use grade_base::{call::Wrong, compare::prompts, diagnostic::Diagnostic};
use grade_lang::host::Host;
use grade_sandbox::Limits;
use std::time::Duration;

/// Says what a right program does with any legal invocation. The reference is built when it is first needed.
pub struct Oracle<'a> {
    problem: &'a Problem,
    limits: Limits,
    host: &'a Host,
    reference: Option<AuthorProgram<'a>>,
    warm_policy: Option<&'a WarmPolicy>,
    max_cpu: Option<Duration>,
    /// Whether an input is rejected when the reference comes so near a limit that a correct submission might exceed it.
    needs_headroom: bool,
    vetting: Option<Vetting<'a>>,
    pub filter: Filter<'a>,
}

/// What the oracles of one search share about the warm runs of a problem's reference and filter.
pub(crate) struct WarmPolicies {
    reference: WarmPolicy,
    filter: WarmPolicy,
}

impl WarmPolicies {
    pub(crate) fn new() -> Self {
        Self { reference: WarmPolicy::default(), filter: Filter::warm_policy() }
    }

    /// Does `work`, and does it again if it turns out to have used warm answers that cannot be trusted.
    pub(crate) fn redo_if_misled<T>(&self, mut work: impl FnMut() -> Result<T>) -> Result<T> {
        let done = work();
        if self.reference.has_misled() || self.filter.has_misled() {
            [&self.reference, &self.filter].iter().for_each(|policy| policy.distrust("warm answers were wrong"));
            return work();
        }
        done
    }
}

impl<'a> Oracle<'a> {
    pub fn new(problem: &'a Problem, limits: Limits, host: &'a Host) -> Self {
        Self {
            problem,
            limits,
            host,
            reference: None,
            warm_policy: None,
            max_cpu: None,
            needs_headroom: problem.inputs.other_references.is_some(),
            vetting: None,
            filter: Filter::new(problem, limits, host),
        }
    }

    /// For asking many times: the reference and the filter run warm where they can.
    pub(crate) fn warm(self, policies: &'a WarmPolicies) -> Self {
        let warm_policy = self.problem.interface.is_streamed().then_some(&policies.reference);
        Self { warm_policy, filter: self.filter.warm(&policies.filter), ..self }
    }

    /// Lowers the CPU time after which the reference is `TooSlow`.
    pub fn with_max_cpu(self, cpu: Duration) -> Self {
        Self { max_cpu: Some(cpu), ..self }
    }

    /// Lets the reference use the whole limits, for inputs that a person wrote with those limits in mind.
    pub(super) fn without_headroom(self) -> Self {
        Self { needs_headroom: false, ..self }
    }

    /// Whether a case may be held against a submission. That is in doubt only where no author has seen the cases.
    pub(crate) fn vouches_for(&mut self, case: &Case) -> Result<bool> {
        if self.problem.inputs.other_references.is_none() {
            return Ok(true);
        }
        let vetting = match &mut self.vetting {
            Some(ready) => ready,
            unready => unready.insert(Vetting::new(self.problem, self.limits, self.host)?),
        };
        vetting.passes(&case.invocation, &case.expected.stdout)
    }

    /// Calls `make`. For cases that no author has reviewed, gives None if the validator or the reference fails.
    pub(super) fn case_or_none(&mut self, make: impl FnOnce(&mut Self) -> Result<Case>) -> Result<Option<Case>> {
        if self.problem.inputs.other_references.is_none() {
            return make(self).map(Some);
        }
        // A reference that does not compile is an error of the problem, and no reason to drop this one input.
        self.reference()?;
        match make(self) {
            Err(error) if error.is::<Diagnostic>() => Ok(None),
            made => made.map(Some),
        }
    }

    /// The whole case for an input that a group's declaration allows. It fails with `Dropped` if the filter does not.
    pub fn case(&mut self, declared: Bytes, group: usize) -> Result<Case> {
        self.filter.admit(&declared, "this input")?;
        self.case_of_legal(declared, group)
    }

    /// Like `case`, for an input that the filter is known to keep.
    pub fn case_of_legal(&mut self, declared: Bytes, group: usize) -> Result<Case> {
        let invocation = self.problem.interface.invocation(&declared)?;
        let expected = self.expected(&invocation)?;
        Ok(Case { invocation, expected, group, declared: Some(declared), ..Case::default() })
    }

    /// The case for a sample. The reference makes the answer only if the author wrote none.
    pub fn sample(&mut self, sample: &Sample) -> Result<Case> {
        let Some(answer) = sample.answer.clone() else { return self.case_of_legal(sample.input.clone(), 0) };
        let invocation = self.problem.interface.invocation(&sample.input)?;
        Ok(Case { invocation, expected: Expected::of_stdout(answer), ..Case::default() })
    }

    pub fn expected(&mut self, invocation: &Invocation) -> Result<Expected> {
        self.expected_with(invocation, &self.problem.interface.writes)
    }

    /// Removes the prompts from a written answer, if that answer is a transcript of the reference's output.
    pub fn without_prompts(&mut self, written: Bytes, invocation: &Invocation) -> Result<Bytes> {
        if !self.problem.interface.ignores_prompts || self.problem.reference.is_none() {
            return Ok(written);
        }
        let observed = self.reference()?.run(invocation, &[], || describe_input(invocation))?;
        let is_recording = observed.execution.stdout.trim_ascii_end() == written.trim_ascii_end();
        Ok(if is_recording { answer_in(&observed) } else { written })
    }

    /// Like `expected`, but collects the output files named in `writes`.
    pub fn expected_with(&mut self, invocation: &Invocation, writes: &[String]) -> Result<Expected> {
        if self.problem.is_interactive() {
            return Ok(Expected::default());
        }
        let observed = self.reference()?.run(invocation, writes, || describe_input(invocation))?;
        let stdout = self.problem.interface.answer_in(answer_in(&observed)).map_err(|wrong| {
            let what = match wrong {
                Wrong::Type(misfit) => format!("returns {misfit}"),
                Wrong::Parameters => "has parameters that cannot hold the arguments".into(),
                Wrong::Raised(name) => format!("raises {name}, which `raises` does not list,"),
                Wrong::Missing(name) => format!("has no method `{name}`"),
                Wrong::Argument(_) => "leaves an argument with another type".into(),
                Wrong::Value | Wrong::NoReturn | Wrong::NotRaised => "does not return".into(),
            };
            Diagnostic::new(format!("the reference {what} {}", describe_input(invocation)))
                .fix("mend it, `call` or `returns`")
        })?;
        let Observed { execution, files, .. } = observed;
        let exit = execution.ending.exit_code().unwrap_or_default();
        let unwritten = writes.iter().find(|name| files.iter().all(|file| file.path != **name));
        if let Some(name) = unwritten.filter(|_| exit == 0) {
            let message = format!("the reference writes no file `{name}` {}", describe_input(invocation));
            bail!(Diagnostic::new(message).fix("mend it, or take the name out of `writes`"));
        }
        Ok(Expected { stdout, files, exit, check: self.problem.check_of_new_input(), ..Expected::default() })
    }

    /// The reference's own run, to see what it uses.
    pub fn observe(&mut self, invocation: &Invocation) -> Result<Observed> {
        self.reference()?.run(invocation, &[], || describe_input(invocation))
    }

    fn reference(&mut self) -> Result<&mut AuthorProgram<'a>> {
        if let Some(built) = self.reference.take() {
            return Ok(self.reference.insert(built));
        }
        let problem = self.problem;
        let Some(source) = problem.answering_program() else {
            bail!(Diagnostic::new(format!("problem {} has no reference solution to make an answer with", problem.id)));
        };
        let mut program = AuthorProgram::reference(source, &problem.interface, self.limits, self.host)?;
        program.may_refuse = problem.interface.exit_codes;
        if self.needs_headroom {
            // A flag's limit is left out, so that the cases do not depend on it.
            let (stated, usual) = (problem.limits.stated, self.host.config.limits);
            let (cpu, memory) = (stated.time.unwrap_or(usual.cpu), stated.memory.unwrap_or(usual.memory));
            program.require_headroom(Limits::new(cpu, memory, self.limits.output));
        }
        if let Some(cpu) = self.max_cpu {
            program.cap_cpu(cpu);
        }
        program.allow_warm(self.warm_policy);
        Ok(self.reference.insert(program))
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
