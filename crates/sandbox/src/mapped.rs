//! Reads part of a file without copying it when it is large.

use bytes::Bytes;
use std::{fs::File, io};

/// Below this a copy is cheaper than a mapping.
const MAP_FROM: usize = 256 << 10;

/// Reads or maps part of a file, which must not shrink while the bytes are in use.
pub fn read_range(file: &File, offset: u64, length: usize) -> io::Result<Bytes> {
    if length < MAP_FROM {
        return copy_range(file, offset, length).map(Bytes::from);
    }
    if file.metadata()?.len() < offset + length as u64 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    // SAFETY: the range exists, and the files read here are replaced whole, never rewritten in place.
    unsafe { memmap2::MmapOptions::new().offset(offset).len(length).map(file) }.map(Bytes::from_owner)
}

fn copy_range(file: &File, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    let mut filled = 0;
    while filled < length {
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_at(file, &mut bytes[filled..], offset + filled as u64);
        #[cfg(windows)]
        let read = std::os::windows::fs::FileExt::seek_read(file, &mut bytes[filled..], offset + filled as u64);
        match read {
            Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(bytes)
}
