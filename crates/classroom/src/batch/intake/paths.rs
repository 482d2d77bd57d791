//! Paths within a download, which have `/` between folders on every system.

pub(crate) use grade_base::paths::{file_name, folder};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Part<'a> {
    pub name: &'a str,
    /// The path up to the end of this part.
    pub up_to: &'a str,
    pub start: usize,
    pub end: usize,
}

pub(crate) fn parts(path: &str) -> impl Iterator<Item = Part<'_>> {
    let mut next = 0;
    let placed = path.split('/').map(move |name| {
        let start = next;
        next += name.len() + 1;
        Part { name, up_to: &path[..start + name.len()], start, end: start + name.len() }
    });
    placed.filter(|part| !part.name.is_empty())
}

pub(crate) fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// A file's name without its ending, which may be a double one such as `.java.txt` or `.tar.gz`.
pub(crate) fn stem(name: &str) -> &str {
    let Some((stem, last)) = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()) else { return name };
    let Some((inner, before)) = stem.rsplit_once('.') else { return stem };
    let wrapped = before.eq_ignore_ascii_case("tar") || grade_lang::config::Language::with_suffix(before).is_some();
    if wrapped || last.eq_ignore_ascii_case(before) { inner } else { stem }
}

/// The longest start that all share and that ends in `end`.
pub fn shared_start<'a>(texts: impl IntoIterator<Item = &'a str>, end: char) -> &'a str {
    let shared = texts.into_iter().reduce(|shared, text| {
        let same = shared.chars().zip(text.chars()).take_while(|(a, b)| a == b);
        &shared[..same.map(|(character, _)| character.len_utf8()).sum()]
    });
    let shared = shared.unwrap_or_default();
    &shared[..shared.rfind(end).map_or(0, |last| last + 1)]
}

impl<'a> Part<'a> {
    /// The name without the ending of a file or an archive. A folder keeps its dots.
    pub(crate) fn stem(self, path: &str) -> &'a str {
        if self.is_folder(path) { self.name } else { stem(self.name) }
    }

    pub(crate) fn is_folder(self, path: &str) -> bool {
        self.end < path.len() && !extension(self.name).eq_ignore_ascii_case("zip")
    }
}
