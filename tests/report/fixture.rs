//! Saved results of an invented class, whose every figure the tests can work out.

use serde_json::{Value, json};

/// Markup, a formula, a terminal command and a reversal of the line, all in one.
pub const ODD_TEXT: &str = "=1+1</script><img src=x onerror=\"document.title='changed'\">\u{1b}[2J\u{202e}";

fn axis(name: &str, values: std::ops::RangeInclusive<i32>) -> Value {
    json!({ "name": name, "values": values.map(|value| value.to_string()).collect::<Vec<_>>() })
}

fn problem(id: &str, title: &str, cases: usize, axes: Vec<Value>) -> Value {
    json!({ "id": id, "title": title, "version": "1", "cases": cases, "exhaustive": true, "max_score": 100,
            "time_ms": 1000, "memory_kib": 65536, "axes": axes })
}

fn line(number: usize, same: &str, changed: &str) -> Value {
    json!({ "number": number, "column": 1, "cut": false, "spans": [
        { "text": same, "changed": false }, { "text": changed, "changed": true }, { "text": "\n", "changed": false }] })
}

/// `fails` is asked about each case, from 1.
pub fn outcome(problem: &str, verdict: &str, summary: &str, fails: impl Fn(usize) -> bool) -> Value {
    let total = if problem == "1337" { 100 } else { 520 };
    let mut failed: Vec<Value> = Vec::new();
    for case in (1..=total).filter(|case| fails(*case)) {
        match failed.last_mut().filter(|run| run["last"] == case - 1) {
            Some(run) => run["last"] = case.into(),
            None => failed.push(json!({ "first": case, "last": case, "verdict": verdict })),
        }
    }
    let run = if ["CE", "NG", "MISSING"].contains(&verdict) { 0 } else { total };
    let mut failure = json!({ "input": null, "line": null, "column": null, "summary": summary });
    if let Some(first) = failed.first() {
        failure["input"] = format!("{}\n", first["first"]).into();
        let rows = [json!({ "expected": line(1, "0\t1", " "), "actual": line(1, "0\t1", "\u{a0}\r") })];
        failure["diff"] = json!({ "rows": rows, "expected_lines": 1, "actual_lines": 1 });
    }
    let score = match verdict {
        "AC" => Some(100),
        "NG" | "MISSING" => None,
        _ => Some(0),
    };
    json!({ "student": null, "submission": format!("{problem}-{verdict}.c"), "problem": problem, "language": "c",
        "verdict": verdict, "score": score, "max_score": 100, "cpu_ms": 1.5, "memory_kib": 1480, "isolation": "full",
        "cases": { "total": total, "run": run, "passed": (1..=run).filter(|case| !fails(*case)).count(), "exhaustive": true },
        "failure": (verdict != "AC").then_some(failure), "notes": [], "failed": failed })
}

pub fn without_students(results: Vec<Value>) -> Value {
    let problems = [
        problem("1337", "Snail triangle", 100, vec![axis("n", 1..=100)]),
        problem("1641", "Number triangle", 520, vec![axis("n", -1..=102), axis("m", 0..=4)]),
    ];
    json!({ "format": 1, "problems": problems, "results": results })
}

/// Students 1, 7, 13 and so on hand in the same, as do 2, 8, 14.
fn results_of(number: usize) -> [Value; 2] {
    let right = |problem| outcome(problem, "AC", "", |_| false);
    let m_is_0 = |case| case % 5 == 1;
    match number % 6 {
        1 => [right("1337"), right("1641")],
        2 => [outcome("1337", "RE", "it crashed", |n| n <= 2), outcome("1641", "WA", "expected \"0\"", m_is_0)],
        3 => [outcome("1337", "PE", &format!("line {number} lacks a trailing space"), |_| true), right("1641")],
        4 => [right("1337"), outcome("1641", "MISSING", "nothing was handed in", |_| false)],
        5 => [right("1337"), outcome("1641", "NG", "there is no compiler", |_| false)],
        _ => ["1337", "1641"].map(|problem| outcome(problem, "MISSING", "nothing was handed in", |_| false)),
    }
}

/// The ids are `0001` and on. The second student puts `ODD_TEXT` wherever a student can put text.
pub fn class(size: usize) -> Value {
    let (mut students, mut results) = (Vec::new(), Vec::new());
    for number in 1..=size {
        let id = format!("{number:04}");
        let name = if number == 2 { ODD_TEXT.to_owned() } else { format!("학생{number:02}") };
        students.push(json!({ "key": id, "id": id, "name": name, "on_roster": true }));
        for mut result in results_of(number) {
            let text = format!("// {name}\nint main(void) {{\n{}}}\n", "    printf(\"%d \", 1);\n".repeat(30));
            result["student"] = id.clone().into();
            result["submission"] = format!("{id}/{name}.c").into();
            result["hand_in"] =
                json!({ "sources": [{ "path": format!("{name}.c"), "text": text }], "late": number == 3 });
            if number == 2 {
                result["notes"] = json!([ODD_TEXT]);
                for field in ["summary", "log", "input"] {
                    result["failure"][field] = ODD_TEXT.into();
                }
            }
            results.push(result);
        }
    }
    let mut report = without_students(results);
    report["students"] = students.into();
    report["files"] = json!([
        { "path": "0001/1337.c", "fate": "graded", "student": "0001", "problem": "1337" },
        { "path": "0001/notes.hwp", "fate": "skipped", "student": "0001", "problem": null, "reason": "it is no program" },
        { "path": ODD_TEXT, "fate": "ambiguous", "student": null, "problem": null, "reason": "two students fit",
          "choices": ["학생01", ODD_TEXT] },
    ]);
    report
}
