//! A copy of the class's programs in one temporary file, so that only those being graded are in memory.

use bytes::Bytes;
use grade_base::{progress::lock, source::SourceFile};
use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::{Arc, Mutex},
};

pub(crate) struct Spool(Arc<Mutex<File>>);

#[derive(Clone, Debug)]
pub struct SpooledFile {
    spool: Arc<Mutex<File>>,
    offset: u64,
    pub size: u64,
    pub digest: blake3::Hash,
}

impl Spool {
    pub(crate) fn new() -> io::Result<Self> {
        tempfile::tempfile().map(|file| Self(Arc::new(Mutex::new(file))))
    }

    pub(crate) fn put(&self, bytes: &[u8]) -> io::Result<SpooledFile> {
        let mut file = lock(&self.0);
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)?;
        Ok(SpooledFile { spool: self.0.clone(), offset, size: bytes.len() as u64, digest: blake3::hash(bytes) })
    }
}

impl SpooledFile {
    pub(crate) fn read(&self) -> io::Result<Bytes> {
        let mut file = lock(&self.spool);
        let mut bytes = vec![0; self.size as usize];
        file.seek(SeekFrom::Start(self.offset))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

/// Reads files that each come with the path that they are to have.
pub(crate) fn read_all(files: &[(String, SpooledFile)]) -> io::Result<Vec<SourceFile>> {
    files.iter().map(|(path, stored)| Ok(SourceFile { path: path.clone(), bytes: stored.read()? })).collect()
}
