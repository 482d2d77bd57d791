//! One program for each way in which a resident Mono could differ from a fresh one.

use crate::{Mode, check_on, common::has, dir};

/// `body` finds the input in `n`, and may use the static field `seen`.
#[track_caller]
fn check(body: &str, failing: &[(u64, &str)], mode: Mode) {
    let source = format!(
        "using System; using System.IO; using System.Linq; using System.Collections.Generic;
        class Program {{
            static List<int> seen = new List<int>();
            static int Main() {{ int n = int.Parse(Console.ReadLine()); {body} return 0; }}
        }}"
    );
    if has("mcs") {
        check_on(&dir(), &[], "a.cs", &source, failing, mode);
    }
}

#[test]
fn state_streams_and_endings_are_those_of_a_fresh_process() {
    let body = r#"seen.Add(n);
        var writer = new StreamWriter(Console.OpenStandardOutput());
        writer.WriteLine(seen.Select(each => each).Sum());
        if (n != 3) writer.Close();
        if (n == 4) return 4;
        if (n == 5) throw new InvalidOperationException();
        if (n == 6) Console.SetIn(new StringReader("0"));"#;
    check(body, &[(3, "WA"), (4, "RE"), (5, "RE")], Mode::Warm);
}

#[test]
fn what_could_reach_another_case_runs_cold() {
    let print = "Console.WriteLine(n);";
    check(&format!("new System.Threading.Thread(() => {{ {print} }}).Start();"), &[], Mode::Cold("ThreadStart"));
    check(&format!("{print} Environment.Exit(0);"), &[], Mode::Cold("Environment.Exit"));
    check(&format!("{print} new StreamWriter(\"note\").Close();"), &[], Mode::Cold("StreamWriter"));
    check(&format!("{print} AppDomain.CurrentDomain.SetData(\"n\", n);"), &[], Mode::Cold("AppDomain"));
}
