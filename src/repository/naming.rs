//! Tells a solution's problem from its path.

use grade_base::source;
use grade_classroom::batch::words;
use grade_judge::problem::Catalog;
use std::collections::{BTreeSet, HashMap};

/// BaekjoonHub's top folders, and the judge that each stands for.
const JUDGES: [(&str, &str); 4] =
    [("백준", "Baekjoon"), ("프로그래머스", "Programmers"), ("SWEA", "SW Expert Academy"), ("goormlevel", "goorm")];

/// A shorter id, such as `a` or `2`, counts only as a whole name.
const DISTINCT_LENGTH: usize = 3;

pub(super) struct ProblemMatch<'a> {
    pub id: &'a str,
    /// The judge and the title, where the path has BaekjoonHub's form `JUDGE/TIER/ID. TITLE/FILE`.
    listing: Option<(&'static str, &'a str)>,
}

impl ProblemMatch<'_> {
    /// Whether the path can mean the problem with this id. Judges reuse numbers: Baekjoon's 1337 is not the bundled
    /// 1337, which is JUNGOL's. A problem that does not load is reported when it is needed.
    pub(super) fn holds_in(&self, catalog: &Catalog) -> bool {
        let Some((judge, title)) = self.listing else { return true };
        let Ok(problem) = catalog.load(self.id) else { return true };
        let is_bundled = problem.origin.folder.is_none();
        !is_bundled
            || problem.statement.contains(judge)
            || words::fold(&problem.statement).contains(&words::fold(title))
    }
}

/// Problem ids, by their folded spelling.
pub(super) struct Ids<'a>(HashMap<String, Vec<&'a str>>);

/// The ids that a collection's problem could have, by the path of a solution: `boj/1000` for `solutions/boj/1000.py`
/// and for BaekjoonHub's `백준/Bronze/1000. A+B/main.py`. The innermost and longest come first.
pub(super) fn collection_ids(path: &str) -> Vec<String> {
    let names: Vec<&str> = source::stem(path).split('/').collect();
    if names.contains(&JUDGES[0].0) {
        let innermost = names.iter().rev().skip(1).find_map(|name| numbered_title(name));
        return Vec::from_iter(innermost.map(|(number, _)| format!("boj/{number}")));
    }
    let runs = (2..=names.len()).rev().flat_map(|end| (0..end - 1).map(move |start| start..end));
    runs.map(|run| names[run].join("/")).collect()
}

/// Whether the path has BaekjoonHub's form for a problem of Baekjoon.
pub(crate) fn is_baekjoons(path: &str) -> bool {
    collection_ids(path).first().is_some_and(|id| id.starts_with("boj/"))
}

impl<'a> Ids<'a> {
    pub(super) fn new(ids: impl Iterator<Item = &'a str>) -> Self {
        let mut folded: HashMap<String, Vec<&str>> = HashMap::new();
        ids.for_each(|id| folded.entry(words::fold(id)).or_default().push(id));
        Self(folded)
    }

    /// The problem that a path names. The innermost name that mentions one decides, and a name with two decides on
    /// none. A word such as `spiral` may only describe the program, so it yields to a number or a whole name further
    /// out.
    pub(super) fn find_in(&'a self, path: &'a str) -> Option<ProblemMatch<'a>> {
        let mut names = path.rsplit('/');
        let file = names.next()?;
        let judge = JUDGES.iter().find(|(folder, _)| names.clone().any(|name| name == *folder));
        // The title is left alone, for it may have any number in it: `12100. 2048 (Easy)`.
        if let Some(((_, judge), (number, title))) = judge.zip(names.clone().find_map(numbered_title)) {
            let id = self.0.get(number)?.first()?;
            return Some(ProblemMatch { id, listing: Some((judge, title)) });
        }
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let mut mentions = [stem].into_iter().chain(names).filter_map(|name| self.mention(name));
        let innermost = mentions.next()?;
        let surest = mentions
            .filter(|outer| outer.is_whole && outer.ids.iter().all(|id| id.len() >= DISTINCT_LENGTH))
            .fold(innermost, |best, outer| if outer.outweighs(&best) { outer } else { best });
        surest.ids.first().filter(|_| surest.ids.len() == 1).map(|id| ProblemMatch { id, listing: None })
    }

    fn mention(&self, name: &str) -> Option<Mention<'a>> {
        let words = words::split(name);
        let found = words::phrases(&words, |phrase, run| {
            self.0.get(phrase).filter(|_| phrase.len() >= DISTINCT_LENGTH || run.len() == words.len())
        });
        let is_whole = found.first()?.0.len() == words.len();
        let mut ids: BTreeSet<&str> = found.into_iter().flat_map(|(_, ids)| ids).copied().collect();
        let is_number = ids.iter().any(|id| words::is_number(id));
        ids.retain(|id| words::is_number(id) == is_number);
        Some(Mention { ids, is_number, is_whole })
    }
}

/// The problems in one name of a path.
struct Mention<'a> {
    ids: BTreeSet<&'a str>,
    is_number: bool,
    /// The name is nothing but the id.
    is_whole: bool,
}

impl Mention<'_> {
    fn outweighs(&self, inner: &Self) -> bool {
        !inner.is_number && (self.is_number || !inner.is_whole)
    }
}

fn numbered_title(name: &str) -> Option<(&str, &str)> {
    name.split_once('.').filter(|(number, _)| words::is_number(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_id_decides_unless_it_may_be_a_mere_word() {
        let ids = Ids::new(["1337", "2444", "pyramid", "sum", "sum-2", "c"].into_iter());
        for (path, id) in [
            ("solutions/1337.c", Some("1337")),
            ("solutions/1337/alice.c", Some("1337")),
            ("1337/Main2444.java", Some("2444")),
            ("alice/Pyramid_v2.py", Some("pyramid")),
            ("solutions/1337/pyramid.c", Some("1337")),
            ("1337/alice/pyramid/sum.c", Some("1337")),
            ("2444_pyramid.c", Some("2444")),
            ("pyramid/2444.c", Some("2444")),
            ("pyramid/row_sum.c", Some("pyramid")),
            ("pyramid/sum.c", Some("sum")),
            ("cs1337/pyramid.c", Some("pyramid")),
            ("c/my_sum.c", Some("sum")),
            ("sum_2.rs", Some("sum-2")),
            ("1. Week one/2444.py", Some("2444")),
            ("백준/Bronze/2444.\u{2005}별\u{2005}찍기/1337.cc", Some("2444")),
            ("백준/Gold/12100.\u{2005}2444\u{2005}(Easy)/2444.cc", None),
            ("week/C.py", Some("c")),
            ("learn_c/hello.c", None),
            ("13370.c", None),
            ("summary.c", None),
            ("pyramid/1337-2444.c", None),
        ] {
            assert_eq!(ids.find_in(path).map(|named| named.id), id, "{path}");
        }
    }
}
