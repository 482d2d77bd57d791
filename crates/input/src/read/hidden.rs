//! Works out the values that an input does not print.
//!
//! A round is read with each hidden value anywhere in its span. If that fails, no values in those spans can do; if it
//! passes, the widest span is halved. A value that the reading depends on, a count or a branch, is tried one at a time.

use super::cursor::Cursor;
use crate::{
    expr::FieldId,
    layout::{Kind, Layout},
    span::{Notation, Span},
    walk::{Rejection, Walk},
};

/// A search may cost this much, in values and bytes, and as much as this many readings of its round.
const WORK: u64 = 2_000_000;
const READINGS: u64 = 300;
const LEAST_COST: u64 = 40;
/// With more hidden values in a round, it is enough that their spans allow it.
const MOST_SEARCHED: usize = 256;

/// The search for one round's hidden values.
#[derive(Default)]
pub(super) struct Search<'a> {
    start: Cursor<'a>,
    /// What each may be in this reading, in input order.
    spans: Vec<Span>,
    used: usize,
    /// The readings still to try.
    pending: Vec<Vec<Span>>,
    /// The first reading that passed with a value in doubt, and that value.
    passed: Option<(Vec<Span>, FieldId)>,
    /// The value that is in doubt in this reading, which has passed.
    in_doubt: Option<FieldId>,
    has_passed: bool,
    /// The search has cost too much, so a reading that may be right is taken to be.
    pub is_lenient: bool,
    /// The failure that came latest in the text.
    furthest: Option<(Cursor<'a>, Rejection)>,
    /// Whether another reading failed at the same place as `furthest`.
    pub is_tied: bool,
    work_before: Option<u64>,
    spent: u64,
    costliest: u64,
}

impl<'a> Search<'a> {
    pub(super) fn new(start: Cursor<'a>, is_lenient: bool) -> Self {
        Self { start, is_lenient, ..Self::default() }
    }

    /// What the next hidden value may be in this reading.
    pub(super) fn span(&mut self, field: FieldId, whole: Span) -> Result<Span, Rejection> {
        if self.used == self.spans.len() {
            self.spans.push(whole);
        }
        let tried = &mut self.spans[self.used];
        *tried = whole.between(tried.low, tried.high()).ok_or(Rejection::NoValue(field))?;
        self.used += 1;
        Ok(*tried)
    }

    pub(super) fn doubt(&mut self, field: FieldId, span: Span) {
        if span.last > 0 {
            self.in_doubt.get_or_insert(field);
        }
    }

    /// Picks one value for the span just given, and leaves the others for later readings.
    pub(super) fn pick(&mut self, span: Span, guesses: impl FnOnce() -> Vec<i64>) -> Span {
        if span.last == 0 {
            return span;
        }
        let guess = guesses().into_iter().find(|guess| span.contains(*guess));
        let index = guess.map_or(0, |guess| span.index_near(guess));
        let above = (index < span.last).then(|| span.part(index + 1, span.last));
        let below = (index > 0).then(|| span.part(0, index - 1));
        self.spans.truncate(self.used - 1);
        for others in [above, below].into_iter().flatten() {
            self.pending.push([&self.spans[..], &[others]].concat());
        }
        self.spans.push(span.part(index, index));
        span.part(index, index)
    }

    /// Refuses a reading that has passed while a value is still in doubt.
    pub(super) fn end(&mut self) -> Result<(), Rejection> {
        let Some(field) = self.in_doubt.filter(|_| !self.is_lenient && self.used <= MOST_SEARCHED) else {
            return Ok(());
        };
        self.spans.truncate(self.used);
        self.has_passed = true;
        Err(Rejection::NoValue(field))
    }

    /// Moves `cursor` back for the next reading, or else says why none can pass.
    pub(super) fn next(&mut self, walk: &Walk, cursor: &mut Cursor<'a>, stop: Rejection) -> Result<(), Rejection> {
        if std::mem::take(&mut self.has_passed) {
            self.halve();
        } else {
            self.note(*cursor, stop.clone());
        }
        let values = walk.work - self.work_before.replace(walk.work).unwrap_or(walk.work);
        let cost = LEAST_COST + values + (self.start.rest.len() - cursor.rest.len()) as u64;
        self.spent += cost;
        self.costliest = self.costliest.max(cost);
        if self.spent > WORK + READINGS * self.costliest && !self.pending.is_empty() {
            self.is_lenient = true;
            self.pending = self.passed.take().map(|(spans, _)| spans).into_iter().collect();
        }
        let Some(spans) = self.pending.pop() else { return Err(self.failure(walk.layout, cursor).unwrap_or(stop)) };
        self.spans = spans;
        self.used = 0;
        self.in_doubt = None;
        *cursor = self.start;
        Ok(())
    }

    fn halve(&mut self) {
        let Some((widest, span)) = self.spans.iter().enumerate().max_by_key(|(_, span)| span.last) else { return };
        let middle = span.last / 2;
        for half in [span.part(middle + 1, span.last), span.part(0, middle)] {
            let mut spans = self.spans.clone();
            spans[widest] = half;
            self.pending.push(spans);
        }
        if self.passed.is_none() {
            self.passed = self.in_doubt.map(|field| (self.spans.clone(), field));
            // A value that only bounds others fits at one of its ends.
            self.pending.push(self.spans.iter().map(|span| span.part(0, 0)).collect());
            self.pending.push(self.spans.iter().map(|span| span.part(span.last, span.last)).collect());
        }
    }

    fn note(&mut self, cursor: Cursor<'a>, stop: Rejection) {
        let left_before = self.furthest.as_ref().map_or(usize::MAX, |(furthest, _)| furthest.rest.len());
        if cursor.rest.len() <= left_before {
            self.is_tied = cursor.rest.len() == left_before;
        }
        if cursor.rest.len() < left_before {
            self.furthest = Some((cursor, stop));
        }
    }

    fn failure(&mut self, layout: &Layout, cursor: &mut Cursor<'a>) -> Option<Rejection> {
        if let Some((_, field)) = self.passed {
            let name = &layout.fields[field].name;
            let reason =
                format!("from line {} on, no value of {name}, which is not printed, leads to this", self.start.line);
            return Some(Rejection::Refused(reason));
        }
        let (furthest, stop) = self.furthest.take()?;
        *cursor = furthest;
        Some(stop)
    }
}

/// What a hidden count is likely to be, going by the text that follows.
pub(super) fn guesses(kind: &Kind, cursor: Cursor) -> Vec<i64> {
    if matches!(kind, Kind::Choice) {
        return Vec::new();
    }
    let words = cursor.values_on_line(&Notation::INTEGER);
    let characters = [false, true].map(|spaces| cursor.peek(spaces).chars().count());
    let lines = cursor.rest.lines().take(if cursor.line == 1 { usize::MAX } else { 1000 }).count();
    let counts = [words, characters[0], characters[1], lines].map(|count| count as i64);
    let near: [fn(i64) -> i64; 4] = [|count| count, |count| count + 1, |count| count - 1, |count| count / 2];
    near.into_iter().flat_map(|near| counts.map(near)).collect()
}
