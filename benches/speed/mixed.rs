//! A class in four languages on 100 cases of `pyramid`, from source. A quarter fail the last ten cases.

use crate::{
    harness::{Bench, Target, medians, run},
    languages::solution,
};
use std::{fs, process::Stdio, time::Duration};

/// The solutions of five students, repeated through the class.
const FILES: [&str; 5] = ["right.c", "right.py", "right.cpp", "right.py", "Right.java"];
const STUDENTS: usize = 200;
/// This many have the same mix of languages and mistakes as the whole class.
const SAMPLE: usize = 20;

pub fn measure(bench: &mut Bench) {
    bench.pyramid_of_height(100);
    grade_class(bench, "first-use", FILES.len(), &[]);
    let warm = grade_class(bench, "mixed", STUDENTS, &[]);
    let cold = grade_class(bench, "mixed-cold", SAMPLE, &["--cold"]) * (STUDENTS / SAMPLE) as u32;
    let mix = "80 Python, 40 each of C, C++ and Java";
    bench.row("A class of 200, compiling included", mix, warm.as_secs_f64(), " s", Target::None);
    bench.ratio("The same with `--cold`, scaled up from 20 / as above", cold, warm, Target::None);
}

fn grade_class(bench: &Bench, name: &str, students: usize, flags: &[&str]) -> Duration {
    fs::create_dir_all(bench.path(name)).unwrap();
    for (student, file) in (0..students).zip(FILES.iter().cycle()) {
        let (_, suffix) = file.split_once('.').unwrap();
        let mut code = fs::read_to_string(solution(file)).unwrap();
        if student % 4 == 3 {
            code = code.replace("i <= n;", "i <= n && i <= 90;").replace("(1, n + 1)", "(1, min(n, 90) + 1)");
        }
        // No two are alike, so that none is found in the cache.
        code += &format!("{} {name} {student}\n", if suffix == "py" { "#" } else { "//" });
        fs::write(bench.path(&format!("{name}/{}.{suffix}", 2_026_000 + student)), code).unwrap();
    }
    let out = format!("{name}-results");
    let command = ["batch", name, "--problem", "short-pyramid", "--out", &out];
    let [time] = medians(1, [&|| run(bench.grade().args(command).args(flags).stderr(Stdio::null()))]);

    let report: serde_json::Value =
        serde_json::from_slice(&fs::read(bench.path(&out).join("results.json")).unwrap()).unwrap();
    let accepted = report["results"].as_array().unwrap().iter().filter(|result| result["verdict"] == "AC").count();
    assert_eq!(accepted, students - students / 4);
    time
}
