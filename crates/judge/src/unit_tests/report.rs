//! What one run of a file of tests said, in whatever format.

use super::{
    reported::{Reported, Status},
    tap, xml,
};

#[derive(Debug, Default)]
pub(super) struct Report {
    pub tests: Vec<Reported>,
    /// Whether our own runner gave the results. Each then carries the run's secret token, and holds however the run
    /// ended.
    pub is_by_runner: bool,
    /// The test that had started when the run ended.
    pub running: Option<String>,
    /// How many tests a TAP stream promised.
    pub planned: Option<usize>,
    /// An error outside any test.
    pub unloaded: Option<String>,
    /// A library that the tests need and the host does not have, and how to install it.
    pub lacks: Option<(String, String)>,
    /// Whether the tests ran to their end, and printed the end marker.
    pub is_sealed: bool,
}

impl Report {
    /// Parses a run's results. `token` marks our runner's lines on stdout, and `documents` are the XML files that the
    /// run left.
    pub(super) fn read(stdout: &str, token: &str, documents: &[String]) -> Self {
        let mut report = Self::default();
        let mut printed = String::new();
        for line in stdout.lines() {
            match line.strip_prefix(token).and_then(|rest| serde_json::from_str(rest).ok()) {
                Some(message) => report.take(message),
                None => printed.extend([line, "\n"]),
            }
            if report.is_sealed {
                break;
            }
        }
        if !report.is_by_runner {
            let in_files: Vec<Reported> = documents.iter().flat_map(|document| xml::read(document)).collect();
            // A solution could forge either the printed XML or the files, so the failures in both count.
            report.tests = xml::read(&printed);
            report.tests.retain(|test| !in_files.contains(test));
            report.tests.extend(in_files);
        }
        if !report.is_by_runner && report.tests.is_empty() {
            report.tests = tap::read(&printed);
            report.planned = tap::planned(&printed);
        }
        report
    }

    fn take(&mut self, [word, name, message]: [String; 3]) {
        let status = match word.as_str() {
            "pass" => Status::Pass,
            "fail" => Status::Fail,
            "error" => Status::Error,
            "skip" => Status::Skip,
            "start" => {
                self.is_by_runner = true;
                return self.running = Some(name);
            }
            "unloaded" => return self.unloaded = Some(message),
            "lacks" => return self.lacks = Some((name, message)),
            _ => {
                self.running = None;
                return self.is_sealed = true;
            }
        };
        self.is_by_runner = true;
        self.running = None;
        self.tests.push(Reported { key: name.clone(), name, status, message });
    }

    pub(super) fn is_cut_short(&self) -> bool {
        self.running.is_some() || self.planned.is_some_and(|planned| planned > self.tests.len())
    }
}
