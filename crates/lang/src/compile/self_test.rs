//! A toolchain is used only once it has built and run a small program of ours.

use super::{
    compiler::{self, Compiled},
    precompiled::Purpose,
    products, stage,
};
use crate::{config::Language, host::Host, toolchain::Toolchain};
use anyhow::{Result, anyhow, bail};
use grade_base::{diagnostic::Diagnostic, progress::lock, source::Source, store::Key, text, units::MIB};
use grade_sandbox::{Limits, ShortageCounts};
use std::{sync::Arc, time::Duration};

/// The language's tools, once they have passed its self-test.
pub fn working_toolchain(language: &Language, host: &Host) -> Result<Arc<Toolchain>> {
    tested_toolchain(language, host, &|_| ())
}

/// As `working_toolchain`. `on_test` is called before each self-test that really runs.
pub(super) fn tested_toolchain(
    language: &Language,
    host: &Host,
    on_test: &dyn Fn(&Toolchain),
) -> Result<Arc<Toolchain>> {
    let slot = host.toolchains.of(language);
    let mut found = lock(&slot);
    if let Some(known) = &found.toolchain {
        return Ok(known.clone()?);
    }
    let before = ShortageCounts::now();
    let toolchain = match find_working(language, host, on_test) {
        Ok(toolchain) => Ok(Arc::new(toolchain)),
        Err(error) => Err(before.explain_fault(error).downcast::<Diagnostic>()?),
    };
    Ok(found.toolchain.insert(toolchain).clone()?)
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

fn find_working(language: &Language, host: &Host, on_test: &dyn Fn(&Toolchain)) -> Result<Toolchain> {
    let plain = Toolchain::find(language)?;
    let passes = |toolchain: &Toolchain| {
        let key = Key::new("self-test").with(&toolchain.fingerprint).with(host.isolation.to_string());
        host.store.get_or_make(&key, |_| {
            on_test(toolchain);
            self_test(toolchain, host)
        })
    };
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
