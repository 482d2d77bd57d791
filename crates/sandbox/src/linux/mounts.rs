//! The `full` level's file system: the system, the toolchain and the program, read-only, and a
//! scratch folder of fixed size. Nothing else exists in it.

use super::{checked, visible};
use crate::{Limits, Program};
use anyhow::{Context, Result};
use rustix::{
    fs::{Mode, OFlags},
    mount::{self, MountFlags, MountPropagationFlags, UnmountFlags},
};
use std::{
    ffi::CString,
    fs::{self, File},
    io,
    os::{fd::AsRawFd, unix::fs::symlink},
    path::{Path, PathBuf},
};

pub(super) const PROGRAM: &str = "/program";
pub(super) const SCRATCH: &str = "/tmp";
/// Where the new root is put together. Any folder that always exists would do.
const STAGE: &str = "/dev";

const LINKS: [(&str, &str); 6] = [
    ("dev/fd", "/proc/self/fd"),
    ("dev/stdin", "/proc/self/fd/0"),
    ("dev/stdout", "/proc/self/fd/1"),
    ("dev/stderr", "/proc/self/fd/2"),
    ("dev/shm", SCRATCH),
    ("var/tmp", SCRATCH),
];

pub(super) fn enter_private_root(program: &Program) -> Result<()> {
    mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)
        .context("cannot change mounts")?;
    rustix::process::umask(Mode::from_raw_mode(0o022));
    // The entries are opened first, because the new root is put together over some of them.
    let entries = open_entries(program)?;
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount::mount("root", STAGE, "tmpfs", plain, c"mode=755").context("cannot mount a tmpfs")?;
    std::env::set_current_dir(STAGE)?;

    for folder in ["dev", "var", "proc", relative(SCRATCH)] {
        fs::create_dir(folder)?;
    }
    for (link, target) in LINKS {
        symlink(target, link)?;
    }
    for (path, entry) in &entries {
        place(path.strip_prefix("/")?, entry).with_context(|| format!("cannot mount {}", path.display()))?;
    }
    mount::mount("proc", "proc", "proc", plain | MountFlags::NOEXEC, None).context("cannot mount /proc")?;
    make_read_only().context("cannot make mounts read-only")?;
    mount_scratch(program.scratch_bytes, plain).context("cannot mount the scratch folder")?;

    rustix::process::pivot_root(".", ".").context("cannot change the root folder")?;
    mount::unmount(".", UnmountFlags::DETACH)?;
    Ok(rustix::system::sethostname(b"grade")?)
}

enum Entry {
    Link(PathBuf),
    Mount(File),
}

fn relative(path: &str) -> &str {
    path.trim_start_matches('/')
}

fn open(path: &Path) -> io::Result<File> {
    Ok(rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?.into())
}

fn open_entries(program: &Program) -> Result<Vec<(PathBuf, Entry)>> {
    let mut entries = Vec::new();
    for path in visible::shared_folders().into_iter().chain(visible::DEVICES.map(PathBuf::from)) {
        match fs::read_link(&path) {
            Ok(target) if path.parent() == Some(Path::new("/")) => entries.push((path, Entry::Link(target))),
            _ => entries.extend(open(&path).map(|file| (path, Entry::Mount(file)))),
        }
    }
    let mut toolchain: Vec<&PathBuf> = program.toolchain.iter().collect();
    toolchain.sort();
    for path in toolchain {
        if !entries.iter().any(|(visible, _)| path.starts_with(visible)) {
            let file = open(path).with_context(|| format!("cannot open {}", path.display()))?;
            entries.push((path.clone(), Entry::Mount(file)));
        }
    }
    if let Some(folder) = &program.folder {
        let file = open(folder).with_context(|| format!("cannot open {}", folder.display()))?;
        entries.push((PROGRAM.into(), Entry::Mount(file)));
    }
    Ok(entries)
}

fn place(path: &Path, entry: &Entry) -> io::Result<()> {
    match entry {
        Entry::Link(target) => symlink(target, path),
        Entry::Mount(source) => {
            if source.metadata()?.is_dir() {
                fs::create_dir_all(path)?;
            } else {
                fs::create_dir_all(path.parent().unwrap_or(path))?;
                File::create(path)?;
            }
            Ok(mount::mount_bind_recursive(format!("/proc/self/fd/{}", source.as_raw_fd()), path)?)
        }
    }
}

fn make_read_only() -> io::Result<()> {
    const RDONLY_NOSUID: u64 = 1 | 2;
    // struct mount_attr: attr_set, attr_clr, propagation, userns_fd.
    let attributes = [RDONLY_NOSUID, 0, 0, 0];
    let (path, start, size) = (c".".as_ptr(), attributes.as_ptr(), size_of_val(&attributes));
    // SAFETY: the path and the attributes outlive the call.
    let result =
        unsafe { libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, path, libc::AT_RECURSIVE, start, size) };
    checked(result).map(drop)
}

fn mount_scratch(bytes: u64, flags: MountFlags) -> io::Result<()> {
    // A toolchain that lives in the host's /tmp has to show through.
    let covered =
        fs::read_dir(relative(SCRATCH))?.map(|entry| entry.and_then(|entry| Ok((entry.path(), open(&entry.path())?))));
    let covered = covered.collect::<io::Result<Vec<_>>>()?;
    let options = CString::new(format!("size={},nr_inodes={},mode=700", bytes.max(1), Limits::FILES))?;
    mount::mount("scratch", relative(SCRATCH), "tmpfs", flags | MountFlags::NOATIME, options.as_c_str())?;
    covered.into_iter().try_for_each(|(path, source)| place(&path, &Entry::Mount(source)))
}
