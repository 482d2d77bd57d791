//! The cost of the sandbox: a prebuilt, dynamically linked C program on the 900 cases of `pyramid`.

use crate::harness::{Bench, Target, medians, peak_megabytes, repository, run};
use std::process::Command;

pub fn measure(bench: &mut Bench) {
    let program = bench.path("pyramid.exe");
    run(Command::new("cc").arg("-O2").arg(repository("solutions/pyramid/right.c")).arg("-o").arg(&program));
    let inputs = bench.case_files("pyramid");
    let grade = |level: &str| {
        let mut command = bench.grade();
        command.arg(&program).args(["--problem", "pyramid", "--isolation", level]);
        command
    };
    let peak = peak_megabytes(&mut grade("full"));
    let [bare, full, restricted] = medians(
        15,
        [&|| bench.bare_loop(&[&program], &inputs), &|| run(&mut grade("full")), &|| run(&mut grade("restricted"))],
    );

    bench.ratio("Prebuilt binary at `full` / bare loop", full, bare, Target::AtMost(1.15));
    bench.ratio("Prebuilt binary at `restricted` / bare loop", restricted, bare, Target::AtMost(1.3));
    bench.row("Peak memory of `grade` itself", "", peak, " MB", Target::AtMost(40.0));
}
