//! A program's files as the compiler gets them. Where a driver or a test runner is joined to them, every line of the
//! submission keeps its number.

use super::{Function, Mismatch};
use crate::syntax::{Edit, Syntax, Tree, edited};
use grade_base::source::SourceFile;
use std::{ops::Range, sync::Arc};

#[derive(Clone, Debug, Default)]
pub struct Staged {
    pub files: Vec<SourceFile>,
    /// The files to name to the compiler.
    pub sources: Vec<String>,
    /// The file to start from, or the class. None where a program needs such a class and has none.
    pub main: Option<String>,
    pub notes: Vec<String>,
    pub harnessed: Harnessed,
}

/// What a problem's additions make of a program. The default is nothing.
#[derive(Clone, Debug, Default)]
pub struct Harnessed {
    /// Our own file or class, which is started in the program's place.
    pub driver: Option<String>,
    /// What the driver calls.
    pub function: Option<Arc<Function>>,
    /// Files to put in the program's working folder for every run.
    pub working_files: Vec<SourceFile>,
    /// The problem provides some of those, or the code names one. A warm run has none.
    pub reads_files: bool,
    /// Libraries to load at run time: paths among the files, or full paths to the system's.
    pub(crate) libraries: Vec<String>,
    /// With a refusal, the program is compiled only to find its own errors first.
    pub(crate) refusal: Option<Mismatch>,
}

impl Staged {
    pub(crate) fn add(&mut self, path: &str, text: &str) {
        self.files.retain(|file| file.path != path);
        self.files.push(SourceFile::new(path, text.to_owned()));
    }

    /// Adds a file that is named to the compiler.
    pub(crate) fn add_source(&mut self, path: &str, text: &str) {
        self.add(path, text);
        self.sources.push(path.to_owned());
    }

    /// Adds a script that is started in the program's place.
    pub(crate) fn add_entry(&mut self, path: &str, text: &str) {
        self.add(path, text);
        self.harnessed.driver = Some(path.to_owned());
    }

    pub(crate) fn append(&mut self, file: usize, text: &str) {
        self.files[file].bytes = [&self.files[file].bytes, text.as_bytes()].concat().into();
    }

    pub(crate) fn trees(&self, syntax: Syntax) -> impl Iterator<Item = Tree<'_>> {
        self.files.iter().filter_map(move |file| Tree::parse(&file.bytes, syntax))
    }

    /// Takes out the `main` of each file whose path `is_wanted`, where a program can have only one.
    pub(crate) fn remove_mains(&mut self, syntax: Syntax, is_wanted: impl Fn(&str) -> bool) {
        let filler = syntax.0.call_driver.map_or("", |driver| driver.empty_statement);
        for file in self.files.iter_mut().filter(|file| syntax.starts_at_main() && is_wanted(&file.path)) {
            let Some(tree) = Tree::parse(&file.bytes, syntax) else { continue };
            let edit = |(whole, name): (Option<Range<usize>>, Range<usize>)| match whole {
                Some(whole) => blanked(&file.bytes, whole, filler),
                None => (name, "grade_own_main".to_owned()),
            };
            file.bytes = edited(&file.bytes, tree.free_mains().into_iter().map(edit)).into();
        }
    }
}

/// Puts a string literal of `text` where a driver's or a runner's code has the literal `"@MARK@"`.
pub(crate) fn fill_string(code: &str, mark: &str, text: &str) -> String {
    code.replace(&format!("\"@{mark}@\""), &serde_json::Value::from(text).to_string())
}

/// Replaces a part of a file by `filler` and the line ends that the part had.
fn blanked(bytes: &[u8], range: Range<usize>, filler: &str) -> Edit {
    let line_ends = bytes[range.clone()].iter().filter(|byte| **byte == b'\n').count();
    (range, format!("{filler}{}", "\n".repeat(line_ends)))
}
