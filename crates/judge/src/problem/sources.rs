//! The collections of problems that the user has added.
//!
//! Each is one entry of a folder: a clone, or a file that holds the path of a checkout elsewhere. An entry appears by
//! one rename, so nothing is ever half added, and there is no list for two commands to overwrite.

use super::{collection, native, polygon};
use anyhow::{Context, Result, bail};
use grade_base::{diagnostic::Diagnostic, paths::stays_inside};
use itertools::Itertools;
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

/// A testcase.ac collection keeps its problems in this folder.
const PROBLEMS_FOLDER: &str = "testcase";
const MAX_DEPTH: usize = 8;
const MAX_NAME_LENGTH: usize = 64;
const DRAFT_PREFIX: &str = ".unfinished-";
/// A draft of this age was left by a command that was killed.
const ABANDONED: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Sources {
    folder: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Collection {
    pub name: String,
    pub folder: PathBuf,
    /// It was cloned, and so its folder is ours to update and to delete.
    pub is_clone: bool,
}

/// A problem of a collection, which has not been loaded.
pub struct Listed {
    pub id: String,
    pub title: String,
    pub folder: PathBuf,
}

impl Sources {
    /// In `GRADE_DATA_DIR`, or else the user's data folder.
    pub fn open() -> Self {
        let chosen = env::var_os("GRADE_DATA_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        Self { folder: chosen.or_else(|| Some(dirs::data_dir()?.join("grade"))).map(|data| data.join("sources")) }
    }

    /// In the order of their names.
    pub fn all(&self) -> Vec<Collection> {
        let collection = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok().filter(|name| is_name(name))?;
            let is_clone = entry.path().is_dir();
            let folder = if is_clone { entry.path() } else { fs::read_to_string(entry.path()).ok()?.into() };
            Some(Collection { name, folder, is_clone })
        };
        let all = self.folder.iter().flat_map(fs::read_dir).flatten().flatten().filter_map(collection);
        all.sorted_by(|one, other| one.name.cmp(&other.name)).collect()
    }

    pub fn named(&self, name: &str) -> Result<Collection, Diagnostic> {
        let unknown = || Diagnostic::new(format!("there is no source `{name}`")).fix("`grade sources list` shows them");
        self.all().into_iter().find(|collection| collection.name == name).ok_or_else(unknown)
    }

    /// `place` is a folder, which stays where it is, or a URL for git to clone. Gives the number of problems.
    pub fn add(&self, name: &str, place: &str) -> Result<usize> {
        if !is_name(name) {
            let fix = format!("use up to {MAX_NAME_LENGTH} letters, digits, `-` and `_`");
            bail!(Diagnostic::new(format!("`{name}` cannot be the name of a source")).fix(fix));
        } else if self.named(name).is_ok() {
            let fix = format!("choose another name, or run `grade sources remove {name}` first");
            bail!(Diagnostic::new(format!("there is already a source `{name}`")).fix(fix));
        }
        let draft = self.draft()?;
        let entry = draft.path().join(name);
        let is_clone = !Path::new(place).exists() && is_url(place);
        let folder = if is_clone {
            git(draft.path(), &["clone", "--depth", "1", "--quiet", "--", place, name], &format!("clone {place}"))?;
            entry.clone()
        } else {
            let folder = fs::canonicalize(place).map_err(|error| Diagnostic::unreadable(place.as_ref(), &error))?;
            let path = folder.to_str().ok_or_else(|| Diagnostic::new(format!("the path of {place} is not Unicode")))?;
            fs::write(&entry, path).context("cannot write to the data folder")?;
            folder
        };
        let count = Collection { name: name.into(), folder, is_clone }.problems().len();
        if count == 0 {
            bail!(
                Diagnostic::new(format!("{place} holds no problems"))
                    .fix("name a folder that has one for each problem")
            );
        }
        fs::rename(entry, draft.path().with_file_name(name)).context("cannot write to the data folder")?;
        Ok(count)
    }

    /// Deletes a clone, and forgets any other.
    pub fn remove(&self, name: &str) -> Result<Collection> {
        let collection = self.named(name)?;
        let draft = self.draft()?;
        fs::rename(draft.path().with_file_name(name), draft.path().join(name)).context("cannot remove the source")?;
        Ok(collection)
    }

    /// A folder beside the entries, which goes with all that it holds when it is dropped.
    fn draft(&self) -> Result<tempfile::TempDir, Diagnostic> {
        let fix = "set GRADE_DATA_DIR to a folder that you can write to";
        let folder = self.folder.as_ref().ok_or_else(|| Diagnostic::new("this user has no data folder").fix(fix))?;
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let age = entry.metadata().and_then(|it| it.modified()).ok().and_then(|time| time.elapsed().ok());
            if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) && age > Some(ABANDONED) {
                fs::remove_dir_all(entry.path()).ok();
            }
        }
        let made =
            fs::create_dir_all(folder).and_then(|()| tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(folder));
        made.map_err(|error| Diagnostic::new(format!("cannot write to {}: {error}", folder.display())).fix(fix))
    }
}

