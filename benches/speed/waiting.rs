//! How long a user waits on a problem that is new to them, against the release in `GRADE_BENCH_OLD`.
//!
//! Each row that sums up is the median, over the problems, of the old release's wall time divided by this one's. Its
//! ceiling is the old time divided by that of the work which no grader can leave out: compiling once, and running the
//! program once on each case, on all cores and with no sandbox.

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
const BESIDE_OJ: &str = "`oj test` / `grade`, with one executable on the same cases";
const BINARY: &str = "right.exe";
const CASES: &str = "cases";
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

/// For each measure, a ratio on each problem.
type Ratios = BTreeMap<String, Vec<f64>>;

pub(crate) fn measure(bench: &mut Bench) {
    if bench.old_grade().is_none() {
        return;
    }
    fs::create_dir_all(bench.path("pypy")).unwrap();
    fs::write(bench.path("pypy/grader.yaml"), "languages: { pypy: { extensions: [py] } }\n").unwrap();
    let public = Problem::public().unwrap_or_default();
    for (set, problems) in [("bundled", Problem::bundled()), ("public", public)] {
        let mut ratios = Ratios::new();
        for problem in problems.iter().filter(|problem| !asks_for_code(problem)) {
            measure_problem(bench, problem, &mut ratios);
        }
        let right = LANGUAGES.map(|(language, .., wanted)| (right_program(language), wanted));
        let wanted = [(FIRST_VERDICT.into(), 5.0), (PREPARING.into(), 3.0)].into_iter().chain(right);
        let rows = wanted.flat_map(|(measure, least)| {
            let ceiling = ceiling_of(&measure);
            [(measure, Target::AtLeast(least)), (ceiling, Target::None)]
        });
        for (measure, target) in rows.chain([(BESIDE_OJ.into(), Target::None)]) {
            let Some(ratios) = ratios.get_mut(&measure) else { continue };
            ratios.sort_by(f64::total_cmp);
            let median = ratios[(ratios.len() - 1) / 2].midpoint(ratios[ratios.len() / 2]);
            let figures = format!("{} {set} problems, {:.1}x at the least", ratios.len(), ratios[0]);
            bench.row(&format!("**{measure}**"), &figures, median, "x", target);
        }
    }
}

fn ceiling_of(measure: &str) -> String {
    format!("{measure}: ceiling")
}

/// Such a problem rejects a whole program without running it.
fn asks_for_code(problem: &Problem) -> bool {
    let yaml = fs::read_to_string(problem.folder.join("problem.yaml")).unwrap_or_default();
    yaml.contains("unit_tests:") || yaml.lines().any(|line| line.starts_with("call:") || line.starts_with("class:"))
}

fn right_program(language: &str) -> String {
    format!("A right program in {language}, on a prepared problem")
}

