//! Runs a submission on a case, and rules on what it did.

use super::{
    CaseResult, Ruling,
    check::{self, AnswerReader},
    checker::Checker,
    classify::Classifier,
    function, interactive, memory,
    rounding::Rounding,
};
use crate::{
    case::{Case, Cause, Expected, Invocation, Observed, Runner},
    suite::{Checking, Suite},
};
use anyhow::{Result, bail};
use grade_base::{
    compare::{Mode, prompts},
    source::SourceFile,
    text::counted,
};
use grade_lang::{compile::Executable, harness::Function};
use grade_report::record::Verdict;
use grade_sandbox::{Cancelled, Isolation, Limits, Portion, ShortageCounts};
use std::sync::Arc;

/// Holds the sandboxes that one worker needs for one submission.
pub(crate) struct Judge {
    runner: Runner,
    classifier: Classifier,
    /// The problem's way of comparing; None where programs judge.
    compare: Option<Mode>,
    interactor: Option<Checker>,
    /// Every checker must accept. After an interactor, they read what it wrote.
    checkers: Vec<Checker>,
    /// How often those programs may have the submission run on one case.
    passes: usize,
    rounding: Rounding,
    /// The judge of the program's sanitized build, and whether each group asks for it.
    sanitized: Option<(Box<Judge>, Vec<bool>)>,
    logs_leak_check: bool,
    pub(super) reader: AnswerReader,
    /// What the submission's driver calls, where the problem asks for a function.
    pub(super) function: Option<Arc<Function>>,
    /// The host's counts of shortages. They are slow to read, so they are read anew only before a likely rerun.
    shortages: Option<ShortageCounts>,
}

impl Judge {
    pub(crate) fn new(suite: &Suite, executable: &Executable, isolation: Isolation) -> Self {
        Self::within(suite.limits_for(executable), suite, executable, isolation)
    }

    /// A judge with other limits than the problem's.
    pub(crate) fn within(limits: Limits, suite: &Suite, executable: &Executable, isolation: Isolation) -> Self {
        let sanitized = executable.sanitized.as_ref().map(|sanitized| {
            let judge = Self::within(memory::limits(limits), suite, sanitized, isolation);
            (Box::new(judge), suite.groups.iter().map(|group| group.sanitize).collect())
        });
        let interface = &suite.problem.interface;
        let (interactor, checkers, passes) = match &suite.checking {
            Checking::Compare(_) => (None, Vec::new(), 1),
            Checking::Programs(own) => {
                let start = |role, program| Checker::new(role, program, own, &suite.problem, limits, isolation);
                let interactor = own.interactor.as_ref().map(|program| start("interactor", program));
                (interactor, own.checkers.iter().map(|program| start("checker", program)).collect(), own.passes)
            }
        };
        Self {
            runner: suite.runner(executable, limits, isolation),
            classifier: Classifier::new(executable, limits, isolation),
            compare: suite.checking.mode(),
            interactor,
            checkers,
            passes,
            rounding: Rounding::of(suite),
            sanitized,
            logs_leak_check: memory::logs_leak_check(&executable.program(&limits)),
            reader: AnswerReader {
                known: suite.answer_lines.clone(),
                ignores_prompts: interface.ignores_prompts,
                ignores_case: interface.ignores_case,
                is_for_checker: suite.checking.mode().is_none(),
            },
            function: executable.harnessed.function.clone(),
            shortages: None,
        }
    }

    /// Runs the submission on a case. `Err` means that there is no verdict: the host or the problem failed, or the run
    /// was cancelled.
    pub(crate) fn run(&mut self, case: &Case, cancelled: Cancelled<'_>) -> Result<CaseResult> {
        let before = self.shortages.take().unwrap_or_else(ShortageCounts::now);
        let mut result = self.run_passes(case, cancelled).map_err(|fault| before.explain_fault(fault))?;
        if let Some((judge, groups)) = &mut self.sanitized
            && result.verdict() == Verdict::Ac
            && groups.get(case.group) == Some(&true)
        {
            let (_, observed) = judge.observe(case, cancelled).map_err(|fault| before.explain_fault(fault))?;
            let fault = memory::fault(&observed.execution, judge.logs_leak_check);
            if let Some(cause) = fault.map_err(|fault| before.explain_fault(fault))? {
                result.ruling = Ruling::of(Some(cause));
            }
        }
        if result.verdict() != Verdict::Ac {
            before.check_failed(&result.observed.execution, &self.runner.limits)?;
        }
        self.shortages = Some(before).filter(|_| result.verdict() != Verdict::Tle);
        Ok(result)
    }

    /// Puts the submission's files where its validators start.
    pub(crate) fn show_validators(&mut self, submitted: &[SourceFile]) {
        self.interactor.iter_mut().chain(&mut self.checkers).for_each(|checker| checker.show(submitted));
    }

    /// Sets the limits at which later runs are killed. Verdicts are still decided by the problem's limits.
    pub(crate) fn set_run_limits(&mut self, limits: Limits) {
        self.runner.limits = limits;
    }

