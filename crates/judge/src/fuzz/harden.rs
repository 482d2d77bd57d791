//! Searches for what a problem's cases miss: wrong programs that pass, and what the reference is never made to do.

use super::{
    corpus::{Corpus, Measure},
    search::{Findings, Fuzzer},
    strength::{Coverage, Mutation},
    target::{Target, build},
};
use crate::{
    case::Case,
    engine::Options,
    problem::{Found, LabelledSubmission},
    suite::{SourceHints, Suite},
};
use anyhow::Result;
use bytes::Bytes;
use grade_base::pool;
use grade_lang::host::Host;
use grade_report::record::Verdict;
use itertools::Itertools;
use std::{
    cmp::Reverse,
    time::{Duration, Instant},
};

const MAX_MUTANTS: usize = 200;
const MAX_PARENTS: usize = 60;
const MAX_HEAVY: usize = 4;
/// A heavy input is saved when a block runs this many times as often as in any case.
const HEAVIER: f64 = 1.25;
const SHRINK_TIME: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Hardened {
    pub tried: usize,
    /// Each new input once, with what it does: "catches ...", "reaches ...".
    pub found: Vec<(Found, Vec<String>)>,
    /// The targets and lines for which no input was found.
    pub missed: Vec<String>,
    /// The error for an input on which the reference fails.
    pub complaint: Option<String>,
}

/// A target's name in messages, and the start of the name of the file that catches it.
struct TargetName {
    title: String,
    purpose: String,
}

impl Hardened {
    fn add(&mut self, purpose: &str, input: Bytes, effect: String) {
        match self.found.iter_mut().find(|(known, _)| known.input == input) {
            Some((_, effects)) if effects.contains(&effect) => {}
            Some((_, effects)) => effects.push(effect),
            None => self.found.push((Found::new(purpose, input), vec![effect])),
        }
    }
}

/// Searches for missing cases. Up to half of `time` goes to finding what is missed, and the rest to the search.
/// Shrinking takes extra.
pub fn harden(suite: &Suite, time: Duration, host: &Host) -> Result<Hardened> {
    let began = Instant::now();
    let (mut names, mut targets) = labelled_survivors(suite, host)?;
    let coverage = Coverage::measure(suite, time / 6, true, host)?;
    let mutation = Mutation::measure(suite, MAX_MUTANTS, Some(began + time / 2), host)?;
    for mutant in &mutation.survivors {
        names.push(TargetName {
            title: format!("the mutant with {mutant}"),
            purpose: format!("mutant-{}", mutant.line),
        });
    }
    targets.extend(mutation.targets);

    let mut vocabulary = SourceHints::of(&suite.problem, None, &host.config).vocabulary;
    for labelled in &suite.problem.submissions {
        vocabulary.extend(&SourceHints::of(&suite.problem, Some(&labelled.source), &host.config).vocabulary);
    }
    let fuzzer = Fuzzer {
        suite,
        host,
        vocabulary: &vocabulary,
        targets: &targets,
        guide: coverage.as_ref().map(|coverage| &coverage.counting),
        given: &parents(suite)?,
        time: time.saturating_sub(began.elapsed()).max(time / 2),
        workers: host.config.jobs,
        wants_coverage: true,
    };
    let steps = fuzzer.time.as_millis() as u64 * fuzzer.workers as u64;
    let _stage = host.progress.stage(format!("Hardening {}", suite.problem.id), Some(steps));
    let (mut findings, corpus) = fuzzer.run()?;

    let complaint = findings.complaint.take().map(|(_, message)| message);
    let mut hardened = Hardened { tried: findings.tried, complaint, ..Hardened::default() };
    let shrink = |place| Ok(findings.failures.get(&place).and_then(|failure| fuzzer.shrunk(&targets[place], failure)));
    for (name, input) in names.into_iter().zip(pool::map(0..targets.len(), fuzzer.workers, shrink)?) {
        match input {
            Some(input) => hardened.add(&name.purpose, input, format!("catches {}", name.title)),
            None => hardened.missed.push(format!("{} passes", name.title)),
        }
    }
    if let Some(coverage) = &coverage {
        add_reached(&mut hardened, &findings, coverage, &fuzzer);
        add_heavy(&mut hardened, &corpus, coverage);
    }
    host.progress.check()?;
    // The suite may already have an input, if time ran out before the coverage of all its cases was measured.
    hardened.found.retain(|(new, _)| suite.problem.inputs.found.iter().all(|old| old.input != new.input));
    Ok(hardened)
}

