//! Runs the tests on a solution, and restarts them after a test that crashed or timed out.

use super::{
    Listed, Listing, UnitTests,
    report::Report,
    reported::{Reported, Status},
};
use crate::case::{Cause, Invocation, Runner, Setting};
use anyhow::Result;
use grade_base::source::Source;
use grade_lang::{compile::Executable, host::Host};
use grade_report::record::Verdict;
use grade_sandbox::{Execution, Kill, Limits};
use itertools::Itertools;
use regex_lite::Regex;
use std::{
    hash::{BuildHasher, RandomState},
    sync::LazyLock,
};

const MAX_DOCUMENTS: usize = 1000;
/// Gradle's reports lie three folders deep, and one more in a project of several modules.
const MAX_DEPTH: usize = 4;

/// Finds the text of a passed test's result in source code.
static RESULT_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)(?:^|["'`]|\\n)ok (?:[\d%{$-]|["'`])|<testcase"#).expect("the pattern is valid")
});

/// What became of one test.
#[derive(Clone, Debug)]
pub(crate) enum Ran {
    Passed,
    Failed(Cause),
    /// The run ended before the test had a result. The way that it ended says why.
    Interrupted,
}

/// Holds the sandbox for one solution and one file of tests.
pub(crate) struct Tester<'a> {
    tests: &'a UnitTests,
    runner: Runner,
    /// The files that each run starts with.
    given: Vec<String>,
    /// The solution's own code has text that looks like a result.
    may_print_results: bool,
    host: &'a Host,
}

impl<'a> Tester<'a> {
    /// `executable` is the tests' program for this solution.
    pub(crate) fn new(
        tests: &'a UnitTests,
        solution: &Source,
        executable: &Executable,
        limits: Limits,
        host: &'a Host,
    ) -> Self {
        let files =
            if tests.are_foreign { tests.foreign_files(solution) } else { executable.harnessed.working_files.clone() };
        let given = files.iter().map(|file| file.path.clone()).collect();
        let setting = Setting { files, ..Setting::default() };
        let runner = Runner::new(executable.program(&limits), limits, setting, host.isolation);
        let mut own = solution.files.iter().filter(|file| file.bytes != tests.file.bytes);
        let may_print_results = own.any(|file| RESULT_TEXT.is_match(&String::from_utf8_lossy(&file.bytes)));
        Self { tests, runner, given, may_print_results, host }
    }

    pub(super) fn run_once(&mut self, done: &[String]) -> Result<(Report, Execution)> {
        let token = format!("{:016x}", RandomState::new().hash_one(()));
        let invocation = Invocation::of_stdin(format!("{token}\n{}", done.join("\n")));
        let execution = self.runner.run(&invocation, &[], &|| self.host.progress.is_interrupted())?.execution;
        self.host.progress.check()?;
        let documents = if execution.killed.is_none() { self.documents()? } else { Vec::new() };
        Ok((Report::read(&String::from_utf8_lossy(&execution.stdout), &token, &documents), execution))
    }

