//! Writes what was found in the input language.

use super::{
    evidence::{Evidence, Named, Place, Sighting},
    formula::Formula,
    lines::Part,
    promises::{self, Sequences},
    structure::Node,
    values::{self, Domain, Domains, Range},
};
use crate::table::Order;
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// The input language's own words, which no value may be named.
const RESERVED: &str = "prev min max len sum count gcd abs prime and or not step repeat let one_of lines index";
/// A number that tells kinds of line apart has at most this many values in one of them.
const MAX_TAGS: usize = 12;

pub(super) struct Writer<'a> {
    pub evidence: &'a Evidence,
    pub domains: &'a Domains,
    /// Whether to write the promises that were guessed, beside the bounds that were stated.
    pub guesses: bool,
    pub scope: Vec<Named>,
    /// The numbers of the rounds of the open repeats, the innermost last.
    pub rounds: Vec<Named>,
    pub written: Written,
}

#[derive(Default)]
pub(super) struct Written {
    pub require: Vec<String>,
    /// Some input that the validator accepts may have been left out.
    pub is_narrowed: bool,
    /// The values that a number of items, rounds or characters depends on.
    pub sizes: BTreeSet<String>,
    /// Every name that a formula uses.
    pub used: BTreeSet<String>,
    pub singles: Vec<Single>,
    names: BTreeSet<String>,
}

/// A number or a text that is no item of a list.
pub(super) struct Single {
    /// As a formula has it: `n`, or `len(s)`.
    pub name: String,
    pub range: Range,
    /// How many rounds the repeat around it can have, or else 1.
    pub rounds: i64,
    /// The most that one example has of it, added up.
    pub example_total: i64,
}

impl<'a> Writer<'a> {
    pub(super) fn entries(&mut self, nodes: &[Node]) -> Option<Vec<Value>> {
        let (mut entries, mut nodes) = (Vec::new(), nodes.iter().peekable());
        while let Some(node) = nodes.next() {
            entries.push(match node {
                Node::Line(kind) => self.line(*kind)?,
                Node::OneOf(branches) => {
                    let branches = branches.iter().map(|branch| self.inner(branch)).collect::<Option<Vec<_>>>()?;
                    self.written.is_narrowed = true;
                    json!({ "one_of": branches })
                }
                Node::Repeat(repeat) => {
                    let sentinel = nodes.next_if(|next| self.sentinel(next).is_some());
                    self.repeat(repeat, sentinel.and_then(|node| self.sentinel(node)))?
                }
            });
        }
        Some(entries)
    }

    /// Entries whose names mean nothing after them.
    pub(super) fn inner(&mut self, nodes: &[Node]) -> Option<Vec<Value>> {
        let outer = self.scope.len();
        let entries = self.entries(nodes);
        self.scope.truncate(outer);
        entries
    }

