//! Pairs of `.in` and `.ans` files.

use super::{Exported, PackageWriter, write_group};
use crate::suite::{Checking, Suite};
use anyhow::{Result, bail};
use grade_base::{compare::Mode, diagnostic::Diagnostic, text::counted};
use grade_lang::config;

pub(super) fn write(suite: &Suite, writer: &mut PackageWriter<'_>) -> Result<Exported> {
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
    let mut exported = Exported::default();
    for (index, group) in suite.groups.iter().enumerate().filter(|(_, group)| !group.hidden) {
        write_group(suite, index, "", writer)?;
        exported.cases += group.cases.len();
    }
    if exported.cases < suite.cases.len() {
        let left_out = counted(suite.cases.len() - exported.cases, "hidden case");
        exported.warnings.push(format!("left out {left_out}; --hidden includes them"));
    }
    if problem.groups.iter().zip(&suite.groups).any(|(written, group)| written.hidden && !group.hidden) {
        exported.warnings.push("it holds the hidden cases, so keep it from students".into());
    }
    if problem.groups.len() > 1 {
        exported.warnings.push("each group is a folder, but its points are not kept; `--as icpc` keeps them".into());
    }
    if !problem.statement.is_empty() {
        writer.add("statement.md", &problem.statement)?;
    }
    let (time, memory, output) = (suite.limits.cpu.as_millis(), suite.limits.memory, suite.limits.output);
    let limits = format!(
        "limits: {{ time: {time}ms, memory: {}KB, output: {}KB }}",
        memory.div_ceil(1024),
        output.div_ceil(1024)
    );
    writer.add(config::FILE_NAME, format!("{limits}\ncompare: {mode}\n"))?;
    Ok(exported)
}
