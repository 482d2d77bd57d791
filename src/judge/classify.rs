//! What the facts of a run mean, before its output is looked at.

use crate::{
    compile::SCRATCH_BYTES,
    diagnostic::Diagnostic,
    record::Verdict,
    sandbox::{self, Ending, Execution, Kill, Limits},
    text,
    units::{Size, Time},
};
use anyhow::{Result, bail};

/// `None` for a run that ended well and within its limits.
///
/// Memory and output come before time because they do not depend on the host's speed.
pub fn classify(execution: &Execution, limits: &Limits, out_of_memory: &[String]) -> Result<Option<(Verdict, String)>> {
    let killed_for = |kill: Kill| execution.killed == Some(kill);
    let fault = if killed_for(Kill::Cancelled) {
        bail!("the run was cancelled");
    } else if execution.memory > limits.memory {
        (Verdict::Mle, format!("used more than {} of memory", Size(limits.memory)))
    } else if execution.printed_too_much(limits) || killed_for(Kill::Output) {
        (Verdict::Ole, format!("printed more than {}", Size(limits.output)))
    } else if killed_for(Kill::Tasks) {
        (Verdict::Re, format!("had more than {} processes and threads at once", Limits::TASKS))
    } else if killed_for(Kill::Scratch) {
        (Verdict::Re, format!("wrote more than {} or {} files", Size(SCRATCH_BYTES), Limits::FILES))
    } else if execution.cpu > limits.cpu {
        (Verdict::Tle, format!("used more than {} of CPU time", Time(limits.cpu)))
    } else if killed_for(Kill::Wall) {
        (Verdict::Tle, format!("was still waiting or asleep after {} of wall time", Time(limits.wall)))
    } else if killed_for(Kill::Starved) {
        bail!("the host was too busy to give the program its time");
    } else if execution.succeeded() {
        return Ok(None);
    } else {
        sandbox::check_inherited_limits(execution, limits)?;
        crash(execution, limits, out_of_memory)?
    };
    Ok(Some(fault))
}

fn crash(execution: &Execution, limits: &Limits, out_of_memory: &[String]) -> Result<(Verdict, String)> {
    let stderr = execution.stderr.text();
    let first_line = stderr.lines().next().unwrap_or_default();
    let loader_failed = first_line.contains(": error while loading shared libraries: ")
        || first_line.contains(": version `") && first_line.contains("' not found (required by");
    if loader_failed && execution.stdout.is_empty() && matches!(execution.ending, Ending::Exited(1 | 127)) {
        let cause = first_line.split_once(": ").map_or(first_line, |(_, cause)| cause);
        let message = format!("the program needs a library that this host lacks: {}", text::clip(cause, 200));
        bail!(Diagnostic::new(message).fix("hand in its source instead, or link it statically"));
    }
    // Python quotes the failing line of source, indented, and that may mention anything.
    let reported = || stderr.lines().filter(|line| !line.starts_with("    "));
    Ok(match out_of_memory.iter().find(|sign| reported().any(|line| line.contains(sign.as_str()))) {
        Some(sign) => (Verdict::Mle, format!("ran out of its {} of memory ({sign})", Size(limits.memory))),
        None => (Verdict::Re, execution.ending.to_string()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    fn verdict(change: impl Fn(&mut Execution)) -> Result<Option<Verdict>> {
        let limits = Limits::new(Duration::from_secs(1), 100, 3);
        let mut execution = Execution {
            ending: Ending::Exited(0),
            killed: None,
            cpu: limits.cpu,
            memory: limits.memory,
            stdout: "abc".into(),
            crlf: false,
            stderr: Default::default(),
        };
        change(&mut execution);
        Ok(classify(&execution, &limits, &["MemoryError".into()])?.map(|(verdict, _)| verdict))
    }

    #[test]
    fn a_limit_may_be_reached_but_not_passed() {
        assert_eq!(verdict(|_| {}).unwrap(), None);
        assert_eq!(verdict(|run| run.memory += 1).unwrap(), Some(Verdict::Mle));
        assert_eq!(verdict(|run| run.cpu += Duration::from_micros(1)).unwrap(), Some(Verdict::Tle));
        assert_eq!(verdict(|run| run.stdout = "abcd".into()).unwrap(), Some(Verdict::Ole));
    }

    #[test]
    fn a_sign_of_no_memory_counts_only_in_a_failed_run() {
        let saying = |text: &'static str, code: i32| {
            verdict(move |run| {
                run.stderr.push(text.as_bytes());
                run.ending = Ending::Exited(code);
            })
        };
        assert_eq!(saying("MemoryError\n", 0).unwrap(), None);
        assert_eq!(saying("MemoryError\n", 1).unwrap(), Some(Verdict::Mle));
        assert_eq!(saying("    f() # MemoryError\nValueError\n", 1).unwrap(), Some(Verdict::Re));
    }

    #[test]
    fn a_starved_run_has_no_verdict() {
        assert!(verdict(|run| run.killed = Some(Kill::Starved)).is_err());
    }
}