    fn sentinel(&self, node: &Node) -> Option<&'a str> {
        if let Node::Line(kind) = node { self.evidence.kinds.all[*kind].sentinel.as_deref() } else { None }
    }

    /// The validator's own name for a value, as far as that is allowed and free.
    pub(super) fn name(&mut self, wanted: &str) -> String {
        let wanted = wanted.trim_matches('_');
        let wanted = if wanted.starts_with(|first: char| first.is_ascii_alphabetic()) { wanted } else { "value" };
        let is_free = |name: &String| !self.written.names.contains(name) && RESERVED.split(' ').all(|it| it != name);
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        let name = [wanted.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        self.written.names.insert(name.clone());
        name
    }

    fn line(&mut self, kind: usize) -> Option<Value> {
        let mut line = Map::new();
        for part in &self.evidence.kinds.all[kind].parts {
            let sightings = self.evidence.sightings(kind, *part);
            let name = self.name(&sightings.first()?.read.name);
            let spec =
                if part.is_list { self.list(kind, *part, &sightings) } else { self.single(&name, *part, &sightings) };
            line.insert(name, spec?);
        }
        if line.is_empty() {
            line.insert(self.name("blank"), json!({ "string": "0" }));
        }
        Some(line.into())
    }

    fn single(&mut self, name: &str, part: Part, sightings: &[Sighting<'a>]) -> Option<Value> {
        let round = self.rounds.last();
        let is_first = |sighting: &Sighting| round.and_then(|round| round.at(sighting.place)).is_none_or(|it| it == 1);
        let firsts: Vec<bool> = sightings.iter().map(is_first).collect();
        let is_text = sightings[0].read.text.is_some();
        let domain = self.tag(part, sightings).or_else(|| self.domain(sightings, &firsts, None))?;
        let Some(range) = domain.range else { return Some(domain.spec) };

        if self.guesses && !is_text {
            let is_within = |it: &&Sighting| {
                range.low.as_constant().is_none_or(|low| low <= it.read.value) && it.read.value <= range.high.most
            };
            let within: Vec<Sighting> = sightings.iter().filter(is_within).copied().collect();
            let scope: Vec<&Named> = self.scope.iter().collect();
            self.written.require.extend(promises::conditions(name, &within, &scope, &self.domains.landmarks));
        }
        let name = if is_text { format!("len({name})") } else { name.to_owned() };
        if is_text {
            self.written.sizes.extend(range.high.names.iter().chain([&name]).cloned());
        }
        let mut totals: BTreeMap<usize, i64> = BTreeMap::new();
        for sighting in sightings.iter().filter(|sighting| sighting.is_example()) {
            let total = totals.entry(sighting.place.trace).or_default();
            *total = total.saturating_add(sighting.read.value);
        }
        self.scope.push(Named::of_sightings(name.clone(), sightings, range.high.most));
        self.written.singles.push(Single {
            name,
            range,
            rounds: self.rounds.last().map_or(1, |round| round.most),
            example_total: totals.into_values().max().unwrap_or_default(),
        });
        Some(domain.spec)
    }

    /// The few values that a read has on this kind of line, where it also begins other kinds.
    fn tag(&self, part: Part, sightings: &[Sighting]) -> Option<Domain> {
        let finished = sightings.iter().filter(|it| it.trace.lines[it.place.line].end.is_some());
        let finished: Vec<Sighting> = finished.copied().collect();
        let domain = values::seen_words(&finished, true).filter(|_| self.evidence.kinds.is_shared(part))?;
        let is_few = |read: &super::trace::Read| read.text.is_some() || read.high.abs_diff(read.low) <= 100;
        let is_tag = domain.spec.as_array()?.len() <= MAX_TAGS && sightings.iter().all(|it| is_few(it.read));
        (is_tag && values::stated_range(sightings, &[]).is_some()).then_some(domain)
    }

    /// `firsts` tells which sightings have no item or round before them. `index` is an item's position in its list.
    fn domain(&mut self, sightings: &[Sighting], firsts: &[bool], index: Option<&Named>) -> Option<Domain> {
        let scope: Vec<&Named> = self.scope.iter().chain(index).collect();
        let domain = if sightings[0].read.text.is_some() {
            self.domains.text(sightings, &scope)?
        } else if let Some(stated) = values::stated_range(sightings, &scope) {
            self.domains.number(sightings, stated)
        } else if let Some(domain) = after_previous(sightings, firsts, &scope) {
            domain
        } else {
            self.domains.number(sightings, values::widest_range(sightings)?)
        };
        let formulas = domain.range.iter().flat_map(|range| [&range.low, &range.high]);
        self.written.used.extend(formulas.flat_map(|formula| formula.names.clone()));
        self.written.is_narrowed |= domain.is_narrowed;
        Some(domain)
    }

    /// A number of items or rounds: a formula, or else the range of those that were seen.
    pub(super) fn count(&mut self, seen: &[(Place, i64)], is_stated: bool) -> Option<Range> {
        if let Some(formula) = Formula::fit(seen, self.scope.iter()).filter(|_| is_stated) {
            self.written.sizes.extend(formula.names.clone());
            self.written.used.extend(formula.names.clone());
            return Some(Range { low: formula.clone(), high: formula });
        }
        self.written.is_narrowed = true;
        let traces = &self.evidence.traces;
        let has_examples = traces.iter().any(|trace| trace.is_example && trace.is_accepted());
        let legal =
            seen.iter().filter(|(at, _)| traces[at.trace].is_accepted() && traces[at.trace].is_example == has_examples);
        let counts: BTreeSet<i64> = legal.map(|(_, count)| *count).collect();
        Some(Range { low: Formula::constant(*counts.first()?), high: Formula::constant(*counts.last()?) })
    }

    fn list(&mut self, kind: usize, part: Part, sightings: &[Sighting<'a>]) -> Option<Value> {
        let evidence = self.evidence;
        let on_one_line =
            |one: &Sighting, next: &Sighting| (one.place.trace, one.place.line) == (next.place.trace, next.place.line);
        let lists: Vec<&[Sighting]> = sightings.chunk_by(on_one_line).collect();
        let mut counts = Vec::new();
        for (trace, at) in evidence.lines_of(kind) {
            let line = &evidence.traces[trace].lines[at];
            let count = line.reads.iter().filter(|read| evidence.kinds.part_of(read.site) == part).count();
            counts.extend(line.end.map(|_| (Place { trace, line: at, read: usize::MAX }, count as i64)));
        }
        let count = self.count(&counts, true)?;

        let positions =
            lists.iter().flat_map(|list| list.iter().zip(1..).map(|(item, position)| (item.place, position)));
        let name = self.name("j");
        let index = Named { name, values: positions.collect(), most: count.high.most, is_number: false };
        let firsts: Vec<bool> = index.values.values().map(|position| *position == 1).collect();
        let Domain { spec, range, .. } = self.domain(sightings, &firsts, Some(&index))?;
        let mut list = json!({ "list": count.text(), "of": spec.get("of").unwrap_or(&spec) });
        if self.written.used.contains(&index.name) {
            list["index"] = index.name.into();
        }
        if let Some(first) = spec.get("first") {
            list["first"] = first.clone();
        } else if list.get("index").is_none() {
            let legal = lists.iter().filter(|list| list[0].trace.is_accepted());
            let sequences = Sequences(legal.map(|list| list.iter().map(|item| vec![item.read]).collect()).collect());
            self.add_order(&mut list, &sequences, range.is_some() && sightings[0].read.text.is_none());
        }
        Some(list)
    }

    /// Makes a list distinct or sorted, if every accepted one was.
    pub(super) fn add_order(&self, list: &mut Value, sequences: &Sequences, is_number: bool) {
        if self.guesses && sequences.are_distinct(0..1) {
            list["distinct"] = "true".into();
        }
        if let Some(order) = sequences.order(0).filter(|_| self.guesses && is_number) {
            list["sorted"] = if order == Order::Ascending { "true" } else { "descending" }.into();
        }
    }
}

/// A range that follows the item or round before, and the first one's own.
fn after_previous(sightings: &[Sighting], firsts: &[bool], scope: &[&Named]) -> Option<Domain> {
    let with = |is_first: bool| -> Vec<Sighting> {
        sightings.iter().zip(firsts).filter(|(_, it)| **it == is_first).map(|(sighting, _)| *sighting).collect()
    };
    let most = values::widest_range(sightings)?.high.most;
    let values = sightings.windows(2).map(|pair| (pair[1].place, pair[0].read.value)).collect();
    let previous = Named { name: "prev".into(), values, most, is_number: false };
    let later = values::stated_range(&with(false), &[scope, &[&previous]].concat())?;
    let first = values::stated_range(&with(true), scope)?;
    Some(Domain { spec: json!({ "of": later.text(), "first": first.text() }), range: Some(later), is_narrowed: false })
}
