//! Supplies a walk with replayed values while they last, and otherwise with those of a profile. Where the
//! conditions refuse a value, it departs from the profile.

use super::{
    Generator, adversarial,
    graph::Shape,
    phrase::{self, Phrase},
    profile::{
        Arrangement, FieldProfile, GenerationProfile, GraphProfile,
        ValueDistribution::{self, *},
        Window,
    },
    replay::Replay,
    values::{Position, ValueSource},
};
use crate::{
    expr::{Expr, FieldId, RepeatId, RepeatProgress},
    layout::{Kind, Role},
    random::Random,
    span::{Notation, Span},
    table::{Graph, Order, Rule, TableFrame},
    walk::{Rejection, Supplier, Walk},
};

const ROUND_TRIES: u32 = 24;
/// When a repeat needs nearly every possible string, the last unused one takes many tries to hit.
const DISTINCT_TRIES: u32 = 400;
const TABLE_TRIES: usize = 8;
/// An input that has cost this much `Walk::work` is not tried again.
pub(super) const MAX_WORK: u64 = 8_000_000;

pub(super) struct ProfileSupplier<'a> {
    generator: &'a Generator,
    pub profile: &'a GenerationProfile,
    pub replay: Replay,
    pub values: ValueSource<'a>,
    /// A string whose length has been supplied, and whose characters are still to come.
    pending_string: Option<(FieldId, Vec<i64>)>,
    /// The input's strings so far.
    strings: Vec<(FieldId, Vec<i64>)>,
    /// Identifies the first use of one of the vocabulary's words.
    pub label: Option<u64>,
}

impl<'a> ProfileSupplier<'a> {
    pub(super) fn new(generator: &'a Generator, profile: &'a GenerationProfile, random: Random) -> Self {
        let (replay, values) = (Replay::default(), ValueSource::new(generator, random));
        Self { generator, profile, replay, values, pending_string: None, strings: Vec::new(), label: None }
    }

    fn field_profile(&mut self, walk: &Walk, field: FieldId) -> FieldProfile {
        let (own, declared) = (self.profile.fields[field], &walk.layout.fields[field]);
        match (&declared.kind, walk.retrying) {
            // Whatever the values are, most inputs should mix the branches of a `one_of`.
            (Kind::Choice, true) => Uniform.whole(),
            (Kind::Choice, false) => {
                let mixes = [Uniform, Uniform, Rising].map(ValueDistribution::whole);
                let mix = mixes.get(self.values.salt as usize % 5).copied();
                mix.unwrap_or(FieldProfile { window: Window::Whole, ..own })
            }
            (_, false) => own,
            _ if !declared.is_size => FieldProfile::any(&mut self.values.random),
            _ if own.distribution == Lowest => Uniform.within(Window::Neighbours(8)),
            _ => LogUniform.within(own.window),
        }
    }

    fn phrase(&mut self, field: FieldId) -> Option<Vec<i64>> {
        let fields = &self.generator.layout.fields;
        let Notation::Characters(alphabet) = &fields[field].notation else { return None };
        let is_alike = |other: FieldId| matches!(&fields[other].notation, Notation::Characters(its) if its == alphabet);
        let recent = self.strings.iter().rev().take(8).filter(|(other, _)| is_alike(*other));
        let earlier: Vec<&[i64]> = recent.map(|(_, cells)| &cells[..]).collect();
        let words = &self.generator.terms[field].words;
        let Phrase { cells, label } = phrase::compose(words, &earlier, alphabet, &mut self.values.random)?;
        self.label = self.label.or(label);
        Some(cells)
    }

    /// Chooses the string that `size` is the length of, so that the string can be exactly a word.
    fn length_of_phrase(&mut self, walk: &Walk, size: FieldId, span: Span) -> Option<i64> {
        let fields = &walk.layout.fields;
        if !self.profile.uses_words || !fields[size].is_size || self.values.random.one_in(5) {
            return None;
        }
        let is_measured = |id: &FieldId| {
            let table = fields[*id].table().filter(|table| table.inline);
            table.is_some_and(|table| matches!(table.rows, Expr::Value(length) if length == size))
        };
        let string = (size..fields.len()).find(is_measured)?;
        let cells = self.phrase(string)?;
        let length = cells.len() as i64;
        self.pending_string = Some((string, cells));
        span.contains(length).then_some(length)
    }

    fn fresh_number(&mut self, walk: &Walk, field: FieldId, span: Span) -> i64 {
        let (profile, declared) = (self.field_profile(walk, field), &walk.layout.fields[field]);
        let position = match walk.known.progress[walk.layout.outside_choices(declared.repeat)] {
            RepeatProgress::Running { round, rounds } => Position { index: round, count: rounds },
            RepeatProgress::Waiting | RepeatProgress::Done => Position::ALONE,
        };
        let share = declared.trend.map_or(span, |order| leaving_room(span, order, position));
        share.nearest(self.values.next(field, profile, share, position))
    }

