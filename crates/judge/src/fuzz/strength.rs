//! Two measures of a suite: which blocks of the reference its cases reach, and which mutants they catch.

use super::{
    counter::CountingBuild,
    target::{Target, build},
};
use crate::{engine::Options, suite::Suite};
use anyhow::Result;
use grade_base::{pool, progress::lock};
use grade_lang::{host::Host, instrument::MainFile, syntax::Mutant};
use itertools::Itertools;
use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

pub struct Coverage {
    pub(super) counting: CountingBuild,
    /// For each block, the most runs in one case.
    pub(super) most: Vec<u64>,
    /// How many cases were measured: fewer than the suite has, when time ran out or nothing was left to reach.
    pub cases: usize,
}

impl Coverage {
    /// Measures the reference's coverage. None if it cannot be instrumented. With `wants_counts`, measuring goes on
    /// after every block has been reached.
    pub fn measure(suite: &Suite, time: Duration, wants_counts: bool, host: &Host) -> Result<Option<Self>> {
        let Some(reference) = &suite.problem.reference else { return Ok(None) };
        let _stage = host.progress.stage("Following the reference", Some(suite.cases.len() as u64));
        let Some(counting) = CountingBuild::build(reference, suite, host)? else { return Ok(None) };
        // Long cases go first when counts are wanted. The bit-reversed order spreads any first few cases over the whole
        // suite.
        let mut order: Vec<usize> = (0..suite.cases.len()).collect();
        let is_short = |case: usize| suite.cases[case].stdin.packed_length().is_none_or(|length| length < 10_000);
        order.sort_by_key(|case| (wants_counts && is_short(*case), case.reverse_bits()));
        let tally = &Mutex::new((vec![0; counting.instrumented.lines.len()], 0));
        let deadline = Instant::now() + time;
        let is_wanted = |_: &usize| (wants_counts || lock(tally).0.contains(&0)) && Instant::now() < deadline;
        pool::map_with(order.into_iter().take_while(is_wanted), host.config.jobs, || {
            let mut counter = counting.counter(suite, host);
            move |case: usize| {
                let counts = counter(&suite.cases[case].load()?.invocation);
                host.progress.check()?;
                host.progress.advance(1);
                if let Some(counts) = counts? {
                    let (most, cases) = &mut *lock(tally);
                    most.iter_mut().zip(counts).for_each(|(most, count)| *most = count.max(*most));
                    *cases += 1;
                }
                Ok(())
            }
        })?;
        let (most, cases) = std::mem::take(&mut *lock(tally));
        Ok((cases > 0).then_some(Self { counting, most, cases }))
    }

    pub fn blocks(&self) -> usize {
        self.most.len()
    }

    /// Where the blocks that never ran start.
    pub fn unreached_lines(&self) -> Vec<usize> {
        let unreached = self.counting.instrumented.lines.iter().zip(&self.most).filter(|(_, most)| **most == 0);
        unreached.map(|(line, _)| *line).sorted().dedup().collect()
    }
}

#[derive(Default)]
pub struct Mutation {
    pub caught: usize,
    pub survivors: Vec<Mutant>,
    /// The built program of each survivor.
    pub(super) targets: Vec<Target>,
}

impl Mutation {
    /// Tries the reference's first `most` mutants, skipping those that do not build. None is started after the
    /// deadline.
    pub fn measure(suite: &Suite, most: usize, deadline: Option<Instant>, host: &Host) -> Result<Self> {
        let mut mutation = Self::default();
        let main = suite.problem.reference.as_ref().and_then(|reference| MainFile::of(reference, host));
        let Some(main) = main else { return Ok(mutation) };
        let mut mutants = main.tree.mutants();
        mutants.truncate(most);
        let _stage = host.progress.stage("Trying mutants of the reference", Some(mutants.len() as u64));
        let fates = pool::map(mutants.iter(), host.config.jobs, |mutant| {
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(None);
            }
            let built = build(&main.replaced(mutant.apply(&main.file.bytes)), suite, Options::default(), host)?;
            let target = built.map(|executable| Target::new(executable, false));
            let is_caught = target.as_ref().map(|target| target.is_caught(suite, host)).transpose()?;
            host.progress.advance(1);
            Ok(target.zip(is_caught))
        })?;
        for (mutant, fate) in mutants.into_iter().zip(fates) {
            match fate {
                Some((_, true)) => mutation.caught += 1,
                Some((target, false)) => {
                    mutation.survivors.push(mutant);
                    mutation.targets.push(target);
                }
                None => {}
            }
        }
        Ok(mutation)
    }
}
