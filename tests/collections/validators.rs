use crate::{
    TESTLIB, add_problem, add_source,
    common::{TestDir, assert_verdict, has},
    script, validator,
};
use serde_json::Value;

const READ_LIST: &str = r#"int n = inf.readInt(1, 3000, "n"); inf.readEoln();
    for (int i = 0; i < n; i++) { if (i) inf.readSpace(); inf.readInt(0, 1000000000, "a"); }
    inf.readEoln();"#;
const SUM: &str = r#"#include <stdio.h>
    int main() { int n, a; long sum = 0; scanf("%d", &n); while (n-- && scanf("%d", &a)) sum += a; printf("%ld\n", sum); }"#;

fn inputs(dir: &TestDir, problem: &str) -> Vec<String> {
    let listing = dir.grade(["cases", problem, "--format", "json"]).json();
    listing["cases"].as_array().unwrap().iter().map(|case| case["input"].as_str().unwrap().to_owned()).collect()
}

fn failing_input(result: &Value) -> &str {
    assert_eq!(result["verdict"], "WA", "{result:#}");
    result["failure"]["input"].as_str().unwrap()
}

fn own_problem(body: &str, reference: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("problems/own/problem.yaml", "input: { validator: validator.cpp }\nlearn: false\n")
        .write("problems/own/validator.cpp", validator(body))
        .write("problems/own/testlib.h", TESTLIB)
        .write("problems/own/reference.c", reference);
    dir
}

#[test]
fn a_validator_alone_gives_full_size_cases_and_the_smallest_failing_input() {
    if !has("g++") {
        return;
    }
    let dir = own_problem(READ_LIST, SUM);
    let problem = ["--problem", "own"];
    assert_verdict(&dir.submit("right.c", SUM, &problem), "AC", "");
    let short = dir.submit("short.c", SUM.replace("while", "if (n == 3000) n--; while"), &problem);
    assert!(failing_input(&short).starts_with("3000\n"));
    let overflowing = dir.submit("narrow.c", SUM.replace("sum);", "(long)(int)sum);"), &problem);
    assert!(failing_input(&overflowing).starts_with("3\n"), "{overflowing:#}");
    dir.grade(["right.c", "--problem", "own", "--input", "1\\n-4"]).assert_refused(&["a is out of range"]);
}

#[test]
fn trees_strings_and_queries_are_drawn_at_full_size() {
    if !has("g++") {
        return;
    }
    let body = r#"int n = inf.readInt(2, 500, "n"); inf.readSpace(); int q = inf.readInt(1, 400, "q"); inf.readEoln();
        ensuref((int)inf.readToken("[ab]+", "s").size() == n, "length"); inf.readEoln();
        int part[501];
        for (int i = 1; i <= n; i++) part[i] = i;
        for (int i = 1; i < n; i++) {
            int u = part[inf.readInt(1, n, "u")]; inf.readSpace(); int v = part[inf.readInt(1, n, "v")]; inf.readEoln();
            ensuref(u != v, "cycle");
            for (int j = 1; j <= n; j++) if (part[j] == u) part[j] = v;
        }
        while (q--) {
            if (inf.readInt(1, 2, "kind") == 2) { inf.readSpace(); inf.readInt(0, 2 * n - 1, "x"); }
            inf.readEoln();
        }"#;
    let dir = own_problem(body, "int main() {}");
    dir.write(
        "problems/own/problem.yaml",
        "input: { validator: validator.cpp }\nlearn: false\nsamples: [\"4 2\\nabba\\n1 2\\n3 2\\n4 1\\n1\\n2 7\"]",
    );
    let inputs = inputs(&dir, "own");
    let largest: Vec<&String> = inputs.iter().filter(|input| input.starts_with("500 400\n")).collect();
    assert!(largest.len() >= 3, "{}", dir.grade(["show", "own"]).stdout);
    assert!(
        largest.iter().any(|input| input.contains("\n1\n")) && inputs.iter().any(|input| input.contains("\n2 999\n"))
    );
}

