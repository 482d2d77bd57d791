//! Timing, the bare loop that `grade` is measured against, and the table of results.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Command, ExitCode, Stdio},
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::{Duration, Instant},
};

pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[derive(Clone, Copy)]
pub(crate) enum Target {
    AtMost(f64),
    AtLeast(f64),
    None,
}

/// A folder to work in, with a cache of its own.
pub(crate) struct Bench {
    folder: tempfile::TempDir,
    pub jobs: usize,
    missed: usize,
}

impl Bench {
    pub(crate) fn new() -> Self {
        let jobs = thread::available_parallelism().map_or(1, usize::from);
        Self { folder: tempfile::tempdir().unwrap(), jobs, missed: 0 }
    }

    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    /// The release binary or the one that `GRADE_BENCH_NEW` names, in the bench's folder, with its output discarded.
    pub(crate) fn grade(&self) -> Command {
        let binary = std::env::var_os("GRADE_BENCH_NEW").unwrap_or(env!("CARGO_BIN_EXE_grade").into());
        let mut command = Command::new(std::path::absolute(binary).unwrap());
        command.current_dir(self.folder.path()).env("GRADE_CACHE_DIR", self.path("cache")).stdout(Stdio::null());
        command
    }

    /// The same for the release that `GRADE_BENCH_OLD` names, with a cache of its own.
    pub(crate) fn old_grade(&self) -> Option<Command> {
        let Some(binary) = std::env::var_os("GRADE_BENCH_OLD") else {
            eprintln!("skipped the comparison with an older release: GRADE_BENCH_OLD names no binary");
            return None;
        };
        let mut command = Command::new(std::path::absolute(binary).unwrap());
        command.current_dir(self.folder.path()).env("GRADE_CACHE_DIR", self.path("old-cache")).stdout(Stdio::null());
        Some(command)
    }

    /// Writes a problem's cases as `ID/N.in` and `ID/N.out`, and returns the inputs' paths.
    pub(crate) fn case_files(&self, problem: &str) -> Vec<PathBuf> {
        let listing =
            self.grade().args(["cases", problem, "--format", "json"]).stdout(Stdio::piped()).output().unwrap();
        let listing: serde_json::Value = serde_json::from_slice(&listing.stdout).unwrap();
        fs::create_dir_all(self.path(problem)).unwrap();
        let write = |case: &serde_json::Value| {
            let input = self.path(&format!("{problem}/{}.in", case["case"]));
            fs::write(&input, case["input"].as_str().unwrap()).unwrap();
            fs::write(input.with_extension("out"), case["answer"].as_str().unwrap()).unwrap();
            input
        };
        listing["cases"].as_array().unwrap().iter().map(write).collect()
    }

    /// Calls `work` once for each item, on as many threads as `grade` has jobs.
    pub(crate) fn in_parallel<T: Sync>(&self, items: &[T], work: impl Fn(&T) + Sync) {
        let next = AtomicUsize::new(0);
        let worker = || std::iter::from_fn(|| items.get(next.fetch_add(1, Ordering::Relaxed))).for_each(&work);
        thread::scope(|scope| (0..self.jobs).for_each(|_| drop(scope.spawn(worker))));
    }

    /// Starts a command once per input and throws its output away: no sandbox, no limits, no
    /// comparison. Given a full path, the standard library does this with `posix_spawn`.
    pub(crate) fn bare_loop(&self, command: &[&Path], inputs: &[PathBuf]) {
        let null = File::options().write(true).open(if cfg!(windows) { "NUL" } else { "/dev/null" }).unwrap();
        self.in_parallel(inputs, |input| {
            // Cargo's environment has library paths that would slow every start.
            let mut process = Command::new(command[0]);
            process.args(&command[1..]).env_clear().stdin(File::open(input).unwrap()).stdout(null.try_clone().unwrap());
            run(&mut process);
        });
    }

    pub(crate) fn heading(&self, topic: &str) {
        println!("\n### {topic}, {} jobs\n\n| Measure | Figures | Result | Target |\n|---|---|---|---|", self.jobs);
    }

    pub(crate) fn row(&mut self, measure: &str, figures: &str, result: f64, unit: &str, target: Target) {
        let (wanted, met) = match target {
            Target::AtMost(most) => (format!("at most {most}{unit}"), result <= most),
            Target::AtLeast(least) => (format!("at least {least}{unit}"), result >= least),
            Target::None => (String::new(), true),
        };
        self.missed += usize::from(!met);
        println!("| {measure} | {figures} | {result:.2}{unit} | {wanted}{} |", if met { "" } else { ": MISSED" });
    }

    /// A row whose result is `numerator / denominator`.
    pub(crate) fn ratio(&mut self, measure: &str, numerator: Duration, denominator: Duration, target: Target) {
        let figures = format!("{:.3} s / {:.3} s", numerator.as_secs_f64(), denominator.as_secs_f64());
        self.row(measure, &figures, numerator.div_duration_f64(denominator), "x", target);
    }

    pub(crate) fn finish(self) -> ExitCode {
        if self.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

/// Runs a command that has to succeed.
#[track_caller]
pub(crate) fn run(command: &mut Command) {
    let status = command.status().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(status.success(), "{command:?}: {status}");
}

/// Each contender's median wall time. They take turns, so that drift touches all alike.
pub(crate) fn medians<const N: usize>(rounds: usize, contenders: [&dyn Fn(); N]) -> [Duration; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (contender, times) in contenders.iter().zip(&mut times) {
            let began = Instant::now();
            contender();
            times.push(began.elapsed());
        }
    }
    times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    })
}

/// The peak resident megabytes of the command's own process, without its children. Linux only.
pub(crate) fn peak_megabytes(command: &mut Command) -> f64 {
    let mut child = command.spawn().unwrap();
    let mut peak_kib = None;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let now = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok());
        peak_kib = now.or(peak_kib);
        thread::sleep(Duration::from_millis(1));
    }
    assert!(child.wait().unwrap().success(), "{command:?} failed");
    peak_kib.expect("/proc tells a process's peak memory") / 1024.0
}
