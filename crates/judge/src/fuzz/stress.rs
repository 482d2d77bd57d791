//! Searches for an input on which a submission fails.

use super::{
    corpus::Corpus,
    counter::CountingBuild,
    search::{Findings, Fuzzer},
    target::{Target, build},
};
use crate::{
    engine::{Job, Options},
    judge::{Attempt, Probe},
    problem::Found,
    suite::SourceHints,
};
use anyhow::Result;
use bytes::Bytes;
use grade_base::pool;
use grade_lang::host::Host;
use itertools::Itertools;
use std::time::Duration;

/// The drawn inputs that a search starts with have at most this many bytes together.
const MAX_GIVEN_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct Stressed {
    pub tried: usize,
    /// A legal input that the program fails on, shrunk.
    pub input: Option<Bytes>,
    pub shrunk_from: Option<usize>,
    /// The length of the shortest input on which the reference was too slow.
    pub too_slow_from: Option<usize>,
    /// The error for an input on which the reference fails in any other way.
    pub complaint: Option<String>,
}

/// Fuzzes one job with all workers, starting from the problem's samples, found inputs and drawn ones.
pub fn stress(job: &Job, options: Options, time: Duration, host: &Host) -> Result<Stressed> {
    let problem = &job.suite.problem;
    let samples = problem.samples.iter().map(|sample| sample.input.clone()).chain(problem.inputs.examples.clone());
    let mut given: Vec<Bytes> = samples.chain(problem.inputs.found.iter().map(|found| found.input.clone())).collect();
    let mut bytes = 0;
    if let Some(declaration) = &problem.inputs.declaration {
        let drawn = declaration.plan(host.config.seed)?.into_inputs(host.config.jobs);
        let has_room = |input: &Vec<u8>| {
            bytes += input.len();
            bytes <= MAX_GIVEN_BYTES
        };
        given.extend(drawn.take_while(has_room).map(Bytes::from));
    }
    given.sort_by_key(Bytes::len);
    let workers = host.config.jobs;
    let _stage = host.progress.stage("Searching for a failure", Some(time.as_millis() as u64 * workers as u64));
    fuzz_one(job, options, &given, time, workers, host)
}

/// Fuzzes each job for `time`, with a worker each. Gives each input found once, with the index of its job.
pub fn stress_all(jobs: &[Job], options: Options, time: Duration, host: &Host) -> Result<Vec<(usize, Found)>> {
    let _stage = host.progress.stage("Searching for failures", Some(time.as_millis() as u64 * jobs.len() as u64));
    let inputs = pool::map(jobs.iter(), host.config.jobs, |job| Ok(fuzz_one(job, options, &[], time, 1, host)?.input))?;
    let found = inputs.into_iter().enumerate().filter_map(|(place, input)| Some((place, Found::new("stress", input?))));
    Ok(found.unique_by(|(place, found)| (&jobs[*place].suite.facts.id, found.input.clone())).collect())
}

fn fuzz_one(
    job: &Job,
    options: Options,
    given: &[Bytes],
    time: Duration,
    workers: usize,
    host: &Host,
) -> Result<Stressed> {
    let Job { source, suite } = job;
    let Some(executable) = build(source, suite, options, host)? else { return Ok(Stressed::default()) };
    let vocabulary = &SourceHints::of(&suite.problem, Some(source), &host.config).vocabulary;
    let guide = CountingBuild::build(source, suite, host)?;
    let targets = [Target::new(executable, true)];
    if options.cold {
        targets[0].warm_policy.distrust("that was asked for");
    }
    let guide = guide.as_ref();
    let fuzzer =
        Fuzzer { suite, host, vocabulary, targets: &targets, guide, given, time, workers, wants_coverage: false };
    let (Findings { tried, mut failures, complaint, .. }, Corpus { too_slow_from, .. }) = fuzzer.run()?;
    let failure = failures.remove(&0);
    let input = failure.as_ref().and_then(|failure| fuzzer.shrunk(&targets[0], failure));
    let original = failure.and_then(|failure| failure.case.declared);
    let shrunk_from = original.filter(|original| Some(original) != input.as_ref()).map(|original| original.len());
    Ok(Stressed { tried, input, shrunk_from, too_slow_from, complaint: complaint.map(|(_, message)| message) })
}

impl Fuzzer<'_> {
    /// The input of a failure, as small as it can be made.
    pub(super) fn shrunk(&self, target: &Target, failure: &Attempt) -> Option<Bytes> {
        let mut probe = Probe::new(self.suite, &target.executable, self.host);
        probe.oracle = self.oracle();
        let smaller = probe.shrink(failure, target.warm_policy.is_trusted().then_some(&target.executable));
        smaller.as_ref().unwrap_or(failure).case.declared.clone()
    }
}
