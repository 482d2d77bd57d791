//! The loop that `stress` and `harden` share: make an input, ask the reference, try the targets, learn.

use super::{
    corpus::{Candidate, Corpus, Measure},
    counter::{BlockCounter, CountingBuild},
    target::{Target, Tester},
};
use crate::{
    case::Case,
    judge::Attempt,
    suite::{Dropped, Oracle, Suite, TooSlow, WarmPolicies, whole_answer},
};
use anyhow::Result;
use bytes::Bytes;
use grade_base::{diagnostic::Diagnostic, pool, progress::lock};
use grade_input::{Generator, Vocabulary, learn};
use grade_lang::host::Host;
use grade_report::record::Verdict;
use std::{
    collections::BTreeMap,
    mem::take,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

/// After so many steps in a row that give nothing new, there is nothing left to try.
const MAX_IDLE: u64 = 20_000;
/// A block that runs less often is no measure of work.
const MIN_WORK: u64 = 10_000;

pub(super) struct Fuzzer<'a> {
    pub suite: &'a Suite,
    pub host: &'a Host,
    pub vocabulary: &'a Vocabulary,
    pub targets: &'a [Target],
    /// The instrumented program that guides the search. Inputs that give it new coverage are mutated further.
    pub guide: Option<&'a CountingBuild>,
    /// Inputs to try first, in order.
    pub given: &'a [Bytes],
    pub time: Duration,
    pub workers: usize,
    /// Whether the search goes on after every target has failed, to reach more of the guide.
    pub wants_coverage: bool,
}

#[derive(Default)]
pub(super) struct Findings {
    /// How many inputs the reference answered.
    pub tried: usize,
    /// The first failure of each target, by the target's index.
    pub failures: BTreeMap<usize, Attempt>,
    /// For each block of the guide that ran, the shortest case that ran it.
    pub reached: BTreeMap<usize, Case>,
    /// For the shortest input on which the reference fails otherwise: its length and the complaint.
    pub complaint: Option<(usize, String)>,
}

struct Worker<'a> {
    fuzzer: &'a Fuzzer<'a>,
    shared: &'a Shared,
    oracle: Oracle<'a>,
    testers: Vec<Option<Tester<'a>>>,
    counter: Option<BlockCounter<'a>>,
    counting_time: Duration,
}

struct Shared {
    /// The groups that are not run whole, and a generator for each.
    groups: Vec<usize>,
    generators: Vec<Generator>,
    warm_policies: WarmPolicies,
    corpus: Mutex<Corpus>,
    findings: Mutex<Findings>,
    began: Instant,
}

impl Fuzzer<'_> {
    /// Runs the search, and gives the corpus as it ended. Progress advances by the milliseconds that its workers spend.
    pub(super) fn run(&self) -> Result<(Findings, Corpus)> {
        let open = self.suite.groups.iter().enumerate().filter(|(_, group)| !group.exhaustive);
        let declared = open.filter_map(|(index, group)| Some((index, group.declaration.as_ref()?)));
        // The seed differs from the one that learned the cases, whose inputs have been tried already.
        let explore =
            |(index, declaration)| (index, Generator::new(declaration, self.vocabulary, !self.host.config.seed));
        let (groups, generators): (Vec<usize>, Vec<Generator>) = declared.map(explore).unzip();
        if groups.is_empty() {
            return Ok(Default::default());
        }
        let adopt = |input: &Bytes| {
            let adopted = |(group, generator): (usize, &Generator)| {
                Some(Candidate { group, draft: Arc::new(generator.adopt(input)?) })
            };
            generators.iter().enumerate().find_map(adopted)
        };
        let mut corpus = Corpus::default();
        corpus.given = self.given.iter().rev().filter_map(adopt).collect();
        let shared = Shared {
            groups,
            generators,
            warm_policies: WarmPolicies::new(),
            corpus: Mutex::new(corpus),
            findings: Mutex::default(),
            began: Instant::now(),
        };
        pool::map(0..self.workers, self.workers, |_| Worker::new(self, &shared).work())?;
        Ok((take(&mut *lock(&shared.findings)), take(&mut *lock(&shared.corpus))))
    }

    /// An oracle that gives up on the reference early enough to leave time for other inputs.
    pub(super) fn oracle(&self) -> Oracle<'_> {
        let max_cpu = (self.time / 5).clamp(Duration::from_secs(1), Duration::from_secs(10));
        Oracle::new(&self.suite.problem, self.suite.limits, self.host).with_max_cpu(max_cpu)
    }
}

impl<'a> Worker<'a> {
    fn new(fuzzer: &'a Fuzzer, shared: &'a Shared) -> Self {
        let Fuzzer { suite, host, targets, guide, .. } = *fuzzer;
        let oracle = fuzzer.oracle().warm(&shared.warm_policies);
        let testers = targets.iter().map(|target| Some(target.tester(suite, host))).collect();
        let counter = guide.map(|guide| guide.counter(suite, host));
        Self { fuzzer, shared, oracle, testers, counter, counting_time: Duration::ZERO }
    }

