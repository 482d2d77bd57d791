//! `grade`'s end of a sandbox.

use super::{
    protocol::{self, Reply, Run, Setup},
    wine,
};
use crate::{Cancelled, Execution, Isolation, Program, Request, Streams, newline::Newlines, read_range};
use anyhow::{Context, Result, anyhow};
use bytes::Bytes;
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::{MemfdFlags, OFlags, SealFlags},
};
use std::{
    env,
    fs::{self, File, FileTimes},
    io::{self, Seek, Write},
    net::Shutdown,
    os::{
        fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd},
        unix::{fs::MetadataExt, net::UnixStream, process::CommandExt},
    },
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::SystemTime,
};

const CANCEL_CHECK: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

/// Runs one program again and again, each time as if it were the first.
pub struct Sandbox {
    level: Isolation,
    program: Program,
    launcher: Option<Launcher>,
    /// The running case's stdout, and how much of it to read.
    capture: Option<(File, u64)>,
    pub(crate) newlines: Option<Newlines>,
}

impl Sandbox {
    /// Makes a sandbox. No process starts until the first run.
    pub fn new(level: Isolation, program: Program) -> Self {
        Self { level, program, launcher: None, capture: None, newlines: None }
    }

    pub fn start(&mut self, mut request: Request<'_>) -> Result<()> {
        if let Some(wine) = &self.program.wine {
            request.limits = wine::add_overhead(request.limits, wine);
            request = Newlines::intercept(request, &mut self.newlines)?;
        }
        let reusable = self.launcher.take().and_then(|mut launcher| launcher.recycle().then_some(launcher));
        let launcher = reusable.map_or_else(|| Launcher::start(self.level, &self.program), Ok)?;
        let launcher = self.launcher.insert(launcher);
        launcher.stage(request.files).context("cannot put files in the sandbox")?;

        self.capture = None;
        let run = Run { arguments: request.arguments.to_vec(), seed: request.seed(), limits: request.limits };
        let send = |stdin: BorrowedFd<'_>, stdout: BorrowedFd<'_>| {
            let stdin_socket = self.program.wine.as_ref().map(|_| wine::stdin_socket(stdin, self.level)).transpose()?;
            let stdin = stdin_socket.as_ref().map_or(stdin, AsFd::as_fd);
            protocol::send(&launcher.connection.socket, &run, &[stdin, stdout])
        };
        launcher.busy = true;
        match request.streams {
            Streams::Piped { stdin, stdout } => send(stdin.as_fd(), stdout.as_fd()),
            Streams::Captured(input) => {
                let stdin = sealed_file(input).context("cannot store the input")?;
                let (stdout, _) = self.capture.insert((output_file()?, request.limits.output + 1));
                send(stdin.as_fd(), stdout.as_fd())
            }
        }
        .context("the sandbox has stopped")
    }

    pub fn wait(&mut self, cancelled: Cancelled<'_>) -> Result<Execution> {
        let launcher = self.launcher.as_mut().context("nothing is running")?;
        let was_cancelled = launcher.await_reply(cancelled)?;
        let (reply, _) =
            protocol::receive::<Reply<Execution>>(&launcher.connection.socket).context("the sandbox has stopped")?;
        launcher.busy = was_cancelled;
        let mut execution = reply.map_err(|reason| anyhow!(reason))?;
        if let Some((stdout, most)) = self.capture.take() {
            execution.stdout = read_output(&stdout, most)?;
        }
        self.newlines.iter().for_each(|newlines| newlines.translate(&mut execution));
        if let Some(wine) = &self.program.wine {
            wine::remove_overhead(&mut execution, wine, &launcher.scratch_path())?;
        }
        Ok(execution)
    }

    /// A view of whether the running program waits for input.
    pub fn activity(&self) -> Result<super::Activity> {
        let keeper = self.launcher.as_ref().and_then(|launcher| launcher.connection.keeper.as_ref());
        Ok(super::Activity { keeper: keeper.context("nothing is running")?.id() as i32 })
    }

    pub(super) fn is_windows_program(&self) -> bool {
        self.program.wine.is_some()
    }

    /// The scratch folder as the last run left it, until the next one starts. The program controls its links, so follow
    /// none.
    pub fn scratch(&self) -> Result<PathBuf> {
        Ok(self.launcher.as_ref().context("nothing has run")?.scratch_path())
    }
}

pub(crate) fn probe(level: Isolation) -> Result<()> {
    Launcher::start(level, &Program { scratch_bytes: 4096, ..Program::default() }).map(drop)
}

/// The keeper process and the socket to its launcher.
struct Connection {
    keeper: Option<Child>,
    socket: UnixStream,
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.socket.shutdown(Shutdown::Both).ok();
        self.keeper.as_mut().map(Child::wait);
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // An idle `full` sandbox leaves no process or file, so its slow teardown is awaited on another thread.
        let leaves_nothing = self.level == Isolation::Full && !self.busy;
        if let Some(mut keeper) = self.connection.keeper.take_if(|_| leaves_nothing) {
            std::thread::Builder::new().spawn(move || keeper.wait()).ok();
        }
    }
}

