//! Programs that take arguments and files, exit with a code, or ask for their input.

use crate::common::{TestDir, assert_verdict, has};
use serde_json::{Value, json};

fn problem(yaml: &str, reference: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", yaml).write("p/reference.sh", format!("#!/bin/sh\n{reference}\n"));
    dir
}

fn submit(dir: &TestDir, script: &str) -> Value {
    dir.submit("s.sh", format!("#!/bin/sh\n{script}\n"), &["-p", "./p"])
}

const SHIFT: &str = "[ $# = 1 ] || { echo 'Usage: shift KEY' >&2; exit 1; }; read n; echo $(($1 + n))";

fn shift_problem() -> TestDir {
    let tests = "tests:\n  - { args: [], exit: 1, matches: '(?i)usage', invalid: true, hint: Count the arguments. }\n";
    problem(&format!("args: {{ key: 1..1000 }}\ninput: [{{ n: 1..1000 }}]\ncases: 20\n{tests}"), SHIFT)
}

#[test]
fn declared_arguments_are_drawn_and_shrunk() {
    let dir = shift_problem();
    assert_eq!(submit(&dir, SHIFT)["verdict"], "AC");
    let result = submit(&dir, &SHIFT.replace("$1 + n", "$1 % 26 + n"));
    assert_eq!(
        (&result["failure"]["args"], &result["failure"]["input"]),
        (&json!(["26"]), &json!("1\n")),
        "{result:#}"
    );
}

#[test]
fn a_refusal_needs_its_exit_code_and_its_message() {
    let dir = shift_problem();
    let result = submit(&dir, &SHIFT.replace("exit 1", "exit 0"));
    assert_verdict(&result, "WA", "exited with code 0, expected 1");
    assert_eq!(result["notes"][0], "Count the arguments.");
    assert_verdict(&submit(&dir, &SHIFT.replace("Usage", "No")), "WA", "matches `(?i)usage`");
    assert_eq!(submit(&dir, &SHIFT.replace(">&2", ""))["verdict"], "AC");
    if has("python3") {
        let crashing = "import sys\nprint(int(sys.argv[1]) + int(input()))  # usage\n";
        assert_eq!(dir.submit("s.py", crashing, &["-p", "./p"])["verdict"], "RE");
    }
}

#[test]
fn a_test_that_contradicts_the_reference_is_the_authors_fault() {
    let dir = problem("tests: [{ args: [], exit: 2 }]", SHIFT);
    dir.write("s.sh", "#!/bin/sh\nexit 2\n")
        .grade(["s.sh", "-p", "./p"])
        .assert_refused(&["the reference exits with 1"]);
    let dir = problem("args: { key: 1..9 }\ntests: [{ args: [10] }]", SHIFT);
    dir.grade(["cases", "./p"]).assert_refused(&["problem.yaml:2", "not a legal input"]);
}

#[test]
fn files_are_given_and_written_ones_compared() {
    let test = "{ args: [in.csv, out.csv], files: { in.csv: data/names.csv }, writes: [out.csv] }";
    let dir = problem(&format!("tests: [{test}]"), "sort $1 > $2");
    dir.write("p/data/names.csv", "b\na\n");
    assert_eq!(submit(&dir, "sort < $1 > $2")["verdict"], "AC");
    assert_verdict(&submit(&dir, "true"), "WA", "did not write the file out.csv");
    let result = submit(&dir, "cp $1 $2");
    assert_verdict(&result, "WA", "in out.csv, expected \"a\"");
    assert_eq!(result["failure"]["files"], json!([{ "name": "in.csv", "text": "b\na\n" }]));
}

#[test]
fn a_declared_input_can_be_a_file() {
    let yaml = "args: [in.txt]\ninput_file: in.txt\nwrites: [out.txt]\ninput: [{ n: 1..1e6 }]\ncases: 12\n";
    let dir = problem(yaml, "cp $1 out.txt");
    assert_eq!(submit(&dir, "cat $1 > out.txt")["verdict"], "AC");
    assert_eq!(submit(&dir, "cut -c -3 $1 > out.txt")["failure"]["files"][0]["text"], "1000\n");
}