    /// A validator may ask for further passes, each on an input that it has written. Other cases have one pass.
    fn run_passes(&mut self, case: &Case, cancelled: Cancelled<'_>) -> Result<CaseResult> {
        self.interactor.iter_mut().chain(&mut self.checkers).for_each(Checker::forget_passes);
        let mut result = self.run_pass(case, cancelled)?;
        let mut pass = 1;
        while let Some(stdin) = result.ruling.next_input.take() {
            if let Some(validator) = self.interactor.as_ref().or(self.checkers.first()).filter(|_| pass >= self.passes)
            {
                bail!(validator.fault(format!("asks for more than {}", counted(pass, "run"))));
            }
            pass += 1;
            let earlier = result.observed.execution;
            let invocation = Invocation { stdin, ..case.invocation.clone() };
            result = self.run_pass(&Case { invocation, ..case.clone() }, cancelled)?;
            let execution = &mut result.observed.execution;
            execution.cpu = execution.cpu.max(earlier.cpu);
            execution.memory = execution.memory.max(earlier.memory);
            result.ruling.cause = result.ruling.cause.map(|cause| Cause::InPass(pass, Box::new(cause)));
        }
        Ok(result)
    }

    fn run_pass(&mut self, case: &Case, cancelled: Cancelled<'_>) -> Result<CaseResult> {
        let (ruling, mut observed) = self.observe(case, cancelled)?;
        let mut ruling = match ruling {
            Some(ruling) => ruling,
            None => {
                let ruling = self.check(case, &observed, cancelled)?;
                let asks = prompts::may_ask_within_line;
                let has_more_prompts = ruling.verdict() == Verdict::Wa
                    && self.runner.find_prompts_within_lines(&case.invocation, &mut observed, asks, cancelled)?;
                if has_more_prompts { self.check(case, &observed, cancelled)? } else { ruling }
            }
        };
        if matches!(ruling.verdict(), Verdict::Wa | Verdict::Pe) {
            ruling.cause = self.classifier.failed_thread(&observed.execution).or(ruling.cause);
        }
        Ok(CaseResult { ruling, observed })
    }

    /// Runs the program once. With no ruling, its output is still to be checked.
    pub(crate) fn observe(&mut self, case: &Case, cancelled: Cancelled<'_>) -> Result<(Option<Ruling>, Observed)> {
        let Some(interactor) = &mut self.interactor else {
            let observed =
                self.runner.run_typing(Portion::Line, &case.invocation, &case.expected.file_names(), cancelled)?;
            let cause = self.classifier.classify(&observed.execution, case.expected.exit)?;
            return Ok((cause.map(|cause| Ruling::of(Some(cause))), observed));
        };
        let (ruling, mut execution) =
            interactive::converse(&mut self.runner, interactor, case, &self.classifier, cancelled)?;
        let is_settled = self.checkers.is_empty() || ruling.cause.is_some() || ruling.award.is_some();
        if !is_settled {
            execution.stdout = interactor.transcript()?;
        }
        Ok((is_settled.then_some(ruling), Observed::of(execution)))
    }

    /// The way of comparing; None where programs judge.
    pub(super) fn mode(&self, expected: &Expected) -> Option<Mode> {
        self.compare.map(|mode| expected.check.compare.unwrap_or(mode))
    }

    /// Rules on the output and the files of a run, however it ended.
    pub(crate) fn check(&mut self, case: &Case, observed: &Observed, cancelled: Cancelled<'_>) -> Result<Ruling> {
        let expected = &case.expected;
        let mode = self.mode(expected);
        let answer = match (&self.function, mode.filter(|_| expected.check.matches.is_none())) {
            (None, _) => self.reader.stdout(expected, observed),
            (Some(called), Some(mode)) => {
                return Ok(Ruling::of(function::check(&called.signature, mode, case, observed)));
            }
            // A checker or a pattern reads the result as an answer is stored.
            (Some(called), None) => match called.signature.answer_in(&observed.execution.stdout) {
                Ok(answer) => answer.into(),
                Err(wrong) => return Ok(Ruling::of(Some(Cause::Returned(wrong)))),
            },
        };
        let mut ruling = match (&expected.check.matches, mode) {
            (Some(pattern), _) => Ruling::of(check::pattern(pattern, expected, &answer, observed)),
            (None, Some(mode)) => {
                let cause = check::output(mode, &expected.stdout, &answer, None);
                if cause.is_some() {
                    self.rounding.check(mode, &expected.stdout, &answer)?;
                }
                Ruling::of(cause)
            }
            (None, None) => ask_checkers(&mut self.checkers, case, &answer, cancelled)?,
        };
        if ruling.cause.is_none() {
            ruling.cause = check::files(mode.unwrap_or_default(), expected, observed, &self.reader);
        }
        Ok(ruling)
    }
}

fn ask_checkers(checkers: &mut [Checker], case: &Case, answer: &[u8], cancelled: Cancelled<'_>) -> Result<Ruling> {
    let mut ruling = Ruling::of(Some(Cause::Differs { file: None, only_whitespace: false }));
    for checker in checkers {
        let earlier = ruling.award;
        ruling = checker.check(case, answer, cancelled)?;
        ruling.award = ruling.award.or(earlier);
        if ruling.cause.is_some() {
            break;
        }
    }
    Ok(ruling)
}
