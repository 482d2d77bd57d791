//! The cases that an author writes out: samples and tests.

use super::{
    Loader,
    file::{TestEntry, TextOr},
};
use crate::{
    diagnostic::Diagnostic,
    input::Declaration,
    problem::{Sample, Stored, Test, TestInput},
    text,
    yaml::Step,
};
use bytes::Bytes;

/// Beside `01.in`, the first of these that exists holds its answer.
const ANSWER_SUFFIXES: [&str; 2] = ["ans", "out"];

impl Loader<'_> {
    pub(super) fn samples(&self, declaration: Option<&Declaration>) -> Result<Vec<Sample>, Diagnostic> {
        let mut samples = Vec::new();
        for (index, entry) in self.file.samples.iter().enumerate() {
            let path = ["samples".into(), index.into()];
            let (input, answer) = match entry {
                TextOr::Text(()) => (self.text(&path), None),
                TextOr::Map(sample) => (&sample.input[..], sample.answer.as_deref()),
            };
            let input = self.legal("this sample", input, &path, declaration)?;
            samples.push(Sample { input, answer: answer.map(whole_lines) });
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
                TextOr::Text(()) => TestEntry { input: Some(self.text(&path).into()), ..TestEntry::default() },
                TextOr::Map(entry) => entry.clone(),
            };
            let answer = entry.answer.as_deref().map(whole_lines);
            let mut found = match (&entry.input, &entry.file, &entry.generator, &entry.arguments) {
                (Some(input), None, None, None) => {
                    vec![Test::of_input(self.legal("this test", input, &path, declaration)?)]
                }
                (None, Some(pattern), None, None) => self.test_files(pattern, &path, declaration)?,
                (None, None, Some(generator), runs) => self.generated(generator, runs.as_deref(), &path)?,
                _ => {
                    let fix = "give it one of `input`, `file` and `generator`, and `arguments` only with `generator`";
                    return Err(self.mistake(&path, "it is not clear where this test's input comes from", fix));
                }
            };
            match &mut found[..] {
                [test] => {
                    test.name = entry.name.or(test.name.take());
                    test.answer = answer.map(Stored::Bytes).or(test.answer.take());
                }
                _ if answer.is_some() || entry.name.is_some() => {
                    let message = format!("{} cannot share a name or an answer", text::counted(found.len(), "test"));
                    return Err(self.mistake(&path, message, "give each an entry of its own"));
                }
                _ => {}
            }
            tests.append(&mut found);
        }
        Ok(tests)
    }

    fn test_files(&self, pattern: &str, path: &[Step], ranges: Option<&Declaration>) -> Result<Vec<Test>, Diagnostic> {
        let read = |name: &str| {
            let bytes = self.files.read(name).map_err(|error| self.missing_file(name, path, error))?;
            Ok::<_, Diagnostic>(text::decode(&bytes).text.replace("\r\n", "\n"))
        };
        let mut tests = Vec::new();
        for name in self.matching(pattern, path)? {
            let input = self.legal(&name, &read(&name)?, path, ranges)?;
            let stem = name.rsplit_once('.').map_or(&name[..], |(stem, _)| stem);
            let beside = ANSWER_SUFFIXES.map(|suffix| format!("{stem}.{suffix}"));
            let answer = beside.iter().find(|file| **file != name && self.files.is_file(file)).map(|file| read(file));
            let answer = answer.transpose()?.map(|answer| Stored::Bytes(whole_lines(&answer)));
            tests.push(Test { name: Some(name), answer, ..Test::of_input(input) });
        }
        Ok(tests)
    }

    fn matching(&self, pattern: &str, path: &[Step]) -> Result<Vec<String>, Diagnostic> {
        let (folder, name) = pattern.split_at(pattern.rfind('/').map_or(0, |slash| slash + 1));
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
            let input = TestInput::Generated { generator: generator.clone(), arguments, file: None };
            Ok(Test::new(Some(format!("{name} {line}").trim_end().to_owned()), input, None))
        };
        runs.filter(|runs| !runs.is_empty()).unwrap_or(&[String::new()]).iter().map(test).collect()
    }

    fn legal(&self, what: &str, input: &str, path: &[Step], ranges: Option<&Declaration>) -> Result<Bytes, Diagnostic> {
        let Some(declaration) = ranges else { return Ok(whole_lines(input)) };
        declaration.tidy(input.as_bytes()).map(Bytes::from).map_err(|reason| {
            let fix = if input.contains("\\n") {
                "`\\n` is a line break only between double quotes"
            } else {
                "mend it, or widen the ranges"
            };
            self.mistake(path, format!("{what} is not a legal input: {reason}"), fix)
        })
    }
}

fn whole_lines(text: &str) -> Bytes {
    let ending = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    format!("{text}{ending}").into()
}
