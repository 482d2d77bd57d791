//! Tells a program that never ends from one that is slow.
//!
//! Shrinking under a very short time limit leads a slow program to an input that it only just fails to finish, and then
//! does finish within the real limit. A program with an endless loop fails both.

use super::{explanation, from_finding, rerun, subject::Subject};
use crate::judge::{Attempt, Probe};
use grade_base::{pool, units::MIB};
use grade_input::{Declaration, Sort};
use grade_lang::diagnose::Diagnosis;
use grade_report::record::{Explanation, Mistake, Verdict};
use grade_sandbox::Limits;
use std::{
    sync::OnceLock,
    time::{Duration, Instant},
};

/// CPU time for the runs that shrink the input.
const BUDGET: Duration = Duration::from_millis(1500);
const WALL_BUDGET: Duration = Duration::from_secs(6);
const SHORT_LIMIT: Duration = Duration::from_millis(30);
/// No ordinary method needs long for an input with so few and such small values.
const MAX_ITEMS: usize = 24;
const MAX_MAGNITUDE: u64 = 1000;
/// The largest such value where the input cannot be shrunk, so that nothing shows how the time depends on it.
const MAX_UNSHRUNK_MAGNITUDE: u64 = 8;

pub(super) fn is_small(subject: &Subject, attempt: &Attempt) -> bool {
    if let Some((declaration, input)) = subject.exactly_declared(attempt) {
        return has_small_values(declaration, input);
    }
    let invocation = &attempt.case.invocation;
    let is_short = invocation.stdin.len() <= MAX_ITEMS && invocation.args.is_empty() && invocation.files.is_empty();
    let mut numbers = invocation.stdin.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let is_low =
        |digits| String::from_utf8_lossy(digits).parse().is_ok_and(|value: u64| value <= MAX_UNSHRUNK_MAGNITUDE);
    is_short && numbers.all(is_low)
}

fn has_small_values(declaration: &Declaration, input: &[u8]) -> bool {
    let quantities = (input.len() <= MAX_ITEMS * 8).then(|| declaration.quantities(input)).flatten();
    quantities.is_some_and(|quantities| {
        let count: usize = quantities.iter().map(|quantity| quantity.items.len()).sum();
        let integers = quantities.iter().filter(|quantity| quantity.sort == Sort::Integer);
        let mut values = integers.flat_map(|quantity| &quantity.items);
        count <= MAX_ITEMS && values.all(|value| value.unsigned_abs() <= MAX_MAGNITUDE)
    })
}

/// As `smallest`, without a search. A program that has passed nothing probably hangs on every input, even the least.
pub(super) fn least(subject: &Subject, shown: &Attempt, probe: &mut Probe) -> Option<(Attempt, Diagnosis)> {
    let (declaration, input) = subject.exactly_declared(shown).filter(|_| subject.quickest_pass.is_none())?;
    let least = declaration.shrink(input, Instant::now() + WALL_BUDGET, &mut |_| true);
    confirm(subject, shown, declaration, &least, probe)
}

/// The smallest input on which the program does not end, and where it stays. It has been seen to fail there within the
/// problem's own limits.
pub(super) fn smallest(subject: &Subject, shown: &Attempt, probe: &mut Probe) -> Option<(Attempt, Diagnosis)> {
    let Some((declaration, input)) = subject.exactly_declared(shown) else {
        return is_small(subject, shown).then(|| (shown.clone(), rerun::diagnose(subject, shown)));
    };
    let limits = subject.limits();
    let short = SHORT_LIMIT.max(subject.quickest_pass.unwrap_or(limits.cpu / 40) * 3).min(limits.cpu);
    let mut judge = subject.judge(subject.executable, Limits::new(short, limits.memory, limits.output.min(MIB)));
    let mut time_left = BUDGET.max(short * 10);
    let mut runs_on = |input: &[u8]| {
        let case = if time_left.is_zero() { None } else { subject.unanswered(input, &shown.case) };
        let Some(observed) = case.and_then(|case| subject.observe(&mut judge, &case)) else { return false };
        time_left = time_left.saturating_sub(observed.execution.cpu);
        observed.execution.killed.is_some()
    };
    let smallest = declaration.shrink(input, Instant::now() + WALL_BUDGET, &mut runs_on);
    if time_left.is_zero() { None } else { confirm(subject, shown, declaration, &smallest, probe) }
}

/// The run on `input` and its diagnosis, if that input is small and the program fails on it as on the one shown.
fn confirm(
    subject: &Subject,
    shown: &Attempt,
    declaration: &Declaration,
    input: &[u8],
    probe: &mut Probe,
) -> Option<(Attempt, Diagnosis)> {
    if !has_small_values(declaration, input) {
        return None;
    }
    if shown.case.declared.as_deref() == Some(input) {
        return Some((shown.clone(), rerun::diagnose(subject, shown)));
    }
    // Confirming takes a whole time limit, in which a free core can build and run the diagnostic copy.
    let expected = Attempt { case: subject.unanswered(input, &shown.case)?, result: shown.result.clone() };
    let diagnosis = OnceLock::new();
    let diagnose = || _ = diagnosis.get_or_init(|| rerun::diagnose(subject, &expected));
    let run = || probe.on_input(input, shown.case.group, &|| subject.is_cancelled()).ok();
    let attempt = pool::run_beside(usize::from(subject.host.config.jobs > 1), diagnose, run);
    let attempt = attempt.filter(|attempt| attempt.result.verdict() == shown.result.verdict())?;
    diagnose();
    Some((attempt, diagnosis.into_inner()?))
}

/// Explains what `least` or `smallest` returned.
pub(super) fn explain(subject: &Subject, attempt: &Attempt, diagnosis: Diagnosis) -> Explanation {
    if let Some(cause) = diagnosis.mistake {
        return from_finding(cause);
    }
    let fact = match attempt.result.verdict() {
        Verdict::Ole => "The program goes on printing even on this small input",
        _ => "The program does not finish even on this small input",
    };
    let advice = "Check that each round brings the loop nearer to its end.";
    let message = match &diagnosis.stuck_in {
        Some(_) if diagnosis.input_had_ended => {
            format!(
                "{fact}, and stays in this loop after the input has ended. Make the loop stop at the end of the input."
            )
        }
        Some(_) => format!("{fact}, and stays in this loop, which seems never to end. {advice}"),
        None if subject.quickest_pass.is_some() => format!("{fact}, so a loop probably never ends. {advice}"),
        None => format!("{fact}: either a loop never ends, or it does far too much whatever the input is. {advice}"),
    };
    explanation(Mistake::EndlessLoop, message, diagnosis.stuck_in.as_ref())
}
