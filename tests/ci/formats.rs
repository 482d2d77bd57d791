use crate::{
    BROKEN, ECHO, ONES, Ran,
    common::{self, TestDir},
    desk_with_problems, saved, tool,
};
use serde_json::{Value, json};
use std::{collections::HashSet, process::Command};

/// Text that has a special meaning in one format or another.
const AWKWARD: &str =
    "::error::x ##[error]y # TODO <b>&]]> `a` ``` | \\| [l](u) %0A,\x1b[2J\0\u{9b}\u{ffff}\r\n::warning::z";

/// One each of AC, WA, CE and NG, and a file that matches no problem.
fn mixed_dir() -> TestDir {
    let dir = desk_with_problems();
    dir.write("s/echo/a.c", ECHO).write("s/echo/b.c", ONES).write("s/echo/c.c", BROKEN).write("s/stray.c", ECHO);
    dir.write("s/echo/d.exe", b"\xca\xfe\xba\xbe\0\0\0\x3d");
    dir
}

/// Saves as `run.json` a real failure `count` times over, with `AWKWARD` in all that a student controls.
fn awkward_dir(count: usize) -> TestDir {
    let dir = desk_with_problems();
    let bytes: String = AWKWARD.bytes().map(|byte| format!("{byte},")).collect();
    let source =
        format!("#include <stdio.h>\nchar t[] = {{{bytes}}};\nint main() {{ fwrite(t, 1, sizeof t, stdout); }}\n");
    let mut report = dir.write("echo.c", source).grade(["echo.c", "--format=json"]).json();
    let mut result = report["results"][0].clone();
    result["submission"] = AWKWARD.into();
    result["notes"] = json!([AWKWARD]);
    result["failure"]["log"] = format!("{AWKWARD}\n{}", format!("{}\n", "<".repeat(150)).repeat(18)).into();
    report["results"] = vec![result; count].into();
    report["unmatched"] = json!([AWKWARD]);
    dir.write("run.json", report.to_string());
    dir
}

/// What other programs' parsers read in a file. None when those parsers are not installed.
fn read_outside(dir: &TestDir, file: &str) -> Option<Value> {
    // The Python of the environment that they were installed in, wherever on PATH that is.
    let beside = which::which("junitparser").ok().map(|script| script.with_file_name("python3"));
    let python = beside.filter(|python| python.exists()).unwrap_or("python3".into());
    let imports = Command::new(&python).args(["-c", "import junitparser, markdown_it"]).output();
    let [python, reader] = [python, common::repository("tests/ci/read.py")].map(|path| path.display().to_string());
    common::available(imports.is_ok_and(|output| output.status.success()), "junitparser or markdown-it-py")
        .then(|| serde_json::from_str(&tool(dir, &python, &[&reader, file])).unwrap())
}

/// The lines that GitHub's runner would obey.
fn commands(log: &str) -> Vec<&str> {
    log.split(['\n', '\r']).filter(|line| line.trim_start().starts_with("::") || line.contains("##[")).collect()
}

#[test]
fn junit_tells_the_students_faults_from_ours() {
    let dir = mixed_dir();
    dir.grade(["s", "--report=junit=out.xml"]);
    let Some(cases) = read_outside(&dir, "out.xml") else { return };
    let cases = cases.as_array().unwrap();
    let results: Value = cases.iter().map(|case| case["results"].clone()).collect();
    assert_eq!(results, json!([[], ["Failure"], ["Failure"], ["Error"], ["Skipped"]]));
    assert!(cases.iter().all(|case| case["time"].is_number()) && cases[0]["class"] == "grade.echo");
}

#[test]
fn prove_reads_the_tap_and_no_name_is_a_directive() {
    if !common::has("prove") {
        return;
    }
    let prove = |dir: &TestDir| Ran::of(Command::new("prove").args(["--exec", "cat"]).arg(dir.path("out.tap")));
    let dir = mixed_dir();
    dir.grade(["s/echo/a.c", "--report=tap=out.tap"]);
    assert_eq!(prove(&dir).code, 0);
    dir.grade(["s", "--report=tap=out.tap"]);
    let said = prove(&dir).stdout;
    assert!(said.contains("Tests: 5 Failed: 3") && !said.contains("Parse errors"), "{said}");

    let dir = awkward_dir(2);
    dir.grade(["report", "run.json", "--report=tap=out.tap"]);
    let said = prove(&dir).stdout;
    assert!(said.contains("Tests: 3 Failed: 2") && !said.contains("Parse errors"), "{said}");
}

