//! Replaces parts of a file's text.

use itertools::Itertools;
use std::ops::Range;

/// A part of a file, and what takes its place. An empty part makes it an insertion.
pub(crate) type Edit = (Range<usize>, String);
/// A part of a file, with the text to put before it and the text to put after it.
pub(crate) type Wrap = (Range<usize>, String, String);

/// Applies edits that are in source order. An edit that lies inside an earlier one is dropped.
pub(crate) fn edited(bytes: &[u8], edits: impl IntoIterator<Item = Edit>) -> Vec<u8> {
    let mut result = Vec::new();
    let mut done = 0;
    for (range, text) in edits {
        if let Some(kept) = bytes.get(done..range.start) {
            result.extend([kept, text.as_bytes()].concat());
            done = range.end;
        }
    }
    result.extend(&bytes[done..]);
    result
}

/// Applies wraps, each listed before those inside it. At one place, the innermost closes first, and all close before
/// anything opens.
pub(crate) fn wrapped(bytes: &[u8], wraps: &[Wrap]) -> Vec<u8> {
    let closings = wraps.iter().rev().map(|(range, _, after)| (range.end, after));
    let openings = wraps.iter().map(|(range, before, _)| (range.start, before));
    let insertions = closings.chain(openings).sorted_by_key(|(place, _)| *place);
    edited(bytes, insertions.map(|(place, text)| (place..place, text.clone())))
}
