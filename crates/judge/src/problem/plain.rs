//! A folder of inputs and answers, under any of the usual namings.

use super::{Group, Judging, LimitPolicy, Limits, Problem, Test, TestInput, native::LimitsEntry, package::Package};
use grade_base::{diagnostic::Diagnostic, paths::file_name};
use grade_lang::config::{self, ConfigFile};
use itertools::Itertools;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    Answer,
    /// An answer that is used only if there is no `Answer`: beside `1.ans`, `1.out` is often somebody's attempt.
    Output,
}

/// A case's files, by role.
type Files<'a> = BTreeMap<Role, Vec<&'a str>>;

pub(super) fn load(package: &Package) -> Result<Problem, Diagnostic> {
    let paths = package.walk("")?;
    paths.iter().try_for_each(|path| refuse_if_more_than_data(package, path))?;
    let mut tests = Vec::new();
    for (input, answer) in pair(&paths).map_err(|(path, complaint)| package.complain(path, complaint))? {
        let stored = TestInput::Stored(package.stored(input)?);
        tests.push(Test::new(Some(input.to_owned()), stored, Some(package.stored(answer)?)));
    }
    if tests.is_empty() {
        let fix = "a problem has a problem.yaml, a problem.xml, or pairs of files such as 1.in and 1.ans";
        return Err(package.complain("", "there is no problem here").fix(fix));
    }
    let statement = ["statement.md", "README.md"].into_iter().find(|name| package.has(name));
    let (limits, judging) = own_settings(package)?;
    Ok(Problem {
        limits: LimitPolicy { stated: limits, ..LimitPolicy::default() },
        judging,
        statement: statement.map(|name| package.text(name)).transpose()?.unwrap_or_default(),
        groups: vec![Group::whole(tests)],
        ..Problem::default()
    })
}

/// Reads a `grader.yaml` beside the cases, such as `grade export` writes. It applies wherever the command is run.
fn own_settings(package: &Package) -> Result<(Limits, Option<Judging>), Diagnostic> {
    #[derive(Deserialize)]
    struct Stated {
        #[serde(default)]
        limits: LimitsEntry,
    }

    let document = package.document(config::FILE_NAME)?;
    let compare = document.deserialize::<ConfigFile>()?.compare;
    Ok((document.deserialize::<Stated>()?.limits.checked(&document)?, compare.map(|name| Judging::Compare(name.0))))
}

pub(super) fn has_cases(package: &Package) -> bool {
    package.walk("").is_ok_and(|paths| {
        paths.iter().any(|path| path.ends_with(".a") || classify(path).is_some_and(|(_, role)| role == Role::Input))
    })
}

/// Refuses a folder with a checker or other problems in it, where a plain comparison would give wrong verdicts.
fn refuse_if_more_than_data(package: &Package, path: &str) -> Result<(), Diagnostic> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    if matches!(name, "problem.yaml" | "problem.xml") {
        let fix = format!("name one of them, such as {}", package.show(folder));
        Err(package.complain("", "this is a folder of problems, not one problem").fix(fix))
    } else if is_judge(name) {
        let fix = "name it in a problem.yaml, as `compare: { checker: FILE }`, or move it away";
        Err(package.unsupported(path, "a checker or interactor in a plain folder of tests").fix(fix))
    } else {
        Ok(())
    }
}

/// Whether a file is a checker or an interactor. Its ending counts too, since `checker.in` is a case.
fn is_judge(name: &str) -> bool {
    let name = name.to_lowercase();
    let (stem, ending) = name.split_once('.').unwrap_or((&name, ""));
    ["checker", "check", "chk", "spj", "interactor"].contains(&stem)
        && (["", "exe", "jar"].contains(&ending) || config::Language::with_suffix(ending).is_some())
}

