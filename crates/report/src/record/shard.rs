//! Splitting a run among machines, so that the parts can be put together again.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

/// Share `index` of `count`, written `I/N`. It counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, derive_more::Display)]
#[display("{index}/{count}")]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

/// Which share of a whole run a report holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Part {
    #[serde(flatten)]
    pub shard: Shard,
    /// A digest of what the whole run grades. Parts belong together only if they share it.
    pub plan: String,
    /// How many results the whole run has.
    pub total: usize,
    /// Where each of this report's results stands in the whole run, from 0.
    pub positions: Vec<usize>,
}

impl Shard {
    /// This shard's share of `all`, which has one item per result of the whole run, in order.
    ///
    /// `identify` gives an item's problem id, and text that identifies the submission on any machine.
    /// Items are dealt out one problem after another, because it is the problem that decides what one costs.
    pub fn select<T>(self, all: Vec<T>, identify: impl Fn(&T) -> (String, String)) -> (Vec<T>, Part) {
        let keys: Vec<(String, String)> = all.iter().map(identify).collect();
        let mut plan = blake3::Hasher::new();
        for text in keys.iter().flat_map(|(problem, submission)| [problem, submission]) {
            plan.update(blake3::hash(text.as_bytes()).as_bytes());
        }
        let mut by_problem: Vec<usize> = (0..keys.len()).collect();
        by_problem.sort_by_key(|position| &keys[*position].0);
        let mut positions: Vec<usize> = by_problem.into_iter().skip(self.index - 1).step_by(self.count).collect();
        positions.sort_unstable();
        let share = all.into_iter().enumerate().filter(|(position, _)| positions.binary_search(position).is_ok());
        let share = share.map(|(_, item)| item).collect();
        (share, Part { shard: self, plan: plan.finalize().to_hex()[..32].to_owned(), total: keys.len(), positions })
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            Some((_, count @ 1..)) => Err(format!("shards count from 1; write 1/{count} to {count}/{count}")),
            _ => Err(format!("`{text}` is not a shard; write I/N, such as 2/3")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shard_gets_its_share_of_every_problem() {
        let all: Vec<(usize, usize)> =
            (0..10).flat_map(|student| (0..3).map(move |problem| (student, problem))).collect();
        let mut dealt = Vec::new();
        for index in 1..=3 {
            let identify = |(student, problem): &(usize, usize)| (problem.to_string(), student.to_string());
            let (share, part) = Shard { index, count: 3 }.select(all.clone(), identify);
            assert_eq!(share, part.positions.iter().map(|position| all[*position]).collect::<Vec<_>>());
            assert_eq!(share.len(), 10);
            assert!((0..3).all(|problem| share.iter().filter(|item| item.1 == problem).count() >= 3));
            dealt.extend(share);
        }
        dealt.sort_unstable();
        assert_eq!(dealt, all);
    }

    #[test]
    fn refuses_a_shard_that_does_not_exist() {
        assert_eq!("2/3".parse(), Ok(Shard { index: 2, count: 3 }));
        for text in ["0/3", "4/3", "1/0", "1", "a/b", "-1/3", ""] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
