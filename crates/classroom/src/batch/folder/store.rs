//! The record on disk. It is written twice, each time under its checksum, so that either copy can restore the other.

use crate::batch::record::Record;
use anyhow::{Context, Result};
use grade_base::diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

/// The two copies, in the order in which they are read. They are written in the other order.
pub(super) const FILES: [&str; 2] = [".grade-record", ".grade-record-copy"];
const FORMAT: u32 = 1;

/// The digest of each output as it was written, by its path from the folder.
pub(super) type Manifest = BTreeMap<String, String>;

/// Its parts are owned when it is read, and borrowed when it is written.
#[derive(Serialize, Deserialize)]
pub(super) struct Stored<M = Manifest, R = Record> {
    format: u32,
    pub outputs: M,
    pub record: R,
}

/// Adds a warning for a copy that is damaged. None when the folder has neither copy.
pub(super) fn load(folder: &Path, warnings: &mut Vec<String>) -> Result<Option<Stored>, Diagnostic> {
    let mut damaged = None;
    for path in FILES.map(|name| folder.join(name)) {
        let bytes = match fs::read(&path) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => continue,
            read => read.map_err(|error| Diagnostic::unreadable(&path, &error))?,
        };
        let Some(json) = checked(&bytes) else {
            damaged.get_or_insert(path);
            continue;
        };
        warnings.extend(damaged.map(|path| format!("{} is damaged, and is restored from its copy", path.display())));
        let stored = serde_json::from_slice::<Stored>(json).ok().filter(|stored| stored.format == FORMAT);
        let unknown = Diagnostic::new(format!("{} is in a format that this grade does not read", path.display()));
        return stored.map(Some).ok_or(unknown.fix("use the version of grade that wrote it"));
    }
    damaged.map_or(Ok(None), |path| Err(beyond_repair(&path)))
}

pub(super) fn beyond_repair(path: &Path) -> Diagnostic {
    Diagnostic::new(format!("{} is damaged, and it holds the class's settings and overrides", path.display()))
        .fix("restore it from a backup, or add --fresh to move it aside and start again")
}

pub(super) fn save(folder: &Path, record: &Record, outputs: &Manifest) -> Result<()> {
    let json = serde_json::to_vec(&Stored { format: FORMAT, outputs, record })?;
    let (checksum, unfinished) = (blake3::hash(&json), folder.join(".grade-record-unfinished"));
    for path in FILES.iter().rev().map(|name| folder.join(name)) {
        let written = File::create(&unfinished).and_then(|mut file| {
            writeln!(file, "{checksum}")?;
            file.write_all(&json)?;
            // Syncing one copy is enough for the record to survive a power cut.
            if path.ends_with(FILES[1]) { file.sync_data() } else { Ok(()) }
        });
        written
            .and_then(|()| fs::rename(&unfinished, &path))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// The first line of the record, by which to tell whether another run has changed it.
pub(super) fn checksum(folder: &Path) -> Option<String> {
    let file = File::open(folder.join(FILES[0])).ok()?;
    io::BufRead::lines(io::BufReader::new(file)).next()?.ok()
}

/// The JSON after the first line, if that line is its checksum.
fn checked(bytes: &[u8]) -> Option<&[u8]> {
    let (checksum, json) = bytes.split_at(memchr::memchr(b'\n', bytes)?);
    Some(json.trim_ascii()).filter(|json| blake3::hash(json).to_hex().as_bytes() == checksum.trim_ascii())
}