/// Pairs each input with its answer, in the numeric order of their names.
fn pair(paths: &[String]) -> Result<Vec<(&str, &str)>, (&str, String)> {
    let all: BTreeSet<&str> = paths.iter().map(String::as_str).collect();
    let mut cases: BTreeMap<String, Files> = BTreeMap::new();
    for path in paths {
        let found = match path.strip_suffix(".a") {
            Some(input) if all.contains(input) || is_numbered(input) => Some((input.to_owned(), Role::Answer)),
            _ if all.contains(format!("{path}.a").as_str()) => Some((path.clone(), Role::Input)),
            _ => classify(path).or_else(|| is_numbered(path).then(|| (path.clone(), Role::Input))),
        };
        if let Some((case, role)) = found {
            cases.entry(case).or_default().entry(role).or_default().push(path);
        }
    }
    let mut pairs = Vec::new();
    for files in cases.values() {
        let answers = files.get(&Role::Answer).or(files.get(&Role::Output));
        match (files.get(&Role::Input).map(Vec::as_slice), answers.map(Vec::as_slice)) {
            (Some([input]), Some([answer])) => pairs.push((*input, *answer)),
            (Some([one, other, ..]), _) | (_, Some([one, other, ..])) => {
                return Err((one, format!("it names the same case as {other}; rename or remove one of them")));
            }
            (Some([input]), _) => {
                return Err((input, "this input has no answer file; add it or remove the input".into()));
            }
            // `a.out` is what a C compiler writes.
            (_, Some([answer])) if file_name(answer) != "a.out" => {
                return Err((answer, "this answer has no input file; add it or remove the answer".into()));
            }
            _ => {}
        }
    }
    pairs.sort_by_cached_key(|(input, _)| runs(input).map(|run| format!("{run:0>20}")).collect::<Vec<_>>());
    Ok(pairs)
}

fn is_numbered(path: &str) -> bool {
    let name = file_name(path);
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// The case that a file belongs to, which is its path without the words that say what it is.
fn classify(path: &str) -> Option<(String, Role)> {
    let lower = path.to_lowercase();
    let bare = [".txt", ".dat"].iter().find_map(|ending| lower.strip_suffix(ending)).unwrap_or(&lower);
    let name = file_name(bare);
    let is_data = bare.len() < lower.len()
        || name.rsplit_once('.').is_none_or(|(_, ending)| role_of(ending).is_some() || is_numbered(ending));
    // The last such word decides, as in `in_order.out`.
    let role = runs(bare).filter_map(role_of).last().filter(|_| is_data)?;
    let mut words = runs(bare).filter(|run| role_of(run).is_none() && run.starts_with(char::is_alphanumeric));
    Some((words.join(" "), role))
}

fn role_of(word: &str) -> Option<Role> {
    match word {
        "in" | "inp" | "input" | "inputs" => Some(Role::Input),
        "ans" | "answer" | "answers" | "expected" => Some(Role::Answer),
        "out" | "output" | "outputs" => Some(Role::Output),
        _ => None,
    }
}

/// Splits where letters, digits and other characters meet.
fn runs(mut text: &str) -> impl Iterator<Item = &str> {
    let kind = |character: char| (character.is_alphabetic(), character.is_ascii_digit());
    std::iter::from_fn(move || {
        let first = kind(text.chars().next()?);
        let run;
        (run, text) = text.split_at(text.find(|character| kind(character) != first).unwrap_or(text.len()));
        Some(run)
    })
}

#[cfg(test)]
mod tests {
    fn pairs(paths: &str) -> String {
        let paths: Vec<String> = paths.split(' ').map(String::from).collect();
        match super::pair(&paths) {
            Ok(pairs) => pairs.iter().map(|(input, answer)| format!("{input}>{answer}")).collect::<Vec<_>>().join(" "),
            Err((path, complaint)) => format!("{path}: {complaint}"),
        }
    }

    #[test]
    fn knows_the_usual_namings() {
        for expected in [
            "a.in>a.ans",
            "A.IN>A.OUT",
            "01>01.a",
            "in_1.txt>out_1.txt",
            "in/1.txt>out/1.txt",
            "in/1.in>out/1.out",
            "in/1>out/1",
            "input/input0.txt>output/output0.txt",
            "input.txt>output.txt",
            "sum.in.3>sum.out.3",
            "in_order.in>in_order.out",
            "예제1.in.txt>예제1.out.txt",
        ] {
            assert_eq!(pairs(&expected.replace('>', " ")), expected);
        }
    }

    #[test]
    fn orders_by_number_and_passes_over_other_files() {
        let paths = "10.in 10.out 2.ans 2.in 2.out README.md a.out input.c libsum.a main notes.txt";
        assert_eq!(pairs(paths), "2.in>2.ans 10.in>10.out");
    }

    #[test]
    fn nothing_is_dropped_or_guessed() {
        assert!(pairs("1.in 1.out 2.in").starts_with("2.in: this input has no answer"));
        assert!(pairs("01 01.a 02").starts_with("02: this input has no answer"));
        assert!(pairs("1.in 1.out 2.out").starts_with("2.out: this answer has no input"));
        assert!(pairs("1.in 1.out in_1.txt").starts_with("1.in: it names the same case as in_1.txt"));
    }
}
