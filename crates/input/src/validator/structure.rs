//! Finds the repeats and branches that give the order in which kinds of line follow each other.
//!
//! Kinds that can each come after the other are one repeat. It is cut into rounds, and those are treated in the same way.

use super::{lines::Kinds, trace::Trace};
use itertools::Itertools;
use std::ops::Range;

const MAX_DEPTH: usize = 8;

pub(super) enum Node {
    Line(usize),
    Repeat(Repeat),
    OneOf(Vec<Vec<Node>>),
}

pub(super) struct Repeat {
    /// Each time that a trace came to it, with the lines of each round.
    pub visits: Vec<(Stretch, Vec<Range<usize>>)>,
    pub body: Vec<Node>,
}

/// Neighbouring lines of one trace.
#[derive(Clone)]
pub(super) struct Stretch {
    pub trace: usize,
    pub lines: Range<usize>,
    /// The trace did not break off inside it.
    pub is_whole: bool,
}

/// Kinds of line, a bit for each.
type Set = u64;

#[derive(Clone, Copy)]
struct Component {
    kinds: Set,
    is_repeat: bool,
}

pub(super) fn find(traces: &[Trace], kinds: &Kinds) -> Option<Vec<Node>> {
    let whole = |(trace, lines): (usize, &Vec<usize>)| Stretch {
        trace,
        lines: 0..lines.len(),
        is_whole: traces[trace].is_accepted(),
    };
    Finder(&kinds.of_lines).sequence(kinds.of_lines.iter().enumerate().map(whole).collect(), 0)
}

struct Finder<'a>(&'a [Vec<usize>]);