fn measure_problem(bench: &mut Bench, problem: &Problem, ratios: &mut Ratios) {
    let mut record = |bench: &mut Bench, measure: &str, slower: Duration, faster: Duration| {
        bench.ratio(&format!("{}: {measure}", problem.name), slower, faster, Target::None);
        ratios.entry(measure.to_owned()).or_default().push(slower.div_duration_f64(faster));
    };
    // The old release's time and this one's, where both end with the exit code that is due.
    let both = |bench: &Bench, measure: &str, code: i32, arguments: &dyn Fn(&mut Command)| {
        let [old, new] = [bench.old_grade().unwrap(), bench.grade()].map(|mut grade| {
            arguments(&mut grade);
            timed(&mut grade, code)
        });
        if old.is_none() || new.is_none() {
            println!(
                "| {}: {measure} | left out: the old release took {old:?}, and this one {new:?} | | |",
                problem.name
            );
        }
        old.zip(new)
    };
    let submit = |grade: &mut Command, program: &Path| _ = grade.arg(program).arg("--problem").arg(&problem.folder);

    empty_caches(bench);
    let wrong = source(bench, "wrong.c", "#include <stdio.h>\nint main(void) { puts(\"no such answer\"); }");
    let first_verdict = both(bench, FIRST_VERDICT, 1, &|grade| submit(grade, &wrong));
    empty_caches(bench);
    let prepare = |grade: &mut Command| _ = grade.arg("show").arg(&problem.folder);
    let Some((old_time, time)) = both(bench, PREPARING, 0, &prepare) else { return };
    record(bench, PREPARING, old_time, time);
    bench.row(&format!("{}: seconds to prepare", problem.name), "", time.as_secs_f64(), " s", Target::AtMost(20.0));

    let inputs = exported_inputs(bench, problem);
    let bare = |bench: &Bench, program: &Path| Bare::measure(bench, program, inputs.as_ref()?);
    let reference =
        ["cpp", "c"].iter().find_map(|suffix| bare(bench, &problem.folder.join(format!("reference.{suffix}"))));
    reference.inspect(|bare| record(bench, &ceiling_of(PREPARING), old_time, bare.compiling + bare.running));
    if let Some((old, new)) = first_verdict {
        record(bench, FIRST_VERDICT, old, new);
        reference.inspect(|bare| record(bench, &ceiling_of(FIRST_VERDICT), old, bare.compiling));
    }

    // If the old release was stopped, it would first have to finish preparing.
    for (language, suffixes, tool, _) in LANGUAGES.into_iter().filter(|_| old_time < PATIENCE) {
        let Some(program) = problem.right_in(suffixes).filter(|_| which::which(tool).is_ok()) else { continue };
        // A comment of its own keeps it from being found in the cache as the reference.
        let text = String::from_utf8_lossy(&fs::read(program).unwrap()).into_owned();
        let text = if suffixes[0] == "rb" { text + "\n# copy\n" } else { signed(&text, suffixes[0], "copy") };
        let program = source(bench, &format!("right.{}", suffixes[0]), &text);
        let (measure, settings) = (right_program(language), bench.path("pypy"));
        let times = both(bench, &measure, 0, &|grade| {
            submit(grade.current_dir(&settings).env("GRADE_CONFIG", settings.join("grader.yaml")), &program);
        });
        let Some((old, new)) = times else { continue };
        record(bench, &measure, old, new);
        let Some(bare) = bare(bench, &program) else { continue };
        record(bench, &ceiling_of(&measure), old, bare.compiling + bare.running);
        if let Some([theirs, ours]) = beside_oj(bench, problem) {
            record(bench, BESIDE_OJ, theirs, ours);
        }
    }
    endless_loop(bench, problem);
    own_memory(bench, problem);
}

/// The times that a C or C++ program takes with no grader.
#[derive(Clone, Copy)]
struct Bare {
    compiling: Duration,
    running: Duration,
}

impl Bare {
    /// Leaves the executable at `BINARY`. None for a program in any other language.
    fn measure(bench: &Bench, program: &Path, inputs: &[PathBuf]) -> Option<Self> {
        let compiler = match program.extension()?.to_str()? {
            "c" => "cc",
            "cpp" => "c++",
            _ => return None,
        };
        let (mut compile, binary) = (Command::new(compiler), bench.path(BINARY));
        let compiling =
            timed(compile.args(["-O2", "-w", "-static"]).arg(program).arg("-o").arg(&binary).arg("-lm"), 0)?;
        let [running] = medians(1, [&|| bench.bare_loop(&[&binary], inputs)]);
        Some(Self { compiling, running })
    }
}

/// Writes the cases to `CASES`, as `N.in` and `N.out`. None if they are no plain files.
fn exported_inputs(bench: &Bench, problem: &Problem) -> Option<Vec<PathBuf>> {
    let (exported, flat) = (bench.path("exported"), bench.path(CASES));
    [&exported, &flat].iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
    timed(
        bench.grade().arg("export").arg(&problem.folder).args(["--as", "plain", "--hidden", "--out"]).arg(&exported),
        0,
    )?;
    fs::create_dir(&flat).unwrap();
    let files = walkdir::WalkDir::new(&exported).into_iter().map(|entry| entry.unwrap().into_path());
    let inputs: Vec<PathBuf> = files.filter(|path| path.extension().is_some_and(|suffix| suffix == "in")).collect();
    let rename = |(number, input): (usize, &PathBuf)| {
        let moved = flat.join(format!("{number}.in"));
        fs::rename(input.with_extension("ans"), moved.with_extension("out")).unwrap();
        fs::rename(input, &moved).unwrap();
        moved
    };
    Some(inputs.iter().enumerate().map(rename).collect())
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

/// The times of `oj test`, which has no sandbox, and of `grade`. Both run `BINARY` on the cases that `grade` has chosen.
fn beside_oj(bench: &Bench, problem: &Problem) -> Option<[Duration; 2]> {
    let (oj, binary) = (which::which("oj").ok()?, bench.path(BINARY));
    // It may reject what a tolerance or a rule on whitespace accepts, and runs every case all the same.
    let theirs = || _ = peers::oj_test(bench, &oj, &binary, &bench.path(CASES)).status().unwrap();
    let ours = || _ = bench.grade().arg(&binary).arg("--problem").arg(&problem.folder).arg("--all").status().unwrap();
    Some(medians(1, [&theirs, &ours]))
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
