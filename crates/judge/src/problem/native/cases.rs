//! The cases that an author writes out: samples and tests.

use super::{
    Loader,
    file::{TestEntry, TextOr},
};
use crate::{
    case::Check,
    problem::{Sample, Stored, Test, TestInput},
};
use bytes::Bytes;
use grade_base::{diagnostic::Diagnostic, paths, text, units::KIB, yaml::Step};
use grade_input::Declaration;
use regex_lite::Regex;
use std::sync::Arc;

/// The suffixes of an answer file, in order of preference: the answer to `01.in` is `01.ans`, or else `01.out`.
const ANSWER_SUFFIXES: [&str; 2] = ["ans", "out"];
/// A test file larger than this is validated when its case is made, and not when the problem loads.
const MAX_CHECKED_ON_LOADING: u64 = 256 * KIB;

impl Loader<'_> {
    pub(super) fn samples(&self, declaration: Option<&Declaration>) -> Result<Vec<Sample>, Diagnostic> {
        let mut samples = Vec::new();
        for (index, entry) in self.file.samples.iter().enumerate() {
            let path = ["samples".into(), index.into()];
            let (args, input, answer) = match entry {
                TextOr::Text(()) => (None, self.text(&path), None),
                TextOr::Map(sample) => {
                    (sample.args.as_deref(), sample.call.as_deref().unwrap_or(&sample.input), self.answer(&path)?)
                }
            };
            if args.is_some() && !self.args()?.are_declared() {
                let fix = "declare them under `args`, or make it one of the `tests`";
                return Err(self.mistake(&path, "a sample can have only arguments that are declared", fix));
            }
            let input = self.legal("this sample", args, input, &path, declaration)?;
            samples.push(Sample { input, answer: answer.as_deref().map(whole_lines) });
        }
        Ok(samples)
    }

    pub(super) fn tests(
        &self,
        entries: &[TextOr<TestEntry>],
        owner: &[Step],
        declaration: Option<&Declaration>,
    ) -> Result<Vec<Test>, Diagnostic> {
        let mut tests = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let path = [owner, &["tests".into(), index.into()]].concat();
            let entry = match entry {
                TextOr::Text(()) => &TestEntry { input: Some(self.text(&path).into()), ..TestEntry::default() },
                TextOr::Map(entry) => entry,
            };
            let terms = self.terms(entry, &path, declaration)?;
            let found = self.inputs(entry, &path, declaration.filter(|_| !terms.invalid))?;
            if found.len() != 1 && (entry.answer.is_some() || entry.name.is_some()) {
                let message = format!("{} cannot share a name or an answer", text::counted(found.len(), "test"));
                return Err(self.mistake(&path, message, "give each an entry of its own"));
            }
            let number = terms.has_own_terms().then(|| format!("test {}", index + 1));
            for test in found {
                let name = entry.name.clone().or(test.name).or(number.clone());
                tests.push(Test {
                    name,
                    input: test.input,
                    invalid: terms.invalid || test.invalid,
                    answer: terms.answer.clone().or(test.answer),
                    ..terms.clone()
                });
            }
        }
        Ok(tests)
    }

    /// A `Test` with every setting of the entry, and an empty input.
    fn terms(&self, entry: &TestEntry, path: &[Step], declaration: Option<&Declaration>) -> Result<Test, Diagnostic> {
        let at = |key: &str| [path, &[key.into()]].concat();
        self.check_names(entry.writes.iter().flatten(), &at("writes"))?;
        if entry.matches.is_some() && entry.answer.is_some() {
            return Err(self.mistake(path, "a test cannot have both `answer` and `matches`", "keep one of them"));
        }
        let only_its_exit =
            entry.exit.is_some() && entry.answer.is_none() && entry.file.is_none() && self.reference()?.is_none();
        let pattern = entry.matches.as_deref().or(only_its_exit.then_some(""));
        let matches = pattern.map(Regex::new).transpose().map_err(|error| {
            let fix = "put `\\` before a special character";
            self.mistake(&at("matches"), format!("this is not a regular expression: {error}"), fix)
        })?;
        let exit = entry.exit.map(|code| u8::try_from(code.0)).transpose();
        let exit = exit.map_err(|_| self.mistake(&at("exit"), "no program can exit with this", "write 0 to 255"))?;
        let has_input =
            entry.input.is_some() || entry.call.is_some() || entry.file.is_some() || entry.generator.is_some();
        let declares_args = self.args()?.are_declared();
        // A test whose only input is its own files or undeclared arguments is not checked against the ranges.
        let invalid = entry.invalid.0 || !has_input && (!entry.files.is_empty() || !declares_args);
        let args_are_in_the_input = declares_args && declaration.is_some() && !invalid;
        Ok(Test {
            args: entry.args.clone().filter(|_| !args_are_in_the_input),
            files: self.given_files(&entry.files, &at("files"))?,
            invalid,
            answer: self.answer(path)?.as_deref().map(whole_lines).map(Stored::Bytes),
            exit: exit.map(i32::from),
            writes: entry.writes.clone(),
            check: Arc::new(Check { matches, hint: entry.hint.clone(), ..Check::default() }),
            ..Test::default()
        })
    }

    fn inputs(&self, entry: &TestEntry, path: &[Step], ranges: Option<&Declaration>) -> Result<Vec<Test>, Diagnostic> {
        if let Some(call) = entry.call.as_ref().or(entry.input.as_ref().filter(|input| self.is_call(input))) {
            return Ok(vec![self.call_test(call, path, ranges)?]);
        }
        if self.callee.is_some() && ranges.is_none() {
            let fix = "give it `call`";
            return Err(self.mistake(path, "outside declared ranges, a function's test has to be a call", fix));
        }
        let written = |input: &str| {
            let input = self.legal("this test", entry.args.as_deref(), input, path, ranges)?;
            Ok(vec![Test::of_input(input)])
        };
        let has_leading_lines = entry.args.is_some() && ranges.is_some() && self.args()?.are_declared();
        match (&entry.input, &entry.file, &entry.generator, &entry.arguments) {
            (Some(input), None, None, None) => written(input),
            (None, None, None, None) if entry.args.is_some() || !entry.files.is_empty() || entry.invalid.0 => {
                written("")
            }
            _ if has_leading_lines => {
                let fix = "put each argument on a line at the start of the input";
                Err(self.mistake(path, "declared `args` go only with `input`", fix))
            }
            (None, Some(pattern), None, None) => self.test_files(pattern, path, ranges),
            (None, None, Some(generator), runs) => self.generated(generator, runs.as_deref(), path),
            _ => {
                let fix = "give it one of `input`, `file` and `generator`, and `arguments` only with `generator`";
                Err(self.mistake(path, "it is not clear where this test's input comes from", fix))
            }
        }
    }

    fn test_files(&self, pattern: &str, path: &[Step], ranges: Option<&Declaration>) -> Result<Vec<Test>, Diagnostic> {
        let stored = |name: &str| match self.files.folder().filter(|_| self.files.is_file(name)) {
            Some(folder) => Ok(Stored::File(folder.join(name))),
            None => self.read(name, path).map(Stored::Bytes),
        };
        let mut tests = Vec::new();
        for name in self.matching(pattern, path)? {
            let input = stored(&name)?;
            let is_large = matches!(&input, Stored::File(file) if file.metadata().is_ok_and(|file| file.len() > MAX_CHECKED_ON_LOADING));
            if ranges.is_some() && !is_large {
                self.legal(&name, None, &text::decode(&self.read(&name, path)?).text, path, ranges)?;
            }
            let stem = name.rsplit_once('.').map_or(&name[..], |(stem, _)| stem);
            let beside = ANSWER_SUFFIXES.map(|suffix| format!("{stem}.{suffix}"));
            let answer = beside.iter().find(|file| **file != name && self.files.is_file(file));
            let answer = answer.map(|file| stored(file)).transpose()?;
            tests.push(Test::new(Some(name), TestInput::Stored(input), answer));
        }
        Ok(tests)
    }

    fn matching(&self, pattern: &str, path: &[Step]) -> Result<Vec<String>, Diagnostic> {
        let (folder, name) = (paths::folder(pattern), paths::file_name(pattern));
        let Some((start, end)) = name.split_once('*') else { return Ok(vec![pattern.to_owned()]) };
        let mut names = self.files.list(folder.trim_end_matches('/'));
        names.retain(|name| name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)));
        if names.is_empty() {
            let fix = "write a path with one `*` in its last part, such as tests/*.in";
            return Err(self.mistake(path, format!("no file matches {pattern}"), fix));
        }
        // Puts 2.in before 10.in.
        names.sort_by_key(String::len);
        Ok(names.iter().map(|name| format!("{folder}{name}")).collect())
    }

    fn generated(&self, name: &str, runs: Option<&[String]>, path: &[Step]) -> Result<Vec<Test>, Diagnostic> {
        let generator = self.program(name, path)?;
        let test = |line: &String| {
            let unclosed = || self.mistake(path, format!("a quote is left open in `{line}`"), "close it");
            let arguments = shlex::split(line).ok_or_else(unclosed)?;
            Ok(Test::generated(format!("{name} {line}").trim_end().to_owned(), &generator, arguments))
        };
        runs.filter(|runs| !runs.is_empty()).unwrap_or(&[String::new()]).iter().map(test).collect()
    }

    /// Checks a written input against `ranges`, and returns it in its normal spelling with the declared arguments in
    /// front.
    fn legal(
        &self,
        what: &str,
        args: Option<&[String]>,
        input: &str,
        path: &[Step],
        ranges: Option<&Declaration>,
    ) -> Result<Bytes, Diagnostic> {
        if self.is_call(input) {
            return self.call_input(input, path, ranges);
        }
        let Some(declaration) = ranges else { return Ok(whole_lines(input)) };
        let leading = match args {
            Some(args) => self.args()?.lines(args),
            None => Ok(String::new()),
        };
        let tidy = leading.and_then(|lines| declaration.tidy((lines + input).as_bytes()));
        tidy.map(Bytes::from).map_err(|reason| {
            let fix = if input.contains("\\n") {
                "`\\n` is a line break only between double quotes"
            } else {
                "mend it, widen the ranges, or mark a test `invalid: true`"
            };
            self.mistake(path, format!("{what} is not a legal input: {reason}"), fix)
        })
    }
}

fn whole_lines(text: &str) -> Bytes {
    let ending = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    format!("{text}{ending}").into()
}