impl Finder<'_> {
    fn kinds(&self, stretch: &Stretch) -> &[usize] {
        &self.0[stretch.trace][stretch.lines.clone()]
    }

    fn set(&self, stretch: &Stretch) -> Set {
        self.kinds(stretch).iter().fold(0, |set, kind| set | 1 << kind)
    }

    fn sequence(&self, stretches: Vec<Stretch>, depth: usize) -> Option<Vec<Node>> {
        let sets: Vec<Set> = stretches.iter().filter(|it| it.is_whole).map(|stretch| self.set(stretch)).collect();
        if depth > MAX_DEPTH || sets.is_empty() {
            return None;
        }
        let components = self.components(&stretches);
        let is_constant = |component: &Component| sets.iter().all(|set| set & component.kinds != 0);
        let (mut nodes, mut at) = (Vec::new(), 0);
        while let Some(first) = components.get(at) {
            let is_branching = !first.is_repeat && !is_constant(first);
            let count = if is_branching { branching(&components[at..], &sets) } else { 1 };
            let parts = stretches.iter().filter_map(|it| self.part(it, &components[..at], &components[at..at + count]));
            nodes.push(match first {
                _ if is_branching => self.branches(parts.collect(), &components[at..at + count], depth)?,
                Component { is_repeat: true, .. } => Node::Repeat(self.repeat(parts.collect(), depth)?),
                Component { kinds, .. } => Node::Line(kinds.trailing_zeros() as usize),
            });
            at += count;
        }
        Some(nodes)
    }

    /// In an order in which they can come.
    fn components(&self, stretches: &[Stretch]) -> Vec<Component> {
        let (mut present, mut later) = (0, [0; Set::BITS as usize]);
        for stretch in stretches.iter().filter(|stretch| stretch.is_whole) {
            present |= self.set(stretch);
            self.kinds(stretch).windows(2).for_each(|pair| later[pair[0]] |= 1 << pair[1]);
        }
        for through in members(present) {
            for kind in members(present) {
                later[kind] |= if later[kind] >> through & 1 == 1 { later[through] } else { 0 };
            }
        }
        let cycle = |kind: usize| {
            members(later[kind]).filter(|it| later[*it] >> kind & 1 == 1).fold(0, |set, it| set | 1 << it)
        };
        members(present)
            .filter(|kind| members(cycle(*kind)).all(|other| other >= *kind))
            .sorted_by_key(|kind| (later[*kind] | 1 << kind).count_zeros())
            .map(|kind| Component { kinds: cycle(kind) | 1 << kind, is_repeat: cycle(kind) != 0 })
            .collect()
    }

    /// The lines of `stretch` that belong to `own`. None if it breaks off before them.
    fn part(&self, stretch: &Stretch, before: &[Component], own: &[Component]) -> Option<Stretch> {
        let kinds = self.kinds(stretch);
        let passing = |from: usize, components: &[Component]| {
            let set = union(components);
            from + kinds[from..].iter().take_while(|kind| set >> **kind & 1 == 1).count()
        };
        let start = passing(0, before);
        let end = passing(start, own);
        let lines = stretch.lines.start + start..stretch.lines.start + end;
        let is_whole = stretch.is_whole || end < kinds.len();
        (stretch.is_whole || start < end).then_some(Stretch { trace: stretch.trace, lines, is_whole })
    }

    fn repeat(&self, stretches: Vec<Stretch>, depth: usize) -> Option<Repeat> {
        let whole = || stretches.iter().filter(|stretch| stretch.is_whole).map(|stretch| self.kinds(stretch));
        let firsts: Set = whole().filter_map(<[usize]>::first).fold(0, |set, kind| set | 1 << kind);
        let lasts: Set = whole().filter_map(<[usize]>::last).fold(0, |set, kind| set | 1 << kind);
        let rounds = |stretch: &Stretch| {
            let goes_on = |kind: &usize, next: &usize| lasts >> kind & 1 == 0 || firsts >> next & 1 == 0;
            let mut end = stretch.lines.start;
            let place = |round: &[usize]| {
                end += round.len();
                end - round.len()..end
            };
            self.kinds(stretch).chunk_by(goes_on).map(place).collect()
        };
        let visits: Vec<(Stretch, Vec<_>)> =
            stretches.iter().map(|stretch| (stretch.clone(), rounds(stretch))).collect();
        let rounds = visits.iter().flat_map(|(visit, rounds)| {
            rounds.iter().cloned().map(|lines| {
                let is_whole = visit.is_whole || lines.end < visit.lines.end;
                Stretch { trace: visit.trace, lines, is_whole }
            })
        });
        let body = self.sequence(rounds.collect(), depth + 1)?;
        Some(Repeat { visits, body })
    }

    /// Lines that may be absent are a repeat of one round or none.
    fn branches(&self, stretches: Vec<Stretch>, components: &[Component], depth: usize) -> Option<Node> {
        let singles = components.iter().filter(|it| !it.is_repeat).fold(0, |set, it| set | it.kinds);
        let whole = stretches.iter().filter(|it| it.is_whole);
        let variants: Vec<Set> = whole.map(|it| self.set(it) & singles).sorted_unstable().dedup().collect();
        let branch = |variant: &Set| {
            let own = stretches.iter().filter(|stretch| self.set(stretch) & singles == *variant);
            self.sequence(own.cloned().collect(), depth + 1)
        };
        let mut branches = variants.iter().filter(|variant| **variant != 0).map(branch).collect::<Option<Vec<_>>>()?;
        if variants.first() != Some(&0) {
            return Some(Node::OneOf(branches));
        }
        let body = if branches.len() == 1 { branches.pop()? } else { vec![Node::OneOf(branches)] };
        let rounds = |stretch: &Stretch| Vec::from_iter(Some(stretch.lines.clone()).filter(|lines| !lines.is_empty()));
        Some(Node::Repeat(Repeat { visits: stretches.iter().map(|it| (it.clone(), rounds(it))).collect(), body }))
    }
}

/// How many components from the first belong to branches: all up to one that can follow any branch.
fn branching(components: &[Component], sets: &[Set]) -> usize {
    let follows_all = |at: &usize| {
        let (earlier, own) = (union(&components[..*at]), components[*at]);
        let is_followed = |set: &Set| sets.iter().any(|it| it & earlier == set & earlier && it & own.kinds != 0);
        if own.is_repeat { sets.iter().all(is_followed) } else { sets.iter().all(|set| set & own.kinds != 0) }
    };
    (1..components.len()).find(follows_all).unwrap_or(components.len())
}

fn union(components: &[Component]) -> Set {
    components.iter().fold(0, |set, component| set | component.kinds)
}

fn members(set: Set) -> impl Iterator<Item = usize> {
    (0..Set::BITS as usize).filter(move |kind| set >> kind & 1 == 1)
}
