//! Which problem a file is for, going by the ids and titles in its path.

use super::paths;
use crate::batch::words::{self, Word};
use grade_judge::problem::Problem;
use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

/// Folded words that go with a problem's number, or name any program. They name no student.
const GENERIC_WORDS: &[&str] = &[
    "main",
    "solution",
    "solutions",
    "sol",
    "src",
    "source",
    "problem",
    "prob",
    "p",
    "q",
    "question",
    "task",
    "ex",
    "exercise",
    "boj",
    "baekjoon",
    "jungol",
    "문제",
    "번",
    "백준",
    "정올",
    "소스",
];
/// BaekjoonHub keeps each judge's solutions in a folder of this name, as `<tier>/<id>. <title>/`.
const JUDGES: &[&str] = &["백준", "프로그래머스", "SWEA"];
/// An id shorter than this also turns up in names such as `hw1`, so it counts only where it stands out.
const DISTINCT_LENGTH: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ProblemMention {
    Unnamed,
    /// The indices of the graded problems that the path names. More than one is a contradiction.
    Named(Vec<usize>),
    /// The id of a problem that is not being graded.
    Other(String),
}

impl ProblemMention {
    pub fn names(&self, problem: usize) -> bool {
        matches!(self, Self::Named(named) if named.contains(&problem))
    }

    pub fn other(&self) -> Option<&str> {
        if let Self::Other(id) = self { Some(id) } else { None }
    }

    pub fn may_be(&self, problem: usize) -> bool {
        *self == Self::Unnamed || self.names(problem)
    }
}

#[derive(Clone)]
pub struct ProblemNames {
    /// Every problem's id. Those being graded come first.
    ids: Vec<String>,
    graded: usize,
    by_phrase: HashMap<String, BTreeSet<usize>>,
}

impl ProblemNames {
    /// `graded` are the problems being graded, and `known` the ids of all problems in the catalog.
    pub fn new<'a>(graded: &[Problem], known: impl IntoIterator<Item = &'a str>) -> Self {
        let mut by_phrase: HashMap<String, BTreeSet<usize>> = HashMap::new();
        for (index, problem) in graded.iter().enumerate() {
            // A statement headed `# Snail triangle (달팽이삼각형)` gives the problem both names.
            let heading = problem.statement.lines().next().and_then(|line| line.strip_prefix("# "));
            let titles = heading.into_iter().chain([problem.title.as_str()]);
            for phrase in titles.flat_map(|title| title.split(['(', ')']).chain([title])).chain([problem.id.as_str()]) {
                by_phrase.entry(words::fold(phrase)).or_default().insert(index);
            }
        }
        let mut ids: Vec<String> = graded.iter().map(|problem| problem.id.clone()).collect();
        for id in known.into_iter().filter(|id| id.len() >= DISTINCT_LENGTH) {
            by_phrase.entry(words::fold(id)).or_insert_with(|| BTreeSet::from([ids.len()]));
            ids.push(id.to_owned());
        }
        Self { ids, graded: graded.len(), by_phrase }
    }

    pub fn graded(&self) -> &[String] {
        &self.ids[..self.graded]
    }

    /// A copy that does not recognise these ungraded problems.
    pub fn without(&self, ids: &BTreeSet<String>) -> Self {
        let mut problem_names = self.clone();
        let stays = |problem: &usize| *problem < self.graded || !ids.contains(&self.ids[*problem]);
        problem_names.by_phrase.retain(|_, problems| problems.iter().any(stays));
        problem_names
    }

    /// The problems in one file's or folder's name.
    pub fn ids_in(&self, name: &str, is_file: bool) -> Vec<&str> {
        let mentions = self.mentions(&words::split(name), is_file);
        mentions.into_iter().flat_map(|(_, problems)| problems).map(|problem| self.ids[*problem].as_str()).collect()
    }

    /// The problem that a path names. The path must not have the numbers that an LMS added.
    pub fn of(&self, path: &str) -> ProblemMention {
        if let Some((_, id)) = judge_folder(path) {
            return self.of_name(id);
        }
        let mentions = |part: paths::Part| -> BTreeSet<usize> {
            let found = self.mentions(&words::split(part.stem(path)), part.end == path.len());
            found.into_iter().flat_map(|(_, problems)| problems).copied().collect()
        };
        let sets: Vec<BTreeSet<usize>> = paths::parts(path).map(mentions).filter(|set| !set.is_empty()).collect();
        let all: BTreeSet<usize> = sets.iter().flatten().copied().collect();
        let agreed: BTreeSet<usize> =
            all.iter().copied().filter(|one| sets.iter().all(|set| set.contains(one))).collect();
        let named = if agreed.is_empty() { all } else { agreed };
        // `1337/alice/1641.c` is for 1641, but neither `1337_1641.c` nor `1337/spiral.c` is set aside.
        let own = paths::parts(path).last().map(mentions).unwrap_or_default();
        let other = |problems: &BTreeSet<usize>| problems.first().copied().filter(|first| *first >= self.graded);
        match other(&own).filter(|problem| !is_plain_word(&self.ids[*problem])).or(other(&named)) {
            Some(problem) => ProblemMention::Other(self.ids[problem].clone()),
            None if named.is_empty() => ProblemMention::Unnamed,
            None => ProblemMention::Named(named.into_iter().filter(|problem| *problem < self.graded).collect()),
        }
    }

    /// The problem that a name stands for, where it is known to be some problem's.
    pub fn of_name(&self, name: &str) -> ProblemMention {
        match self.of(&format!("{name}.x")) {
            ProblemMention::Unnamed => ProblemMention::Other(name.to_owned()),
            named => named,
        }
    }

    /// Whether the last word is the end of a problem's id or title that has several.
    pub fn ends_in_a_longer_name(&self, name: &str) -> bool {
        let words = words::split(name);
        self.mentions(&words, true).iter().any(|(run, _)| run.len() > 1 && run.end == words.len())
    }

    /// What is left of a file's or folder's name without the problems in it; empty if it names nobody.
    pub fn remainder(&self, name: &str, is_file: bool) -> String {
        let words = words::split(name);
        if words.iter().all(|word| is_generic_word(word) && word.span.len() > 1) {
            return String::new();
        }
        let (mut left, mut copied) = (Vec::new(), 0);
        for (run, _) in self.mentions(&words, is_file) {
            let before = words[..run.start].iter().rev().take_while(|word| is_generic_word(word)).count();
            let after = words[run.end..].iter().take_while(|word| is_generic_word(word)).count();
            left.push(name.get(copied..words[run.start - before].span.start).unwrap_or_default());
            copied = words[run.end + after - 1].span.end;
        }
        if left.is_empty() {
            return name.to_owned();
        }
        left.push(&name[copied..]);
        let trimmed = left.iter().map(|piece| piece.trim_matches(|character: char| !character.is_alphanumeric()));
        trimmed.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join("_")
    }

    fn mentions(&self, words: &[Word], is_file: bool) -> Vec<(Range<usize>, &BTreeSet<usize>)> {
        words::phrases(words, |phrase, run| {
            let alone = words[..run.start].iter().chain(&words[run.end..]).all(is_generic_word);
            let before = run.start.checked_sub(1).map(|before| &words[before]);
            let stands_out =
                before.is_none_or(|word| is_generic_word(word) || word.span.end < words[run.start].span.start);
            let last_of_file = is_file && stands_out && (run.start == 0 || run.end == words.len());
            self.by_phrase.get(phrase).filter(|_| phrase.len() >= DISTINCT_LENGTH || alone || last_of_file)
        })
    }
}

