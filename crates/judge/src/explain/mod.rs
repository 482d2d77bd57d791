//! Why a submission failed. All of this comes after the verdict and the score, and changes neither.
//!
//! The cheapest source that can tell is asked first: what the failing run printed, then a diagnostic build, then runs
//! on other inputs. Whatever goes wrong on the way costs only the explanation.

mod condition;
mod endless;
mod growth;
mod hints;
mod rerun;
mod rule;
mod subject;
mod trend;

pub(crate) use hints::{Evidence, hints};
pub(crate) use subject::Subject;

use crate::{
    case::{Cause, Runner, Setting},
    judge::{Attempt, Probe},
};
use grade_lang::diagnose::{Finding, Place, SMALL_STACK, uncaught_error};
use grade_report::record::{Explanation, Hint, Mistake, Resource, Verdict};
use grade_sandbox::Limits;
use std::cell::LazyCell;

#[derive(Default)]
pub(crate) struct Explained {
    pub explanation: Option<Explanation>,
    /// A smaller input with the same verdict, to show in place of the given one. The explanation is about it.
    pub smaller: Option<Attempt>,
}

/// Explains the failure in `shown`. `hints` are those already found for it, which the explanation does not repeat.
pub(crate) fn explain(subject: &Subject, shown: &Attempt, hints: &[Hint], probe: &mut Probe) -> Explained {
    let has_exited = shown.result.observed.execution.ending.exit_code().is_some();
    let is_told_already = has_exited && hints.iter().any(Hint::explains_exit_code) || only_adds_a_prompt(shown);
    let explanation = match shown.result.verdict() {
        Verdict::Wa | Verdict::Re if is_told_already => reported(subject, shown),
        Verdict::Wa => diagnosed(subject, shown).or_else(|| rule::explain(subject, shown, probe)),
        Verdict::Re => crash(subject, shown).or_else(|| rule::explain(subject, shown, probe)),
        Verdict::Mle => memory(subject, shown, probe),
        Verdict::Tle | Verdict::Ole => return exceeded_limit(subject, shown, probe),
        // The diff says all there is to say about whitespace.
        Verdict::Ac | Verdict::Pe | Verdict::Ce | Verdict::Ng | Verdict::Missing => None,
    };
    Explained { explanation, smaller: None }
}

fn explanation(kind: Mistake, message: impl Into<String>, place: Option<&Place>) -> Explanation {
    let within = place.and_then(|place| place.within.as_ref()).map(|within| format!(" That is {within}."));
    let message = message.into() + &within.unwrap_or_default();
    Explanation {
        kind,
        message,
        file: place.map(|place| place.file.clone()),
        line: place.map(|place| place.line),
        code: place.map(|place| place.code.clone()),
        growth: None,
    }
}

fn from_finding(finding: Finding) -> Explanation {
    explanation(finding.kind, finding.message, finding.place.as_ref())
}

/// Whether the output is the right one after some words, which the diff shows plainly.
fn only_adds_a_prompt(shown: &Attempt) -> bool {
    let expected = shown.case.expected.stdout.trim_ascii();
    let before = shown.result.observed.execution.stdout.trim_ascii().strip_suffix(expected);
    let is_prompt =
        |text: &[u8]| text.contains(&b' ') && !text.iter().any(u8::is_ascii_digit) && str::from_utf8(text).is_ok();
    shown.result.verdict() == Verdict::Wa && !expected.is_empty() && before.is_some_and(is_prompt)
}

/// The mistake that a diagnostic build shows.
fn diagnosed(subject: &Subject, shown: &Attempt) -> Option<Explanation> {
    rerun::diagnose(subject, shown).mistake.map(from_finding)
}

/// The mistake that the failing run's own error names.
fn reported(subject: &Subject, shown: &Attempt) -> Option<Explanation> {
    uncaught_error(&shown.result.observed.execution.stderr.text(), &subject.files()).map(from_finding)
}

