//! Stages a submission together with what its problem adds: the author's files, and a driver or a test runner.

use super::{Kind, add_absent, choose_entry, identify, stage_files};
use crate::{
    compile::format,
    config::{Config, Language},
    harness::{Authored, Dialect, Function, Mismatch, Staged, UnitTests},
    syntax::{Syntax, Tree},
};
use grade_base::{
    call::Signature,
    diagnostic::Diagnostic,
    source::{Additions, Source, SourceFile},
    text,
};
use std::sync::Arc;

/// A submission and its problem's additions, in the submission's language.
pub(crate) struct JointBuild<'a> {
    source: &'a Source,
    additions: &'a Additions,
    language: &'a Language,
    config: &'a Config,
    /// The author's sources and headers.
    pub authored: Vec<SourceFile>,
}

impl<'a> JointBuild<'a> {
    pub(crate) fn new(
        source: &'a Source,
        additions: &'a Additions,
        language: &'a Language,
        config: &'a Config,
    ) -> Self {
        let mut joint = Self { source, additions, language, config, authored: Vec::new() };
        let given = additions.provided.iter().chain(&additions.tests);
        joint.authored =
            given.filter(|file| joint.is_code(&file.path) || language.syntax.is_header(&file.path)).cloned().collect();
        joint
    }

    /// Whether a file with this name is compiled as part of the submission.
    fn is_code(&self, path: &str) -> bool {
        let own = self.language;
        self.config
            .language_of(path)
            .is_some_and(|(other, _)| other.name == own.name || own.syntax.compiles(other.syntax))
    }

    fn is_own(&self, path: &str) -> bool {
        self.authored.iter().all(|file| file.path != path)
    }

