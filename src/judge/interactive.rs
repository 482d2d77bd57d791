//! A submission in conversation with a problem's interactor.
//!
//! `grade` holds both ends of both pipes. Neither program sees the end of its input until the other
//! has been reaped, and neither can die of SIGPIPE.

use super::{Ruling, checker::Checker, classify::Classifier};
use crate::{
    case::{Case, Runner},
    sandbox::{Cancelled, Execution, Streams},
};
use anyhow::{Result, anyhow};
use std::{
    io,
    sync::atomic::{AtomicBool, Ordering::SeqCst},
};

pub fn converse(
    candidate: &mut Runner,
    interactor: &mut Checker,
    case: &Case,
    classifier: &Classifier,
    cancelled: Cancelled<'_>,
) -> Result<(Ruling, Execution)> {
    let (mut questions, ask) = io::pipe()?;
    let (mut replies, reply) = io::pipe()?;
    interactor.start(case, Streams::Piped { stdin: questions.try_clone()?, stdout: reply.try_clone()? })?;
    candidate.start(&case.invocation, Streams::Piped { stdin: replies.try_clone()?, stdout: ask.try_clone()? })?;

    let (candidate_ended, rejected_first) = (AtomicBool::new(false), AtomicBool::new(false));
    let (execution, ruling) = std::thread::scope(|scope| {
        let ruling = scope.spawn(|| {
            let ruling = interactor.finish(cancelled);
            let accepted = matches!(ruling, Ok(Ruling { cause: None, .. }));
            rejected_first.store(!accepted && !candidate_ended.load(SeqCst), SeqCst);
            drop(reply);
            // The other side must not block on a full pipe.
            io::copy(&mut questions, &mut io::sink()).ok();
            ruling
        });
        let execution = candidate.sandbox.wait(&|| rejected_first.load(SeqCst) || cancelled());
        candidate_ended.store(true, SeqCst);
        drop(ask);
        io::copy(&mut replies, &mut io::sink()).ok();
        (execution, ruling.join())
    });

    let execution = execution?;
    let ruling = ruling.map_err(|_| anyhow!("the interactor's thread failed"))??;
    let own_fault = if rejected_first.into_inner() { None } else { classifier.classify(&execution, 0)? };
    Ok((own_fault.map_or(ruling, |cause| Ruling::of(Some(cause))), execution))
}
