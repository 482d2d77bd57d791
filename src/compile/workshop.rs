//! This host as a place to build and run programs: its settings, cache, isolation and toolchains.

use super::{
    compiler::{self, Compiled},
    embedded,
    executable::{Build, CompileError, Executable},
    lenient::{self, Pardon},
    scripted,
    stage::{self, Kind},
    toolchain::{Template, Toolchain},
    wine,
};
use crate::{
    config::{Command, Config, Language},
    diagnostic::Diagnostic,
    progress::{Progress, lock},
    sandbox::{self, Denials, Isolation, Limits, Request, Sandbox},
    source::{Source, SourceFile},
    store::{Key, Store},
    text,
    units::MIB,
};
use anyhow::{Result, anyhow, bail};
use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

pub struct Workshop {
    pub config: Config,
    pub store: Store,
    pub isolation: Isolation,
    pub progress: Arc<Progress>,
    toolchains: Mutex<HashMap<String, Arc<Mutex<Found>>>>,
}

#[derive(Default)]
struct Found {
    toolchain: Option<Result<Arc<Toolchain>, Diagnostic>>,
    /// It has passed its self-test in this process, not just in an earlier one.
    retested: bool,
}

impl Workshop {
    pub fn open(config: Config, progress: Arc<Progress>) -> Result<Self> {
        let isolation = sandbox::choose(config.isolation.exactly())?;
        let workshop = Self { config, store: Store::open(), isolation, progress, toolchains: Mutex::default() };
        workshop.store.root().map_or(Ok(()), |cache| workshop.check_out_of_sight(cache))?;
        Ok(workshop)
    }

    /// Refuses a private folder that lies among the system's, where every program could read it.
    pub fn check_out_of_sight(&self, private: &Path) -> Result<(), Diagnostic> {
        let existing = private.ancestors().find_map(|folder| folder.canonicalize().ok()).unwrap_or_default();
        match sandbox::shared_folders().iter().find(|shared| existing.starts_with(shared)) {
            Some(shared) if self.isolation != Isolation::Limits => Err(Diagnostic::new(format!(
                "submissions could read {}, as they can all of {}",
                private.display(),
                shared.display()
            ))
            .fix("move it to another folder")),
            _ => Ok(()),
        }
    }

    /// A `Diagnostic` means that the source cannot be built on this host, through no fault in its code.
    pub fn build(&self, source: &Source) -> Result<Build> {
        let language = match stage::identify(source, &self.config)? {
            Kind::Native(file) => return self.adopt(file).map(Build::Ready),
            Kind::Source(language) => language,
        };
        if let Some(index) = embedded::find(source) {
            return stand_in(index, &language).map(Build::Ready);
        }
        let toolchain = self.toolchain(&language)?;
        let build = compiler::build(self, &toolchain, source, stage::stage(source, &language, &self.config)?)?;
        if matches!(build, Build::Rejected(_)) {
            self.retest(&toolchain)?;
        }
        Ok(build)
    }

    /// As `build`, with a second try for what compiles only on Windows, and a pardon for some endings.
    pub fn build_leniently(&self, source: &Source) -> Result<Build> {
        let mut build = match self.build(source)? {
            Build::Rejected(error) => self.build_with_supplies(source, error)?,
            ready => ready,
        };
        if let Build::Ready(executable) = &mut build {
            executable.pardon = Pardon::of(executable.language.syntax, source);
            executable.notes.extend(executable.pardon.map(|pardon| pardon.note().to_owned()));
        }
        Ok(build)
    }

    fn build_with_supplies(&self, source: &Source, error: CompileError) -> Result<Build> {
        let Some(supplies) = lenient::supplies(error.language.syntax, source) else {
            return Ok(Build::Rejected(error));
        };
        let mut toolchain = Toolchain::clone(&*self.toolchain(&error.language)?);
        toolchain.fingerprint += &supplies.flags.join(" ");
        toolchain.compile.iter_mut().for_each(|compile| compile.command.extend(supplies.flags.clone()));
        let mut staged = stage::stage(source, &error.language, &self.config)?;
        staged.files.extend(supplies.headers);
        staged.notes.push(supplies.note);
        compiler::build(self, &toolchain, source, staged)
    }

    /// Builds one of a problem's own programs, in which a compile error is the author's.
    pub fn build_own(&self, role: &str, source: &Source) -> Result<Executable> {
        let build = match scripted::stage(source) {
            Some((language, staged)) => compiler::build(self, &Toolchain::find(&language)?, source, staged)?,
            None => self.build(source)?,
        };
        match build {
            Build::Ready(executable) => Ok(executable),
            Build::Rejected(error) => {
                let mut diagnostic =
                    Diagnostic::new(format!("the {role} {} does not compile: {}", source.name, error.summary));
                if let (Some(line), [only]) = (error.line, &source.files[..]) {
                    diagnostic =
                        diagnostic.at(&source.name, &text::decode(&only.bytes).text, line, error.column.unwrap_or(1));
                }
                Err(diagnostic.into())
            }
        }
    }

    /// None for an executable.
    pub fn language_of(&self, source: &Source) -> Result<Option<Language>, Diagnostic> {
        Ok(match stage::identify(source, &self.config)? {
            Kind::Source(language) => Some(language.into_owned()),
            Kind::Native(_) => None,
        })
    }

