//! Runs an author's unit tests on one solution. The reference shows which tests there are, and that they can pass.

mod report;
mod reported;
mod run;
mod tap;
mod xml;

pub(crate) use run::{Ran, Tester};

use anyhow::{Result, bail};
use grade_base::{
    diagnostic::Diagnostic,
    source::{Additions, Source, SourceFile},
    store::Key,
    text,
};
use grade_lang::{
    compile::{self, Build},
    host::Host,
};
use grade_sandbox::Limits;
use report::Report;
use reported::Status;
use serde::{Deserialize, Serialize};
use std::{fs, sync::Arc};

/// A file of tests, every one of which the reference has passed.
#[derive(Clone, Debug)]
pub struct UnitTests {
    pub file: SourceFile,
    /// Whether the tests are in another language than the solutions, whose files they then find in their working
    /// folder.
    pub are_foreign: bool,
    pub listing: Listing,
}

/// What the run of the reference showed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    /// The tests in the order that they ran, without those that were skipped. There is at least one.
    pub tests: Vec<Listed>,
    /// Whether the run printed the end marker, by which a complete run can be told from an early exit.
    is_sealed: bool,
    /// Whether one of our own runners gave the results. Other printed text is then never taken for a result.
    #[serde(default)]
    is_by_runner: bool,
    /// Whether the run ended with exit code 0, as every run without a failed test then should.
    #[serde(default)]
    has_succeeded: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listed {
    /// Identifies the test in another run. Several tests may share a key.
    key: String,
    pub name: String,
    /// How many of its subtests or arguments are skipped.
    #[serde(default)]
    skipped_parts: usize,
}

impl UnitTests {
    /// Runs the tests on the reference, which must pass them all. `reference` includes its problem's additions, and
    /// `limits` are for one test.
    pub fn check(file: &SourceFile, reference: &Source, limits: Limits, host: &Host) -> Result<Self> {
        let language =
            |source: &Source| compile::language_of(source, host).map(|found| found.map(|own| (own.name, own.syntax)));
        let are_foreign = !is_project(reference)
            && language(&Source::single(&file.path, file.bytes.clone()))? != language(reference)?;
        let mut tests = Self { file: file.clone(), are_foreign, listing: Listing::default() };
        let program = tests.program(reference, host);
        let key = Key::new("unit tests").with(program.digest().as_bytes());
        let key = key.with(reference.digest().as_bytes()).with(compile::fingerprint(&program, host));
        let key = key.with(compile::fingerprint(reference, host));
        let entry = host.store.get_or_make(&key, |folder| {
            let listing = tests.list(reference, limits, host)?;
            Ok(fs::write(folder.join("listing"), serde_json::to_vec(&listing)?)?)
        })?;
        tests.listing = serde_json::from_slice(&fs::read(entry.folder.join("listing"))?)?;
        Ok(tests)
    }

    /// The list of tests as JSON, for a student's copy of the problem, which has no reference.
    pub fn recorded(&self) -> Result<serde_json::Value> {
        Ok(serde_json::to_value((self.are_foreign, &self.listing))?)
    }

    pub fn from_recorded(file: &SourceFile, recorded: serde_json::Value) -> Result<Self, Diagnostic> {
        let damaged = |_| Diagnostic::new(format!("the list of the tests in {} is damaged", file.path));
        let (are_foreign, listing) = serde_json::from_value(recorded).map_err(damaged)?;
        Ok(Self { file: file.clone(), are_foreign, listing })
    }

    /// The source to build in order to test `solution`, which includes its problem's additions.
    pub fn program(&self, solution: &Source, host: &Host) -> Source {
        if is_project(solution) {
            return solution.clone();
        }
        let usual = solution.additions.as_deref().cloned().unwrap_or_default();
        let additions = Some(Arc::new(Additions { call: None, tests: Some(self.file.clone()), ..usual }));
        let alone = Source::single(&self.file.path, self.file.bytes.clone());
        match (self.are_foreign, host.config.language_of(&self.file.path)) {
            (false, _) => Source { additions, ..solution.clone() },
            (true, Some(_)) => Source { additions, ..alone },
            (true, None) => alone,
        }
    }

    /// The working folder for tests in another language. A solution of one file has the reference's name there.
    fn foreign_files(&self, solution: &Source) -> Vec<SourceFile> {
        let additions = solution.additions.as_deref().cloned().unwrap_or_default();
        let mut files = solution.files.clone();
        if let ([only], Some([model])) =
            (&mut files[..], additions.accepted.first().map(|reference| &reference.files[..]))
        {
            only.path.clone_from(&model.path);
        }
        files.extend_from_slice(&solution.data);
        files.retain(|own| additions.provided.iter().all(|file| file.path != own.path));
        [files, additions.provided].concat()
    }

    fn list(&self, reference: &Source, limits: Limits, host: &Host) -> Result<Listing> {
        let mistake = |what: String| {
            let message = format!("the unit tests {} {}", self.file.path, text::clip(&what, 400));
            Diagnostic::new(message).fix("mend the tests or the reference")
        };
        let executable = match compile::build(&self.program(reference, host), host)? {
            Build::Ready(executable) => executable,
            Build::Rejected(error) => {
                bail!(mistake(format!("do not compile with {}: {}", reference.name, error.summary)))
            }
        };
        let generous = Limits::new(limits.cpu * 5, limits.memory * 2, limits.output);
        let mut tester = Tester::new(self, reference, &executable, executable.language.allow(generous), host);
        let (report, execution) = tester.run_once(&[])?;
        if let Some((library, remedy)) = &report.lacks {
            let message = format!("the unit tests {} need {library}, which is not installed", self.file.path);
            bail!(Diagnostic::new(message).fix(remedy));
        }
        if let Some(failed) = report.tests.iter().find(|test| test.has_failed()) {
            bail!(mistake(format!("fail on the reference: {}: {}", failed.name, failed.message)));
        }
        let has_ended = execution.killed.is_none() && (report.is_sealed || execution.ending.exit_code().is_some());
        if report.unloaded.is_some() || !has_ended || report.is_cut_short() {
            let ending = || format!("it {}: {}", execution.ending, execution.stderr.text().trim());
            let said = report.unloaded.unwrap_or_else(ending);
            bail!(mistake(format!("do not run to their end on the reference: {said}")));
        }
        let passed = report.tests.into_iter().filter(|test| test.status == Status::Pass);
        let tests: Vec<Listed> =
            passed.map(|test| Listed { skipped_parts: test.skipped_parts(), key: test.key, name: test.name }).collect();
        if tests.is_empty() {
            let said = text::clip(execution.stderr.text().trim(), 200);
            let said = if said.is_empty() { said } else { format!(" ({said})") };
            let message = format!("the unit tests {} report no test{said}", self.file.path);
            let fix = "have them write TAP or JUnit XML, or give `unit_tests` a file for unittest, pytest, JUnit, \
                       node:test, GoogleTest or Catch2";
            bail!(Diagnostic::new(message).fix(fix));
        }
        let Report { is_sealed, is_by_runner, .. } = report;
        Ok(Listing { tests, is_sealed, is_by_runner, has_succeeded: execution.succeeded() })
    }
}

fn is_project(solution: &Source) -> bool {
    solution.additions.as_ref().is_some_and(|additions| additions.project.is_some())
}
