//! One driver process in its sandbox.
//!
//! A driver answers its start, and then each case, with the line `STATUS MICROSECONDS BYTES LENGTH` and
//! LENGTH more bytes. It starts with `ready`, or with `refused` and the reason. A case has `ended` with
//! exit code 0 or `failed`, or else the driver is `unsure` how a fresh process would have ended.
//!
//! Nothing rests on a driver's honesty about what it used: the sandbox gives the whole session only the
//! CPU time and memory of one case, and each case has a deadline that is kept out here.

use super::{Recipe, Usage};
use crate::{
    progress::{Progress, lock},
    sandbox::{Isolation, Limits, Relay, Request, Sandbox, Streams},
};
use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use std::{
    io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write},
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

const LONGEST_LINE: u64 = 100;
const LONGEST_REASON: u64 = 1000;
/// A session waits while other cases run cold, so only the deadlines limit its wall time.
const LIFETIME: Duration = Duration::from_secs(3600);

pub enum Reply {
    Ended {
        output: Bytes,
        usage: Usage,
    },
    Failed,
    Unsure,
    /// It changed the scratch folder, which the next case would see.
    LeftTraces,
}

enum Requests {
    /// Inputs and outputs travel through the driver.
    Pipe(PipeWriter),
    Relay(Relay),
}

pub struct Session {
    requests: Requests,
    replies: BufReader<PipeReader>,
    output_limit: u64,
    /// Last, so that the driver has seen the end of its requests when this waits for it.
    warden: Warden,
}

impl Session {
    pub fn start(recipe: &Recipe, limits: Limits, isolation: Isolation, progress: Arc<Progress>) -> Result<Self> {
        let (requests, replies, streams) = if recipe.takes_descriptors {
            let (relay, replies, streams) = Relay::open()?;
            (Requests::Relay(relay), replies, streams)
        } else {
            let ((stdin, requests), (replies, stdout)) = (io::pipe()?, io::pipe()?);
            (Requests::Pipe(requests), replies, Streams::Piped { stdin, stdout })
        };
        let mut sandbox = Sandbox::new(isolation, recipe.program.clone());
        sandbox.start(Request { streams, ..Request::new(b"", Limits { wall: LIFETIME, ..limits }) })?;
        let scratch = sandbox.scratch()?;
        let warden = Warden::over(sandbox, progress)?;

        let mut session = Self { requests, replies: BufReader::new(replies), output_limit: limits.output, warden };
        session.warden.allow(Some(limits.wall));
        if let Requests::Pipe(pipe) = &mut session.requests {
            pipe.write_all(&recipe.greeting).context("the driver did not start")?;
        }
        let (status, _, reason) = session.receive(LONGEST_REASON).context("the driver did not start")?;
        ensure!(status == "ready", "{}", String::from_utf8_lossy(&reason));
        if let Requests::Relay(relay) = &mut session.requests {
            relay.watch_folder(&scratch)?;
        }
        Ok(session)
    }

    /// An error means that the session is over: it passed the deadline or a limit, or its driver died.
    pub fn run(&mut self, input: &[u8], patience: Duration) -> Result<Reply> {
        self.warden.allow(Some(patience));
        match &mut self.requests {
            Requests::Relay(relay) => relay.send(input)?,
            Requests::Pipe(pipe) => {
                let mut request = Vec::new();
                push_block(&mut request, input);
                pipe.write_all(&request)?;
            }
        }
        let (status, usage, printed) = self.receive(self.output_limit)?;
        let output = match &mut self.requests {
            Requests::Relay(relay) if !relay.folder_is_unchanged() => return Ok(Reply::LeftTraces),
            Requests::Relay(relay) => relay.take_output(self.output_limit + 1)?,
            Requests::Pipe(_) => printed.into(),
        };
        Ok(match status.as_str() {
            "ended" if output.len() as u64 <= self.output_limit => Reply::Ended { output, usage },
            "ended" | "failed" => Reply::Failed,
            _ => Reply::Unsure,
        })
    }

    fn receive(&mut self, most: u64) -> Result<(String, Usage, Vec<u8>)> {
        let mut line = String::new();
        (&mut self.replies).take(LONGEST_LINE).read_line(&mut line)?;
        let [status, cpu, memory, length] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            bail!("it sent no reply");
        };
        let length: u64 = length.parse()?;
        ensure!(length <= most, "its reply is too long");
        let mut payload = vec![0; length as usize];
        self.replies.read_exact(&mut payload)?;
        self.warden.allow(None);
        Ok((status.to_owned(), Usage { cpu: Duration::from_micros(cpu.parse()?), memory: memory.parse()? }, payload))
    }
}

/// Appends a length and the bytes.
pub fn push_block(message: &mut Vec<u8>, bytes: &[u8]) {
    message.extend((bytes.len() as u32).to_be_bytes());
    message.extend(bytes);
}

/// Waits for the driver on a thread of its own, and ends it at the deadline. That closes its streams, which
/// frees whoever is blocked on them.
struct Warden {
    deadline: Arc<Mutex<Option<Instant>>>,
    thread: Option<JoinHandle<()>>,
}

impl Warden {
    fn over(mut sandbox: Sandbox, progress: Arc<Progress>) -> io::Result<Self> {
        let deadline = Arc::new(Mutex::new(None));
        let shared = deadline.clone();
        let is_over = move || progress.is_interrupted() || lock(&shared).is_some_and(|end| Instant::now() >= end);
        let thread = thread::Builder::new().spawn(move || drop(sandbox.wait(&is_over)))?;
        Ok(Self { deadline, thread: Some(thread) })
    }

    fn allow(&self, time: Option<Duration>) {
        *lock(&self.deadline) = time.map(|time| Instant::now() + time);
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        self.allow(Some(Duration::ZERO));
        self.thread.take().map(JoinHandle::join);
    }
}
