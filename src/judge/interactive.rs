//! A submission in conversation with a problem's interactor.
//!
//! `grade` holds both ends of both pipes. Neither program sees the end of its input until the other
//! has been reaped, so which one ended first is no race, and neither can die of SIGPIPE.

use super::{CaseResult, checker::Checker};
use crate::{
    record::Verdict,
    sandbox::{Cancelled, Execution, Limits, Request, Sandbox, Streams},
};
use anyhow::{Result, anyhow};
use std::{
    io,
    sync::atomic::{AtomicBool, Ordering::SeqCst},
};

pub fn converse(
    candidate: &mut Sandbox,
    limits: Limits,
    interactor: &mut Checker,
    [input, answer]: [&[u8]; 2],
    classify: impl Fn(&Execution) -> Result<Option<(Verdict, String)>>,
    cancelled: Cancelled<'_>,
) -> Result<CaseResult> {
    let (mut questions, ask) = io::pipe()?;
    let (mut replies, reply) = io::pipe()?;
    interactor
        .start([input, b"", answer], Streams::Piped { stdin: questions.try_clone()?, stdout: reply.try_clone()? })?;
    let streams = Streams::Piped { stdin: replies.try_clone()?, stdout: ask.try_clone()? };
    candidate.start(Request { streams, ..Request::new(b"", limits) })?;

    let (candidate_ended, rejected_first) = (AtomicBool::new(false), AtomicBool::new(false));
    let (execution, ruling) = std::thread::scope(|scope| {
        let ruling = scope.spawn(|| {
            let ruling = interactor.sandbox.wait(cancelled).and_then(|execution| interactor.ruling(&execution));
            rejected_first.store(!matches!(ruling, Ok((Verdict::Ac, _))) && !candidate_ended.load(SeqCst), SeqCst);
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
        && let Some((verdict, reason)) = classify(&execution)?
    {
        ruling = (verdict, Some(reason));
    }
    Ok(CaseResult { verdict: ruling.0, reason: ruling.1, execution })
}
