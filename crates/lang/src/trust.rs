//! Bounds what a `grader.yaml` may do when it was found rather than named with `--config`. Such a file may have come
//! with a student's folder, so it cannot open the sandbox or outweigh a flag.

use crate::{
    config::{Config, IsolationChoice, Language},
    toolchain,
};
use grade_base::diagnostic::Diagnostic;
use grade_sandbox::Limits;
use std::path::{Path, PathBuf};

/// What the kernel shows of other processes, disks and services, and the system's passwords and keys.
const HOST_STATE: [&str; 7] = ["/dev", "/proc", "/run", "/sys", "/etc/shadow", "/etc/ssh", "/etc/ssl/private"];

/// The ways in which a found `grader.yaml` goes beyond the built-in languages. Empty for a named one.
#[derive(Default)]
pub(crate) struct FoundSettings {
    file: PathBuf,
    /// The files and folders that it lets programs read, free of links.
    exposed: Vec<PathBuf>,
    built_in: &'static [Language],
}

impl FoundSettings {
    /// Refuses a file that exposes the user's own files, or that widens the isolation which a flag asked for.
    pub(crate) fn check(config: &Config) -> Result<Self, Diagnostic> {
        let Some(file) = config.path.clone().filter(|_| config.has_found_languages) else {
            return Ok(Self::default());
        };
        let built_in = Language::built_in();
        let usual: Vec<PathBuf> = built_in.iter().flat_map(toolchain::paths_named_by).collect();
        let named = config.languages.iter().flat_map(toolchain::paths_named_by).filter(|path| !usual.contains(path));
        let exposed =
            named.filter_map(|path| path.canonicalize().ok()).filter(|path| !toolchain::is_shared(path)).collect();
        let found = Self { file, exposed, built_in };

        let own_folder = Path::new(".").join(&found.file).parent().and_then(|folder| folder.canonicalize().ok());
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        let private: Vec<PathBuf> = home.into_iter().chain(HOST_STATE.map(PathBuf::from)).collect();
        for path in found.exposed.iter().filter(|path| !own_folder.as_ref().is_some_and(|own| path.starts_with(own))) {
            if config.isolation_is_flag && config.isolation != IsolationChoice::Limits {
                return Err(found.refusal(&format!("lets programs read {}, despite --isolation", path.display())));
            } else if private.iter().any(|private| overlap(path, private)) {
                return Err(found.refusal(&format!("lets programs read {}, which is private", path.display())));
            }
        }
        Ok(found)
    }

    /// Refuses a file that lets programs read `private`, a resolved path to what no submission may see, such as a
    /// problem or the cache.
    pub(crate) fn check_unreadable_by_programs(&self, private: &Path) -> Result<(), Diagnostic> {
        let Some(path) = self.exposed.iter().find(|path| overlap(path, private)) else { return Ok(()) };
        Err(self.refusal(&format!("lets programs read {}, and so files of {}", path.display(), private.display())))
    }

    /// Refuses a file that gives some suffix more of what `flag` limits than the built-in language for it gets.
    pub(crate) fn check_allowances(
        &self,
        languages: &[Language],
        limits: Limits,
        flag: &str,
        amount: fn(Limits) -> u128,
    ) -> Result<(), Diagnostic> {
        for language in languages.iter().filter(|_| !self.built_in.is_empty()) {
            let is_raised = |suffix: &String| {
                let usual = self.built_in.iter().find(|usual| usual.extensions.contains(suffix));
                amount(language.allow(limits)) > amount(usual.map_or(limits, |usual| usual.allow(limits)))
            };
            // A script's first line can choose a built-in language that has no suffix left.
            let namesake = self.built_in.iter().filter(|usual| usual.name == language.name);
            let mut suffixes = language.extensions.iter().chain(namesake.flat_map(|usual| &usual.extensions));
            if suffixes.any(is_raised) {
                return Err(self.refusal(&format!("gives {} programs more than {flag} allows", language.name)));
            }
        }
        Ok(())
    }

    fn refusal(&self, what: &str) -> Diagnostic {
        let file = self.file.display();
        Diagnostic::new(format!("{file} {what}")).fix(format!("if you trust that file, name it with `--config {file}`"))
    }
}

fn overlap(one: &Path, other: &Path) -> bool {
    one.starts_with(other) || other.starts_with(one)
}
