//! Nothing that `grade` does to test data or leaves out may cost a student, or name the wrong fault.

use crate::common::{TestDir, assert_verdict, has};
use serde_json::{Value, json};

fn script(body: &str) -> String {
    format!("#!/bin/sh\n{body}\n")
}

fn submit(dir: &TestDir, body: &str, flags: &[&str]) -> Value {
    dir.submit("s.sh", script(body), &[&["-p", "./p"], flags].concat())
}

fn notes(result: &Value) -> String {
    result["notes"].to_string()
}

#[test]
fn an_input_is_given_as_saved_apart_from_crlf_and_a_bom_in_every_format() {
    let layouts = [
        ("p/1", None),
        ("p/tests/1", Some("tests: [{ file: tests/*.in }]\n")),
        ("p/data/secret/1", Some("problem_format_version: 2025-09\nname: A\nlimits: { time_limit: 1 }\n")),
    ];
    for (stem, yaml) in layouts {
        for (input, length) in [(&b"abc"[..], 3), (b"a\r\nb\r\n", 4), (b"\xef\xbb\xbfa\n", 2), (b"caf\xe9\n", 5)] {
            let dir = TestDir::new();
            dir.write(&format!("{stem}.in"), input).write(&format!("{stem}.ans"), format!("{length}\r\n"));
            yaml.map(|yaml| dir.write("p/problem.yaml", yaml));
            assert_eq!(submit(&dir, "wc -c", &[])["verdict"], "AC", "{stem} {input:?}");
            assert_eq!(submit(&dir, &format!("echo {}", length + 1), &[])["verdict"], "WA");
        }
    }
}

#[test]
fn a_program_that_needs_a_final_newline_fails_and_is_told_so() {
    let dir = TestDir::new();
    dir.write("p/1.in", "a\nb").write("p/1.ans", "2\n");
    for (body, is_told) in [("wc -l", true), ("echo 7", false)] {
        let result = submit(&dir, body, &[]);
        assert_eq!((&result["verdict"], notes(&result).contains("does not end in a newline")), (&json!("WA"), is_told));
    }
}

#[test]
fn an_answer_in_an_old_encoding_is_also_read_as_text() {
    let dir = TestDir::new();
    dir.write("p/1.in", "1\n").write("p/1.ans", b"d\xe9j\xe0 vu, tr\xe8s \xe9l\xe9gant\n");
    assert_eq!(submit(&dir, "echo déjà vu, très élégant", &[])["verdict"], "AC");
    assert_eq!(submit(&dir, "echo deja vu, tres elegant", &[])["verdict"], "WA");
}

#[test]
fn a_test_in_an_old_encoding_is_converted_only_where_that_is_stated() {
    let dir = TestDir::new();
    dir.write("p/1.in", b"\xc2\xa6\xbc\xf6\n").write("p/1.ans", b"\xc2\xa6\xbc\xf6\n");
    assert_eq!(submit(&dir, "cat", &[])["verdict"], "AC");
    assert!(notes(&submit(&dir, "grep 짝수 || true", &[])).contains("--encoding"));
    assert_eq!(submit(&dir, "grep 짝수", &["--encoding", "cp949"])["verdict"], "AC");
}

fn echo(range: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", format!("limits: {{ time: 50ms }}\ninput: [{{ n: {range} }}]\n"));
    dir.write("p/reference.sh", script("cat"));
    dir
}

#[test]
fn a_share_counts_a_loop_like_a_crash_or_says_that_it_is_a_lower_bound() {
    let dir = echo("1..40");
    let program = |fault: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ int n; scanf(\"%d\", &n); if (n <= 4) {fault}; printf(\"%d\\n\", n); }}"
        )
    };
    let flags = ["-p", "./p", "--scoring", "share"];
    for fault in ["abort()", "for (;;)"].into_iter().filter(|_| has("gcc")) {
        let result = dir.submit("s.c", program(fault), &flags);
        assert_eq!(result["score"], 90, "{result:#}");
        assert!(!notes(&result).contains("lower bound"));
    }
    let result = submit(&echo("1..120"), "while :; do :; done", &["--scoring", "share", "--time-limit", "10ms"]);
    assert_eq!(result["cases"]["skipped"], 20, "{result:#}");
    assert!(notes(&result).contains("lower bound"));
}

#[test]
fn a_whitespace_note_does_not_hide_wrong_answers() {
    let dir = echo("1..5");
    assert!(notes(&submit(&dir, "echo '1 '", &["--all"])).contains("really wrong on 4 cases"));
    assert!(!notes(&submit(&dir, "read n; echo \"$n \"", &["--all"])).contains("wrong"));
}

