//! Learned cases: many cheap inputs are tried on the reference, and the most useful are kept.
//!
//! `small` and `large` plan the trials, `workers` runs each `trial` on a `Reference`, and `pool` chooses among the
//! small inputs. Nothing here reads a clock, so the same replies give the same cases.

mod answer;
mod large;
mod pool;
mod reference;
mod small;
#[cfg(test)]
mod tests;
mod trial;
mod workers;

use crate::Generator;
use anyhow::Result;
use grade_base::progress::Progress;
use itertools::Itertools;
use large::LargeCases;
use std::collections::HashSet;
use trial::{Context, Trial};
use workers::Workers;

pub use answer::form_of;
pub use reference::{Answered, Budget, Coverage, Reference, Reply};

/// The learned cases, the small ones first. `seeds` are inputs to start from, and none of `taken` is among the cases.
pub fn learn<'r>(
    generator: &Generator,
    budget: Budget,
    seeds: &[Vec<u8>],
    taken: &HashSet<blake3::Hash>,
    workers: usize,
    new_reference: &(dyn Fn() -> Box<dyn Reference + 'r> + Sync),
    progress: &Progress,
) -> Result<Vec<Answered>> {
    let untraced = generator.without_traces();
    let context = &Context { generator, untraced, budget, progress, known: Default::default(), taken };
    Workers::run(context, workers, new_reference, |workers| {
        let mut random = generator.random(0);
        // These need no coverage, so a reference has their time to get ready for measuring it.
        let mut large = LargeCases::begin(workers)?;
        let pool = small::explore(workers, seeds, &mut random)?;
        let chosen = pool.choose(budget.small_cases, taken, &mut random);
        // An instrumented reference may differ from the real one, so its answers are never kept.
        let (measured, plain): (Vec<_>, Vec<_>) = chosen.into_iter().partition(|tried| tried.is_measured);
        let asked = workers.run_all(measured.iter().map(|tried| Trial::Answer(tried.input.bytes.clone())))?;
        let mut cases: Vec<Answered> = asked.into_iter().filter_map(|result| result.answered).collect();
        cases.extend(
            plain.iter().map(|tried| Answered { input: tried.input.bytes.clone(), answer: tried.answer.clone() }),
        );
        cases.sort_by_key(|case| case.input.len());
        large.finish(workers, &pool, &mut random)?;
        Ok(cases.into_iter().chain(large.kept).unique_by(|case| blake3::hash(&case.input)).collect())
    })
}