struct Launcher {
    level: Isolation,
    scratch: File,
    /// How the scratch folder looks before anything has used it.
    pristine: Fingerprint,
    pristine_entries: usize,
    staged: Vec<PathBuf>,
    /// The launcher is running a case or was told to stop, and so takes no other case.
    busy: bool,
    connection: Connection,
}

impl Launcher {
    fn start(level: Isolation, program: &Program) -> Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let keeper = Command::new("/proc/self/exe")
            .arg0("grade")
            .arg(protocol::KEEPER_FLAG)
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Ctrl-C is for `grade`, which then closes the socket.
            .process_group(0)
            .spawn()
            .context("cannot start a sandbox")?;
        let connection = Connection { keeper: Some(keeper), socket };
        let socket = &connection.socket;

        let setup = Setup {
            level,
            program: wine::through_starter(program.clone())?,
            temporary_folder: std::path::absolute(env::temp_dir())?,
            landlock_cap: env::var("GRADE_LANDLOCK_ABI").ok().and_then(|version| version.parse().ok()),
        };
        protocol::send(socket, &setup, &[]).context("cannot set up a sandbox")?;
        let (reply, mut descriptors) =
            protocol::receive::<Reply<()>>(socket).context("a sandbox stopped during set-up")?;
        reply.map_err(|reason| anyhow!(reason))?;
        let scratch = File::from(descriptors.pop().context("too many files are open")?);

        let (pristine, staged) = Default::default();
        let mut launcher = Self { level, scratch, pristine, pristine_entries: 0, staged, busy: false, connection };
        launcher.pristine_entries = fs::read_dir(launcher.scratch_path())?.count();
        launcher.mark_pristine()?;
        Ok(launcher)
    }

    fn scratch_path(&self) -> PathBuf {
        format!("/proc/self/fd/{}/", self.scratch.as_raw_fd()).into()
    }

    /// Dates the folder 1970, so that a change shows however coarse the clock is.
    fn mark_pristine(&mut self) -> io::Result<()> {
        self.scratch.set_times(FileTimes::new().set_modified(SystemTime::UNIX_EPOCH))?;
        self.pristine = fingerprint(&self.scratch)?;
        Ok(())
    }

    /// Whether the next case can run here and find no trace of the last.
    fn recycle(&mut self) -> bool {
        if self.busy {
            return false;
        }
        if self.staged.is_empty() {
            return fingerprint(&self.scratch).is_ok_and(|now| now == self.pristine);
        }
        self.staged.drain(..).all(|file| fs::remove_file(file).is_ok())
            && fs::read_dir(self.scratch_path()).is_ok_and(|entries| entries.count() == self.pristine_entries)
            && self.mark_pristine().is_ok()
    }

    fn stage(&mut self, files: &[(&str, &[u8])]) -> Result<()> {
        let scratch = self.scratch_path();
        crate::written::place_files(files, &scratch)?;
        // A path through a folder could be turned into a link by the program, so only the top is ever removed.
        self.staged.extend(files.iter().map(|(name, _)| scratch.join(name.split('/').next().unwrap_or(name))));
        Ok(())
    }

    /// Waits for the launcher's reply. Returns whether the case had to be cancelled.
    fn await_reply(&self, cancelled: Cancelled<'_>) -> io::Result<bool> {
        loop {
            match poll(&mut [PollFd::new(&self.connection.socket, PollFlags::IN)], Some(&CANCEL_CHECK)) {
                Ok(1..) => return Ok(false),
                Ok(0) | Err(rustix::io::Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
            if cancelled() {
                return self.connection.socket.shutdown(Shutdown::Write).map(|()| true);
            }
        }
    }
}

/// A file in memory, for stdin or stdout. Pipes would not do: a program need not read its input, and node loses piped
/// output on exit.
fn memory_file(name: &str) -> io::Result<File> {
    Ok(rustix::fs::memfd_create(name, MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}

pub(super) fn sealed_file(bytes: &[u8]) -> io::Result<File> {
    let mut file = memory_file("stdin")?;
    file.write_all(bytes)?;
    file.rewind()?;
    rustix::fs::fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?;
    Ok(file)
}

pub(super) fn output_file() -> io::Result<File> {
    let file = memory_file("stdout")?;
    // Appending keeps the order when a program also writes through /dev/stdout.
    rustix::fs::fcntl_setfl(&file, OFlags::APPEND)?;
    Ok(file)
}

/// A folder's metadata, which changes when anything is done to it.
#[derive(Default, PartialEq)]
pub(super) struct Fingerprint {
    accessed: [i64; 2],
    pub changed: [i64; 7],
}

pub(super) fn fingerprint(folder: &File) -> io::Result<Fingerprint> {
    let seen = folder.metadata()?;
    let (mode, size, links) = (seen.mode().into(), seen.size() as i64, seen.nlink() as i64);
    let changed = [mode, size, links, seen.mtime(), seen.mtime_nsec(), seen.ctime(), seen.ctime_nsec()];
    Ok(Fingerprint { accessed: [seen.atime(), seen.atime_nsec()], changed })
}

pub(super) fn read_output(stdout: &File, most: u64) -> io::Result<Bytes> {
    // At `limits`, a process that got away could still shrink the file under a mapping.
    rustix::fs::fcntl_add_seals(stdout, SealFlags::SHRINK).ok();
    read_range(stdout, 0, stdout.metadata()?.len().min(most) as usize)
}