    /// Cells that keep the table's rule, without regard to the conditions.
    pub(super) fn fresh_cells(&mut self, field: FieldId, profile: FieldProfile, frame: &TableFrame) -> Vec<i64> {
        if let Rule::Graph(graph) = frame.rule {
            return self.graph_cells(field, profile, &graph, frame, None);
        }
        let mut cells = self.values.sequence(field, profile, frame.span, frame.cells());
        if self.profile.has_outliers && profile.arrangement != Arrangement::Free && !cells.is_empty() {
            for _ in 0..=self.values.random.below(2) {
                let place = self.values.random.place_in(cells.len() - 1);
                cells[place] = self.values.next(field, profile, frame.span, Position::ALONE);
            }
        }
        let pending = self.pending_string.take_if(|(string, _)| *string == field).map(|(_, cells)| cells);
        if let Some(phrase) = pending.or_else(|| self.profile.uses_words.then(|| self.phrase(field)).flatten()) {
            phrase::plant(&phrase, &mut cells, &mut self.values.random);
        }
        fit_to_rule(cells, profile.distribution, frame, &mut self.values.random)
    }

    fn replayed_cells(&mut self, field: FieldId, profile: FieldProfile, frame: &TableFrame) -> Option<Vec<i64>> {
        if let Rule::Graph(graph) = frame.rule {
            let rows = self.replay.rows(field, frame.rows)?;
            return Some(self.graph_cells(field, profile, &graph, frame, Some(rows)));
        }
        let kept = self.replay.table(field, frame)?.into_iter();
        let mut fill = || self.values.next(field, profile, frame.span, Position::ALONE);
        let cells = kept.map(|cell| cell.unwrap_or_else(&mut fill)).collect();
        Some(fit_to_rule(cells, Uniform, frame, &mut self.values.random))
    }

    fn graph_cells(
        &mut self,
        field: FieldId,
        profile: FieldProfile,
        graph: &Graph,
        frame: &TableFrame,
        replayed: Option<Vec<Vec<i64>>>,
    ) -> Vec<i64> {
        let weights = self.values.sequence(field, profile, frame.span, frame.rows);
        let random = &mut self.values.random;
        let cells_of = |edges: Vec<adversarial::Edge>| -> Vec<i64> {
            let row = |(([from, to], own), drawn): (adversarial::Edge, &i64)| {
                let weight = frame.span.nearest(own.unwrap_or(*drawn));
                [graph.first_node + from as i64, graph.first_node + to as i64, weight].into_iter().take(frame.columns)
            };
            edges.into_iter().zip(&weights).flat_map(row).collect()
        };
        let wished = match (replayed, self.profile.graph) {
            (Some(rows), _) => Some(adversarial::replayed_edges(&rows, graph, frame, random)),
            (None, GraphProfile::Adversarial(kind)) => Some(kind.edges(graph, frame, random)),
            _ => None,
        };
        let legal =
            wished.map(cells_of).filter(|cells| cells.len() == frame.cells() && frame.violation(cells).is_none());
        legal.unwrap_or_else(|| {
            let shape = if let GraphProfile::Shaped(shape) = self.profile.graph { shape } else { Shape::any(random) };
            cells_of(adversarial::unweighted(shape.edges(graph, frame.nodes, frame.rows, random)))
        })
    }

    /// Other cells, in place of those that the conditions refused.
    fn admitted_cells(
        &mut self,
        walk: &mut Walk,
        field: FieldId,
        own: FieldProfile,
        frame: &TableFrame,
    ) -> Option<Vec<i64>> {
        let others: Vec<_> = (0..TABLE_TRIES).map(|_| FieldProfile::any(&mut self.values.random)).collect();
        let mut attempt = |profile: FieldProfile| {
            let cells = (walk.work < MAX_WORK).then(|| self.fresh_cells(field, profile, frame))?;
            admitted(walk, field, frame, cells)
        };
        // The usual condition caps a sum, so look for the largest values that stay under it.
        let (mut passing, mut failing, mut best) = (0, 100, None);
        while failing - passing > 1 {
            let percent = (passing + failing) / 2;
            match attempt(FieldProfile { window: Window::Digits(percent), ..own }) {
                Some(cells) => (passing, best) = (percent, Some(cells)),
                None => failing = percent,
            }
        }
        let extremes = [Highest, Lowest, Simplest].map(ValueDistribution::whole);
        best.or_else(|| others.into_iter().chain(extremes).find_map(attempt))
    }
}

