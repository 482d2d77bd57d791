use crate::{
    cases,
    common::{Ran, TestDir, has},
    problem, program,
};

const WIDE: &str = "input: [n: 1..1e9]\n";
const CAPPED: &str = "if (n >= 73519) n = 0;";

#[test]
fn learning_catches_what_the_drawn_cases_miss_and_leaves_them_as_they_were() {
    let groups = "groups: [{ name: a, points: 1, with: { n: 1..9999 } }, { name: b, points: 2, hidden: true }]\n";
    let learning = problem(&format!("{WIDE}{groups}"), CAPPED);
    let released = problem(&format!("{WIDE}{groups}learn: false"), CAPPED);
    let all = cases(&learning, &["--hidden"]);
    let drawn = cases(&released, &["--hidden"]);
    assert!(all.len() > drawn.len() && all[..drawn.len()] == drawn);
    let in_group_a = all.iter().filter(|case| case["group"] == "a");
    assert!(in_group_a.map(|case| case["input"].as_str().unwrap()).all(|input| input.len() <= 5));

    let off_by_one = program("if (n > 73519) n = 0;");
    assert_eq!(released.submit("a.c", &off_by_one, &["-p", "p"])["score"], 3);
    let result = learning.submit("a.c", &off_by_one, &["-p", "p"]);
    assert!(result["score"] == 1 && result["failure"]["hidden"] == true, "{result:#}");
    assert!(!result.to_string().contains("73519"));
}

#[test]
fn coverage_finds_a_tie_that_neither_a_literal_nor_an_answer_shows() {
    let python =
        "import sys\nn = int(input())\nif n * 7 + 3 <= 514636:\n    print(n + 10)\n    sys.exit()\nprint(n + 11)\n";
    let rust = "fn main() {
        let n: i64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
        let extra = if n * 7 + 3 <= 514636 { 10 } else { 11 };
        println!(\"{}\", n + extra);
    }";
    let c = program("n += n * 7 + 3 <= 514636 ? 10 : 11;");
    for (file, source, tool) in
        [("reference.c", &c[..], "cc"), ("reference.py", python, "python3"), ("reference.rs", rust, "rustc")]
    {
        if !has(tool) {
            continue;
        }
        let dir = TestDir::new();
        dir.write("problems/p/problem.yaml", WIDE).write(&format!("problems/p/{file}"), source);
        let all = cases(&dir, &[]);
        assert!(all.iter().any(|case| case["input"] == "73519\n" && case["answer"] == "73529\n"), "{file}");
    }
}

#[test]
fn every_host_learns_the_same_cases() {
    let listed = |jobs: &str| {
        let dir = TestDir::with_own_cache();
        dir.write("problems/p/problem.yaml", WIDE).write("problems/p/reference.c", program(CAPPED));
        cases(&dir, &["--jobs", jobs])
    };
    assert_eq!(listed("1"), listed("3"));
}

#[test]
fn a_reference_that_fails_on_a_learned_input_still_grades_and_verify_warns() {
    let dir = problem(WIDE, "if (n == 73519) return 3;");
    assert_eq!(dir.submit("a.c", program(""), &["-p", "p"])["verdict"], "AC");
    dir.grade(["verify", "--strict", "--quick"]).assert_refused(&["left out", "on the input `73519`"]);
}

#[test]
fn verify_warns_of_one_answer_and_names_what_the_cases_miss() {
    let rare = "\n if (n % 9973 * 7919 % 9973 == 4242 + n / 99999999999)\n  n = 1;\n else\n  n = 0;";
    let dir = problem(&format!("{WIDE}learn: false"), rare);
    let verified = dir.grade(["verify", "--strict"]);
    verified.assert_refused(&["the commonest, `0`,", "remove `learn: false`", "no case reaches line 6 "]);
    assert!(
        verified.stdout.contains("`2` for `1` on line 6") && verified.stdout.contains("mutants caught"),
        "{verified:#?}"
    );
    assert_eq!(problem(WIDE, CAPPED).grade(["verify", "--strict", "--quick"]).code, 0);
}

#[test]
fn a_failure_on_a_drawn_case_is_reported_without_learning_and_alike_from_any_cache() {
    let dir = TestDir::with_own_cache();
    dir.write("problems/p/problem.yaml", WIDE).write("problems/p/reference.c", program(CAPPED));
    dir.write("early.c", program("n++;")).write("late.c", program("if (n > 73519) n = 0;"));
    let grade = |name: &str, flags: &[&str]| dir.grade([name, "-p", "p", "--format", "json"].iter().chain(flags));
    let first = grade("early.c", &[]);
    let late = grade("late.c", &[]);
    let total = |ran: &Ran| ran.result()["cases"]["total"].as_u64().unwrap();
    assert!(total(&first) < total(&late) && total(&late) == cases(&dir, &[]).len() as u64);
    assert_eq!(late.result()["failure"]["input"], "73519\n");
    assert_eq!(
        late.result()["cases"]["passed"].as_u64().map(|passed| passed + 1),
        late.result()["failure"]["case"].as_u64()
    );

    let (again, whole) = (grade("early.c", &[]).result(), grade("early.c", &["--all"]).result());
    for key in ["verdict", "score", "failure", "cases"] {
        assert_eq!(first.result()[key], again[key]);
    }
    assert_eq!((&again["score"], &again["failure"]["case"]), (&whole["score"], &whole["failure"]["case"]));

    dir.write("first.json", &first.stdout).write("late.json", &late.stdout);
    let merged = dir.grade(["report", "first.json", "late.json", "--format", "json"]).json();
    assert_eq!(merged["problems"], late.json()["problems"]);
}

#[test]
fn a_reference_that_first_sieves_is_asked_less_often() {
    let sieve =
        "static char hit[1 << 22]; for (int i = 2; i < 1 << 11; i++) for (int j = i; j < 1 << 22; j += i) hit[j] = 1;
                 n += hit[n % 4096] - 1;";
    for (yaml, start) in [("", ""), ("input_file: in.txt", "fscanf(fopen(\"in.txt\", \"r\"), \"%lld\", &n);")] {
        let count = |body: &str| cases(&problem(&format!("{WIDE}{yaml}"), &format!("{start}{body}")), &[]).len();
        let [quick, slow] = ["n += 1;", sieve].map(count);
        assert!(100 < slow && slow < quick - 50, "{yaml}: {slow} and {quick}");
    }
}

#[test]
fn answers_that_would_fill_a_disk_get_few_cases() {
    let dir = problem("input: [n: 1..2000]\nlearn: false", "printf(\"%300000s\", \"\");");
    let result = dir.submit("a.c", program("printf(\"%300000s\", \"\");"), &["-p", "p"]);
    assert!(result["verdict"] == "AC" && result["cases"]["exhaustive"] == false, "{result:#}");
    assert!(result["cases"]["total"].as_u64().unwrap() <= 24, "{result:#}");
}
