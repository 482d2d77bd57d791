//! Replaces parts of a file's text.

use std::ops::Range;

/// A part of a file, and what takes its place. An empty part makes it an insertion.
pub(crate) type Edit = (Range<usize>, String);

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
