//! One driver process in its sandbox.
//!
//! A driver answers its start, and then each case, with the line `STATUS MICROSECONDS BYTES LENGTH` and
//! LENGTH more bytes. It starts with `ready`. A case's status is its exit code; or it has `failed` in a way
//! that the driver may have caused; or the driver is `unsure` how a fresh process would have ended. At any
//! time the driver may have `refused` the program, and then the bytes are the reason.
//!
//! Nothing rests on a driver's honesty about what it used: the sandbox gives the whole session only the
//! CPU time and memory of one case, and each case has a deadline that is kept out here.

use super::{Protocol, Recipe, Usage, WarmEnding};
use crate::host::Host;
use anyhow::{Context, Result, bail, ensure};
use grade_base::progress::{Progress, lock};
use grade_sandbox::{Limits, Relay, Request, Sandbox, Streams};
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

pub(super) enum Reply {
    Ran(WarmEnding),
    /// With the reason why no case of this program may run warm.
    Refused(String),
}

/// What a driver sent.
struct Message {
    status: String,
    usage: Usage,
    payload: Vec<u8>,
}

enum Requests {
    /// Inputs and outputs travel through the driver.
    Pipe(PipeWriter),
    Relay(Relay),
}

pub(super) struct Session {
    requests: Requests,
    replies: BufReader<PipeReader>,
    output_limit: u64,
    /// This field is dropped last, so that the driver has seen the end of its requests when this waits for it.
    watchdog: Watchdog,
}

impl Session {
    pub(super) fn start(recipe: &Recipe, limits: Limits, host: &Host) -> Result<Self> {
        let (requests, replies, streams) = if let Protocol::Piped { .. } = recipe.protocol {
            let (stdin, requests) = io::pipe()?;
            let (replies, stdout) = io::pipe()?;
            (Requests::Pipe(requests), replies, Streams::Piped { stdin, stdout })
        } else {
            let (relay, replies, streams) = Relay::open()?;
            (Requests::Relay(relay), replies, streams)
        };
        let mut sandbox = Sandbox::new(host.isolation, recipe.program.clone());
        sandbox.start(Request { streams, ..Request::new(b"", Limits { wall: LIFETIME, ..limits }) })?;
        let scratch = sandbox.scratch()?;
        let watchdog = Watchdog::over(sandbox, host.progress.clone())?;

        let replies = BufReader::new(replies);
        let mut session = Self { requests, replies, output_limit: limits.output, watchdog };
        session.watchdog.allow(Some(limits.wall));
        if let (Requests::Pipe(pipe), Protocol::Piped { greeting }) = (&mut session.requests, &recipe.protocol) {
            pipe.write_all(greeting).context("the driver did not start")?;
        }
        let first = session.receive(LONGEST_REASON).context("the driver did not start")?;
        ensure!(first.status == "ready", first.reason());
        if let Requests::Relay(relay) = &mut session.requests {
            relay.watch_folder(&scratch)?;
        }
        Ok(session)
    }

    /// An error means that the session is over: it passed the deadline or a limit, or its driver died.
    pub(super) fn run(&mut self, input: &[u8], time_allowed: Duration) -> Result<Reply> {
        self.watchdog.allow(Some(time_allowed));
        match &mut self.requests {
            Requests::Relay(relay) => relay.send(input)?,
            Requests::Pipe(pipe) => {
                let mut request = Vec::new();
                push_block(&mut request, input);
                pipe.write_all(&request)?;
            }
        }
        let message = self.receive(self.output_limit.max(LONGEST_REASON))?;
        if message.status == "refused" {
            return Ok(Reply::Refused(message.reason()));
        }
        let output = match &mut self.requests {
            // The next case would see the change.
            Requests::Relay(relay) if !relay.folder_is_unchanged() => {
                return Ok(Reply::Refused("it uses its scratch folder".into()));
            }
            Requests::Relay(relay) => relay.take_output(self.output_limit + 1)?,
            Requests::Pipe(_) => message.payload.into(),
        };
        Ok(Reply::Ran(match message.status.parse() {
            Ok(exit_code) if output.len() as u64 <= self.output_limit => {
                WarmEnding::Ended { exit_code, output, usage: message.usage }
            }
            Err(_) if message.status != "failed" => WarmEnding::InDoubt,
            _ => WarmEnding::Failed,
        }))
    }

    /// Reads one message, which ends the deadline.
    fn receive(&mut self, most: u64) -> Result<Message> {
        let mut line = String::new();
        (&mut self.replies).take(LONGEST_LINE).read_line(&mut line)?;
        let [status, cpu, memory, length] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            bail!("it sent no reply");
        };
        let usage = Usage { cpu: Duration::from_micros(cpu.parse()?), memory: memory.parse()? };
        let length: u64 = length.parse()?;
        ensure!(length <= most, "its reply is too long");
        let mut payload = vec![0; length as usize];
        self.replies.read_exact(&mut payload)?;
        self.watchdog.allow(None);
        Ok(Message { status: status.to_owned(), usage, payload })
    }
}

impl Message {
    fn reason(&self) -> String {
        String::from_utf8_lossy(&self.payload[..self.payload.len().min(LONGEST_REASON as usize)]).into_owned()
    }
}

/// Appends a length and the bytes.
pub(crate) fn push_block(message: &mut Vec<u8>, bytes: &[u8]) {
    message.extend((bytes.len() as u32).to_be_bytes());
    message.extend(bytes);
}

/// Waits for the driver on a thread of its own, and ends it at the deadline. That closes its streams, which
/// frees whoever is blocked on them.
struct Watchdog {
    deadline: Arc<Mutex<Option<Instant>>>,
    thread: Option<JoinHandle<()>>,
}

impl Watchdog {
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

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.allow(Some(Duration::ZERO));
        self.thread.take().map(JoinHandle::join);
    }
}
