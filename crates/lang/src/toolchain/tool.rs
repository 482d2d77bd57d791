//! Finds a compiler or an interpreter, and the few folders that it needs to see.

use crate::syntax::Syntax;
use itertools::Itertools;
use std::{
    env, fs,
    io::Read,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::UNIX_EPOCH,
};

const VERSION_MANAGERS: [&str; 4] = ["rustup", "mise", "volta-shim", "snap"];
const COMPILER_CACHES: [&str; 2] = ["ccache", "sccache"];
/// The parts of an installation that its programs use. The rest of the folder may be anything.
const INSTALLED: [&str; 9] =
    ["bin", "lib", "lib64", "libexec", "include", "conf", "release", "build.txt", "x86_64-conda-linux-gnu"];

/// How one language's tool is found behind a version manager, and what it reads besides the usual folders.
pub(crate) struct Installation {
    /// The tool's names, without a version number.
    pub names: &'static [&'static str],
    /// Arguments that make the tool print where it really is, and the text to add to that.
    pub locator: Option<(&'static [&'static str], &'static str)>,
    /// Whether the file at a path only starts the tool, although it is no script and no link to a version manager.
    pub is_launcher: fn(&Path) -> bool,
    pub more_to_read: fn(&Tool) -> Vec<PathBuf>,
    /// Whether the tool finds its files by this path, so that a link there must not be followed.
    pub depends_on_path: fn(&Path) -> bool,
    /// The folders that change when a package is installed for the tool.
    pub packages: fn(&Tool) -> Vec<PathBuf>,
}

impl Installation {
    pub(crate) const fn new(
        names: &'static [&'static str],
        locator: Option<(&'static [&'static str], &'static str)>,
    ) -> Self {
        Self {
            names,
            locator,
            is_launcher: |_| false,
            more_to_read: |_| Vec::new(),
            depends_on_path: |_| false,
            packages: |_| Vec::new(),
        }
    }

    fn of(tool: &Path) -> &'static Self {
        const PLAIN: Installation = Installation::new(&[], None);
        let name = stem(tool).trim_end_matches(|character: char| character.is_ascii_digit() || character == '.');
        let mut all = Syntax::all().filter_map(|syntax| syntax.0.installation.as_ref());
        all.find(|installation| installation.names.contains(&name)).unwrap_or(&PLAIN)
    }
}

#[derive(Clone, Debug)]
pub struct Tool {
    pub path: PathBuf,
    real: PathBuf,
}

impl Tool {
    /// The first of `gcc|cc|clang` that is on PATH and works.
    pub fn find(choices: &str) -> Option<Self> {
        let folders = env::join_paths(grade_sandbox::search_path()).ok();
        let named = |name| which::which_in_all(name, folders.as_ref(), ".").into_iter().flatten();
        let mut candidates = choices.split('|').flat_map(named);
        candidates.find_map(|found| Self::behind(&std::path::absolute(found).ok()?))
    }

    fn behind(found: &Path) -> Option<Self> {
        let real = resolve(found)?;
        if COMPILER_CACHES.contains(&stem(&real)) {
            return None;
        }
        let installation = Installation::of(found);
        // A shim runs outside the sandbox, so it has to be one that the user installed, whatever `grader.yaml` names.
        let is_installed = || grade_sandbox::search_path().iter().any(|folder| found.parent() == Some(folder));
        if let Some((arguments, suffix)) = installation.locator.filter(|_| is_installed() && is_shim(found, &real)) {
            // Not in the current folder, where a submission's own files could choose what is run.
            let root = found.ancestors().last()?;
            let told = Command::new(found).args(arguments).current_dir(root).stdin(Stdio::null()).output().ok()?;
            let told = String::from_utf8(told.stdout).ok().filter(|_| told.status.success())?;
            let real = resolve(&which::which(format!("{}{suffix}", told.trim())).ok()?)?;
            return Some(Self { path: real.clone(), real });
        }
        // Some programs go by the name that they are called with, as clang++ does.
        let keeps_name = is_shared(found) || found.parent() == real.parent() || (installation.depends_on_path)(found);
        Some(Self { path: if keeps_name { found.to_owned() } else { real.clone() }, real })
    }

    /// The folder that holds the tool's `bin`.
    pub fn installation(&self) -> Option<&Path> {
        self.real.parent().filter(|folder| folder.ends_with("bin"))?.parent()
    }

    pub fn needs_to_read(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.real.clone()];
        paths.extend(self.installation().map(installed_in).unwrap_or_default());
        paths.extend((Installation::of(&self.path).more_to_read)(self));
        paths.retain(|path| !is_shared(path) && path.exists());
        paths
    }

    /// The folders in which a compiler outside the system keeps its own copy of any of these libraries.
    pub(super) fn folders_with(&self, libraries: &[&str]) -> Vec<PathBuf> {
        let own = self.installation().filter(|folder| *folder != Path::new("/usr") && folder.parent().is_some());
        let mut folders = own.map(installed_in).unwrap_or_default();
        // Conda's `lib` has links into the folder that is named after the target.
        folders.extend(folders.clone().iter().map(|folder| folder.join("lib")));
        folders.retain(|folder| libraries.iter().any(|library| folder.join(library).exists()));
        folders
    }

    /// A text that changes when the tool is replaced, or a package is installed for it.
    pub fn fingerprint(&self) -> String {
        let packages = (Installation::of(&self.path).packages)(self).into_iter();
        packages.chain([self.real.clone()]).map(|path| stamp(&path)).join(" ")
    }
}

/// The usual parts of an installation. A home folder is no installation, even where it has a `bin`.
pub(crate) fn installed_in(folder: &Path) -> Vec<PathBuf> {
    let is_personal = env::home_dir().is_some_and(|home| home.starts_with(folder) || folder == home.join(".local"));
    INSTALLED.iter().filter(|_| !is_personal).map(|part| folder.join(part)).collect()
}

fn stamp(path: &Path) -> String {
    let Ok(metadata) = fs::metadata(path) else { return path.display().to_string() };
    let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    format!("{} {} {}", path.display(), metadata.len(), modified.unwrap_or_default().as_nanos())
}

/// Follows links. Windows would answer with a `\\?\` path, which many tools refuse.
fn resolve(path: &Path) -> Option<PathBuf> {
    if cfg!(windows) { Some(path.to_owned()) } else { fs::canonicalize(path).ok() }
}

fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

pub(crate) fn is_shared(path: &Path) -> bool {
    grade_sandbox::shared_folders().iter().any(|folder| path.starts_with(folder))
}

fn is_shim(found: &Path, real: &Path) -> bool {
    let mut start = [0; 2];
    let is_script = fs::File::open(real).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!";
    is_script || (Installation::of(found).is_launcher)(found) || VERSION_MANAGERS.contains(&stem(real))
}

/// A path, or with a final `*` every path that starts with it. `~/` is the home folder.
pub(super) fn matching_paths(pattern: &str) -> Vec<PathBuf> {
    let in_home = pattern.strip_prefix("~/").zip(env::home_dir()).map(|(rest, home)| home.join(rest));
    let Ok(path) = std::path::absolute(in_home.unwrap_or_else(|| pattern.into())) else { return Vec::new() };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some((start, folder)) = name.strip_suffix('*').zip(path.parent()) else {
        return Vec::from_iter(path.exists().then_some(path));
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let matching = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(start));
    matching.map(|entry| entry.path()).filter(|path| path.exists()).sorted().collect()
}
