//! The search among small inputs, guided by the reference's answers and coverage.

use super::{
    pool::Pool,
    reference::{MILLISECOND, SECOND},
    trial::{Context, Trial, TrialResult},
    workers::{MAX_BATCH, Workers},
};
use crate::{Generator, random::Random};
use anyhow::Result;

/// An input that is longer with its answer is no small one.
const MAX_INPUT_BYTES: usize = 64 * 1024;
const MAX_POOL_BYTES: usize = 4 << 20;
/// The first batch is small, since nothing is known yet of what a run costs. Later ones fill this much work.
const MIN_BATCH: usize = 4;
const BATCH_WORK: u64 = 250 * MILLISECOND;
/// After this much work, the search keeps close to inputs that are known to be cheap.
const FREE_WORK: u64 = 2 * SECOND;
/// The search ends after this much work once it has had `MIN_RUNS`, and after `MAX_WORK` in any case.
const USUAL_WORK: u64 = 4 * SECOND;
const MIN_RUNS: usize = 80;
const MAX_WORK: u64 = 6 * SECOND;
/// Each boundary target adds runs to the budget, since the other values may hide a threshold from a single try.
const RUNS_PER_TARGET: usize = 10;

#[derive(Default)]
struct Search {
    pool: Pool,
    trials: usize,
    runs: usize,
    /// The runs that gave no answer, mostly because a filter dropped the input.
    dropped: usize,
    bisection_runs: usize,
    /// The number of runs when the last new form of answer or feature of coverage was found.
    last_discovery: usize,
    bytes: usize,
    work: u64,
    /// How many trials each list of boundary targets has had.
    targeted: [usize; 2],
}

pub(super) fn explore(workers: &mut Workers, seeds: &[Vec<u8>], random: &mut Random) -> Result<Pool> {
    let Context { generator, budget, progress, .. } = *workers.context;
    let mut search = Search::default();
    let mut seeds = seeds.iter().filter_map(|seed| generator.adopt(seed)).map(|seed| Trial::Given(Box::new(seed)));
    let usual_runs = budget.runs + (generator.targets[0].len() * RUNS_PER_TARGET).min(budget.runs);
    let mut reported = 0;
    loop {
        let (size, runs_before) = (search.batch_size(), search.runs);
        let batch: Vec<Trial> =
            (0..size).map(|_| seeds.next().unwrap_or_else(|| search.plan(generator, random))).collect();
        workers.run_all(batch)?.into_iter().for_each(|result| search.add(result));
        let is_exhausted = search.runs == runs_before && search.trials >= MAX_BATCH;
        let is_done = is_exhausted || workers.should_stop() || search.has_spent(usual_runs);
        let share = if is_done { budget.runs } else { budget.runs * search.runs.min(usual_runs) / usual_runs.max(1) };
        progress.advance(share - std::mem::replace(&mut reported, share));
        if is_done {
            return Ok(search.pool);
        }
    }
}

impl Search {
    fn batch_size(&self) -> usize {
        let affordable = BATCH_WORK * self.trials as u64 / self.work.max(1);
        (affordable.min(MAX_BATCH as u64) as usize).min(4 * self.trials).max(MIN_BATCH)
    }

    fn add(&mut self, mut result: TrialResult) {
        self.trials += 1;
        self.runs += result.asked.len();
        self.dropped += result.dropped;
        self.work = self.work.saturating_add(result.work);
        self.bisection_runs += if result.is_bisection { result.asked.len() } else { 0 };
        self.bytes += result.tried.iter().map(|tried| tried.bytes()).sum::<usize>();
        result.tried.retain(|tried| tried.bytes() <= MAX_INPUT_BYTES);
        let before = self.pool.discoveries();
        self.pool.add(result);
        if self.pool.discoveries() > before {
            self.last_discovery = self.runs;
        }
    }

    fn has_spent(&self, usual_runs: usize) -> bool {
        let has_one_answer = self.pool.uncommon() < self.pool.len() / 8;
        let wanted = if has_one_answer { usize::MAX } else { usual_runs.max(self.last_discovery * 5 / 4) };
        let most_work = if self.runs < MIN_RUNS { MAX_WORK } else { USUAL_WORK };
        self.runs >= wanted.min(2 * usual_runs) || self.bytes > MAX_POOL_BYTES || self.work > most_work
    }

    fn plan(&mut self, generator: &Generator, random: &mut Random) -> Trial {
        let parent = self.pool.parent(random);
        let choice = random.below(20);
        let list = usize::from(choice >= 3);
        let targets = &generator.targets[list];
        // A small change to a known input is likelier than a new one to be legal, and to be cheap.
        let stays_close = self.dropped * 2 > self.runs || self.work > FREE_WORK;
        // A bisection takes many runs to find two inputs.
        let may_bisect = self.bisection_runs * 3 <= self.runs && self.work <= FREE_WORK;
        match (choice, parent) {
            (0..5, parent) if self.targeted[list] < 4 * targets.len() => {
                let target = targets[self.targeted[list] % targets.len()];
                self.targeted[list] += 1;
                Trial::Boundary(target, parent.filter(|_| stays_close || !random.one_in(3)))
            }
            (0..7, Some(parent)) if may_bisect && (choice >= 5 || self.pool.has_few_answers()) => Trial::Bisect(parent),
            (0..5, Some(parent)) if self.pool.has_few_answers() => Trial::Mutate(parent),
            (7..14, Some(parent)) => Trial::Mutate(parent),
            (_, Some(parent)) if stays_close && !random.one_in(4) => Trial::Mutate(parent),
            _ => Trial::Small,
        }
    }
}
