//! Makes a failing input smaller. Warm runs guide the search, and a cold run confirms the input that is shown.

use super::{Attempt, Probe};
use crate::{
    case::{Case, Observed},
    suite::{Oracle, WarmPolicies, search_declaration},
    warm::{WarmPolicy, WarmRunner},
};
use bytes::Bytes;
use grade_input::Declaration;
use grade_lang::{compile::Executable, warm::WarmEnding};
use grade_report::record::Verdict;
use grade_sandbox::{Cancelled, Execution};
use std::time::{Duration, Instant};

const BUDGET: Duration = Duration::from_secs(5);

impl Probe<'_> {
    /// A smaller legal input that fails in the same way. Exceeding a limit takes a large input, so only wrong answers
    /// and crashes are shrunk. `warm` is the probe's program, if it may run warm.
    pub(crate) fn shrink(&mut self, found: &Attempt, warm: Option<&Executable>) -> Option<Attempt> {
        self.shrinking_timed_out = false;
        let (suite, host) = (self.suite, self.host);
        let group = &suite.groups[found.case.group];
        let is_worthwhile = matches!(found.result.verdict(), Verdict::Wa | Verdict::Pe | Verdict::Re);
        if !is_worthwhile || group.exhaustive {
            return None;
        }
        let (declaration, original) = match &group.declaration {
            Some(declaration) => (declaration.clone(), found.case.declared.as_ref()?),
            // The input that the user asked for is shown as it is.
            None if suite.runs_given_input => return None,
            None => (search_declaration(&suite.problem, host)?, &found.case.invocation.stdin),
        };

        let warm = warm.filter(|it| suite.has_plain_runs(group) && it.language.run.warm.is_some());
        let smaller = match warm.map(|executable| self.search_warm(&declaration, original, found, executable)) {
            Some(smallest) if smallest == *original => return None,
            Some(smallest) => self.confirm(&smallest, found, &|| host.progress.is_interrupted()),
            None => None,
        };
        let Attempt { case, result } = smaller.or_else(|| self.search_cold(&declaration, original, found))?;
        // The name stays, because it tells `grade report` that the input was shrunk from a secret case.
        Some(Attempt { case: Case { name: found.case.name.clone(), ..case }, result })
    }

    /// The cold run of an input, if that fails like `found` and may be held against the program.
    fn confirm(&mut self, input: &[u8], found: &Attempt, cancelled: Cancelled<'_>) -> Option<Attempt> {
        let attempt = if cancelled() { None } else { self.on_input(input, found.case.group, cancelled).ok() }?;
        (attempt.result.fails_like(&found.result) && self.oracle.vouches_for(&attempt.case).ok()?).then_some(attempt)
    }

    fn search_cold(&mut self, declaration: &Declaration, original: &[u8], found: &Attempt) -> Option<Attempt> {
        let (progress, deadline) = (&self.host.progress, Instant::now() + BUDGET);
        let cancelled = || progress.is_interrupted() || Instant::now() > deadline;
        let mut latest = None;
        let mut still_fails =
            |input: &[u8]| self.confirm(input, found, &cancelled).map(|attempt| latest = Some(attempt)).is_some();
        let smallest = declaration.shrink(original, deadline, &mut still_fails);
        self.shrinking_timed_out = Instant::now() >= deadline;
        let latest = latest.filter(|attempt| attempt.case.declared.as_deref() == Some(&smallest[..]));
        if smallest == original { None } else { latest.or_else(|| self.confirm(&smallest, found, &cancelled)) }
    }

    /// The smallest input that seems to fail. The program and the reference both run warm where they can.
    fn search_warm(
        &mut self,
        declaration: &Declaration,
        original: &[u8],
        found: &Attempt,
        executable: &Executable,
    ) -> Vec<u8> {
        let (suite, host, deadline) = (self.suite, self.host, Instant::now() + BUDGET);
        let cancelled = || host.progress.is_interrupted() || Instant::now() > deadline;
        let (own_policy, policies) = (WarmPolicy::default(), WarmPolicies::new());
        let mut oracle = Oracle::new(&suite.problem, suite.limits, host).warm(&policies);
        let mut warm = WarmRunner::new(&own_policy, suite.limits_for(executable), host);
        warm.note_cold(executable, &found.result.observed.execution);
        let mut seems_to_fail = |input: &[u8]| {
            let case =
                if cancelled() { None } else { oracle.case(Bytes::copy_from_slice(input), found.case.group).ok() }?;
            let is_alike = match warm.attempt(&case.invocation) {
                WarmEnding::Ended { exit_code: 0, output, .. } => {
                    let ruling =
                        self.judge.check(&case, &Observed::of(Execution::printing(output)), &cancelled).ok()?;
                    ruling.verdict() == found.result.verdict()
                }
                WarmEnding::Ended { exit_code, .. } => {
                    found.result.observed.execution.ending.exit_code() == Some(exit_code)
                }
                WarmEnding::Failed | WarmEnding::InDoubt => {
                    self.judge.run(&case, &cancelled).ok()?.fails_like(&found.result)
                }
            };
            Some(is_alike && self.oracle.vouches_for(&case).ok()?)
        };
        let smallest = declaration.shrink(original, deadline, &mut |input| seems_to_fail(input) == Some(true));
        self.shrinking_timed_out = Instant::now() >= deadline;
        smallest
    }
}
