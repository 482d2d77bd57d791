//! A copy of the class's programs in one temporary file, so that only those being graded are in memory.

use bytes::Bytes;
use grade_base::progress::lock;
use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::Mutex,
};

pub(crate) struct Spool(Mutex<File>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpooledFile {
    offset: u64,
    pub size: u64,
    pub digest: blake3::Hash,
}

impl Spool {
    pub(crate) fn new() -> io::Result<Self> {
        tempfile::tempfile().map(|file| Self(Mutex::new(file)))
    }

    pub(crate) fn put(&self, bytes: &[u8]) -> io::Result<SpooledFile> {
        let mut file = lock(&self.0);
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)?;
        Ok(SpooledFile { offset, size: bytes.len() as u64, digest: blake3::hash(bytes) })
    }

    pub(crate) fn get(&self, stored: SpooledFile) -> io::Result<Bytes> {
        let mut file = lock(&self.0);
        let mut bytes = vec![0; stored.size as usize];
        file.seek(SeekFrom::Start(stored.offset))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
