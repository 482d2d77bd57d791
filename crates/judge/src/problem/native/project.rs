//! The key `project`: a course's own build.

use super::Loader;
use crate::problem::Problem;
use grade_base::{
    diagnostic::Diagnostic,
    project::{Project, is_within},
    source::SourceFile,
    units::MIB,
    yaml::Step,
};
use schemars::JsonSchema;
use serde::Deserialize;
use std::{path::PathBuf, sync::Arc, time::Duration};

/// The default limits for one run of all of a project's tests.
const TEST_TIME: Duration = Duration::from_secs(20);
const TEST_MEMORY: u64 = 1024 * MIB;

/// Takes one of `test` and `run`. Each command is given to `sh` in the project's top folder, with no network.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectEntry {
    /// The folder that a submission's files are laid over.
    pub starter: String,
    /// Its files and folders that a submission cannot change.
    #[serde(default)]
    pub keep: Vec<String>,
    /// The command that builds the project.
    pub build: Option<String>,
    /// The command that runs its tests. It prints TAP or JUnit XML, or leaves JUnit XML in `.xml` files.
    pub test: Option<String>,
    /// The command that starts its program, which gets ordinary cases.
    pub run: Option<String>,
    /// A folder of this problem with Maven's dependencies. When absent, the system's `/usr/share/maven-repo`.
    pub repository: Option<String>,
}

fn key(name: &str) -> [Step; 2] {
    ["project".into(), name.into()]
}

fn plain(path: &str) -> &str {
    path.trim_start_matches("./").trim_end_matches('/')
}

impl Loader<'_> {
    /// The project's `test` command, wrapped as a file so that it is treated like a file of unit tests.
    pub(super) fn project_tests(&self, has_cases: bool) -> Result<Option<SourceFile>, Diagnostic> {
        let Some(command) = self.file.project.as_ref().and_then(|entry| entry.test.clone()) else { return Ok(None) };
        if has_cases {
            let message = "a project's tests cannot share their points with groups or other cases";
            return Err(self.mistake(&key("test"), message, "remove those, or write `run:` in place of `test:`"));
        }
        Ok(Some(SourceFile { path: "of the project".into(), bytes: command.into() }))
    }

    pub(super) fn project(&self, problem: &mut Problem) -> Result<Option<Arc<Project>>, Diagnostic> {
        let Some(entry) = &self.file.project else { return Ok(None) };
        let whole = ["project".into()];
        let ((Some(run), None) | (None, Some(run))) = (&entry.test, &entry.run) else {
            return Err(self.mistake(&whole, "a project needs one of `test` and `run`", "write exactly one"));
        };
        let builds_otherwise = self.callee.is_some()
            || !self.literal["unit_tests"].is_null()
            || self.file.groups.iter().any(|group| group.sanitize.0 || group.unit_tests.is_some());
        if builds_otherwise {
            let message = "`call`, `unit_tests` and `sanitize` do not go with a project, which has its own build";
            return Err(self.mistake(&whole, message, "put what they do in the project's commands"));
        }
        let starter = self.starter(entry, problem)?;
        let keep: Vec<String> = entry.keep.iter().map(|path| plain(path).to_owned()).collect();
        if let Some(absent) = keep.iter().find(|kept| !starter.iter().any(|file| is_within(&file.path, kept))) {
            let message = format!("the starter has no {absent}");
            return Err(self.mistake(&key("keep"), message, "name a file or a folder by its path in the starter"));
        }
        if entry.test.is_some() {
            problem.limits.stated.time.get_or_insert(TEST_TIME);
            problem.limits.stated.memory.get_or_insert(TEST_MEMORY);
        }
        let repository = entry.repository.as_deref().map(|folder| self.repository(folder)).transpose()?;
        Ok(Some(Arc::new(Project { starter, keep, build: entry.build.clone(), run: run.clone(), repository })))
    }

    fn starter(&self, entry: &ProjectEntry, problem: &Problem) -> Result<Vec<SourceFile>, Diagnostic> {
        let path = key("starter");
        let mut files = self.program(entry.starter.trim_end_matches('/'), &path)?.files;
        files.retain(|file| !is_within(&file.path, ".git"));
        let settings = self.files.read(super::FILE_NAME)?;
        let is_secret = |file: &&SourceFile| {
            file.bytes == settings || problem.is_hidden_test(file) || problem.is_solution(file, &files)
        };
        if let Some(secret) = files.iter().find(is_secret) {
            let message = format!("the starter has {}, which would reveal hidden tests or a solution", secret.path);
            return Err(self.mistake(&path, message, "keep the starter in a folder of its own"));
        }
        Ok(files)
    }

    /// Every submission may read this folder, so it has to be a repository and nothing else of the problem's.
    fn repository(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        let top = self.files.folder().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
        let is_repository =
            |folder: &PathBuf| folder.starts_with(&top) && *folder != top && folder.join("org/apache/maven").is_dir();
        top.join(name).canonicalize().ok().filter(is_repository).ok_or_else(|| {
            let fix = format!(
                "fill it by running `mvn -Dmaven.repo.local={} test` on the reference",
                top.join(name).display()
            );
            self.mistake(&key("repository"), format!("{name} is not a Maven repository in the problem's folder"), fix)
        })
    }
}
