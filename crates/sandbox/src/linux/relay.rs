//! Hands the streams of each case to a running program that forks for it.
//!
//! They are the same sealed files that a fresh process gets. They travel over a socket, which, unlike a
//! pipe, a fork that has closed it cannot open again through /proc.

use super::client::{Fingerprint, fingerprint, output_file, read_output, sealed_file};
use crate::Streams;
use anyhow::{Context, Result};
use bytes::Bytes;
use std::{
    fs::File,
    io::PipeReader,
    os::{
        fd::{AsFd, OwnedFd},
        unix::net::UnixStream,
    },
    path::Path,
};

pub struct Relay {
    socket: UnixStream,
    stdout: Option<File>,
    watched: Option<(File, Fingerprint)>,
}

impl Relay {
    /// Opens a relay. Also returns a reader of what the program writes to the socket, and the streams to start it with.
    pub fn open() -> Result<(Self, PipeReader, Streams<'static>)> {
        let (socket, theirs) = UnixStream::pair()?;
        let (replies, theirs) = (OwnedFd::from(socket.try_clone()?), OwnedFd::from(theirs));
        let streams = Streams::Piped { stdin: theirs.try_clone()?.into(), stdout: theirs.into() };
        Ok((Self { socket, stdout: None, watched: None }, replies.into(), streams))
    }

    /// Sends one byte, with a new stdin and stdout.
    pub fn send(&mut self, input: &[u8]) -> Result<()> {
        let (stdin, stdout) = (sealed_file(input)?, &*self.stdout.insert(output_file()?));
        Ok(super::protocol::send_bytes(&self.socket, b"\n", &[stdin.as_fd(), stdout.as_fd()])?)
    }

    pub fn take_output(&mut self, most: u64) -> Result<Bytes> {
        Ok(read_output(&self.stdout.take().context("no case was sent")?, most)?)
    }

    pub fn watch_folder(&mut self, path: &Path) -> Result<()> {
        let folder = File::open(path)?;
        let before = fingerprint(&folder)?;
        self.watched = Some((folder, before));
        Ok(())
    }

    /// The time of access does not count, since the launcher's own looks at the folder move it.
    pub fn folder_is_unchanged(&self) -> bool {
        let Some((folder, before)) = &self.watched else { return false };
        fingerprint(folder).is_ok_and(|now| now.changed == before.changed)
    }
}
