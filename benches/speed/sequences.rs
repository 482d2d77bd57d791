//! 500 sequences of calls on a class, against 500 plain calls of a function.

use crate::harness::{Bench, Target, medians, repository, run};
use std::fs;

/// Each language's solutions to `locker` and to `top-k`.
const SOLUTIONS: [(&str, &str, &str); 5] = [
    ("Python", "reference.py", "reference.py"),
    ("Java", "submissions/ac/Locker.java", "submissions/ac/Solution.java"),
    ("JavaScript", "submissions/ac/locker.js", "submissions/ac/top_k.js"),
    ("TypeScript", "submissions/ac/locker.js", "submissions/ac/top_k.js"),
    ("C++", "submissions/ac/locker.cpp", "submissions/ac/top_k.cpp"),
];

pub(crate) fn measure(bench: &mut Bench) {
    for id in ["locker", "top-k"] {
        let (bundled, copy) = (repository("problems").join(id), bench.path(&format!("problems/{id}-500")));
        let whole = fs::read_to_string(bundled.join("problem.yaml")).unwrap();
        // Each group would have 500 cases of its own.
        let ranges = whole.split("\ngroups:").next().unwrap();
        fs::create_dir_all(&copy).unwrap();
        fs::write(copy.join("problem.yaml"), format!("{ranges}\ncases: 500\nlearn: false\n")).unwrap();
        fs::copy(bundled.join("reference.py"), copy.join("reference.py")).unwrap();
        // Repeated draws are dropped, which leaves a few less.
        assert!((480..=510).contains(&bench.case_files(&format!("{id}-500")).len()), "{id} has other than 500 cases");
    }
    for (language, class, function) in SOLUTIONS {
        let grade = |id: &str, file: &str| {
            let mut program = repository("problems").join(id).join(file);
            if language == "TypeScript" {
                let untyped = format!("// @ts-nocheck\n{}", fs::read_to_string(program).unwrap());
                program = bench.path(&format!("{id}.ts"));
                fs::write(&program, untyped).unwrap();
            }
            run(bench.grade().arg(program).args(["--problem", &format!("{id}-500")]));
        };
        let contenders: [&dyn Fn(); 2] = [&|| grade("locker", class), &|| grade("top-k", function)];
        // The first run makes the cases and builds the programs.
        medians(1, contenders);
        let [sequences, calls] = medians(3, contenders);
        // The target is for warm runs. In C++ each case is a process, whose first exception costs as much as its start.
        let target = if language == "C++" { Target::None } else { Target::AtMost(2.0) };
        bench.ratio(&format!("{language}: 500 sequences / 500 calls"), sequences, calls, target);
    }
}
