//! Runs a compiler in the sandbox, and keeps what it made.

use super::{
    executable::{Build, CompileError, Executable},
    format, log,
    portable_executable::Image,
    precompiled::{Precompiled, Purpose},
    products::{SCRATCH_BYTES, keep},
};
use crate::{harness::Staged, host::Host, toolchain::Toolchain};
use anyhow::{Context, Result, bail};
use grade_base::{
    diagnostic::Diagnostic,
    progress::lock,
    source::{Source, SourceFile},
    store::Key,
    units::{Size, Time},
};
use grade_sandbox::{Ending, Execution, Isolation, Kill, Limits, ShortageCounts, Signal};
use std::{fs, path::Path};

const LOG_FILE: &str = ".compiler-log";

/// What one run of a compiler gave.
pub(super) enum Compiled {
    Files(Vec<SourceFile>),
    /// With the reason, when the log does not give it.
    Failed {
        reason: Option<String>,
        log: String,
    },
}

pub(super) fn build(host: &Host, toolchain: &Toolchain, source: &Source, staged: Staged) -> Result<Build> {
    let files = Source::new("", staged.files.clone());
    let limits = host.config.compile_limits;
    // A build made with less isolation could have read files that this one may not.
    let key = Key::new("build")
        .with(&toolchain.fingerprint)
        .with(host.isolation.to_string())
        .with(format!("{} {} {}", limits.cpu.as_nanos(), limits.memory, limits.output))
        .with(staged.main.as_deref().unwrap_or_default())
        .with(files.digest().as_bytes());
    let reject =
        |summary: Option<String>, log: &str| Ok(Build::Rejected(rejection(toolchain, source, &staged, summary, log)));
    let slot = host.toolchains.builds.of(key.hex());
    let building = lock(&slot);
    let entry = match host.store.get(&key) {
        Some(entry) => entry,
        None => match compile(host, toolchain, &staged, Purpose::Build)? {
            Compiled::Files(files) => keep(host, &key, &files)?,
            Compiled::Failed { reason, log } => return reject(reason, &log),
        },
    };
    drop(building);
    if let Some(refusal) = &staged.harnessed.refusal {
        let error = rejection(toolchain, source, &staged, Some(refusal.summary.clone()), "");
        return Ok(Build::Rejected(CompileError { line: refusal.line.filter(|_| source.files.len() == 1), ..error }));
    }
    let Some(main) = &staged.main else { return reject(Some("no class has a `main` method".into()), "") };
    let log = fs::read_to_string(entry.folder.join(LOG_FILE)).unwrap_or_default();
    let mut run = toolchain.run.naming(staged.harnessed.driver.as_ref().unwrap_or(main), &staged.sources);
    (toolchain.language.syntax.0.files.load_libraries)(&mut run.command, &staged.harnessed.libraries);
    Ok(Build::Ready(Executable {
        language: toolchain.language.clone(),
        compiler_log: with_own_name(&log, source, &staged),
        run,
        notes: staged.notes.clone(),
        harnessed: staged.harnessed.clone(),
        files: Some(entry),
        staged: Some(staged.into()),
        compile_command: toolchain.compile.as_ref().map(|compile| compile.command.clone()).unwrap_or_default(),
        ..Executable::default()
    }))
}

pub(super) fn compile(host: &Host, toolchain: &Toolchain, staged: &Staged, purpose: Purpose) -> Result<Compiled> {
    let precompiled = Precompiled::find(toolchain, &staged.files, purpose, host);
    let mut compiled = run_compiler(host, toolchain, staged, precompiled.as_ref())?;
    let is_rejected = matches!(compiled, Compiled::Failed { reason: None, .. });
    if is_rejected && precompiled.is_some_and(|used| used.recipe.recheck) {
        compiled = run_compiler(host, toolchain, staged, None)?;
    }
    match compiled {
        Compiled::Failed { reason: None, log } if purpose == Purpose::Build => retry(host, toolchain, staged, log),
        compiled => Ok(compiled),
    }
}

/// Tries the language's other standards. If all fail, the one that got furthest has found the real mistake.
fn retry(host: &Host, toolchain: &Toolchain, staged: &Staged, mut best_log: String) -> Result<Compiled> {
    for flags in &toolchain.language.build.retry_flags {
        match run_compiler(host, &toolchain.with_flags(&flags.0), staged, None)? {
            made @ Compiled::Files(_) => return Ok(made),
            Compiled::Failed { reason: None, log } if progress(&log, staged) > progress(&best_log, staged) => {
                best_log = log;
            }
            Compiled::Failed { .. } => {}
        }
    }
    Ok(Compiled::Failed { reason: None, log: best_log })
}

/// The line of the first error, or the most for one in linking. None if the log blames nothing in the source.
fn progress(log: &str, staged: &Staged) -> Option<usize> {
    if log::failed_to_link(log) { Some(usize::MAX) } else { log::first_error(log, &staged.files).line }
}