    /// The XML files that the run wrote. One that was handed in is no report.
    fn documents(&self) -> Result<Vec<String>> {
        let sandbox = &self.runner.sandbox;
        let (mut names, mut level) = (Vec::new(), vec![".".to_owned()]);
        for _ in 0..=MAX_DEPTH {
            level = level.iter().map(|folder| sandbox.written_names(folder)).collect::<Result<Vec<_>>>()?.concat();
            names.extend_from_slice(&level);
        }
        names.retain(|name| {
            name.ends_with(".xml") && !self.given.iter().any(|given| given == name.trim_start_matches("./"))
        });
        names.sort();
        let mut documents = Vec::new();
        for name in names.iter().take(MAX_DOCUMENTS) {
            let bytes = sandbox.written_file(name, self.runner.limits.output)?;
            documents.extend(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()));
        }
        Ok(documents)
    }

    /// A result for each listed test, with the run that it comes from. After `max_time_outs`, the rest share the last.
    pub(crate) fn run(&mut self, max_time_outs: usize) -> Result<Vec<(Ran, Execution)>> {
        let listed = &self.tests.listing.tests;
        let mut results: Vec<Option<(Ran, Execution)>> = vec![None; listed.len()];
        let mut done: Vec<String> = Vec::new();
        let mut time_outs = 0;
        // A run that broke off outside any test, and the test before that. It fails, if no other does.
        let mut broken_fixture: Option<(usize, Execution)> = None;
        loop {
            let (mut report, mut execution) = self.run_once(&done)?;
            execution.stdout = Default::default();
            let is_timed_out =
                matches!(execution.killed, Some(Kill::Cpu | Kill::Wall)) || execution.cpu > self.runner.limits.cpu;
            self.distrust(&mut report, &execution);
            let position = |key: &String| listed.iter().position(|test| test.key == *key);
            if self.tests.listing.is_sealed && !report.is_sealed && report.running.as_ref().and_then(position).is_none()
            {
                let last = report.tests.iter().rev().find_map(|test| position(&test.key));
                broken_fixture = broken_fixture.or(last.map(|index| (index, execution.clone())));
            }
            // The limit is for one test, so one that ran out of time behind others gets a run of its own.
            let stopped =
                report.running.take().filter(|_| !is_timed_out || report.tests.is_empty() || max_time_outs == 1);
            time_outs += usize::from(is_timed_out && stopped.is_some());
            let done_before = done.len();
            let reported = report.tests.iter().map(|test| &test.key).chain(&stopped);
            done = done.iter().chain(reported).unique().cloned().collect();
            let is_last = report.is_sealed
                || !report.is_by_runner
                || done.len() == done_before
                || time_outs >= max_time_outs
                || done.len() > 2 * listed.len() + 100;

            // Without an end marker, a run is complete if it reports a failure and exits with a code below 128. A
            // shell's code for a crash is higher.
            let has_ended = if self.tests.listing.is_sealed {
                report.is_sealed && execution.succeeded()
            } else {
                execution.ending.exit_code().is_some_and(|code| code < 128)
                    && report.tests.iter().any(Reported::has_failed)
            };
            for (index, result) in results.iter_mut().enumerate().filter(|(_, result)| result.is_none()) {
                let unreported = match &report.unloaded {
                    Some(error) => failed(Verdict::Re, error),
                    None if has_ended => failed(Verdict::Wa, "the tests ended without it"),
                    None => Ran::Interrupted,
                };
                let is_given_up = is_last || stopped.as_ref() == Some(&listed[index].key);
                let ran = result_of(index, &self.tests.listing, &report).or(is_given_up.then_some(unreported));
                *result = ran.map(|ran| (ran, execution.clone()));
            }
            if results.iter().all(Option::is_some) {
                let mut results: Vec<(Ran, Execution)> = results.into_iter().flatten().collect();
                if let Some((index, execution)) = broken_fixture
                    && results.iter().all(|(ran, _)| matches!(ran, Ran::Passed))
                {
                    results[index] = (Ran::Interrupted, execution);
                }
                return Ok(results);
            }
        }
    }

    /// Drops the printed results that the solution may have printed itself.
    fn distrust(&self, report: &mut Report, execution: &Execution) {
        let listing = &self.tests.listing;
        if report.is_by_runner {
            return;
        }
        let has_exited = execution.killed.is_none() && execution.ending.exit_code().is_some();
        let has_crashed = report.unloaded.is_some()
            || !report.is_sealed && (!has_exited || listing.has_succeeded && !execution.succeeded());
        // In a run that comes to its end, the tests' own failures offset whatever else was printed.
        if !report.is_sealed || has_crashed {
            let is_listed =
                |test: &Reported| listing.tests.iter().any(|own| own.key == test.key && own.name == test.name);
            report.tests.retain(|test| test.status != Status::Pass || is_listed(test));
        }
        let passed = report.tests.iter().filter(|test| test.status == Status::Pass).count();
        // An exit code that reports a failed test is no crash.
        let is_unexplained =
            has_crashed && (!has_exited || report.is_sealed || !report.tests.iter().any(Reported::has_failed));
        if listing.is_by_runner
            || has_exited && listing.is_sealed && !report.is_sealed
            || is_unexplained && (self.may_print_results || passed >= listing.tests.len())
        {
            report.tests.clear();
        }
    }
}

fn failed(verdict: Verdict, message: &str) -> Ran {
    Ran::Failed(Cause::UnitTest { verdict, message: message.to_owned() })
}

/// The result of the listed test at `index`. If its key is reported more often than it is listed, the failures count
/// first. The failure of a test's parent counts for the test.
fn result_of(index: usize, listing: &Listing, report: &Report) -> Option<Ran> {
    let test = &listing.tests[index];
    let count = |tests: &[Listed]| tests.iter().filter(|other| other.key == test.key).count();
    // A list that was recorded from node:test's TAP has only each test's own name.
    let goes_by_name = report.is_by_runner && !listing.is_by_runner;
    let is_namesake = |reported: &&Reported| {
        reported.key == test.key || goes_by_name && reported.name.rsplit(" > ").next() == Some(&test.name)
    };
    let mut namesakes: Vec<&Reported> = report.tests.iter().filter(is_namesake).collect();
    if namesakes.len() > count(&listing.tests) {
        namesakes.sort_by_key(|reported| (reported.status == Status::Skip, reported.status == Status::Pass));
    }
    let own = namesakes.get(count(&listing.tests[..index])).copied();
    let parent = report.tests.iter().find(|other| other.has_failed() && other.holds(&test.key));
    // A report may give a fixture's failure a name of its own. If no listed test fails, that failure goes to the last
    // one.
    let mut failures = report.tests.iter().filter(|other| other.has_failed());
    let is_listed = |other: &Reported| listing.tests.iter().any(|test| test.key == other.key || other.holds(&test.key));
    let is_last = index + 1 == listing.tests.len() && !goes_by_name;
    let stray = if is_last && !failures.clone().any(is_listed) { failures.next() } else { None };
    let reported = own.filter(|own| own.has_failed()).or(parent).or(own.and(stray)).or(own)?;
    let said =
        if reported.message.is_empty() && reported.name != test.name { &reported.name } else { &reported.message };
    Some(match reported.status {
        Status::Pass if reported.skipped_parts() > test.skipped_parts && listing.is_by_runner => {
            failed(Verdict::Wa, "a part of it was skipped, as it is not for the reference")
        }
        Status::Pass => Ran::Passed,
        Status::Fail => failed(Verdict::Wa, if said.is_empty() { "the test failed" } else { said }),
        Status::Error => failed(Verdict::Re, said),
        Status::Skip => failed(Verdict::Wa, "it was skipped, as it is not for the reference"),
    })
}
