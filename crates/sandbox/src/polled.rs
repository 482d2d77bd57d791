//! The sandbox of Windows and macOS: a fresh process and folder for each case, polled every few
//! milliseconds. The system's `ProcessTree` starts, measures and ends the processes.

use super::{
    Cancelled, Execution, Isolation, Kill, LONGEST_COUNTED_GAP, Limits, Log, MIN_FREE_DISK, POLL_INTERVAL, Program,
    Request, Streams,
    newline::Newlines,
    os::{self, ProcessTree},
    read_range, written,
};
use anyhow::{Context, Result, anyhow, ensure};
use std::{
    fs::{self, File},
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};
use tempfile::TempDir;

/// These systems do not tell how long a program waited for a core, so it may have shared one with this many others.
const ASSUMED_CORE_SHARING: u32 = 10;
/// How long a process that got out of the tree can hold up the end of stderr.
const STDERR_TIMEOUT: Duration = Duration::from_secs(2);

/// What a tree of processes has used.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub cpu: Duration,
    /// Resident bytes.
    pub memory: u64,
    pub tasks: usize,
}

impl Usage {
    fn peak(self, other: Self) -> Self {
        Self { cpu: self.cpu.max(other.cpu), memory: self.memory.max(other.memory), tasks: self.tasks.max(other.tasks) }
    }
}

pub struct Sandbox {
    level: Isolation,
    program: Program,
    pub(super) newlines: Option<Newlines>,
    /// This field comes before `scratch`, so that the processes are dropped before their folder is removed.
    running: Option<Running>,
    scratch: Option<TempDir>,
}

struct Running {
    tree: ProcessTree,
    limits: Limits,
    stdout: Option<File>,
    stderr: JoinHandle<Log>,
}

impl Sandbox {
    pub fn new(level: Isolation, program: Program) -> Self {
        Self { level, program, newlines: None, running: None, scratch: None }
    }

    pub fn start(&mut self, request: Request<'_>) -> Result<()> {
        let seed = request.seed().to_string();
        self.running = None;
        let Request { arguments, files, streams, limits } =
            if cfg!(windows) { Newlines::intercept(request, &mut self.newlines)? } else { request };
        let folder = tempfile::Builder::new().prefix("grade-").tempdir().context("cannot make a scratch folder")?;
        let scratch = os::path_for_program(self.scratch.insert(folder).path());
        written::place_files(files, &scratch).context("cannot put files in the sandbox")?;

        let own = self.program.folder.as_deref().map_or_else(|| scratch.clone(), os::path_for_program);
        let expand = |word: &String| {
            Program::expand(word, &own.to_string_lossy(), &scratch.to_string_lossy()).replace(Program::SEED, &seed)
        };
        let words: Vec<String> = self.program.command.iter().map(expand).chain(arguments.iter().cloned()).collect();
        let (name, arguments) = words.split_first().context("the command is empty")?;
        let mut command = os::command(name, self.level, &self.program, &scratch, &limits)?;
        let environment = self.program.environment.iter().map(|(name, value)| (name, expand(value)));
        command.args(arguments).current_dir(&scratch).env_clear().envs(environment);

        let stdout = connect(&mut command, streams).context("cannot store the input")?;
        let (stderr, their_stderr) = io::pipe()?;
        command.stderr(their_stderr);
        let tree = ProcessTree::spawn(command, &limits).with_context(|| format!("cannot run {name}"))?;
        let stderr = thread::Builder::new().spawn(|| collect(stderr))?;
        self.running = Some(Running { tree, limits, stdout, stderr });
        Ok(())
    }

