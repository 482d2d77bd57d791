//! How long a user waits on a problem that is new to them, against the release in `GRADE_BENCH_OLD`.
//!
//! Each row that sums up is the median, over the problems, of the old release's wall time divided by this one's.

use crate::{
    course::programs::signed,
    harness::{Bench, Target, medians, peak_megabytes, run},
    peers,
    problems::Problem,
};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

const FIRST_VERDICT: &str = "A first verdict from an empty cache, for a program that fails a small input";
const PREPARING: &str = "Preparing in full";
/// A name, the suffixes of its sources, the tool that it needs, and the speed-up that is wanted for a right program.
const LANGUAGES: [(&str, &[&str], &str, f64); 4] = [
    ("PyPy", &["py"], "pypy3", 10.0),
    ("Ruby", &["rb"], "ruby", 5.0),
    ("C#", &["cs"], "mcs", 5.0),
    ("C++", &["cpp", "cc"], "c++", 2.0),
];
/// A command is stopped after this long, and counts as having taken it. A speed-up is then at least what is shown.
const PATIENCE: Duration = Duration::from_secs(40);
const ENDLESS: &str = "int main(void) { for (volatile int i = 0;; i = !i) {} }";

/// For each measure, the speed-up on each problem.
type SpeedUps = BTreeMap<String, Vec<f64>>;

pub(crate) fn measure(bench: &mut Bench) {
    if bench.old_grade().is_none() {
        return;
    }
    fs::create_dir_all(bench.path("pypy")).unwrap();
    fs::write(bench.path("pypy/grader.yaml"), "languages: { pypy: { extensions: [py] } }\n").unwrap();
    let public = Problem::public().unwrap_or_default();
    for (set, problems) in [("bundled", Problem::bundled()), ("public", public)] {
        let mut speed_ups = SpeedUps::new();
        for problem in problems.iter().filter(|problem| !asks_for_code(problem)) {
            measure_problem(bench, problem, &mut speed_ups);
        }
        let right = LANGUAGES.map(|(language, .., wanted)| (right_program(language), wanted));
        for (measure, wanted) in [(FIRST_VERDICT.into(), 5.0), (PREPARING.into(), 3.0)].into_iter().chain(right) {
            let Some(ratios) = speed_ups.get_mut(&measure) else { continue };
            ratios.sort_by(f64::total_cmp);
            let median = ratios[(ratios.len() - 1) / 2].midpoint(ratios[ratios.len() / 2]);
            let figures = format!("{} {set} problems, {:.1}x at the least", ratios.len(), ratios[0]);
            bench.row(&format!("**{measure}**"), &figures, median, "x", Target::AtLeast(wanted));
        }
    }
}

/// Such a problem rejects a whole program without running it.
fn asks_for_code(problem: &Problem) -> bool {
    let yaml = fs::read_to_string(problem.folder.join("problem.yaml")).unwrap_or_default();
    yaml.contains("unit_tests:") || yaml.lines().any(|line| line.starts_with("call:") || line.starts_with("class:"))
}

fn right_program(language: &str) -> String {
    format!("A right program in {language}, on a prepared problem")
}

fn measure_problem(bench: &mut Bench, problem: &Problem, speed_ups: &mut SpeedUps) {
    // The time of each release, where the command ends with the exit code that is due.
    let mut compare = |bench: &mut Bench, measure: &str, code: i32, arguments: &dyn Fn(&mut Command)| {
        let [old, new] = [bench.old_grade().unwrap(), bench.grade()].map(|mut grade| {
            arguments(&mut grade);
            timed(&mut grade, code)
        });
        let label = format!("{}: {measure}", problem.name);
        match old.zip(new) {
            Some((old, new)) => {
                bench.ratio(&label, old, new, Target::None);
                speed_ups.entry(measure.to_owned()).or_default().push(old.div_duration_f64(new));
            }
            None => println!("| {label} | left out: the old release took {old:?}, and this one {new:?} | | |"),
        }
        old.zip(new)
    };
    let submit = |grade: &mut Command, program: &Path| _ = grade.arg(program).arg("--problem").arg(&problem.folder);

    empty_caches(bench);
    let wrong = source(bench, "wrong.c", "#include <stdio.h>\nint main(void) { puts(\"no such answer\"); }");
    compare(bench, FIRST_VERDICT, 1, &|grade| submit(grade, &wrong));
    empty_caches(bench);
    let prepare = |grade: &mut Command| _ = grade.arg("show").arg(&problem.folder);
    let Some((old_time, time)) = compare(bench, PREPARING, 0, &prepare) else { return };
    bench.row(&format!("{}: seconds to prepare", problem.name), "", time.as_secs_f64(), " s", Target::AtMost(20.0));

    // If the old release was stopped, it would first have to finish preparing.
    for (language, suffixes, tool, _) in LANGUAGES.into_iter().filter(|_| old_time < PATIENCE) {
        let Some(program) = problem.right_in(suffixes).filter(|_| which::which(tool).is_ok()) else { continue };
        // A comment of its own keeps it from being found in the cache as the reference.
        let text = String::from_utf8_lossy(&fs::read(program).unwrap()).into_owned();
        let text = if suffixes[0] == "rb" { text + "\n# copy\n" } else { signed(&text, suffixes[0], "copy") };
        let program = source(bench, &format!("right.{}", suffixes[0]), &text);
        let settings = bench.path("pypy");
        compare(bench, &right_program(language), 0, &|grade| {
            submit(grade.current_dir(&settings).env("GRADE_CONFIG", settings.join("grader.yaml")), &program);
        });
    }
    endless_loop(bench, problem);
    beside_oj(bench, problem);
    own_memory(bench, problem);
}

