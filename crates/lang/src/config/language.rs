//! A language's commands and settings, from its folder's `language.yaml` with `grader.yaml` laid over it.

use super::InstallCommands;
use crate::{
    syntax::{Outline, Syntax},
    warm::Runtime,
};
use derive_more::Display;
use grade_base::units::{Size, Time, deserialize_by};
use grade_sandbox::Limits;
use regex_lite::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use std::{collections::BTreeMap, time::Duration};

const PLACEHOLDERS: [&str; 9] =
    ["sources", "main", "program", "scratch", "memory_mb", "half_memory_mb", "heap_mb", "stack_kb", "seed"];

#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    pub syntax: Syntax,
    /// A pattern that is found in the file where a program starts.
    pub(crate) entry: Option<String>,
    pub tools: ToolSettings,
    pub build: BuildSettings,
    pub run: RunSettings,
    /// An entry in `grader.yaml` with its own `extensions` and `run` replaces this one whole.
    pub(super) yields: bool,
    /// The built-in entry and then the one in `grader.yaml`, as JSON.
    pub(super) definition: String,
}

/// What a language's commands need from the host. `LanguageEntry` describes each field, here and below.
#[derive(Clone, Debug, Default)]
pub struct ToolSettings {
    pub(crate) needs: Vec<String>,
    pub(crate) readable: Vec<String>,
    pub(crate) environment: BTreeMap<String, String>,
    pub self_test: Option<String>,
    pub install: InstallCommands,
}

/// How source becomes a program.
#[derive(Clone, Debug, Default)]
pub struct BuildSettings {
    pub command: Option<Command>,
    pub(crate) optional_flags: Vec<String>,
    pub(crate) retry_flags: Vec<Command>,
    pub(crate) precompile: Vec<Precompile>,
    pub(crate) companions: Vec<Companion>,
    pub variants: BTreeMap<Variant, VariantEntry>,
    pub counting: Option<Counting>,
}

/// How a program is run on a case.
#[derive(Clone, Debug, Default)]
pub struct RunSettings {
    pub command: Command,
    pub warm: Option<Runtime>,
    pub unbuffered: Option<BTreeMap<String, String>>,
    pub out_of_memory: Vec<String>,
    pub(super) time: Allowance<Time>,
    pub(super) memory: Allowance<Size>,
}

impl Language {
    /// A language that has nothing but a command to run.
    pub fn bare(name: &str, run: Vec<String>) -> Self {
        let run = RunSettings { command: Command(run), ..RunSettings::default() };
        Self { name: name.into(), run, ..Self::default() }
    }

    /// The command that compiles, if there is one, and the one that runs.
    pub(crate) fn commands(&self) -> impl Iterator<Item = &Vec<String>> {
        self.build.command.iter().chain([&self.run.command]).map(|command| &command.0)
    }

    /// The tools that the commands start. Each may be a choice, as in `gcc|cc`.
    pub(crate) fn programs(&self) -> impl Iterator<Item = &String> {
        self.commands().filter_map(|words| words.first()).filter(|word| !word.starts_with('{'))
    }

    pub(crate) fn usual_suffix(&self) -> &str {
        self.extensions.first().map_or("", String::as_str)
    }

    /// Whether `run` starts a file of the program's own, and no interpreter.
    pub fn is_native(&self) -> bool {
        self.run.command.0.first().is_some_and(|program| program.starts_with('{'))
    }

    /// A text that changes when the language's definition or a command does.
    pub fn fingerprint(&self) -> String {
        let compile = self.build.command.as_ref().map(|command| &command.0);
        let ToolSettings { needs, environment, .. } = &self.tools;
        serde_json::json!([self.name, self.definition, compile, self.run.command.0, needs, environment]).to_string()
    }

    /// Whether the language's commands are told where a program starts.
    pub fn names_its_main(&self) -> bool {
        self.commands().flatten().any(|word| word.contains("{main}"))
    }

    pub fn outline(&self, path: &str, text: &str) -> Outline {
        let mut outline = Outline::of(path, text, self.syntax);
        if let Some(Ok(entry)) = self.entry.as_deref().map(Regex::new) {
            outline.has_main = Some(entry.is_match(text));
        }
        outline
    }

