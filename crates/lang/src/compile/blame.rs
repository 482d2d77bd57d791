//! Whose fault it is when a submission does not compile together with its problem's additions.

use super::{
    compiler,
    executable::{Build, CompileError},
    stage::JointBuild,
};
use crate::{harness::Dialect, host::Host, toolchain::Toolchain};
use anyhow::{Result, bail};
use grade_base::{
    diagnostic::Diagnostic,
    source::{Additions, Source},
};
use std::sync::Arc;

/// The error to show to the submission's author. Where the fault may be another's, there is none to show.
pub(super) fn rejection(
    source: &Source,
    additions: &Arc<Additions>,
    mut error: CompileError,
    toolchain: &Toolchain,
    host: &Host,
) -> Result<CompileError> {
    let language = &toolchain.language;
    let build = |source: &Source, with_driver: bool| {
        let staged = JointBuild::new(source, additions, language, &host.config).stage(with_driver)?;
        compiler::build(host, toolchain, source, staged)
    };
    let joint = JointBuild::new(source, additions, language, &host.config);

    // A solution that is known to be right shows whether the additions themselves are sound.
    let starter = additions.call.as_ref().zip(Dialect::of(language.syntax)).map(|(signature, dialect)| {
        Source::single(format!("starter.{}", language.usual_suffix()), dialect.starter(signature))
    });
    let model = joint.model().filter(|model| !joint.authored.is_empty() && model.name != source.name);
    if let Some(model) = model
        && let Build::Rejected(own) = build(model, true)?
    {
        let message = format!("the problem's files do not compile with {}: {}", model.name, own.summary);
        bail!(Diagnostic::new(message).fix("its author has to mend them"));
    }

    if let Some(starter) = starter
        && joint.stage(true)?.harnessed.function.is_some()
    {
        // Without the driver, every error is in the submission's own lines. With none, it is the signature.
        if let Build::Rejected(own) = build(source, false)? {
            error = own;
        }
        if error.log.is_empty()
            && let Build::Rejected(ours) = build(&starter, true)?
        {
            let message = format!("the {} driver for this function does not compile: {}", language.name, ours.summary);
            bail!(Diagnostic::new(message).fix("check the language's `compile` command in grader.yaml"));
        }
    }
    // A submission can put any file's name on its own errors, as with `#line`. A true place moves with that file's text.
    let is_truly_there = |error: &CompileError| -> Result<bool> {
        let mut staged = joint.stage(true)?;
        let blamed = staged.files.iter_mut().find(|file| Some(&file.path) == error.file.as_ref());
        let Some(blamed) = blamed.filter(|file| error.line.is_some() && !file.contains("#line")) else {
            return Ok(true);
        };
        blamed.bytes = [b"\n", &blamed.bytes[..]].concat().into();
        let Build::Rejected(moved) = compiler::build(host, toolchain, source, staged)? else { return Ok(true) };
        Ok((&moved.file, moved.line) != (&error.file, error.line))
    };
    if !joint.authored.iter().any(|file| Some(&file.path) == error.file.as_ref()) {
        return Ok(error);
    }
    let file = error.file.clone().unwrap_or_default();
    if joint.model().is_some() {
        error.summary = format!("the problem's {file} cannot use it: {}", error.summary);
    } else if is_truly_there(&error)? {
        let message = format!("the problem's {file} does not compile with {}: {}", source.name, error.summary);
        let fix = format!("to show whose fault that is, add a right {} solution to submissions/ac", language.name);
        bail!(Diagnostic::new(message).fix(fix));
    }
    Ok(CompileError { file: None, line: None, column: None, ..error })
}
