//! Every input tried so far, sorted into classes, and the choice among them.

use super::{
    reference::MILLISECOND,
    trial::{Evaluated, TrialResult},
};
use crate::random::Random;
use blake3::Hash;
use indexmap::IndexMap;
use itertools::Itertools;
use std::{
    collections::{BTreeSet, HashSet},
    sync::Arc,
};

/// The work of starting a case, and of reading or writing one byte.
const RUN_WORK: u64 = 400_000;
const BYTE_WORK: u64 = 50;
/// An input that takes this much more work than the lightest is not changed into others.
const MAX_PARENT_WORK: u64 = 5 * MILLISECOND;
/// Each feature of coverage is to be in this many cases, since one may hide its effect from the output.
const CASES_PER_FEATURE: usize = 3;

/// Holds no input twice, and everything in the order of the trials.
#[derive(Default)]
pub(super) struct Pool {
    tried: IndexMap<Hash, Arc<Evaluated>>,
    /// Inputs on both sides of a change in the answer.
    edges: Classes,
    /// Inputs by the part of the vocabulary that they use, and their answer's form.
    labels: Classes,
    forms: Classes,
    answers: Classes,
    behaviours: Classes,
    features: Classes,
    /// The least work of any input, which the reference does whatever it reads.
    least_work: Option<u64>,
}

/// A member of a class is one input, or several that are only useful together.
type Class = Vec<Vec<usize>>;
type Classes = IndexMap<u64, Class>;

impl Pool {
    pub(super) fn len(&self) -> usize {
        self.tried.len()
    }

    /// How many forms of answer and features of coverage have been seen.
    pub(super) fn discoveries(&self) -> usize {
        self.forms.len() + self.features.len()
    }

    /// How many inputs have another answer than the commonest.
    pub(super) fn uncommon(&self) -> usize {
        let commonest = self.answers.values().map(Vec::len).max();
        self.len() - commonest.unwrap_or(0)
    }

    /// Whether the answers are a few categories, and not amounts that differ with every input.
    pub(super) fn has_few_answers(&self) -> bool {
        self.answers.len() * 8 < self.len()
    }

    pub(super) fn add(&mut self, result: TrialResult) {
        let places: Vec<usize> = result.tried.into_iter().map(|tried| self.place(tried)).collect();
        if let Some(edge) = result.edge {
            self.edges.entry(edge).or_default().push(places);
        }
    }

    fn place(&mut self, tried: Evaluated) -> usize {
        let hash = blake3::hash(&tried.input.bytes);
        let place = self.tried.get_index_of(&hash).unwrap_or(self.tried.len());
        let join = |classes: &mut Classes, class: u64| classes.entry(class).or_default().push(vec![place]);
        if let Some(label) = tried.input.label {
            join(&mut self.labels, label ^ tried.summary.form);
        }
        if place == self.tried.len() {
            join(&mut self.forms, tried.summary.form);
            join(&mut self.answers, tried.summary.exact);
            join(&mut self.behaviours, tried.behaviour);
            tried.features.iter().for_each(|feature| join(&mut self.features, *feature));
            self.least_work = Some(self.least_work.map_or(tried.work, |least| least.min(tried.work)));
            self.tried.insert(hash, Arc::new(tried));
        }
        place
    }

    fn own_work(&self, tried: &Evaluated) -> u64 {
        tried.work - self.least_work.unwrap_or(0)
    }

    /// An input to make others from. Rare forms of answer and rare features get far more than their share.
    pub(super) fn parent(&self, random: &mut Random) -> Option<Arc<Evaluated>> {
        let mut pick = || {
            let (classes, draws) = match random.below(8) {
                0..3 if !self.features.is_empty() => (&self.features, 4),
                3 if !self.features.is_empty() => (&self.behaviours, 1),
                0 | 4 => (&self.answers, 1),
                _ => (&self.forms, 1),
            };
            let drawn = (0..draws.min(classes.len())).map(|_| &classes[random.below(classes.len())]);
            let class = drawn.min_by_key(|class| class.len())?;
            Some(&self.tried[class[random.below(class.len())][0]])
        };
        (0..4).filter_map(|_| pick()).find(|tried| self.own_work(tried) <= MAX_PARENT_WORK).cloned()
    }

