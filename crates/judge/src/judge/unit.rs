//! A ruling on each of an author's unit tests.

use super::{CaseResult, Ruling, classify::Classifier};
use crate::{
    case::{Cause, Observed},
    unit_tests::{Ran, Tester, UnitTests},
};
use anyhow::{Result, ensure};
use grade_base::source::Source;
use grade_lang::{compile::Executable, host::Host};
use grade_report::record::Verdict;
use grade_sandbox::{Limits, ShortageCounts};

/// Runs the unit tests, which `executable` holds built with the solution. After `max_time_outs` time-outs, the
/// remaining tests get the last one's verdict.
pub(crate) fn run_unit_tests(
    tests: &UnitTests,
    solution: &Source,
    executable: &Executable,
    limits: Limits,
    max_time_outs: usize,
    host: &Host,
) -> Result<Vec<CaseResult>> {
    let before = ShortageCounts::now();
    let classifier = Classifier::new(executable, limits, host.isolation);
    let runs = Tester::new(tests, solution, executable, limits, host).run(max_time_outs);
    let mut results = Vec::new();
    for (ran, execution) in runs.map_err(|fault| before.explain_fault(fault))? {
        let cause = match ran {
            Ran::Passed => None,
            Ran::Failed(cause) => Some(cause),
            Ran::Interrupted => {
                before.check_failed(&execution, &limits)?;
                let message = "the program exited before the test's end".into();
                classifier.classify(&execution, 0)?.or(Some(Cause::UnitTest { verdict: Verdict::Wa, message }))
            }
        };
        results.push(CaseResult { ruling: Ruling::of(cause), observed: Observed::of(execution) });
    }
    ensure!(executable.is_intact(), "the program's files in the cache were changed or removed while it ran");
    Ok(results)
}
