//! Makes a failing input smaller. Each attempt edits the input's values, and a walk then restores all
//! that depends on them, so only legal inputs are ever tried.

mod fit;
mod scale;
mod sizes;
mod values;

pub use scale::Scalable;

use super::{
    Declaration,
    layout::Layout,
    read,
    walk::{Entry, Trace, Walk},
};
use std::{collections::HashSet, time::Instant};

/// After this many failed attempts with pieces of one size, smaller pieces are tried.
const MISSES: usize = 24;

impl Declaration {
    /// The smallest legal input found by the deadline for which `still_fails` holds. An illegal input comes back as it is.
    pub fn shrink(&self, input: &[u8], deadline: Instant, still_fails: &mut dyn FnMut(&[u8]) -> bool) -> Vec<u8> {
        let layout = &*self.layout;
        let Ok(walk) = read::traced(layout, input) else { return input.to_vec() };
        let best = Candidate { bytes: input.to_vec(), ..Candidate::from(walk) };
        let mut shrinker = Shrinker { layout, deadline, still_fails, passing: HashSet::new(), best };
        loop {
            let before = shrinker.best.cost;
            shrinker.shorten();
            shrinker.shorten_with_extremes();
            shrinker.simplify_values();
            if shrinker.best.cost == before {
                return shrinker.best.bytes;
            }
        }
    }
}

struct Shrinker<'a> {
    layout: &'a Layout,
    deadline: Instant,
    still_fails: &'a mut dyn FnMut(&[u8]) -> bool,
    passing: HashSet<blake3::Hash>,
    best: Candidate,
}

struct Candidate {
    bytes: Vec<u8>,
    trace: Trace,
    cost: Cost,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    values: usize,
    /// The decimal places that they need, added up.
    places: u64,
    /// How far they are from the simplest, added up.
    distance: u128,
}

impl From<Walk<'_>> for Candidate {
    fn from(walk: Walk) -> Self {
        let mut cost = Cost::default();
        for (field, values) in walk.trace.iter().filter_map(Entry::values) {
            let places = walk.layout.fields[field].notation.places();
            for value in values {
                cost.values += 1;
                cost.places += (1..=places).filter(|place| value % 10i64.pow(*place) != 0).count() as u64;
                // Measured from zero, since a span's own simplest value moves with the values before it.
                cost.distance += u128::from(value.unsigned_abs());
            }
        }
        Self { bytes: walk.bytes, trace: walk.trace, cost }
    }
}

impl Shrinker<'_> {
    fn out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// The legal input that an edit of the best leads to.
    fn edited(&self, cut_at: usize, edit: impl FnOnce(&mut Trace)) -> Option<Candidate> {
        if self.out_of_time() {
            return None;
        }
        let mut trace = self.best.trace.clone();
        edit(&mut trace);
        fit::fitted(self.layout, &trace, cut_at).map(Candidate::from)
    }

    fn fails(&mut self, candidate: &Candidate) -> bool {
        let hash = blake3::hash(&candidate.bytes);
        let fails = !self.passing.contains(&hash) && (self.still_fails)(&candidate.bytes);
        if !fails {
            self.passing.insert(hash);
        }
        fails
    }

    /// Keeps the edit if the input is then simpler and still fails.
    fn attempt(&mut self, cut_at: usize, edit: impl FnOnce(&mut Trace)) -> bool {
        match self.edited(cut_at, edit) {
            Some(candidate) if candidate.cost < self.best.cost && self.fails(&candidate) => {
                self.best = candidate;
                true
            }
            _ => false,
        }
    }

    /// Tries to remove ever smaller pieces. `extent` gives how many items there are and how many of them
    /// may go, and `remove` gets the start and length of a piece.
    fn remove_chunks(
        &mut self,
        extent: impl Fn(&Self) -> (usize, usize),
        mut remove: impl FnMut(&mut Self, usize, usize) -> bool,
    ) {
        let mut piece = extent(self).1;
        while piece > 0 && !self.out_of_time() {
            let (mut end, mut misses) = (extent(self).0, 0);
            while end > 0 && misses < MISSES && piece <= extent(self).1 {
                end = end.saturating_sub(piece);
                misses += usize::from(!remove(self, end, piece));
            }
            piece = if piece == 1 { 0 } else { piece.div_ceil(2).min(extent(self).1) };
        }
    }
}
