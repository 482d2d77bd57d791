//! Sorts the lines of traces into kinds, by the sites that read them.

use super::trace::{Ending, Line, Site, Trace};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};

/// A set of kinds fits in 64 bits.
const MAX_KINDS: usize = 64;
/// A site that reads this many values of each line or fewer, and always as many, reads single values.
const FEW_VALUES: usize = 4;

pub(super) struct Kinds {
    pub all: Vec<Kind>,
    /// For each trace, the kind of each line, as far as they have one.
    pub of_lines: Vec<Vec<usize>>,
    /// For each site that reads a list, the first site of that list.
    lists: BTreeMap<Site, Site>,
}

#[derive(Default)]
pub(super) struct Kind {
    pub parts: Vec<Part>,
    /// The text of a line that ends the input in place of another round.
    pub sentinel: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Part {
    pub site: Site,
    pub is_list: bool,
}

/// A list may be empty, so lines are told apart by their single values, or else by the site of their newline.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Singles(Vec<Site>),
    End(Option<u64>),
    Sentinel,
}

impl Kinds {
    pub(super) fn sort(traces: &mut [Trace]) -> Option<Self> {
        split_short_lists(traces);
        let sentinel = settle_sentinel(traces);
        let mut kinds = Self { all: Vec::new(), of_lines: Vec::new(), lists: lists(traces) };
        let key = |kinds: &Self, trace: &Trace, at: usize| match trace.is_accepted() && at + 1 == trace.lines.len() {
            true if sentinel.is_some() => Key::Sentinel,
            _ => kinds.key(&trace.lines[at]),
        };
        let mut numbers = BTreeMap::new();
        for trace in traces.iter().filter(|trace| trace.is_accepted()) {
            for (at, line) in trace.lines.iter().enumerate() {
                let (key, parts) = (key(&kinds, trace, at), kinds.parts(line));
                let sentinel = sentinel.clone().filter(|_| key == Key::Sentinel);
                let number = *numbers.entry(key).or_insert_with(|| {
                    kinds.all.push(Kind { parts: Vec::new(), sentinel });
                    kinds.all.len() - 1
                });
                if parts.len() > kinds.all[number].parts.len() {
                    kinds.all[number].parts = parts;
                }
            }
        }
        for trace in traces.iter() {
            let kind_of = |(at, line): (usize, &Line)| match line.end {
                None if !trace.is_accepted() => {
                    let start = kinds.parts(line);
                    kinds.all.iter().position(|kind| kind.sentinel.is_none() && kind.parts.starts_with(&start))
                }
                _ => numbers.get(&key(&kinds, trace, at)).copied(),
            };
            let known = trace.lines.iter().enumerate().map_while(kind_of).collect();
            kinds.of_lines.push(known);
        }
        (1..=MAX_KINDS).contains(&kinds.all.len()).then_some(kinds)
    }

    pub(super) fn part_of(&self, site: Site) -> Part {
        self.lists.get(&site).map_or(Part { site, is_list: false }, |first| Part { site: *first, is_list: true })
    }

    /// Whether another kind of line has this part too, as the kinds of query share the number that tells them apart.
    pub(super) fn is_shared(&self, part: Part) -> bool {
        self.all.iter().filter(|kind| kind.sentinel.is_none() && kind.parts.contains(&part)).count() > 1
    }

    fn parts(&self, line: &Line) -> Vec<Part> {
        line.reads.iter().map(|read| self.part_of(read.site)).dedup().collect()
    }

    fn key(&self, line: &Line) -> Key {
        let singles: Vec<Site> =
            line.reads.iter().map(|read| read.site).filter(|site| !self.lists.contains_key(site)).collect();
        if singles.is_empty() { Key::End(line.end) } else { Key::Singles(singles) }
    }
}

/// Gives each of the two ends of an edge that `readInts(2, ...)` reads a site of its own.
fn split_short_lists(traces: &mut [Trace]) {
    let mut counts: BTreeMap<u64, BTreeSet<usize>> = BTreeMap::new();
    for line in traces.iter().flat_map(|trace| &trace.lines) {
        let here = line.reads.iter().counts_by(|read| read.site.0);
        for (site, count) in here.into_iter().filter(|(_, count)| line.end.is_some() || *count > FEW_VALUES) {
            counts.entry(site).or_default().insert(count);
        }
    }
    counts.retain(|_, counts| counts.len() == 1 && counts.iter().all(|count| (2..=FEW_VALUES).contains(count)));
    for line in traces.iter_mut().flat_map(|trace| &mut trace.lines) {
        let mut seen: BTreeMap<u64, usize> = BTreeMap::new();
        for read in line.reads.iter_mut().filter(|read| counts.contains_key(&read.site.0)) {
            let before = seen.entry(read.site.0).or_default();
            read.site.1 = std::mem::replace(before, *before + 1);
        }
    }
}

/// A site that reads twice on one line reads a list, and so do the sites that read in between.
fn lists(traces: &[Trace]) -> BTreeMap<Site, Site> {
    let mut lists = BTreeMap::new();
    for line in traces.iter().flat_map(|trace| &trace.lines) {
        let mut latest = BTreeMap::new();
        for (at, read) in line.reads.iter().enumerate() {
            let Some(before) = latest.insert(read.site, at) else { continue };
            let first = *lists.entry(read.site).or_insert(read.site);
            line.reads[before..at].iter().for_each(|between| _ = lists.entry(between.site).or_insert(first));
        }
    }
    lists
}

/// The line that ends most inputs, if it starts like earlier lines and is never one of them.
/// An input that ends otherwise is then taken to be unfinished.
fn settle_sentinel(traces: &mut [Trace]) -> Option<String> {
    let accepted = || traces.iter().filter(|trace| trace.is_accepted());
    let has_examples = accepted().any(|trace| trace.is_example);
    let lasts: Vec<&Line> =
        accepted().filter(|trace| trace.is_example == has_examples).filter_map(|trace| trace.lines.last()).collect();
    let spellings: Vec<String> = lasts.iter().map(|line| line.spelling()).collect();
    let count = |at: &usize| spellings.iter().filter(|other| **other == spellings[*at]).count();
    let commonest = (0..lasts.len()).max_by_key(count).filter(|at| count(at) * 3 >= lasts.len() * 2)?;
    let (text, site) = (spellings[commonest].clone(), lasts[commonest].reads.first()?.site);

    let earlier = accepted().flat_map(|trace| trace.lines.iter().rev().skip(1));
    let alike: Vec<&Line> = earlier.filter(|line| line.reads.first().is_some_and(|read| read.site == site)).collect();
    let ends_so = |trace: &Trace| trace.lines.last().is_some_and(|line| line.spelling() == text);
    let is_usual = accepted().filter(|trace| ends_so(trace)).count() * 4 >= accepted().count();
    if alike.is_empty() || !is_usual || alike.iter().any(|line| line.spelling() == text) {
        return None;
    }
    for trace in traces.iter_mut().filter(|trace| trace.is_accepted() && !ends_so(trace)) {
        trace.ending = Ending::Cut;
    }
    Some(text)
}
