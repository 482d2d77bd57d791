//! One entry of `languages`, as it is written, and how `grader.yaml` is laid over the built-in entries.

use super::{
    Command, InstallCommands, Language, Precompile, Variant, VariantEntry,
    language::{Allowance, Companion, Counting},
};
use crate::{syntax::Syntax, warm::RuntimeChoice};
use grade_base::{
    diagnostic::Diagnostic,
    paths::stays_inside,
    units::{Size, Time},
    yaml::{Document, Value},
};
use regex_lite::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use std::{collections::BTreeMap, sync::LazyLock};

const MAX_FACTOR: f64 = 100.0;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LanguageEntry {
    /// File suffixes, without the dot.
    extensions: Option<Vec<String>>,
    /// The built-in language whose grammar and drivers serve for this one, or `other`.
    #[schemars(with = "Option<String>")]
    syntax: Option<Syntax>,
    /// A regular expression that is found in the file where a program starts, and in no other.
    entry: Option<String>,
    /// Run once in a folder that holds the sources. Failure is CE; an empty command skips the step.
    compile: Option<Command>,
    /// Added to `compile` where the self-test passes with them.
    optional_flags: Option<Command>,
    /// A source that does not compile is tried again with each of these added to `compile`, in turn.
    retry_flags: Option<Vec<Command>>,
    /// What `compile` need do only once. The first entry that serves a source is used.
    precompile: Option<Vec<Precompile>>,
    /// Other builds than the plain one. Each that is named replaces the built-in one.
    variants: Option<BTreeMap<Variant, VariantEntry>>,
    /// Run for each case. `{program}` is the folder as `compile` left it.
    run: Option<Command>,
    /// The warm runtime: python, jvm, node, ruby, mono or none. Changing `run` turns it off, unless it is named again.
    #[schemars(with = "Option<String>")]
    warm: Option<RuntimeChoice>,
    /// Other programs that the commands start.
    needs: Option<Vec<String>>,
    /// Shown when a tool is missing. Changing `compile` or `run` drops the built-in ones.
    install: Option<InstallCommands>,
    /// More files and folders that the commands may read. A name may end in `*`.
    readable: Option<Vec<String>>,
    environment: Option<BTreeMap<String, String>>,
    /// Environment variables that make a program print at once, for `prompts: ignore`. Without the key it gets a terminal.
    unbuffered: Option<BTreeMap<String, String>>,
    time: Option<Allowance<Time>>,
    memory: Option<Allowance<Size>>,
    /// A failed run whose stderr has one of these is MLE.
    out_of_memory: Option<Vec<String>>,
    /// A program that prints `ok`. While it fails, no submission in the language gets a verdict.
    self_test: Option<String>,
    /// How a copy of a program reports its coverage.
    counting: Option<Counting>,
    /// Files to put beside the sources.
    companions: Option<Vec<Companion>>,
    /// Only for built-in languages: an entry with its own `extensions` and `run` replaces this one whole.
    #[serde(default)]
    #[schemars(skip)]
    yields: bool,
}

impl LanguageEntry {
    /// `entries` is the mapping that this entry was read from.
    fn lay_over(self, mut language: Language, entries: &Value) -> Language {
        fn set<T>(setting: &mut T, written: Option<T>) {
            if let Some(value) = written {
                *setting = value;
            }
        }
        let Language { tools, build, run, .. } = &mut language;
        set(&mut tools.needs, self.needs);
        tools.readable.extend(self.readable.unwrap_or_default());
        tools.environment.extend(self.environment.unwrap_or_default());
        tools.self_test = self.self_test.or(tools.self_test.take()).filter(|text| !text.is_empty());

        if let Some(command) = self.compile {
            build.command = Some(command).filter(|command| !command.0.is_empty());
            // Flags that suit the built-in compiler may not suit another.
            (build.optional_flags, build.precompile, build.retry_flags, tools.install) = Default::default();
        }
        set(&mut build.optional_flags, self.optional_flags.map(|flags| flags.0));
        set(&mut build.precompile, self.precompile);
        set(&mut build.retry_flags, self.retry_flags);
        set(&mut build.companions, self.companions);
        set(&mut build.counting, self.counting.map(Some));
        build.variants.extend(self.variants.unwrap_or_default());
        build.variants.retain(|_, variant| !variant.flags.0.is_empty());

        if let Some(command) = self.run.filter(|command| command.0 != run.command.0) {
            (run.command, run.warm, tools.install) = (command, None, InstallCommands::default());
        }
        set(&mut tools.install, self.install);
        set(&mut run.warm, self.warm.map(|choice| choice.0));
        set(&mut run.unbuffered, self.unbuffered.map(Some));
        set(&mut run.time, self.time);
        set(&mut run.memory, self.memory);
        set(&mut run.out_of_memory, self.out_of_memory);

        let fold = |suffix: &String| suffix.trim_start_matches('.').to_lowercase();
        set(&mut language.extensions, self.extensions.map(|suffixes| suffixes.iter().map(fold).collect()));
        set(&mut language.syntax, self.syntax);
        language.entry = self.entry.or(language.entry).filter(|pattern| !pattern.is_empty());
        language.yields = self.yields;
        language.definition += &entries[&language.name].to_string();
        language
    }
}