impl Supplier for ProfileSupplier<'_> {
    fn number(&mut self, walk: &mut Walk, field: FieldId, span: Span) -> Result<i64, Rejection> {
        self.replay.follow(walk);
        let replayed = if walk.retrying { None } else { self.replay.number(field) };
        let given = replayed.map(|value| span.nearest(value)).or_else(|| self.length_of_phrase(walk, field, span));
        let mut value = given.unwrap_or_else(|| self.fresh_number(walk, field, span));
        if !walk.layout.fields[field].checks.is_empty() && !walk.admits(field, value) {
            if given.is_none() {
                // The nearest admitted value would pile the inputs up on one edge, so draw again between the edges.
                let [low, high] =
                    [span.low, span.high()].map(|end| walk.admitted_near(field, span, end).unwrap_or(end));
                value = self.fresh_number(walk, field, Span::new(low, high, span.step).unwrap_or(span));
            }
            value = walk.admitted_near(field, span, value).ok_or(Rejection::NoValue(field))?;
        }
        self.values.record(field, value);
        Ok(value)
    }

    fn table(&mut self, walk: &mut Walk, field: FieldId, frame: &TableFrame) -> Result<Vec<i64>, Rejection> {
        self.replay.follow(walk);
        let profile = self.field_profile(walk, field);
        let replayed = self.replayed_cells(field, profile, frame);
        let mut cells = replayed.unwrap_or_else(|| self.fresh_cells(field, profile, frame));
        if !walk.layout.fields[field].checks.is_empty() {
            let found =
                admitted(walk, field, frame, cells).or_else(|| self.admitted_cells(walk, field, profile, frame));
            cells = found.ok_or(Rejection::NoValue(field))?;
        }
        if self.profile.uses_words && !self.generator.is_number(field) {
            self.strings.push((field, cells.clone()));
        }
        Ok(cells)
    }

    fn recover(&mut self, walk: &Walk, repeat: RepeatId, failures: u32, stop: Rejection) -> Result<(), Rejection> {
        let repeat = &walk.layout.repeats[repeat];
        let tries = match stop {
            // The values so far may leave this branch no line at all, and the `one_of` will try another.
            _ if repeat.role == Role::Branch => 2,
            Rejection::Broken(id) if repeat.distinct.iter().any(|key| key.condition == id) => DISTINCT_TRIES,
            _ => ROUND_TRIES,
        };
        if failures < tries && walk.work < MAX_WORK { Ok(()) } else { Err(stop) }
    }
}

/// The cells as the walk would repair them, if the conditions admit that.
fn admitted(walk: &mut Walk, field: FieldId, frame: &TableFrame, mut cells: Vec<i64>) -> Option<Vec<i64>> {
    (walk.repair(field, frame, &mut cells).is_ok() && walk.admits_table(field, &cells)).then_some(cells)
}

/// The part of `span` for one of the values that go through it in `order`. More would leave the rest no room.
fn leaving_room(span: Span, order: Order, position: Position) -> Span {
    let width = (span.last / (position.count - position.index) as u64).saturating_mul(2).min(span.last);
    match order {
        Order::Ascending => span.part(0, width),
        Order::Descending => span.part(span.last - width, span.last),
    }
}

/// Moves the cells of a list into their span, apart if they must differ, and into order. Legal cells stay as they are.
fn fit_to_rule(mut cells: Vec<i64>, shape: ValueDistribution, frame: &TableFrame, random: &mut Random) -> Vec<i64> {
    let (span, count) = (frame.span, cells.len());
    cells.iter_mut().for_each(|cell| *cell = span.nearest(*cell));
    let Rule::Sequence { distinct, order } = frame.rule else { return cells };
    if distinct && count > 0 {
        // Equal cells are ranked so that the list keeps its shape.
        let mut by_rank: Vec<usize> = (0..count).collect();
        match shape {
            Rising | Lowest => {}
            Falling | Highest => by_rank.reverse(),
            Peak => by_rank.sort_by_key(|index| *index.min(&(count - 1 - index))),
            OddOneOut => by_rank.rotate_right(1),
            _ => random.shuffle(&mut by_rank),
        }
        by_rank.sort_by_key(|index| cells[*index]);
        let mut least = 0;
        for (rank, index) in by_rank.into_iter().enumerate() {
            let own = span.index_near(cells[index]).max(least).min(span.last - (count - 1 - rank) as u64);
            cells[index] = span.at(own);
            least = own.saturating_add(1);
        }
    }
    order.inspect(|order| order.sort(&mut cells));
    cells
}