#[test]
fn a_small_domain_is_run_whole_without_what_the_references_cannot_agree_on() {
    if !has("g++") {
        return;
    }
    let dir = TestDir::new();
    // The statement would say that n is none of 13, 21 and 29.
    let correct = r#"#include <stdio.h>
        int main() { int n, a[4] = {0}; scanf("%d", &n); a[n == 13 ? 4 : 0] = 1; printf("%d\n", n); return n == 21; }"#;
    let other = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n == 29 ? 0 : n); }";
    let odd = validator(r#"ensuref(inf.readInt(1, 39, "n") % 2, "even"); inf.readEoln();"#);
    add_problem(&dir, "boj/1", "", &[("correct_1.c", correct), ("validator.cpp", &odd), ("correct_2.c", other)]);
    add_problem(&dir, "boj/2", "", &[("correct.c", other), ("validator.cpp", &odd)]);
    let always_undefined = correct.replace("n == 13 ? 4 : 0", "n > 0 ? 4 : 0").replace("n == 21", "0");
    add_problem(&dir, "boj/3", "", &[("correct.c", &always_undefined), ("validator.cpp", &odd), ("1.in", "5\n")]);
    add_source(&dir);
    let wrong_on = |inputs: &str| other.replace("n == 29", inputs);
    let excused = dir.submit("a.c", wrong_on("n == 13 || n == 21 || n == 29"), &["--problem", "boj/1"]);
    assert_eq!((&excused["verdict"], &excused["cases"]["exhaustive"]), (&"AC".into(), &false.into()), "{excused:#}");
    assert!(excused["notes"].to_string().contains("failed 2 inputs"), "{excused:#}");
    assert_eq!(failing_input(&dir.submit("a.c", wrong_on("n >= 13"), &["--problem", "boj/1"])), "15\n");
    let undefined = dir.submit("a.c", wrong_on("n == 13"), &["--problem", "boj/3"]);
    assert_eq!(failing_input(&undefined), "13\n", "what every input shows says nothing about one");
    assert_eq!(dir.submit("a.c", other, &["--problem", "boj/2"])["cases"]["exhaustive"], true);

    assert_eq!(dir.grade(["export", "boj/1", "--as", "student", "--out", "handed"]).code, 0);
    let legal = (1..40).step_by(2).filter(|n| ![13, 21, 29].contains(n)).map(|n| format!("{n}\n"));
    assert_eq!(inputs(&dir, "./handed"), legal.collect::<Vec<_>>());
}

#[test]
fn a_made_up_number_of_tests_is_not_believed() {
    if !has("g++") {
        return;
    }
    let dir = TestDir::new();
    let tests = validator(
        r#"int t = inf.readInt(1, 100000, "T"); inf.readEoln(); while (t--) inf.readInt(1, 9, "x"), inf.readEoln();"#,
    );
    add_problem(&dir, "boj/1", "", &[("correct.c", SUM), ("validator.cpp", &tests)]);
    let most_lines = inputs(&dir, "judge/testcase/boj/1").iter().map(|input| input.lines().count()).max();
    assert_eq!(most_lines, Some(31));
}

#[test]
fn a_package_keeps_its_cases_and_gains_shrinking_and_stress() {
    if !has("g++") {
        return;
    }
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "name: Sum\n")
        .write("p/.timelimit", "5")
        .write("p/data/secret/1.in", "5\n10 20 30 40 50\n")
        .write("p/data/secret/1.ans", "150\n")
        .write("p/input_validators/strict/validator.cpp", validator(READ_LIST))
        .write("p/input_validators/strict/testlib.h", TESTLIB)
        .write("p/submissions/accepted/sum.c", SUM);
    let first_only = dir.submit("first.sh", script("read n; read a rest; echo $a"), &["--problem", "p"]);
    assert_eq!((failing_input(&first_only), &first_only["cases"]["total"]), ("2\n0 1\n", &1.into()));
    assert_eq!(first_only["failure"]["case_name"], "secret/1");

    assert_verdict(&dir.submit("narrow.c", SUM.replace("sum);", "(long)(int)sum);"), &["--problem", "p"]), "AC", "");
    let stressed = dir.grade(["stress", "narrow.c", "--problem", "p", "--for", "60s", "--format", "json"]).result();
    assert!(failing_input(&stressed).starts_with("3\n"), "{stressed:#}");
}
