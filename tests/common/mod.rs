//! Runs the real `grade` in a folder of its own.
#![allow(dead_code, reason = "each test binary uses its own share of these")]

use serde_json::Value;
use std::{
    ffi::OsStr,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

pub(crate) const GRADE: &str = env!("CARGO_BIN_EXE_grade");

/// A path in the repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Whether an optional tool is on PATH. Without it the test says that it skipped, and in CI fails.
pub(crate) fn has(tool: &str) -> bool {
    available(which::which(tool).is_ok(), tool)
}

pub(crate) fn available(is_there: bool, what: &str) -> bool {
    if !is_there {
        assert!(std::env::var_os("CI").is_none(), "{what} is missing, and nothing may be skipped in CI");
        // Not `eprintln!`, which the test harness would swallow.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        std::io::stderr().write_all(format!("skipped {test}: {what} is missing\n").as_bytes()).unwrap();
    }
    is_there
}

/// An empty folder outside the repository. They share one cache unless `cache` is changed.
pub(crate) struct TestDir {
    folder: tempfile::TempDir,
    pub cache: PathBuf,
}

impl TestDir {
    pub(crate) fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), cache: Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache") }
    }

    pub(crate) fn with_own_cache() -> Self {
        let dir = Self::new();
        Self { cache: dir.path("cache"), ..dir }
    }

    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub(crate) fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub(crate) fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Adds the problem `echo`: print the number read, which is in `range`.
    pub(crate) fn echo_problem(&self, range: &str, limits: &str) -> &Self {
        let reference = "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()); }\n";
        self.write("problems/echo/problem.yaml", format!("limits: {{ {limits} }}\ninput:\n  - {{ n: {range} }}\n"))
            .write("problems/echo/reference.rs", reference)
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(GRADE);
        command.current_dir(self.folder.path()).env("GRADE_CACHE_DIR", &self.cache);
        command.env("GRADE_DATA_DIR", self.path(".data"));
        for variable in ["GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(variable);
        }
        command
    }

    pub(crate) fn grade<Word: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = Word>) -> Ran {
        Ran::of(self.command().args(arguments))
    }

    /// Writes a submission, grades it, and returns its result as JSON.
    pub(crate) fn submit(&self, name: &str, source: impl AsRef<[u8]>, flags: &[&str]) -> Value {
        self.write(name, source).grade(["--format", "json"].iter().chain(flags).chain(&["--", name])).result()
    }
}

#[derive(Debug)]
pub(crate) struct Ran {
    /// -1 when a signal ended it.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub(crate) fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// The only result.
    #[track_caller]
    pub(crate) fn result(&self) -> Value {
        let report = self.json();
        assert_eq!(report["results"].as_array().map(Vec::len), Some(1), "{self:#?}");
        report["results"][0].clone()
    }

    /// Asserts exit code 2 and a message with each of these parts.
    #[track_caller]
    pub(crate) fn assert_refused(&self, parts: &[&str]) {
        assert_eq!(self.code, 2, "{self:#?}");
        let said = format!("{}{}", self.stdout, self.stderr);
        parts.iter().for_each(|part| assert!(said.contains(part), "no `{part}` in:\n{said}"));
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }
}

/// Asserts a result's verdict, and that its summary has `part` in it.
#[track_caller]
pub(crate) fn assert_verdict(result: &Value, verdict: &str, part: &str) {
    assert_eq!(result["verdict"], verdict, "{result:#}");
    assert!(result["failure"]["summary"].as_str().unwrap_or_default().contains(part), "no `{part}` in {result:#}");
}
