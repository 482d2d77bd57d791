use crate::{
    ADD_IN_C, add_problem, add_source, add_sum,
    common::{TestDir, assert_verdict},
    script,
};

#[test]
fn a_problem_is_graded_on_its_generators_and_verified_on_its_rejected_programs() {
    let dir = TestDir::new();
    add_sum(&dir, "boj/1000", "Sum");
    let problem = ["--problem", "judge/testcase/boj/1000"];
    assert_verdict(&dir.submit("sample.sh", script("echo 3"), &problem), "WA", "");
    assert_verdict(&dir.submit("right.sh", script("read a b; printf '%s \\n\\n' $((a + b))"), &problem), "AC", "");

    let verify = || dir.grade(["verify", "judge/testcase/boj/1000", "--quick"]);
    dir.write("judge/testcase/boj/1000/rejected_product.c", ADD_IN_C.replace('+', "*"));
    assert_eq!(verify().code, 0, "{:#?}", verify());
    dir.write("judge/testcase/boj/1000/rejected_product.c", ADD_IN_C);
    let unmet = verify();
    assert!(unmet.code != 0 && unmet.stdout.contains("rejected_product.c"), "{unmet:#?}");
}

#[test]
fn a_problem_may_have_no_input_and_a_checker() {
    let dir = TestDir::new();
    let checker = "#include <stdio.h>\nint main(int count, char **files) { return getc(fopen(files[2], \"r\")) % 2; }";
    let files = [("correct.c", "#include <stdio.h>\nint main() { puts(\"2\"); }"), ("checker.cpp", checker)];
    add_problem(&dir, "boj/1", "outputOnly: true\nisSpecialJudge: true", &files);
    for (digit, verdict) in [(8, "AC"), (7, "WA")] {
        let result = dir.submit("even.sh", script(&format!("echo {digit}")), &["--problem", "judge/testcase/boj/1"]);
        assert_verdict(&result, verdict, "");
    }
}

#[test]
fn a_checker_reads_the_output_and_the_answer_trimmed() {
    let dir = TestDir::new();
    let checker = r#"#include <stdio.h>
#include <string.h>
int differs(char *path) { char text[99] = ""; fread(text, 1, 98, fopen(path, "r")); return strcmp(text, "1\n\n 2"); }
int main(int count, char **files) { return differs(files[3]) ? 3 : differs(files[2]) != 0; }"#;
    let reference = "#include <stdio.h>\nint main() { puts(\"1 \\n\\n 2\"); }";
    add_problem(&dir, "boj/1", "outputOnly: true", &[("correct.c", reference), ("checker.cpp", checker)]);
    let problem = ["--problem", "judge/testcase/boj/1"];
    for (printed, verdict) in [(r"1\r\n \n 2 \n\n", "AC"), (r"1\n\n 2", "AC"), (r"1\n\n2\n", "WA")] {
        assert_verdict(&dir.submit("print.sh", script(&format!("printf '{printed}'")), &problem), verdict, "");
    }
}

#[test]
fn a_checker_that_expects_trimmed_outputs_is_not_exported() {
    let dir = TestDir::new();
    add_sum(&dir, "boj/1", "Sum");
    dir.write("judge/testcase/boj/1/checker.cpp", "int main() { return 0; }");
    for layout in ["plain", "icpc", "student"] {
        let refused = dir.grade(["export", "judge/testcase/boj/1", "--as", layout, "--out", "exported"]);
        assert!(refused.code == 2 && refused.stderr.contains("expects trimmed outputs"), "{refused:#?}");
        assert!(!refused.stderr.contains("--as"), "no other layout would do: {refused:#?}");
    }
}

#[test]
fn a_checker_that_rejects_the_reference_too_gives_no_verdict() {
    let dir = TestDir::new();
    add_sum(&dir, "boj/1", "Sum");
    dir.write("judge/testcase/boj/1/checker.cpp", "int main() { return 1; }");
    let result = dir.submit("three.sh", script("echo 3"), &["--problem", "judge/testcase/boj/1"]);
    assert_verdict(&result, "NG", "in doubt");
}

