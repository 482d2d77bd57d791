//! What beginners write that works on their own computer and not on a judge.

use super::repair::repair;
use crate::syntax::{Kind, Node, Syntax, Tag, Tree};
use grade_base::source::Source;

/// No beginner's program is larger, and a built one need not be read.
const MAX_FILE_BYTES: usize = 1 << 20;

/// What a program's source shows. A language's `find_habits` fills in the fields that are not read here.
#[derive(Debug, Default)]
pub struct Habits {
    /// The functions that it calls and that only some compilers have.
    pub unportable_functions: Vec<&'static str>,
    /// The same for what it imports, as spelled there.
    pub unportable_imports: Vec<String>,
    /// The paths in all of the program's imports.
    pub(crate) imports: Vec<String>,
    /// Its entry point is declared without a result, so its exit code is left to chance.
    pub main_returns_nothing: bool,
    /// It reads one more line at its end, to keep the window open.
    pub pauses_by_reading: bool,
    /// It runs a shell command to keep the window open.
    pub pauses_by_command: bool,
    /// The path of a data file, as the code spells it.
    pub data_file: Option<String>,
    /// A path that is meant for standard input and is not, such as `dev/stdin`.
    pub wrong_stdin: Option<String>,
    /// How many readers the program makes on standard input. One that is made again and again counts as two.
    pub stdin_readers: usize,
    pub has_code: bool,
    pub has_comments: bool,
}

impl Habits {
    pub fn of(syntax: Syntax, source: &Source) -> Self {
        let mut habits = Self::default();
        for file in &source.files {
            if file.bytes.len() > MAX_FILE_BYTES {
                habits.has_code = true;
                continue;
            }
            let text = repair(&file.bytes, syntax).text;
            match Tree::parse(&text, syntax) {
                Some(tree) => habits.read(&tree),
                None => habits.has_code |= !text.trim_ascii().is_empty(),
            }
        }
        habits
    }

    fn read(&mut self, tree: &Tree) {
        self.has_code |= tree.tokens().next().is_some();
        self.has_comments |= tree.all(Kind::Comment).next().is_some();
        self.data_file = self.data_file.take().or_else(|| tree.all(Kind::String).find_map(data_file));
        self.wrong_stdin = self.wrong_stdin.take().or_else(|| tree.all(Kind::String).find_map(wrong_stdin));
        self.imports.extend(tree.imports().into_iter().map(|import| import.path));
        (tree.syntax.0.repairs.find_habits)(tree, self);
    }
}

/// The path in a string such as `"input.txt"`, unless an `#if` guards it.
fn data_file(string: Node) -> Option<String> {
    let path = string.unquoted();
    let name = path.rsplit(['/', '\\']).next()?;
    let (stem, extension) = name.rsplit_once('.')?;
    let is_data = ["txt", "in", "inp", "dat"].iter().any(|known| extension.eq_ignore_ascii_case(known));
    let is_input = is_data && !stem.is_empty() && !stem.to_lowercase().contains("out");
    let is_guarded = || string.ancestors().any(|outer| outer.has(Tag::Conditional));
    (is_input && !is_guarded()).then(|| path.clone())
}

fn wrong_stdin(string: Node) -> Option<String> {
    let path = string.unquoted();
    let lower = path.to_lowercase();
    let is_near = lower.contains("dev") && lower.contains("st") && lower.contains(['/', '\\']) || lower == "/stdin";
    let is_for_output = lower.contains("out") || lower.contains("err");
    (is_near && !is_for_output && !path.contains(' ') && path != "/dev/stdin").then_some(path)
}