/// The submissions that are labelled as failing, and pass every case.
fn labelled_survivors(suite: &Suite, host: &Host) -> Result<(Vec<TargetName>, Vec<Target>)> {
    let should_fail = |labelled: &&LabelledSubmission| {
        let verdicts = &labelled.verdicts;
        !verdicts.is_empty() && !verdicts.contains(&Verdict::Ac) && !verdicts.contains(&Verdict::Ce)
    };
    let wrong: Vec<&LabelledSubmission> = suite.problem.submissions.iter().filter(should_fail).collect();
    let _stage = host.progress.stage("Trying the labelled submissions", Some(wrong.len() as u64));
    let survivors = pool::map(wrong.iter(), host.config.jobs, |labelled| {
        let Some(executable) = build(&labelled.source, suite, Options::default(), host)? else { return Ok(None) };
        let target = Target::new(executable, labelled.verdicts.contains(&Verdict::Tle));
        let is_caught = target.is_caught(suite, host)?;
        host.progress.advance(1);
        let file = labelled.source.name.rsplit(std::path::is_separator).next().unwrap_or_default();
        let name = TargetName { title: format!("{}/{file}", labelled.label), purpose: labelled.label.to_lowercase() };
        Ok((!is_caught).then_some((name, target)))
    })?;
    Ok(survivors.into_iter().flatten().unzip())
}

/// Some of the suite's short cases, as seeds for the search.
fn parents(suite: &Suite) -> Result<Vec<Bytes>> {
    let declared = suite.cases.iter().filter_map(|case| case.declared.as_ref());
    let short: Vec<_> = declared.filter(|input| input.packed_length().is_some_and(|length| length <= 100)).collect();
    short.iter().step_by(short.len() / MAX_PARENTS + 1).map(|input| input.read()).collect()
}

fn add_reached(hardened: &mut Hardened, findings: &Findings, coverage: &Coverage, fuzzer: &Fuzzer) {
    let unreached = (0..coverage.blocks()).filter(|block| coverage.most[*block] == 0);
    for block in unreached {
        let line = coverage.counting.instrumented.lines[block];
        let never_reached = format!("line {line} of the reference is never reached");
        match findings.reached.get(&block).and_then(|case| shrunk_to_reach(block, case, coverage, fuzzer)) {
            Some(input) => {
                hardened.add(&format!("line-{line}"), input, format!("reaches line {line} of the reference"))
            }
            None if hardened.missed.contains(&never_reached) => {}
            None => hardened.missed.push(never_reached),
        }
    }
}

fn shrunk_to_reach(block: usize, case: &Case, coverage: &Coverage, fuzzer: &Fuzzer) -> Option<Bytes> {
    let declaration = fuzzer.suite.groups[case.group].declaration.as_ref()?;
    let mut counter = coverage.counting.counter(fuzzer.suite, fuzzer.host);
    let mut oracle = fuzzer.oracle();
    let mut reaches = |input: &[u8]| {
        let smaller = oracle.case(Bytes::copy_from_slice(input), case.group).ok()?;
        Some(counter(&smaller.invocation).ok()??[block] > 0)
    };
    let deadline = Instant::now() + SHRINK_TIME;
    Some(declaration.shrink(case.declared.as_ref()?, deadline, &mut |input| reaches(input) == Some(true)).into())
}

/// Adds the inputs on which the reference does the most work, since a slower algorithm usually does far more there.
fn add_heavy(hardened: &mut Hardened, corpus: &Corpus, coverage: &Coverage) {
    let room = hardened.found.len() + MAX_HEAVY;
    for (measure, (count, candidate)) in corpus.records.iter().sorted_by_key(|(_, (count, _))| Reverse(*count)) {
        let Measure::Count(block) = *measure else { continue };
        let (line, before) = (coverage.counting.instrumented.lines[block], coverage.most[block]);
        let input = Bytes::copy_from_slice(&candidate.draft.bytes);
        let is_saved = hardened.found.iter().any(|(known, _)| known.input == input);
        if *count as f64 >= before as f64 * HEAVIER && hardened.found.len() < room && !is_saved {
            hardened.add("heavy", input, format!("runs line {line} of the reference {count} times, up from {before}"));
        }
    }
}