#[test]
fn a_packages_arguments_and_files_are_shown_everywhere() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "problem_format_version: 2025-09\nname: A\nlimits: { time_limit: 1 }\n")
        .write("p/data/sample/1.in", "")
        .write("p/data/sample/1.ans", "7\n")
        .write("p/data/sample/1.yaml", "args: ['31337']\n")
        .write("p/data/sample/1.files/table.txt", "1 2\n")
        .write("p/data/secret/1.in", "")
        .write("p/data/secret/1.ans", "0\n")
        .write("s.sh", "#!/bin/sh\necho 0\n");
    let formats = ["human", "json", "html", "csv", "junit", "github", "markdown", "tap", "gradescope"];
    let graded = formats.map(|format| dir.grade(["s.sh", "-p", "./p", "--format", format]));
    let listed = ["human", "json"].map(|format| dir.grade(["cases", "./p", "--format", format]));
    for ran in graded.iter().chain(&listed) {
        assert!(ran.stdout.contains("31337") && ran.stdout.contains("table.txt"), "{}", ran.stdout);
    }
}

#[test]
fn case_can_be_ignored_and_points_shared() {
    let dir = problem("input: [{ n: 1..4 }]\nignore_case: true\nscoring: share\npoints: 10\n", "echo Yes");
    assert_eq!(submit(&dir, "echo YES")["score"], 10);
    let result = submit(&dir, "read n; [ $n = 2 ] && echo no || echo yes");
    assert_eq!((&result["score"], &result["max_score"]), (&json!(7.5), &json!(10)));
    assert_eq!(dir.grade(["s.sh", "-p", "./p", "--scoring", "all", "--format", "json"]).result()["score"], 0);
}

fn adding_problem() -> TestDir {
    let reference = "printf 'a: '; read a; printf 'b: '; read b; echo $((a + b))";
    problem("prompts: ignore\ninput: [{ a: 1..2 }, { b: 1..2 }]\n", reference)
}

fn in_c(body: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ int a, b; {body} return 0; }}\n")
}

#[test]
#[cfg(target_os = "linux")]
fn prompts_are_ignored_whatever_they_say() {
    let java = "import java.util.*; public class Main { public static void main(String[] x) { Scanner s = new Scanner(System.in); \
        System.out.println(\"First\"); int a = s.nextInt(); System.out.print(\"2nd? \"); System.out.println(a + s.nextInt()); } }";
    let javascript = "const r = require('readline').createInterface({ input: process.stdin, output: process.stdout });\n\
        r.question('a? ', a => r.question('b? ', b => { console.log(+a + +b); r.close(); }));";
    let programs = [
        ("gcc", "none.c", in_c(r#"scanf("%d%d", &a, &b); printf("%d\n", a + b);"#)),
        (
            "gcc",
            "own.c",
            in_c(
                r#"puts("Enter 2 numbers"); scanf("%d", &a); printf("No. 2: "); scanf("%d", &b); printf("%d\n", a + b);"#,
            ),
        ),
        (
            "python3",
            "s.py",
            "import sys\nprint('First')\na = int(sys.stdin.readline())\nprint(a + int(input('Next > ')))\n".into(),
        ),
        ("python3", "all.py", "print('Numbers:')\nprint(sum(map(int, open('/dev/stdin'))))\n".into()),
        ("javac", "Main.java", java.into()),
        ("node", "s.js", javascript.into()),
    ];
    let dir = adding_problem();
    for (_, name, source) in programs.iter().filter(|(tool, ..)| has(tool)) {
        for level in ["auto", "restricted"] {
            let result = dir.submit(name, source, &["-p", "./p", "--isolation", level]);
            assert_eq!(result["verdict"], "AC", "{name} at {level}: {result:#}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_wrong_answer_among_prompts_fails_and_is_shown_as_typed() {
    let dir = adding_problem();
    let result = submit(&dir, "printf 'x? '; read a; printf 'y? '; read b; echo $((a * b))");
    assert_verdict(&result, "WA", "expected \"2\", got \"1\"");
    assert_eq!(result["failure"]["dialogue"], "x? 1\ny? 1\n1\n");
    for candidates in ["read a; read b; seq 2 4", "seq 2 4; read a; read b", "read a; read b; seq 2 4; read c; true"] {
        assert_eq!(submit(&dir, candidates)["verdict"], "WA", "{candidates}");
    }
    assert_eq!(submit(&dir, "yes")["verdict"], "OLE");
}

#[test]
#[cfg(target_os = "linux")]
fn a_prompt_may_be_repeated_after_a_bad_value() {
    let reference = "n=0; while [ $n -lt 1 ]; do printf 'Height: '; read n; done; seq $n";
    let dir = problem(
        "prompts: ignore\ninput: [{ n: 1..2 }]\ntests: [{ input: \"-1\\n0\\n2\", invalid: true }]\n",
        reference,
    );
    let asking = "echo How high; read n; while [ $n -lt 1 ]; do echo Too low; echo How high; read n; done; seq $n";
    assert_eq!(submit(&dir, asking)["verdict"], "AC");
    assert_eq!(submit(&dir, "read n; seq $n")["verdict"], "WA");
}
