//! From the names and lines in a log to the student's own files.

use super::patterns::is_library_folder;
use crate::syntax::Syntax;
use grade_base::{
    paths::file_name,
    source::{Source, SourceFile},
    text,
};
use itertools::Itertools;
use regex_lite::Regex;

const MAX_CODE: usize = 160;

/// A line that the student wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The name that the file was compiled under.
    pub staged: String,
    pub file: String,
    pub line: usize,
    pub code: String,
    /// Where a file such as a notebook has that line.
    pub within: Option<String>,
}

/// A submission's files as they were handed in, and as they were compiled, perhaps renamed and beside others.
pub struct OwnFiles<'a> {
    handed_in: Vec<(&'a SourceFile, String)>,
    staged: &'a [SourceFile],
}

impl<'a> OwnFiles<'a> {
    pub fn new(source: &'a Source, staged: &'a [SourceFile]) -> Self {
        let handed_in = source.files.iter().map(|file| {
            let extracted = Syntax::all().find_map(|syntax| syntax.extract(&file.path, &file.bytes)?.ok());
            (file, text::decode(extracted.as_deref().unwrap_or(&file.bytes)).text)
        });
        Self { handed_in: handed_in.collect(), staged }
    }

    /// Finds a compiled line in the student's files, by its number and text. None for a line of a driver or of the
    /// teacher's.
    pub(crate) fn place(&self, staged_name: &str, line: usize) -> Option<Place> {
        let index = line.checked_sub(1)?;
        let staged = self.staged.iter().find(|file| file.path == staged_name)?;
        let compiled = staged.bytes.split(|byte| *byte == b'\n').nth(index)?;
        let lines = self.handed_in.iter().filter_map(|(file, text)| Some((file, text.lines().nth(index)?)));
        let alike = lines.filter(|(_, code)| visible(code.as_bytes()) == visible(compiled));
        let (file, code) = alike.find_or_first(|(file, _)| file.path == staged_name)?;
        let code = text::clip(&code.trim().replace('\t', " "), MAX_CODE);
        let within = Syntax::all().find_map(|syntax| syntax.place_in(file, line));
        Some(Place { staged: staged_name.to_owned(), file: file.path.clone(), line, code, within })
    }

    /// The student's lines that a log names, in its order.
    pub(crate) fn named_in(&self, log: &str) -> Vec<Place> {
        let names = self.staged.iter().map(|file| regex_lite::escape(file_name(&file.path))).join("|");
        let frame = format!(r#"(?m)(?:^|[\s"(/\\])({names})(?::line |:|", line )(\d+)"#);
        let Ok(frame) = Regex::new(&frame) else { return Vec::new() };
        let place_of = |found: regex_lite::Captures| {
            let name = found.get(1)?;
            let folder = log[..name.start()].rsplit(char::is_whitespace).next().unwrap_or_default();
            if is_library_folder(folder) {
                return None;
            }
            let path = format!("{folder}{}", name.as_str());
            let candidates = self.staged.iter().filter(|file| file_name(&file.path) == name.as_str());
            let closest = candidates.max_by_key(|file| (path.ends_with(&file.path), file.path.len()))?;
            self.place(&closest.path, found[2].parse().ok()?)
        };
        frame.captures_iter(log).filter_map(place_of).collect()
    }
}

/// The call that a runaway recursion repeats. Of equally frequent ones, the first.
pub(super) fn most_repeated(frames: &[Place]) -> Option<&Place> {
    frames.iter().rev().max_by_key(|place| frames.iter().filter(|other| other == place).count())
}

/// The bytes of a line that no repair and no change of encoding alters.
fn visible(line: &[u8]) -> Vec<u8> {
    line.iter().copied().filter(u8::is_ascii_graphic).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_students_lines_count() {
        let source = Source::single("mine (1).py", "def f():\r\n\treturn 1 / 0\r\n");
        let staged = [("main.py", "def f():\n\treturn 1 / 0\nf()\n"), ("driver.py", "import main\nmain.f()\n")];
        let staged = staged.map(|(path, text)| SourceFile { path: path.into(), bytes: text.into() });
        let log = r#"File "/program/driver.py", line 2 File "/opt/lib/python3/unittest/main.py", line 1
                     File "/program/main.py", line 3 File "/program/main.py", line 2 /program/domain.py:1"#;
        let frames = OwnFiles::new(&source, &staged).named_in(log);
        let frames: Vec<_> = frames.iter().map(|place| (&*place.file, place.line, &*place.code)).collect();
        assert_eq!(frames, [("mine (1).py", 2, "return 1 / 0")]);
    }
}
