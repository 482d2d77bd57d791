use crate::common::{Desk, has};

#[test]
fn a_new_problem_works_in_each_language() {
    for (language, tool) in [("rust", "cc"), ("c", "cc"), ("cpp", "c++"), ("python", "python3"), ("java", "javac")] {
        let desk = Desk::new();
        assert_eq!(desk.grade(["new", "합계", "--language", language]).code, 0);
        if has(tool) {
            // Fewer cases, since the library's test runs them all.
            desk.write("problems/합계/problem.yaml", desk.read("problems/합계/problem.yaml") + "cases: 3\n");
            let verified = desk.grade(["verify"]);
            assert!(verified.code == 0 && verified.stdout.contains("its written answer is right"), "{verified:#?}");
        }
    }
}

#[test]
fn every_example_in_the_scaffold_is_valid() {
    let desk = Desk::new();
    desk.grade(["new", "./elsewhere/p"]);
    let scaffold = desk.read("elsewhere/p/problem.yaml");
    let examples = scaffold.split_once("can have:\n").unwrap().1.lines().filter(|line| !line.contains("can have:"));
    let examples: String = examples.map(|line| format!("{}\n", line.get(2..).unwrap_or_default())).collect();
    desk.write("elsewhere/p/problem.yaml", format!("cases: 2\ninput:\n  - {{ n: 1..200 }}\n{examples}"));
    let preview = desk.grade(["cases", "elsewhere/p", "--preview"]);
    assert!(preview.code == 0 && preview.stdout.starts_with("--- input 1, small\n"), "{preview:#?}");
}

#[test]
fn nothing_is_overwritten() {
    let desk = Desk::new();
    desk.write("problems/mine/notes.txt", "keep");
    desk.grade(["new", "mine"]).assert_refused(&["exists already"]);
    assert!(!desk.path("problems/mine/problem.yaml").exists());
    for id in ["..", "", "two words"] {
        desk.grade(["new", id]).assert_refused(&["cannot be a problem's id"]);
    }
}
