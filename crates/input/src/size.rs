//! How large the largest input is, worked out without making it.

use super::{
    expr::{FieldId, RepeatId, RepeatProgress},
    layout::{Item, Kind, Layout, ROOT, Role},
    span::Notation,
    walk::{MAX_INPUT_BYTES, Rejection, Walk},
};
use grade_base::yaml::Step;

/// A round that is followed stands for one more with every so many that came before it.
const ROUNDS_PER_SKIP: usize = 64;

/// The bytes of the largest input, or else the place in the YAML where it outgrows its limit.
pub(crate) fn largest(layout: &Layout) -> Result<u64, &[Step]> {
    // One value may limit another, as in `m: 1..1e9 / n`, so each has a turn at its lowest.
    let singles = (0..layout.fields.len()).filter(|id| layout.fields[*id].table().is_none());
    let mut turns = [None].into_iter().chain(singles.map(Some));
    turns.try_fold(0, |most, lowest| Ok(most.max(repeat(&mut Walk::new(layout), ROOT, lowest)?)))
}

fn repeat<'a>(walk: &mut Walk<'a>, id: RepeatId, lowest: Option<FieldId>) -> Result<u64, &'a [Step]> {
    let declared = &walk.layout.repeats[id];
    if declared.role == Role::OneOf {
        return one_of(walk, id, lowest);
    }
    let rounds = match walk.begin_repeat(id) {
        Err(Rejection::TooLarge) => return Err(&declared.path),
        rounds => rounds.unwrap_or(0),
    };
    let (mut bytes, mut round) = (0, 0);
    while round < rounds {
        walk.begin_round(id, round, RepeatProgress::Running { round, rounds });
        let mut each = 0;
        for item in &declared.items {
            each += match *item {
                Item::Field(id) => field(walk, id, lowest)?,
                Item::Repeat(inner) => repeat(walk, inner, lowest)?,
                Item::LineEnd => 0,
            };
        }
        // Rounds differ only when they share a total, which the first ones use up.
        let alike = if declared.totals.is_empty() { rounds } else { (1 + round / ROUNDS_PER_SKIP).min(rounds - round) };
        walk.end_rounds(id, alike);
        bytes += each.max(1) * alike as u64;
        round += alike;
        if bytes > MAX_INPUT_BYTES {
            return Err(&declared.path);
        }
    }
    walk.known.progress[id] = RepeatProgress::Done;
    Ok(bytes)
}

/// Goes by the largest branch.
fn one_of<'a>(walk: &mut Walk<'a>, id: RepeatId, lowest: Option<FieldId>) -> Result<u64, &'a [Step]> {
    let declared = &walk.layout.repeats[id];
    let choice = declared.fields.start;
    let follow = |walk: &mut Walk<'a>, chosen: i64| {
        walk.begin_repeat(id).ok();
        walk.begin_round(id, 0, RepeatProgress::Running { round: 0, rounds: 1 });
        if !walk.admits(choice, chosen) {
            return Ok(0);
        }
        declared.inner_repeats().try_fold(0, |bytes, branch| Ok(bytes + repeat(walk, branch, lowest)?))
    };
    let mut largest = (0, 0);
    for chosen in 0..declared.items.len() as i64 - 1 {
        largest = largest.max((follow(walk, chosen)?, chosen));
    }
    follow(walk, largest.1)?;
    walk.end_rounds(id, 1);
    walk.known.progress[id] = RepeatProgress::Done;
    Ok(largest.0)
}

fn field<'a>(walk: &mut Walk<'a>, id: FieldId, lowest: Option<FieldId>) -> Result<u64, &'a [Step]> {
    let field = &walk.layout.fields[id];
    let Some(table) = field.table() else {
        let Some(span) = field.range.span(&walk.known) else { return Ok(0) };
        let wanted = if lowest == Some(id) { span.low } else { span.high() };
        let value = walk.admitted_near(id, span, wanted).unwrap_or(span.low);
        walk.set(id, value);
        return Ok(if matches!(field.kind, Kind::Single) && !field.is_hidden { field.notation.width(span) } else { 0 });
    };
    let frame = match walk.frame(id, table) {
        Ok(frame) => frame,
        Err(Rejection::TooLarge) => return Err(&field.path),
        Err(_) => return Ok(0),
    };
    let cell = field.notation.width(frame.span);
    let row = match frame.nodes {
        0 => frame.columns as u64 * cell,
        _ => 2 * Notation::INTEGER.width(frame.span_of(0)) + (frame.columns as u64 - 2) * cell,
    };
    let bytes = frame.rows as u64 * row;
    if bytes > MAX_INPUT_BYTES { Err(&field.path) } else { Ok(bytes) }
}
