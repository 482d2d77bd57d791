//! Takes every built-in language through each capability that it claims, with the `conformance.yaml` in its folder.
//! `GRADE_TEST_LANGUAGE=NAME` picks one language. The names in grammar tables are checked by a unit test of `grade-lang`.

use crate::common::{Ran, TestDir, assert_verdict, has, repository};
use grade_lang::{
    config::Language,
    harness::Dialect,
    syntax::{Statements, Syntax, Tree, WordKind},
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{collections::BTreeMap, env, fs, thread};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Samples {
    tool: String,
    /// The files of a program that doubles a number. In a language with a grammar it is one file with a variable `n`,
    /// a loop on the line marked LOOP, and a `mistake` for the input 0 on the line marked CRASH.
    program: BTreeMap<String, String>,
    mistake: Option<String>,
    /// A file whose second line makes the compiler say `complaint`.
    rejected: String,
    complaint: String,
    /// A `top_k(a, k)` that returns the first k items, and how its language writes a `call` with [9, 4, 7] and 2.
    function: Option<String>,
    call: Option<String>,
    /// One unit test, which the file with `function` passes under the name `solution`.
    tests: Option<String>,
}

struct Trial {
    language: &'static Language,
    samples: Samples,
    dir: TestDir,
}

#[test]
fn every_language_does_what_it_claims() {
    let only = env::var("GRADE_TEST_LANGUAGE").ok().map(|name| Syntax::named(&name).unwrap());
    let mut failed = Vec::new();
    for syntax in Syntax::all().filter(|syntax| only.is_none_or(|only| only == *syntax)) {
        // A thread for each, so that a failure names its language and does not hide the next.
        let name = format!("{syntax:?}");
        if thread::Builder::new().name(name.clone()).spawn(move || conform(&name)).unwrap().join().is_err() {
            failed.push(syntax);
        }
    }
    assert_eq!(failed, []);
}

fn conform(name: &str) {
    let language = Language::built_in().iter().find(|language| language.name == name).unwrap();
    let text = fs::read_to_string(repository(&format!("crates/lang/src/languages/{name}/conformance.yaml"))).unwrap();
    let trial = Trial { language, samples: serde_yaml::from_str(&text).unwrap(), dir: TestDir::new() };
    if !has(&trial.samples.tool) {
        return;
    }
    trial.builds_and_runs();
    if language.syntax.has_grammar() {
        trial.is_read_for_rules_and_similarity();
        trial.is_explained();
    }
    if language.build.counting.is_some() {
        trial.runs_with_counters();
    }
    if Dialect::of(language.syntax).is_some() {
        trial.calls_a_function();
    }
    if language.syntax.has_test_runner() {
        trial.runs_unit_tests();
    }
}

fn doubling(numbers: impl Iterator<Item = usize>) -> Value {
    numbers.map(|n| json!({ "input": n.to_string(), "answer": (2 * n).to_string() })).collect()
}

impl Trial {
    fn run(&self, problem: Value, arguments: &[&str]) -> Ran {
        let mut command = self.dir.write("p/problem.yaml", problem.to_string()).command();
        Ran::of(command.args(arguments).args(["--problem", "./p"]))
    }

    fn grade(&self, problem: Value, name: &str, source: impl AsRef<[u8]>) -> Value {
        self.dir.write(name, source);
        self.run(problem, &[name, "--format", "json"]).result()
    }

    fn named(&self, stem: &str) -> String {
        format!("{stem}.{}", self.language.extensions[0])
    }

    fn program(&self) -> (&String, &String) {
        self.samples.program.first_key_value().unwrap()
    }

    fn tree(&self) -> Tree<'_> {
        Tree::parse(self.program().1.as_bytes(), self.language.syntax).unwrap()
    }

    /// Asserts that the program's failure on this problem is explained at the marked line of its own file.
    fn assert_blames(&self, problem: Value, mark: &str, kind: &str) {
        let (name, text) = self.program();
        let result = self.grade(problem, name, text);
        let line = text.lines().position(|line| line.contains(mark)).unwrap() + 1;
        let found = ["kind", "file", "line"].map(|key| result["failure"]["explanation"][key].clone());
        assert_eq!(found, [json!(kind), json!(name), json!(line)], "{result:#}");
    }

    fn builds_and_runs(&self) {
        for (name, text) in &self.samples.program {
            self.dir.write(&format!("class/right/{name}"), text);
        }
        self.dir.write(&self.named("class/wrong/mine"), &self.samples.rejected);
        let ran = self.run(json!({ "tests": doubling(4..5) }), &["batch", "class", "--out", "out"]);
        let report: Value =
            serde_json::from_str(&self.dir.read("out/results.json")).unwrap_or_else(|_| panic!("{ran:#?}"));
        let results = &report["results"];
        assert_verdict(&results[0], "AC", "");
        assert_eq!(results[0]["language"], self.language.name);
        assert_verdict(&results[1], "CE", &self.samples.complaint);
        assert_eq!(results[1]["failure"]["line"], 2);

        if self.language.run.warm.is_some() && cfg!(target_os = "linux") {
            let problem = json!({ "tests": doubling(1..20) });
            let ran = self.run(problem, &["class/right", "--explain-warm"]);
            assert!(ran.code == 0 && ran.stdout.contains("only warm") && !ran.stdout.contains("warm: 0."), "{ran:#?}");
        }
    }

    fn is_read_for_rules_and_similarity(&self) {
        self.assert_blames(json!({ "tests": doubling(4..5), "rules": [{ "forbid": "loop" }] }), "LOOP", "broken_rule");
        let trees = [self.tree()];
        let statements = Statements::of(&trees);
        let mut variables =
            statements.code.iter().flat_map(|statement| &statement.words).filter(|word| word.bytes == b"n");
        assert!(trees[0].is_clean && statements.code.len() >= 4 && statements.comments.len() == 2);
        assert!(variables.clone().count() >= 3 && variables.all(|word| word.kind == WordKind::OwnName));
    }

    fn is_explained(&self) {
        self.assert_blames(
            json!({ "tests": [{ "input": "0", "answer": "1" }] }),
            "CRASH",
            self.samples.mistake.as_ref().unwrap(),
        );
    }

    fn runs_with_counters(&self) {
        let copy = self
            .language
            .build
            .counting
            .as_ref()
            .unwrap()
            .instrument(&self.tree(), grade_lang::instrument::Purpose::Coverage);
        assert!(!copy.lines.is_empty());
        assert_verdict(&self.grade(json!({ "tests": doubling(4..5) }), self.program().0, copy.source), "AC", "");
    }

    fn calls_a_function(&self) {
        let tests =
            json!([{ "call": "top_k([9, 4], 1)", "answer": [9] }, { "call": "top_k([9, 4, 7], 2)", "answer": [9, 7] }]);
        let problem = json!({ "call": "top_k(a, k)", "returns": ["int"], "tests": tests });
        let result = self.grade(problem, &self.named("mine"), self.samples.function.as_ref().unwrap());
        assert_verdict(&result, "WA", "returned [9, 4], expected [9, 7]");
        assert_eq!([&result["failure"]["input"], &result["cases"]["passed"]], [&json!(self.samples.call), &json!(1)]);
    }

    fn runs_unit_tests(&self) {
        let (tests, solution, text) =
            (self.named("tests"), self.named("solution"), self.samples.function.as_ref().unwrap());
        self.dir
            .write(&format!("p/{tests}"), self.samples.tests.as_ref().unwrap())
            .write(&format!("p/{solution}"), text);
        let problem = json!({ "reference": solution, "groups": [{ "name": "api", "points": 1, "unit_tests": tests }] });
        let result = self.grade(problem, &solution, text);
        assert_eq!([&result["verdict"], &result["tests"][0]["verdict"]], ["AC", "AC"], "{result:#}");
    }
}
