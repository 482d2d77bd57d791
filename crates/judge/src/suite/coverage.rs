//! An instrumented copy of the reference, which tells learning what each input reaches and how much work it takes.
//!
//! One build counts the runs of every block and the outcomes of every comparison. A tie in `a < b` is just the state
//! in which the mutant `a <= b` goes another way, so one run shows all such mutants that an input exposes (weak
//! mutation). No mutant is run: its crashes and time-outs would make the choice of cases differ between machines.

use super::author_program::AuthorProgram;
use crate::{case::Observed, problem::Problem, warm::WarmPolicy};
use anyhow::{Result, anyhow};
use bytes::Bytes;
use grade_base::{diagnostic::Diagnostic, source::Source};
use grade_input::learn::{Coverage, Reply};
use grade_lang::{
    compile::{self, Build},
    host::Host,
    instrument::{Instrumented, MainFile, Purpose},
};
use grade_sandbox::Limits;
use std::sync::OnceLock;

/// A `CoverageBuild` that is made when a worker first needs it.
pub(super) struct LazyCoverage<'a> {
    problem: &'a Problem,
    limits: Limits,
    host: &'a Host,
    /// Short inputs with the reference's answers.
    examples: &'a [(Vec<u8>, Vec<u8>)],
    build: OnceLock<Result<Option<CoverageBuild<'a>>>>,
}

pub(super) struct CoverageBuild<'a> {
    problem: &'a Problem,
    limits: Limits,
    host: &'a Host,
    instrumented: Instrumented,
    /// The least work on the inputs that the copy was tried on.
    least_work: u64,
    pub policy: WarmPolicy,
}

/// One worker's runs of a `CoverageBuild`.
pub(super) struct CoverageRunner<'a> {
    build: &'a CoverageBuild<'a>,
    program: AuthorProgram<'a>,
}

/// Compiles the copy into the cache, if the problem can have one. That depends on the problem's files alone.
pub(super) fn compile(problem: &Problem, host: &Host) -> Result<Option<Instrumented>> {
    let runs_alone =
        problem.interface.callee.is_none() && !problem.interface.ignores_prompts && !problem.is_interactive();
    let reference = problem.reference.as_ref().filter(|_| runs_alone);
    let instrument = |source: &Source| MainFile::of(source, host)?.instrumented(Purpose::Learning, host);
    let Some(instrumented) = reference.and_then(instrument) else { return Ok(None) };
    Ok(matches!(compile::build(&instrumented.source, host)?, Build::Ready(_)).then_some(instrumented))
}

impl<'a> LazyCoverage<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        limits: Limits,
        host: &'a Host,
        examples: &'a [(Vec<u8>, Vec<u8>)],
    ) -> Self {
        Self { problem, limits, host, examples, build: OnceLock::new() }
    }

    pub(super) fn get(&self) -> Result<Option<&CoverageBuild<'a>>> {
        let build = self.build.get_or_init(|| CoverageBuild::new(self.problem, self.limits, self.host, self.examples));
        build.as_ref().map(Option::as_ref).map_err(|error| anyhow!("{error:#}"))
    }

    /// Whether counts were used that warm and cold runs then disagreed on. Also gives the build's own failure.
    pub(super) fn has_misled(self) -> Result<bool> {
        Ok(self.build.into_inner().transpose()?.flatten().is_some_and(|build| build.policy.has_misled()))
    }
}

impl<'a> CoverageBuild<'a> {
    /// None unless the copy gives the answers of `examples`, and the same counts when it gets an input twice.
    fn new(
        problem: &'a Problem,
        limits: Limits,
        host: &'a Host,
        examples: &[(Vec<u8>, Vec<u8>)],
    ) -> Result<Option<Self>> {
        let Some(instrumented) = compile(problem, host)? else { return Ok(None) };
        let build = Self { problem, limits, host, instrumented, least_work: 0, policy: WarmPolicy::default() };
        let mut runner = build.runner(None)?;
        let mut coverages = Vec::new();
        for (input, answer) in examples.iter().chain(examples.last()) {
            match runner.measure(input)? {
                Some(Reply::Measured(own, coverage)) if own == *answer => coverages.push(coverage),
                _ => return Ok(None),
            }
        }
        drop(runner);
        let is_repeatable = matches!(&coverages[..], [.., one, again] if one.counts == again.counts);
        let least_work = coverages.iter().map(|coverage| coverage.work).min().unwrap_or(0);
        Ok(is_repeatable.then_some(Self { least_work, ..build }))
    }

    /// The work that the reference does whatever it reads. Only this is used where the copy cannot stand in for the
    /// reference on every input: it would run cold, or its output is not the whole answer.
    pub(super) fn fixed_work(&self) -> Option<u64> {
        let stands_in = self.instrumented.runs_warm && self.problem.interface.takes_cases_as_stored();
        (!stands_in).then_some(self.least_work)
    }

    pub(super) fn runner<'b>(&'b self, policy: Option<&'b WarmPolicy>) -> Result<CoverageRunner<'b>> {
        let mut program =
            AuthorProgram::reference(&self.instrumented.source, &self.problem.interface, self.limits, self.host)?;
        program.allow_warm(policy.filter(|_| self.problem.interface.is_streamed()));
        Ok(CoverageRunner { build: self, program })
    }
}

impl CoverageRunner<'_> {
    /// None where the copy fails or reports nothing. Only the real reference can tell whose fault that is.
    pub(super) fn measure(&mut self, input: &[u8]) -> Result<Option<Reply>> {
        let invocation = self.build.problem.interface.invocation(&Bytes::copy_from_slice(input))?;
        let Observed { execution, .. } = match self.program.run(&invocation, &[], String::new) {
            Err(error) if error.is::<Diagnostic>() => return Ok(None),
            observed => observed?,
        };
        let instrumented = &self.build.instrumented;
        let Some((answer, mut counts)) = instrumented.report_in(&execution.stdout, &execution.stderr.text()) else {
            return Ok(None);
        };
        let work = instrumented.work_of(&mut counts);
        Ok(Some(Reply::Measured(answer.to_vec(), Coverage { counts, work })))
    }
}
