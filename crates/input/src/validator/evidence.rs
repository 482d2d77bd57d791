//! The traces of one validator, and the questions that are put to them.

use super::{
    lines::{Kinds, Part},
    structure::Repeat,
    trace::{Ending, Read, Trace},
};
use std::collections::BTreeMap;

pub(super) struct Evidence {
    pub traces: Vec<Trace>,
    pub kinds: Kinds,
}

/// A point in a trace: before the read of this number on this line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub trace: usize,
    pub line: usize,
    pub read: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Sighting<'a> {
    pub place: Place,
    pub read: &'a Read,
    /// What the validator made of its line.
    pub ending: Ending,
    pub trace: &'a Trace,
}

/// A name that formulas may use from here on.
#[derive(Clone)]
pub(super) struct Named {
    pub name: String,
    /// Its value from each place onwards.
    pub values: BTreeMap<Place, i64>,
    pub most: i64,
    /// It is a number of the input, and not a length or an index.
    pub is_number: bool,
}

impl Evidence {
    pub(super) fn sightings(&self, kind: usize, part: Part) -> Vec<Sighting<'_>> {
        let mut all = Vec::new();
        for (number, line) in self.lines_of(kind) {
            let trace = &self.traces[number];
            let reads = trace.lines[line].reads.iter().enumerate();
            all.extend(reads.filter(|(_, read)| self.kinds.part_of(read.site) == part).map(|(at, read)| Sighting {
                place: Place { trace: number, line, read: at },
                read,
                ending: trace.ending_of(line),
                trace,
            }));
        }
        all
    }

    /// Each as the numbers of its trace and of its line.
    pub(super) fn lines_of(&self, kind: usize) -> impl Iterator<Item = (usize, usize)> {
        self.kinds.of_lines.iter().enumerate().flat_map(move |(trace, kinds)| {
            (0..kinds.len()).filter(move |line| kinds[*line] == kind).map(move |line| (trace, line))
        })
    }
}

impl Sighting<'_> {
    pub(super) fn passed(&self) -> bool {
        self.ending == Ending::Accepted
    }

    pub(super) fn is_example(&self) -> bool {
        self.trace.is_example && self.trace.is_accepted()
    }
}

impl Named {
    pub(super) fn of_sightings(name: String, sightings: &[Sighting], most: i64) -> Self {
        let is_number = sightings.iter().all(|sighting| sighting.read.text.is_none());
        Self { name, values: sightings.iter().map(|it| (it.place, it.read.value)).collect(), most, is_number }
    }

    /// The number of the round, from 1.
    pub(super) fn of_rounds(name: String, repeat: &Repeat, most: i64) -> Self {
        let starts = repeat.visits.iter().flat_map(|(visit, rounds)| {
            rounds
                .iter()
                .zip(1..)
                .map(|(lines, round)| (Place { trace: visit.trace, line: lines.start, read: 0 }, round))
        });
        Self { name, values: starts.collect(), most, is_number: false }
    }

    pub(super) fn at(&self, place: Place) -> Option<i64> {
        let (since, value) = self.values.range(..=place).next_back()?;
        (since.trace == place.trace).then_some(*value)
    }
}