    pub fn wait(&mut self, cancelled: Cancelled<'_>) -> Result<Execution> {
        let mut running = self.running.take().context("nothing is running")?;
        let (scratch, capacity) = (self.scratch()?, self.program.scratch_bytes);
        let (killed, seen) = running.watch(|| is_overfull(&scratch, capacity), cancelled)?;
        let (ending, total) = running.tree.finish()?;
        let Usage { cpu, memory, .. } = seen.peak(total);
        let killed = killed.or_else(|| is_overfull(&scratch, capacity).then_some(Kill::Scratch));
        ensure!(
            killed.is_some() || os::free_bytes(&scratch).is_none_or(|free| free >= MIN_FREE_DISK),
            "the disk that holds the temporary folder is full"
        );

        let stderr = join(running.stderr)?;
        let mut execution = Execution { ending, killed, cpu, memory, stdout: Default::default(), crlf: false, stderr };
        if let Some(file) = running.stdout {
            execution.stdout = read_range(&file, 0, file.metadata()?.len().min(running.limits.output + 1) as usize)?;
        }
        self.newlines.iter().for_each(|newlines| newlines.translate(&mut execution));
        Ok(execution)
    }

    /// The scratch folder as the last run left it, until the next one starts. The program controls its links, so follow
    /// none.
    pub fn scratch(&self) -> Result<PathBuf> {
        Ok(self.scratch.as_ref().context("nothing has run")?.path().to_owned())
    }
}

impl Running {
    fn watch(&mut self, is_overfull: impl Fn() -> bool, cancelled: Cancelled<'_>) -> Result<(Option<Kill>, Usage)> {
        let (mut seen, mut wall, mut last_poll) = (Usage::default(), Duration::ZERO, Instant::now());
        while !self.tree.ends_within(POLL_INTERVAL)? {
            wall += last_poll.elapsed().min(LONGEST_COUNTED_GAP);
            last_poll = Instant::now();
            seen = seen.peak(self.tree.usage());
            let printed = self.stdout.as_ref().map(File::metadata).transpose()?.map_or(0, |file| file.len());
            let kill = match () {
                () if cancelled() => Kill::Cancelled,
                () if seen.memory > self.limits.memory => Kill::Memory,
                () if printed > self.limits.output => Kill::Output,
                () if seen.tasks > Limits::TASKS => Kill::Tasks,
                () if is_overfull() => Kill::Scratch,
                () if seen.cpu > self.limits.cpu => Kill::Cpu,
                () if wall > self.limits.wall + seen.cpu * ASSUMED_CORE_SHARING => Kill::Wall,
                () => continue,
            };
            return Ok((Some(kill), seen));
        }
        Ok((None, seen))
    }
}

/// Connects the command's stdin and stdout. Returns the file that captures stdout, if there is one.
fn connect(command: &mut Command, streams: Streams<'_>) -> io::Result<Option<File>> {
    let (stdin, stdout, capture): (Stdio, Stdio, _) = match streams {
        Streams::Piped { stdin, stdout } => (stdin.into(), stdout.into(), None),
        Streams::Captured(input) => {
            let (mut stdin, stdout) = (tempfile::tempfile()?, tempfile::tempfile()?);
            stdin.write_all(input)?;
            stdin.rewind()?;
            (stdin.into(), stdout.try_clone()?.into(), Some(stdout))
        }
    };
    command.stdin(stdin).stdout(stdout);
    Ok(capture)
}

fn collect(mut stream: impl Read) -> Log {
    let (mut log, mut buffer) = (Log::default(), [0; 16 << 10]);
    loop {
        match stream.read(&mut buffer) {
            Ok(count @ 1..) => log.push(&buffer[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return log,
        }
    }
}

fn join(stderr: JoinHandle<Log>) -> Result<Log> {
    let started = Instant::now();
    while !stderr.is_finished() {
        ensure!(started.elapsed() < STDERR_TIMEOUT, "a process that the program started is out of reach");
        thread::sleep(Duration::from_micros(200));
    }
    stderr.join().map_err(|_| anyhow!("cannot read the program's stderr"))
}

fn is_overfull(scratch: &Path, capacity: u64) -> bool {
    let entries = walkdir::WalkDir::new(scratch).min_depth(1).into_iter().flatten().take(Limits::FILES + 1);
    // Each file is asked for its size, because a Windows folder lists an open file with the size that it once had.
    let sizes: Vec<u64> =
        entries.map(|entry| fs::symlink_metadata(entry.path()).map_or(0, |file| file.len())).collect();
    sizes.len() > Limits::FILES || sizes.iter().fold(0, |sum, size| size.saturating_add(sum)) > capacity
}
