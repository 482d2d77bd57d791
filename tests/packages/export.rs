use crate::{
    common::{Desk, Ran, has},
    marked, script,
};
use std::process::Command;

const RIGHT: &str = "print(int(input()) * 2)\n";

/// The problem `twice`, in Python, which every judge runs. Its wrong submission fails from 3 up.
fn twice(more: &str) -> Desk {
    let desk = Desk::new();
    let yaml =
        format!("title: 'Twice: 100%'\nlimits: {{ time: 3s }}\ninput:\n  - {{ n: 1..4 }}\nsamples: ['2']\n{more}");
    desk.write("problems/twice/problem.yaml", yaml)
        .write("problems/twice/statement.md", "Print `2n`.\n")
        .write("problems/twice/reference.py", RIGHT)
        .write("problems/twice/submissions/wa/a.py", "print(min(int(input()), 2) * 2)\n")
        .write("problems/twice/submissions/re/a.py", "raise ValueError\n");
    desk
}

/// Exports `twice` as the package `p`, and has both `grade` and problemtools check its three labels.
#[track_caller]
fn export_and_verify(desk: &Desk) {
    let exported = desk.grade(["export", "twice", "--as", "icpc", "--out", "p"]);
    assert_eq!(exported.code, 0, "{exported:#?}");
    let verified = desk.grade(["verify", "p", "--strict"]);
    assert!(verified.code == 0 && verified.stdout.contains("3 checks passed"), "{verified:#?}");
    if has("verifyproblem") && has("pypy3") {
        let parts = ["--parts", "config", "data", "graders", "submissions"];
        let theirs = Ran::of(Command::new("verifyproblem").arg(desk.path("p")).args(parts));
        assert!(theirs.code == 0 && theirs.stdout.matches(" OK: ").count() == 3, "{theirs:#?}");
    }
}

#[test]
fn a_plain_folder_grades_as_the_problem_does() {
    let desk = Desk::new();
    assert_eq!(desk.grade(["export", "1337", "--out", "p"]).stdout, "Wrote 100 cases of 1337 to p\n");
    assert_eq!([desk.read("p/002.in"), desk.read("p/002.ans")], ["2\n", "0 \n2 1 \n"]);
    let listing = Ran::of(desk.command().current_dir(desk.path("p")).args(["cases", ".", "--format", "json"])).json();
    let original = desk.grade(["cases", "1337", "--format", "json"]).json();
    for key in ["cases", "time_ms", "memory_kib"] {
        assert_eq!(listing["problem"][key], original["problem"][key]);
    }
    assert_eq!(listing["cases"][99]["answer"], original["cases"][99]["answer"]);
    desk.grade(["export", "2444", "--out", "p"]).assert_refused(&["p exists already"]);
}

#[test]
fn each_comparison_carries_over() {
    if !has("python3") {
        return;
    }
    let outputs = ["echo \"$((n * 2)) \"", "echo \" $((n * 2))\"", "echo $((n * 2)).01"];
    for (compare, expected) in [
        ("exact", ["WA 0", "WA 0", "WA 0"]),
        ("lines", ["AC 100", "WA 0", "WA 0"]),
        ("tokens", ["AC 100", "AC 100", "WA 0"]),
        ("{ float: 0.1 }", ["AC 100", "AC 100", "AC 100"]),
    ] {
        let desk = twice(&format!("compare: {compare}"));
        export_and_verify(&desk);
        assert_eq!(outputs.map(|body| marked(&desk, &format!("read n; {body}"))), expected, "{compare}");
    }
}

#[test]
fn a_checker_and_an_interactor_become_validators() {
    if !has("python3") {
        return;
    }
    let number = "import sys\nn = int(open(sys.argv[1]).read())\n";
    for (role, judge) in [
        ("checker", "sys.exit(open(sys.argv[2]).read().strip() != str(2 * n))"),
        ("interactor", "print(n, flush=True)\nsys.exit(sys.stdin.readline().strip() != str(2 * n))"),
    ] {
        let desk = twice(&format!("compare: {{ {role}: judge.py }}"));
        desk.write("problems/twice/judge.py", format!("{number}{judge}\n"));
        desk.grade(["export", "twice", "--out", "p"]).assert_refused(&["--as icpc"]);
        assert!(!desk.path("p").exists());
        export_and_verify(&desk);
    }
}

#[test]
fn an_exported_checker_may_have_a_bom_and_its_crash_is_no_verdict() {
    if !has("python3") {
        return;
    }
    let desk = twice("compare: { checker: judge.py }");
    let judge = "\u{feff}import sys\r\nsys.exit(int(open(sys.argv[2]).read()) != int(open(sys.argv[3]).read()))\r\n";
    desk.write("problems/twice/judge.py", judge).grade(["export", "twice", "--as", "icpc", "--out", "p"]);
    let bodies = ["read n; echo $((n * 2))", "echo 0", "echo zero"];
    assert_eq!(bodies.map(|body| marked(&desk, body)), ["AC 100", "WA 0", "NG null"]);
}

#[test]
fn groups_keep_their_points_and_hidden_ones_stay_out_of_plain_folders() {
    if !has("python3") {
        return;
    }
    let desk = twice(
        "groups:\n  - { name: small, points: 30, with: { n: 1..2 } }\n  - { name: all of it, points: 70, hidden: true }",
    );
    export_and_verify(&desk);
    assert!(desk.path("p/submissions/partially_accepted/a.py").exists());
    assert_eq!(marked(&desk, "read n; echo $((n < 4 ? n * 2 : 0))"), "WA 30");

    assert!(desk.grade(["export", "twice", "--out", "open"]).stderr.contains("left out 4 hidden cases"));
    assert!(desk.path("open/1-small").exists() && !desk.path("open/2-all_of_it").exists());
    desk.grade(["export", "twice", "--out", "whole", "--hidden"]);
    assert_eq!(desk.read("whole/2-all_of_it/6.ans"), "8\n");
}

#[test]
fn a_zip_has_an_input_validator_that_knows_its_inputs() {
    if !has("python3") {
        return;
    }
    let desk = twice("");
    desk.grade(["export", "twice", "--as", "icpc", "--out", "made/twice.zip"]);
    assert_eq!(desk.submit("a.sh", script("read n; echo $((n * 2))"), &["-p", "made/twice.zip"])["verdict"], "AC");
    let file = std::fs::File::open(desk.path("made/twice.zip")).unwrap();
    zip::ZipArchive::new(file).unwrap().extract(desk.path("p")).unwrap();
    let validate = |input: &str| {
        let input = std::fs::File::open(desk.write("input", input).path("input")).unwrap();
        Ran::of(Command::new(desk.path("p/input_validators/known/main.py")).stdin(input)).code
    };
    assert_eq!(["4\n", "5\n", "4"].map(validate), [42, 43, 43]);
}