    fn work(&mut self) -> Result<()> {
        let Shared { corpus, generators, began, .. } = self.shared;
        let mut idle = 0;
        let mut reported = 0;
        while idle < MAX_IDLE && !self.is_done() {
            self.fuzzer.host.progress.check()?;
            let start = Instant::now();
            let elapsed = began.elapsed().div_duration_f64(self.fuzzer.time);
            let (step, stream) = {
                let mut corpus = lock(corpus);
                (corpus.step(elapsed), corpus.steps)
            };
            let is_large = step.is_large();
            let candidate = step.make(generators, stream);
            let candidate = candidate.filter(|candidate| lock(corpus).is_worth_trying(&candidate.draft.bytes, elapsed));
            idle = if candidate.is_some() { 0 } else { idle + 1 };
            if let Some(candidate) = candidate {
                self.try_input(&candidate, is_large)?;
            }
            lock(corpus).spent[usize::from(is_large)] += start.elapsed();
            let milliseconds = began.elapsed().min(self.fuzzer.time).as_millis() as usize;
            self.fuzzer.host.progress.advance(milliseconds - reported);
            reported = milliseconds;
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        let all_have_failed = lock(&self.shared.findings).failures.len() == self.fuzzer.targets.len();
        let wants_coverage = self.fuzzer.wants_coverage && self.counter.is_some();
        self.shared.began.elapsed() >= self.fuzzer.time || all_have_failed && !wants_coverage
    }

    fn try_input(&mut self, candidate: &Candidate, is_large: bool) -> Result<()> {
        let Some(case) = self.case(candidate)? else { return Ok(()) };
        lock(&self.shared.findings).tried += 1;
        let form = learn::form_of(&whole_answer(&case.expected), self.fuzzer.vocabulary);
        lock(&self.shared.corpus).note(candidate, [(usize::MAX, form)].into_iter());
        for target in 0..self.testers.len() {
            self.test(target, &case, candidate, is_large)?;
        }
        // Measuring coverage always needs a fresh process, so it gets at most a third of the time.
        let is_due = self.counting_time * 3 <= self.shared.began.elapsed() || self.testers.iter().all(Option::is_none);
        if is_due || is_large && self.fuzzer.wants_coverage {
            self.count(&case, candidate, is_large)?;
        }
        Ok(())
    }

    /// The case for a candidate input. None where the reference gives no answer.
    fn case(&mut self, candidate: &Candidate) -> Result<Option<Case>> {
        let input = Bytes::copy_from_slice(&candidate.draft.bytes);
        let length = input.len();
        let error = match self.oracle.case(input, self.shared.groups[candidate.group]) {
            Ok(case) => return Ok(Some(case)),
            Err(error) if error.is::<Dropped>() => return Ok(None),
            Err(error) => error,
        };
        let Some(complaint) = error.downcast_ref::<Diagnostic>() else { return Err(error) };
        if error.is::<TooSlow>() {
            let known = &mut lock(&self.shared.corpus).too_slow_from;
            *known = Some(known.map_or(length, |shortest| shortest.min(length)));
        } else {
            let known = &mut lock(&self.shared.findings).complaint;
            if known.as_ref().is_none_or(|(shortest, _)| length < *shortest) {
                *known = Some((length, complaint.message.clone()));
            }
        }
        Ok(None)
    }

    fn test(&mut self, target: usize, case: &Case, candidate: &Candidate, is_large: bool) -> Result<()> {
        if lock(&self.shared.findings).failures.contains_key(&target) {
            self.testers[target] = None;
        }
        let is_timed = is_large && self.fuzzer.targets[target].may_be_slow;
        // Large inputs are costly, so the other targets take turns at them.
        let waits = is_large
            && !is_timed
            && !(target + case.invocation.stdin.len()).is_multiple_of(self.testers.len().div_ceil(2));
        let Some(tester) = self.testers[target].as_mut().filter(|_| !waits) else { return Ok(()) };
        let Some(result) = tester.test(case, is_timed)? else { return Ok(()) };
        if result.verdict() == Verdict::Ac && is_timed {
            let cpu = result.observed.execution.cpu.as_micros() as u64;
            lock(&self.shared.corpus).rank(Measure::Time(target), cpu, candidate);
        } else if result.verdict() != Verdict::Ac && self.oracle.vouches_for(case)? {
            lock(&self.shared.findings).failures.entry(target).or_insert(Attempt { case: case.clone(), result });
        }
        Ok(())
    }

    fn count(&mut self, case: &Case, candidate: &Candidate, is_large: bool) -> Result<()> {
        let Some(counter) = &mut self.counter else { return Ok(()) };
        let start = Instant::now();
        let counts = counter(&case.invocation)?;
        if !is_large {
            self.counting_time += start.elapsed();
        }
        let ran = || counts.iter().flatten().copied().enumerate().filter(|(_, count)| *count > 0);
        let length = |case: &Case| case.declared.as_ref().map(Bytes::len);
        let mut findings = lock(&self.shared.findings);
        for (block, _) in ran() {
            if findings.reached.get(&block).is_none_or(|known| length(case) < length(known)) {
                findings.reached.insert(block, case.clone());
            }
        }
        drop(findings);
        let mut corpus = lock(&self.shared.corpus);
        corpus.note(candidate, ran().map(|(block, count)| (block, count.ilog2().into())));
        for (block, count) in ran().filter(|(_, count)| *count >= MIN_WORK) {
            corpus.rank(Measure::Count(block), count, candidate);
        }
        Ok(())
    }
}