#[test]
fn a_failed_thread_is_a_runtime_error_only_with_wrong_output() {
    if has("python3") {
        let (dir, thread) = (echo("1..2"), "import threading\nthreading.Thread(target=lambda: [][1]).start()\n");
        assert_verdict(&dir.submit("s.py", thread, &["-p", "./p"]), "RE", "one of its threads");
        assert_eq!(dir.submit("s.py", format!("{thread}print(input())"), &["-p", "./p"])["verdict"], "AC");
    }
}

#[test]
fn printing_the_loaders_message_is_still_a_runtime_error() {
    let body = "echo '/main: error while loading shared libraries: libx.so' >&2; exit 127";
    assert_eq!(submit(&echo("1..2"), body, &[])["verdict"], "RE");
}

#[test]
fn a_sample_is_never_called_hidden() {
    let dir = echo("1..9");
    let groups = "groups:\n  - { name: a, points: 1, with: { n: 1..2 } }\n  - { name: b, points: 1, hidden: true, with: { n: 5..9 } }";
    dir.write("p/problem.yaml", format!("input: [{{ n: 1..9 }}]\nsamples: ['5']\n{groups}\n"));
    assert_eq!(submit(&dir, "tr 5 0", &[])["failure"]["input"], "5\n");
    assert_eq!(submit(&dir, "tr 6 0", &[])["failure"]["input"], json!(null));
}

#[test]
fn an_interactive_verdict_does_not_depend_on_who_ends_first() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "tests: ['1']\ncompare: { interactor: judge.sh }\n");
    for delay in ["0", "0.2"] {
        dir.write(
            "p/judge.sh",
            script(&format!("sleep {delay}; read said || exit 3; [ $said = ok ] || exit 1; read more")),
        );
        assert_eq!(submit(&dir, "echo nonsense; exit 1", &[])["verdict"], "WA");
        assert_eq!(submit(&dir, "echo ok; exit 1", &[])["verdict"], "RE");
        assert_eq!(submit(&dir, "exit 1", &[])["verdict"], "RE");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_interactor_that_keeps_falling_asleep_is_not_taken_to_wait_for_input() {
    let dir = TestDir::new();
    let tests: Vec<String> = (0..100).map(|number| format!("'{number}'")).collect();
    dir.write("p/problem.yaml", format!("tests: [{}]\ncompare: {{ interactor: judge.sh }}\n", tests.join(", ")));
    dir.write("p/judge.sh", script("for _ in $(seq 60); do sleep 0; done; read said || exit 3; exit 1"));
    let result = submit(&dir, "echo nonsense; exit 1", &["--all", "-j", "6"]);
    assert_eq!(result["failed"], serde_json::json!([{ "first": 1, "last": 100, "verdict": "WA" }]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_local_array_past_the_memory_limit_is_not_called_a_crash() {
    let dir = echo("1..1");
    let flags = ["-p", "./p", "--memory-limit", "32MB", "--time-limit", "2s", "--no-explain"];
    for (step, verdict) in
        [("999", "MLE"), ("99999999", "MLE"), ("1000000000000", "RE")].into_iter().filter(|_| has("gcc"))
    {
        let size = if verdict == "RE" { 9 } else { 100_000_000 };
        let end = if verdict == "RE" { "2 * 1000000000000" } else { "sizeof a" };
        let program = format!(
            "int main() {{ volatile char a[{size}]; for (volatile long i = 0; i < {end}; i += {step}) a[i] = 1; }}"
        );
        assert_eq!(dir.submit("s.c", program, &flags)["verdict"], verdict, "{step}");
    }
}

#[test]
fn a_modern_validator_sees_the_submitted_files() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "problem_format_version: 2025-09\nname: A\nlimits: { time_limit: 1 }\n")
        .write("p/data/secret/1.in", "")
        .write("p/data/secret/1.ans", "")
        .write("p/output_validator/check.sh", script("grep -q please s.sh && exit 42; exit 43"));
    assert_eq!(submit(&dir, "# please", &[])["verdict"], "AC");
    assert_eq!(submit(&dir, "# now", &[])["verdict"], "WA");
}

#[test]
fn an_archives_suffix_may_be_in_any_case() {
    let dir = echo("1..2");
    assert_eq!(dir.grade(["export", "./p", "--out", "problems/a.ZIP"]).code, 0);
    assert!(dir.grade(["verify"]).stdout.contains("Problem a"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_temporary_folder_is_named() {
    let dir = echo("1..2");
    dir.write("s.sh", script("cat"));
    let arguments = ["s.sh", "-p", "./p", "--isolation", "restricted"];
    crate::common::Ran::of(dir.command().args(arguments).env("TMPDIR", dir.path("absent")))
        .assert_refused(&["TMPDIR", "absent"]);
}