    /// A solution in this language that the author says is right.
    pub(crate) fn model(&self) -> Option<&'a Source> {
        let is_alike = |model: &&Source| matches!(identify(model, self.config), Ok(Kind::Source(language)) if language.name == self.language.name);
        self.additions.accepted.iter().find(is_alike)
    }

    /// Without `with_driver`, a function is staged as a program that does nothing.
    pub(crate) fn stage(&self, with_driver: bool) -> Result<Staged, Diagnostic> {
        let Self { additions, language, .. } = *self;
        let suffix = language.usual_suffix();
        let model = self.model().map_or(&[][..], |model| &model.files);
        let author = Authored { syntax: language.syntax, suffix, files: &self.authored, model };
        let (own, moved) = self.own_files(&author);

        let driver = author.driver(&own).filter(|_| additions.call.is_none());
        let entry = match additions.tests.as_ref().or(driver) {
            Some(authored) => Some(authored.path.clone()),
            None => self.own_entry(&own)?,
        };
        let joined = Source {
            entry,
            data: self.source.data.clone(),
            ..Source::new(&self.source.name, [&own[..], &self.authored].concat())
        };
        let is_started = additions.call.is_none() && additions.tests.is_none() && driver.is_none();
        let mut staged = stage_files(&joined, language, self.config, is_started)?;
        staged.notes.extend(moved);
        // A library's own `main` is not the program.
        staged.main.take_if(|_| joined.entry.is_none() && self.starts_at_class());
        if !is_started {
            staged.main.get_or_insert_default();
        }
        let provided = self.data_files();
        staged.files.retain(|file| provided.iter().all(|other| other.path != file.path));
        staged.files.extend_from_slice(&provided);
        staged.harnessed.reads_files |= !provided.is_empty();
        let own_data = std::mem::replace(&mut staged.harnessed.working_files, provided);
        add_absent(&mut staged.harnessed.working_files, &own_data);

        if let Some(tests) = &additions.tests {
            staged.remove_mains(language.syntax, |path| self.is_own(path));
            let text = text::decode(&tests.bytes).text;
            if let Some((add_runner, tree)) =
                language.syntax.0.test_runner.zip(Tree::parse(text.as_bytes(), language.syntax))
            {
                add_runner(&UnitTests { path: &tests.path, tree, provided: &additions.provided }, &mut staged)?;
            }
            add_absent(&mut staged.harnessed.working_files, &own);
        } else if let Some(signature) = &additions.call {
            self.add_driver(signature, &mut staged, with_driver)?;
        } else if driver.is_some() {
            staged.remove_mains(language.syntax, |path| self.is_own(path));
        }
        let libraries: Vec<&SourceFile> = additions.provided.iter().filter(|file| is_library(file)).collect();
        (language.syntax.0.files.link)(&mut staged, &libraries, !self.authored.is_empty());
        Ok(staged)
    }

    /// The submission's files where the author's code looks for them, and any note on that.
    fn own_files(&self, author: &Authored) -> (Vec<SourceFile>, Option<String>) {
        let mut own = self.source.files.clone();
        own.retain(|file| self.additions.tests.as_ref().is_none_or(|tests| tests.bytes != file.bytes));
        let is_data = |path: &str| self.data_files().iter().any(|file| file.path == path);
        own.retain(|file| self.source.files.len() == 1 || !is_data(&file.path));
        if self.authored.is_empty() {
            return (own, None);
        }
        let moved = (self.language.syntax.0.files.align_with_model)(&mut own, author.model);
        author.restore_names(&mut own, |path| self.is_code(path));
        if let [only] = &mut own[..]
            && !self.is_code(&only.path)
        {
            only.path += &format!(".{}", author.suffix);
        }
        (own, moved)
    }

    /// The submission's file to start from. None where no file has a `main`.
    fn own_entry(&self, own: &[SourceFile]) -> Result<Option<String>, Diagnostic> {
        let code: Vec<SourceFile> =
            own.iter().filter(|file| own.len() == 1 || self.is_code(&file.path)).cloned().collect();
        let chosen = code.iter().find(|file| Some(&file.path) == self.source.entry.as_ref());
        let has_main = |file: &&SourceFile| {
            let definitions = Tree::parse(&file.bytes, self.language.syntax).map(|tree| tree.definitions());
            definitions.is_none_or(|all| all.iter().any(|definition| definition.name == "main"))
        };
        let entry = match chosen {
            _ if self.additions.call.is_some() => code.first(),
            _ if self.starts_at_class() => chosen.into_iter().chain(&code).find(has_main),
            None if self.language.names_its_main() && !code.is_empty() => {
                Some(&code[choose_entry(self.source, &code, self.language)?])
            }
            chosen => chosen,
        };
        Ok(entry.map(|file| file.path.clone()))
    }

    fn data_files(&self) -> Vec<SourceFile> {
        let is_source = |file: &SourceFile| {
            self.config.language_of(&file.path).is_some() || Syntax::of_header(&file.path).is_some()
        };
        self.additions.provided.iter().filter(|file| !is_source(file) && !is_library(file)).cloned().collect()
    }

    /// Where the driver cannot be joined, the files are left to show the submission's own errors.
    fn add_driver(&self, signature: &Arc<Signature>, staged: &mut Staged, with_driver: bool) -> Result<(), Diagnostic> {
        let (syntax, noun) = (self.language.syntax, signature.noun());
        let dialect = Dialect::of(syntax).filter(|dialect| dialect.can_express(signature)).ok_or_else(|| {
            let others = Syntax::list(|other| Dialect::of(other).is_some_and(|dialect| dialect.can_express(signature)));
            Diagnostic::new(format!("the {noun} {signature} cannot be called in {}", self.language.name))
                .fix(format!("write it in {others}"))
        })?;
        let mismatch = match Function::find(&staged.files, &|path| self.is_own(path), dialect, signature) {
            Ok(function) => match function.with_driver(staged.clone()).filter(|_| with_driver) {
                Some(driven) => {
                    *staged = driven;
                    staged.harnessed.function = Some(Arc::new(function));
                    return Ok(());
                }
                None => Mismatch::of_parameters(&function.definition),
            },
            Err(mismatch) => mismatch,
        };
        (dialect.driver().add_stub)(staged);
        let it = if signature.methods.is_empty() { "it" } else { "it, and its constructor" };
        let summary = format!("{}; declare {it} as `{}`", mismatch.summary, dialect.declaration(signature));
        staged.harnessed.refusal = Some(Mismatch { summary, ..mismatch });
        Ok(())
    }

    fn starts_at_class(&self) -> bool {
        self.language.syntax.0.files.name_after_classes.is_some()
    }
}

/// Whether the file is a library for any language.
fn is_library(file: &SourceFile) -> bool {
    let mut suffixes = Syntax::all().filter_map(|syntax| syntax.0.files.library_suffix);
    format::is_library(&file.bytes) || suffixes.any(|suffix| file.path.ends_with(suffix))
}
