//! Tokens, lines and characters of output that may be huge and need not be UTF-8.

use std::ops::Range;

/// Whitespace as C's `isspace` has it.
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub(super) fn is_blank(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| is_space(*byte))
}

pub(super) fn trim_end(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|byte| !is_space(*byte)).map_or(0, |last| last + 1)]
}

/// The first token at or after `from`. It is empty only at the end of the output.
pub(super) fn token(bytes: &[u8], from: usize) -> Range<usize> {
    let start = bytes[from..].iter().position(|byte| !is_space(*byte)).map_or(bytes.len(), |skipped| from + skipped);
    start..bytes[start..].iter().position(|byte| is_space(*byte)).map_or(bytes.len(), |length| start + length)
}

pub(super) fn line_start(bytes: &[u8], offset: usize) -> usize {
    memchr::memrchr(b'\n', &bytes[..offset]).map_or(0, |newline| newline + 1)
}

/// From `offset` up to the next newline, without it.
pub(super) fn rest_of_line(bytes: &[u8], offset: usize) -> &[u8] {
    let rest = &bytes[offset..];
    &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]
}

pub(super) fn line_number(bytes: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &bytes[..offset]).count() + 1
}

pub(super) fn line_count(bytes: &[u8]) -> usize {
    line_number(bytes, bytes.len()) - usize::from(bytes.last().is_none_or(|last| *last == b'\n'))
}

/// The characters of some bytes. Each byte that is not UTF-8 counts as one replacement character.
pub(super) fn characters(bytes: &[u8]) -> impl Iterator<Item = char> {
    bytes
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER)))
}

pub(super) fn column(bytes: &[u8], offset: usize) -> usize {
    characters(&bytes[line_start(bytes, offset)..offset]).count() + 1
}

/// Steps back from inside a character to its first byte.
pub(super) fn character_start(bytes: &[u8], offset: usize) -> usize {
    let is_inside = |index: &usize| bytes.get(*index).is_some_and(|byte| byte & 0xc0 == 0x80);
    let lead = (offset.saturating_sub(3)..=offset).rev().find(|index| !is_inside(index));
    lead.filter(|lead| bytes.get(*lead).is_some_and(|byte| *byte >= 0xc0)).unwrap_or(offset)
}

/// How many bytes the two share at their start.
pub(super) fn common_prefix(one: &[u8], other: &[u8]) -> usize {
    const BLOCK: usize = 256;
    let whole = one.chunks_exact(BLOCK).zip(other.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    whole + one[whole..].iter().zip(&other[whole..]).take_while(|(a, b)| a == b).count()
}

/// One value for each of the two outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Both<T> {
    pub expected: T,
    pub actual: T,
}

impl<T> Both<T> {
    pub(super) fn map<U>(self, each: impl Fn(T) -> U) -> Both<U> {
        Both { expected: each(self.expected), actual: each(self.actual) }
    }

    pub(super) fn with<U, V>(self, other: Both<U>, each: impl Fn(T, U) -> V) -> Both<V> {
        Both { expected: each(self.expected, other.expected), actual: each(self.actual, other.actual) }
    }
}
