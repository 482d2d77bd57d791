//! A test folder that belongs to one user, with a problem whose every answer is `blocked`.

use crate::common::{self, GRADE, Ran, TestDir, assert_verdict};
use serde_json::Value;
use std::{
    ffi::OsStr,
    fs,
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

const ORDINARY_USER: u32 = 54321;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Level {
    pub name: &'static str,
    /// Stands in for an older kernel.
    landlock: Option<&'static str>,
}

pub(crate) const FULL: Level = Level { name: "full", landlock: None };
pub(crate) const RESTRICTED: Level = Level { name: "restricted", landlock: None };
pub(crate) const LIMITS: Level = Level { name: "limits", landlock: None };
pub(crate) const CONTAINED: [Level; 3] = [FULL, RESTRICTED, Level { name: "restricted", landlock: Some("1") }];

const PRELUDE: &str = include_str!("prelude.h");

pub(crate) struct Rig {
    pub dir: TestDir,
    user: Option<u32>,
    pub levels: Vec<Level>,
}

/// One rig for root and one for an ordinary user, as far as the user running the tests allows.
pub(crate) fn rigs() -> Vec<Rig> {
    let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
    let users = if common::available(is_root, "root, for the runs as root,") {
        vec![None, Some(ORDINARY_USER)]
    } else {
        vec![None]
    };
    users.into_iter().map(Rig::new).collect()
}

impl Rig {
    pub(crate) fn new(user: Option<u32>) -> Self {
        let dir = TestDir::with_own_cache();
        dir.write(
            "problems/guard/problem.yaml",
            "limits: { time: 10s, memory: 64MB, output: 1MB }\ninput:\n  - { n: 1..3 }\nreference: reference\n",
        );
        dir.write("problems/guard/reference", "#!/bin/sh\necho blocked\n").write("secret", "private\n");
        fs::create_dir(dir.path("tmp")).unwrap();
        // The build folder may be out of an ordinary user's reach.
        fs::hard_link(GRADE, dir.path("grade")).or_else(|_| fs::copy(GRADE, dir.path("grade")).map(drop)).unwrap();
        let mut rig = Self { dir, user, levels: Vec::new() };
        let works =
            |level: &Level| Ran::of(rig.grade(*level).args(["cases", "guard", "--isolation", level.name])).code == 0;
        rig.levels = CONTAINED
            .into_iter()
            .filter(|level| common::available(works(level), &format!("the level {}", level.name)))
            .collect();
        rig
    }

    /// A command run as the rig's user, who is first given everything in the test folder.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        if let Some(user) = self.user {
            let entries = walkdir::WalkDir::new(self.dir.path("")).into_iter().flatten();
            for entry in entries.filter(|entry| entry.path() != self.dir.path("grade")) {
                std::os::unix::fs::lchown(entry.path(), Some(user), Some(user)).ok();
            }
            command.uid(user).gid(user);
        }
        command
            .current_dir(self.dir.path(""))
            .env("GRADE_CACHE_DIR", &self.dir.cache)
            .env("TMPDIR", self.dir.path("tmp"));
        command.env_remove("GITHUB_ACTIONS");
        command
    }

    pub(crate) fn at(&self, level: Level, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.command(program);
        command.envs(level.landlock.map(|version| ("GRADE_LANDLOCK_ABI", version)));
        command
    }

    pub(crate) fn grade(&self, level: Level) -> Command {
        self.at(level, self.dir.path("grade"))
    }

    pub(crate) fn arguments(level: Level, submission: &str) -> [&str; 7] {
        [submission, "--problem=guard", "--jobs=1", "--format", "json", "--isolation", level.name]
    }

    pub(crate) fn result(&self, level: Level, submission: &str) -> Value {
        eprintln!("{submission} at {level:?} as {:?}", self.user);
        let result = Ran::of(self.grade(level).args(Self::arguments(level, submission))).result();
        assert_eq!(result["isolation"], level.name, "{result:#}");
        result
    }

    /// Builds `./NAME` from the body of a C function that returns whether it got through.
    pub(crate) fn build(&self, name: &str, body: &str) {
        let dir = self.dir.path("");
        let source = format!("#define DESK \"{}\"\n{PRELUDE}\nint attempt(void) {{ {body}; }}\n", dir.display());
        self.dir.write("attempt.c", source);
        let built = Ran::of(Command::new("cc").args(["-w", "-pthread", "attempt.c", "-o", name]).current_dir(dir));
        assert_eq!(built.code, 0, "{}", built.stderr);
    }

    /// What a shell line prints with no sandbox.
    pub(crate) fn unconfined(&self, line: &str) -> String {
        Ran::of(self.command("sh").args(["-c", line])).stdout
    }

    pub(crate) fn assert_blocked(&self, body: &str) {
        eprintln!("attempt: {body}");
        self.build("attempt", body);
        self.levels.iter().for_each(|level| assert_verdict(&self.result(*level, "attempt"), "AC", ""));
        assert_eq!(self.unconfined("./attempt"), "escaped\n", "the control failed");
    }

    /// Grades `./attempt` from a shell line, in which `GRADE` stands for the command.
    pub(crate) fn assert_blocked_within(&self, line: &str) {
        for level in &self.levels {
            let grade = format!("./grade {}", Self::arguments(*level, "attempt").join(" "));
            let ran = Ran::of(self.at(*level, "sh").args(["-c", &line.replace("GRADE", &grade)]));
            assert_eq!(ran.code, 0, "{level:?} {ran:#?}");
        }
        assert!(self.unconfined(&line.replace("GRADE", "./attempt")).contains("escaped"), "the control failed");
    }
}

/// A name for `prctl` that no other process has.
pub(crate) fn unique_name(dir: &TestDir) -> String {
    format!("g{}", dir.path("").file_name().unwrap().to_string_lossy())
}

/// The living processes with that name.
pub(crate) fn named(name: &str) -> Vec<String> {
    let has_name = |folder: &Path| {
        fs::read_to_string(folder.join("stat"))
            .is_ok_and(|stat| stat.contains(&format!("({name}) ")) && !stat.contains(") Z "))
    };
    let processes = fs::read_dir("/proc").unwrap().flatten().filter(|entry| has_name(&entry.path()));
    processes.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

#[track_caller]
pub(crate) fn eventually(what: &str, holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(15), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
