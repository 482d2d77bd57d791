//! Files that a submission holds beside its work. All are built, and the compiler says whether one can be left out.

use crate::{
    config::{Config, Language},
    harness::Dialect,
    syntax::{Outline, outline},
};
use grade_base::{
    diagnostic::Diagnostic,
    source::{Source, SourceFile},
    text,
};

/// A submission's source files and headers, with their outlines.
pub(super) struct OwnCode<'a> {
    source: &'a Source,
    language: &'a Language,
    config: &'a Config,
    files: Vec<&'a SourceFile>,
    outlines: Vec<Outline>,
}

impl<'a> OwnCode<'a> {
    /// None for a submission of one file, in which there is nothing to choose.
    pub(super) fn of(source: &'a Source, language: &'a Language, config: &'a Config) -> Option<Self> {
        let mut code = Self { source, language, config, files: Vec::new(), outlines: Vec::new() };
        code.files = source.files.iter().filter(|file| code.is_code(file)).collect();
        (code.files.len() > 1).then(|| {
            code.outlines = code.files.iter().map(|file| code.outline(file)).collect();
            code
        })
    }

    /// Refuses two files that each have the graded function, as either may be the one that was meant.
    pub(super) fn refuse_two_answers(&self) -> Result<(), Diagnostic> {
        let answers = self.answers();
        let is_helper = |index: &usize| answers.iter().any(|other| self.outlines[*other].uses(&self.outlines[*index]));
        let rivals: Vec<usize> = answers.iter().copied().filter(|index| !is_helper(index)).collect();
        let differs = |index: &&usize| self.files[**index].bytes != self.files[rivals[0]].bytes;
        rivals.iter().find(differs).map_or(Ok(()), |other| Err(self.doubt(rivals[0], *other)))
    }

    /// Refuses two versions of one file, which do not compile together.
    pub(super) fn refuse_two_versions(&self) -> Result<(), Diagnostic> {
        let pair = outline::two_versions(&self.outlines).filter(|_| self.language.syntax.starts_at_main());
        pair.map_or(Ok(()), |(one, other)| Err(self.doubt(one, other)))
    }

    /// The submission in which only the files that something uses are compiled, and a note that names the others.
    pub(super) fn without_unused(&self) -> Option<(Source, String)> {
        let additions = self.source.additions.iter();
        let authored = additions.flat_map(|additions| additions.provided.iter().chain(&additions.tests));
        let mut outlines: Vec<Outline> = self.files.iter().map(|file| self.outline(file)).collect();
        outlines.extend(authored.filter(|file| self.is_code(file)).map(|file| self.outline(file)));

        let mut roots = self.answers();
        let is_started = self.source.additions.as_ref().is_none_or(|own| own.call.is_none() && own.tests.is_none());
        roots.extend(self.files.iter().position(|file| is_started && self.source.entry.as_ref() == Some(&file.path)));
        roots.extend(self.files.len()..outlines.len());
        let needed = outline::needed(&outlines, &roots);
        let unused = self.files.iter().zip(needed).filter(|(_, is_needed)| !is_needed);
        let paths: Vec<&str> = unused.map(|(file, _)| file.path.as_str()).collect();
        if paths.is_empty() || paths.len() == self.files.len() {
            return None;
        }
        let mut narrowed = self.source.clone();
        narrowed.files.retain(|file| !paths.contains(&file.path.as_str()));
        narrowed.entry = narrowed.entry.filter(|entry| !paths.contains(&entry.as_str()));
        let names = text::clip(&paths.join(", "), 200);
        let note = format!("The files do not compile together, so those that nothing uses were left out: {names}.");
        Some((narrowed, note))
    }

    /// The files that define what the problem calls.
    fn answers(&self) -> Vec<usize> {
        let signature = self.source.additions.as_ref().and_then(|additions| additions.call.as_ref());
        let Some((signature, dialect)) = signature.zip(Dialect::of(self.language.syntax)) else { return Vec::new() };
        let names = dialect.spellings(&signature.name);
        let defines = |index: &usize| names.iter().any(|name| self.outlines[*index].defines(name));
        (0..self.files.len()).filter(defines).collect()
    }

    fn doubt(&self, one: usize, other: usize) -> Diagnostic {
        let (one, other) = (&self.files[one].path, &self.files[other].path);
        Diagnostic::new(format!("{one} and {other} define the same thing, and either may be the one to grade"))
            .fix("remove one, or say which files are the work with `submit:` in problem.yaml")
    }

    fn is_code(&self, file: &SourceFile) -> bool {
        let language = self.config.language_of(&file.path);
        language
            .is_some_and(|(other, _)| other.name == self.language.name || other.syntax.links_with(self.language.syntax))
            || self.language.syntax.is_header(&file.path)
    }

    fn outline(&self, file: &SourceFile) -> Outline {
        self.language.outline(&file.path, &text::decode(&file.bytes).text)
    }
}
