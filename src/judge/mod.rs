//! One program on one case.

mod checker;
mod classify;
mod failure;
mod interactive;

pub use failure::{describe, redact};

use crate::{
    compare::{self, Mode},
    compile::{Executable, lenient::Pardon},
    record::Verdict,
    sandbox::{Cancelled, Execution, Isolation, Limits, Request, Sandbox},
    suite::{Referee, Suite},
};
use anyhow::Result;
use checker::Checker;

pub struct CaseResult {
    pub verdict: Verdict,
    /// Why it failed, unless comparing the outputs shows that.
    pub reason: Option<String>,
    pub execution: Execution,
}

/// Holds the sandboxes that one worker needs for one submission.
pub struct Judge {
    sandbox: Sandbox,
    limits: Limits,
    out_of_memory: Vec<String>,
    pardon: Option<Pardon>,
    method: Method,
}

enum Method {
    Compare(Mode),
    Check(Checker),
    Interact(Checker),
}

impl Judge {
    pub fn new(suite: &Suite, executable: &Executable, isolation: Isolation) -> Self {
        let limits = suite.limits_for(executable);
        let method = match &suite.referee {
            Referee::Compare(mode) => Method::Compare(*mode),
            Referee::Checker(checker) => Method::Check(Checker::new("checker", checker, limits, isolation)),
            Referee::Interactor(interactor) => {
                Method::Interact(Checker::new("interactor", interactor, limits, isolation))
            }
        };
        let sandbox = Sandbox::new(isolation, executable.program(&limits));
        Self {
            sandbox,
            limits,
            out_of_memory: executable.language.out_of_memory.clone(),
            pardon: executable.pardon,
            method,
        }
    }

    /// An error means that there is no verdict: the host or the problem failed, or the run was cancelled.
    pub fn run(&mut self, input: &[u8], answer: &[u8], cancelled: Cancelled<'_>) -> Result<CaseResult> {
        let classify = |execution: &Execution| {
            let fault = classify::classify(execution, &self.limits, &self.out_of_memory)?;
            let is_pardoned = || self.pardon.is_some_and(|pardon| pardon.covers(execution));
            Ok(fault.filter(|(verdict, _)| !(*verdict == Verdict::Re && is_pardoned())))
        };
        if let Method::Interact(interactor) = &mut self.method {
            return interactive::converse(
                &mut self.sandbox,
                self.limits,
                interactor,
                [input, answer],
                classify,
                cancelled,
            );
        }
        let execution = self.sandbox.run(Request::new(input, self.limits), cancelled)?;
        let (verdict, reason) = match classify(&execution)? {
            Some((verdict, reason)) => (verdict, Some(reason)),
            None => self.judge_output(input, &execution.stdout, answer, cancelled)?,
        };
        Ok(CaseResult { verdict, reason, execution })
    }

    pub fn judge_output(
        &mut self,
        input: &[u8],
        output: &[u8],
        answer: &[u8],
        cancelled: Cancelled<'_>,
    ) -> Result<(Verdict, Option<String>)> {
        Ok(match &mut self.method {
            Method::Compare(mode) if mode.accepts(answer, output) => (Verdict::Ac, None),
            Method::Compare(mode) if compare::whitespace_only(*mode, answer, output).is_some() => (Verdict::Pe, None),
            Method::Compare(_) | Method::Interact(_) => (Verdict::Wa, None),
            Method::Check(checker) => checker.check(input, output, answer, cancelled)?,
        })
    }
}
