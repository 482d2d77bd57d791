//! Folders of files, kept under a digest of whatever they were made from and of the build of `grade` that made them.
//!
//! An entry appears whole, by a rename, and is checked against its checksum (its "seal") each time it is opened. So
//! neither a crash, a full disk nor a second process can put wrong bytes to use. A cache that cannot be written only
//! costs time: the entry then lives in a temporary folder.

use crate::{diagnostic::Diagnostic, progress::lock, stamp};
use anyhow::Result;
use std::{
    collections::HashMap,
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, Once},
    time::{Duration, SystemTime},
};
use tempfile::TempDir;

const DRAFT: &str = "grade-draft-";
const DAY: Duration = Duration::from_secs(24 * 3600);
const KEEP_UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);

/// A cache key: a digest of several parts, each prefixed with its length so that none can run into the next.
#[derive(Clone)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new(purpose: &str) -> Self {
        Self(blake3::Hasher::new()).with(purpose)
    }

    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.add(part);
        self
    }

    pub fn add(&mut self, part: impl AsRef<[u8]>) {
        let part = part.as_ref();
        self.0.update(&(part.len() as u64).to_le_bytes()).update(part);
    }

    /// Adds a plain value or a tuple of them. A struct would bring its fields' names into the digest.
    pub fn add_json(&mut self, part: impl serde::Serialize) {
        self.add(serde_json::to_vec(&part).unwrap_or_default());
    }

    pub fn hex(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}

pub struct Store {
    root: Option<PathBuf>,
    build: String,
    swept: Once,
    /// A lock for each key that has been missing, so that threads which need one entry make it once.
    making: Mutex<HashMap<String, Arc<Mutex<()>>>>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// Where its files are.
    pub folder: PathBuf,
    seal: String,
    /// Holds the folder, when that is not in the cache.
    pub temporary: Option<Arc<TempDir>>,
}

impl Entry {
    pub fn is_intact(&self) -> bool {
        seal_of(&self.folder).is_ok_and(|seal| seal == self.seal)
    }
}

impl Store {
    /// Opens the cache in `GRADE_CACHE_DIR`, or else in the user's cache folder.
    pub fn open() -> Self {
        let chosen = env::var_os("GRADE_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let store = Self::at(chosen.or_else(|| Some(dirs::cache_dir()?.join("grade"))));
        // A build that cannot be identified shares nothing with any other run.
        let build = store.executable_digest().unwrap_or_else(|_| format!("{:?}", SystemTime::now()));
        Self { build, ..store }
    }

    /// Identifies the running executable by its content. Every entry's key includes it.
    pub fn build(&self) -> &str {
        &self.build
    }

    /// The running executable's digest. It is cached under the file's size and times, so that only a new build's first
    /// run reads the file.
    fn executable_digest(&self) -> Result<String> {
        // The path that the executable was started from may hold a newer one by now.
        let path = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe()? };
        let key = Key::new("executable").with(env::current_exe()?.as_os_str().as_encoded_bytes());
        let entry = self.get_or_make(&key.with(stamp::of_file(&fs::metadata(&path)?)), |folder| {
            let digest = blake3::Hasher::new().update_reader(File::open(&path)?)?.finalize();
            Ok(fs::write(folder.join("digest"), digest.to_string())?)
        })?;
        Ok(fs::read_to_string(entry.folder.join("digest"))?)
    }

    fn at(folder: Option<PathBuf>) -> Self {
        let root = folder.and_then(|folder| std::path::absolute(folder.join("grade-entries-1")).ok());
        Self { root, build: String::new(), swept: Once::new(), making: Mutex::default() }
    }

    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    pub fn get(&self, key: &Key) -> Option<Entry> {
        self.find(&key.clone().with(&self.build))
    }

    /// The intact entry for a key that already includes the build.
    fn find(&self, key: &Key) -> Option<Entry> {
        let home = self.root.as_ref()?.join(key.hex());
        let seal_file = home.join("seal");
        let seal = fs::read_to_string(&seal_file).ok()?.strip_prefix(&key.hex())?.to_owned();
        let entry = Entry { folder: home.join("files"), seal, temporary: None };
        if age(&seal_file) > DAY {
            File::options().append(true).open(seal_file).and_then(|file| file.set_modified(SystemTime::now())).ok();
        }
        entry.is_intact().then_some(entry)
    }

    /// The stored entry, or else a new one that `fill` writes into an empty folder. `fill` is called
    /// again, on another disk, if it fails for any reason but the user's.
    pub fn get_or_make(&self, key: &Key, mut fill: impl FnMut(&Path) -> Result<()>) -> Result<Entry> {
        let key = &key.clone().with(&self.build);
        if let Some(entry) = self.find(key) {
            return Ok(entry);
        }
        if let Some(root) = &self.root {
            let making = lock(&self.making).entry(key.hex()).or_default().clone();
            let _making = lock(&making);
            if let Some(entry) = self.find(key) {
                return Ok(entry);
            }
            match self.make_in(root, key, &mut fill) {
                Err(error) if !error.is::<Diagnostic>() => {}
                made => return made,
            }
        }
        let (draft, seal) = draft(&env::temp_dir(), key, &mut fill).map_err(|error| {
            let is_about_files = error.is::<io::Error>();
            match Diagnostic::missing_temporary_folder() {
                _ if !is_about_files => error,
                Some(missing) => missing.into(),
                None => error.context("cannot write to the cache or the temporary folder"),
            }
        })?;
        Ok(temporary_entry(draft, seal))
    }

