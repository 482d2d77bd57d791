//! Right programs that are easily failed, and wrong ones that are easily let off.

use crate::common::{Ran, TestDir, assert_verdict, has};
use serde_json::Value;

const SUM: &str = "a, b = map(int, open(0).read().split())\nprint(a + b)";

fn problem(settings: &str, reference: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", settings).write("p/reference.py", reference);
    dir
}

fn submit(dir: &TestDir, name: &str, source: &str) -> Value {
    dir.submit(name, source, &["-p", "./p", "-j1"])
}

fn c(body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint a, b;\nint main(void) {{ {body}; }}\n")
}

#[cfg(target_os = "linux")]
#[test]
fn two_values_on_a_line_may_answer_two_prompts() {
    let dir = problem("prompts: ignore\ntests: [\"20 3\\n\"]", SUM);
    let asking = |result: &str| {
        c(&format!(r#"printf("a? "); scanf("%d", &a); printf("b? "); scanf("%d", &b); printf("%d\n", {result})"#))
    };
    assert_verdict(&submit(&dir, "s.c", &asking("a + b")), "AC", "");
    assert_verdict(&submit(&dir, "s.c", &asking("a - b")), "WA", "got \"17\"");
    let raw = c(r#"char s[9] = ""; puts("Both?"); read(0, s, 8); sscanf(s, "%d%d", &a, &b); printf("%d\n", a + b)"#);
    assert_verdict(&submit(&dir, "s.c", &raw), "AC", "");

    std::fs::remove_file(dir.path("p/reference.py")).unwrap();
    dir.write("p/reference.c", asking("a + b"));
    assert_verdict(&submit(&dir, "s.c", &raw), "AC", "");

    let dir = problem("prompts: ignore\ntests: [\"one two\\n\"]", "print(input().split()[1])");
    let echo = c(r#"puts("Words?"); while ((a = getchar()) != '\n') putchar(a); puts("")"#);
    assert_verdict(&submit(&dir, "s.c", &echo), "WA", "");
}

#[cfg(target_os = "linux")]
#[test]
fn consoles_that_draw_on_a_screen_print_plain_text() {
    let dir = problem("prompts: ignore\ntests: [\"20\\n70\\n\"]", "print('=' * (int(input()) + int(input())))");
    if has("mcs") {
        let source = r#"using System; class P {
            static int Ask() { Console.Write("n: "); return int.Parse(Console.ReadLine()); }
            static void Main() { Console.Clear(); Console.WriteLine(new string('=', Ask() + Ask())); Console.ReadKey(); } }"#;
        assert_verdict(&submit(&dir, "s.cs", source), "AC", "");
    }
    if has("fpc") {
        let source = "uses Crt; var a, b: byte; begin ClrScr; TextColor(Red); write('a: '); readln(a); \
                      write('b: '); readln(b); for a := 1 to a + b do write('='); writeln; ReadKey end.";
        assert_verdict(&submit(&dir, "s.pas", source), "AC", "");
    }
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn a_terminal_answers_the_newer_request_for_its_settings() {
    let source = c(r#"int ioctl(int, unsigned long, ...); char s[64]; printf("%d\n", ioctl(1, 0x802c542a, s))"#);
    assert_verdict(&submit(&problem("prompts: ignore\ntests: ['1']", "print(0)"), "s.c", &source), "AC", "");
}

#[test]
fn random_numbers_depend_on_the_case_alone() {
    let dir = problem("tests: ['1', '2']", "print(0)");
    for (tool, name, source) in [
        ("python3", "s.py", "import random\nrandom.seed()\nprint(random.random(), random.Random().random())"),
        ("node", "s.js", "console.log(Math.random())"),
        ("ruby", "s.rb", "puts rand"),
    ] {
        if has(tool) {
            let drawn = |input: &str| {
                let result = dir.submit(name, source, &["-p", "./p", "--input", input]);
                assert_verdict(&result, "WA", "got \"0.");
                result["failure"]["summary"].clone()
            };
            let first = drawn("1");
            assert_eq!(first, drawn("1"));
            assert_ne!(first, drawn("2"));
        }
    }
}

#[test]
fn a_reference_that_rounds_too_much_fails_no_exact_program() {
    let dir = problem("compare: { float: 1e-8 }\ninput: [{ n: 1..4 }]", "print('%.3f' % (int(input()) / 7))");
    assert_verdict(&submit(&dir, "s.py", "print(int(input()) / 7)"), "NG", "too few digits");
    assert_verdict(&submit(&dir, "s.py", "print(int(input()) / 7.1)"), "WA", "");
}

#[cfg(target_os = "linux")]
#[test]
fn the_leak_check_cannot_be_skipped_or_made_to_look_broken() {
    let dir = problem("input: [{ n: 1..1 }]\ngroups: [{ name: all, points: 1, sanitize: true }]", "print(1)");
    let ending = |end: &str| submit(&dir, "s.c", &c(&format!(r#"puts("1"); fflush(stdout); {end}"#)));
    assert_verdict(&ending("exit(0)"), "AC", "");
    assert_verdict(&ending("_exit(0)"), "RE", "before it could be checked");
    assert_verdict(&ending(r#"fputs("CHECK failed", stderr); while (a++ < 9) malloc(8)"#), "RE", "leaked");
}

#[cfg(target_os = "linux")]
#[test]
fn a_fault_that_only_looks_like_ours_is_the_submission_s() {
    let dir = problem("tests: ['1']", "print(1)");
    let body = r#"fputs("/main: error while loading shared libraries: libc.so.6", stderr); return 127"#;
    dir.write("fake.c", c(body));
    assert_eq!(Ran::of(std::process::Command::new("cc").arg("fake.c").current_dir(dir.path(""))).code, 0);
    assert_verdict(&dir.grade(["a.out", "-p", "./p", "--format=json"]).result(), "RE", "127");

    let dir = problem("tests: ['1']\nprovide: [start.c]", "print(1)");
    dir.write("p/start.c", "int work(void);\nint main(void) { return work(); }\n");
    assert_verdict(&submit(&dir, "s.c", "#line 2 \"start.c\"\nint work(void) { return x; }\n"), "CE", "");

    let dir = problem("tests: ['1']\nrules: [{ forbid: loop }]", "print(1)");
    assert_verdict(&submit(&dir, "s.py", &format!("print(1)\n#{}", "-".repeat(1 << 20))), "WA", "small enough");
}
