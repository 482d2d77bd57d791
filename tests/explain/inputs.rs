//! What runs on other inputs show: growth, endless loops and rules.

use crate::{assert_explained, assert_unexplained, c_program, common::has, desk_with, echo_dir, grade};

const READ: &str = "int n; scanf(\"%d\", &n);\n";
const PRINT: &str = "\nprintf(\"%d\\n\", n);";
const LIST: &str = "static int a[200000]; for (int i = 0; i < n; i++) scanf(\"%d\", a + i);\n";

fn reading_n(body: &str) -> String {
    c_program("", &format!("{READ}{body}{PRINT}"))
}

#[test]
fn a_slow_method_gets_a_table() {
    if !has("cc") {
        return;
    }
    let problem = "limits: { time: 500ms }\ncases: 6\ninput:\n  - { n: 1..100000 }\n  - a: { list: n, of: 1..9 }\n";
    let dir = desk_with(problem, &format!("{READ}{PRINT}"));
    let pairs =
        "volatile unsigned sum = 1; for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) sum = sum % 1000 + a[j];";
    let result = assert_explained(
        &dir,
        "a.c",
        &reading_n(&format!("{LIST}{pairs}")),
        "too_slow",
        "Time grows about as n²; about n = ",
    );
    let rows = result["failure"]["explanation"]["growth"]["rows"].as_array().unwrap();
    assert!(
        rows.len() >= 4 && rows[0]["reference"].is_number() && rows.last().unwrap()["program"].is_null(),
        "{rows:?}"
    );
}

#[test]
fn a_method_that_keeps_too_much() {
    if has("cc") {
        let dir =
            desk_with("limits: { memory: 160MB }\ncases: 4\ninput:\n  - { n: 1..100000 }\n", &format!("{READ}{PRINT}"));
        let table = reading_n("for (int i = 0; i < n; i++) { char *volatile row = malloc(n); memset(row, 1, n); }");
        assert_explained(&dir, "a.c", &table, "too_much_memory", "Memory grows about as n²");
    }
}

#[test]
fn an_endless_loop_is_shrunk_and_named() {
    if !has("cc") {
        return;
    }
    let problem = "limits: { time: 200ms }\ncases: 6\ninput:\n  - { n: 1..1000 }\n";
    let dir = desk_with(problem, &format!("{READ}{PRINT}"));
    let body = "volatile int m = n;\nwhile (m > 40) // HERE\nfor (volatile int i = 0; i < 9999; i++) {}";
    let result = assert_explained(&dir, "a.c", &reading_n(body), "endless_loop", "stays in this loop");
    assert_eq!((&result["verdict"], &result["failure"]["input"]), (&"TLE".into(), &"41\n".into()));
    assert_explained(
        &echo_dir(),
        "a.c",
        &reading_n("while (getchar() != '.') {} // HERE"),
        "endless_loop",
        "input has ended",
    );
}

#[test]
fn a_loop_that_hangs_on_the_first_case_is_shown_on_its_least_input() {
    if !has("cc") {
        return;
    }
    let problem = "limits: { time: 200ms }\ncases: 6\nsamples: ['50']\ninput:\n  - { n: 1..1e9 }\n";
    let dir = desk_with(problem, &format!("{READ}{PRINT}"));
    for (bound, least) in [(0, "1\n"), (40, "41\n")] {
        let body = format!("volatile int m = n;\nwhile (m > {bound}) {{}} // HERE");
        let result = assert_explained(&dir, "a.c", &reading_n(&body), "endless_loop", "stays in this loop");
        assert_eq!(result["failure"]["input"], least);
    }
}

#[test]
fn a_slow_method_on_a_small_input_is_not_endless() {
    if has("cc") {
        let dir = desk_with("limits: { time: 400ms }\ncases: 4\ninput:\n  - { n: 1..60 }\n", &format!("{READ}{PRINT}"));
        let slow = "volatile unsigned calls; void f(int n) { calls++; if (n > 1) { f(n - 1); f(n - 2); } }";
        let source = c_program(slow, &format!("{READ}f(n);{PRINT}"));
        assert_explained(&dir, "a.c", &source, "too_slow", "each time n grows by 1");
    }
}

#[test]
fn rules_for_wrong_answers() {
    if !has("cc") {
        return;
    }
    let pair = "int a, b; scanf(\"%d %d\", &a, &b);";
    let dir = desk_with("input:\n  - { a: -1000..1000, b: -1000..1000 }\n", &format!("{pair} puts(\"1\");"));
    let wrong_when = |test: &str| c_program("", &format!("{pair} puts({test} ? \"0\" : \"1\");"));
    for (test, rule) in [
        ("a % 2 == 0", "only when a is even"),
        ("a == b", "only when a = b"),
        ("a < 0 || b < 0", "only with negative values"),
    ] {
        assert_explained(&dir, "a.c", &wrong_when(test), "input_rule", rule);
    }
    for test in ["1", "(a * 31u + b * 17u) % 7 < 3"] {
        assert_unexplained(&grade(&dir, "a.c", &wrong_when(test), &[]), "WA");
    }
}

/// The ties among the drawn cases are at 0 and at the bounds, which are all multiples of 4.
#[test]
fn a_rule_that_holds_by_chance_is_refuted() {
    if has("cc") {
        let problem = "cases: 40\ninput:\n  - { a: -1000..1000, b: -1000..1000, c: -1000..1000, d: -1000..1000 }\n";
        let body = "int a, b, c, d; scanf(\"%d %d %d %d\", &a, &b, &c, &d);\n\
                    puts(a < b && a < c && a < d || b < a && b < c && b < d || c < a && c < b && c < d \
                    || d < a && d < b && d < c ? \"1\" : \"0\");";
        let result = grade(&desk_with(problem, "puts(\"1\");"), "a.c", &c_program("", body), &[]);
        let said = result["failure"]["explanation"]["message"].as_str().unwrap_or_default();
        assert!(result["verdict"] == "WA" && !said.contains("multiple") && !said.contains("even"), "{result:#}");
    }
}
