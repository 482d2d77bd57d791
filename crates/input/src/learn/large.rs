//! The learned cases at full size, as many as their length and the reference's work on them allow.

use super::{
    pool::Pool,
    reference::{Answered, Budget, SECOND},
    trial::{Context, Trial},
    workers::Workers,
};
use crate::random::Random;
use anyhow::Result;

/// This many inputs are tried before the reference's work on one is known.
const FIRST: usize = 6;
const MAX_WORK: u64 = SECOND;
/// No more are tried once the answers that are kept have this length.
const MAX_ANSWER_BYTES: usize = 64 << 20;
const MAX_BATCH: usize = 4;
/// This many small inputs are looked at to find two to stretch.
const PARENTS: usize = 8;

#[derive(Default)]
pub(super) struct LargeCases {
    pub kept: Vec<Answered>,
    /// The inputs that were tried, how many of those were not legal, and their total length.
    tried: usize,
    dropped: usize,
    bytes: usize,
}

impl LargeCases {
    pub(super) fn begin(workers: &mut Workers) -> Result<Self> {
        let mut cases = Self::default();
        cases.add_until(workers, FIRST.min(workers.context.budget.large_cases), Trial::Large)?;
        Ok(cases)
    }

    pub(super) fn finish(&mut self, workers: &mut Workers, pool: &Pool, random: &mut Random) -> Result<()> {
        let most = self.affordable(workers)?;
        let has_sizes = !workers.context.generator.sizes.is_empty();
        let mut fresh = self.tried..;
        // Every fifth is grown from a small input, so that rare answers turn up at full size too.
        self.add_until(workers, most, |nth| match pool.parent(random).filter(|_| has_sizes && nth % 5 == 1) {
            Some(parent) => Trial::Grown(parent),
            None => Trial::Large(fresh.next().unwrap_or(nth)),
        })?;
        if has_sizes {
            self.stretch(workers, most.max(FIRST).min(workers.context.budget.large_cases), pool, random)?;
        }
        Ok(())
    }

    /// How many inputs to try in all, going by the reference's work on two of the first.
    fn affordable(&self, workers: &mut Workers) -> Result<usize> {
        if self.bytes >= workers.context.budget.large_bytes || self.should_stop(workers) {
            return Ok(self.tried);
        }
        let weighed =
            workers.run_all(self.kept.iter().step_by(2).take(2).map(|case| Trial::Weigh(case.input.clone())))?;
        let work = weighed.iter().map(|result| result.work).sum::<u64>() / weighed.len().max(1) as u64;
        Ok((MAX_WORK / work.max(1)).min(workers.context.budget.large_cases as u64) as usize)
    }

    fn should_stop(&self, workers: &Workers) -> bool {
        workers.should_stop() || self.kept.iter().map(|case| case.answer.len()).sum::<usize>() > MAX_ANSWER_BYTES
    }

    fn add_until(&mut self, workers: &mut Workers, most: usize, mut next: impl FnMut(usize) -> Trial) -> Result<()> {
        let Context { budget, progress, .. } = *workers.context;
        while self.tried < most && self.bytes < budget.large_bytes && !self.should_stop(workers) {
            let room = match self.tried {
                0 => 2,
                tried => (budget.large_bytes - self.bytes).div_ceil((self.bytes / tried).max(1)),
            };
            let batch: Vec<Trial> = (self.tried..most).take(room.min(MAX_BATCH)).map(&mut next).collect();
            progress.advance(Budget::STEPS_PER_LARGE * batch.len());
            let answered = self.try_all(workers, batch)?;
            self.kept.extend(answered);
        }
        Ok(())
    }

    fn try_all(&mut self, workers: &mut Workers, batch: Vec<Trial>) -> Result<Vec<Answered>> {
        let results = workers.run_all(batch)?;
        self.tried += results.len();
        self.dropped += results.iter().map(|result| result.dropped).sum::<usize>();
        self.bytes += results.iter().map(|result| result.bytes).sum::<usize>();
        Ok(results.into_iter().filter_map(|result| result.answered).collect())
    }

    /// Large inputs that are drawn afresh tell little if most get one answer, or are not legal. This tries up to
    /// `most` small ones made long, and keeps those with any other answer than the dominant one.
    fn stretch(&mut self, workers: &mut Workers, most: usize, pool: &Pool, random: &mut Random) -> Result<()> {
        let dominant = dominant_answer(&self.kept);
        if dominant.is_none() && self.dropped * 4 <= self.tried {
            return Ok(());
        }
        let budget = workers.context.budget;
        let is_other = |answer: &[u8]| dominant.as_deref() != Some(answer);
        let (wanted, most_bytes) = (self.kept.len() + most.div_ceil(2), self.bytes + budget.large_bytes);
        for _ in 0..most {
            if self.kept.len() >= wanted || self.bytes >= most_bytes || self.should_stop(workers) {
                break;
            }
            let parents = (0..PARENTS).filter_map(|_| pool.parent(random));
            let batch = parents.filter(|parent| is_other(&parent.answer)).take(2).map(Trial::Stretched);
            let answered = self.try_all(workers, batch.collect())?;
            self.kept.extend(answered.into_iter().filter(|case| is_other(&case.answer)));
        }
        Ok(())
    }
}

/// The answer of more than half of several cases.
fn dominant_answer(cases: &[Answered]) -> Option<Vec<u8>> {
    let count = |answer: &[u8]| cases.iter().filter(|case| case.answer == answer).count();
    let dominant = cases.iter().find(|case| cases.len() > 1 && count(&case.answer) * 2 > cases.len());
    dominant.map(|case| case.answer.clone())
}
