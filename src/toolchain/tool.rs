//! Finds a compiler or an interpreter, and the few folders that it needs to see.

use crate::sandbox;
use std::{
    env, fs,
    io::Read,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// How to make a version manager's stand-in name the real program, by the start of the tool's name.
/// The last item is appended to what it prints.
const LOCATORS: [(&str, &[&str], &str); 4] = [
    ("rustc", &["--print", "sysroot"], "/bin/rustc"),
    ("py", &["-I", "-S", "-X", "utf8", "-c", "import sys; print(sys.executable)"], ""),
    ("node", &["-p", "process.execPath"], ""),
    ("go", &["env", "GOROOT"], "/bin/go"),
];
const VERSION_MANAGERS: [&str; 4] = ["rustup", "mise", "volta-shim", "snap"];
const COMPILER_CACHES: [&str; 2] = ["ccache", "sccache"];
/// The parts of an installation that its programs use. The rest of the folder may be anything.
const INSTALLED: [&str; 9] =
    ["bin", "lib", "lib64", "libexec", "include", "conf", "release", "build.txt", "x86_64-conda-linux-gnu"];
const INSTALLED_WITH_GO: [&str; 4] = ["pkg", "src", "VERSION", "go.env"];

#[derive(Clone, Debug)]
pub struct Tool {
    pub path: PathBuf,
    real: PathBuf,
}

impl Tool {
    /// The first of `gcc|cc|clang` that is on PATH and works.
    pub fn find(choices: &str) -> Option<Self> {
        let folders = env::join_paths(sandbox::search_path()).ok();
        let named = |name| which::which_in_all(name, folders.as_ref(), ".").into_iter().flatten();
        let mut candidates = choices.split('|').flat_map(named);
        candidates.find_map(|found| Self::behind(&std::path::absolute(found).ok()?))
    }

    fn behind(found: &Path) -> Option<Self> {
        let real = resolve(found)?;
        if COMPILER_CACHES.contains(&stem(&real)) {
            return None;
        }
        let locator = LOCATORS.iter().find(|(name, ..)| stem(found).starts_with(name));
        if let Some((_, arguments, suffix)) = locator.filter(|_| is_stand_in(found, &real)) {
            // Not in the current folder, where a submission's own files could choose what is run.
            let root = found.ancestors().last()?;
            let told = Command::new(found).args(*arguments).current_dir(root).stdin(Stdio::null()).output().ok()?;
            let told = String::from_utf8(told.stdout).ok().filter(|_| told.status.success())?;
            let real = resolve(&which::which(format!("{}{suffix}", told.trim())).ok()?)?;
            return Some(Self { path: real.clone(), real });
        }
        // Some programs go by the name that they are called with, as clang++ does.
        let keeps_name = is_shared(found) || found.parent() == real.parent();
        Some(Self { path: if keeps_name { found.to_owned() } else { real.clone() }, real })
    }

    /// The folder that holds its `bin`.
    pub fn installation(&self) -> Option<&Path> {
        self.real.parent().filter(|folder| folder.ends_with("bin"))?.parent()
    }

    pub fn needs_to_read(&self) -> Vec<PathBuf> {
        let is_personal = |folder: &Path| {
            env::home_dir().is_some_and(|home| home.starts_with(folder) || folder == home.join(".local"))
        };
        let mut paths = vec![self.real.clone()];
        if let Some(installation) = self.installation().filter(|folder| !is_personal(folder)) {
            let extra: &[&str] = if stem(&self.real) == "go" { &INSTALLED_WITH_GO } else { &[] };
            paths.extend(INSTALLED.iter().chain(extra).map(|part| installation.join(part)));
        }
        paths.retain(|path| !is_shared(path) && path.exists());
        paths
    }

    /// Changes when the tool is replaced.
    pub fn fingerprint(&self) -> String {
        let metadata = fs::metadata(&self.real).ok().map(|file| (file.len(), file.modified().ok()));
        format!("{} {metadata:?}", self.real.display())
    }
}

/// Follows links. Windows would answer with a `\\?\` path, which many tools refuse.
fn resolve(path: &Path) -> Option<PathBuf> {
    if cfg!(windows) { Some(path.to_owned()) } else { fs::canonicalize(path).ok() }
}

fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

fn is_shared(path: &Path) -> bool {
    sandbox::shared_folders().iter().any(|folder| path.starts_with(folder))
}

fn is_stand_in(found: &Path, real: &Path) -> bool {
    let mut start = [0; 2];
    let is_script = fs::File::open(real).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!";
    // Older versions of rustup use hard links.
    let beside_rustup =
        stem(found) == "rustc" && found.with_file_name(format!("rustup{}", env::consts::EXE_SUFFIX)).exists();
    // On Windows `py` is a launcher, and `python` may only be a link to the Store.
    let is_launcher = cfg!(windows) && stem(found).starts_with("py");
    is_script || is_launcher || beside_rustup || VERSION_MANAGERS.contains(&stem(real))
}

/// A path, or with a final `*` every path that starts with it. `~/` is the home folder.
pub fn matching_paths(pattern: &str) -> Vec<PathBuf> {
    let in_home = pattern.strip_prefix("~/").zip(env::home_dir()).map(|(rest, home)| home.join(rest));
    let Ok(path) = std::path::absolute(in_home.unwrap_or_else(|| pattern.into())) else { return Vec::new() };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut paths: Vec<PathBuf> = match (name.strip_suffix('*'), path.parent()) {
        (Some(start), Some(folder)) => {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            entries
                .filter(|entry| entry.file_name().to_string_lossy().starts_with(start))
                .map(|entry| entry.path())
                .collect()
        }
        _ => vec![path.clone()],
    };
    paths.retain(|path| path.exists());
    paths.sort();
    paths
}
