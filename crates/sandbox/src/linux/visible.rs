//! The parts of the host that every program may read.

use std::path::PathBuf;

pub(super) const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// The system's folders and files. /usr is not shown whole, because containers keep the user's own project in /usr/src.
const SYSTEM: [&str; 28] = [
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/sbin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/usr/x86_64-pc-linux-gnu",
    "/usr/x86_64-suse-linux",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/nix/store",
    "/gnu/store",
    "/home/linuxbrew/.linuxbrew",
    "/etc/crypto-policies",
];

/// The system's folders that every program may read. Some may not exist on this host.
pub fn shared_folders() -> Vec<PathBuf> {
    SYSTEM.iter().map(PathBuf::from).collect()
}
