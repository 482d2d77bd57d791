//! Pairs of `.in` and `.ans` files.

use super::{PackageWriter, write_group};
use crate::suite::{Checking, Suite};
use anyhow::{Result, bail};
use grade_base::{compare::Mode, diagnostic::Diagnostic, text::counted, units::KIB};
use grade_lang::config;
use grade_sandbox::Limits;

/// Returns the number of cases written.
pub(super) fn write(suite: &Suite, writer: &mut PackageWriter<'_>) -> Result<usize> {
    let problem = &suite.problem;
    let Checking::Compare(mode @ (Mode::Exact | Mode::Lines | Mode::Unwrapped | Mode::Tokens)) = suite.checking else {
        let reason = match suite.checking {
            _ if problem.is_interactive() => "is interactive",
            Checking::Compare(_) => "compares numbers with a tolerance",
            Checking::Programs(_) => "has a checker, for more than one right output",
        };
        let message = format!("problem {} {reason}, which plain files cannot say", problem.id);
        bail!(Diagnostic::new(message).fix("export it with `--as icpc`"));
    };
    let mut written = 0;
    for (index, group) in suite.groups.iter().enumerate().filter(|(_, group)| !group.hidden) {
        write_group(suite, index, "", writer)?;
        written += group.cases.len();
    }
    if written < suite.cases.len() {
        let left_out = counted(suite.cases.len() - written, "hidden case");
        writer.warn(format!("left out {left_out}; --hidden includes them"));
    }
    if problem.groups.iter().zip(&suite.groups).any(|(stated, group)| stated.hidden && !group.hidden) {
        writer.warn("it holds the hidden cases, so keep it from students");
    }
    if problem.groups.len() > 1 {
        writer.warn("each group is a folder, but its points are not kept; `--as icpc` keeps them");
    }
    if !problem.statement.is_empty() {
        writer.add("statement.md", &problem.statement)?;
    }
    let Limits { cpu, memory, output, .. } = suite.limits;
    let (time, memory, output) = (cpu.as_millis(), memory.div_ceil(KIB), output.div_ceil(KIB));
    let limits = format!("limits: {{ time: {time}ms, memory: {memory}KB, output: {output}KB }}");
    writer.add(config::FILE_NAME, format!("{limits}\ncompare: {mode}\n"))?;
    Ok(written)
}