/// Whether an id has no digit, and so may be a student's own word for something else.
pub(super) fn is_plain_word(id: &str) -> bool {
    !id.contains(|character: char| character.is_ascii_digit())
}

/// Whether a name, such as `main` or `solution`, would suit the answer to any problem.
pub(super) fn is_generic(name: &str) -> bool {
    words::split(name).iter().all(is_generic_word)
}

fn is_generic_word(word: &Word) -> bool {
    GENERIC_WORDS.contains(&word.folded.as_str())
}

/// Where BaekjoonHub's folder starts in the path, and the problem's id.
pub(super) fn judge_folder(path: &str) -> Option<(usize, &str)> {
    let mut parts = paths::parts(paths::folder(path)).skip_while(|part| !JUDGES.contains(&part.name));
    let start = parts.next()?.start;
    let id = parts.find_map(|part| part.name.split_once('.').map(|(id, _)| id).filter(|id| words::is_number(id)))?;
    Some((start, id))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem_names() -> ProblemNames {
        let snail =
            Problem {
                id: "1337".into(), statement: "# Snail triangle (달팽이삼각형)".into(), ..Problem::default()
            };
        let stars = Problem { id: "2".into(), title: "별 찍기 - 7".into(), ..Problem::default() };
        ProblemNames::new(&[snail, stars], ["1337", "1641", "spiral"])
    }

    #[test]
    fn a_path_names_its_problem() {
        for path in ["a/p1337.c", "1337/a.c", "hw2/a/SnailTriangle.java", "a_달팽이 삼각형.c", "1337_1641.zip/1337.c"]
        {
            assert_eq!(problem_names().of(path), ProblemMention::Named(vec![0]), "{path}");
        }
        for path in ["a/q2/main.c", "a_2.c", "별찍기7.py", "백준/Bronze/2.\u{2005}x/1337.cc"] {
            assert_eq!(problem_names().of(path), ProblemMention::Named(vec![1]), "{path}");
        }
        for path in ["a/13370.c", "20251337.c", "a/13_37.c", "a/hw2.c"] {
            assert_eq!(problem_names().of(path), ProblemMention::Unnamed, "{path}");
        }
        assert_eq!(problem_names().of("a/1337/spiral.c"), ProblemMention::Named(vec![0]));
        assert_eq!(problem_names().of("1337/2.c"), ProblemMention::Named(vec![0, 1]));
        assert_eq!(problem_names().of("a/1641.c"), ProblemMention::Other("1641".into()));
        assert_eq!(problem_names().of("1337/a/1641.c"), ProblemMention::Other("1641".into()));
        assert_eq!(problem_names().of("백준/Bronze/1000. A+B/A+B.cc"), ProblemMention::Other("1000".into()));
    }

    #[test]
    fn the_rest_of_a_name_is_the_student() {
        for (name, left) in [("a b_boj1337", "a b"), ("1_1337번_가", "1_가"), ("Main", ""), ("p1337", ""), ("q", "q")]
        {
            assert_eq!(problem_names().remainder(name, true), left);
        }
    }
}