#[test]
fn a_problem_that_could_only_be_graded_wrongly_is_refused() {
    let dir = TestDir::new();
    let sample = [("sample_1.in", "1 2\n"), ("sample_1.out", "3\n")];
    add_problem(&dir, "boj/1", "", &sample);
    add_problem(&dir, "boj/2", "isSpecialJudge: true", &[sample[0], ("correct.c", ADD_IN_C)]);
    add_problem(&dir, "boj/3", "codes: 7", &[]);
    sample.iter().chain(&[("gen.py", "")]).for_each(|(name, text)| _ = dir.write(&format!("plain/{name}"), text));
    dir.write("three.sh", script("echo 3"));
    for (problem, parts) in [
        ("judge/testcase/boj/1", ["boj/1", "no reference"]),
        ("judge/testcase/boj/2", ["boj/2", "no checker"]),
        ("judge/testcase/boj/3", ["metadata.yaml", "codes"]),
        ("./plain", ["plain/gen.py", "not used"]),
    ] {
        dir.grade(["three.sh", "--problem", problem]).assert_refused(&parts);
    }
}

#[test]
fn each_solution_of_a_baekjoonhub_repository_meets_its_own_problem() {
    let dir = TestDir::new();
    add_sum(&dir, "boj/1000", "Sum");
    add_sum(&dir, "boj/1337", "Not the bundled one");
    add_problem(&dir, "boj/1001", "title: No reference", &[]);
    for (id, source) in
        [(1000, ADD_IN_C.replace('+', "*")), (1001, ADD_IN_C.into()), (1002, ADD_IN_C.into()), (1337, ADD_IN_C.into())]
    {
        dir.write(&format!("hub/백준/Bronze/{id}.\u{2005}A＋B/A＋B.c"), source);
    }
    dir.write("hub/boj/1337.c", ADD_IN_C);
    let before = dir.grade(["hub/백준"]);
    before.assert_refused(&["grade sources add boj https://"]);

    add_source(&dir);
    let report = dir.grade(["hub", "--format", "json"]).json();
    let outcome = |result: &serde_json::Value| format!("{} {}", result["problem"], result["verdict"]).replace('"', "");
    let outcomes: Vec<String> = report["results"].as_array().unwrap().iter().map(outcome).collect();
    assert_eq!(outcomes, ["boj/1337 AC", "boj/1000 WA", "boj/1337 AC"]);
    assert_eq!(report["unmatched"].as_array().unwrap().len(), 2, "{report:#}");
}

#[test]
fn an_accepted_solution_is_not_failed_on_the_word_of_one_reference() {
    let dir = TestDir::new();
    add_sum(&dir, "boj/1000", "Sum");
    add_source(&dir);
    let folder = "hub/백준/Bronze/1000.\u{2005}A＋B";
    let write_readme = |number: u32| {
        let text = format!("[link](https://www.acmicpc.net/problem/{number})\r\n\r\n### 성능 요약\r\n");
        dir.write(&format!("{folder}/README.md"), text);
    };
    let graded = |body: &str| {
        dir.write(&format!("{folder}/sum.sh"), script(body));
        let run = dir.grade(["hub", "--format", "json"]);
        (run.json()["results"][0].clone(), run.code)
    };
    let passes_only_the_sample = "echo 3";

    write_readme(1000);
    let (disputed, code) = graded(passes_only_the_sample);
    assert_verdict(&disputed, "NG", "either program may be the wrong one");
    assert!(code == 2 && disputed["score"].is_null() && disputed["failure"]["input"].is_string(), "{disputed:#}");
    assert_verdict(&graded("echo 4").0, "WA", "");
    assert_verdict(&graded("read a b; echo $((a + b)); [ $((a + b)) = 3 ]").0, "RE", "");

    write_readme(10000);
    assert_verdict(&graded(passes_only_the_sample).0, "WA", "");

    write_readme(1000);
    let (readme, moved) = (dir.path(&format!("{folder}/README.md")), dir.path("elsewhere.md"));
    std::fs::rename(&readme, &moved).unwrap();
    std::os::unix::fs::symlink(moved, &readme).unwrap();
    assert_verdict(&graded(passes_only_the_sample).0, "WA", "");
    std::fs::remove_file(readme).unwrap();

    write_readme(1000);
    dir.write("judge/testcase/boj/1000/correct_2.c", ADD_IN_C);
    assert_verdict(&graded(passes_only_the_sample).0, "WA", "");
}
