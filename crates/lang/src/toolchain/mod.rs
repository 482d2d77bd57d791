//! A language's commands, tied to the tools found on this host.

mod known;
mod libraries;
mod tool;

pub(crate) use known::Toolchains;
pub(crate) use libraries::paths_named_by;
pub use tool::Tool;
pub(crate) use tool::{Installation, installed_in, is_shared};

use crate::config::Language;
use grade_base::{
    diagnostic::Diagnostic,
    store::Entry,
    units::{KIB, MIB},
};
use itertools::Itertools;
use std::{env, path::PathBuf};

/// About what the JVM and node use besides their heaps.
const RUNTIME_BYTES: u64 = 52 * MIB;
/// The JVM accepts no larger stack.
const MAX_STACK: u64 = 1024 * MIB;

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub language: Language,
    pub compile: Option<Template>,
    pub run: Template,
    /// A text that changes when a tool, a library or a command does.
    pub fingerprint: String,
}

/// A command whose program has been found and whose placeholders are still open.
#[derive(Clone, Debug, Default)]
pub struct Template {
    pub command: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub readable: Vec<PathBuf>,
    pub checks_leaks: bool,
    pub wine: Option<grade_sandbox::Wine>,
}

impl Toolchain {
    pub fn find(language: &Language) -> Result<Self, Diagnostic> {
        let mut tools = Vec::new();
        for choices in language.programs().dedup() {
            let tool = Tool::find(choices).ok_or_else(|| {
                let names = choices.replace('|', " or ");
                let install = language.tools.install.advice("it");
                Diagnostic::new(format!("{} programs need {names}, which is not on PATH", language.name))
                    .fix(format!("{install}, or name another command under `languages` in grader.yaml"))
            })?;
            tools.push((choices, tool));
        }
        // A missing tool of `needs` is skipped. The self-test shows whether that matters.
        tools.extend(language.tools.needs.iter().filter_map(|choices| Some((choices, Tool::find(choices)?))));

        let template = |words: &[String], visible: &[&Tool]| {
            let mut command = words.to_vec();
            if let Some((_, tool)) = tools.iter().find(|(choices, _)| **choices == words[0]) {
                command[0] = tool.path.display().to_string();
            }
            let readable =
                visible.iter().flat_map(|tool| tool.needs_to_read()).chain(libraries::readable(language)).collect();
            let mut environment = environment_for(visible);
            environment.retain(|(name, _)| !language.tools.environment.contains_key(name));
            environment.extend(language.tools.environment.clone());
            Template { command, environment, readable, ..Template::default() }
        };
        let all: Vec<&Tool> = tools.iter().map(|(_, tool)| tool).collect();
        let fingerprints = all.iter().map(|tool| tool.fingerprint()).join(" ");
        let mut compile_words = language.build.command.iter().flat_map(|command| &command.0);
        let checks_leaks = compile_words.any(|word| word.contains("-fsanitize="));
        let mut run = template(&language.run.command.0, if language.is_native() { &[] } else { &all });
        // A program loads its compiler's shared libraries, after any that its settings name.
        for folder in all.iter().flat_map(|tool| tool.folders_with(language.syntax.0.runtime_libraries)) {
            run.append_to_variable("LD_LIBRARY_PATH", ":", &folder.display().to_string());
            run.readable.push(folder);
        }
        Ok(Self {
            compile: language.build.command.as_ref().map(|command| template(&command.0, &all)),
            run: Template { checks_leaks, ..run },
            fingerprint: [language.fingerprint(), fingerprints, libraries::fingerprint(language)].join(" "),
            language: language.clone(),
        })
    }

    /// This toolchain with more flags for the compiler. A flag such as `-std=c23` takes the place of the command's own `-std=`.
    pub fn with_flags(&self, flags: &[String]) -> Self {
        let mut changed = self.clone();
        if let Some(compile) = &mut changed.compile {
            let settings: Vec<&str> = flags.iter().filter_map(|flag| Some(&flag[..=flag.find('=')?])).collect();
            compile.command.retain(|word| !settings.iter().any(|setting| word.starts_with(setting)));
            compile.command.extend_from_slice(flags);
        }
        changed.fingerprint = format!("{} with {}", self.fingerprint, flags.join(" "));
        changed
    }

    /// This toolchain with the language's optional flags, if it has any.
    pub fn with_optional_flags(&self) -> Option<Self> {
        let mut changed = Some(self.clone()).filter(|_| !self.language.build.optional_flags.is_empty())?;
        changed.compile.as_mut()?.command.extend(self.language.build.optional_flags.iter().cloned());
        changed.fingerprint.push_str(" with optional flags");
        Some(changed)
    }
}

fn environment_for(tools: &[&Tool]) -> Vec<(String, String)> {
    let system = grade_sandbox::SYSTEM_PATH.map(PathBuf::from);
    // The system's folders come last, so that a tool that was found elsewhere wins over a namesake in them.
    let own = tools.iter().filter_map(|tool| tool.path.parent().map(PathBuf::from)).filter(|own| !system.contains(own));
    let path = env::join_paths(own.chain(system.clone())).unwrap_or_default();
    let mut environment = vec![("PATH".to_owned(), path.to_string_lossy().into_owned())];
    environment.extend(grade_sandbox::base_environment());
    // Conda's wrapper scripts find their files through this.
    let conda = tools.iter().filter_map(|tool| tool.installation()).find(|folder| folder.join("conda-meta").is_dir());
    environment.extend(conda.map(|folder| ("CONDA_PREFIX".to_owned(), folder.display().to_string())));
    environment
}

impl Template {
    /// The template for a command that needs no tool.
    pub fn bare(command: String) -> Self {
        Self { command: vec![command], environment: environment_for(&[]), ..Self::default() }
    }

    /// Adds text to the end of a variable of the environment, or else sets it.
    pub(crate) fn append_to_variable(&mut self, name: &str, separator: &str, text: &str) {
        match self.environment.iter_mut().find(|(own, _)| own == name) {
            Some((_, value)) => value.extend([separator, text]),
            None => self.environment.push((name.into(), text.into())),
        }
    }

    /// Fills in the names of the program's files.
    pub fn naming(&self, main: &str, sources: &[String]) -> Self {
        let words = self.command.iter().flat_map(|word| match word.as_str() {
            "{sources}" => sources.to_vec(),
            _ => vec![word.replace("{main}", main)],
        });
        Self { command: words.collect(), ..self.clone() }
    }

    pub fn program(&self, files: Option<&Entry>, memory: u64, scratch_bytes: u64) -> grade_sandbox::Program {
        let fill = |word: &String| {
            word.replace("{memory_mb}", &(memory / MIB).max(4).to_string())
                .replace("{half_memory_mb}", &(memory / MIB / 2).max(2).to_string())
                .replace("{heap_mb}", &(memory.saturating_sub(RUNTIME_BYTES).max(memory / 2) / MIB).max(4).to_string())
                .replace("{stack_kb}", &(memory.clamp(MIB, MAX_STACK) / KIB).to_string())
        };
        grade_sandbox::Program {
            command: self.command.iter().map(fill).collect(),
            environment: self.environment.iter().map(|(name, value)| (name.clone(), fill(value))).collect(),
            folder: files.map(|entry| entry.folder.clone()),
            temporary: files.and_then(|entry| entry.temporary.clone()),
            toolchain: self.readable.clone(),
            scratch_bytes,
            checks_leaks: self.checks_leaks,
            wine: self.wine.clone(),
        }
    }
}