fn crash(subject: &Subject, shown: &Attempt) -> Option<Explanation> {
    let reported = reported(subject, shown);
    // Arithmetic that has wrapped around shows only later, as a wild index or an assertion.
    let may_be_an_effect = |found: &Explanation| matches!(found.kind, Mistake::OutOfBounds | Mistake::Crash);
    if reported.as_ref().is_some_and(|found| !may_be_an_effect(found)) {
        return reported;
    }
    diagnosed(subject, shown).or(reported)
}

fn memory(subject: &Subject, shown: &Attempt, probe: &mut Probe) -> Option<Explanation> {
    let is_recursion = |found: &Explanation| found.kind == Mistake::EndlessRecursion;
    let reported = reported(subject, shown);
    if reported.as_ref().is_some_and(is_recursion) {
        return reported;
    }
    let is_small = endless::is_small(subject, shown);
    let by_size = |probe: &mut Probe| growth::explain(subject, shown, Resource::MemoryKib, probe);
    let by_mistake = || diagnosed(subject, shown).or_else(|| with_small_stack(subject, shown).filter(is_recursion));
    if !is_small {
        return by_size(probe).or_else(by_mistake);
    }
    by_mistake().or_else(|| by_size(probe)).or_else(|| {
        let message = "The program runs out of memory even on this short input. Look for a recursion that never \
                       stops, a loop that keeps adding to a list, or an array that is far too large.";
        Some(explanation(Mistake::TooMuchMemory, message, None))
    })
}

/// Reruns the case with a small stack, where the runtime takes a stack size, so that an endless recursion overflows it
/// before reaching the memory limit.
fn with_small_stack(subject: &Subject, shown: &Attempt) -> Option<Explanation> {
    let is_told = subject.executable.language.run.command.0.iter().any(|word| word.contains("{stack_kb}"));
    if !is_told || subject.suite.problem.is_interactive() {
        return None;
    }
    let limits = subject.limits();
    let program = subject.executable.program(&Limits { memory: SMALL_STACK / 4, ..limits });
    let mut runner = Runner::new(program, limits, Setting::default(), subject.host.isolation);
    let observed = runner.run(&shown.case.invocation, &[], &|| subject.is_cancelled()).ok()?;
    uncaught_error(&observed.execution.stderr.text(), &subject.files()).map(from_finding)
}

/// Shrinking is cheap on a small input, and measuring growth is likelier to tell on a large one.
fn exceeded_limit(subject: &Subject, shown: &Attempt, probe: &mut Probe) -> Explained {
    // A deep recursion on a large input may well have an end.
    let mistake = LazyCell::new(|| diagnosed(subject, shown).filter(|found| found.kind != Mistake::EndlessRecursion));
    let is_small = endless::is_small(subject, shown);
    // A program that sleeps would make us wait as long for each further run.
    let is_asleep = matches!(shown.result.ruling.cause, Some(Cause::WallLimit(_)));
    let as_endless = |(attempt, diagnosis): (Attempt, _)| {
        let explanation = Some(endless::explain(subject, &attempt, diagnosis));
        Explained { explanation, smaller: (attempt.case.declared != shown.case.declared).then_some(attempt) }
    };
    if !is_asleep
        && let Some(found) = endless::least(subject, shown, probe)
            .or_else(|| is_small.then(|| endless::smallest(subject, shown, probe))?)
    {
        return as_endless(found);
    }
    // A write past an array's end can change a loop's counter or a lock in the C library, and so make any program hang.
    if subject.executable.language.syntax.is_memory_unsafe()
        && let Some(overrun) = mistake.as_ref().filter(|found| found.kind == Mistake::OutOfBounds)
    {
        return Explained { explanation: Some(overrun.clone()), smaller: None };
    }
    if is_asleep {
        return Explained::default();
    }
    let is_slow = shown.result.verdict() == Verdict::Tle;
    let growth = if is_slow { growth::explain(subject, shown, Resource::CpuMs, probe) } else { None };
    let endless = if growth.is_none() && !is_small { endless::smallest(subject, shown, probe) } else { None };
    let as_slow = || Explained { explanation: growth.or_else(|| (*mistake).clone()), smaller: None };
    endless.map_or_else(as_slow, as_endless)
}
