//! Who the program runs as.
//!
//! The kernel applies no process limit to root, so root becomes a user that owns nothing. That user
//! keeps one capability, to pass file permissions: toolchains under /root would be out of reach
//! otherwise, and it is the mounts or Landlock that decide which files exist for the program.

use crate::Isolation;
use anyhow::{Context, Result};
use rustix::{
    process::{self, Gid, Pid, Uid},
    thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets},
};
use std::{fs, fs::File, io};

const NOBODY: u32 = 65534;
/// Sandbox users' ids start here, far above the ids of people, services and containers.
const UNUSED_IDS: u32 = 0x7e00_0000;

/// Gives a new user namespace its ids: all of ours when that is allowed, and otherwise just our own.
pub(super) fn map_ids(launcher: Pid) -> Result<()> {
    let write = |file: &str, text: &str| fs::write(format!("/proc/{}/{file}", launcher.as_raw_nonzero()), text);
    let map_all = |file: &str| -> io::Result<()> {
        let ours = fs::read_to_string(format!("/proc/self/{file}"))?;
        let ranges = ours.lines().filter_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
            [first, _, count] => Some(format!("{first} {first} {count}\n")),
            _ => None,
        });
        write(file, &ranges.collect::<String>())
    };
    let (user, group) = (process::geteuid().as_raw(), process::getegid().as_raw());
    if user != 0 || map_all("uid_map").is_err() {
        write("uid_map", &format!("{user} {user} 1")).context("cannot map the user id")?;
    }
    if user != 0 || map_all("gid_map").is_err() {
        write("setgroups", "deny")
            .and_then(|()| write("gid_map", &format!("{group} {group} 1")))
            .context("cannot map the group id")?;
    }
    Ok(())
}

/// Drops the launcher's privileges. Returns whether it now has a user id that nothing else on the host has.
pub(super) fn give_up_privileges(level: Isolation, scratch: &File) -> Result<bool> {
    let held = thread::capabilities(None)?.permitted;
    let mut kept = CapabilitySet::empty();
    let mut new_id = None;
    let needed = CapabilitySet::SETUID | CapabilitySet::SETGID | CapabilitySet::CHOWN | CapabilitySet::SETPCAP;
    if process::geteuid().is_root() && held.contains(needed) {
        let unused = (level == Isolation::Restricted).then(|| UNUSED_IDS + std::process::id());
        // Handing over the scratch folder also shows whether an id exists in this namespace.
        let exists = |id: &u32| std::os::unix::fs::fchown(scratch, Some(*id), Some(*id)).is_ok();
        new_id = unused.into_iter().chain([NOBODY]).find(exists);
    }
    if let Some(id) = new_id {
        become_user(id).context("cannot give up being root")?;
        kept = held & CapabilitySet::DAC_OVERRIDE;
    }
    thread::set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable: kept })?;
    if !kept.is_empty() {
        thread::configure_capability_in_ambient_set(kept, true)?;
    }
    thread::set_no_new_privs(true)?;
    Ok(new_id.is_some_and(|id| id != NOBODY))
}

fn become_user(id: u32) -> io::Result<()> {
    // Without this the change of id, and later every access(2), would drop the kept capability.
    thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
    // This call is refused where an outer user namespace has frozen the groups.
    thread::set_thread_groups(&[]).ok();
    let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
    thread::set_thread_res_gid(group, group, group)?;
    Ok(thread::set_thread_res_uid(user, user, user)?)
}
