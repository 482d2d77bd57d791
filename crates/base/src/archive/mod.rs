//! Reads ZIP files from strangers: names are decoded, nothing leaves the archive, and sizes are bounded.

mod links;
mod names;

pub use names::NameEncoding;

use crate::{
    diagnostic::Diagnostic,
    text,
    units::{MIB, Size},
};
use links::Node;
use std::{
    collections::{BTreeMap, HashSet},
    fs::{self, File},
    io::{self, BufReader, Read, Seek},
    path::Path,
};
use zip::{ZipArchive, read::Config, result::ZipError, unstable::read::ZipIterable};

pub const MAX_ENTRIES: usize = 200_000;
const MAX_UNPACKED_BYTES: u64 = 4096 * MIB;
const MAX_LINK_BYTES: u64 = 1024;

pub struct Archive<R>(ZipArchive<R>);

/// A file in an archive. A link is listed as the files that it leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The entry's path in NFC, with `/` between folders. Unless the entry is refused, it is relative and has no `..`.
    pub path: String,
    /// The entry's content, or why it is refused, as a clause that starts with "it" or "its".
    pub content: Result<Content, String>,
    /// For a link, the path of the file that it leads to.
    pub target: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Content {
    index: usize,
    /// The size that the archive states. Reading fails rather than yield more than this.
    pub size: u64,
}

impl<R: Read + Seek> Archive<R> {
    /// Lists the files in path order. `encoding` replaces the guess for names that are not marked as UTF-8.
    /// An error is a clause that starts with "it".
    pub fn open(mut reader: R, encoding: Option<NameEncoding>) -> Result<(Self, Vec<Entry>), String> {
        let repeated = repeated_names(&mut reader)?;
        let mut archive = Self(ZipArchive::new(reader).map_err(damaged)?);
        let metadata = archive.0.metadata();
        let listed: Vec<_> =
            (0..metadata.len()).map(|index| metadata.entry(index)).collect::<Result<_, _>>().map_err(damaged)?;
        let mut refused = Vec::new();
        let mut nodes = BTreeMap::new();
        for (index, (entry, name)) in listed.iter().zip(names::decode(&listed, encoding)).enumerate() {
            if name.ends_with('/') {
                continue;
            }
            let path = match names::inside(&name) {
                Ok(path) => path,
                Err(reason) => {
                    refused.push(Entry { path: text::clip(&name, 200), content: Err(reason), target: None });
                    continue;
                }
            };
            let content = Content { index, size: entry.size() };
            let node = if nodes.contains_key(&path) || repeated.contains(entry.name_raw()) {
                Node::File(Err("its name appears more than once in the archive".into()))
            } else if entry.encrypted() {
                Node::File(Err("it is protected by a password".into()))
            } else if entry.is_symlink() {
                archive.link(content)
            } else {
                Node::File(Ok(content))
            };
            nodes.insert(path, node);
        }
        let mut entries = links::follow(&nodes)?;
        entries.append(&mut refused);
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok((archive, entries))
    }

    /// Opens an entry's content. Its checksum is verified on reading to the end.
    pub fn read(&mut self, content: Content) -> io::Result<impl Read + '_> {
        Ok(AtMost { inner: self.0.by_index(content.index)?, left: content.size })
    }

    fn link(&mut self, content: Content) -> Node {
        let mut target = String::new();
        match self.read(content).and_then(|reader| reader.take(MAX_LINK_BYTES).read_to_string(&mut target)) {
            Ok(_) => Node::Link(names::normalize(&target)),
            Err(error) => Node::File(Err(format!("it is a link that cannot be read: {error}"))),
        }
    }
}

/// Writes every file beneath `folder`, links as copies. One refused entry fails the whole archive.
pub fn unpack(path: &Path, folder: &Path) -> anyhow::Result<()> {
    let file = File::open(path).map_err(|error| Diagnostic::unreadable(path, &error))?;
    let failed = |reason: String| Diagnostic::new(format!("cannot unpack {}: {reason}", path.display()));
    let (mut archive, entries) = Archive::open(BufReader::new(file), None).map_err(failed)?;
    let mut allowed = MAX_UNPACKED_BYTES;
    let mut checked = Vec::new();
    for entry in entries.iter().filter(|entry| !entry.path.starts_with("__MACOSX/")) {
        let refused = |reason: &str| failed(format!("`{}` is refused: {reason}", text::escape(&entry.path)));
        let content = entry.content.clone().map_err(|reason| refused(&reason))?;
        if !crate::paths::stays_inside(&entry.path) {
            return Err(refused("its name is not allowed on this system").into());
        }
        allowed = allowed
            .checked_sub(content.size)
            .ok_or_else(|| refused(&format!("it takes the archive past {}", Size(MAX_UNPACKED_BYTES))))?;
        checked.push((&entry.path, content));
    }
    for (name, content) in checked {
        let destination = folder.join(name);
        let mut write = || {
            fs::create_dir_all(destination.parent().unwrap_or(folder))?;
            io::copy(&mut archive.read(content)?, &mut File::create(&destination)?)
        };
        write().map_err(|error| match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => anyhow::Error::from(error),
            _ => failed(format!("`{}`: {error}", text::escape(name))).into(),
        })?;
    }
    Ok(())
}

/// The names that occur twice. This and the number of entries are checked first, because `ZipArchive` loads every entry
/// at once and keeps only the last of a name.
fn repeated_names(reader: impl Read + Seek) -> Result<HashSet<Vec<u8>>, String> {
    let mut listing = ZipIterable::try_new(reader, Config::default()).map_err(damaged)?;
    if listing.len() > MAX_ENTRIES {
        return Err(too_many_entries());
    }
    let (mut seen, mut repeated) = (HashSet::new(), HashSet::new());
    for entry in listing.files().map_err(damaged)? {
        repeated.extend(seen.replace(entry.map_err(damaged)?.name_raw().to_vec()));
    }
    Ok(repeated)
}

fn too_many_entries() -> String {
    format!("it has more than {MAX_ENTRIES} entries")
}

fn damaged(error: ZipError) -> String {
    format!("it is not a ZIP file, or is damaged ({error})")
}

struct AtMost<R> {
    inner: R,
    left: u64,
}

impl<R: Read> Read for AtMost<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        let left = self.left.checked_sub(count as u64);
        self.left = left.ok_or_else(|| io::Error::other("it is larger than the archive says"))?;
        Ok(count)
    }
}

#[cfg(test)]
mod tests;
