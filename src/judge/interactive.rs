//! A submission in conversation with a problem's interactor.
//!
//! `grade` holds both ends of both pipes. Neither program sees the end of its input until the other
//! has been reaped, so which one ended first is no race, and neither can die of SIGPIPE.

use super::{Ruling, checker::Checker};
use crate::{
    record::Verdict,
    sandbox::{Cancelled, Execution, Request, Sandbox, Streams},
    suite::Trial,
};
use anyhow::{Result, anyhow};
use std::{
    io,
    sync::atomic::{AtomicBool, Ordering::SeqCst},
};

pub fn converse(
    candidate: &mut Sandbox,
    request: Request<'_>,
    interactor: &mut Checker,
    trial: &Trial,
    classify: impl Fn(&Execution) -> Result<Option<Ruling>>,
    cancelled: Cancelled<'_>,
) -> Result<(Ruling, Execution)> {
    let (mut questions, ask) = io::pipe()?;
    let (mut replies, reply) = io::pipe()?;
    interactor.start(trial, Streams::Piped { stdin: questions.try_clone()?, stdout: reply.try_clone()? })?;
    let streams = Streams::Piped { stdin: replies.try_clone()?, stdout: ask.try_clone()? };
    candidate.start(Request { streams, ..request })?;

    let (candidate_ended, rejected_first) = (AtomicBool::new(false), AtomicBool::new(false));
    let (execution, ruling) = std::thread::scope(|scope| {
        let ruling = scope.spawn(|| {
            let ruling = interactor.finish(cancelled);
            rejected_first.store(
                !matches!(ruling, Ok(Ruling { verdict: Verdict::Ac, .. })) && !candidate_ended.load(SeqCst),
                SeqCst,
            );
            drop(reply);
            // The other side must not block on a full pipe.
            io::copy(&mut questions, &mut io::sink()).ok();
            ruling
        });
        let execution = candidate.wait(&|| rejected_first.load(SeqCst) || cancelled());
        candidate_ended.store(true, SeqCst);
        drop(ask);
        io::copy(&mut replies, &mut io::sink()).ok();
        (execution, ruling.join())
    });

    let (execution, mut ruling) = (execution?, ruling.map_err(|_| anyhow!("the interactor's thread failed"))??);
    if !rejected_first.into_inner()
        && let Some(fault) = classify(&execution)?
    {
        ruling = fault;
    }
    Ok((ruling, execution))
}
