//! Launchers and virtual environments.

use crate::toolchain::{Installation, Tool, installed_in};
use std::{
    fs,
    path::{Path, PathBuf},
};

const VENV_SETTINGS: &str = "pyvenv.cfg";
const MAX_LINKS: usize = 8;

pub(super) const INSTALLATION: Installation = Installation {
    // On Windows `py` is a launcher, and `python` may only be a link to the Store.
    is_launcher: |_| cfg!(windows),
    more_to_read,
    depends_on_path: |tool| virtual_environment(tool).is_some(),
    packages,
    ..Installation::new(
        &["python", "pypy", "py"],
        Some((&["-I", "-S", "-X", "utf8", "-c", "import sys; print(sys.executable)"], "")),
    )
};

fn packages(tool: &Tool) -> Vec<PathBuf> {
    let prefixes = virtual_environment(&tool.path).or(tool.installation()).into_iter().chain([Path::new("/usr/local")]);
    let libraries = prefixes.flat_map(|prefix| fs::read_dir(prefix.join("lib"))).flatten().flatten();
    let versions = libraries.filter(|entry| entry.file_name().to_string_lossy().starts_with("py"));
    let mut folders: Vec<PathBuf> =
        versions.flat_map(|version| ["site-packages", "dist-packages"].map(|name| version.path().join(name))).collect();
    folders.sort();
    folders
}

fn more_to_read(tool: &Tool) -> Vec<PathBuf> {
    let Some(environment) = virtual_environment(&tool.path) else { return Vec::new() };
    let mut paths = base_installation(environment).as_deref().map(installed_in).unwrap_or_default();
    paths.extend(["bin", "lib", "lib64", VENV_SETTINGS].map(|part| environment.join(part)));
    // Its interpreter is a link, and may lead through others, such as one in `~/.local/bin`.
    let target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let links = std::iter::successors(Some(tool.path.clone()), target).take(MAX_LINKS);
    let outside: Vec<PathBuf> = links.filter(|link| paths.iter().all(|shown| !link.starts_with(shown))).collect();
    paths.extend(outside.into_iter().filter(|link| link.is_symlink()));
    paths
}

fn virtual_environment(tool: &Path) -> Option<&Path> {
    tool.parent()?.parent().filter(|folder| folder.join(VENV_SETTINGS).is_file())
}

/// The Python that a virtual environment was made from, by the path that the environment knows it by.
fn base_installation(environment: &Path) -> Option<PathBuf> {
    let settings = fs::read_to_string(environment.join(VENV_SETTINGS)).ok()?;
    let (_, home) = settings.lines().filter_map(|line| line.split_once('=')).find(|(key, _)| key.trim() == "home")?;
    Some(Path::new(home.trim()).parent()?.to_owned()).filter(|folder| folder.is_absolute())
}
