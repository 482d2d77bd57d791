//! What a validator tests beyond its bounds, as far as the input language can say it: what holds in all that it accepted.
//!
//! These only steer drawing. A wrong guess costs variety, and a missed one costs draws that the validator rejects.

use super::{
    evidence::{Named, Sighting},
    landmarks::Landmarks,
    trace::{Ending, Read},
    values::LEAST_REJECTIONS,
};
use crate::table::{Graph, Order, Rule, TableFrame};
use crate::{prime::is_prime, span::Span};
use itertools::Itertools;
use serde_json::{Map, Value};

/// Nothing is concluded from fewer accepted lines or sequences.
const LEAST_ACCEPTED: usize = 6;
/// How many of the latest numbers one is compared with.
const MAX_COMPARED: usize = 5;

/// A condition's text with `$y` for a number and `$x` for an earlier one, and its truth.
type Test = (&'static str, fn(i128, i128) -> bool);

const OF_ONE: [Test; 4] = [
    ("prime($y)", |_, y| u64::try_from(y).is_ok_and(is_prime)),
    ("$y % 2 == 0", |_, y| y % 2 == 0),
    ("$y % 2 != 0", |_, y| y % 2 != 0),
    ("$y != 0", |_, y| y != 0),
];
/// The stronger before the weaker.
const OF_TWO: [Test; 9] = [
    ("$x < $y", |x, y| x < y),
    ("$x > $y", |x, y| x > y),
    ("$x <= $y", |x, y| x <= y),
    ("$x >= $y", |x, y| x >= y),
    ("$x != $y", |x, y| x != y),
    ("$x - 1 <= $y", |x, y| x - 1 <= y),
    ("$y <= $x * ($x - 1) / 2", |x, y| y <= x * (x - 1) / 2),
    ("$y <= $x * ($x - 1)", |x, y| y <= x * (x - 1)),
    ("$y <= $x * $x", |x, y| y <= x * x),
];
type Measure = (&'static str, fn(i128, i128) -> i128);
const CAPPED: [Measure; 2] = [("$x * $y", |x, y| x * y), ("$x + $y", |x, y| x + y)];

/// The conditions on a number that explain why its line was rejected. `sightings` lie within its range.
pub(super) fn conditions(name: &str, sightings: &[Sighting], scope: &[&Named], landmarks: &Landmarks) -> Vec<String> {
    let passed: Vec<&Sighting> = sightings.iter().filter(|sighting| sighting.passed()).collect();
    let mut unexplained: Vec<&Sighting> = sightings.iter().filter(|it| it.ending == Ending::Rejected).collect();
    let mut found = Vec::new();
    if passed.len() < LEAST_ACCEPTED {
        return found;
    }
    let pair = |x: Option<&Named>, y: &Sighting| {
        (x.and_then(|x| x.at(y.place)).unwrap_or_default().into(), i128::from(y.read.value))
    };
    let mut consider = |form: &str, x: Option<&Named>, test: &dyn Fn(i128, i128) -> bool| {
        let holds = |y: &&Sighting| {
            let (x, y) = pair(x, y);
            test(x, y)
        };
        if unexplained.iter().filter(|it| !holds(it)).count() >= LEAST_REJECTIONS && passed.iter().all(holds) {
            unexplained.retain(holds);
            found.push(form.replace("$y", name).replace("$x", x.map_or("", |x| &x.name)));
        }
    };
    // A validator that bounds a number by a formula has no need to cap it again.
    let has_fixed_bound = sightings.iter().all(|sighting| sighting.read.high == sightings[0].read.high);
    OF_ONE.iter().for_each(|(form, test)| consider(form, None, test));
    for x in scope.iter().rev().filter(|named| named.is_number).take(MAX_COMPARED).map(|named| Some(*named)) {
        OF_TWO.iter().for_each(|(form, test)| consider(form, x, test));
        for (form, measure) in CAPPED.into_iter().filter(|_| has_fixed_bound) {
            let most = passed.iter().map(|y| pair(x, y)).map(|(x, y)| measure(x, y)).max().unwrap_or_default();
            let cap = i64::try_from(most).ok().and_then(|most| landmarks.at_or_above(most)).map(i128::from);
            if let Some(cap) = cap.filter(|cap| *cap <= most * 2) {
                consider(&format!("{form} <= {cap}"), x, &|x, y| measure(x, y) <= cap);
            }
        }
    }
    found
}

/// The sequences of one list or repeat in accepted inputs. Each item has a read for each of its values.
pub(super) struct Sequences<'a>(pub Vec<Vec<Vec<&'a Read>>>);

impl Sequences<'_> {
    fn always(&self, holds: impl Fn(&[Vec<&Read>]) -> bool) -> bool {
        let telling = self.0.iter().filter(|items| items.len() > 1).count();
        telling >= LEAST_ACCEPTED && self.0.iter().all(|items| holds(items))
    }

    pub(super) fn are_distinct(&self, columns: std::ops::Range<usize>) -> bool {
        let key =
            |item: &Vec<&Read>| item[columns.clone()].iter().map(|it| (it.value, it.spelling())).collect::<Vec<_>>();
        self.always(|items| items.iter().map(key).all_unique())
    }

    pub(super) fn order(&self, column: usize) -> Option<Order> {
        let is_sorted =
            |sign: i128| self.always(|items| items.is_sorted_by_key(|it| i128::from(it[column].value) * sign));
        match (is_sorted(1), is_sorted(-1)) {
            (true, false) => Some(Order::Ascending),
            (false, true) => Some(Order::Descending),
            _ => None,
        }
    }

    /// Whether the first value of each item never passes the second, or never falls short of it.
    pub(super) fn are_intervals(&self) -> bool {
        let always =
            |holds: fn(i64, i64) -> bool| self.always(|all| all.iter().all(|it| holds(it[0].value, it[1].value)));
        always(|from, to| from <= to) || always(|from, to| from >= to)
    }

    /// The options of a `graph` whose edges are the items, and whose last node is the bound of their first value.
    pub(super) fn graph_options(&self, first_node: i64) -> Map<String, Value> {
        let keeps = |graph: Graph| {
            self.always(|items| {
                let Some(first) = items.first() else { return true };
                let nodes = (first[0].high - first_node + 1) as usize;
                let rule = Rule::Graph(Graph { first_node, ..graph });
                let frame = TableFrame { rows: items.len(), columns: 2, nodes, span: Span::single(0), rule };
                let cells: Vec<i64> = items.iter().flat_map(|item| [item[0].value, item[1].value]).collect();
                cells.iter().all(|node| frame.span_of(0).contains(*node)) && frame.violation(&cells).is_none()
            })
        };
        let free = Graph { loops: true, parallel: true, directed: true, ..Graph::default() };
        let is_simple = keeps(Graph { parallel: false, directed: false, ..free });
        let is_forest = is_simple && keeps(Graph { acyclic: true, directed: false, ..free });
        let is_dag = !is_forest && keeps(Graph { acyclic: true, ..free });
        let options = [
            ("directed", is_dag || !is_simple),
            ("connected", keeps(Graph { connected: true, ..free })),
            ("acyclic", is_forest || is_dag),
            ("loops", !keeps(Graph { loops: false, ..free })),
            ("parallel", !keeps(Graph { parallel: false, ..free })),
        ];
        options.into_iter().filter(|(_, holds)| *holds).map(|(key, _)| (key.into(), "true".into())).collect()
    }

    /// The cells that every grid has the same few of, as a maze has one start. Each item is a row.
    pub(super) fn fixed_counts(&self) -> Vec<(String, usize)> {
        let cells = |read: &&Read| match &read.text {
            Some(text) => text.start.chars().map(|cell| format!("'{cell}'")).collect(),
            None => vec![read.value.to_string()],
        };
        let counts: Vec<_> = self.0.iter().map(|rows| rows.iter().flatten().flat_map(cells).counts()).collect();
        let Some(first) = counts.first().filter(|_| self.always(|_| true)) else { return Vec::new() };
        let is_fixed = |(cell, count): &(String, usize)| counts.iter().all(|other| other.get(cell) == Some(count));
        first.clone().into_iter().filter(is_fixed).sorted().collect()
    }
}
