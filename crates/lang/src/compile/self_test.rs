//! A toolchain is used only once it has built and run a small program of ours.

use super::{
    compiler::{self, Compiled},
    precompiled::Purpose,
    products, stage,
};
use crate::{config::Language, host::Host, toolchain::Toolchain};
use anyhow::{Result, anyhow, bail};
use grade_base::{diagnostic::Diagnostic, pool, progress::lock, source::Source, store::Key, text, units::MIB};
use grade_sandbox::{Limits, ShortageCounts};
use std::{sync::Arc, time::Duration};

/// The language's tools, once they have passed its self-test.
pub fn working_toolchain(language: &Language, host: &Host) -> Result<Arc<Toolchain>> {
    let slot = host.toolchains.of(language);
    let mut found = lock(&slot);
    if let Some(known) = &found.toolchain {
        return Ok(known.clone()?);
    }
    let before = ShortageCounts::now();
    let toolchain = match find_working(language, host) {
        Ok(toolchain) => Ok(Arc::new(toolchain)),
        Err(error) => Err(before.explain_fault(error).downcast::<Diagnostic>()?),
    };
    Ok(found.toolchain.insert(toolchain).clone()?)
}

/// As `working_toolchain`. A self-test takes as long as a compile, and nearly always passes. So where one is still due,
/// `compile` runs beside it with the toolchain that is tried first, and leaves its build in the cache.
pub(super) fn compile_beside(
    language: &Language,
    host: &Host,
    compile: impl Fn(&Toolchain) + Sync,
) -> Result<Arc<Toolchain>> {
    let is_known = host.toolchains.of(language).try_lock().is_ok_and(|found| found.toolchain.is_some());
    let may_overlap = !is_known && host.config.jobs > 1 && host.store.root().is_some();
    let plain = may_overlap.then(|| Toolchain::find(language).ok()).flatten();
    let candidates: Vec<Toolchain> =
        plain.iter().filter_map(Toolchain::with_optional_flags).chain(plain.clone()).collect();
    let has_passed = candidates.iter().any(|toolchain| host.store.get(&key_of_pass(toolchain, host)).is_some());
    let untested = candidates.first().filter(|_| !has_passed);
    pool::run_beside(
        usize::from(untested.is_some()),
        || untested.into_iter().for_each(&compile),
        || working_toolchain(language, host),
    )
}

/// Runs the self-test again, so that a toolchain that has broken since is never a student's CE.
pub fn retest(toolchain: &Toolchain, host: &Host) -> Result<()> {
    let slot = host.toolchains.of(&toolchain.language);
    let mut found = lock(&slot);
    if !found.retested {
        self_test(toolchain, host)?;
        found.retested = true;
    }
    Ok(())
}

fn key_of_pass(toolchain: &Toolchain, host: &Host) -> Key {
    Key::new("self-test").with(&toolchain.fingerprint).with(host.isolation.to_string())
}

fn find_working(language: &Language, host: &Host) -> Result<Toolchain> {
    let plain = Toolchain::find(language)?;
    let passes =
        |toolchain: &Toolchain| host.store.get_or_make(&key_of_pass(toolchain, host), |_| self_test(toolchain, host));
    if let Some(preferred) = plain.with_optional_flags().filter(|preferred| passes(preferred).is_ok()) {
        return Ok(preferred);
    }
    passes(&plain).map(|_| plain)
}

fn self_test(toolchain: &Toolchain, host: &Host) -> Result<()> {
    let language = &toolchain.language;
    let (Some(text), Some(suffix)) = (&language.tools.self_test, language.extensions.first()) else { return Ok(()) };
    let broken = |log: &str| {
        let message = format!("the {} toolchain fails its self-test: {}", language.name, text::clip(log.trim(), 400));
        let fix = "repair it, or change the language in grader.yaml; `grade doctor` tests each one";
        anyhow!(Diagnostic::new(message).fix(fix))
    };
    let staged = stage::stage(&Source::single(format!("main.{suffix}"), text.clone()), language, &host.config)?;
    let files = match compiler::compile(host, toolchain, &staged, Purpose::SelfTest)? {
        Compiled::Files(files) => Source::new("", files),
        Compiled::Failed { reason, log } => return Err(broken(&reason.unwrap_or(log))),
    };
    let entry = products::keep(host, &Key::new("files").with(files.digest().as_bytes()), &files.files)?;
    let limits = language.allow(Limits::new(Duration::from_secs(10), 256 * MIB, MIB));
    let run = toolchain.run.naming(staged.main.as_deref().unwrap_or_default(), &staged.sources);
    let (execution, _) = host.run(run.program(Some(&entry), limits.memory, MIB), &[], limits)?;
    if !execution.succeeded() || execution.stdout.trim_ascii() != b"ok" {
        let printed = String::from_utf8_lossy(&execution.stdout);
        bail!(broken(&format!("it {} and printed `{}{}`", execution.ending, printed, execution.stderr.text())));
    }
    Ok(())
}
