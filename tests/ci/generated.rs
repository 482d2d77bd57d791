//! Schemas, completions and man pages.

use crate::{
    BROKEN, ECHO, ONES, Ran,
    common::{self, Desk, repository},
    desk_with_problems, tool,
};
use std::{fs, path::PathBuf, process::Command};

#[test]
fn the_committed_schemas_match_the_types() {
    for name in ["results", "problem", "grader"] {
        let committed = fs::read_to_string(repository(&format!("schemas/{name}.json"))).unwrap();
        let is_current = Desk::new().grade(["schema", name]).stdout == committed;
        assert!(is_current, "run: cargo run -- schema {name} > schemas/{name}.json");
    }
}

#[test]
fn a_validator_accepts_real_files_and_rejects_wrong_ones() {
    if !common::has("check-jsonschema") {
        return;
    }
    let desk = desk_with_problems();
    let validate = |schema: &str, files: &[PathBuf]| {
        desk.write("schema.json", desk.grade(["schema", schema]).stdout);
        Ran::of(Command::new("check-jsonschema").arg("--schemafile").arg(desk.path("schema.json")).args(files))
    };
    desk.write("s/a/echo.c", ECHO).write("s/b/echo.c", ONES).write("s/c/echo.c", BROKEN);
    desk.grade(["s", "--shard=1/1", "--report=json=run.json"]);
    desk.grade(["batch", "s", "-p", "echo", "-p", "copy", "--out=out"]);
    let problems =
        fs::read_dir(repository("problems")).unwrap().map(|entry| entry.unwrap().path().join("problem.yaml"));
    desk.write("results.json", desk.read("run.json").replace("\"WA\"", "\"wrong\""));
    desk.write("problem.yaml", "tittle: x\n").write("grader.yaml", "solutions: [{ problem: 1337 }]\n");
    for (schema, right, wrong) in [
        ("results", vec![desk.path("run.json"), desk.path("out/results.json")], "results.json"),
        ("problem", problems.filter(|path| path.is_file()).collect(), "problem.yaml"),
        ("grader", vec![repository("grader.yaml"), repository("docs/recipes/gradescope/grader.yaml")], "grader.yaml"),
    ] {
        let ran = validate(schema, &right);
        assert_eq!(ran.code, 0, "{}{}", ran.stdout, ran.stderr);
        assert!(validate(schema, &[desk.path(wrong)]).stdout.contains("Schema validation errors"), "{schema}");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_a_format() {
    let desk = Desk::new();
    desk.write("grade.bash", desk.grade(["completions", "bash"]).stdout);
    let script =
        "source ./grade.bash; COMP_WORDS=(grade --format ju); COMP_CWORD=2; _grade grade ju --format; echo $COMPREPLY";
    assert_eq!(tool(&desk, "bash", &["-c", script]), "junit\n");
}

#[test]
fn every_subcommand_has_a_man_page() {
    let desk = Desk::new();
    assert!(desk.grade(["man"]).stdout.contains(r"\-\-changed\-since"));
    assert_eq!(desk.grade(["man", "--out=man"]).code, 0);
    assert!(desk.read("man/grade.1").contains(".TH grade 1") && desk.read("man/grade-batch.1").contains("roster"));
}