impl Language {
    /// The languages as they are without a `grader.yaml`.
    pub fn built_in() -> &'static [Self] {
        &BUILT_IN
    }

    /// The built-in language that has this suffix, in any case.
    pub fn with_suffix(suffix: &str) -> Option<&'static Self> {
        Self::built_in().iter().find(|language| language.extensions.iter().any(|own| own.eq_ignore_ascii_case(suffix)))
    }
}

/// The entries of every folder's `language.yaml`, which are read as one document so that they can share anchors.
static BUILT_IN: LazyLock<Vec<Language>> = LazyLock::new(|| read_built_in().expect("the built-in entries are valid"));

fn read_built_in() -> Result<Vec<Language>, Diagnostic> {
    let text: String = Syntax::all().map(|syntax| syntax.0.commands).collect();
    let document = Document::parse("language.yaml", text.as_bytes())?;
    let entries: BTreeMap<String, LanguageEntry> = document.deserialize()?;
    let complete = |(name, entry): (String, LanguageEntry)| {
        let syntax = Syntax::named(&name).unwrap_or_default();
        entry.lay_over(Language { name, syntax, ..Language::default() }, document.root())
    };
    Ok(entries.into_iter().map(complete).collect())
}

/// The built-in languages with the user's entries laid over them. Those whose suffixes the user wrote come first.
pub(super) fn merge(
    written: BTreeMap<String, LanguageEntry>,
    document: &Document,
) -> Result<Vec<Language>, Diagnostic> {
    let mut languages = BUILT_IN.clone();
    for (name, entry) in written {
        let known = languages.iter().position(|language| language.name == name);
        let place = known.filter(|_| entry.extensions.is_none()).unwrap_or(0);
        let is_whole = entry.extensions.is_some() && entry.run.is_some();
        let built_in = known.map(|index| languages.remove(index)).filter(|built_in| !(built_in.yields && is_whole));
        let base = built_in.unwrap_or_else(|| Language { name, ..Language::default() });
        let language = entry.lay_over(base, &document.root()["languages"]);
        check(&language)
            .map_err(|fault| document.locate(&["languages".into(), language.name.as_str().into()], fault))?;
        languages.insert(place, language);
    }
    Ok(languages)
}

fn check(language: &Language) -> Result<(), Diagnostic> {
    let fault =
        |what: &str, fix: &str| Err(Diagnostic::new(format!("the language `{}` {what}", language.name)).fix(fix));
    if language.run.command.0.is_empty() {
        return fault("has no `run` command", "add one, such as `run: lua {program}/{main}`");
    }
    if let Some(Err(error)) = language.entry.as_deref().map(Regex::new) {
        return fault(&format!("has an unusable `entry`: {error}"), "write a regular expression");
    }
    let factors = [language.run.time.factor, language.run.memory.factor];
    if !factors.iter().all(|factor| *factor > 0.0 && *factor <= MAX_FACTOR) {
        return fault("has an unusable factor", "write one above 0 and at most 100");
    }
    // `grade` itself writes the files that a language names, outside any sandbox, so none may lead out of its folder.
    let precompiled = language.build.precompile.iter();
    let precompiled = precompiled.flat_map(|step| step.sample.keys().chain(step.keep.keys()).chain(step.keep.values()));
    let companions = language.build.companions.iter().map(|companion| &companion.path);
    let leads_out = |name: &&String| !stays_inside(name);
    if let Some(name) = language.extensions.iter().chain(companions).chain(precompiled).find(leads_out) {
        return fault(&format!("names the file `{name}`"), "write a relative name with no `..`");
    }
    Ok(())
}
