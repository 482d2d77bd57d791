//! Makes cases on all cores, and keeps them in the cache as one file and an index.

use super::data::{Data, StoredCase};
use crate::case::{self, Case};
use anyhow::{Context, Result};
use grade_base::{pool, progress::lock, source::SourceFile, store::Key};
use grade_lang::host::Host;
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    ops::Range,
    path::Path,
    sync::{Arc, Mutex},
};

/// Cases in order. Their numbers are for the suite to give.
#[derive(Default)]
pub(super) struct Pack {
    pub cases: Vec<StoredCase>,
    /// They include every input of their group, in ascending order.
    pub exhaustive: bool,
    /// Of the invocations and what is expected of them, in order.
    pub digest: String,
    /// What its builder left in the file `COMPLAINT`, about an input that is not among them.
    pub complaint: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Index {
    exhaustive: bool,
    digest: String,
    cases: Vec<Located>,
}

/// Where a case's parts lie in the file.
#[derive(Serialize, Deserialize)]
struct Located(Option<String>, Option<Range<u64>>, Range<u64>, Range<u64>, Option<Box<Extras>>);

/// What a plain run from stdin to stdout lacks.
#[derive(Default, Serialize, Deserialize)]
struct Extras {
    args: Vec<String>,
    given_files: Vec<(String, Range<u64>)>,
    written_files: Vec<(String, Range<u64>)>,
    exit: i32,
}

impl Pack {
    pub(super) const COMPLAINT: &str = "complaint";

    /// The pack under `key`. If the cache lacks it, `write` is to call `Pack::write` on the folder.
    pub(super) fn open(key: &Key, group: usize, host: &Host, write: impl FnMut(&Path) -> Result<()>) -> Result<Self> {
        let entry = host.store.get_or_make(key, write)?;
        let read = || -> Result<(Index, File)> {
            let index = serde_json::from_slice(&fs::read(entry.folder.join("index"))?)?;
            Ok((index, File::open(entry.folder.join("cases"))?))
        };
        let (index, file) = read().context("cannot read the cached cases")?;
        let file = Arc::new(file);
        let cases = index.cases.into_iter().map(|located| located.stored_in(&file, group)).collect();
        let complaint = fs::read_to_string(entry.folder.join(Self::COMPLAINT)).ok();
        Ok(Self { cases, exhaustive: index.exhaustive, digest: index.digest, complaint })
    }

    /// Each worker calls `new_builder` once, and what that returns turns the items into cases, or leaves them out.
    pub(super) fn write<Item, Made: Into<Option<Case>>, Make: FnMut(Item) -> Result<Made>>(
        folder: &Path,
        items: impl Iterator<Item = Item> + Send,
        exhaustive: bool,
        host: &Host,
        new_builder: impl Fn() -> Make + Sync,
    ) -> Result<()> {
        let packer = &Mutex::new(Packer { file: BufWriter::new(File::create(folder.join("cases"))?), length: 0 });
        let packed = pool::map_with(items, host.config.jobs, || {
            let mut build = new_builder();
            move |item| {
                let case: Option<Case> = build(item)?.into();
                host.progress.advance(1);
                case.map(|case| Ok((digest_of(&case), lock(packer).add(&case)?))).transpose()
            }
        })?;
        lock(packer).file.flush()?;
        let exhaustive = exhaustive && packed.iter().all(Option::is_some);
        let packed: Vec<(String, Located)> = packed.into_iter().flatten().collect();
        let digest = packed.iter().fold(Key::new("cases"), |all, (digest, _)| all.with(digest)).hex();
        let index = Index { exhaustive, digest, cases: packed.into_iter().map(|(_, located)| located).collect() };
        Ok(fs::write(folder.join("index"), serde_json::to_vec(&index)?)?)
    }
}

pub(super) fn digest_of(case: &Case) -> String {
    let Case { invocation, expected, .. } = case;
    let mut key = Key::new("case").with(&invocation.stdin).with(&expected.stdout);
    key.add_json((&invocation.args, expected.exit));
    for files in [&invocation.files, &expected.files] {
        key.add(case::digest_of(files));
    }
    key.hex()
}

impl Located {
    fn stored_in(self, file: &Arc<File>, group: usize) -> StoredCase {
        let Self(name, declared, stdin, stdout, extras) = self;
        let extras = extras.unwrap_or_default();
        let data = |range| Data::Packed(file.clone(), range);
        let files = |files: Vec<(String, Range<u64>)>| files.into_iter().map(|(name, at)| (name, data(at))).collect();
        StoredCase {
            name,
            group,
            declared: declared.map(data),
            args: extras.args,
            stdin: data(stdin),
            given_files: files(extras.given_files),
            stdout: data(stdout),
            written_files: files(extras.written_files),
            exit: extras.exit,
            ..StoredCase::default()
        }
    }
}

struct Packer {
    file: BufWriter<File>,
    length: u64,
}

impl Packer {
    fn add(&mut self, case: &Case) -> Result<Located> {
        let Case { invocation, expected, .. } = case;
        let stdin = self.append(&invocation.stdin)?;
        let stdout = self.append(&expected.stdout)?;
        let declared = match &case.declared {
            Some(declared) if *declared == invocation.stdin => Some(stdin.clone()),
            Some(declared) => Some(self.append(declared)?),
            None => None,
        };
        let extras = Extras {
            args: invocation.args.clone(),
            given_files: self.append_files(&invocation.files)?,
            written_files: self.append_files(&expected.files)?,
            exit: expected.exit,
        };
        let has_files = !extras.given_files.is_empty() || !extras.written_files.is_empty();
        let extras = (has_files || !extras.args.is_empty() || extras.exit != 0).then(|| Box::new(extras));
        Ok(Located(case.name.clone(), declared, stdin, stdout, extras))
    }

    fn append(&mut self, bytes: &[u8]) -> Result<Range<u64>> {
        self.file.write_all(bytes)?;
        let start = self.length;
        self.length += bytes.len() as u64;
        Ok(start..self.length)
    }

    fn append_files(&mut self, files: &[SourceFile]) -> Result<Vec<(String, Range<u64>)>> {
        files.iter().map(|file| Ok((file.path.clone(), self.append(&file.bytes)?))).collect()
    }
}
