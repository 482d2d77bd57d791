//! Groups often share a case, such as a sample. A submission that times out on it is waited for only once.

use crate::{case::Case, judge::CaseResult};
use grade_base::progress::lock;
use grade_sandbox::{Kill, Limits};
use std::sync::Mutex;

/// At most one time-out of each group, so that few inputs are kept. Only for plain runs from stdin to stdout.
#[derive(Default)]
pub(super) struct TimeOuts(Mutex<Vec<(Case, CaseResult)>>);

impl TimeOuts {
    /// The time-out of the same input and answer in another group.
    pub(super) fn find(&self, case: &Case) -> Option<CaseResult> {
        let is_same = |other: &Case| {
            other.group != case.group
                && other.invocation.stdin == case.invocation.stdin
                && other.expected.stdout == case.expected.stdout
        };
        lock(&self.0).iter().find(|(other, _)| is_same(other)).map(|(_, result)| result.clone())
    }

    /// Keeps a result if the run was stopped after more than the whole time limit.
    pub(super) fn note(&self, case: &Case, result: &CaseResult, limits: Limits) {
        let (execution, mut known) = (&result.observed.execution, lock(&self.0));
        let has_timed_out = execution.killed == Some(Kill::Cpu) && execution.cpu > limits.cpu;
        if has_timed_out && known.iter().all(|(other, _)| other.group != case.group) {
            known.push((case.clone(), result.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        case::{Cause, Invocation, Observed},
        judge::Ruling,
    };
    use grade_sandbox::Execution;
    use std::time::Duration;

    #[test]
    fn only_a_whole_time_out_on_the_same_input_serves_another_group() {
        let limits = Limits::new(Duration::from_millis(1000), 1 << 20, 1 << 20);
        let case = |group, stdin: &'static str| {
            let invocation = Invocation::of_stdin(stdin);
            Case { group, invocation, ..Case::default() }
        };
        let stopped_after = |ms| {
            let (killed, cpu) = (Some(Kill::Cpu), Duration::from_millis(ms));
            let observed = Observed::of(Execution { killed, cpu, ..Execution::printing(Default::default()) });
            CaseResult { ruling: Ruling::of(Some(Cause::CpuLimit(cpu))), observed }
        };
        let known = TimeOuts::default();
        known.note(&case(0, "cut short"), &stopped_after(200), limits);
        known.note(&case(0, "shared"), &stopped_after(1250), limits);
        let asked = [case(1, "shared"), case(1, "other"), case(1, "cut short")];
        assert_eq!(asked.map(|case| known.find(&case).is_some()), [true, false, false]);
    }
}