impl Collection {
    /// The URL that a clone was made from.
    pub fn origin(&self) -> Option<String> {
        let url = self.is_clone.then(|| git(&self.folder, &["config", "remote.origin.url"], "").ok())??;
        Some(url.trim().to_owned())
    }

    /// Fetches what is new in a clone.
    pub fn update(&self) -> Result<(), Diagnostic> {
        git(&self.folder, &["pull", "--ff-only", "--quiet"], &format!("update the source `{}`", self.name)).map(drop)
    }

    fn top(&self) -> Option<PathBuf> {
        let folder = self.folder.canonicalize().ok()?;
        let inner = folder.join(PROBLEMS_FOLDER);
        Some(if inner.symlink_metadata().is_ok_and(|it| it.is_dir()) { inner } else { folder })
    }

    /// The folder of the problem with this id.
    pub(super) fn find(&self, id: &str) -> Option<PathBuf> {
        let (first, rest) = id.split_once('/')?;
        let top = self.top().filter(|_| stays_inside(id) && !id.ends_with('/'))?;
        let own = (first == self.name && !rest.contains('/')).then_some(rest);
        // A link may give a problem a second id, but must not lead out of a stranger's collection.
        let is_inside = |folder: &PathBuf| folder.canonicalize().is_ok_and(|real| real.starts_with(&top));
        [id].into_iter().chain(own).map(|path| top.join(path)).find(|it| is_inside(it) && title_of(it).is_some())
    }

    /// Whether some of its ids start with this folder's name.
    pub(super) fn has_folder(&self, name: &str) -> bool {
        self.top().is_some_and(|top| top.join(name).is_dir())
    }

    /// An id is a problem's path. One at the top gets the source's name in front, since a bare id is never a collection's.
    pub fn problems(&self) -> Vec<Listed> {
        let mut all = Vec::new();
        if let Some(top) = self.top() {
            gather(&top, &top, "", &mut all);
        }
        for listed in all.iter_mut().filter(|listed| !listed.id.contains('/')) {
            listed.id = format!("{}/{}", self.name, listed.id);
        }
        all.sort_by_cached_key(|listed| listed.id.split('/').map(|part| format!("{part:0>20}")).collect::<Vec<_>>());
        all
    }
}

fn gather(top: &Path, folder: &Path, prefix: &str, all: &mut Vec<Listed>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (Ok(kind), Ok(name)) = (entry.file_type(), entry.file_name().into_string()) else { continue };
        let (id, folder) = (format!("{prefix}{name}"), entry.path());
        let is_alias = || kind.is_symlink() && folder.canonicalize().is_ok_and(|real| real.starts_with(top));
        if name.starts_with('.') || !kind.is_dir() && !is_alias() {
            continue;
        }
        match title_of(&folder) {
            Some(title) => all.push(Listed { id, title, folder }),
            None if kind.is_dir() && id.matches('/').count() < MAX_DEPTH => {
                gather(top, &folder, &format!("{id}/"), all)
            }
            None => {}
        }
    }
}

/// None if the folder is no problem. Only a testcase.ac problem tells its title without being loaded.
fn title_of(folder: &Path) -> Option<String> {
    let has = |name: &str| folder.join(name).is_file();
    collection::title(folder)
        .or_else(|| [native::FILE_NAME, polygon::FILE_NAME, "validator.cpp"].into_iter().any(has).then(String::new))
}

fn is_name(name: &str) -> bool {
    let is_allowed = |next: char| next.is_alphanumeric() || next == '-' || next == '_';
    name.starts_with(char::is_alphanumeric) && name.chars().all(is_allowed) && name.len() <= MAX_NAME_LENGTH
}

/// `scheme://...`, or git's short `user@host:path`.
fn is_url(place: &str) -> bool {
    place.contains("://") || place.split_once(':').is_some_and(|(host, _)| host.contains('@') && !host.contains('/'))
}

/// `purpose` completes "cannot ...".
fn git(folder: &Path, arguments: &[&str], purpose: &str) -> Result<String, Diagnostic> {
    let mut command = Command::new("git");
    // A hook or a CI step may have these set for another repository.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let output = command.arg("-C").arg(folder).args(arguments).stdin(Stdio::null()).output().map_err(|error| {
        Diagnostic::new(format!("cannot {purpose}: cannot run git: {error}"))
            .fix("install git, or download the collection and add its folder")
    })?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let reason = complaint.lines().find_map(|line| line.strip_prefix("fatal: ")).or(complaint.lines().next());
    Err(Diagnostic::new(format!("cannot {purpose}: {}", reason.unwrap_or("git was stopped"))))
}