    fn make_in(&self, root: &Path, key: &Key, fill: &mut dyn FnMut(&Path) -> Result<()>) -> Result<Entry> {
        fs::create_dir_all(root)?;
        self.swept.call_once(|| drop(sweep(root)));
        let (mut draft, seal) = draft(root, key, fill)?;
        let home = root.join(key.hex());
        if fs::rename(draft.path(), &home).is_err() {
            if let Some(theirs) = self.find(key) {
                return Ok(theirs);
            }
            let removed = fs::remove_dir_all(&home).or_else(|_| fs::remove_file(&home));
            if removed.and_then(|()| fs::rename(draft.path(), &home)).is_err() {
                return Ok(temporary_entry(draft, seal));
            }
        }
        draft.disable_cleanup(true);
        Ok(Entry { folder: home.join("files"), seal, temporary: None })
    }
}

fn draft(parent: &Path, key: &Key, fill: &mut dyn FnMut(&Path) -> Result<()>) -> Result<(TempDir, String)> {
    let mut builder = tempfile::Builder::new();
    // Answers and students' programs are for this user alone.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let draft = builder.prefix(DRAFT).tempdir_in(std::path::absolute(parent)?)?;
    let files = draft.path().join("files");
    fs::create_dir(&files)?;
    fill(&files)?;
    let seal = seal_of(&files)?;
    fs::write(draft.path().join("seal"), key.hex() + &seal)?;
    Ok((draft, seal))
}

fn temporary_entry(draft: TempDir, seal: String) -> Entry {
    Entry { folder: draft.path().join("files"), seal, temporary: Some(Arc::new(draft)) }
}

fn seal_of(folder: &Path) -> io::Result<String> {
    let mut seal = Key::new("seal");
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            let file = File::open(entry.path())?;
            seal.add(entry.path().strip_prefix(folder).unwrap_or(entry.path()).as_os_str().as_encoded_bytes());
            // A cache restored from an archive may have lost its run bits.
            #[cfg(unix)]
            seal.add(std::os::unix::fs::MetadataExt::mode(&file.metadata()?).to_le_bytes());
            seal.add(blake3::Hasher::new().update_reader(file)?.finalize().as_bytes());
        }
    }
    Ok(seal.hex())
}

fn age(path: &Path) -> Duration {
    let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
    modified.ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}

/// Removes entries that have gone unused for long, and drafts that a killed process left.
fn sweep(root: &Path) -> io::Result<()> {
    for entry in fs::read_dir(root)? {
        let path = entry?.path();
        let is_draft = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(DRAFT.as_bytes()));
        if if is_draft { age(&path) > DAY } else { age(&path.join("seal")) > KEEP_UNUSED } {
            fs::remove_dir_all(&path).ok();
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make(store: &Store, made: &mut usize) -> Entry {
        let fill = |folder: &Path| {
            *made += 1;
            Ok(fs::write(folder.join("answer"), "42")?)
        };
        store.get_or_make(&Key::new("test"), fill).unwrap()
    }

    #[test]
    fn an_entry_is_made_once_and_again_when_damaged() {
        let cache = tempfile::tempdir().unwrap();
        let (store, mut made) = (Store::at(Some(cache.path().into())), 0);
        make(&store, &mut made);
        let entry = make(&store, &mut made);
        assert_eq!(made, 1);

        fs::write(entry.folder.join("answer"), "43").unwrap();
        assert!(!entry.is_intact());
        assert_eq!(fs::read(make(&store, &mut made).folder.join("answer")).unwrap(), b"42");
        assert_eq!(made, 2);
    }

    #[test]
    fn an_unusable_cache_falls_back_to_a_folder_that_is_removed_afterwards() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let entry = make(&Store::at(Some(file.path().into())), &mut 0);
        let folder = entry.folder.clone();
        assert!(entry.is_intact());
        drop(entry);
        assert!(!folder.exists());
    }

    #[test]
    fn entries_unused_for_a_month_are_swept() {
        let cache = tempfile::tempdir().unwrap();
        let store = Store::at(Some(cache.path().into()));
        let entry = make(&store, &mut 0);
        sweep(store.root().unwrap()).unwrap();
        assert!(entry.is_intact());

        let seal = File::options().append(true).open(entry.folder.with_file_name("seal")).unwrap();
        seal.set_modified(SystemTime::now() - KEEP_UNUSED - DAY).unwrap();
        drop(seal);
        sweep(store.root().unwrap()).unwrap();
        assert!(!entry.folder.exists());
    }
}
