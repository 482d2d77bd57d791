//! Runs a Windows program through Wine, in an ordinary sandbox.
//!
//! Each case has its own prefix and its own wineserver, so nothing is carried over. That is
//! affordable because the prefix is two links and never booted. A copy of `grade`, the starter,
//! makes it inside the sandbox and then becomes Wine.
//!
//! At `restricted` no program can make a socket, and Wine needs one to reach its server. There
//! `grade` makes a listener that has no name and one connection to it, and hands both to the starter.

use super::{
    bpf::{self, Filter, equals, fail},
    protocol,
};
use crate::{Ending, Execution, Isolation, Limits, Log, Program, Wine, ending};
use anyhow::{Context, Result, bail};
use grade_base::{diagnostic::Diagnostic, text, units::MIB};
use rustix::io::FdFlags;
use std::{
    convert::Infallible,
    env,
    ffi::OsString,
    fs::{self, File},
    io,
    os::{
        fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd},
        unix::{
            fs::{MetadataExt, symlink},
            net::{UnixListener, UnixStream},
            process::CommandExt,
        },
    },
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

const STARTER_FLAG: &str = "--internal-wine";
const STARTER_FAILED: &str = "cannot start Wine: ";
/// The Wine prefix's name in the scratch folder.
const PREFIX: &str = ".wine";
const SETTINGS: [(&str, &str); 5] = [
    // Wine's own libraries are found although the prefix has no copies of them.
    ("WINEBOOTSTRAPMODE", "1"),
    // No boot, no debugger, no desktop, and no offer to download anything.
    ("WINEDLLOVERRIDES", "wineboot.exe,winedbg.exe,explorer.exe,mscoree,mshtml="),
    ("WINEDEBUG", "-all,err+module,err+seh,err+virtual"),
    ("WINETEMP", r"C:\windows\temp"),
    ("WINETMP", r"C:\windows\temp"),
];
/// The memory of wineserver, which the measured start-up leaves out.
const SERVER_MEMORY: u64 = 16 * MIB;
const START_UP_WALL: Duration = Duration::from_secs(1);

/// The program as the launcher is to run it.
pub(super) fn through_starter(mut program: Program) -> io::Result<Program> {
    if let Some(wine) = &program.wine {
        let own = env::current_exe()?;
        let starter = [own.as_path(), Path::new(STARTER_FLAG), &wine.server, &wine.loader];
        program.command.splice(..0, starter.map(|word| word.display().to_string()));
        program.toolchain.push(own);
    }
    Ok(program)
}

/// The program's limits with Wine's own needs on top.
pub(super) fn add_overhead(limits: Limits, wine: &Wine) -> Limits {
    Limits {
        cpu: limits.cpu + wine.start_up_cpu,
        wall: limits.wall + START_UP_WALL,
        memory: limits.memory + wine.start_up_memory + SERVER_MEMORY,
        ..limits
    }
}

/// The starter's stdin: a socket on which the program's stdin waits, and after it the server's sockets.
pub(super) fn stdin_socket(stdin: BorrowedFd<'_>, level: Isolation) -> io::Result<OwnedFd> {
    let (sender, stdin_socket) = UnixStream::pair()?;
    protocol::send(&sender, &(), &[stdin])?;
    if level == Isolation::Restricted {
        let folder =
            tempfile::Builder::new().permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700)).tempdir()?;
        // A socket's path has to be short.
        let opened = File::open(folder.path())?;
        let path = format!("/proc/self/fd/{}/socket", opened.as_raw_fd());
        let (listener, connection) = (UnixListener::bind(&path)?, UnixStream::connect(&path)?);
        protocol::send(&sender, &(), &[listener.as_fd(), connection.as_fd()])?;
    }
    Ok(stdin_socket.into())
}

/// Becomes Wine if this process was started as the starter, and otherwise returns.
pub(super) fn start_if_asked() {
    let words: Vec<OsString> = env::args_os().skip(1).collect();
    if let [flag, server, loader, command @ ..] = &words[..]
        && flag == STARTER_FLAG
    {
        let Err(error) = become_wine(server.as_ref(), loader.as_ref(), command);
        eprintln!("{STARTER_FAILED}{error:#}");
        std::process::exit(1);
    }
}