#[test]
fn inside_actions_failures_are_annotated_unasked() {
    let dir = mixed_dir();
    let run = |flags: &[&str]| {
        let mut command = dir.command();
        command.current_dir(dir.path("s/echo")).env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", dir.path(""));
        Ran::of(command.env("GITHUB_STEP_SUMMARY", dir.path("summary.md")).args(["a.c", "b.c", "c.c"]).args(flags))
    };
    dir.write("grader.yaml", "").write("summary.md", "Earlier.\n");
    let ran = run(&[]);
    let annotations = commands(&ran.stdout);
    assert_eq!(annotations.len(), 2, "{ran:#?}");
    assert!(annotations[0].starts_with("::error file=s/echo/b.c,line=1,title=Wrong answer on echo::"), "{ran:#?}");
    assert!(annotations[1].starts_with("::error file=s/echo/c.c,line=3,col=10,title=Compile error"), "{ran:#?}");
    assert!(dir.read("summary.md").starts_with("Earlier.\n## 3 results: 1 AC, 1 WA, 1 CE\n"));

    let as_json = run(&["--format=json"]);
    assert_eq!((as_json.json()["format"].as_u64(), commands(&as_json.stderr).len()), (Some(1), 2));
    let asked = run(&["--format=github"]);
    assert_eq!((commands(&asked.stdout).len(), commands(&asked.stderr).len()), (2, 0));
}

#[test]
fn a_students_text_is_never_a_command_or_markup() {
    for count in [1, 2] {
        let dir = awkward_dir(count);
        for format in ["human", "json", "junit", "markdown", "tap", "gradescope", "github"] {
            let out = dir.grade(["report", "run.json", "--format", format]).stdout;
            assert!(!out.contains(|character: char| character.is_control() && character != '\n'), "{format}: {out:?}");
            assert_eq!(commands(&out).len(), if format == "github" { count + 1 } else { 0 }, "{format}: {out}");
            assert!(!out.contains("##["), "{format}: {out}");
        }
        let again = dir.grade(["report", "run.json", "--format=json", "--report=markdown=out.md"]);
        assert_eq!(again.json(), saved(&dir, "run.json"));
        let Some(page) = read_outside(&dir, "out.md") else { continue };
        assert_eq!((&page["kinds"]["td_open"], &page["kinds"]["fence"]), (&json!(8 * count), &json!(count)));
        for markup in ["html_inline", "html_block", "link_open", "image"] {
            assert_eq!(page["kinds"].get(markup), None, "{}", dir.read("out.md"));
        }
        assert!(page["code"][1].as_str().unwrap().contains("<b>&]]> `a` ``` | "), "{page}");
    }
}

#[test]
fn two_thousand_failures_stay_within_each_platforms_limits() {
    let dir = awkward_dir(2000);
    let mut command = dir.command();
    dir.write("summary.md", "\n".repeat(900_000));
    command.env("GITHUB_STEP_SUMMARY", dir.path("summary.md"));
    let ran = Ran::of(command.args(["report", "run.json", "--format=github", "--report=junit=out.xml"]));

    let errors: Vec<&str> = ran.stdout.lines().filter(|line| line.starts_with("::error ")).collect();
    assert_eq!((errors.len(), errors[9].contains("1991 more errors")), (10, true));
    assert!(errors.iter().all(|line| line.splitn(3, "::").last().unwrap().chars().count() <= 4096));
    let summary = dir.read("summary.md");
    assert!(summary.len() <= 1 << 20 && summary.contains("There is no room for"));
    let xml = dir.read("out.xml");
    assert!((16_000_000..30_000_000).contains(&xml.len()), "{}", xml.len());
    let Some(cases) = read_outside(&dir, "out.xml") else { return };
    let names: HashSet<String> =
        cases.as_array().unwrap().iter().map(|case| format!("{} {}", case["class"], case["name"])).collect();
    assert_eq!(names.len(), 2001);
}

#[test]
fn gradescope_counts_each_problem_once_and_gives_no_zero_for_our_faults() {
    let dir = mixed_dir();
    let results = |paths: &[&str]| dir.grade(paths.iter().chain(&["--format=gradescope"])).json();
    let wrong = results(&["s/echo/b.c"]);
    assert_eq!((&wrong["score"], &wrong["output_format"]), (&json!(0), &json!("text")));
    assert!(wrong["tests"][0]["status"] == "failed" && wrong["tests"][0]["output"].to_string().contains("input: 2"));

    dir.write("s/echo/a2.c", ECHO).write("s/copy.c", ECHO);
    let many = results(&["s"]);
    assert_eq!((&many["score"], many["tests"].as_array().unwrap().len()), (&json!(200), 2));
    let unsure = results(&["s/echo/b.c", "s/echo/d.exe"]);
    assert_eq!((unsure.get("score"), unsure["tests"][0].get("score")), (None, None));
}

#[test]
fn every_report_is_written_when_grading_fails_and_says_why() {
    let dir = TestDir::new();
    let formats = ["json", "junit", "github", "markdown", "tap", "gradescope"];
    let reports = formats.map(|format| format!("--report={format}=out/{format}"));
    let ran =
        dir.write("a.c", ECHO).grade(["a.c", "--problem=absent"].into_iter().chain(reports.iter().map(|flag| &**flag)));
    assert_eq!(ran.code, 2);
    for format in formats {
        assert!(dir.read(&format!("out/{format}")).contains("there is no problem"), "{format}");
    }
    assert_eq!(saved(&dir, "out/gradescope").get("score"), None);
    dir.grade(["report", "out/json"]).assert_refused(&["there is no problem"]);
}
