//! Types a program's input as a person would: a line or a value at a time, each only when the program waits for it.

use super::{Activity, Sandbox, checked};
use crate::{Cancelled, Execution, Kill, Limits, Pause, Portion, Request, Streams};
use anyhow::{Context, Result, anyhow, bail};
use grade_base::diagnostic::Diagnostic;
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::Mode,
};
use std::{
    fs::File,
    io::{self, Read, Write},
    os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd},
    ptr,
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    time::Duration,
};

/// Lines past this many are written without waiting for the program to read.
const MAX_TYPED_LINES: usize = 2000;
/// Extra wall time for each line, since noticing that the program waits takes a while.
const WALL_PER_LINE: Duration = Duration::from_millis(20);
/// A terminal's line buffer holds no more bytes than this.
const MAX_CHUNK: usize = 4000;
/// The key that sends a line without a newline, and alone ends the input. No UTF-8 text has this byte.
const SEND: u8 = 0xff;

/// Runs the program and returns where it waited for input.
/// `at_terminal` is for runtimes that hold their output back when it goes to a pipe.
pub fn converse(
    sandbox: &mut Sandbox,
    request: Request<'_>,
    input: &[u8],
    at_terminal: bool,
    portion: Portion,
    cancelled: Cancelled<'_>,
) -> Result<(Execution, Vec<Pause>)> {
    if !Activity::is_visible() || sandbox.is_windows_program() {
        bail!(
            Diagnostic::new("`prompts: ignore` cannot tell here when this program waits for input")
                .fix("grade its source, on Linux")
        );
    }
    let (ends, streams) = if at_terminal { terminal() } else { pipes() }.context("cannot open a terminal")?;
    let lines = input.iter().filter(|byte| ends_portion(portion, **byte)).take(MAX_TYPED_LINES).count() + 1;
    let limits = Limits { wall: request.limits.wall + WALL_PER_LINE * lines as u32, ..request.limits };
    sandbox.start(Request { streams, limits, ..request })?;

    let activity = sandbox.activity()?;
    let mut feeder = LineFeeder {
        ends,
        input,
        portion,
        typed: 0,
        printed: Vec::new(),
        max_output: limits.output + 1,
        pauses: Vec::new(),
    };
    let (ended, gave_up) = (AtomicBool::new(false), AtomicBool::new(false));
    let (execution, typed) = std::thread::scope(|scope| {
        let typing = scope.spawn(|| {
            let typed = feeder.run(activity, &ended);
            gave_up.store(true, SeqCst);
            typed
        });
        let execution = sandbox.wait(&|| gave_up.load(SeqCst) || cancelled());
        ended.store(true, SeqCst);
        (execution, typing.join())
    });
    typed.map_err(|_| anyhow!("the terminal's thread failed"))?.context("cannot type the input")?;
    let mut execution = Execution { stdout: feeder.printed.into(), ..execution? };
    if execution.printed_too_much(&limits) {
        execution.killed = Some(Kill::Output);
    }
    Ok((execution, feeder.pauses))
}

/// Our side of the program's streams.
struct Endpoints {
    /// Where the input is written. None once the pipe is closed.
    input_writer: Option<File>,
    /// The program's own end of its input, to see what it has left unread.
    unread: OwnedFd,
    output_reader: File,
    is_terminal: bool,
}

fn pipes() -> io::Result<(Endpoints, Streams<'static>)> {
    let (stdin, input_writer) = io::pipe()?;
    let (output_reader, stdout) = io::pipe()?;
    // A program of another user may open them again, as /dev/stdin and /dev/stdout.
    for pipe in [stdin.as_fd(), stdout.as_fd()] {
        rustix::fs::fchmod(pipe, Mode::from_raw_mode(0o666))?;
    }
    rustix::io::ioctl_fionbio(&output_reader, true)?;
    let input_writer = Some(OwnedFd::from(input_writer).into());
    let ends = Endpoints {
        input_writer,
        unread: stdin.try_clone()?.into(),
        output_reader: OwnedFd::from(output_reader).into(),
        is_terminal: false,
    };
    Ok((ends, Streams::Piped { stdin, stdout }))
}