/// None unless the command exits with `code`, or has to be stopped.
fn timed(command: &mut Command, code: i32) -> Option<Duration> {
    let began = Instant::now();
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    while began.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait().unwrap() {
            return (status.code() == Some(code)).then(|| began.elapsed());
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    Some(PATIENCE)
}

fn empty_caches(bench: &Bench) {
    ["cache", "old-cache"].iter().for_each(|cache| drop(fs::remove_dir_all(bench.path(cache))));
}

fn source(bench: &Bench, name: &str, text: &str) -> PathBuf {
    fs::write(bench.path(name), text).unwrap();
    bench.path(name)
}

/// Compiling and the explanation are included.
fn endless_loop(bench: &mut Bench, problem: &Problem) {
    let mut grade = bench.grade();
    grade.arg(source(bench, "endless.c", ENDLESS)).arg("--problem").arg(&problem.folder).args(["--format", "json"]);
    let began = Instant::now();
    let output = grade.stdout(Stdio::piped()).output().unwrap();
    let time = began.elapsed();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["results"][0]["verdict"], "TLE", "{report:#}");
    let limit = Duration::from_millis(report["problems"][0]["time_ms"].as_u64().unwrap());
    bench.ratio(&format!("{}: an endless loop in C / its time limit", problem.name), time, limit, Target::AtMost(2.5));
}

/// Both run one prebuilt binary on the cases that `grade` has chosen. `oj test` has no sandbox.
fn beside_oj(bench: &mut Bench, problem: &Problem) {
    let (Ok(oj), Some(program)) = (which::which("oj"), problem.right_in(&["cpp", "cc", "c"])) else { return };
    let binary = bench.path("right.exe");
    let compiler = if program.extension().unwrap() == "c" { "cc" } else { "c++" };
    let cases = bench.path(&format!("exported/{}", problem.name));
    let mut export = bench.grade();
    export.arg("export").arg(&problem.folder).args(["--as", "plain", "--hidden", "--out"]).arg(&cases);
    let mut compile = Command::new(compiler);
    compile.args(["-O2", "-w"]).arg(program).arg("-o").arg(&binary).arg("-lm");
    if timed(&mut compile, 0).and_then(|_| timed(&mut export, 0)).is_none() {
        return println!("| {}: `oj test` / `grade` | left out: its cases are no plain files | | |", problem.name);
    }
    let flat = bench.path("oj-cases");
    fs::remove_dir_all(&flat).ok();
    fs::create_dir(&flat).unwrap();
    let files = walkdir::WalkDir::new(&cases).into_iter().map(|entry| entry.unwrap().into_path());
    for (number, input) in files.filter(|path| path.extension().is_some_and(|suffix| suffix == "in")).enumerate() {
        let answer = ["out", "ans"].map(|suffix| input.with_extension(suffix)).into_iter().find(|path| path.exists());
        fs::rename(answer.unwrap(), flat.join(format!("{number}.out"))).unwrap();
        fs::rename(&input, flat.join(format!("{number}.in"))).unwrap();
    }
    // It may reject what a tolerance or a rule on whitespace accepts, and runs every case all the same.
    let theirs = || _ = peers::oj_test(bench, &oj, &binary, &flat).status().unwrap();
    let ours = || _ = bench.grade().arg(&binary).arg("--problem").arg(&problem.folder).arg("--all").status().unwrap();
    let [theirs, ours] = medians(1, [&theirs, &ours]);
    bench.ratio(&format!("{}: `oj test` / `grade`", problem.name), theirs, ours, Target::None);
}

/// The target holds for a problem whose inputs are all small.
fn own_memory(bench: &mut Bench, problem: &Problem) {
    let listing = bench.path("listing");
    run(bench.grade().args(["cases", "--hidden"]).arg(&problem.folder).stdout(fs::File::create(&listing).unwrap()));
    let megabytes = listing.metadata().unwrap().len() as f64 / f64::from(1 << 20);
    if megabytes < 5.0 {
        fs::remove_dir_all(bench.path("cache")).ok();
        let peak = peak_megabytes(bench.grade().arg("show").arg(&problem.folder));
        let label = format!("{}: peak memory of `grade` itself while preparing", problem.name);
        bench.row(&label, &format!("{megabytes:.1} MB of cases"), peak, " MB", Target::AtMost(100.0));
    }
}