    /// A problem's limits with this language's allowances.
    pub fn allow(&self, limits: Limits) -> Limits {
        let cpu =
            limits.cpu.mul_f64(self.run.time.factor) + self.run.time.extra.map_or(Duration::ZERO, |extra| extra.0);
        let memory =
            (limits.memory as f64 * self.run.memory.factor) as u64 + self.run.memory.extra.map_or(0, |extra| extra.0);
        Limits::new(cpu, memory, limits.output)
    }
}

/// Files that the compiler makes once from a sample, and that later compiles read. They only ever save time.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Precompile {
    /// The files serve the sources that contain this text.
    pub when: String,
    /// The files are made once this many compiles have gone without them.
    pub after: usize,
    /// The files to compile, by name. They are kept too.
    pub sample: BTreeMap<String, String>,
    /// A file of the program's own that is the sample, such as a header that many programs bring a copy of.
    /// The kept files then serve only programs with just that file, and take its place.
    pub own_sample: Option<String>,
    /// Flags to put first in the command that compiles the sample.
    pub sample_flags: Command,
    /// The files and folders to keep from that, each with its new name. Later compiles find them in `{program}`,
    /// read-only. Of hidden ones, each gets a copy in its scratch folder.
    pub keep: BTreeMap<String, String>,
    /// Flags to add to later compiles.
    pub flags: Command,
    /// Compile a rejected source again without the files, because they show in error messages.
    pub recheck: bool,
}

// Other ways to build a language's programs.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum Variant {
    /// Ends at a leak or an invalid access. It decides the verdict of a group with `sanitize`.
    Sanitized,
    /// Reports all that it can, to explain a failure. It decides nothing.
    Diagnostic,
}

/// How a variant differs from its language's plain build.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct VariantEntry {
    /// Added to `compile`, in place of `optional_flags`. With none, the language has no such variant.
    pub flags: Command,
    pub environment: BTreeMap<String, String>,
    /// In place of the language's. It should fail where the flags have had no effect.
    pub self_test: Option<String>,
    /// What to do when the self-test fails.
    pub remedy: Option<String>,
}

/// A file that is put beside the sources that need it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Companion {
    /// The file is added for a source that has one of these texts.
    pub when: Vec<String>,
    pub path: String,
    pub text: String,
}

/// Makes a copy of a program count the runs of its blocks. At its end, the copy writes `{mark}` and then `{blocks}`
/// counts to stderr, with spaces between them. Learning follows every input only if the copy writes them to the
/// descriptor `{stream}` instead, after all other output, and can do so in a warm run.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Counting {
    /// Put at the start of each block, to count one run of `{block}`.
    pub statement: String,
    /// Put before the program's text.
    #[serde(default)]
    pub before: String,
    /// Put after the program's text.
    #[serde(default)]
    pub after: String,
    /// An expression that counts one run of `{block} + 2 * {test} + {swapped}`, and then has the value of `{original}`.
    pub comparison: Option<String>,
    /// The library's functions whose last argument is a number of bytes to work through.
    #[serde(default)]
    pub bulk_functions: Vec<String>,
    /// An expression that adds to the count of `{block}` the work for `{original}` such bytes, and has that value.
    pub bulk_size: Option<String>,
    /// About how many nanoseconds the program takes for each count. The default is 2.
    pub step_ns: Option<u64>,
    /// A reference with one of these names may run differently each time, so learning does not use its counts.
    #[serde(default)]
    pub varying_names: Vec<String>,
}

/// The limit is multiplied by `factor`, and then `extra` is added.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "{T}Allowance")]
pub(crate) struct Allowance<T> {
    pub(super) factor: f64,
    extra: Option<T>,
}

impl<T> Default for Allowance<T> {
    fn default() -> Self {
        Self { factor: 1.0, extra: None }
    }
}

/// Words, quoted as for a shell, although none is used. The first may offer a choice, as in `gcc|cc`.
#[derive(Clone, Debug, Default, JsonSchema)]
#[schemars(with = "String")]
pub struct Command(pub Vec<String>);

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_by(deserializer, |text| {
            let names = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
            let mut names = names
                .filter(|name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_'));
            if let Some(unknown) = names.find(|name| !PLACEHOLDERS.contains(name)) {
                return Err(format!("{{{unknown}}} stands for nothing; use one of {}", PLACEHOLDERS.join(", ")));
            }
            shlex::split(text).map(Self).ok_or_else(|| "the command has an open quote; close it".into())
        })
    }
}