    /// Covers everything on this host that can change how a source is built and run.
    pub fn fingerprint(&self, source: &Source) -> String {
        match stage::identify(source, &self.config) {
            Ok(Kind::Source(language)) => {
                self.toolchain(&language).map(|found| found.fingerprint.clone()).unwrap_or_default()
            }
            _ => String::new(),
        }
    }

    /// The language's tools, once they have passed its self-test.
    pub fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let slot = self.slot(language);
        let mut found = lock(&slot);
        if let Some(known) = &found.toolchain {
            return Ok(known.clone()?);
        }
        let before = Denials::now();
        let toolchain = match self.find_working(language) {
            Ok(toolchain) => Ok(Arc::new(toolchain)),
            Err(error) => Err(before.blame(error).downcast::<Diagnostic>()?),
        };
        Ok(found.toolchain.insert(toolchain).clone()?)
    }

    /// Runs the self-test again, so that a toolchain that has broken since is never a student's CE.
    pub fn retest(&self, toolchain: &Toolchain) -> Result<()> {
        let slot = self.slot(&toolchain.language);
        let mut found = lock(&slot);
        if !found.retested {
            self.self_test(toolchain)?;
            found.retested = true;
        }
        Ok(())
    }

    fn slot(&self, language: &Language) -> Arc<Mutex<Found>> {
        lock(&self.toolchains).entry(format!("{} {:?}", language.name, language.run)).or_default().clone()
    }

    fn find_working(&self, language: &Language) -> Result<Toolchain> {
        let plain = Toolchain::find(language)?;
        let passes = |toolchain: &Toolchain| {
            let key = Key::new("self-test").with(&toolchain.fingerprint).with(self.isolation.to_string());
            self.store.get_or_make(&key, |_| self.self_test(toolchain))
        };
        if let Some(preferred) = plain.with_optional_flags().filter(|preferred| passes(preferred).is_ok()) {
            return Ok(preferred);
        }
        passes(&plain).map(|_| plain)
    }

    fn self_test(&self, toolchain: &Toolchain) -> Result<()> {
        let language = &toolchain.language;
        let (Some(text), Some(suffix)) = (&language.self_test, language.extensions.first()) else { return Ok(()) };
        let broken = |log: &str| {
            let message =
                format!("the {} toolchain fails its self-test: {}", language.name, text::clip(log.trim(), 400));
            anyhow!(
                Diagnostic::new(message)
                    .fix("repair it, or change the language in grader.yaml; `grade doctor` tests each one")
            )
        };
        let staged = stage::stage(&Source::single(format!("main.{suffix}"), text.clone()), language, &self.config)?;
        let files = match compiler::compile(self, toolchain, &staged)? {
            Compiled::Files(files) => Source { name: String::new(), files },
            Compiled::Failed { reason, log } => return Err(broken(&reason.unwrap_or(log))),
        };
        let entry = compiler::keep(self, &Key::new("files").with(files.digest().as_bytes()), &files.files)?;
        let limits = language.allow(Limits::new(Duration::from_secs(10), 256 * MIB, MIB));
        let run = toolchain.run.naming(staged.main.as_deref().unwrap_or_default(), &staged.sources);
        let mut sandbox = Sandbox::new(self.isolation, run.program(Some(&entry), limits.memory, MIB));
        let execution = sandbox.run(Request::new(b"", limits), &|| self.progress.is_interrupted())?;
        self.progress.check()?;
        if !execution.succeeded() || execution.stdout.trim_ascii() != b"ok" {
            let printed = String::from_utf8_lossy(&execution.stdout);
            bail!(broken(&format!("it {} and printed `{}{}`", execution.ending, printed, execution.stderr.text())));
        }
        Ok(())
    }

    /// Copies a binary into the cache, where it has its run bit and cannot change.
    fn adopt(&self, file: &SourceFile) -> Result<Executable> {
        let needs_wine = wine::is_needed_for(&file.bytes);
        let name = if needs_wine || cfg!(windows) { "main.exe" } else { "main" }.to_owned();
        let mut run = Template::bare(format!("{{program}}/{name}"));
        let mut files = vec![SourceFile { path: name, bytes: file.bytes.clone() }];
        if needs_wine {
            run = wine::prepare(run, file, &mut files, self)?;
        }
        let files = compiler::keep_binary(self, &files)?;
        let native = self.config.languages.iter().filter(|language| language.run.0[0].starts_with('{'));
        let language = Language {
            name: "binary".into(),
            run: Command(run.command.clone()),
            out_of_memory: native.flat_map(|language| language.out_of_memory.clone()).collect(),
            ..Language::default()
        };
        Ok(Executable {
            language,
            notes: Vec::new(),
            compiler_log: String::new(),
            pardon: None,
            run,
            files: Some(files),
        })
    }
}

fn stand_in(index: usize, language: &Language) -> Result<Executable> {
    let own = std::env::current_exe()?;
    let mut run = Template::bare(own.display().to_string());
    run.environment.push((embedded::VARIABLE.into(), index.to_string()));
    run.readable.push(own);
    Ok(Executable {
        language: language.clone(),
        notes: Vec::new(),
        compiler_log: String::new(),
        pardon: None,
        run,
        files: None,
    })
}
