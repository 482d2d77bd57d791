//! Hidden tests stay out of all that a student receives.

use crate::{common::TestDir, icpc_package, package, run, script};

const CASES: &[(&str, &str, &str)] = &[("sample/1", "1 2", "3"), ("secret/1", "40404 1", "40405")];

fn contents(dir: &TestDir, folder: &str) -> String {
    let files = walkdir::WalkDir::new(dir.path(folder)).into_iter().map(Result::unwrap);
    let files = files.filter(|entry| entry.file_type().is_file()).map(|entry| std::fs::read(entry.path()).unwrap());
    files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect()
}

#[test]
fn a_package_s_secret_cases_are_shown_only_to_whoever_runs_it_at_a_terminal() {
    let plain = icpc_package("", CASES, &[]);
    std::fs::remove_file(plain.path("p/problem.yaml")).unwrap();
    for dir in [icpc_package("", CASES, &[]), icpc_package("type: scoring", CASES, &[]), plain] {
        let printing = |number: u8| format!("#include <stdio.h>\nint main() {{ puts(\"{number}\"); }}\n");
        dir.write("class/first.c", printing(3)).write("class/second.c", printing(0));
        dir.grade(["batch", "class", "-p", "./p", "--out", "out"]);
        let feedback = contents(&dir, "out/feedback");
        assert!(!feedback.contains("40404") && feedback.contains("hidden") && feedback.contains("1 2"), "{feedback}");
        for format in ["gradescope", "github", "markdown", "junit", "tap"] {
            let ran = dir.grade(["class/first.c", "-p", "./p", "--format", format]);
            assert!(ran.code == 1 && !ran.stdout.contains("40404"), "{ran:#?}");
        }
        assert_eq!(run(&dir, "echo 3", &[]).result()["failure"]["input"], "40404 1\n");
    }
}

#[test]
fn saved_results_pass_a_secret_case_on_no_further_than_the_run_would() {
    for dir in [icpc_package("", CASES, &[]), icpc_package("type: scoring", CASES, &[])] {
        dir.write("secret.json", run(&dir, "echo 3", &[]).stdout);
        dir.write("sample.json", run(&dir, "echo 0", &[]).stdout);
        let report = |file: &str, format: &str| dir.grade(["report", file, "--format", format]).stdout;
        for format in ["gradescope", "github", "markdown", "junit", "tap"] {
            let text = report("secret.json", format);
            assert!(text.contains("hidden") && !text.contains("4040"), "{text}");
            assert!(report("sample.json", format).contains("1 2"), "{format}");
        }
        assert!(report("secret.json", "human").contains("40404"));
    }
}

#[test]
fn a_provided_folder_passes_on_no_hidden_test_and_no_solution() {
    let groups = "groups:\n  - { name: open, points: 1, tests: ['1'] }\n  \
        - { name: closed, points: 1, hidden: true, tests: [{ file: data/*.in }, '60606'] }\n";
    let dir = package(&[
        ("problem.yaml", &format!("provide: [.]\n{groups}")),
        ("reference.sh", &script("cat # unshown")),
        ("data/a.in", "40404\n"),
        ("data/a.ans", "40404\n"),
        ("data/words.txt", "wanted\n"),
    ]);
    let seen = run(&dir, "cat data/* problem.yaml \"$(dirname \"$0\")\"/data/*; true", &[]).stdout;
    let exported = dir.grade(["export", "./p", "--as", "student", "--out", "out"]);
    assert!(exported.code == 0 && exported.stderr.contains("data/a.in"), "{exported:#?}");
    for text in [seen, contents(&dir, "out")] {
        assert!(text.contains("wanted") && ["40404", "60606", "unshown"].iter().all(|s| !text.contains(s)), "{text}");
    }

    dir.write("p/data/copy.txt", "40404\n");
    dir.grade(["export", "./p", "--as", "student", "--out", "other"]).assert_refused(&["copy.txt", "hidden"]);
    let icpc = icpc_package("", CASES, &[("attachments/big.in", "40404 1\n")]);
    icpc.grade(["export", "./p", "--as", "student", "--out", "out"]).assert_refused(&["big.in", "hidden"]);
}
