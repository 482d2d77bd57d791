//! A submission is all of its files.

use crate::{
    common::{TestDir, assert_verdict, has},
    problem, submit,
};
use serde_json::{Value, json};

const TRIPLE: [(&str, &str); 1] = [("reference.py", "print(3 * int(input()))")];

fn triple(more: &str) -> TestDir {
    problem(&format!("input: [{{ n: 1..2 }}]\n{more}"), &TRIPLE)
}

fn hand_in(dir: &TestDir, folder: &str, files: &[(&str, &str)]) -> Value {
    files.iter().for_each(|(path, text)| _ = dir.write(&format!("{folder}/{path}"), text));
    dir.grade([folder, "--problem", "p", "--format", "json"]).result()
}

#[test]
fn data_lies_beside_the_program_and_in_its_working_folder() {
    let dir = triple("provide: [one.txt]");
    dir.write("problems/p/one.txt", "1");
    let program = "from pathlib import Path\nhere = Path(__file__).parent\n\
        k = int(open('tables/k.txt').read()) * int((here / 'tables/k.txt').read_text()) // 3\n\
        print(k * int((here / 'one.txt').read_text()) * int(open('one.txt').read()) * int(input()))";
    assert_verdict(&hand_in(&dir, "s", &[("run.py", program), ("tables/k.txt", "3"), ("one.txt", "7")]), "AC", "");
}

#[test]
fn a_file_that_was_handed_in_does_not_pass_for_one_to_write() {
    let dir = problem("writes: [out.txt]\ntests: ['1']", &[("reference.py", "open('out.txt', 'w').write('x')")]);
    assert_verdict(&hand_in(&dir, "s", &[("run.py", "pass"), ("out.txt", "x")]), "WA", "did not write");
}

#[test]
fn a_broken_draft_is_left_out_only_if_nothing_uses_it() {
    let dir = triple("");
    let main = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 3 * n); }";
    let result = hand_in(&dir, "unused", &[("main.c", main), ("old.c", "int f() { return }")]);
    assert_verdict(&result, "AC", "");
    assert!(result["notes"].to_string().contains("left out: old.c"), "{result:#}");
    let main = main.replace("3 * n", "f()").replace("int main", "int f(); int main");
    assert_verdict(&hand_in(&dir, "used", &[("main.c", &main), ("old.c", "int f() { return }")]), "CE", "");
}

#[test]
fn two_answers_are_not_chosen_between_unless_submit_says() {
    let files = [("final.py", "def f(n): return 3 * n"), ("draft.py", "def f(n): return 0")];
    let with = |more: &str| {
        let yaml = format!("call: f(n)\nreturns: int\ninput: [{{ n: 1..2 }}]\n{more}");
        hand_in(&problem(&yaml, &[("reference.py", files[0].1)]), "s", &files)
    };
    let doubt = with("");
    assert_eq!((&doubt["verdict"], &doubt["score"]), (&json!("NG"), &Value::Null));
    assert!(doubt.to_string().contains("`submit:`"), "{doubt:#}");
    assert_verdict(&with("submit: [final.py]"), "AC", "");
    assert_verdict(&with("submit: ['d*.py']"), "WA", "");
}

#[test]
fn packages_of_go_and_rust_are_built_whole() {
    let dir = triple("");
    let main = "fn main() { let n = std::io::read_to_string(std::io::stdin()).unwrap(); \
        println!(\"{}\", my_lab::triple(n.trim().parse().unwrap())); }";
    let library = "//! A lab.\nmod sums;\npub fn triple(n: i32) -> i32 { crate::sums::add(n, 2 * n) }";
    let package = [
        ("Cargo.toml", "[package]\nname = \"my-lab\""),
        ("src/main.rs", main),
        ("src/lib.rs", library),
        ("src/sums.rs", "pub fn add(a: i32, b: i32) -> i32 { a + b }"),
    ];
    assert_verdict(&hand_in(&dir, "rust", &package), "AC", "");
    if has("go") {
        let main = "package main\nimport (\"fmt\"; \"example.org/lab/sums\")\n\
            func main() { var n int; fmt.Scan(&n); fmt.Println(sums.Triple(n)) }";
        let module = [
            ("go.mod", "module example.org/lab\n\ngo 1.19.2\n"),
            ("cmd/lab/main.go", main),
            ("sums/sums.go", "package sums\nfunc Triple(n int) int { return 3 * n }"),
        ];
        assert_verdict(&hand_in(&dir, "go", &module), "AC", "");
    }
}

#[test]
fn each_student_s_classes_are_graded_whatever_lies_beside_them() {
    if !has("javac") {
        return;
    }
    let class = "public class Box { public int size() { return 4; } }";
    let tests = "public class BoxTest { @org.junit.Test public void four() { org.junit.Assert.assertEquals(4, new Box().size()); } }";
    let dir = problem(
        "unit_tests: BoxTest.java\nreference: Box.java",
        &[("Box.java", class), ("BoxTest.java", &format!("import org.junit.Test; {tests}"))],
    );
    dir.write("class/sample1/Box.java", format!("package week2;\n{class}"))
        .write("class/sample2/src/main/java/Box.java", class)
        .write(
            "class/sample2/src/main/java/Main.java",
            "public class Main { public static void main(String[] a) { new Box(); } }",
        );
    let report = dir.grade(["batch", "class", "-p", "p", "--out", "out", "--format", "json"]).json();
    let verdicts: Vec<&Value> = report["results"].as_array().unwrap().iter().map(|result| &result["verdict"]).collect();
    assert_eq!(verdicts, ["AC", "AC"], "{report:#}");
}

#[test]
fn a_notebook_is_its_code_cells_and_an_error_names_the_cell() {
    let dir = problem("call: f(n)\nreturns: int\ninput: [{ n: 1..2 }]", &[("reference.py", "def f(n): return 3 * n")]);
    let graded = |last: &str| {
        let code = |source: &str| json!({ "cell_type": "code", "source": source });
        let cells = [code("%load_ext x\nK = 3"), json!({ "cell_type": "markdown", "source": ["# Title"] }), code(last)];
        dir.write("lab.ipynb", json!({ "cells": cells }).to_string());
        dir.command()
            .args(["lab.ipynb", "-p", "p", "--format", "json"])
            .output()
            .map(crate::common::Ran::from)
            .unwrap()
            .result()
    };
    assert_verdict(&graded("!ls\ndef f(n): return K * n"), "AC", "");
    for (cell, verdict) in [("def f(n):\n    return K / 0", "RE"), ("def f(n):\n    return K +", "CE")] {
        let result = graded(cell);
        assert_verdict(&result, verdict, "");
        assert!(result.to_string().contains("line 2 of code cell 2"), "{result:#}");
    }
    assert_verdict(&submit(&dir, "broken.ipynb", "{"), "NG", "");
}

#[test]
fn syntax_that_the_compiler_does_not_know_names_its_version() {
    let dir = triple("");
    let noted = |source: &str| submit(&dir, "a.py", source)["notes"].to_string().contains("This machine has Python 3.");
    // The grammar reads this, and no Python 3 does.
    assert!(noted("print 3"));
    assert!(!noted("print(3"));
}
