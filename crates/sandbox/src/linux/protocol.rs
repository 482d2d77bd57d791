//! The messages between `grade` and a launcher: a length, JSON, and descriptors beside them.

use crate::{Isolation, Limits, Program};
use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    io::{self, IoSlice, IoSliceMut, Read},
    mem::MaybeUninit,
    os::{
        fd::{BorrowedFd, OwnedFd},
        unix::net::UnixStream,
    },
    path::PathBuf,
};

/// The argument that makes `grade` a keeper. Its stdin is the socket.
pub(super) const KEEPER_FLAG: &str = "--internal-launcher";
const MAX_MESSAGE: usize = 4 << 20;

/// The first message. The reply is a `Reply<()>` with the scratch folder's descriptor.
#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub level: Isolation,
    pub program: Program,
    /// Where to make a scratch folder at the levels that cannot mount one.
    pub temporary_folder: PathBuf,
    /// Treat the kernel's Landlock as no newer than this.
    pub landlock_cap: Option<i32>,
}

/// A request to run one case, sent with its stdin and stdout. The reply is a `Reply<Execution>`.
#[derive(Serialize, Deserialize)]
pub(super) struct Run {
    pub arguments: Vec<String>,
    pub seed: u32,
    pub limits: Limits,
}

pub(super) type Reply<T> = Result<T, String>;

pub(super) fn send(socket: &UnixStream, message: &impl Serialize, descriptors: &[BorrowedFd<'_>]) -> io::Result<()> {
    let mut frame = vec![0; 4];
    serde_json::to_writer(&mut frame, message)?;
    let length = (frame.len() - 4) as u32;
    frame[..4].copy_from_slice(&length.to_ne_bytes());
    send_bytes(socket, &frame, descriptors)
}

/// Sends up to two descriptors with the first of the bytes.
pub(super) fn send_bytes(socket: &UnixStream, mut rest: &[u8], descriptors: &[BorrowedFd<'_>]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    while !rest.is_empty() {
        let send = || net::sendmsg(socket, &[IoSlice::new(rest)], &mut control, net::SendFlags::NOSIGNAL);
        rest = &rest[rustix::io::retry_on_intr(send)?..];
        control.clear();
    }
    Ok(())
}

/// Reads one message and its descriptors. Fails with `UnexpectedEof` when the other side has gone.
pub(super) fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut header = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let receive =
        || net::recvmsg(socket, &mut [IoSliceMut::new(&mut header)], &mut control, net::RecvFlags::CMSG_CLOEXEC);
    let received = rustix::io::retry_on_intr(receive)?.bytes;
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    socket.read_exact(&mut header[received..])?;

    let length = u32::from_ne_bytes(header) as usize;
    if length > MAX_MESSAGE {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut body = vec![0; length];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, descriptors))
}
