//! Builds a program again, with sanitizers or other checks.

use super::{
    compiler,
    executable::{Build, Executable},
    self_test::{compile_beside, working_toolchain},
};
use crate::{
    config::{Language, Variant},
    harness::Staged,
    host::Host,
    toolchain::Toolchain,
};
use anyhow::{Result, bail};
use grade_base::{diagnostic::Diagnostic, source::Source, units::MIB};
use std::sync::Arc;

/// What a sanitized program may use in place of a limit of `plain` bytes.
pub fn sanitized_memory(plain: u64) -> u64 {
    plain * 3 + 512 * MIB
}

/// The variant's tools, once they have passed its self-test. `meanwhile` is the `compile` of `compile_beside`.
pub fn variant_toolchain(
    language: &Language,
    variant: Variant,
    host: &Host,
    meanwhile: impl Fn(&Toolchain) + Sync,
) -> Result<Arc<Toolchain>> {
    let name = &language.name;
    let Some((entry, compile)) = language.build.variants.get(&variant).zip(language.build.command.as_ref()) else {
        let missing = Diagnostic::new(format!("the language `{name}` has no {variant} build"));
        bail!(missing.fix("give it one under `variants` in grader.yaml"));
    };
    let mut varied = language.clone();
    varied.name = format!("{variant} {name}");
    varied.build.command.insert(compile.clone()).0.extend(entry.flags.0.clone());
    varied.build.optional_flags.clear();
    varied.tools.environment.extend(entry.environment.clone());
    varied.tools.self_test = entry.self_test.clone().or(varied.tools.self_test);
    compile_beside(&varied, host, meanwhile).map_err(|error| match (error.downcast::<Diagnostic>(), &entry.remedy) {
        (Ok(broken), Some(remedy)) => broken.fix(remedy).into(),
        (Ok(broken), None) => broken.into(),
        (Err(other), _) => other,
    })
}

/// `staged` is what the plain build was made from, or an edited copy. That it does not compile is never the student's fault.
pub fn rebuild(plain: &Executable, variant: Variant, staged: Staged, host: &Host) -> Result<Executable> {
    // Flags that this one source needed, such as those of `--lenient`.
    let usual = working_toolchain(&plain.language, host)?.compile.clone().unwrap_or_default().command;
    let mut own_flags = plain.compile_command.clone();
    own_flags.retain(|word| !usual.contains(word));
    // With no source to take names from, the log keeps those that the files were compiled under.
    let build = |toolchain: &Toolchain| {
        compiler::build(host, &toolchain.with_flags(&own_flags), &Source::new("", Vec::new()), staged.clone())
    };
    let toolchain = variant_toolchain(&plain.language, variant, host, |untested| _ = build(untested))?;
    match build(&toolchain)? {
        Build::Ready(executable) => Ok(Executable { tolerated_exit: plain.tolerated_exit, ..executable }),
        Build::Rejected(error) => {
            let message = format!("the program compiles, but not in its {variant} build: {}", error.summary);
            bail!(Diagnostic::new(message).fix("change the flags under `variants` in grader.yaml"))
        }
    }
}

/// Adds the build that a group with `sanitize` runs. A memory-unsafe language cannot be graded without it.
pub fn with_sanitized(plain: Executable, host: &Host) -> Result<Executable> {
    let is_wanted =
        plain.language.syntax.is_memory_unsafe() || plain.language.build.variants.contains_key(&Variant::Sanitized);
    match plain.staged() {
        Some(staged) if is_wanted => {
            let sanitized = rebuild(&plain, Variant::Sanitized, staged.clone(), host)?;
            Ok(Executable { sanitized: Some(Box::new(sanitized)), ..plain })
        }
        None if plain.files.is_some() => {
            let message = "this problem checks for leaks and invalid accesses, which cannot be done to an executable";
            bail!(Diagnostic::new(message).fix("hand in its source instead"))
        }
        _ => Ok(plain),
    }
}
