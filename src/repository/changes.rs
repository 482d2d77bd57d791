//! What git says has changed.

use grade_base::diagnostic::Diagnostic;
use grade_lang::config::InstallCommands;
use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// The changed files as absolute paths, with whatever is not UTF-8 replaced as it is in git's output.
pub(super) struct Changes {
    checkout: PathBuf,
    paths: BTreeSet<PathBuf>,
}

impl Changes {
    /// All that differs from where the checkout at `folder` left `reference`, committed or not.
    pub(super) fn since(reference: &str, folder: &Path) -> Result<Self, Diagnostic> {
        let top = git(folder, &["rev-parse", "--show-toplevel"]).map_err(|why| {
            Diagnostic::new(format!("--changed-since needs a git checkout at {}: {why}", folder.display()))
        })?;
        let top = resolved(Path::new(top.trim_end_matches(['\r', '\n'])));
        let base = git(&top, &["merge-base", "--end-of-options", reference, "HEAD"]).map_err(|why| {
            Diagnostic::new(format!("cannot tell what changed since `{reference}`: {why}"))
                .fix("check the name, and in CI fetch the whole history (`fetch-depth: 0`, `GIT_DEPTH: 0`)")
        })?;
        let mut paths = BTreeSet::new();
        for arguments in [
            &["diff", "--name-only", "--no-renames", "-z", base.trim(), "--"][..],
            &["ls-files", "--others", "--exclude-standard", "-z"],
        ] {
            let names = git(&top, arguments).map_err(|why| Diagnostic::new(format!("git failed: {why}")))?;
            paths.extend(names.split_terminator('\0').map(|name| top.join(name)));
        }
        Ok(Self { checkout: top, paths })
    }

    /// Whether the file, anything in the folder, or a link on the way to it has changed. A submodule changes as a whole.
    pub(super) fn touch(&self, path: &Path) -> bool {
        let real = as_git_spells(&resolved(path));
        let mut links = path.ancestors().filter(|step| step.is_symlink()).map(|link| as_git_spells(&unfollowed(link)));
        real.ancestors().any(|ancestor| self.paths.contains(ancestor))
            || self.paths.range(real.clone()..).next().is_some_and(|changed| changed.starts_with(&real))
            || links.any(|link| self.paths.contains(&link))
    }

    /// Whether a file of the same name but for its suffix has changed, as `1.ans` belongs to `1.in`.
    pub(super) fn touch_companion(&self, file: &Path) -> bool {
        let stem = as_git_spells(&unfollowed(file)).with_extension("");
        self.paths.iter().any(|changed| changed.with_extension("") == stem)
    }

    /// Whether a resolved path lies in the checkout.
    pub(super) fn cover(&self, path: &Path) -> bool {
        path.starts_with(&self.checkout)
    }
}

fn as_git_spells(path: &Path) -> PathBuf {
    PathBuf::from(&*path.to_string_lossy())
}

/// As `resolved`, but a link at the end of the path is not followed.
pub(super) fn unfollowed(path: &Path) -> PathBuf {
    path.parent().zip(path.file_name()).map_or_else(|| resolved(path), |(folder, name)| resolved(folder).join(name))
}

/// The path made absolute and free of links, even if it has been deleted.
pub(super) fn resolved(path: &Path) -> PathBuf {
    Path::new(".").join(path).canonicalize().unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((parent, name)) => resolved(parent).join(name),
        None => path.to_owned(),
    })
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new("git").arg("-C").arg(folder).args(arguments).stdin(Stdio::null()).output();
    let output = output.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            format!("git is not on PATH; {}", InstallCommands::linux_package("git").advice("it"))
        }
        _ => format!("cannot run git: {error}"),
    })?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(complaint.lines().next().unwrap_or("they share no history").trim_start_matches("fatal: ").to_owned())
}