    /// The most useful inputs that together cost no more than `cases` trivial ones, in the order of the trials.
    pub(super) fn choose(&self, cases: usize, taken: &HashSet<Hash>, random: &mut Random) -> Vec<Arc<Evaluated>> {
        let mut choice = Choice { pool: self, taken, left: cases as u64 * RUN_WORK, places: BTreeSet::new() };
        choice.cover_features(random);
        choice.fill_from_classes(random);
        choice.places.into_iter().map(|place| self.tried[place].clone()).collect()
    }
}

struct Choice<'a> {
    pool: &'a Pool,
    /// The inputs that are cases already.
    taken: &'a HashSet<Hash>,
    /// The work that the cases still to be chosen may cost.
    left: u64,
    places: BTreeSet<usize>,
}

impl Choice<'_> {
    /// Adds an input if it is new and costs no more than `most`. Gives what it cost.
    fn add(&mut self, place: usize, most: u64) -> u64 {
        let Some((hash, tried)) = self.pool.tried.get_index(place) else { return 0 };
        let cost = RUN_WORK + BYTE_WORK * tried.bytes() as u64 + self.pool.own_work(tried);
        let is_added = cost <= most.min(self.left) && !self.taken.contains(hash) && self.places.insert(place);
        let spent = if is_added { cost } else { 0 };
        self.left -= spent;
        spent
    }

    /// Spends up to half of the budget on reaching every feature, the rarest first.
    fn cover_features(&mut self, random: &mut Random) {
        let reserved = self.left / 2;
        let classes = self.pool.features.values().sorted_by_key(|class| class.len()).collect_vec();
        for wanted in 1..=CASES_PER_FEATURE {
            for class in &classes {
                let covering = class.iter().filter(|member| self.places.contains(&member[0])).take(wanted).count();
                let start = random.below(class.len());
                for member in class[start..].iter().chain(&class[..start]).filter(|_| covering < wanted) {
                    if self.add(member[0], (self.left - reserved) / 4) > 0 {
                        break;
                    }
                }
            }
        }
    }

    fn fill_from_classes(&mut self, random: &mut Random) {
        let Pool { tried, edges, labels, forms, behaviours, answers, .. } = self.pool;
        // A word or number that brings about a rare answer is one that the reference looks for.
        let commonness = |class: &&Class| forms[&tried[class[0][0]].summary.form].len();
        let mut sources = [
            (in_turns(edges.values(), random), 3),
            (in_turns(labels.values().sorted_by_key(commonness), random), 2),
            (in_turns(forms.values(), random), 2),
            (in_turns(random.shuffled(behaviours.values()), random), 3),
            (in_turns(random.shuffled(answers.values()), random), 2),
        ]
        .map(|(members, share)| (members.into_iter(), share, 0));
        // The source that has had the least for its share goes next.
        while let Some((members, _, spent)) =
            sources.iter_mut().filter(|(members, ..)| members.len() > 0).min_by_key(|(_, share, spent)| spent / share)
        {
            for place in members.next().unwrap_or_default() {
                *spent += self.add(*place, self.left / 8 + 2 * RUN_WORK);
            }
        }
    }
}

/// One member of each class, then another of each, and so on.
fn in_turns<'a>(classes: impl IntoIterator<Item = &'a Class>, random: &mut Random) -> Vec<&'a [usize]> {
    let turns = classes.into_iter().flat_map(|class| random.shuffled(class).into_iter().enumerate());
    turns.sorted_by_key(|(turn, _)| *turn).map(|(_, member)| member.as_slice()).collect()
}