fn run_compiler(
    host: &Host,
    toolchain: &Toolchain,
    staged: &Staged,
    precompiled: Option<&Precompiled<'_>>,
) -> Result<Compiled> {
    let Some(template) = &toolchain.compile else { return Ok(Compiled::Files(staged.files.clone())) };
    let limits = host.config.compile_limits;
    let command = template.naming(staged.main.as_deref().unwrap_or_default(), &staged.sources);
    let mut compiler = command.program(None, limits.memory, SCRATCH_BYTES);
    let mut files = staged.files.clone();
    if let Some(precompiled) = precompiled {
        precompiled.offer_to(&mut compiler);
        files.retain(|file| Some(&file.path) != precompiled.recipe.own_sample.as_ref());
        files.splice(0..0, precompiled.copies().unwrap_or_default());
    }
    let before = ShortageCounts::now();
    let (mut execution, sandbox) = host.run(compiler, &files, limits).map_err(|fault| before.explain_fault(fault))?;
    execution.killed = execution.killed.or(execution.printed_too_much(&limits).then_some(Kill::Output));

    let log = String::from_utf8_lossy(&execution.stdout[..execution.stdout.len().min(16 << 10)]).into_owned()
        + &execution.stderr.text();
    if execution.succeeded() {
        let mut files = collect(&sandbox.scratch()?).context("cannot read what the compiler made")?;
        for file in files.iter_mut().filter(|_| cfg!(windows)) {
            file.bytes = Image::parse(&file.bytes).map_or(file.bytes.clone(), |image| image.with_large_stack().into());
        }
        if made_a_library(toolchain, &files)? {
            return Ok(Compiled::Failed { reason: Some("it compiles to a library, not to a program".into()), log });
        }
        files.push(SourceFile::new(LOG_FILE, log));
        return Ok(Compiled::Files(files));
    }
    before.check_failed(&execution, &limits)?;
    let was_killed = execution.ending == Ending::Signalled(Signal::Kill) || log::child_was_killed(&log);
    if execution.killed.is_none() && (was_killed || progress(&log, staged).is_none()) {
        let needs = Limits { output: SCRATCH_BYTES, ..limits };
        grade_sandbox::check_inherited_limits(&execution, &needs)
            .map_err(|fault| Diagnostic { message: format!("compiling failed: {}", fault.message), ..fault })?;
        anyhow::ensure!(!was_killed, "something on this host killed the compiler");
    }
    // Only at `full` is the scratch folder a disk of its own, which a source can fill.
    if host.isolation != Isolation::Full
        && ["No space left on device", "Disk quota exceeded"].iter().any(|cause| log.contains(cause))
    {
        bail!("the disk that holds the temporary folder is full");
    }
    Ok(Compiled::Failed { reason: limit_passed(&execution, host)?, log })
}

/// Whether the file that `run` starts is a library, as it is for a Go package other than `main`.
fn made_a_library(toolchain: &Toolchain, files: &[SourceFile]) -> Result<bool, Diagnostic> {
    let started = toolchain.run.command[0].strip_prefix("{program}/").filter(|name| !name.contains('{'));
    let Some(name) = started else { return Ok(false) };
    let made = files.iter().find(|file| file.path == name || file.path.strip_suffix(".exe") == Some(name));
    made.map(|file| format::is_library(&file.bytes)).ok_or_else(|| {
        let language = &toolchain.language.name;
        Diagnostic::new(format!("the `compile` command of the language `{language}` makes no file `{name}`"))
            .fix("in grader.yaml, give `compile` and `run` the same name for the program")
    })
}

fn limit_passed(execution: &Execution, host: &Host) -> Result<Option<String>> {
    let limits = host.config.compile_limits;
    Ok(Some(match execution.killed {
        None => return Ok(None),
        Some(Kill::Starved | Kill::Cancelled) => bail!("the host was too busy to run the compiler"),
        Some(Kill::Cpu | Kill::Wall) => format!("compiling took longer than {}", Time(limits.cpu)),
        Some(Kill::Memory) => format!("compiling needed more than {} of memory", Size(limits.memory)),
        Some(Kill::Output | Kill::Scratch) => "compiling wrote too much".into(),
        Some(Kill::Tasks) => "compiling started too many processes".into(),
    }))
}

/// The regular files in a compiler's folder, without the hidden ones, which are its caches.
pub(super) fn collect(folder: &Path) -> Result<Vec<SourceFile>> {
    let (mut files, mut waiting, mut total) = (Vec::new(), vec![String::new()], 0);
    while let Some(prefix) = waiting.pop() {
        for entry in fs::read_dir(folder.join(&prefix))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let metadata = entry.metadata()?;
            if name.starts_with('.') || !grade_sandbox::same_disk(&metadata, &fs::metadata(folder)?) {
                continue;
            }
            if metadata.is_dir() {
                waiting.push(format!("{prefix}{name}/"));
            } else if metadata.is_file() {
                total += metadata.len();
                anyhow::ensure!(total <= SCRATCH_BYTES, "it has more than {}", Size(SCRATCH_BYTES));
                files.push(SourceFile::new(format!("{prefix}{name}"), fs::read(entry.path())?));
            }
        }
    }
    Ok(files)
}

fn rejection(
    toolchain: &Toolchain,
    source: &Source,
    staged: &Staged,
    summary: Option<String>,
    log: &str,
) -> CompileError {
    let first = log::first_error(log, &staged.files);
    CompileError {
        language: toolchain.language.clone(),
        notes: staged.notes.clone(),
        summary: summary
            .or(first.message.map(|message| with_own_name(&message, source, staged)))
            .unwrap_or_else(|| "the compiler rejected the program".into()),
        log: with_own_name(log, source, staged),
        file: first
            .file
            .filter(|file| source.files.len() > 1 || source.additions.is_some() && *file != staged.files[0].path),
        line: first.line,
        column: first.column,
    }
}

/// A single file is compiled under a fixed name, which its author would not recognise.
fn with_own_name(log: &str, source: &Source, staged: &Staged) -> String {
    match (&source.files[..], &staged.files[..]) {
        ([original], [copy, ..]) if copy.path.contains('.') => log::renamed(log, &copy.path, &original.path),
        _ => log.to_owned(),
    }
}
