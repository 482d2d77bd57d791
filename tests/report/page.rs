//! Makes the pages that browser/page.test.js uses in Chromium.

use crate::{
    common::{Ran, TestDir, available, has, repository},
    fixture::{adjusted_term, class, outcome, term, without_students},
    render, similar,
};
use serde_json::json;
use std::process::Command;

#[test]
fn works_in_a_real_browser() {
    let folder = repository("tests/report/browser");
    if !(has("chromium")
        && has("cc")
        && has("node")
        && has("pdftotext")
        && available(folder.join("node_modules").exists(), "`npm ci` in its folder"))
    {
        return;
    }
    let mut single = without_students(vec![outcome("1337", "WA", "expected \"0\"", |case| case == 2)]);
    single["problems"][0]["axes"] = json!([]);
    single["results"][0]["cases"]["run"] = 2.into();
    let solutions = [("1337", "AC"), ("1337", "CE"), ("1641", "AC")];
    let solutions = solutions.map(|(problem, verdict)| outcome(problem, verdict, "expected ';'", |_| false));
    let mut empty = without_students(Vec::new());
    empty["error"] = "it was interrupted".into();

    let dir = TestDir::new();
    render(&dir, &class(12), "class.html");
    render(&dir, &class(1000), "large.html");
    render(&dir, &term(3), "term.html");
    render(&dir, &term(12), "wide.html");
    render(&dir, &adjusted_term(), "adjusted.html");
    render(&dir, &single, "single.html");
    render(&dir, &without_students(solutions.into()), "repository.html");
    render(&dir, &empty, "empty.html");
    similar::write_page(&dir);
    write_graded_page(&dir);
    let mut node = Command::new("node");
    node.arg(folder.join("page.test.js")).env("PAGES", dir.path("")).env("CHROMIUM", which::which("chromium").unwrap());
    let ran = Ran::of(&mut node);
    assert_eq!(ran.code, 0, "{}{}", ran.stdout, ran.stderr);
}

/// A real batch. Three students overflow an `int`, one overruns an array, and one has a late score replaced.
fn write_graded_page(pages: &TestDir) {
    let dir = TestDir::new();
    dir.echo_problem("1..8", "time: 1s");
    let hand_in = |student: &str, day: u32, body: &str| {
        let code = format!(
            "#include <stdio.h>\n#include <string.h>\nint main(void) {{\nint n; scanf(\"%d\", &n);\n{body}\n}}\n"
        );
        dir.write(&format!("class/HW_{student}_attempt_2026-03-0{day}-09-00-00_{student}-echo.c"), code);
    };
    for student in ["sa", "sb", "sc"] {
        hand_in(student, 1, "volatile int big = n * 300000000; printf(\"%d\\n\", big / 300000000);");
    }
    hand_in("sd", 1, "int a[2]; memset(a, 0, n * 12); puts(a[0] ? \"\" : \"0\");");
    hand_in("se", 3, "printf(\"%d\\n\", n);");
    dir.write("adjust.csv", "student,problem,score\nse,echo,95\n");
    let terms = "--due 2026-03-01 --late 10%/day --grace 15min --late-cap 50% --adjust adjust.csv";
    let flags = format!("batch class --problem echo --out out {terms}");
    let ran = Ran::of(dir.command().args(flags.split(' ')));
    assert!(ran.code == 0 && !ran.stderr.contains("Suspect"), "{ran:#?}");
    let feedback = dir.read("out/feedback/sa.txt");
    assert!(feedback.contains("Penalty: 10%/day"), "{feedback}");
    pages.write("graded.html", dir.read("out/index.html"));
}

#[test]
fn an_error_in_a_header_names_the_header() {
    let dir = TestDir::new();
    for student in ["sample1", "sample2"] {
        dir.write(&format!("class/{student}/main.c"), "#include \"shape.h\"\nint main(void) { return 0; }\n");
        dir.write(&format!("class/{student}/shape.h"), "#pragma once\n\nint area = ;\n");
    }
    dir.grade(["batch", "class", "--problem", "1337", "--out", "out"]);
    let feedback = dir.read("out/feedback/sample1.txt");
    assert!(feedback.contains("shape.h, line 3, column 12: expected expression"), "{feedback}");
}