fn become_wine(server: &Path, loader: &Path, command: &[OsString]) -> Result<Infallible> {
    disable_address_randomization();
    let prefix = env::current_dir()?.join(PREFIX);
    fs::create_dir_all(prefix.join("drive_c/windows/temp"))?;
    fs::create_dir(prefix.join("dosdevices"))?;
    symlink("../drive_c", prefix.join("dosdevices/c:"))?;
    symlink("/", prefix.join("dosdevices/z:"))?;
    let in_prefix = |program: &Path| {
        let mut command = Command::new(program);
        command.envs(SETTINGS).env("WINEPREFIX", &prefix).env("TMPDIR", &prefix);
        command
    };

    let stdin_socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let next = || protocol::receive::<()>(&stdin_socket).map(|((), descriptors)| descriptors);
    let mut wine = in_prefix(loader);
    wine.args(command).stdin(next()?.pop().context("stdin is missing")?);
    let Ok(Ok([listener, connection])) = next().map(<[OwnedFd; 2]>::try_from) else {
        // Wine starts its server by itself.
        return Err(wine.exec().into());
    };
    start_server(in_prefix(server), listener)?;
    rustix::io::fcntl_setfd(&connection, FdFlags::empty())?;
    Err(wine.env("WINESERVERSOCKET", connection.as_raw_fd().to_string()).exec().into())
}

/// Debian's Wine has no preloader to reserve the addresses that Windows fixes, and a heap placed at random takes one
/// of them once in a few thousand starts. A container may refuse this call; `remove_overhead` then knows the failure.
pub(super) fn disable_address_randomization() {
    const ASK: libc::c_ulong = 0xffff_ffff;
    // SAFETY: this changes only the layout of the programs that this process goes on to start.
    unsafe { libc::personality((libc::personality(ASK) | libc::ADDR_NO_RANDOMIZE) as libc::c_ulong) };
}

/// The server's `socket` and `bind` do nothing, as before, but now return 0 where they returned an
/// error. So it takes its stdin for the socket that it asked for.
fn start_server(mut server: Command, listener: OwnedFd) -> io::Result<()> {
    let (refuse, pretend) = (fail(libc::EACCES), fail(0));
    let answers = [
        (equals(0, libc::AF_INET as u32), refuse),
        (equals(0, libc::AF_INET6 as u32), refuse),
        (equals(1, libc::SOCK_STREAM as u32), pretend),
    ];
    let mut filter = Filter::new();
    filter.by_arguments(libc::SYS_socket, &answers, refuse);
    filter.always(&[libc::SYS_bind], pretend);
    let filter = filter.finish();
    // SAFETY: installing a filter allocates nothing.
    unsafe { server.pre_exec(move || bpf::install(&filter, 0).map(drop)) };
    server.arg("--foreground").stdin(listener).stdout(Stdio::null()).spawn().map(drop)
}

/// Removes Wine's own time, memory and messages from a run. Fails if Wine itself failed.
pub(super) fn remove_overhead(execution: &mut Execution, wine: &Wine, scratch: &Path) -> Result<()> {
    remove_server_folder(&scratch.join(PREFIX));
    execution.cpu = execution.cpu.saturating_sub(wine.start_up_cpu);
    execution.memory = execution.memory.saturating_sub(wine.start_up_memory);
    let (Ending::Exited(code), None) = (&execution.ending, execution.killed) else { return Ok(()) };

    let stderr = execution.stderr.text();
    let said = |start: &str| stderr.lines().find_map(|line| Some(line.split_once(start)?.1)).filter(|_| *code != 0);
    if let Some(cause) = said(STARTER_FAILED).or(said(":virtual_alloc_first_teb wine: ")) {
        bail!("{STARTER_FAILED}{}", text::clip(cause, 200));
    }
    if let Some(function) = said(" to unimplemented function ").and_then(|rest| rest.split(',').next()) {
        let message = format!("the program calls {}, which this Wine lacks", text::clip(function, 100));
        bail!(Diagnostic::new(message).fix("hand in its source instead, or install a newer Wine"));
    }
    // Only the low byte of an exception's status survives as the exit code.
    let unhandled = said("wine: Unhandled ").or(said(":NtRaiseException Unhandled "));
    let mut status = ending::NAMED_EXCEPTIONS.iter().map(|(status, _)| *status);
    let status = match stderr.contains(":virtual_setup_exception stack overflow") {
        true => Some(ending::STACK_OVERFLOW),
        false => unhandled.and_then(|_| status.find(|status| i32::from(*status as u8) == *code)),
    };
    if let Some(status) = status {
        execution.ending = Ending::on_windows(status);
        execution.stderr = Log::default();
        let own: String = stderr.split_inclusive('\n').filter(|line| !is_wine_message(line)).collect();
        execution.stderr.push(own.as_bytes());
    }
    Ok(())
}

fn is_wine_message(line: &str) -> bool {
    line.starts_with("wine: ") || line.starts_with("Read the Wine ") || line.get(4..9) == Some(":err:")
}

/// At `limits` a server can reach its usual place outside the scratch folder, and leaves a folder there.
fn remove_server_folder(prefix: &Path) {
    let Ok(prefix) = fs::symlink_metadata(prefix) else { return };
    let user = rustix::process::getuid().as_raw();
    for parent in [format!("/tmp/.wine-{user}"), format!("/run/user/{user}/wine")] {
        fs::remove_dir_all(format!("{parent}/server-{:x}-{:x}", prefix.dev(), prefix.ino())).ok();
    }
}