/// The terminal echoes nothing and changes no byte, and it is nobody's controlling terminal.
fn terminal() -> io::Result<(Endpoints, Streams<'static>)> {
    let flags = libc::O_RDWR | libc::O_NOCTTY | libc::O_CLOEXEC;
    // SAFETY: each new descriptor has no other owner, and all zeros is a valid `termios`.
    let (master, slave) = unsafe {
        let master = File::from_raw_fd(checked(libc::posix_openpt(flags | libc::O_NONBLOCK))?);
        checked(libc::unlockpt(master.as_raw_fd()))?;
        let slave = OwnedFd::from_raw_fd(checked(libc::ioctl(master.as_raw_fd(), libc::TIOCGPTPEER, flags))?);
        let mut settings: libc::termios = std::mem::zeroed();
        settings.c_cflag = libc::CS8 | libc::CREAD | libc::B38400;
        settings.c_lflag = libc::ICANON;
        settings.c_cc[libc::VEOF] = SEND;
        checked(libc::tcsetattr(slave.as_raw_fd(), libc::TCSANOW, ptr::from_ref(&settings)))?;
        (master, slave)
    };
    let streams = Streams::Piped { stdin: slave.try_clone()?.into(), stdout: slave.try_clone()?.into() };
    Ok((
        Endpoints { input_writer: Some(master.try_clone()?), unread: slave, output_reader: master, is_terminal: true },
        streams,
    ))
}

struct LineFeeder<'a> {
    ends: Endpoints,
    input: &'a [u8],
    portion: Portion,
    typed: usize,
    printed: Vec<u8>,
    max_output: u64,
    pauses: Vec<Pause>,
}

impl LineFeeder<'_> {
    /// Types the input and collects the output, until the program has ended or printed too much.
    fn run(&mut self, activity: Activity, ended: &AtomicBool) -> io::Result<()> {
        let mut idle_rounds = 0;
        let mut is_printing = false;
        loop {
            let is_over = ended.load(SeqCst);
            let is_due = !is_over && self.ends.input_writer.is_some() && !is_readable(&self.ends.unread, 0)?;
            let is_mid_portion = self.input[..self.typed].last().is_some_and(|last| !ends_portion(self.portion, *last));
            let goes_on = self.typed < self.input.len() && (is_mid_portion || self.pauses.len() >= MAX_TYPED_LINES);
            let is_waiting = is_due && !goes_on && !is_printing && activity.is_waiting();
            self.read_output()?;
            if is_over || self.printed.len() as u64 >= self.max_output {
                return Ok(());
            }
            if is_waiting || is_due && goes_on {
                self.type_next(is_waiting)?;
                idle_rounds = 0;
            }
            idle_rounds = (idle_rounds + 1).min(20);
            let before = self.printed.len();
            let is_ready = is_readable(&self.ends.output_reader, 100_000 * idle_rounds)?;
            self.read_output()?;
            is_printing = self.printed.len() > before;
            // A pipe whose writers are gone is always ready.
            if is_ready && !is_printing {
                std::thread::sleep(Duration::from_micros(200));
            }
        }
    }

    fn read_output(&mut self) -> io::Result<()> {
        let room = self.max_output - self.printed.len() as u64;
        match (&self.ends.output_reader).take(room).read_to_end(&mut self.printed) {
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => Err(error),
            _ => Ok(()),
        }
    }

    fn type_next(&mut self, is_waiting: bool) -> io::Result<()> {
        let rest = &self.input[self.typed..];
        let has_told_the_end = rest.is_empty() && self.pauses.last().is_some_and(|pause| pause.typed == self.typed);
        if is_waiting && !has_told_the_end {
            self.pauses.push(Pause { printed: self.printed.len(), typed: self.typed });
        }
        let most = &rest[..rest.len().min(MAX_CHUNK)];
        let chunk = if self.pauses.len() < MAX_TYPED_LINES { first_portion(self.portion, most) } else { most };
        self.typed += chunk.len();
        let Some(input_writer) = &mut self.ends.input_writer else { return Ok(()) };
        input_writer.write_all(chunk)?;
        if self.ends.is_terminal && !chunk.ends_with(b"\n") {
            input_writer.write_all(&[SEND])?;
        } else if chunk.is_empty() {
            self.ends.input_writer = None;
        }
        Ok(())
    }
}

fn ends_portion(portion: Portion, byte: u8) -> bool {
    byte == b'\n' || portion == Portion::Value && byte.is_ascii_whitespace()
}

fn first_portion(portion: Portion, input: &[u8]) -> &[u8] {
    let line = &input[..memchr::memchr(b'\n', input).map_or(input.len(), |newline| newline + 1)];
    if portion == Portion::Line {
        return line;
    }
    let value = line.trim_ascii_start();
    let after_value = &value[value.iter().position(u8::is_ascii_whitespace).unwrap_or(value.len())..];
    &line[..line.len() - after_value.trim_ascii_start().len()]
}

fn is_readable(stream: &impl AsFd, within_nanoseconds: i64) -> io::Result<bool> {
    let timeout = Timespec { tv_sec: 0, tv_nsec: within_nanoseconds };
    let ready = rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(stream, PollFlags::IN)], Some(&timeout)))?;
    Ok(ready > 0)
}
