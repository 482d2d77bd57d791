//! Copies of a program that report how often each of their parts runs.

use crate::{
    config::{Counting, Language},
    embedded,
    host::Host,
    syntax::{CountedSource, Kind, Tree},
};
use grade_base::source::{Source, SourceFile};

/// Starts the report of counts.
const MARK: &str = "grade-counts:";

/// The file of a program that holds most of its code, for mutants and counting.
pub struct MainFile<'a> {
    source: &'a Source,
    pub file: &'a SourceFile,
    language: &'a Language,
    pub tree: Tree<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Counts blocks, and reports on stderr.
    Coverage,
    /// Also counts the outcomes of comparisons, and reports after the output, which is all that a warm run returns.
    /// The counts must be the same on every machine.
    Learning,
}

pub struct Instrumented {
    pub source: Source,
    /// For each counter, its line in the program as it was written.
    pub lines: Vec<usize>,
    /// Whether the copy can report from a warm run.
    pub runs_warm: bool,
    is_in_callback: Vec<bool>,
    step_ns: u64,
}

impl<'a> MainFile<'a> {
    /// None for an executable, and for a language without a grammar.
    pub fn of(source: &'a Source, host: &'a Host) -> Option<Self> {
        let code = source.files.iter().filter_map(|file| Some((file, host.config.language_of(&file.path)?.0)));
        let (file, language) = code.max_by_key(|(file, _)| file.bytes.len())?;
        let tree = Tree::parse(&file.bytes, language.syntax)?;
        Some(Self { source, file, language, tree })
    }

    /// The program with other text in this file.
    pub fn replaced(&self, bytes: Vec<u8>) -> Source {
        let mut source = self.source.clone();
        if let Some(file) = source.files.iter_mut().find(|file| file.path == self.file.path) {
            file.bytes = bytes.into();
        }
        source
    }

    /// None where the language cannot count. The copy may not compile.
    pub fn instrumented(&self, purpose: Purpose, host: &Host) -> Option<Instrumented> {
        let template = self.language.build.counting.as_ref()?;
        let is_learning = purpose == Purpose::Learning;
        let names = || self.tree.tokens().filter(|token| token.kind() == Kind::Name);
        let varies = || names().any(|name| template.varying_names.iter().any(|varying| name.is(varying)));
        // A bundled reference needs no compiler, and must learn the same cases with and without one.
        if is_learning && (varies() || embedded::find(host.embedded, self.source, self.language).is_some()) {
            return None;
        }
        let counting = template.instrument(&self.tree, purpose);
        (!counting.lines.is_empty()).then(|| Instrumented {
            source: self.replaced(counting.source),
            lines: counting.lines,
            runs_warm: [&template.before, &template.after].iter().any(|text| text.contains("{stream}")),
            is_in_callback: counting.is_in_callback,
            step_ns: template.step_ns.unwrap_or(2),
        })
    }
}

impl Counting {
    /// The whole text of a copy of one file.
    pub fn instrument(&self, tree: &Tree, purpose: Purpose) -> CountedSource {
        let is_learning = purpose == Purpose::Learning;
        let comparison = self.comparison.as_deref().filter(|_| is_learning);
        let bulk = self.bulk_size.as_deref().filter(|_| is_learning).map(|size| (&self.bulk_functions[..], size));
        let counting = tree.counting(&self.statement, comparison, bulk);
        let counters = counting.lines.len().max(1).to_string();
        let stream = if is_learning { "1" } else { "2" };
        let filled =
            |text: &str| text.replace("{blocks}", &counters).replace("{mark}", MARK).replace("{stream}", stream);
        let (header, code) = counting.source.split_at(header_length(tree));
        let code = code.strip_prefix("\u{feff}".as_bytes()).unwrap_or(code);
        let text = [header, filled(&self.before).as_bytes(), code, b"\n", filled(&self.after).as_bytes()].concat();
        CountedSource { source: text, ..counting }
    }
}

/// The bytes up to the end of a leading `#include`, which must stay first for a precompiled header to be used.
fn header_length(tree: &Tree) -> usize {
    let first = tree.root().named_children().next();
    let header = first.filter(|first| first.kind() == Kind::Import && first.bytes().ends_with(b"\n"));
    header.map_or(0, |header| header.range().end)
}

impl Instrumented {
    /// The program's own output, and its counts. None when the run ended too abruptly to report.
    pub fn report_in<'a>(&self, stdout: &'a [u8], stderr: &str) -> Option<(&'a [u8], Vec<u64>)> {
        let start = stdout.windows(MARK.len()).rposition(|part| part == MARK.as_bytes());
        let (output, after) = stdout.split_at(start.unwrap_or(stdout.len()));
        let text = if start.is_some() { std::str::from_utf8(after).ok()? } else { stderr };
        let words = text.rsplit_once(MARK)?.1.split_whitespace();
        let counts: Vec<u64> = words.map_while(|word| word.parse().ok()).take(self.lines.len()).collect();
        (counts.len() == self.lines.len()).then_some((output, counts))
    }

    /// The run's work in nominal nanoseconds. It clears the counts of callbacks: how often a library calls a
    /// comparator differs between its versions.
    pub fn work_of(&self, counts: &mut [u64]) -> u64 {
        counts.iter_mut().zip(&self.is_in_callback).filter(|(_, is_in)| **is_in).for_each(|(count, _)| *count = 0);
        counts.iter().fold(0, |sum: u64, count| sum.saturating_add(*count)).saturating_mul(self.step_ns)
    }
}
